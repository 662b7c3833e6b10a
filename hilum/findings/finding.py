"""One thing that a report says is there, may be there, or is not there."""

from dataclasses import dataclass

from hilum.extraction import Certainty
from hilum.findings.mentions import Mention
from hilum.ontology import Link
from hilum.ontology.details import Details

_WEAKEST_FIRST = [Certainty.ABSENT, Certainty.UNCERTAIN, Certainty.PRESENT]


@dataclass(slots=True, eq=False, kw_only=True)
class Finding:
    """Equal sentences share their findings, so a finding knows its place in its sentence, and not in a report."""

    sentence: str
    mention: Mention
    certainty: Certainty
    link: Link  # its disorders, sites and modifiers
    details: Details
    suggested_by: tuple["Finding", ...]  # others of the same sentence
    refers_to: "Finding | None"  # the effusion, for the "it" of "There was an effusion. It has resolved."
    antecedent: "Finding | None" = None  # it has that finding's disorders, even as "another one"
    copy_of: "Finding | None" = None  # the shared finding, if a later sentence has added to its details


def weaker(first: Certainty, second: Certainty) -> Certainty:
    return min(first, second, key=_WEAKEST_FIRST.index)
