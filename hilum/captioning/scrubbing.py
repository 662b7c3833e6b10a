"""Make one patient's sentence fit to start another's report, or turn it down."""

import re
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from hilum.captioning.wording import BLANK
from hilum.ontology import WORD

_FILE = tomllib.loads(Path(__file__).with_name("vocabulary.toml").read_text(encoding="utf-8"))
_GENERAL, _BARRED, _DROPPED = (frozenset(_FILE[name].split()) for name in ("general", "barred", "dropped"))
_PLACE = rf"\b(?:{'|'.join(_FILE['places'].split())})\b(?! limits?\b| normal)(?:[- ]sided)?"
_SIDE_OR_NUMBER = re.compile(rf"(?i){_PLACE}|\b[a-z]?\d+(?:\.\d+)?(?:st|nd|rd|th)?")
_BLANKS = re.compile(rf"{BLANK}(?:(?:\W|\b(?:and|or|of|in|the|to|x|by|than|greater)\b)*{BLANK})+")
_MEASURED = re.compile(r"(?i)(?:\s*(?:x|by|to|-)\s*[\d.]+)*\s*-?[cm]m\b")


def scrubbed(text: str, spans: Iterable[Mapping[str, Any]]) -> str | None:
    """The sentence with blanks for its sides, sites and sizes. None if any word is not known to be impersonal.

    `spans` are the sentence's terms and places: each has a start, an end and a role, "term" or "place".
    """
    roles = {
        n: span["role"]
        for span in sorted(spans, key=lambda own: own["role"], reverse=True)
        for n in range(span["start"], span["end"])
    }
    kept, done = "", 0
    for word in WORD.finditer(text):
        plain, role = word[0].lower(), roles.get(word.start())
        if plain[0].isdigit():  # a size or a rib's number is safe to blank, and a date is not
            is_known = bool(role or _MEASURED.match(text, word.end()))
        else:
            is_known = plain not in _BARRED and bool(role or plain in _GENERAL or plain in _DROPPED)
        if not is_known:
            return None
        said = "" if plain in _DROPPED else BLANK if role == "place" else word[0]
        kept, done = kept + text[done : word.start()] + said, word.end()
    kept = _BLANKS.sub(BLANK, _SIDE_OR_NUMBER.sub(BLANK, " ".join(kept.split()))).strip(" ,;:.")
    if re.search(_FILE["broken"], kept, re.IGNORECASE) or not re.search(r"[^\W\d_]", kept):
        return None
    kept = kept.lower() if kept.isupper() else kept
    return f"{kept[0].upper()}{kept[1:]}."
