"""Finding F1 keeps to the meaning of a report, and names each error."""

import random
import re

import pandas as pd
import pytest
from conftest import EXAMPLES

import hilum
from hilum.errors import InputError
from hilum.ontology import Kind
from hilum.scoring import conventions

NORMAL = "The lungs are clear. Heart size is normal."
EFFUSION = "Small left pleural effusion."
SAME_MEANING = [
    ("The heart is enlarged. No effusion.", "Cardiomegaly."),
    ("No acute cardiopulmonary abnormality.", NORMAL),
    ("Left and right pleural effusions.", "Bilateral pleural effusions."),
    ("The lungs are hyperinflated.", "Hyperinflation."),
    ("A 0.9 cm nodule in the left upper lobe.", "Left upper lobe nodule, 10 mm."),
    (f"{EFFUSION} {EFFUSION} Left effusion.", EFFUSION),
    ("Calcified granuloma in the left lung. IMPRESSION: Granuloma.", "Calcified granuloma in the left lung."),
    ("Stable cardiomegaly.", "Cardiomegaly is unchanged from the prior study."),
    (NORMAL, f"COMPARISON: Prior radiograph of 3 May.\nFINDINGS: {NORMAL}"),
    ("Prior granulomatous disease.", "Granulomatous disease."),
    ("Right internal jugular line with tip in the SVC.", "Right IJ line with tip in the SVC."),
    ("a 1 . 5 cm nodule in the right upper lobe .", "A 1.5 cm nodule in the right upper lobe."),
    *[(f"{EFFUSION}{token}", EFFUSION) for token in ("</s>", "<|im_end|>", "<|eot_id|>", "<|endoftext|>", " [SEP]")],
    (f"<s>{EFFUSION}</s><pad><pad>", EFFUSION),
]
ERRORS = [
    (f"{EFFUSION} Right pneumothorax.", EFFUSION, {"false_finding"}),
    (EFFUSION, NORMAL, {"false_finding"}),
    (f"{NORMAL} There is a small left zorblax.", NORMAL, {"false_finding"}),
    (EFFUSION, f"{EFFUSION} Cardiomegaly.", {"missed_finding"}),
    ("No pleural effusion.", EFFUSION, {"missed_finding"}),
    ("A pacemaker is in place.", "A chest tube is in place.", {"false_finding", "missed_finding"}),
    ("Calcified aorta.", "Calcified granuloma.", {"false_finding", "missed_finding"}),
    ("Small right pleural effusion.", EFFUSION, {"wrong_site"}),
    ("Small bilateral pleural effusions.", EFFUSION, {"wrong_site"}),
    (f"{EFFUSION} IMPRESSION: Right effusion.", f"{EFFUSION} IMPRESSION: Left effusion.", {"wrong_site"}),
    ("Right upper lobe consolidation.", "Right lower lobe consolidation.", {"wrong_site"}),
    ("The catheter ends in the right atrium.", "The catheter ends in the superior vena cava.", {"wrong_site"}),
    ("Large left pleural effusion.", EFFUSION, {"wrong_grade"}),
    ("Large left and small right effusions.", "Small left and large right effusions.", {"wrong_grade"}),
    ("A 20 mm left nodule.", "A 6 mm left nodule.", {"wrong_grade"}),
    ("Small left pleural effusion has increased.", EFFUSION, {"invented_comparison"}),
    (f"{NORMAL} No change from the prior study.", NORMAL, {"invented_comparison"}),
    ("The lungs are clear. The pneumothorax has resolved.", NORMAL, {"invented_comparison"}),
    (EFFUSION, "Stable small left pleural effusion.", {"missed_comparison"}),
    (NORMAL, f"{NORMAL} Stable appearance of the chest.", {"missed_comparison"}),
    ("Improving pulmonary edema.", "Worsening pulmonary edema.", {"invented_comparison", "missed_comparison"}),
    ("Right lung opacity.", "Right lung consolidation.", {"near_finding"}),
    ("Possible small left pleural effusion.", EFFUSION, {"wrong_certainty"}),
    (f"{EFFUSION} No pleural effusion.", EFFUSION, {"wrong_certainty"}),
    (f"{EFFUSION} No left pleural effusion.", EFFUSION, {"wrong_certainty"}),
    ("Sternotomy wires.", "Status post median sternotomy.", {"near_finding"}),
    (EFFUSION, "Left pleural effusion.", {"added_detail"}),
    ("Pleural effusion.", EFFUSION, {"missed_detail"}),
    ("Left basilar atelectasis.", "Left lower lobe atelectasis.", {"missed_detail"}),
]


def f1s(generated, reference):
    return hilum.score(generated, reference).per_report["finding_f1"].tolist()


