"""Which reports each kind of sample draws."""

import itertools

import pytest

import hilum
from hilum.errors import QueryError

TEXTS = [
    *["No pneumothorax."] * 30,
    *["Cardiomegaly."] * 9,
    "Scoliosis.",
    "Pneumothorax query or effusion not no maybe.",
    "Heart is big.",
    "There is a zorblax in the lung.",
]
TASK_NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def workspace(tmp_path_factory):
    workspace = hilum.Workspace.init(tmp_path_factory.mktemp("sampling"))
    workspace.add(TEXTS, own_patients=True)
    workspace.reviewers.add("Ana")
    return workspace


def sampled_texts(workspace, sample, size, seed=0):
    """The task is withdrawn, so that the next one draws from all the reports."""
    name = f"task {next(TASK_NUMBERS)}"
    task = workspace.review.create(name, readers=["Ana"], sample=sample, size=size, seed=seed)
    workspace.review.withdraw(name)
    return [TEXTS[int(report_id) - 1] for report_id in task.cases]


def test_a_random_sample_follows_its_seed(workspace):
    texts = sampled_texts(workspace, "random", 9)
    assert sampled_texts(workspace, "random", 9) == texts
    assert sampled_texts(workspace, "random", 9, seed=1) != texts


def test_a_rare_sample_covers_each_label(workspace):
    assert {"Scoliosis.", "Cardiomegaly."} <= set(sampled_texts(workspace, "rare", 6))


def test_a_doubtful_sample_has_the_smallest_margins(workspace):
    extractions = workspace.storage.labeler().extract(TEXTS)
    most_doubtful_first = sorted(extractions, key=lambda text: extractions[text].margin)
    assert sampled_texts(workspace, "doubtful", 2) == most_doubtful_first[:2]


@pytest.mark.slow
def test_a_disagree_sample_has_the_reports_on_which_the_extractors_differ(workspace):
    by_bert = hilum.label(TEXTS, extractor="bert").set_index("report_id").fillna(0)
    by_lexicon = hilum.label(TEXTS, extractor="lexicon").set_index("report_id").fillna(0)
    differs = (by_bert != by_lexicon).any(axis=1)
    assert sorted(sampled_texts(workspace, "disagree", 50)) == sorted(itertools.compress(TEXTS, differs))


def test_a_query_must_return_reports(workspace):
    with pytest.raises(QueryError, match="must return reports"):
        workspace.review.create("q", readers=["Ana"], query="MATCH (f:Finding) RETURN f.text")
