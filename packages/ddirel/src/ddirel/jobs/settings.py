"""Where a job runs. Light, for the shell's help."""

from dataclasses import dataclass

from ontoembed.core.settings import setting


@dataclass(frozen=True)
class WorkerSettings:
    workers: int | None = setting(
        None,
        "Processes that work at once. By default one; for a large prediction one for each core, or on Ray for each GPU "
        "or else core.",
        minimum=1,
    )
    ray: str | None = setting(None, "Run on Ray: local starts a private cluster; auto or HOST:PORT joins one.")
