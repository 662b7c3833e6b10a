"""What was recognised but led to no label. The pipeline has decided what that is, and this file only says why."""

from collections.abc import Collection, Iterator

from hilum.explaining.records import Reason, Unlabeled
from hilum.explaining.trace import Trace, TracedFinding
from hilum.extraction import Certainty, Entity, Extraction
from hilum.findings import Finding
from hilum.findings.attributes import Attributes
from hilum.findings.mentions import Mention, mentions_in
from hilum.labeling import LabelSet
from hilum.ontology import Linker, Ontology
from hilum.reports.parsing import ADDENDUM, Role, Sentence, Status

_WHAT_IT_IS = {
    Role.HISTORY: "history",
    Role.COMPARISON: "a comparison",
    Role.TECHNIQUE: "technique",
    Role.RECOMMENDATION: "a recommendation",
    Role.COMMUNICATION: "a communication",
    Role.SUPERSEDED: "a superseded reading",
    Role.BOILERPLATE: "boilerplate",
    Role.OTHER_EXAM: "another examination's",
}
_SHARED = (Reason.SET_ASIDE, "in an impression that is shared with another examination, so the findings decide")

_Why = tuple[Reason, str]
_Found = tuple[int, int, _Why]  # where it starts and ends in its sentence


def unlabeled_in(trace: Trace, label_set: LabelSet, labeled_ids: Collection[str]) -> list[Unlabeled]:
    """In the order of the text. `labeled_ids` are those of the findings that some label's query returned."""
    unlabeled = []
    for number, sentence in enumerate(trace.parsed.sentences, 1):
        for start, end, (reason, description) in sorted(_in_sentence(sentence, trace, label_set, labeled_ids)):
            given_start, given_end = sentence.place_of(start, end)
            record = Unlabeled(
                sentence=number,
                text=sentence.text[start:end],
                start=given_start,
                end=given_end,
                reason=reason,
                description=description,
            )
            unlabeled.append(record)
    return list(dict.fromkeys(unlabeled))  # the parts of a divided finding may say the same


def _in_sentence(
    sentence: Sentence, trace: Trace, label_set: LabelSet, labeled_ids: Collection[str]
) -> Iterator[_Found]:
    if sentence.role is not Role.FILM:
        doubt = ", though it may be about this film" if sentence.is_doubtful else ""
        yield 0, len(sentence.text), (Reason.SET_ASIDE, f"set aside as {_WHAT_IT_IS[sentence.role]}{doubt}")
        return
    extraction = trace.extractions[sentence.text]
    yield from _features_without_mention(extraction, trace.linker)
    findings = trace.findings_of(sentence)
    linked_mentions = [traced.finding.mention for traced in findings]
    for mention in trace.sentence_composer.mentions(extraction):
        if mention not in linked_mentions:
            yield mention.start, mention.end, _SHARED if sentence.is_shared else _why_no_finding(mention, trace.linker)
    for traced in findings:
        if traced.id not in labeled_ids:
            mention = traced.finding.mention
            yield mention.start, mention.end, _why_no_cell(traced, trace, label_set)


def _features_without_mention(extraction: Extraction, linker: Linker) -> Iterator[_Found]:
    mentions = mentions_in(extraction, linker)
    for entity in extraction.entities:
        if entity.certainty is Certainty.HYPOTHETICAL:
            yield entity.start, entity.end, (Reason.HYPOTHETICAL, "hypothetical, so it says nothing about this film")
        elif entity.certainty and not any(_holds(mention, entity, extraction.text) for mention in mentions):
            yield entity.start, entity.end, (Reason.NOT_A_FINDING, "a part of the name of a site")


def _holds(mention: Mention, entity: Entity, text: str) -> bool:
    """Whether the mention's feature, which may be a longer term, stands in the text around the entity."""
    length = len(mention.feature)
    return mention.feature in text[max(0, entity.end - length) : entity.start + length]


def _why_no_finding(mention: Mention, linker: Linker) -> _Why:
    attributes = Attributes(linker)
    heads, context = linker.read(mention.feature, mention.phrases)
    link = linker.compose(heads, context.union(*(head.implies for head in heads)))
    outside = [site.name.lower() for site in link.sites if attributes.have_flag((site,), "outsideChest")]
    if not heads and attributes.is_word_of_change(mention.feature):
        return Reason.NOT_A_FINDING, "a word of change, which names no finding"
    if not linker.reviewed(link, mention.feature, mention.phrases):
        return Reason.EXCLUDED, "a reviewer decided that it is not a finding"
    if outside:
        return Reason.OUTSIDE_CHEST, f"outside the chest ({', '.join(outside)})"
    if heads and all(head.refers_to for head in heads):
        return Reason.NO_ANTECEDENT, "there is no earlier finding that it can stand for"
    return Reason.NOT_A_FINDING, "not a finding of the chest"


def _why_no_cell(traced: TracedFinding, trace: Trace, label_set: LabelSet) -> _Why:
    if traced.withdrawn_by:
        number = trace.parsed.sentences.index(traced.withdrawn_by) + 1
        addendum = "the addendum, in " if traced.withdrawn_by.section == ADDENDUM else ""
        return Reason.WITHDRAWN, f"withdrawn by {addendum}sentence {number}"
    disorders = traced.finding.link.disorders
    if disorders == (trace.linker.unclassified,):
        return Reason.UNCLASSIFIED, "unclassified, since it fits no disorder of the ontology"
    if trace.composed.status is not Status.READ:
        return Reason.FLAGGED, "the report is flagged, and so has no cells"
    columns = _labels_that_name(traced.finding, label_set, trace.linker.ontology)
    if columns:
        return Reason.NOT_RETURNED, f"it does not meet the other conditions of {' or '.join(columns)}"
    names = " or ".join(disorder.name.lower() for disorder in disorders)
    return Reason.NOT_ASKED, f"no label of {label_set.name} asks for {names}"


def _labels_that_name(finding: Finding, label_set: LabelSet, ontology: Ontology) -> list[str]:
    """Those whose queries or `denied_by` name one of the finding's disorders, or a disorder above it."""
    lineage = ontology.above(*finding.link.disorders)
    denied = {disorder.id for disorder in finding.link.disorders if finding.certainty is Certainty.ABSENT}
    return [
        label.column
        for label in label_set.finding_labels
        if lineage.intersection(label.disorders(ontology)) or denied.intersection(label.denied_by)
    ]