@pytest.fixture(scope="module")
def scored():
    """By pair, its F1 and its kinds of error."""
    pairs = [case[:2] for case in (*SAME_MEANING, *ERRORS)]
    scores = hilum.score(*zip(*pairs, strict=True))
    kinds = scores.errors.groupby("report_id")["kind"].agg(set)
    rows = scores.per_report.itertuples()
    return {pair: (row.finding_f1, kinds.get(row.report_id, set())) for pair, row in zip(pairs, rows, strict=True)}


@pytest.mark.parametrize(("generated", "reference"), SAME_MEANING)
def test_the_same_meaning_scores_1(scored, generated, reference):
    assert scored[generated, reference] == (1, set())


@pytest.mark.parametrize(("generated", "reference", "kinds"), ERRORS)
def test_an_error_lowers_the_score_and_is_named(scored, generated, reference, kinds):
    f1, named = scored[generated, reference]
    assert named == kinds
    assert f1 < 1


def test_a_nearer_concept_earns_more():
    generated = ["Consolidation.", "Lung opacity.", "Infiltrate.", "Emphysema.", "Chronic lung disease."]
    assert f1s(generated, ["Consolidation."] * 5) == pytest.approx([1, 4 / 9, 1 / 4, 0, 0])


def test_one_finding_is_matched_only_once():
    (both,) = f1s(["Consolidation. Infiltrate."], ["Consolidation."])
    assert both == pytest.approx(2 / 3)


def test_an_incidental_finding_weighs_less():
    reference = "Right pneumothorax. Degenerative changes of the spine."
    keeps_pneumothorax, keeps_spine = f1s(reference.split(". "), [reference] * 2)
    assert keeps_pneumothorax == pytest.approx(8 / 9)
    assert keeps_spine == pytest.approx(1 / 3)


@pytest.mark.parametrize("reference", [NORMAL, EFFUSION])
def test_what_cannot_be_read_misses_everything(reference):
    unreadable = [
        "",
        None,
        "asdf qwer zxcv",
        "Kein Pleuraerguss. Das Herz ist nicht vergrößert, die Lunge ist frei.",
    ]
    per_report = hilum.score(unreadable, [reference] * 4).per_report
    assert (per_report.filter(like="_f1") == 0).all(axis=None)
    assert per_report["missed_finding"].tolist() == [1] * 4


@pytest.mark.slow
def test_a_report_agrees_with_itself_and_gains_nothing_by_repeating():
    rng = random.Random(0)
    texts = rng.sample(pd.read_csv(EXAMPLES)["text"].tolist(), 60)
    assert (hilum.score(texts, texts).per_report.filter(like="_f1").dropna() == 1).all(axis=None)

    references = rng.sample(texts, len(texts))
    last_sentences = [re.split(r"(?<=[.:])\s+", text.strip())[-1] for text in texts]
    repeating = [f"{text} {last} {last}" for text, last in zip(texts, last_sentences, strict=True)]
    once = hilum.score(texts, references).per_report.filter(like="_f1").dropna()
    again = hilum.score(repeating, references).per_report.filter(like="_f1").dropna()
    assert (again <= once).all(axis=None)
    assert once.to_numpy().min() >= 0


def test_the_conventions_name_concepts_of_the_ontology(linker):
    disorders = conventions.BROAD_DISORDERS | conventions.INCIDENTAL_DISORDERS | conventions.UNSCORED_DISORDERS
    sites = conventions.BROAD_SITES.union(*conventions.OVERLAPPING_SITES)
    named = {(Kind.DISORDER, id_) for id_ in disorders} | {(Kind.ANATOMY, id_) for id_ in sites}
    assert named - linker.ontology.concepts.keys() == set()


@pytest.mark.parametrize("keyed", [
    lambda texts: pd.DataFrame({"dicom_id": ["a", "b"], "report": texts}),
    lambda texts: pd.Series(texts, ["a", "b"]),
])  # fmt: skip
def test_rows_in_another_order_are_not_paired_by_order(keyed):
    reports = keyed([EFFUSION, NORMAL])
    assert f1s(reports, reports) == [1, 1]
    with pytest.raises(InputError, match="in other rows"):
        hilum.score(reports[::-1], reports)


def test_a_table_with_both_sides_is_not_scored_against_itself():
    both = pd.DataFrame({"study_id": ["a"], "report": EFFUSION, "generated_report": NORMAL})
    with pytest.raises(InputError, match=r"also has generated_report.*--generated-column"):
        hilum.score(both, both)
    with pytest.raises(InputError, match="name it with --generated-column"):
        hilum.score(both.drop(columns="report"), both)
    assert hilum.score(both, both, generated_column="generated_report").per_report["finding_f1"].item() == 0
