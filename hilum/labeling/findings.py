"""From a sentence's mentions to findings that are linked to the ontology."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace

from hilum.extraction import Certainty, Extraction
from hilum.labeling.mentions import Mention, mentions_in
from hilum.ontology import Concept, Kind, Link, Linker, size_in_mm

_FIRMNESS = [Certainty.ABSENT, Certainty.UNCERTAIN, Certainty.PRESENT]
_ADVICE = re.compile(
    r"(?i)^(?:re\w+|advance|withdraw|pull)\b|\b(?:recommend|suggest|advis|should|please|need|consider)"
)


@dataclass(frozen=True, slots=True, kw_only=True, eq=False)
class Finding:
    sentence: str
    mention: Mention
    certainty: Certainty
    side: str | None
    size_mm: float | None
    change: str | None
    link: Link
    suggested_by: tuple[int, ...]  # other findings of the sentence, by position
    withdraws: "Finding | None"  # "There was an effusion. It has resolved."


class FindingReader:
    """Links the features of sentences. This step is cheap, so a change to the ontology re-runs no model."""

    def __init__(self, linker: Linker) -> None:
        self._linker, self._ontology = linker, linker.ontology
        self._thorax = self._ontology.concepts[Kind.ANATOMY, "thorax"]
        self._change, self._paired, self._malpositioned = (
            self._ontology.concepts[Kind.MODIFIER, id_] for id_ in ("change", "paired", "malpositioned")
        )

    def mentions(self, sentence: Extraction) -> list[Mention]:
        found = mentions_in(sentence, self._linker)
        is_advice = _ADVICE.search(sentence.text) and not any(self._linker.read(own.feature, ())[0] for own in found)
        if is_advice and self._malpositioned in self._linker.read("", (sentence.text,))[1]:
            # "Recommend advancing 5 cm." speaks of the tip of the device in the sentence before.
            return [Mention("tip", (sentence.text,), Certainty.PRESENT, 0, len(sentence.text), (), paired=False)]
        return found

    def looks_back(self, mentions: Sequence[Mention]) -> bool:
        """Whether a word, such as "it" or "tip", may stand for a finding of the sentence before."""
        heads = (head for own in mentions for head in self._linker.read(own.feature, ())[0])
        return any(own.same_side for own in mentions[:1]) or any(head.refers_to for head in heads)

    def read(self, sentence: str, mentions: Sequence[Mention], before: Sequence[Finding] = ()) -> tuple[Finding, ...]:
        named = frozenset(head for own in mentions for head in self._linker.read(own.feature, ())[0])
        findings: dict[int, Finding] = {}
        for n, mention in enumerate(mentions):
            if finding := self._finding(sentence, mention, findings, before, named):
                findings[n] = finding
        for finding in list(findings.values()):
            if finding.certainty is not Certainty.ABSENT and self._has_flag(finding.link.disorders, "explainsAway"):
                at_most = Certainty.ABSENT if finding.certainty is Certainty.PRESENT else Certainty.UNCERTAIN
                for n in findings.keys() & finding.mention.suggested_by:
                    findings[n] = replace(findings[n], certainty=_weaker(findings[n].certainty, at_most))
        return tuple(findings.values())

    def _finding(
        self,
        sentence: str,
        mention: Mention,
        earlier: dict[int, Finding],
        before: Sequence[Finding],
        named: frozenset[Concept],
    ) -> Finding | None:
        heads, context = self._linker.read(mention.feature, mention.phrases)
        if not heads and self._only_describes(mention.feature):
            return None
        has_side = self._side(context) is not None
        context |= {implied for head in heads for implied in head.implies}
        has_site = any(concept.kind is Kind.ANATOMY for concept in context)
        certainty, sources = mention.certainty, [earlier[n] for n in mention.suggested_by if n in earlier]
        if antecedent := self._antecedent(heads, [*before, *earlier.values()]):
            heads, certainty = frozenset(antecedent.link.disorders), _weaker(certainty, antecedent.certainty)
            sources = [antecedent]
        elif mention.paired and not self._linker.is_noun(mention.feature):
            sources += list(earlier.values())[-1:]
        # "Left basal opacity, likely atelectasis": the atelectasis lies where the opacity does.
        if not has_site:
            context |= {site for source in sources for site in source.link.stated_sites}
        if not has_side:
            last = [*before, *earlier.values()][-1:] if mention.same_side else []
            beside = [own for own in last if Certainty.ABSENT not in (own.certainty, certainty)]
            sides = (own for source in (*sources, *beside) for own in source.link.modifiers)
            context |= {own for own in sides if self._linker.is_side(own) or own is self._paired}
        link = self._linker.compose(heads, context, named)
        if self._has_flag(link.sites, "outsideChest") and self._thorax not in self._ontology.above(*link.stated_sites):
            return None
        if heads and all(head.refers_to for head in heads) and self._linker.unclassified in link.disorders:
            return None
        if not (reviewed := self._linker.reviewed(link, mention.feature, mention.phrases)):
            return None
        link = reviewed
        sizes = [size for size in map(size_in_mm, mention.phrases) if size]
        return Finding(
            sentence=sentence,
            mention=mention,
            certainty=certainty,
            side=None if self._has_flag(link.disorders, "hasNoSide") else self._side(context),
            size_mm=max(sizes) if sizes and not self._has_flag(link.disorders, "hasNoSize") else None,
            change=self._change_in(mention, context, certainty),
            link=link,
            suggested_by=tuple(position for position, n in enumerate(earlier) if n in mention.suggested_by),
            withdraws=antecedent if not has_side and not has_site else None,
        )

    def _only_describes(self, feature: str) -> bool:
        """Whether the extractor took a known word of change for the finding, as in "the heart is unchanged"."""
        terms = self._linker.lexicon.concepts_in(feature)
        is_change = len(terms) == 1 and any(self._change in concept.parents for concept in terms[0])
        return is_change and len(feature.split()) == 1

    def _antecedent(self, heads: frozenset[Concept], earlier: list[Finding]) -> Finding | None:
        wanted = {target for head in heads for target in head.refers_to}
        standing = (finding for finding in reversed(earlier) if wanted and finding.certainty is not Certainty.ABSENT)
        return next((finding for finding in standing if wanted & self._ontology.above(*finding.link.disorders)), None)

    def _has_flag(self, concepts: Sequence[Concept], flag: str) -> bool:
        return any(self._ontology.has_flag(concept, flag) for concept in concepts)

    def _side(self, context: frozenset[Concept]) -> str | None:
        sides = {concept.id for concept in context if self._linker.is_side(concept)}
        if len(sides) == 1:
            return sides.pop()
        return "bilateral" if sides or self._paired in context else None

    def _change_in(self, mention: Mention, context: frozenset[Concept], certainty: Certainty) -> str | None:
        terms = (
            term for words in (mention.feature, *mention.phrases) for term in self._linker.lexicon.concepts_in(words)
        )
        changes = [own.id for term in terms for own in term if own in context and self._change in own.parents]
        if certainty is Certainty.ABSENT:  # "no new effusion" is not new
            return "resolved" if "resolved" in changes else None
        # "Persistent but smaller" is better, and so is what has only nearly resolved.
        moved = ["better" if change == "resolved" else change for change in changes if change != "unchanged"]
        return next(reversed(moved or changes), None)


def _weaker(one: Certainty, other: Certainty) -> Certainty:
    return min(one, other, key=_FIRMNESS.index)
