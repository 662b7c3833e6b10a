"""The examinations that a report advises, and the findings that each is for."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from hilum.extraction import Certainty, EntityType, Extraction
from hilum.extraction.advice import examination_in, months_in
from hilum.findings.finding import Finding
from hilum.ontology import Concept, Kind, Linker, Ontology
from hilum.ontology.details import INCIDENTAL
from hilum.reports.parsing import Role, Sentence

_USUAL_FOLLOW_UP = "radiograph"

Stated = Sequence[tuple[Sentence, Finding]]


class Recommendation(NamedTuple):
    text: str  # its whole sentence
    exam: str | None
    months: float | None
    findings: list[Finding]


class _Advice(NamedTuple):
    """An examination with its interval, as positions among a sentence's entities."""

    examination: int | None
    interval: int | None


def recommendations_in(
    sentences: Sequence[Sentence], extractions: Mapping[str, Extraction], findings: Stated, linker: Linker
) -> list[Recommendation]:
    recommendations = []
    for sentence in sentences:
        if sentence.role not in (Role.FILM, Role.RECOMMENDATION) or sentence.text not in extractions:
            continue
        extraction = extractions[sentence.text]
        for advice in _advice_in(extraction):
            features = [feature for source, feature in extraction.relations if source in advice]
            named = _named_findings(sentence, extraction, features, findings, linker)
            exam = None if advice.examination is None else examination_in(extraction.words_of(advice.examination))
            recommendation = Recommendation(
                text=sentence.text,
                exam=exam,
                months=None if advice.interval is None else months_in(extraction.words_of(advice.interval)),
                findings=named or _likely_findings(sentence, exam, findings, linker.ontology),
            )
            recommendations.append(recommendation)
    return recommendations


def _advice_in(sentence: Extraction) -> list[_Advice]:
    """An interval belongs to the examination before it, unless that has one: "3 month CT, and PET at 6 months"."""
    advised: list[_Advice] = []
    for position, entity in enumerate(sentence.entities):
        if entity.type is not EntityType.ADVICE:
            continue
        words = sentence.words_of(position)
        interval = position if months_in(words) is not None else None
        examination = position if interval is None or examination_in(words) else None
        if advised and examination is None and advised[-1].interval is None:
            advised[-1] = advised[-1]._replace(interval=interval)
        elif advised and interval is None and not _names_examination(sentence, advised[-1]):
            advised[-1] = advised[-1]._replace(examination=examination)
        elif advised and examination is None:  # "CT at 6 months, and then at 18 months"
            advised.append(advised[-1]._replace(interval=interval))
        else:
            advised.append(_Advice(examination, interval))
    return advised


def _names_examination(sentence: Extraction, advice: _Advice) -> bool:
    return advice.examination is not None and examination_in(sentence.words_of(advice.examination)) is not None


def _named_findings(
    sentence: Sentence, extraction: Extraction, features: list[int], findings: Stated, linker: Linker
) -> list[Finding]:
    """Those that the features are. One that is no finding itself, as in "to assess the nodule", names others."""
    asserted = [(place, finding) for place, finding in findings if finding.certainty is not Certainty.ABSENT]
    named: list[Finding] = []
    for feature in features:
        start = extraction.entities[feature].start
        itself = [
            finding
            for place, finding in asserted
            if place is sentence and finding.mention.start <= start < finding.mention.end
        ]
        disorders = _disorders_of(extraction, feature, linker)
        alike = [finding for _, finding in asserted if disorders & linker.ontology.above(*finding.link.disorders)]
        if itself:
            alike = [finding for finding in alike if any(_is_same(finding, stated) for stated in itself)]
        named += itself + alike
    return list(dict.fromkeys(named))


def _is_same(first: Finding, second: Finding) -> bool:
    """Whether two mentions, as in the findings and the impression, are of one thing in one place."""
    places = [(finding.link.disorders, finding.details.side, finding.details.site) for finding in (first, second)]
    return places[0] == places[1]


def _disorders_of(extraction: Extraction, feature: int, linker: Linker) -> set[Concept]:
    sources = [source for source, target in extraction.relations if target == feature]
    sites = [source for source in sources if extraction.entities[source].type is EntityType.ANATOMY]
    link = linker.compose(*linker.read(extraction.words_of(feature), tuple(map(extraction.words_of, sites))))
    return set() if link.is_vague else set(link.disorders)


def _likely_findings(sentence: Sentence, exam: str | None, findings: Stated, ontology: Ontology) -> list[Finding]:
    """The abnormalities stated last, up to this sentence: of those that the examination suits, or else of any."""
    abnormality = ontology.concepts[Kind.DISORDER, "abnormality"]
    candidates = []
    suited = []
    for place, finding in findings:
        is_asserted = place.start <= sentence.start and finding.certainty is not Certainty.ABSENT
        if not is_asserted or abnormality not in ontology.above(*finding.link.disorders):
            continue
        examinations = ontology.examinations_for(finding.link.disorders)
        if INCIDENTAL in examinations:
            continue
        candidates.append((place, finding))
        if (exam or _USUAL_FOLLOW_UP) in examinations:
            suited.append((place, finding))
    chosen = suited or candidates
    return [finding for place, finding in chosen if place is chosen[-1][0]]
