"""AdamW on fp32 copies of a network's weights, with a running average of them."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor, nn

from ddirel.nn.private import copy_all, move_all_toward

_WARM_UP = 0.1
_STEPS_BETWEEN_AVERAGES = 4
_AVERAGE_RATE = 0.04


class Optimiser:
    """The network itself may then run wholly in bf16, which saves the casts that autocast makes at every step."""

    def __init__(self, groups: Mapping[float, Sequence[nn.Parameter]], device: torch.device) -> None:
        """`groups` holds the parameters to train, still in fp32, by their highest learning rate."""
        self._live = [parameter for group in groups.values() for parameter in group]
        copies = {rate: [p.detach().to(device, copy=True) for p in group] for rate, group in groups.items()}
        self.weights = [weight for group in copies.values() for weight in group]
        self.average = [weight.clone() for weight in self.weights]
        self.best = [weight.clone() for weight in self.weights]
        self._gradients = [torch.zeros_like(weight) for weight in self.weights]
        settings = [{"params": group, "lr": rate, "peak": rate} for rate, group in copies.items()]
        self._adam = torch.optim.AdamW(settings, betas=(0.9, 0.98), weight_decay=0.01, fused=True)
        self._steps = torch.zeros((), dtype=torch.int64)
        for weight, gradient in zip(self.weights, self._gradients, strict=True):
            weight.grad = gradient
            moments = {name: torch.zeros_like(weight) for name in ("exp_avg", "exp_avg_sq")}
            self._adam.state[weight] = {"step": torch.zeros((), device=device), **moments}

    def step(self, progress: float) -> None:
        """Apply and clear the network's gradients. `progress` runs from 0 to 1 over the training."""
        for group in self._adam.param_groups:
            group["lr"] = group["peak"] * min(progress / _WARM_UP + 0.01, (1 - progress) / (1 - _WARM_UP))
        copy_all(self._gradients, [torch.zeros_like(p) if p.grad is None else p.grad for p in self._live])
        for parameter in self._live:
            parameter.grad = None
        nn.utils.clip_grad_norm_(self.weights, 1.0, foreach=True)
        self._adam.step()
        self.use(self.weights)
        self._steps += 1
        count, rest = divmod(int(self._steps), _STEPS_BETWEEN_AVERAGES)
        if not rest:
            # The average forgets quickly at first, so that it does not cling to the random start.
            move_all_toward(self.average, self.weights, max(_AVERAGE_RATE, 9 / (count + 9)))

    @torch.no_grad()
    def use(self, weights: Sequence[Tensor]) -> None:
        """Put `weights`, `average` or `best` into the network."""
        copy_all(self._live, weights)

    def keep_as_best(self) -> None:
        copy_all(self.best, self.average)

    def state(self) -> dict[str, Tensor]:
        """Every tensor that resuming needs. To restore them, copy into them."""
        state = {"steps": self._steps}
        for number, weight in enumerate(self.weights):
            versions = {"weight": weight, "average": self.average[number], "best": self.best[number]}
            state |= {f"{number}.{name}": tensor for name, tensor in (versions | self._adam.state[weight]).items()}
        return state
