"""A replay as one self-contained page, made of the modules and styles that the server sends."""

import posixpath
import re
from base64 import b64encode
from collections.abc import Mapping
from functools import partial, reduce
from hashlib import sha256
from html import escape
from pathlib import Path

from msgspec import json

from gamestore.errors import DeniedError, InputError
from gamestore.game import Viewer
from gamestore.play.audit import AuditedLog
from gamestore.study.review import Reviewer, review
from gamestore.web.page.replay_document import replay_document, review_for

STATIC = Path(__file__).with_name("static")
ENTRY = "history/exported.js"
IMPORT = re.compile(r'(?<= from ")\.[^"]+(?=";$)', re.MULTILINE)
STYLESHEET = re.compile(r'<link rel="stylesheet" href="/static/([^"]+)">')

PAGE = """\
<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{policy}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>{title}</title>
<link rel="icon" href="{icon}">
<style>{style}</style>
<script type="application/json" id="game">{game}</script>
<script type="importmap">{import_map}</script>
<script type="module">{start}</script>
</head>
<body><noscript>This replay needs JavaScript.</noscript></body>
</html>
"""


def as_html(log: AuditedLog, viewer: Viewer, reviewer: Reviewer | None = None, void_reason: str | None = None) -> bytes:
    replay = replay_document(log, viewer, void_reason)
    game = _embedded({"replay": replay, "review": _review(log, viewer, reviewer or review)})
    style = "".join(map(_text, STYLESHEET.findall(_text("index.html"))))
    import_map, start = _embedded({"imports": _with_module({}, ENTRY)}), f'import "{ENTRY}";'
    policy = (
        f"default-src 'none'; script-src {_hashed(import_map)} {_hashed(start)} data:; style-src {_hashed(style)}; "
        "img-src data:; base-uri 'none'; form-action 'none'"
    )
    return PAGE.format(
        policy=policy,
        title=escape(log.ref.name),
        icon=_data_url("image/svg+xml", _text("icon.svg")),
        style=style,
        game=game,
        import_map=import_map,
        start=start,
    ).encode()


def _review(log: AuditedLog, viewer: Viewer, reviewer: Reviewer) -> object:
    """The review, or why there is none, as the server would answer. One seat's may fit where all do not."""
    try:
        return review_for(log, viewer, reviewer)
    except (DeniedError, InputError) as error:
        is_seat_and_more = viewer.everything and viewer.seat
        return _review(log, Viewer(viewer.seat), reviewer) if is_seat_and_more else {"error": str(error)}


def _with_module(found: Mapping[str, str], name: str) -> Mapping[str, str]:
    """Adds a module and all that it imports. A data URL has no folder, so its imports go by their full names."""
    if name in found:
        return found
    source, resolved = _text(name), partial(_resolved, name)
    url = _data_url("text/javascript", IMPORT.sub(lambda relative: resolved(relative[0]), source))
    start: Mapping[str, str] = {**found, name: url}
    return reduce(_with_module, map(resolved, IMPORT.findall(source)), start)


def _resolved(importer: str, relative: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(importer), relative))


def _embedded(value: object) -> str:
    """JSON with no `<`, so that no name can end its script element."""
    return json.encode(value).decode().replace("<", "\\u003c")


def _text(name: str) -> str:
    return (STATIC / name).read_text(encoding="utf-8")


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};charset=utf-8;base64,{b64encode(text.encode()).decode()}"


def _hashed(text: str) -> str:
    return f"'sha256-{b64encode(sha256(text.encode()).digest()).decode()}'"
