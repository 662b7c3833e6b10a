"""Large corpora that do not flatter: hilum reads equal sentences once, so plain copies would cost it nothing."""

import random

import pandas as pd
from openi import whole_texts

from hilum.reports.parsing.sentence_ends import split_sentences

_SHARE_OF_SENTENCES_VARIED = 0.53
_REPORTS_A_PATIENT = 3


def large_corpus(reports: pd.DataFrame, size: int) -> pd.DataFrame:
    """Real reports again and again, with a date or a number in over half of their sentences."""
    rng = random.Random(size)
    originals = [_sentences_without_stops(text) for text in whole_texts(reports)]
    dates = pd.date_range("1950", "2025").strftime(" on %d %B %Y.").tolist()
    endings = dates + [f" (film {number})." for number in range(len(dates))]
    drawn = [_varied(rng.choice(originals), endings, rng) for _ in range(size)]
    sentences = [sentence for report in drawn for sentence in report]
    print(f"{size:,} reports: {len(set(sentences)) / len(sentences):.0%} of their sentences are distinct", flush=True)
    patient_count = size // _REPORTS_A_PATIENT + 1
    patients = [f"p{rng.randrange(patient_count)}" for _ in drawn]
    texts = [" ".join(report) for report in drawn]
    return pd.DataFrame({"report_id": range(size), "patient_id": patients, "findings": texts, "impression": ""})


def _sentences_without_stops(text: str) -> list[str]:
    return [text[start:end].rstrip(".") for start, end in split_sentences(text, 0, len(text))]


def _varied(sentences: list[str], endings: list[str], rng: random.Random) -> list[str]:
    varied = []
    for sentence in sentences:
        ending = rng.choice(endings) if rng.random() < _SHARE_OF_SENTENCES_VARIED else "."
        varied.append(sentence + ending)
    return varied
