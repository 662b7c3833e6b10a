"""The project's own whole reports, model-written and model-labelled. README.md gives their format."""

import re
from pathlib import Path
from typing import NamedTuple

from hilum.reports.parsing.roles import AMENDMENT
from hilum.reports.training.corpus.filling import read_templates

_FOLDER = Path(__file__).parent
_EXTRACTORS_SENTENCES = _FOLDER.parents[2] / "extraction" / "training" / "corpus"
# Blocks that a program makes.
CONTINUED = "continued"  # findings that go on with no heading
AS_HEADED = "as_headed"  # it keeps the heading that it is given
ROLE_OF_BLOCK = {
    "header": "boilerplate",
    "title": "technique",
    "history": "history",
    "technique": "technique",
    "comparison": "comparison",
    "prior": "comparison",
    "preliminary": "superseded",
    "findings": "film",
    "impression": "film",
    "second": "other_exam",
    "addendum": AMENDMENT,
    "attestation": AMENDMENT,
    "recommendation": "recommendation",
    "communication": "communication",
    "footer": "boilerplate",
}
_ONE_MADE_IN = 16  # is kept beside written sentences, which the rest would outnumber
_BLOCK = re.compile(rf"\[({'|'.join(ROLE_OF_BLOCK)})\] ?(.*)")
_ROLE = re.compile(rf"\(({'|'.join(ROLE_OF_BLOCK.values())})\) (.*)")
_ENTITY = re.compile(r"\[([^|\]]*)\|([^\]]*)\]")


class Line(NamedTuple):
    text: str
    role: str


class Block(NamedTuple):
    name: str
    heading: str
    lines: list[Line]


class Report(NamedTuple):
    kind: str
    blocks: list[Block]


def read_reports() -> list[Report]:
    reports: list[Report] = []
    for path in sorted(_FOLDER.glob("*.txt")):
        for line in _lines_of(path):
            opening = _BLOCK.fullmatch(line)
            if line.startswith("@"):
                reports.append(Report(line[1:], []))
            elif opening:
                reports[-1].blocks.append(Block(opening[1], opening[2], []))
            else:
                block = reports[-1].blocks[-1]
                block.lines.append(_with_role(line, ROLE_OF_BLOCK[block.name]))
    return reports


def read_sentences() -> dict[str, list[str]]:
    """Single sentences and clauses, written out or made from templates, by the name of their file."""
    sentences = read_templates()
    for path in sorted(_FOLDER.glob("sentences/*.txt")):
        made = sentences.get(path.stem, [])
        sentences[path.stem] = made[::_ONE_MADE_IN] + _lines_of(path)
    return sentences


def read_findings() -> list[str]:
    """The extractor's training sentences that state a finding, without their markup."""
    marked = [line for path in sorted(_EXTRACTORS_SENTENCES.glob("train/*.txt")) for line in _lines_of(path)]
    stating = [line for line in marked if any(tag.startswith(("+", "?", "-")) for _, tag in _ENTITY.findall(line))]
    return [_ENTITY.sub(r"\1", line).replace("\\", "") for line in stating]


def read_plain_findings() -> list[str]:
    """The sentences that the extractor is distilled on."""
    return [line for path in sorted(_EXTRACTORS_SENTENCES.glob("plain/*.txt")) for line in _lines_of(path)]


def _with_role(line: str, block_role: str) -> Line:
    marked = _ROLE.fullmatch(line)
    if not marked:
        return Line(line, block_role)
    return Line(marked[2], AMENDMENT if marked[1] == "film" and block_role == AMENDMENT else marked[1])


def _lines_of(path: Path) -> list[str]:
    lines = map(str.strip, path.read_text(encoding="utf-8").splitlines())
    return [line for line in lines if line and not line.startswith("# ")]
