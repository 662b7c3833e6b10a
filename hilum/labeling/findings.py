"""From a sentence's mentions to findings that are linked to the ontology."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import NamedTuple

from hilum.extraction import Certainty, Extraction
from hilum.labeling.mentions import Mention, mentions_in
from hilum.ontology import Concept, Kind, Link, Linker, size_in_mm

_KEPT = 100_000
_FIRMNESS = [Certainty.ABSENT, Certainty.UNCERTAIN, Certainty.PRESENT]
_ADVICE = re.compile(
    r"(?i)^(?:re\w+|advance|withdraw|pull)\b|\b(?:recommend|suggest|advis|should|please|need|consider)"
)


class Meaning(NamedTuple):
    """All of a finding that follows from its words, and from what it borrows of its neighbours."""

    link: Link
    side: str | None
    size_mm: float | None
    change: str | None
    explains_away: bool


@dataclass(slots=True, eq=False)
class Finding:
    sentence: str
    mention: Mention
    certainty: Certainty
    meaning: Meaning
    suggested_by: tuple[int, ...]  # other findings of the sentence, by position
    withdraws: "Finding | None"  # "There was an effusion. It has resolved."


class _Words(NamedTuple):
    heads: frozenset[Concept]
    context: frozenset[Concept]
    refers_to: frozenset[Concept]
    has_side: bool
    has_site: bool


class FindingReader:
    """Links the features of sentences. This step is cheap, so a change to the ontology re-runs no model."""

    def __init__(self, linker: Linker) -> None:
        self._linker, self._ontology = linker, linker.ontology
        self._thorax = self._ontology.concepts[Kind.ANATOMY, "thorax"]
        self._change, self._paired, self._malpositioned = (
            self._ontology.concepts[Kind.MODIFIER, id_] for id_ in ("change", "paired", "malpositioned")
        )
        self._words = lru_cache(maxsize=_KEPT)(self._read_words)
        self._meaning = lru_cache(maxsize=_KEPT)(self._find_meaning)
        beside = (pattern.beside for own in self._ontology.of_kind(Kind.DISORDER) for pattern in own.patterns)
        telling = frozenset().union(*beside)
        self._telling = {own for own in self._ontology.concepts.values() if telling & self._ontology.above(own)}

    def mentions(self, sentence: Extraction) -> list[Mention]:
        found = mentions_in(sentence, self._linker)
        is_advice = not any(self._words(own.feature, ()).heads for own in found) and _ADVICE.search(sentence.text)
        if is_advice and self._malpositioned in self._linker.read("", (sentence.text,))[1]:
            # "Recommend advancing 5 cm." speaks of the tip of the device in the sentence before.
            return [Mention("tip", (sentence.text,), Certainty.PRESENT, 0, len(sentence.text), (), paired=False)]
        return found

    def looks_back(self, mentions: Sequence[Mention]) -> bool:
        """Whether a word, such as "it" or "tip", may stand for a finding of the sentence before."""
        return bool(mentions) and (
            mentions[0].same_side or any(self._words(own.feature, ()).refers_to for own in mentions)
        )

    def read(self, sentence: str, mentions: Sequence[Mention], before: Sequence[Finding] = ()) -> tuple[Finding, ...]:
        # Of all that the sentence names, only what some pattern looks for beside a feature.
        named = frozenset(
            [head for own in mentions for head in self._words(own.feature, ()).heads if head in self._telling]
        )
        findings: dict[int, Finding] = {}
        for n, mention in enumerate(mentions):
            if finding := self._finding(sentence, mention, findings, before, named):
                findings[n] = finding
        for finding in list(findings.values()):
            if finding.meaning.explains_away and finding.certainty is not Certainty.ABSENT:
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
        heads, context, refers_to, has_side, has_site = self._words(mention.feature, mention.phrases)
        certainty, suggested_by = mention.certainty, mention.suggested_by
        sources = [earlier[n] for n in suggested_by if n in earlier] if suggested_by else []
        if antecedent := self._antecedent(refers_to, [*before, *earlier.values()]) if refers_to else None:
            heads, certainty = frozenset(antecedent.meaning.link.disorders), _weaker(certainty, antecedent.certainty)
            sources = [antecedent]
        elif mention.paired and not self._linker.is_noun(mention.feature):
            sources += list(earlier.values())[-1:]
        # "Left basal opacity, likely atelectasis": the atelectasis lies where the opacity does.
        if sources and not has_site:
            context |= {site for source in sources for site in source.meaning.link.stated_sites}
        if (sources or mention.same_side) and not has_side:
            last = [*before, *earlier.values()][-1:] if mention.same_side else []
            beside = [own for own in last if Certainty.ABSENT not in (own.certainty, certainty)]
            sides = (own for source in (*sources, *beside) for own in source.meaning.link.modifiers)
            context |= {own for own in sides if own in self._linker.sides or own is self._paired}
        is_denied = certainty is Certainty.ABSENT
        if not (meaning := self._meaning(mention.feature, mention.phrases, heads, context, named, is_denied)):
            return None
        positions = tuple([at for at, n in enumerate(earlier) if n in suggested_by]) if suggested_by else ()
        return Finding(sentence, mention, certainty, meaning, positions, None if has_side or has_site else antecedent)

    def _read_words(self, feature: str, phrases: tuple[str, ...]) -> _Words:
        heads, said = self._linker.read(feature, phrases)
        context = said | {implied for head in heads for implied in head.implies}
        refers_to = frozenset(target for head in heads for target in head.refers_to)
        has_site = any(concept.kind is Kind.ANATOMY for concept in context)
        return _Words(heads, context, refers_to, self._side(said) is not None, has_site)

    def _find_meaning(
        self,
        feature: str,
        phrases: tuple[str, ...],
        heads: frozenset[Concept],
        context: frozenset[Concept],
        named: frozenset[Concept],
        is_denied: bool,
    ) -> Meaning | None:
        if not heads and self._only_describes(feature):
            return None
        composed = self._linker.compose(heads, context, named)
        if self._has_flag(composed.sites, "outsideChest") and self._thorax not in self._ontology.above(
            *composed.stated_sites
        ):
            return None
        if heads and all(head.refers_to for head in heads) and self._linker.unclassified in composed.disorders:
            return None
        if not (link := self._linker.reviewed(composed, feature, phrases)):
            return None
        sizes = [size for size in map(size_in_mm, phrases) if size]
        return Meaning(
            link=link,
            side=None if self._has_flag(link.disorders, "hasNoSide") else self._side(context),
            size_mm=max(sizes) if sizes and not self._has_flag(link.disorders, "hasNoSize") else None,
            change=self._change_in((feature, *phrases), context, is_denied=is_denied),
            explains_away=self._has_flag(link.disorders, "explainsAway"),
        )

    def _only_describes(self, feature: str) -> bool:
        """Whether the extractor took a known word of change for the finding, as in "the heart is unchanged"."""
        terms = self._linker.lexicon.concepts_in(feature)
        is_change = len(terms) == 1 and any(self._change in concept.parents for concept in terms[0])
        return is_change and len(feature.split()) == 1

    def _antecedent(self, wanted: frozenset[Concept], earlier: list[Finding]) -> Finding | None:
        standing = (finding for finding in reversed(earlier) if finding.certainty is not Certainty.ABSENT)
        return next(
            (finding for finding in standing if wanted & self._ontology.above(*finding.meaning.link.disorders)), None
        )

    def _has_flag(self, concepts: Sequence[Concept], flag: str) -> bool:
        return any(self._ontology.has_flag(concept, flag) for concept in concepts)

    def _side(self, context: frozenset[Concept]) -> str | None:
        sides = {concept.id for concept in context & self._linker.sides}
        if len(sides) == 1:
            return sides.pop()
        return "bilateral" if sides or self._paired in context else None

    def _change_in(self, phrases: tuple[str, ...], context: frozenset[Concept], *, is_denied: bool) -> str | None:
        terms = (term for words in phrases for term in self._linker.lexicon.concepts_in(words))
        changes = [own.id for term in terms for own in term if own in context and self._change in own.parents]
        if is_denied:  # "no new effusion" is not new
            return "resolved" if "resolved" in changes else None
        # "Persistent but smaller" is better, and so is what has only nearly resolved.
        moved = ["better" if change == "resolved" else change for change in changes if change != "unchanged"]
        return next(reversed(moved or changes), None)


def _weaker(one: Certainty, other: Certainty) -> Certainty:
    return min(one, other, key=_FIRMNESS.index)
