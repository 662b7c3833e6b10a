"""From a sentence's mentions to its findings. This step is cheap, so a change to the ontology re-runs no model."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

from hilum.extraction import Certainty, Extraction
from hilum.findings.attributes import Attributes
from hilum.findings.finding import Finding
from hilum.findings.mentions import Mention, mentions_in
from hilum.ontology import Concept, Kind, Link, Linker

_KEPT = 100_000
_WEAKEST_FIRST = [Certainty.ABSENT, Certainty.UNCERTAIN, Certainty.PRESENT]
_ADVICE = re.compile(
    r"(?i)^(?:re\w+|advance|withdraw|pull)\b|\b(?:recommend|suggest|advis|should|please|need|consider)"
)

Concepts = frozenset[Concept]


class _Concepts(NamedTuple):
    """What the words of a mention name."""

    heads: Concepts
    context: Concepts
    refers_to: Concepts  # the kinds of finding that a word such as "it" or "tip" can stand for
    has_side: bool
    has_site: bool


class SentenceComposer:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._ontology = linker.ontology
        self._attributes = Attributes(linker)
        self._thorax = self._ontology.concepts[Kind.ANATOMY, "thorax"]
        self._malpositioned = self._ontology.concepts[Kind.MODIFIER, "malpositioned"]
        self._sought_beside = self._concepts_that_patterns_seek()
        self._concepts = lru_cache(maxsize=_KEPT)(self._find_concepts)
        self._link = lru_cache(maxsize=_KEPT)(self._find_link)

    def mentions(self, sentence: Extraction) -> list[Mention]:
        mentions = mentions_in(sentence, self._linker)
        names_a_finding = any(self._concepts(mention.feature, ()).heads for mention in mentions)
        if not names_a_finding and self._advises_moving_a_device(sentence.text):
            # "Recommend advancing 5 cm." speaks of the tip of the device in the sentence before.
            return [Mention("tip", (sentence.text,), Certainty.PRESENT, 0, len(sentence.text))]
        return mentions

    def looks_back(self, mentions: Sequence[Mention]) -> bool:
        """Whether a word, such as "it" or "tip", may stand for a finding of the sentence before."""
        if mentions and mentions[0].same_side:
            return True
        return any(self._concepts(mention.feature, ()).refers_to for mention in mentions)

    def findings(
        self, sentence: str, mentions: Sequence[Mention], before: Sequence[Finding] = ()
    ) -> tuple[Finding, ...]:
        """`before` holds the findings of the sentence before."""
        heads = [head for mention in mentions for head in self._concepts(mention.feature, ()).heads]
        beside = self._sought_beside.intersection(heads)
        findings: dict[int, Finding] = {}  # by the position of the mention
        for position, mention in enumerate(mentions):
            finding = self._finding(sentence, mention, findings, before, beside)
            if finding:
                findings[position] = finding
        self._explain_away(findings)
        return tuple(findings.values())

    def _explain_away(self, findings: dict[int, Finding]) -> None:
        """A density that is a nipple shadow is no finding, and one that may be is uncertain."""
        mimics = [
            (finding, finding.certainty)
            for finding in findings.values()
            if finding.mention.suggested_by and self._attributes.have_flag(finding.link.disorders, "explainsAway")
        ]
        for mimic, certainty in mimics:
            if certainty is Certainty.ABSENT:
                continue
            at_most = Certainty.ABSENT if certainty is Certainty.PRESENT else Certainty.UNCERTAIN
            for position in findings.keys() & mimic.mention.suggested_by:
                findings[position].certainty = _weaker(findings[position].certainty, at_most)

    def _finding(
        self, sentence: str, mention: Mention, earlier: dict[int, Finding], before: Sequence[Finding], beside: Concepts
    ) -> Finding | None:
        heads, context, refers_to, has_side, has_site = self._concepts(mention.feature, mention.phrases)
        certainty = mention.certainty
        preceding = [*before, *earlier.values()]
        suggested_by = tuple([earlier[position] for position in sorted(mention.suggested_by) if position in earlier])

        # "Left basal opacity, likely atelectasis": the atelectasis lies where the opacity does.
        lenders = list(suggested_by)
        antecedent = self._antecedent(refers_to, preceding) if refers_to else None
        if antecedent:
            heads = frozenset(antecedent.link.disorders)
            certainty = _weaker(certainty, antecedent.certainty)
            lenders = [antecedent]
        elif mention.paired and not self._linker.is_noun(mention.feature):
            lenders += list(earlier.values())[-1:]
        if lenders and not has_site:
            context |= {site for lender in lenders for site in lender.link.stated_sites}
        if mention.same_side and preceding and Certainty.ABSENT not in (preceding[-1].certainty, certainty):
            lenders.append(preceding[-1])
        if lenders and not has_side:
            context |= self._sides_of(lenders)

        link = self._link(mention.feature, mention.phrases, heads, context, beside)
        if not link:
            return None
        is_denied = certainty is Certainty.ABSENT
        side, size_mm, change = self._attributes.of(link, mention.feature, mention.phrases, context, is_denied)
        return Finding(
            sentence=sentence,
            mention=mention,
            certainty=certainty,
            link=link,
            side=side,
            size_mm=size_mm,
            change=change,
            suggested_by=suggested_by,
            refers_to=None if has_side or has_site else antecedent,
        )

    def _find_concepts(self, feature: str, phrases: tuple[str, ...]) -> _Concepts:
        heads, stated = self._linker.read(feature, phrases)
        context = stated | {implied for head in heads for implied in head.implies}
        return _Concepts(
            heads=heads,
            context=context,
            refers_to=frozenset(target for head in heads for target in head.refers_to),
            has_side=self._attributes.side(stated) is not None,
            has_site=any(concept.kind is Kind.ANATOMY for concept in context),
        )

    def _find_link(
        self, feature: str, phrases: tuple[str, ...], heads: Concepts, context: Concepts, beside: Concepts
    ) -> Link | None:
        """None if the words are no finding of the chest."""
        if not heads and self._attributes.is_word_of_change(feature):
            return None
        link = self._linker.compose(heads, context, beside)
        is_outside_chest = self._attributes.have_flag(link.sites, "outsideChest")
        if is_outside_chest and self._thorax not in self._ontology.above(*link.stated_sites):
            return None
        is_only_a_pronoun = heads and all(head.refers_to for head in heads)
        if is_only_a_pronoun and self._linker.unclassified in link.disorders:
            return None
        return self._linker.reviewed(link, feature, phrases)

    def _antecedent(self, kinds: Concepts, preceding: list[Finding]) -> Finding | None:
        for finding in reversed(preceding):
            if finding.certainty is not Certainty.ABSENT and kinds & self._ontology.above(*finding.link.disorders):
                return finding
        return None

    def _sides_of(self, findings: list[Finding]) -> set[Concept]:
        modifiers = {modifier for finding in findings for modifier in finding.link.modifiers}
        return modifiers & {*self._linker.sides, self._attributes.paired}

    def _advises_moving_a_device(self, text: str) -> bool:
        if not _ADVICE.search(text):
            return False
        _, context = self._linker.read("", (text,))
        return self._malpositioned in context

    def _concepts_that_patterns_seek(self) -> Concepts:
        """Those that change what a feature is, when they stand in the same sentence."""
        disorders = self._ontology.of_kind(Kind.DISORDER)
        sought = {concept for disorder in disorders for pattern in disorder.patterns for concept in pattern.beside}
        return frozenset(
            concept for concept in self._ontology.concepts.values() if sought & self._ontology.above(concept)
        )


def _weaker(first: Certainty, second: Certainty) -> Certainty:
    return min(first, second, key=_WEAKEST_FIRST.index)
