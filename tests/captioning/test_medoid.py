import random
from statistics import fmean

import pandas as pd
import pytest
import sacrebleu
from conftest import EXAMPLES
from hypothesis import given, settings
from hypothesis import strategies as st

from hilum.captioning import medoid

words = st.sampled_from(["no", "No", "effusion", "clear", "lungs", ".", ","])
texts = st.lists(words, min_size=1, max_size=12).map(" ".join)
groups_with_copies = st.lists(texts, min_size=2, max_size=8).map(lambda group: group + group[:2])


@pytest.mark.slow
@settings(max_examples=60)
@given(groups_with_copies)
def test_the_medoid_is_that_of_all_pairs(group):
    def mean_bleu(position):
        others = group[:position] + group[position + 1 :]
        scores = [sacrebleu.sentence_bleu(group[position], [other], lowercase=True).score for other in others]
        return round(fmean(scores), 6)

    best_position = max(range(len(group)), key=mean_bleu)
    assert medoid.medoid(group) == group[best_position]


def test_the_shortcut_for_large_groups_finds_the_same_report(monkeypatch):
    sentences = pd.read_csv(EXAMPLES)["text"].str.split(". ", regex=False).explode().tolist()
    rng = random.Random(0)
    group = [". ".join(rng.sample(sentences, 4)) for _ in range(700)]
    exact = medoid.medoid(group)
    monkeypatch.setattr(medoid, "ALL_PAIRS_UP_TO", 10)
    assert medoid.medoid(group) == exact
