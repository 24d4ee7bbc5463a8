"""The mean of a frozen encoder's last layer over the text between two mentions."""

from pathlib import Path
from typing import Any, Self

import numpy as np
import torch

from ddirel.nn.batching import by_length, pad
from ddirel.nn.encoder import Encoder
from ddirel.nn.hardware import placement
from ddirel.pairs.protocol import Context, Task
from ddirel.papers.context.svm import ContextClassifier
from ddirel.papers.features.pairs import Pairs
from ontoembed.core.arrays import Floats
from ontoembed.core.progress import track

_TOKENS_AT_ONCE = 2048


class FrozenBert(ContextClassifier):
    """The encoder sees that text alone, and each distinct one once. An empty one gives zeros."""

    _encoder: Encoder

    def prepare(self, task: Task, training: Pairs) -> None:
        self._open(self.settings.encoder)

    def _open(self, name: str) -> None:
        self._encoder = Encoder(name).to(*placement(self.context.device, self.context.precision)).eval()

    @torch.inference_mode()
    def represent(self, pairs: Pairs) -> Floats:
        encoder, mentions = self._encoder, pairs.tokens.mentions
        texts = [document.text for document in pairs.tokens.documents for _ in document.mentions or ()]
        between = [texts[a][mentions[a].end : mentions[b].start].strip() for a, b in np.sort(pairs.mentions).tolist()]
        numbers = {text: number for number, text in enumerate(sorted(set(between)))}
        tokenizer, device = encoder.tokenizer, encoder.words.weight.device
        inputs = [tokenizer.wrap(np.array(text.ids[: encoder.longest])) for text in tokenizer.encode(list(numbers))]
        means = np.zeros((len(inputs), encoder.width), np.float32)
        batches = by_length(list(map(len, inputs)), _TOKENS_AT_ONCE)
        for batch in track(batches, "Encoding", len(batches)):
            tokens = torch.as_tensor(pad([inputs[number] for number in batch]), device=device)
            lengths = torch.tensor([[len(inputs[number])] for number in batch], device=device)
            places = torch.arange(tokens.shape[1], device=device)
            states = encoder(encoder.words(tokens), places < lengths).float()
            of_text = ((places >= len(tokenizer.prefix)) & (places < lengths - len(tokenizer.suffix)))[:, :, None]
            means[batch] = ((states * of_text).sum(dim=1) / of_text.sum(dim=1).clamp(min=1)).cpu().numpy()
        return means[[numbers[text] for text in between]]

    def save(self, folder: Path) -> None:
        super().save(folder)
        self._encoder.save(folder / "encoder")

    @classmethod
    def load(cls, folder: Path, context: Context, settings: Any) -> Self:
        model = super().load(folder, context, settings)
        model._open(str(folder / "encoder"))
        return model
