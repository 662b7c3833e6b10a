import random
from collections import Counter
from statistics import fmean

import numpy as np
import pandas as pd
import pytest
import sacrebleu
from conftest import EXAMPLES, SETS
from hypothesis import given, settings
from hypothesis import strategies as st
from rouge_score.rouge_scorer import RougeScorer
from statsmodels.regression.linear_model import OLS

import hilum
from hilum.captioning import METHODS, medoid
from hilum.captioning.wording import SHIPPED_WORDING
from hilum.errors import InputError
from hilum.evaluation.bleu import text_scores
from hilum.evaluation.regression import joint_p_value, least_squares
from hilum.evaluation.study import analyse
from hilum.labeling import load_label_set
from hilum.review.studies import assign

texts = st.lists(st.sampled_from(["no", "No", "effusion", "clear", "lungs", ".", ","]), min_size=1, max_size=12).map(
    " ".join
)


def row(labels="zhang2023", **cells):
    return pd.DataFrame([{"report_id": "a"} | {own.column: 0 for own in load_label_set(labels).labels} | cells])


def asserted(matrix):
    cells = matrix.drop(columns=["report_id", "No Finding", "no_anomalies"], errors="ignore").fillna(0)
    return [{label: cell for label, cell in own.items() if cell} for own in cells.to_dict("records")]


@pytest.mark.parametrize("labels", SETS)
@pytest.mark.parametrize("value", [1, -1])
def test_the_rules_for_every_label_read_back(labels, value):
    columns = [own.column for own in load_label_set(labels).labels if not own.is_normal]
    matrix = pd.DataFrame(value * np.eye(len(columns) + 1, len(columns), dtype=int), columns=columns).reset_index(
        names="report_id"
    )
    *found, normal = asserted(hilum.label(hilum.caption(matrix, labels=labels)["caption"].tolist(), labels=labels))
    assert [column for column, cells in zip(columns, found, strict=True) if cells.get(column) != value] == []
    assert normal == {}
    if labels in ("zhang2023", "nih14"):  # in the other sets, some labels lie within others
        assert max(map(len, found)) == 1


def test_the_rules_keep_the_papers_order_and_say_only_what_the_set_covers():
    draft = hilum.caption(row(pacemaker_implant=1, scoliosis=1, nodule=-1, cardiomegaly=1))["caption"].item()
    places = [
        draft.index(own)
        for own in ("possibly a lung nodule", "There is scoliosis", "cardiomegaly", "no pleural", "pacemaker")
    ]
    assert places == sorted(places) and "No consolidation, nodule" not in draft
    assert "There is no scoliosis" in hilum.caption(row())["caption"].item()
    assert "scoliosis" not in hilum.caption(row("nih14"))["caption"].item()


def test_predictions_flagged_rows_and_a_sites_wording(tmp_path, run):
    predictions = pd.DataFrame({"report_id": "007", "image": ["a", "b"], "Edema": [0.1, 0.3], "Edema_call": [0, 1]})
    assert hilum.caption(predictions).to_numpy().tolist() == [["007", "There is pulmonary edema."]]
    assert hilum.caption(hilum.label([""]))["caption"].item() == ""
    with pytest.raises(InputError, match="zorblax, which is no label"):
        hilum.caption(row(zorblax=1))
    (tmp_path / "own.toml").write_text(SHIPPED_WORDING.read_text().replace("There is {}.", "We see {}."))
    predictions.to_csv("p.csv", index=False)
    result = run("caption", "p.csv", "--wording", "own.toml")
    assert result.stdout == "report_id,caption\n007,We see pulmonary edema.\n" and "not a diagnosis" in result.stderr


@pytest.fixture(scope="module")
def dataset(tmp_path_factory):
    folder = tmp_path_factory.mktemp("captions")
    private = (
        "A 12 mm cavity is seen in the left upper lobe. Cavity discussed with Dr. Okafor. Cavity as on 3 May 2019. "
        "Cavity is larger than on the prior study. Known tuberculosis. "
        "There is a hiatal hernia. Mr Small has no effusion."
    )
    extra = pd.DataFrame({"report_id": [f"x{n}" for n in range(20)], "text": private})
    reports = pd.concat([pd.read_csv(EXAMPLES)[["report_id", "text"]].query("not text.str.contains('avit')"), extra])
    site = hilum.Workspace.init(folder / "site")
    site.add(reports, own_patients=True)
    site.export(folder / "set", min_subjects=0, with_text=True)
    return folder / "set"


def test_a_retrieved_draft_holds_nothing_of_its_patient(dataset):
    draft = hilum.caption(row(cavity=1), dataset=dataset)["caption"].item()
    assert draft.startswith("A ___ mm cavity is seen in the ___")
    assert not [
        own for own in ("Okafor", "2019", "May", "prior", "tuberculosis", "hernia", "Small", "left") if own in draft
    ]


@pytest.mark.parametrize(
    ("label", "never"),
    [("Fracture", "old_fracture"), ("Lung Opacity", "consolidation"), ("Support Devices", "cardiac_pacer")],
)
def test_a_draft_is_no_narrower_than_its_label_and_does_not_deny_its_like(dataset, label, never):
    draft = hilum.caption(row("chexpert", **{label: 1, "Pneumonia": 1}), dataset=dataset)["caption"].item()
    cells = hilum.label([draft], labels="wu2020").fillna(9).iloc[0]
    assert cells[never] == 9 and cells["opacity"] != 0


