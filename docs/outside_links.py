"""A hook for MkDocs. The site holds only this folder, so a link to another file of the repository becomes its path."""

import re
from typing import Any


def on_page_markdown(markdown: str, **_: Any) -> str:
    return re.sub(r"\[([^\]]*)\]\(\.\./([^)]*)\)", _without_link, markdown)


def _without_link(link: re.Match[str]) -> str:
    text, path = link.groups()
    return text if path in text else f"{text} (`{path}`)"
