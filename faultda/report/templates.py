"""The HTML pages of this folder, filled in so that users' text stays text."""

from collections.abc import Callable
from typing import Any

import jinja2


def template(name: str, **tests: Callable[[Any], bool]) -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader("faultda.report", "."),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.tests.update(tests)
    return templates.get_template(name)
