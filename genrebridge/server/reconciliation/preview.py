"""The small page about a target tag, which OpenRefine shows in a sandboxed frame.

OpenRefine puts an IRI into the address with `encodeURI`, which leaves `&`, `+` and `#` as they are. What
follows a `#` never reaches the server, so the page then holds every tag of the namespace, and its style
shows the one that the address points at. The style is inline, as the frame may load nothing.
"""

from base64 import b64encode
from hashlib import sha256
from html import escape
from pathlib import Path
from urllib.parse import unquote

from starlette.exceptions import HTTPException
from starlette.responses import HTMLResponse

from genrebridge.ontology.tags import Tag
from genrebridge.server.base import Base

_STYLE = Path(__file__).with_name("preview.css").read_text("utf-8")
_POLICY = f"default-src 'none'; style-src 'sha256-{b64encode(sha256(_STYLE.encode()).digest()).decode()}'"


def preview(query: str, base: Base) -> HTMLResponse:
    """`query` is `id=` and the IRI, to the end of the address."""
    given, targets = query.partition("id=")[2], base.model.derivation.targets
    for iri in (unquote(given), given):
        sections = [_section(tag, base, "") for tag in targets if tag.iri == iri]
        sections += (
            _section(tag, base, tag.iri.partition("#")[2]) for tag in targets if tag.iri.startswith(f"{iri}#")
        )
        if sections:
            head = f'<!doctype html><meta charset="utf-8"><title>Genre</title><style>{_STYLE}</style>'
            return HTMLResponse(head + "".join(sections), headers={"content-security-policy": _POLICY})
    raise HTTPException(404, f"the target has no tag <{unquote(given)}>")


def _section(tag: Tag, base: Base, fragment: str) -> str:
    facts = {
        "Under": [base.model.derivation.tags[iri].label for iri in tag.parents],
        "Also": [label.text for label in tag.labels if label.text != tag.label],
        "Id": tag.ids,
        "Note": base.saved.notes.get(tag.iri, ()),
    }
    lines = (f"<p><b>{name}</b> {escape('; '.join(values))}</p>" for name, values in facts.items() if values)
    return (
        f'<section id="{escape(fragment)}"><h1>{escape(tag.name)}</h1>'
        f"{''.join(lines)}<small>{escape(tag.iri)}</small></section>"
    )
