"""What a report states. All the mentions of one disorder make one statement, so repetition changes nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Generic, NamedTuple, TypeVar

from hilum.extraction import Certainty
from hilum.findings import Finding
from hilum.ontology import UNCLASSIFIED, Concept, Ontology
from hilum.reports.parsing import Sentence
from hilum.scoring.conventions import BROAD_DISORDERS, IMPLIED_DISORDERS, UNSCORED_DISORDERS
from hilum.scoring.nearness import Ids, ids_above, informative_site

BOTH_SIDES = frozenset({"left", "right"})

Value = TypeVar("Value")
Span = tuple[int, int]  # characters into the report


class Mention(NamedTuple):
    finding: Finding
    span: Span

    @classmethod
    def of(cls, sentence: Sentence, finding: Finding) -> "Mention":
        return cls(finding, sentence.place_of(finding.mention.start, finding.mention.end))

    @property
    def disorders(self) -> tuple[Concept, ...]:
        """Those that the ontology knows. A phrase with a learnt link is an instance of `unclassified` too."""
        return tuple(disorder for disorder in self.finding.link.disorders if disorder.id != UNCLASSIFIED)

    @property
    def is_denied(self) -> bool:
        return self.finding.certainty is Certainty.ABSENT

    @property
    def sides(self) -> frozenset[str]:
        side = self.finding.details.side
        if side == "bilateral":
            return BOTH_SIDES
        return frozenset([side] if side else [])


class Detail(NamedTuple, Generic[Value]):
    value: Value
    sides: frozenset[str]  # none, if it is said of the whole statement


@dataclass(frozen=True, slots=True, kw_only=True)
class Statement:
    name: str
    lineage: Ids  # its disorders, and those above them that are not broad
    is_certain: bool
    is_also_denied: bool  # the report contradicts itself
    sides: frozenset[str]
    sites: frozenset[Detail[Ids]]  # each with all that it is part of
    grades: frozenset[Detail[str]]
    sizes_mm: frozenset[Detail[float]]  # for a device, how far its tip is from a landmark
    changes: frozenset[Detail[str]]
    spans: tuple[Span, ...]


def statements_of(mentions: Sequence[Mention], ontology: Ontology) -> list[Statement]:
    """In the order of their disorders, so that the order of the sentences does not matter."""
    by_lineage: dict[Ids, list[Mention]] = defaultdict(list)
    denials = []
    for mention in mentions:
        if mention.is_denied:
            denials.append(mention)
        elif mention.disorders and UNSCORED_DISORDERS.isdisjoint(disorder.id for disorder in mention.disorders):
            by_lineage[ids_above(ontology, mention.disorders)].append(mention)
    groups = _with_restatements_merged(by_lineage)
    return [_statement(groups[lineage], denials, ontology) for lineage in sorted(groups, key=sorted)]


def _with_restatements_merged(groups: dict[Ids, list[Mention]]) -> dict[Ids, list[Mention]]:
    """An impression's "granuloma" is the "calcified granuloma" of the findings."""
    merged = {lineage: list(mentions) for lineage, mentions in groups.items()}
    for lineage in sorted(groups, key=len):
        narrower = [other for other in groups if lineage < other]
        if narrower and lineage <= BROAD_DISORDERS:
            del merged[lineage]
            continue
        restated = [other for other in narrower if _can_restate(groups[lineage], groups[other])]
        if restated:
            mentions = merged.pop(lineage)
            for other in restated:
                merged[other] += mentions
    return merged


def _can_restate(broader: list[Mention], narrower: list[Mention]) -> bool:
    if _is_certain(broader) and not _is_certain(narrower):  # "an opacity, which may be consolidation"
        return False
    return not _sides(narrower) or _sides(broader) <= _sides(narrower)


def _statement(mentions: list[Mention], denials: list[Mention], ontology: Ontology) -> Statement:
    """The first mention is one of the narrowest."""
    disorders = mentions[0].disorders
    own_ids = {disorder.id for disorder in disorders}
    lineage = ids_above(ontology, disorders) - BROAD_DISORDERS | own_ids
    sites = [(informative_site(ontology, _site_of(mention), mention.disorders), mention) for mention in mentions]
    return Statement(
        name=", ".join(disorder.name for disorder in disorders),
        lineage=lineage.union(IMPLIED_DISORDERS[each] for each in lineage & IMPLIED_DISORDERS.keys()),
        is_certain=_is_certain(mentions),
        is_also_denied=any(
            _denies(denial, mention) for denial in denials for mention in mentions if mention.disorders == disorders
        ),
        sides=_sides(mentions),
        sites=_details(sites),
        grades=_details((mention.finding.details.grade, mention) for mention in mentions),
        sizes_mm=_details((_size_mm(mention), mention) for mention in mentions),
        changes=_details((mention.finding.details.change, mention) for mention in mentions),
        spans=tuple(sorted({mention.span for mention in mentions})),
    )


def _details(values: Iterable[tuple[Value | None, Mention]]) -> frozenset[Detail[Value]]:
    return frozenset(Detail(value, mention.sides) for value, mention in values if value is not None)


def _site_of(mention: Mention) -> str | None:
    """A line's is its tip's. The vein that it enters by is often only a part of its name."""
    details = mention.finding.details
    return details.tip_site or details.site


def _denies(denial: Mention, mention: Mention) -> bool:
    """Without restriction, or on just the side that the mention names."""
    if not denial.finding.link.plain.isdisjoint(mention.disorders):
        return True
    own, other = denial.finding.details, mention.finding.details
    is_same_place = own.side is not None and (own.side, own.site) == (other.side, other.site)
    is_restricted = own.grade is not None or own.change is not None
    return is_same_place and not is_restricted and denial.disorders == mention.disorders


def _size_mm(mention: Mention) -> float | None:
    details = mention.finding.details
    return details.size_mm or details.tip_distance_mm


def _is_certain(mentions: list[Mention]) -> bool:
    return any(mention.finding.certainty is Certainty.PRESENT for mention in mentions)


def _sides(mentions: list[Mention]) -> frozenset[str]:
    return frozenset(side for mention in mentions for side in mention.sides)
