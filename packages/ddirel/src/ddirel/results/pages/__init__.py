"""Self-contained HTML pages. Whatever is put into a template is escaped."""

from typing import Any

import jinja2
from markupsafe import Markup


def render(template: str, package: str = __name__, **values: Any) -> str:
    """Fill a template of `package`, which may extend those here. In it, `source(name)` gives a script or styles."""
    loader = jinja2.ChoiceLoader([jinja2.PackageLoader(name, ".") for name in (package, __name__)])
    environment = jinja2.Environment(loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True)

    def source(name: str) -> Markup:
        return Markup(loader.get_source(environment, name)[0])

    return environment.get_template(template).render(source=source, **values)
