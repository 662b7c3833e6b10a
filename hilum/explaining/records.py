"""The records of an explanation.

Each `start` and `end` counts characters into the report as it was given, and `end` is exclusive. A finding's id is
the one that it has in the graph, such as "r17#2".
"""

from dataclasses import asdict, dataclass
from enum import StrEnum
from typing import Any

from hilum.extraction import Certainty, EntityType
from hilum.ontology.details import Details
from hilum.reports.parsing import Role, Status


class LinkMethod(StrEnum):
    """How a finding's words led to its disorders."""

    TERM = "term"
    TYPO = "typo"  # a term, once a typo was corrected
    COMPOSED = "composed"  # from a feature and its site or modifiers
    REVIEW = "review"  # a reviewer's decision on the phrase
    ANTECEDENT = "antecedent"  # a word such as "it" has the disorders of an earlier finding
    LEARNT = "learnt"  # no term fits, and the phrase's vector is near a concept's
    NOT_LINKED = "not_linked"


class Reason(StrEnum):
    """Why something that was recognised led to no label."""

    SET_ASIDE = "set_aside"  # its sentence is not about this film
    HYPOTHETICAL = "hypothetical"
    OUTSIDE_CHEST = "outside_chest"
    EXCLUDED = "excluded"  # by a reviewer's decision
    NO_ANTECEDENT = "no_antecedent"
    NOT_A_FINDING = "not_a_finding"  # a word of change, or a part of a site's name
    WITHDRAWN = "withdrawn"  # by an addendum, or by a sentence such as "It has resolved."
    UNCLASSIFIED = "unclassified"
    FLAGGED = "flagged"  # its report has no cells
    NOT_ASKED = "not_asked"  # no label of the set names its disorders
    NOT_RETURNED = "not_returned"  # a label names them, and has further conditions


@dataclass(frozen=True, slots=True, kw_only=True)
class ExplainedEntity:
    """A span that the extractor marked."""

    text: str
    start: int
    end: int
    type: EntityType
    certainty: Certainty | None  # features only


@dataclass(frozen=True, slots=True, kw_only=True)
class ExplainedLink:
    """What a finding is in the ontology, and how that was decided."""

    disorders: dict[str, str]  # each one's name, by its id
    method: LinkMethod
    description: str  # the method in words, with the terms and concepts that it used


@dataclass(frozen=True, slots=True, kw_only=True)
class ExplainedFinding:
    """A feature with all that describes it. Its cue is among its details."""

    id: str | None  # None if it was withdrawn, and so is not in the graph
    text: str
    start: int
    end: int
    certainty: Certainty
    certainty_note: str | None  # why that is not the certainty which the extractor gave its feature
    link: ExplainedLink
    details: Details
    labels: dict[str, float]  # the value that it gives each label whose query returned it


@dataclass(frozen=True, slots=True, kw_only=True)
class ExplainedSentence:
    """A sentence of any role. Only one about this film has findings."""

    number: int  # from 1
    text: str  # plain, and on one line
    start: int
    end: int
    role: Role
    section: str | None  # only a sentence about this film has one
    is_doubtful: bool  # set aside but perhaps about this film, or in an impression shared with another examination
    entities: tuple[ExplainedEntity, ...]  # none if the extractor was not given the sentence
    findings: tuple[ExplainedFinding, ...]


@dataclass(frozen=True, slots=True, kw_only=True)
class ExplainedRecommendation:
    """An examination that the report advises."""

    text: str  # its whole sentence
    exam: str | None
    months: float | None
    findings: tuple[str, ...]  # the ids of those that it is for


@dataclass(frozen=True, slots=True, kw_only=True)
class Cell:
    """One label's answer: 1 (present), 0 (denied), -1 (uncertain) or None (not mentioned)."""

    label: str
    value: float | None  # as in the label matrix
    machine_value: float | None  # differs only if reviewers have settled on another answer
    is_reviewed: bool
    findings: tuple[str, ...]  # the ids of those behind the machine's value, which may be other reports'
    is_numeric: bool = False  # then the value is any number


@dataclass(frozen=True, slots=True, kw_only=True)
class Unlabeled:
    """A phrase, or a whole sentence, that was recognised but led to no label."""

    sentence: int  # its number
    text: str
    start: int
    end: int
    reason: Reason
    description: str  # the reason in words


@dataclass(frozen=True, slots=True, kw_only=True)
class Explanation:
    """Each step from one report's text to its cells."""

    report_id: str
    text: str  # as it was given
    label_set: str
    status: Status
    cause: str  # of the status, in words
    sentences: tuple[ExplainedSentence, ...]  # none if the parser flagged the report
    recommendations: tuple[ExplainedRecommendation, ...]
    cells: tuple[Cell, ...]  # one for each label of the set, in its order
    unlabeled: tuple[Unlabeled, ...]

    @property
    def findings(self) -> list[ExplainedFinding]:
        """Those of all the sentences, in order."""
        return [finding for sentence in self.sentences for finding in sentence.findings]

    def as_dict(self) -> dict[str, Any]:
        """The explanation as `json.dumps` takes it, with a key for each field."""
        return asdict(self, dict_factory=_with_details_named)


def _with_details_named(fields: list[tuple[str, Any]]) -> dict[str, Any]:
    return {name: value._asdict() if isinstance(value, Details) else value for name, value in fields}
