"""Large corpora that do not flatter: hilum reads equal sentences and phrases once, so copies would cost it nothing."""

import random
from collections import defaultdict

import pandas as pd
from openi import whole_texts

from hilum.ontology import Concept, Kind, Linker, Scan, load_ontology
from hilum.reports.parsing.sentence_ends import split_sentences

_SHARE_OF_SENTENCES_VARIED = 0.6
_SHARE_OF_TERMS_REPLACED = 0.5  # in a sentence that is varied
_SHARE_OF_SENTENCES_DATED = 0.7
_REPORTS_A_PATIENT = 3


class _Varier:
    """Gives a sentence's findings, sites and modifiers the words that other reports have for them or their siblings."""

    def __init__(self, sentences: list[Scan], rng: random.Random) -> None:
        self._rng = rng
        self._wordings: dict[Concept, list[str]] = defaultdict(list)  # by family, as often as they are written
        for sentence in sentences:
            for family, start, end in _terms_of(sentence):
                self._wordings[family].append(sentence.text[start:end].lower())
        self._dates = pd.date_range("1950", "2025").strftime(" on %d %B %Y").tolist()

    def vary(self, sentence: Scan) -> str:
        text = sentence.text
        if self._rng.random() > _SHARE_OF_SENTENCES_VARIED:
            return f"{text}."
        for family, start, end in reversed(_terms_of(sentence)):
            if self._rng.random() < _SHARE_OF_TERMS_REPLACED:
                text = text[:start] + self._rng.choice(self._wordings[family]) + text[end:]
        if self._rng.random() < _SHARE_OF_SENTENCES_DATED:
            text += self._rng.choice(self._dates)
        return f"{text[:1].upper()}{text[1:]}."


def _terms_of(sentence: Scan) -> list[tuple[Concept, int, int]]:
    edges = sentence.edges
    return [(_family(term.concepts[0]), edges[2 * term.first], edges[2 * term.stop - 1]) for term in sentence.terms]


def _family(concept: Concept) -> Concept:
    """A feature's siblings, such as "normal" and "enlarged", would not fit the same sentence."""
    return concept.parents[0] if concept.parents and concept.kind is not Kind.FEATURE else concept


def large_corpus(reports: pd.DataFrame, size: int) -> pd.DataFrame:
    """Real reports again and again, with other findings, sites, wording and dates in most of their sentences."""
    rng = random.Random(size)
    scan = Linker(load_ontology()).lexicon.scan
    originals = [[scan(sentence) for sentence in _sentences_without_stops(text)] for text in whole_texts(reports)]
    varier = _Varier([sentence for report in originals for sentence in report], rng)
    drawn = [[varier.vary(sentence) for sentence in rng.choice(originals)] for _ in range(size)]
    sentences = [sentence for report in drawn for sentence in report]
    print(f"{size:,} reports: {len(set(sentences)) / len(sentences):.0%} of their sentences are distinct", flush=True)
    patient_count = size // _REPORTS_A_PATIENT + 1
    patients = [f"p{rng.randrange(patient_count)}" for _ in drawn]
    texts = [" ".join(report) for report in drawn]
    return pd.DataFrame({"report_id": range(size), "patient_id": patients, "findings": texts, "impression": ""})


def _sentences_without_stops(text: str) -> list[str]:
    return [text[start:end].rstrip(".") for start, end in split_sentences(text, 0, len(text))]
