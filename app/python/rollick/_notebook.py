"""Results as the HTML that a notebook shows."""

import base64
from collections.abc import Iterable, Sequence
from html import escape

MOST_ROWS = 16


def table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    def row(tag: str, cells: Iterable[str]) -> str:
        return "<tr>" + "".join(f"<{tag}>{escape(cell)}</{tag}>" for cell in cells) + "</tr>"

    shown = "".join(row("td", cells) for cells in rows[:MOST_ROWS])
    more = f"<p>And {len(rows) - MOST_ROWS:,} more runs.</p>" if len(rows) > MOST_ROWS else ""
    return f"<table><thead>{row('th', header)}</thead><tbody>{shown}</tbody></table>{more}"


def picture(contents: bytes, kind: str, description: str, width: int) -> str:
    """`kind` is a media type, and `width` is in pixels."""
    source = f"data:{kind};base64,{base64.b64encode(contents).decode()}"
    style = f"width: {width}px; max-width: 100%; vertical-align: top"
    return f'<img src="{source}" alt="{escape(description)}" style="{style}">'
