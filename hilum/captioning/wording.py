"""The sentences of the template and of the rules, from a file that a site can edit."""

import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from hilum.captioning.codes import BILATERAL, UNCERTAIN, Cell
from hilum.errors import InputError
from hilum.files import read_text

SHIPPED_WORDING = Path(__file__).with_name("wording.toml")
BLANK = "___"
_SIDE_SLOTS = ("{side}", "{place}")
_GRADE_SLOTS = ("{grade}", "{size}")
_SIZE_OF_GRADE = {"mild": "small", "moderate": "moderate", "severe": "large"}
_ON_BOTH_SIDES = "on both sides"


@dataclass(frozen=True, slots=True, kw_only=True)
class NormalSentence:
    text: str
    if_negative: list[str]  # the labels that must all be in the set, and negative


@dataclass(frozen=True, slots=True, kw_only=True)
class LabelGroup:
    """Labels that a draft speaks of together, such as those of the pleura."""

    findings: dict[str, list[str]]  # by label, its noun phrases
    normal: list[NormalSentence]


@dataclass(frozen=True, slots=True, kw_only=True)
class Wording:
    template: str  # the whole normal report
    present: str  # a sentence, with {} for a label's noun phrase
    uncertain: str  # the same
    nothing: str  # the draft when the rules have nothing to say
    groups: list[LabelGroup]
    alike: dict[str, list[str]]  # by disorder, those that a draft must not deny beside it

    def sentence(self, phrase: str, cell: Cell) -> str:
        """The sentence for a cell, with its side and its grade in the slots of its label's phrase."""
        side = "" if cell.side == BILATERAL else cell.side
        fillings = {
            "{side}": side if cell.side else BLANK,
            "{place}": f"{side} {BLANK}",
            "{grade}": cell.grade,
            "{size}": _SIZE_OF_GRADE.get(cell.grade, ""),
        }
        for slot, words in fillings.items():
            phrase = phrase.replace(slot, words)
        if cell.side == BILATERAL:
            phrase = f"{phrase} {_ON_BOTH_SIDES}"
        frame = self.uncertain if cell.value == UNCERTAIN else self.present
        return frame.replace("{}", _on_one_line(phrase))

    @classmethod
    def load(cls, path: Path) -> "Wording":
        try:
            content = tomllib.loads(read_text(path))
            return cls(
                groups=[_parse_group(group) for group in content["group"]],
                alike={disorder: others.split() for disorder, others in content.get("alike", {}).items()},
                template=_on_one_line(content["template"]),
                present=_on_one_line(content["present"]),
                uncertain=_on_one_line(content["uncertain"]),
                nothing=_on_one_line(content["nothing"]),
            )
        except (tomllib.TOMLDecodeError, KeyError, TypeError, AttributeError) as error:
            raise InputError(f"{path} cannot be used ({error}). Compare it with {SHIPPED_WORDING}.") from error


def has_side_slot(phrase: str) -> bool:
    return any(slot in phrase for slot in _SIDE_SLOTS)


def with_known_slots(phrase: str, cells: list[Cell]) -> list[Cell]:
    """One label's cells, one for each side, without the details for which its phrase has no slot."""
    if not any(slot in phrase for slot in _GRADE_SLOTS):
        cells = [cell._replace(grade="") for cell in cells]
    is_one_grade = len({cell.grade for cell in cells}) == 1
    if not has_side_slot(phrase):
        return [cells[0]._replace(side="", grade=cells[0].grade if is_one_grade else "")]
    if len(cells) > 1 and is_one_grade:
        return [cells[0]._replace(side=BILATERAL)]
    return sorted(cells)


def _parse_group(group: dict[str, Any]) -> LabelGroup:
    findings = {label: _parse_phrases(phrases) for label, phrases in group.get("findings", {}).items()}
    normal = [
        NormalSentence(if_negative=entry["if_negative"].split(), text=entry["say"].strip())
        for entry in group.get("normal", [])
    ]
    return LabelGroup(findings=findings, normal=normal)


def _parse_phrases(phrases: str | list[str]) -> list[str]:
    """One phrase or a list of them, as a list that is never empty."""
    if isinstance(phrases, str):
        return [phrases.strip()]
    if not phrases:
        return [""]
    return [phrase.strip() for phrase in phrases]


def _on_one_line(text: str) -> str:
    return " ".join(text.split())
