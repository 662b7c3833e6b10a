"""From a sentence's entities and relations to findings that are linked to the ontology."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.ontology import Concept, Kind, Link, Linker, size_in_mm

_FIRMNESS = [Certainty.ABSENT, Certainty.UNCERTAIN, Certainty.PRESENT]


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Finding:
    sentence: str
    start: int  # characters into the sentence
    end: int  # exclusive
    certainty: Certainty
    side: str | None
    size_mm: float | None
    change: str | None
    link: Link
    suggested_by: tuple[int, ...] = ()  # other findings of the sentence, by position
    withdraws: "Finding | None" = None  # "There was an effusion. It has resolved."


class FindingReader:
    """Links the features of sentences. This step is cheap, so a change to the ontology re-runs no model."""

    def __init__(self, linker: Linker) -> None:
        self._linker, self._ontology = linker, linker.ontology
        self._change = self._ontology.concepts[Kind.MODIFIER, "change"]
        self._thorax = self._ontology.concepts[Kind.ANATOMY, "thorax"]
        self._paired = self._ontology.concepts[Kind.MODIFIER, "paired"]

    def looks_back(self, sentence: Extraction) -> bool:
        """Whether the sentence has a word, such as "it" or "tip", that may stand for a finding of the one before."""
        features = (sentence.words_of(n) for n, entity in enumerate(sentence.entities) if entity.certainty)
        return any(head.refers_to for words in features for head in self._linker.read(words, ())[0])

    def read(self, sentence: Extraction, before: Sequence[Finding] = ()) -> tuple[Finding, ...]:
        stated = [n for n, entity in enumerate(sentence.entities) if entity.certainty in _FIRMNESS]
        sources = {n: [source for source, feature in sentence.relations if feature == n] for n in stated}
        named = frozenset(head for n in stated for head in self._linker.read(sentence.words_of(n), ())[0])
        findings: dict[int, Finding] = {}
        for n in stated:
            describing = [source for source in sources[n] if sentence.entities[source].type is not EntityType.FEATURE]
            suggesting = [findings[source] for source in sources[n] if source in findings]
            if finding := self._finding(sentence, n, describing, suggesting, [*before, *findings.values()], named):
                findings[n] = finding
        order = list(findings)
        for n in order:
            suggesting_at = [source for source in sources[n] if source in findings]
            if suggesting_at:
                findings[n] = replace(findings[n], suggested_by=tuple(map(order.index, suggesting_at)))
            if self._has_flag(findings[n].link.disorders, "explainsAway") and findings[n].certainty != Certainty.ABSENT:
                at_most = Certainty.ABSENT if findings[n].certainty is Certainty.PRESENT else Certainty.UNCERTAIN
                for source in suggesting_at:
                    findings[source] = replace(findings[source], certainty=_weaker(findings[source].certainty, at_most))
        return tuple(f if f.certainty is Certainty.ABSENT else replace(f, withdraws=None) for f in findings.values())

    def _finding(
        self,
        sentence: Extraction,
        feature: int,
        describing: list[int],
        suggesting: list[Finding],
        earlier: list[Finding],
        named: frozenset[Concept],
    ) -> Finding | None:
        phrases = _phrases(sentence, describing)
        heads, context = self._linker.read(sentence.words_of(feature), phrases)
        certainty = sentence.entities[feature].certainty or Certainty.PRESENT
        has_side = self._side(context) is not None
        antecedent = self._antecedent(heads, earlier)
        if antecedent:
            heads, certainty = frozenset(antecedent.link.disorders), _weaker(certainty, antecedent.certainty)
        # "Left basal opacity, likely atelectasis": the atelectasis lies where the opacity does.
        has_site = any(concept.kind is Kind.ANATOMY for concept in context)
        for source in [antecedent] if antecedent else suggesting:
            context |= {*(() if has_site else source.link.stated_sites)}
            context |= {
                modifier for modifier in source.link.modifiers if not has_side and self._linker.is_side(modifier)
            }
        link = self._linker.compose(heads, context, named)
        if self._has_flag(link.sites, "outsideChest") and self._thorax not in self._ontology.above(*link.stated_sites):
            return None
        if heads and all(head.refers_to for head in heads) and self._linker.unclassified in link.disorders:
            return None
        start, end = _extent(sentence, feature, describing)
        sizes = [size for size in map(size_in_mm, phrases) if size]
        return Finding(
            sentence=sentence.text,
            start=start,
            end=end,
            certainty=certainty,
            side=self._side(context),
            size_mm=max(sizes) if sizes and self._is_abnormality(link) else None,
            change=self._change_in((sentence.words_of(feature), *phrases), context, certainty),
            link=link,
            withdraws=antecedent if not has_side and not has_site else None,
        )

    def _antecedent(self, heads: frozenset[Concept], earlier: list[Finding]) -> Finding | None:
        wanted = {target for head in heads for target in head.refers_to}
        standing = (finding for finding in reversed(earlier) if wanted and finding.certainty is not Certainty.ABSENT)
        return next((finding for finding in standing if wanted & self._ontology.above(*finding.link.disorders)), None)

    def _has_flag(self, concepts: Sequence[Concept], flag: str) -> bool:
        return any(self._ontology.has_flag(concept, flag) for concept in concepts)

    def _is_abnormality(self, link: Link) -> bool:
        """A length said of a tube is a distance, not a size."""
        return not self._has_flag(link.disorders, "hasNoSize")

    def _side(self, context: frozenset[Concept]) -> str | None:
        sides = {concept.id for concept in context if self._linker.is_side(concept)}
        if len(sides) == 1:
            return sides.pop()
        return "bilateral" if sides or self._paired in context else None

    def _change_in(self, phrases: tuple[str, ...], context: frozenset[Concept], certainty: Certainty) -> str | None:
        said = (concept for phrase in phrases for term in self._linker.lexicon.concepts_in(phrase) for concept in term)
        changes = [concept.id for concept in said if concept in context and self._change in concept.parents]
        if certainty is Certainty.ABSENT:  # "no new effusion" is not new
            return "resolved" if "resolved" in changes else None
        # "Persistent but smaller" is better, and so is what has only nearly resolved.
        moved = ["better" if change == "resolved" else change for change in changes if change != "unchanged"]
        return next(reversed(moved or changes), None)


def _weaker(one: Certainty, other: Certainty) -> Certainty:
    return min(one, other, key=_FIRMNESS.index)


def _phrases(sentence: Extraction, entities: list[int]) -> tuple[str, ...]:
    """The entities' words, with neighbours joined, since a term may cross them: "upper" "mediastinum"."""
    spans: list[tuple[int, int]] = []
    for _, start, end, _ in (sentence.entities[n] for n in sorted(entities)):
        touches = spans and not sentence.text[spans[-1][1] : start].strip(" -")
        spans.append((spans.pop()[0] if touches else start, end))
    return tuple(sentence.text[start:end] for start, end in spans)


def _extent(sentence: Extraction, feature: int, describing: list[int]) -> tuple[int, int]:
    """The feature, with as much of what describes it as can be reached without passing another feature."""
    others = [n for n, entity in enumerate(sentence.entities) if entity.type is EntityType.FEATURE and n != feature]
    reached = [
        n for n in (feature, *describing) if not any(min(n, feature) < other < max(n, feature) for other in others)
    ]
    return sentence.entities[min(reached)].start, sentence.entities[max(reached)].end
