"""check.py KIND FILE...: checks what must hold of every report of a kind: json, html or text."""

from __future__ import annotations

import json
import sys
import unicodedata
from html.parser import HTMLParser
from pathlib import Path
from typing import Any

TAGS = set("html head meta title style body h1 h2 h3 p a div span section dl dt dd table thead tr th td b code small "
           "strong pre details summary".split())
ATTRIBUTES = set("lang charset http-equiv content name id class href scope colspan open".split())


def check_text(text: str) -> None:
    assert not [c for c in text if c != "\n" and unicodedata.category(c) in ("Cc", "Cf")], "a raw control"


def check_loop(loop: dict[str, Any]) -> None:
    assert bool(loop["hardware_form"]) != bool(loop["why_no_hardware_form"])
    assert loop["stages"] > 1 or loop["why_not_pipelined"]
    if loop["interval"] is None:
        assert loop["lower_bound"] is None and loop["at_lower_bound"] is None and not loop["kernel"]
        return
    assert loop["lower_bound"] == max(loop["resource_bound"], loop["recurrence_bound"])
    assert loop["at_lower_bound"] == (loop["interval"] <= loop["lower_bound"])
    cycles = [entry["cycle"] for entry in loop["kernel"]]
    assert cycles == sorted(cycles)
    assert all(entry["stage"] < loop["stages"] and entry["unit"] in loop["unit_names"] for entry in loop["kernel"])


def check_json(text: str) -> None:
    report = json.loads(text)
    assert report["version"] == 1 and report["cycles"] == "modelled" and report["loops"]
    for loop in report["loops"]:
        check_loop(loop)


class Page(HTMLParser):
    """Holds only the report's own elements, each closed, and links to nothing but itself."""

    def __init__(self) -> None:
        super().__init__()
        self.open: list[str] = []
        self.links: set[str] = set()
        self.anchors = {"#top"}

    def handle_starttag(self, tag: str, attributes: list[tuple[str, str | None]]) -> None:
        values = dict(attributes)
        assert tag in TAGS and values.keys() <= ATTRIBUTES, tag
        self.open += [tag] * (tag != "meta")
        self.links |= {values["href"] or ""} if "href" in values else set()
        self.anchors |= {f"#{values['id']}"} if "id" in values else set()

    def handle_endtag(self, tag: str) -> None:
        assert self.open.pop() == tag, tag


def check_html(text: str) -> None:
    page = Page()
    page.feed(text)
    assert not page.open and page.links == page.anchors
    assert "url(" not in text and "@import" not in text


for name in sys.argv[2:]:
    contents = Path(name).read_bytes().decode("utf-8")
    check_text(contents)
    {"json": check_json, "html": check_html, "text": check_text}[sys.argv[1]](contents)
