"""Fill HTML and SVG templates. Every value is escaped, so users' text stays text."""

import base64
import hashlib
import sys
from contextlib import suppress
from functools import cache
from importlib.util import cache_from_source
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemBytecodeCache, FileSystemLoader, StrictUndefined
from jinja2.bccache import Bucket
from markupsafe import Markup

from . import change_wording, wording
from .terms import TERMS

TEMPLATES = Path(__file__).parent / "templates"


class _Compiled(FileSystemBytecodeCache):
    """Compiled templates, kept where and when Python keeps its compiled modules.

    Compiling those of a report takes ten times as long as filling them.
    """

    def __init__(self) -> None:
        own = Path(cache_from_source(__file__))
        options = hashlib.sha256(Path(__file__).read_bytes()).hexdigest()[:8]
        super().__init__(str(own.parent), f"{own.stem}.{options}.%s")

    def dump_bytecode(self, bucket: Bucket) -> None:
        if not sys.dont_write_bytecode:
            with suppress(OSError):  # an installation may be read-only
                super().dump_bytecode(bucket)


def render(template: Path, **values: Any) -> Markup:
    """The filled template, which may extend "base.html". Floats are written to six digits."""
    return Markup(_environment(template.parent).get_template(template.name).render(values))


def scripts(*more: Path) -> dict[str, str]:
    """The values that let a page run the common script and these, and no other."""
    script = "".join(
        path.read_text("utf-8") for path in (TEMPLATES / "page.js", TEMPLATES / "print.js", *more)
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return {"script": Markup(script), "script_digest": digest}


@cache
def _environment(folder: Path) -> Environment:
    environment = Environment(
        loader=FileSystemLoader([folder, TEMPLATES]),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
        optimized=False,  # most templates are filled once
        bytecode_cache=_Compiled(),
        finalize=lambda value: f"{value:.6g}" if isinstance(value, float) else value,
    )
    environment.globals.update(
        style=Markup("".join(path.read_text("utf-8") for path in _style_sheets())),
        **scripts(),
        span=wording.span,
        gain=change_wording.gain,
        gain_span=change_wording.gain_span,
        verdict=wording.verdict,
        GOALS=wording.GOALS,
        METRICS=wording.METRICS,
        TERMS=TERMS,
    )
    environment.filters.update(
        amount=wording.amount,
        counted=wording.counted,
        storey_name=wording.storey_name,
        mount_name=wording.mount_name,
        lower_edge=wording.lower_edge,
        facing=wording.facing,
        share=lambda value: wording.amount(value, "direct"),
        cm=wording.centimetres,
        wall_name=wording.wall_name,
        css_string=_css_string,
        data_url=_data_url,
    )
    return environment


def _style_sheets() -> list[Path]:
    """The general one comes first, so that the others can overrule it."""
    return sorted(TEMPLATES.glob("*.css"), key=lambda path: (path.name != "page.css", path.name))


def _css_string(text: str) -> Markup:
    """Each character goes as its code, so none can end the string or the style sheet."""
    return Markup('"' + "".join(f"\\{ord(letter):06x}" for letter in text) + '"')


def _data_url(content: bytes, kind: str) -> str:
    return f"data:image/{kind};base64,{base64.b64encode(content).decode()}"
