"""The pool of workers on Ray. A cluster that is started here talks to nothing but this machine."""

import logging
import math
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, redirect_stdout
from typing import Any
from unittest import mock

from ddirel.jobs.pools import Pool, cores, thread_limits
from ontoembed import ResourceError

LOCAL = "local"
_PRIVATE = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",  # despite its name, it keeps Ray to loopback on every system
    "RAY_prestart_worker_first_driver": "0",  # or a machine that sleeps during the start waits for ever
}


@contextmanager
def ray_pool(
    work: Callable[[bytes, Any], Any], job: bytes, size: int | None, address: str, gpu: bool
) -> Iterator[Pool]:
    """Tasks that call `work(job, task)`. If `gpu`, they share the cluster's GPUs, where it has any.

    Tasks are not tied to a node, so that the job outlives one. Ray keeps their processes from task to task.
    """
    # Ray prints its notices to standard output, where results go.
    with redirect_stdout(sys.stderr), connect(address, size) as ray:
        resources = ray.cluster_resources()
        gpus = int(resources.get("GPU", 0)) if gpu else 0
        size = size or gpus or max(int(resources.get("CPU", 0)), 1)
        share = math.floor(100 / math.ceil(size / gpus)) / 100 if gpus else 0
        # max_calls=0 keeps a process that has used a GPU, and with it the model. `Workers` does the retrying.
        remote = ray.remote(num_cpus=1, num_gpus=share, max_calls=0, max_retries=0)(work)
        shared, latest_tasks = ray.put(job), {}

        def submit(number: int, task: Any) -> Any:
            latest_tasks[number] = remote.remote(shared, task)
            return latest_tasks[number].future()

        try:
            yield Pool(size, submit)
        finally:
            for reference in latest_tasks.values():
                ray.cancel(reference, force=True)


@contextmanager
def connect(address: str, workers: int | None = None) -> Iterator[Any]:
    """Yield the module `ray`, connected. A connection that the caller has made is used, and left open."""
    try:
        import ray
    except ImportError as error:
        raise ResourceError("Ray is not installed. Run `pip install ray`, or use --workers alone.") from error
    if ray.is_initialized():
        yield ray
        return
    options: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    with ExitStack() as stack:
        if address == LOCAL:
            _keep_off_the_network(stack)
            stack.enter_context(mock.patch.dict(os.environ, _PRIVATE | thread_limits(workers or cores())))
            # Nor does it look for TPUs, of which it would ask the same services.
            options |= {"num_cpus": workers or cores(), "resources": {"TPU": 0}, "include_dashboard": False}
        stack.callback(ray.shutdown)
        try:
            ray.init(address, **options)
        except Exception as error:  # Ray raises many kinds
            raise ResourceError(
                f"Ray could not be started or joined at '{address}': {error} Give local, or auto on a node of a "
                "running cluster."
            ) from error
        yield ray


def _keep_off_the_network(stack: ExitStack) -> None:
    """Patch what Ray has no public switch for. If one of its names has changed, nothing is started."""
    try:
        # This process would learn its address from a socket towards a public DNS server.
        stack.enter_context(mock.patch("ray._private.ray_constants.ENABLE_RAY_CLUSTER", False))
        # Even without the dashboard and usage statistics, a new cluster's server asks three clouds' metadata services.
        stack.enter_context(mock.patch("ray._private.node.Node.start_api_server", lambda *_, **__: None))
    except AttributeError as error:
        raise ResourceError(
            f"This version of Ray cannot be kept off the network ({error}). Install Ray 2.61, or use --workers alone."
        ) from error