def test_any_code_is_composed_and_says_exactly_its_labels(dataset):
    rng, columns = random.Random(0), [own.column for own in load_label_set("zhang2023").labels]
    codes = [{own: rng.choice([1, 1, -1]) for own in rng.sample(columns, rng.randint(0, 5))} for _ in range(60)]
    matrix = pd.concat([row(**code) for code in codes]).assign(report_id=range(60))
    assert asserted(hilum.label(hilum.caption(matrix, dataset=dataset)["caption"].tolist())) == codes


def test_only_the_training_split_is_retrieved_and_scores_have_the_constant(site, tmp_path):
    extra = pd.DataFrame({"report_id": ["t"], "patient_id": "t", "text": "Marked scoliosis.", "part": "test"})
    site.add(extra)
    site.export(tmp_path / "bare", min_subjects=0, split="part")
    with pytest.raises(InputError, match="--with-text"):
        hilum.caption(row(), dataset=tmp_path / "bare")
    site.export(tmp_path / "set", min_subjects=0, with_text=True)
    assert "Marked" not in hilum.caption(row(scoliosis=1), dataset=tmp_path / "set")["caption"].item()
    scores = hilum.score_captions(tmp_path / "set" / "labels.csv", tmp_path / "set").set_index("method")
    assert list(scores.index) == ["best constant", *METHODS]
    assert scores["fidelity"].tolist()[1:] == [0, 1, 1] and scores["bleu_4"].idxmax() == "retrieval"


@settings(max_examples=60)
@given(st.lists(texts, min_size=2, max_size=8).map(lambda own: own + own[:2]))
def test_the_medoid_is_that_of_all_pairs(group):
    def mean_bleu(position):
        others = group[:position] + group[position + 1 :]
        return round(fmean(sacrebleu.sentence_bleu(group[position], [own], lowercase=True).score for own in others), 6)

    assert medoid.medoid(group) == group[max(range(len(group)), key=mean_bleu)]


def test_the_shortcut_for_large_groups_finds_the_same_report(monkeypatch):
    sentences, rng = pd.read_csv(EXAMPLES)["text"].str.split(". ", regex=False).explode().tolist(), random.Random(0)
    group = [". ".join(rng.sample(sentences, 4)) for _ in range(700)]
    exact = medoid.medoid(group)
    monkeypatch.setattr(medoid, "ALL_PAIRS_UP_TO", 10)
    assert medoid.medoid(group) == exact


def test_the_scores_match_sacrebleu_and_rouge():
    ours, theirs = (
        ["The lungs are clear. No effusion.", "Heart is normal."],
        ["Lungs are clear. No mass.", "The heart is big."],
    )
    scores = text_scores(ours, theirs)
    for n in (1, 2, 3, 4):
        assert 100 * scores[f"bleu_{n}"] == pytest.approx(
            sacrebleu.BLEU(lowercase=True, max_ngram_order=n).corpus_score(ours, [theirs]).score
        )
    assert scores["rouge_l"] == pytest.approx(
        fmean(RougeScorer(["rougeL"]).score(*own)["rougeL"].fmeasure for own in zip(theirs, ours, strict=True))
    )
    assert text_scores(ours, ours)["paper_bleu"] == pytest.approx(1)


@given(st.integers(1, 80), st.integers(1, 4), st.integers(0, 99))
def test_each_readers_arms_are_balanced(cases, readers, seed):
    arguments = (list(map(str, range(cases))), list("abcd"[:readers]), METHODS)
    counts = Counter(assign(*arguments, seed).values())
    assert counts.total() == cases and assign(*arguments, seed) == assign(*arguments, seed)
    assert all(np.ptp([counts[reader, method] for method in METHODS]) <= 1 for reader in arguments[1])


def test_the_regression_recovers_a_planted_effect_behind_a_confounder():
    rng, size = np.random.default_rng(0), 900
    cases = pd.DataFrame(
        {"method": rng.choice(METHODS, size), "age": rng.uniform(20, 90, size), "bleu": rng.random(size)}
    )
    cases = cases.assign(sex=rng.choice(["F", "M"], size), source=rng.choice(["ward", "screening"], size))
    cases["signs"] = rng.poisson(1 + 2 * (cases["method"] == "retrieval"))
    effect = cases["method"].map({"template": 0, "rules": -50, "retrieval": -64})
    cases["seconds"] = 347 + effect + 30 * cases["signs"] + rng.normal(0, 25, size)
    found = analyse(cases).regression.set_index(["outcome", "term"])
    for term, planted in {"method: retrieval": -64, "method: rules": -50, "signs": 30, "age": 0}.items():
        assert found["low"]["seconds", term] < planted < found["high"]["seconds", term]
    whole = found["p"].xs("method, against template, as a whole", level="term")
    assert whole["seconds"] < 1e-9 and whole["bleu"] > 0.01


def test_the_regression_matches_statsmodels():
    rng = np.random.default_rng(0)
    design = pd.DataFrame(rng.normal(size=(40, 3)), columns=["a", "b", "c"]).assign(intercept=1.0)
    observed = 0.4 * design["a"] + rng.normal(size=40)
    theirs = OLS(observed, design).fit()
    expected = np.column_stack([theirs.params, theirs.conf_int(), theirs.pvalues])
    assert least_squares(design, observed).to_numpy() == pytest.approx(expected)
    assert joint_p_value(design, observed, ["a", "b"]) == pytest.approx(theirs.f_test("a = 0, b = 0").pvalue)
