"""From a sentence's mentions to its findings. This step is cheap, so a change to the ontology re-runs no model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from math import inf
from typing import NamedTuple

from hilum.extraction import Certainty, Extraction
from hilum.findings.attributes import Attributes
from hilum.findings.finding import Finding
from hilum.findings.measurements import measured_tip, ratio_in
from hilum.findings.mentions import Mention, mentions_in
from hilum.findings.parts import Divider
from hilum.findings.phrases import Description
from hilum.ontology import Concept, Kind, Link, Linker

_KEPT = 100_000
_WEAKEST_FIRST = [Certainty.ABSENT, Certainty.UNCERTAIN, Certainty.PRESENT]
_ADVICE = re.compile(
    r"(?i)^(?:re\w+|advance|withdraw|pull)\b|\b(?:recommend|suggest|advis|should|please|need|consider)"
)

Concepts = frozenset[Concept]
_ByMention = dict[int, list[Finding]]  # by the position of the mention in its sentence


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
        self._lung_abnormality = self._ontology.concepts[Kind.DISORDER, "lung_abnormality"]
        self._malpositioned = self._ontology.concepts[Kind.MODIFIER, "malpositioned"]
        self._well_placed = self._ontology.concepts[Kind.MODIFIER, "well_placed"]
        self._divider = Divider(linker)
        self._sought_beside = self._concepts_that_patterns_seek()
        self._concepts = lru_cache(maxsize=_KEPT)(self._find_concepts)
        self._link = lru_cache(maxsize=_KEPT)(self._find_link)

    def mentions(self, sentence: Extraction) -> list[Mention]:
        mentions = mentions_in(sentence, self._linker)
        names_a_finding = any(self._concepts(mention.feature, ()).heads for mention in mentions)
        if not names_a_finding and self._advises_moving_a_device(sentence.text):
            # "Recommend advancing 5 cm." speaks of the tip of the device in the sentence before.
            return [Mention("tip", Description(groups=((sentence.text,),)), Certainty.PRESENT, 0, len(sentence.text))]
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
        findings: _ByMention = {}
        for position, mention in enumerate(mentions):
            findings[position] = self._findings_of(sentence, mention, findings, before, beside)
        self._explain_away(findings)
        return tuple(_all_of(findings))

    def _explain_away(self, findings: _ByMention) -> None:
        """A density that is a nipple shadow is no finding, and one that may be is uncertain."""
        explanations = [(finding, finding.certainty) for finding in _all_of(findings) if finding.mention.suggested_by]
        for explanation, certainty in explanations:
            if certainty is Certainty.ABSENT:
                continue
            at_most = Certainty.ABSENT if certainty is Certainty.PRESENT else Certainty.UNCERTAIN
            for position in explanation.mention.suggested_by:
                for sign in findings[position]:
                    if self._explains(explanation, sign):
                        sign.certainty = _weaker(sign.certainty, at_most)

    def _explains(self, explanation: Finding, sign: Finding) -> bool:
        """A mimic explains anything away. A hernia explains a density in the lung, and not the collapse beside it."""
        have_flag = self._attributes.have_flag
        if have_flag(explanation.link.disorders, "explainsAway"):
            return True
        heads = self._concepts(sign.mention.feature, ()).heads
        is_shadow = any("isShadow" in head.flags for head in heads)
        is_in_lung = self._lung_abnormality in self._ontology.above(*sign.link.disorders)
        return is_shadow and is_in_lung and have_flag(explanation.link.disorders, "explainsShadow")

    def _findings_of(
        self, sentence: str, mention: Mention, earlier: _ByMention, before: Sequence[Finding], beside: Concepts
    ) -> list[Finding]:
        phrases = mention.phrases
        heads, context, refers_to, has_side, has_site = self._concepts(mention.feature, phrases)
        certainty = mention.certainty
        if not heads:
            heads, certainty = self._judge_ratio(mention, context)
        preceding = [*before, *_all_of(earlier)]
        suggested_by = [finding for position in sorted(mention.suggested_by) for finding in earlier.get(position, ())]

        # "Left basal opacity, likely atelectasis": the atelectasis lies where the opacity does.
        lenders = list(suggested_by)
        antecedent = self._antecedent(refers_to, preceding) if refers_to else None
        if refers_to and self._attributes.have_flag(tuple(heads), "namesAnother"):
            antecedent = self._first_of_its_kind(refers_to, _all_of(earlier)) or antecedent
        is_antecedent_itself = antecedent and self._is_same(heads, context, antecedent, has_site=has_site)
        if antecedent:
            heads = frozenset(antecedent.link.disorders)
            if antecedent.certainty is Certainty.UNCERTAIN:
                certainty = _weaker(certainty, antecedent.certainty)
            lenders = [antecedent]
        elif mention.paired and not self._linker.is_noun(mention.feature):
            lenders += _all_of(earlier)[-1:]
        if lenders and not has_site:
            context |= {site for lender in lenders for site in lender.link.stated_sites}
        if mention.same_side and preceding and Certainty.ABSENT not in (preceding[-1].certainty, certainty):
            lenders.append(preceding[-1])
            context |= frozenset() if has_site else self._attributes.lobes_and_zones(preceding[-1].link)
        if lenders and not has_side:
            context |= self._sides_of(lenders)
        if mention.description.distance and self._is_too_far(mention, heads, context, antecedent):
            context |= {self._malpositioned}

        link = self._link(mention.feature, phrases, heads, context, beside)
        if not link:
            return []
        is_denied = certainty is Certainty.ABSENT
        finding = Finding(
            sentence=sentence,
            mention=mention,
            certainty=certainty,
            link=link,
            details=self._attributes.of(link, mention.feature, mention.description, context, is_denied, mention.cue),
            suggested_by=tuple(suggested_by),
            refers_to=antecedent if is_antecedent_itself else None,
            antecedent=antecedent,
        )
        may_have_parts = len(mention.description.groups) > 1 and not is_denied
        return self._divided(finding, heads, context, beside) if may_have_parts else [finding]

    def _divided(self, whole: Finding, heads: Concepts, context: Concepts, beside: Concepts) -> list[Finding]:
        """A finding for each place, as long as they are together the same disorders. A device is never divided."""
        mention = whole.mention
        if self._attributes.have_flag(whole.link.disorders, "hasNoSize"):
            return [whole]
        findings = []
        for part in self._divider.parts(mention.description.groups, context):
            link = self._link(mention.feature, mention.phrases, heads, part.context, beside)
            if not link:
                return [whole]
            description = mention.description._replace(groups=(part.phrases,))
            details = self._attributes.of(link, mention.feature, description, part.context, False, mention.cue)
            findings.append(replace(whole, link=link, details=details))
        disorders = self._ontology.above(*(disorder for finding in findings for disorder in finding.link.disorders))
        return findings if disorders == self._ontology.above(*whole.link.disorders) else [whole]

    def _judge_ratio(self, mention: Mention, context: Concepts) -> tuple[Concepts, Certainty]:
        """A number that is said of something with limits, such as the cardiothoracic ratio, is enlarged or not."""
        measured = [concept for concept in context if concept.kind is Kind.ANATOMY and concept.upper_limit < inf]
        ratio = ratio_in(mention.feature) if measured else None
        if ratio is None:
            return frozenset(), mention.certainty
        enlargement = self._ontology.concepts[Kind.FEATURE, "enlargement"]
        return frozenset([enlargement]), Certainty.ABSENT if measured[0].allows(ratio) else mention.certainty

    def _is_too_far(self, mention: Mention, heads: Concepts, context: Concepts, antecedent: Finding | None) -> bool:
        """Whether a device's tip is outside its limits, and the report does not call it satisfactory."""
        if self._well_placed in context or (antecedent and self._well_placed in antecedent.link.modifiers):
            return False
        devices = self._linker.compose(heads, context).disorders
        return measured_tip(mention.description.distance, devices, self._linker).is_out_of_place

    def _is_same(self, pronoun: Concepts, context: Concepts, antecedent: Finding, *, has_site: bool) -> bool:
        """Whether a word such as "it" is the earlier finding itself, and not another one of its kind."""
        if self._attributes.have_flag(tuple(pronoun), "namesAnother"):
            return False
        if self._attributes.have_flag(antecedent.link.disorders, "hasTip"):
            return True  # a tip lies away from where the device enters
        side = self._attributes.side(context)
        return side in (None, antecedent.details.side) and not has_site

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

    def _first_of_its_kind(self, kinds: Concepts, in_sentence: list[Finding]) -> Finding | None:
        """It may be denied: "the left effusion has gone, and the one on the right remains"."""
        of_kind = [finding for finding in in_sentence if kinds & self._ontology.above(*finding.link.disorders)]
        named = [finding for finding in of_kind if not finding.link.is_vague]
        return self._antecedent(kinds, in_sentence) or (named[-1] if named else None)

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


def _all_of(findings: _ByMention) -> list[Finding]:
    return [finding for of_mention in findings.values() for finding in of_mention]


def _weaker(first: Certainty, second: Certainty) -> Certainty:
    return min(first, second, key=_WEAKEST_FIRST.index)
