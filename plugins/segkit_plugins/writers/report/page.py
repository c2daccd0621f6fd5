"""Fills a template, and joins its styles and scripts into the page."""

import base64
import hashlib
from collections.abc import Sequence
from functools import cache
from importlib.resources import files

import jinja2

from segkit_plugins.writers.outline import counted, one_line


@cache
def _asset(path: str) -> str:
    return files("segkit_plugins.writers.report").joinpath(path).read_text("utf-8")


@cache
def _environment() -> jinja2.Environment:
    environment = jinja2.Environment(
        loader=jinja2.FunctionLoader(lambda name: _asset(f"templates/{name}")),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.filters.update(percent="{:.0%}".format, line=one_line, counted=counted)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    return environment


def render(
    template: str, *, styles: Sequence[str] = (), scripts: Sequence[str] = (), **values: object
) -> str:
    """The filled template. The scripts share one scope, and run in the order given."""
    script = "\n".join(_asset(f"scripts/{name}.js") for name in scripts)
    return (
        _environment()
        .get_template(template)
        .render(
            style="\n".join(_asset(f"styles/{name}.css") for name in styles),
            script=script,
            script_hash=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
            **values,
        )
    )
