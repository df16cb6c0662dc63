"""HTML and SVG in which every plain string is text: only what is built here counts as markup."""

import base64
import hashlib
from collections.abc import Iterable, Mapping, Sequence
from html import escape
from importlib.resources import files
from typing import Any

VOID = {"img", "meta", "br"}


class Markup(str):
    """A string that is HTML already."""


def tag(name: str, /, *children: Any, **attributes: Any) -> Markup:
    """An element. Write `class_` for class and `data_x` for data-x; None leaves an attribute or child out."""
    given = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{_value(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return Markup(
        f"<{name}{given}>" if name in VOID else f"<{name}{given}>{_joined(children)}</{name}>"
    )


def table(headers: Sequence[str], rows: Iterable[Markup], **attributes: Any) -> Markup:
    """A table whose columns with a header that starts with # hold numbers."""
    head = (
        tag("th", name.lstrip("#"), scope="col", class_="n" if name[0] == "#" else None)
        for name in headers
    )
    return tag(
        "div",
        tag("table", tag("thead", tag("tr", head)), tag("tbody", rows), **attributes),
        class_="scroll",
    )


def cell(*content: Any) -> Markup:
    return tag("td", *content)


def number(value: float | None, *shown: Any) -> Markup:
    """A cell that sorts by its value, whatever it shows."""
    return tag("td", *shown, class_="n", data_value=None if value is None else f"{value:.6g}")


def figures(values: Mapping[str, Any]) -> Markup:
    """A row of headline numbers, by name."""
    return tag(
        "div",
        (tag("div", tag("small", name), tag("b", value)) for name, value in values.items()),
        class_="figures",
    )


def data_url(content: bytes, kind: str) -> Markup:
    return Markup(f"data:image/{kind};base64,{base64.b64encode(content).decode()}")


def page(title: str, *body: Any) -> str:
    """A whole page. Its policy lets it load nothing and run no script but its own."""
    style, script = (
        Markup((files(__package__) / name).read_text("utf-8")) for name in ("page.css", "page.js")
    )
    digest = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    policy = f"default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-{digest}'"
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("title", title),
        tag("style", style),
    )
    return f"<!doctype html>\n{tag('html', head, tag('body', tag('main', *body), tag('script', script)), lang='en')}\n"


def _value(value: Any) -> str:
    if isinstance(value, Markup):
        return value
    return f"{value:.6g}" if isinstance(value, float) else escape(str(value))


def _joined(child: Any) -> str:
    if isinstance(child, str):
        return child if isinstance(child, Markup) else escape(child)
    if child is None:
        return ""
    return "".join(map(_joined, child)) if hasattr(child, "__iter__") else escape(str(child))
