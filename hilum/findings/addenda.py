"""An addendum overrides what came before it, for the findings that it mentions."""

import re

from hilum.extraction import Certainty
from hilum.findings.finding import Finding
from hilum.ontology import Ontology
from hilum.reports.parsing import ADDENDUM, Sentence

_CORRECTS = re.compile(r"(?i)\b(?:not|rather than|instead|should (?:read|be|say)|in fact|actually|correct\w*)\b")
_THE_REST = re.compile(r"(?i)\b(?:otherwise|elsewhere|remain(?:der|ing)|rest of|no (?:other|new|further|additional))\b")


def apply_addenda(findings: list[tuple[Sentence, Finding]], ontology: Ontology) -> list[tuple[Sentence, Finding]]:
    """The findings that no addendum overrides. One may stand above the report that it amends."""
    amendments = [(sentence, finding) for sentence, finding in findings if sentence.section == ADDENDUM]
    if len(amendments) == len(findings):  # the original was not told apart, so it must not override its addendum
        return findings
    standing = []
    for sentence, finding in findings:
        is_original = sentence.section != ADDENDUM
        later = [amendment for place, amendment in amendments if is_original or sentence.start < place.start]
        if not any(_overrides(amendment, finding, ontology) for amendment in later):
            standing.append((sentence, finding))
    return standing


def _overrides(later: Finding, earlier: Finding, ontology: Ontology) -> bool:
    is_denial = later.certainty is Certainty.ABSENT
    side = later.details.side
    is_other_side = side in ("left", "right") and earlier.details.side not in (None, side)
    corrects_side = is_other_side and not is_denial and _CORRECTS.search(later.sentence)
    if (is_other_side or later.certainty is earlier.certainty) and not corrects_side:
        return False
    if is_denial and _THE_REST.search(later.sentence):  # "no other fracture"
        return False
    if later.link.is_vague:  # "the heart is normal" withdraws cardiomegaly, but "otherwise normal" nothing
        homes = {site for disorder in earlier.link.disorders for site in ontology.homes(disorder)}
        if not later.link.plain or homes.isdisjoint(later.link.stated_sites):
            return False
    return not ontology.above(*earlier.link.disorders).isdisjoint(later.link.disorders)
