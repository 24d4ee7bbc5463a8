"""Self-contained HTML pages. Whatever is put into a template is escaped."""

import itertools
from collections.abc import Sequence
from typing import Any

import jinja2
from markupsafe import Markup


def render(template: str, package: str = __name__, **values: Any) -> str:
    """Fill a template of `package`, which may extend those here. In it, `source(name)` gives a script or styles."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(name, ".") for name in (package, __name__)])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)

    def source(name: str) -> Markup:
        return Markup(loader.get_source(environment, name)[0])

    return environment.get_template(template).render(segments=segments, source=source, **values)


def segments(
    text: str, start: int, head: Sequence[Sequence[int]], tail: Sequence[Sequence[int]]
) -> list[tuple[str, str]]:
    """Cut a text that begins at offset `start` into pieces, each marked as "head", "tail" or ""."""
    cuts = sorted({start, start + len(text), *itertools.chain(*head, *tail)})
    sides = [(side, span) for side, spans in (("head", head), ("tail", tail)) for span in spans]
    return [
        (next((side for side, span in sides if span[0] <= a < span[1]), ""), text[a - start : b - start])
        for a, b in itertools.pairwise(cuts)
    ]
