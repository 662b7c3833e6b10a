from statistics import fmean

import pytest
import sacrebleu
from rouge_score.rouge_scorer import RougeScorer

from hilum.evaluation.bleu import text_scores

DRAFTS = ["The lungs are clear. No effusion.", "Heart is normal."]
REFERENCES = ["Lungs are clear. No mass.", "The heart is big."]


@pytest.mark.parametrize("order", [1, 2, 3, 4])
def test_bleu_matches_sacrebleu(order):
    expected = sacrebleu.BLEU(lowercase=True, max_ngram_order=order).corpus_score(DRAFTS, [REFERENCES]).score
    assert 100 * text_scores(DRAFTS, REFERENCES)[f"bleu_{order}"] == pytest.approx(expected)


def test_rouge_matches_rouge_score():
    scorer = RougeScorer(["rougeL"])
    pairs = zip(REFERENCES, DRAFTS, strict=True)
    expected = fmean(scorer.score(reference, draft)["rougeL"].fmeasure for reference, draft in pairs)
    assert text_scores(DRAFTS, REFERENCES)["rouge_l"] == pytest.approx(expected)


def test_the_papers_bleu_is_1_for_the_same_text():
    assert text_scores(DRAFTS, DRAFTS)["paper_bleu"] == pytest.approx(1)
