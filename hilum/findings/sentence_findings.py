"""From a sentence's mentions to its findings. This step is cheap, so a change to the ontology re-runs no model."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache, partial
from math import inf

from hilum.extraction import Certainty, Extraction
from hilum.findings.attributes import Attributes
from hilum.findings.finding import Finding, weaker
from hilum.findings.lesion_sizes import LesionSizes
from hilum.findings.measurements import Tip, ratio_in
from hilum.findings.mention_concepts import MentionConcepts, read_concepts
from hilum.findings.mentions import Mention, mentions_in
from hilum.findings.mimics import Mimics
from hilum.findings.parts import Divider, priors_of_parts
from hilum.findings.phrases import Description
from hilum.findings.references import References
from hilum.ontology import Concept, Kind, Link, Linker

_KEPT = 100_000
_ADVICE = re.compile(
    r"(?i)^(?:re\w+|advance|withdraw|pull)\b|\b(?:recommend|suggest|advis|should|please|need|consider)"
)

Concepts = frozenset[Concept]
_ByMention = dict[int, list[Finding]]  # by the position of the mention in its sentence


class SentenceComposer:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._ontology = linker.ontology
        self._attributes = Attributes(linker)
        self._thorax = self._ontology.concepts[Kind.ANATOMY, "thorax"]
        self._malpositioned = self._ontology.concepts[Kind.MODIFIER, "malpositioned"]
        self._well_placed = self._ontology.concepts[Kind.MODIFIER, "well_placed"]
        self._divider = Divider(linker)
        self._lesion_sizes = LesionSizes(linker)
        self._mimics = Mimics(linker, self._attributes)
        self._references = References(self._ontology, self._attributes)
        self._sought_beside = self._concepts_that_patterns_seek()
        self._concepts = lru_cache(maxsize=_KEPT)(partial(read_concepts, linker, self._attributes))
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
        self._mimics.explain_away(findings)
        self._lesion_sizes.settle_pairs(findings)
        return tuple(_all_of(findings))

    def _findings_of(
        self, sentence: str, mention: Mention, earlier: _ByMention, before: Sequence[Finding], beside: Concepts
    ) -> list[Finding]:
        phrases = mention.phrases
        named = self._concepts(mention.feature, phrases)
        heads = named.heads
        certainty = mention.certainty
        if not heads:
            heads, certainty = self._judge_ratio(mention, named.context)
        in_sentence = _all_of(earlier)
        suggested_by = [finding for position in sorted(mention.suggested_by) for finding in earlier.get(position, ())]

        # "Left basal opacity, likely atelectasis": the atelectasis lies where the opacity does.
        lenders = list(suggested_by)
        antecedent = self._references.antecedent(named, in_sentence, before)
        if antecedent:
            heads = frozenset(antecedent.link.disorders)
            if antecedent.certainty is Certainty.UNCERTAIN:
                certainty = weaker(certainty, antecedent.certainty)
            lenders = [antecedent]
        elif mention.paired and not self._linker.is_noun(mention.feature):
            lenders += in_sentence[-1:]
        is_denied = certainty is Certainty.ABSENT
        neighbours = [*before, *in_sentence][-1:] if mention.same_side and not is_denied else []
        context = self._with_borrowed_place(named, lenders, neighbours)
        tip = self._attributes.tip(self._linker.compose(heads, context, beside).disorders, mention.description)
        if tip.is_out_of_place and not self._is_called_well_placed(context, antecedent):
            context |= {self._malpositioned}

        link = self._link(mention.feature, phrases, heads, context, beside)
        if not link:
            return []
        finding = Finding(
            sentence=sentence,
            mention=mention,
            certainty=certainty,
            link=link,
            details=self._attributes.of(
                link, mention.feature, mention.description, context, is_denied=is_denied, tip=tip, cue=mention.cue
            ),
            suggested_by=tuple(suggested_by),
            refers_to=antecedent if antecedent and self._references.is_same(named, antecedent) else None,
            antecedent=antecedent,
        )
        may_have_parts = len(mention.description.groups) > 1 and not is_denied
        return self._divided(finding, heads, context, beside) if may_have_parts else [finding]

    def _with_borrowed_place(
        self, named: MentionConcepts, lenders: list[Finding], neighbours: list[Finding]
    ) -> Concepts:
        """The context, with the site and the side that it lacks. A neighbour lends no site but a lobe or a zone."""
        context = named.context
        neighbours = [neighbour for neighbour in neighbours if neighbour.certainty is not Certainty.ABSENT]
        if not lenders and not neighbours:
            return context
        if not named.has_site:
            context |= {site for lender in lenders for site in lender.link.stated_sites}
            context |= {site for neighbour in neighbours for site in self._attributes.lobes_and_zones(neighbour.link)}
        if not named.has_side:
            context |= self._sides_of(lenders + neighbours)
        return context

    def _divided(self, whole: Finding, heads: Concepts, context: Concepts, beside: Concepts) -> list[Finding]:
        """A finding for each place, as long as they are together the same disorders. A device is never divided."""
        mention = whole.mention
        if self._attributes.have_flag(whole.link.disorders, "hasNoSize"):
            return [whole]
        findings = []
        parts = self._divider.parts(mention.description.groups, context)
        for part, priors in zip(parts, priors_of_parts(mention.description.priors, parts), strict=True):
            link = self._link(mention.feature, mention.phrases, heads, part.context, beside)
            if not link:
                return [whole]
            description = mention.description._replace(groups=(part.phrases,), priors=priors)
            details = self._attributes.of(
                link, mention.feature, description, part.context, is_denied=False, tip=Tip(), cue=mention.cue
            )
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

    def _is_called_well_placed(self, context: Concepts, antecedent: Finding | None) -> bool:
        return self._well_placed in context or (
            antecedent is not None and self._well_placed in antecedent.link.modifiers
        )

    def _find_link(
        self, feature: str, phrases: tuple[str, ...], heads: Concepts, context: Concepts, beside: Concepts
    ) -> Link | None:
        """None if the words are no finding of the chest."""
        if not heads and self._attributes.is_word_of_change(feature):
            return None
        link = self._lesion_sizes.compose(heads, context, beside, phrases)
        is_outside_chest = self._attributes.have_flag(link.sites, "outsideChest")
        if is_outside_chest and self._thorax not in self._ontology.above(*link.stated_sites):
            return None
        is_only_a_pronoun = heads and all(head.refers_to for head in heads)
        if is_only_a_pronoun and self._linker.unclassified in link.disorders:
            return None
        return self._linker.reviewed(link, feature, phrases)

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
