"""Review tasks: blind reads, settling, agreement, and what the labeller learns from them."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from sklearn.metrics import cohen_kappa_score
from statsmodels.stats.inter_rater import aggregate_raters, fleiss_kappa

import hilum
from hilum.errors import InputError, QueryError
from hilum.evaluation.agreement import cohen_kappas, fleiss_kappas
from hilum.extraction import Certainty, EntityType
from hilum.extraction.formats.corrections import Marked, corrected, marks_of
from hilum.workspace import Curation

FIRST = "MATCH (r:Report {id: 'r0'}) RETURN r.id AS report"  # cardiomegaly, an effusion, and no pneumothorax


def task_on_first(site, readers=("Ana", "Ben"), **options):
    site.review.create("t", readers=readers, query=FIRST, **options)
    return site.review.open("t")


def read(desk, reader, report, **changes):
    desk.answer(reader, report, desk.starting_cells(desk.case(report, reader), reader) | changes)


def first(site, label):
    return site.labels().set_index("report_id").loc["r0", label]


def test_unanimous_cells_settle_by_themselves_and_the_rest_by_a_final_answer(site):
    desk = task_on_first(site)
    read(desk, "Ana", "r0", cardiomegaly=0, pneumothorax=1)
    assert first(site, "cardiomegaly") == 1  # a missing read is no agreement
    read(desk, "Ben", "r0", cardiomegaly=0, pleural_effusion=None)
    assert (first(site, "cardiomegaly"), first(site, "pneumothorax")) == (0, 0)
    assert desk.task.disagreements("r0", desk.basis) == ["pneumothorax", "pleural_effusion"]

    with pytest.raises(InputError, match="have finished"):
        desk.adjudicate("Ana", "r0", {"pneumothorax": -1})
    desk.adjudicate("Cy", "r0", {"pneumothorax": -1, "pleural_effusion": None})
    read(desk, "Ana", "r0", pneumothorax=0)  # agreeing afterwards does not undo a person's decision
    site.reread(extractor="lexicon")
    again = hilum.Workspace(site.folder.path)
    assert first(again, "pneumothorax") == -1 and pd.isna(first(again, "pleural_effusion"))
    counts = again.counts().set_index("label")
    assert counts.loc["cardiomegaly", ["reports", "reviewed"]].tolist() == [39, 1]
    assert Curation(again).labelling().counts().set_index("label").loc["cardiomegaly", "present"] == 39
    evidence = again.evidence().query("report_id == 'r0' and label == 'cardiomegaly'")
    assert evidence[["value", "section"]].to_numpy().tolist() == [[0, "reviewed"]]

    site.review.withdraw("t")
    assert first(site, "cardiomegaly") == 1


def test_answers_stand_once_a_reader_has_finished(site):
    desk = task_on_first(site)
    with pytest.raises(InputError, match="still to read"):
        desk.finish("Ana")
    read(desk, "Ana", "r0")
    assert desk.task.is_blind("Ana", desk.basis)
    desk.finish("Ana")
    assert not desk.task.is_blind("Ana", desk.basis)
    for reader, cause in {"Ana": "answers stand", "Cy": "not one of the cases"}.items():
        with pytest.raises(InputError, match=cause):
            read(desk, reader, "r0", mass=1)
    site.review.release("t", "Ben")
    assert site.review.progress()["settled"].item() == 1


def test_an_answer_goes_back_for_review_when_its_text_or_its_label_changes(site):
    read(task_on_first(site, ["Ana"]), "Ana", "r0", cardiomegaly=0, mass=1)
    shipped = next(own.cypher for own in site.label_set().labels if own.column == "mass")
    (own := site.folder.labels / "zhang2023").mkdir()
    (own / "mass.cypher").write_text("// Only a comment differs\n" + shipped)
    assert first(site, "mass") == 1
    (own / "mass.cypher").write_text(shipped.replace("lung_mass", "pleural_mass"))
    desk = site.review.open("t")
    assert pd.isna(first(site, "mass")) and first(site, "cardiomegaly") == 0
    assert desk.task.waiting("Ana", desk.basis) == ["r0"]
    site.add(pd.DataFrame({"report_id": ["r0"], "text": "Marked cardiomegaly."}), replace=True)
    assert first(site, "cardiomegaly") == 1


def test_image_reads_are_a_reference_of_their_own(site):
    desk = task_on_first(site, ["Ana"], mode="image")
    case = desk.case("r0", "Ana")
    assert (case.text, case.prefill, len(case.images)) == (None, None, 1)
    desk.answer("Ana", "r0", {"mass": 1})
    assert first(site, "cardiomegaly") == 1 and pd.isna(first(site, "mass"))
    assert site.review.audit("t").reference[["mass", "cardiomegaly"]].to_numpy().tolist() == [[1, 0]]


def test_no_finding_follows_the_other_cells(site):
    desk = task_on_first(site, labels="chexpert")
    cells = desk.form.changed(desk.case("r0", "Ana").prefill.cells, {"Cardiomegaly": 0, "Pleural Effusion": 0})
    assert cells["No Finding"] == 1
    assert desk.form.changed(cells, {"Support Devices": 1})["No Finding"] == 1
    assert desk.form.changed(cells, {"Edema": -1})["No Finding"] is None
    with pytest.raises(InputError, match="beside an abnormality"):
        desk.answer("Ana", "r0", cells | {"Edema": 1})


def test_each_kind_of_sample(tmp_path):
    site = hilum.Workspace.init(tmp_path)
    odd, differs = "Pneumothorax query or effusion not no maybe.", "There is a zorblax in the lung."
    texts = ["No pneumothorax."] * 30 + ["Cardiomegaly."] * 9 + ["Scoliosis.", odd, "Heart is big.", differs]
    site.add(texts, own_patients=True)
    site.reviewers.add("Ana")

    def sampled(sample, size, seed=0):
        task = site.review.create(f"t{site.board.catch_up()}", readers=["Ana"], sample=sample, size=size, seed=seed)
        site.review.withdraw(task.name)
        return [texts[int(own) - 1] for own in task.cases]

    assert sampled("random", 9) == sampled("random", 9) != sampled("random", 9, seed=1)
    assert {"Scoliosis.", "Cardiomegaly."} <= set(sampled("rare", 6))
    read = site.knowledge.bert(None).extract(sorted(set(texts)))
    assert sampled("doubtful", 2) == [own.text for own in sorted(read, key=lambda own: own.margin)[:2]]
    ours, theirs = (hilum.label(texts, extractor=own).set_index("report_id").fillna(0) for own in ("bert", "lexicon"))
    assert sorted(sampled("disagree", 50)) == sorted(np.array(texts)[(ours != theirs).any(axis=1)])
    with pytest.raises(QueryError, match="must return reports"):
        site.review.create("q", readers=["Ana"], query="MATCH (f:Finding) RETURN f.text")


def test_an_evaluation_is_blind_untrained_and_the_only_estimate(site, tmp_path):
    site.export(tmp_path / "set", min_subjects=5)
    task = site.review.create("e", readers=["Ana"], compared=["Ben", "Cy"], share=True, sample="evaluation", size=10)
    splits = pd.read_csv(tmp_path / "set" / "labels.csv").set_index("report_id")["split"]
    assert set(splits[task.cases]) == {"test"}
    assert sorted(task.compared["Ben"] + task.compared["Cy"]) == sorted(task.cases)
    desk = site.review.open("e")
    assert desk.case(task.cases[0], "Ana").prefill is None
    for number, report in enumerate(task.cases):
        assert "this is an estimate" not in site.review.audit("e").scope
        desk.answer("Ana", report, {"cardiomegaly": 1} if number < 6 else {})
    audit = site.review.audit("e")
    called = [int(own[1:]) % 3 == 0 for own in task.cases]
    scores = audit.accuracy.set_index("label").loc["cardiomegaly"]
    assert "this is an estimate" in audit.scope
    assert scores["recall_low"] <= scores["recall"] == sum(called[:6]) / 6 <= scores["recall_high"]

    others = site.review.create("r", readers=["Ana"], size=500)
    assert len(others.cases) == 110
    with pytest.raises(InputError, match="No report fits"):
        site.review.create("seen", readers=["Ana"], sample="evaluation")
    assert "says nothing about the other reports" in site.review.audit("r").scope


@pytest.mark.filterwarnings("ignore")
@given(arrays(np.float64, (3, 12, 2), elements=st.sampled_from([0.0, 1.0]), fill=st.nothing()))
def test_the_kappas_match_scikit_learn_and_statsmodels(answers):
    missing = np.concatenate([answers, np.array([np.nan, 1, 1])[:, None, None] * np.ones((3, 1, 2))], axis=1)
    for label in range(2):
        one, other, _ = own = answers[:, :, label]
        assert cohen_kappas(*missing[:2])[label] == pytest.approx(cohen_kappa_score(one, other), nan_ok=True)
        assert fleiss_kappas(list(missing))[label] == pytest.approx(
            fleiss_kappa(aggregate_raters(own.T)[0]), nan_ok=True
        )


def test_pooled_kappa_averages_the_agreements_before_it_divides():
    one, other = np.array([[1, 1], [1, 0], [0, 0], [0, 0]], float), np.array([[1, 1], [0, 0], [1, 0], [0, 0]], float)
    observed, expected = (0.5 + 1) / 2, (0.5 + 0.625) / 2
    assert cohen_kappas(one, other).tolist() == pytest.approx([0, 1, (observed - expected) / (1 - expected)])


def test_a_corrected_sentence_changes_only_its_readers_labels(site):
    desk = task_on_first(site)
    sentence = desk.case("r0", "Ana").prefill.sentences[-1][1]
    marks = [own._replace(kind=Certainty.UNCERTAIN) if own.words == "effusion" else own for own in marks_of(sentence)]
    desk.correct("Ana", "r0", corrected(sentence.text, marks))
    assert [desk.case("r0", own).prefill.cells["pleural_effusion"] for own in ("Ana", "Ben")] == [-1, 1]


@pytest.mark.parametrize(("words", "cause"), [("effus", "not whole words"), ("left effusion", "overlap")])
def test_a_correction_needs_words_of_its_sentence(words, cause):
    with pytest.raises(InputError, match=cause):
        corrected("No left effusion.", [Marked("LEFT", EntityType.LOCATION), Marked(words, Certainty.ABSENT)])


def test_the_commands_make_and_audit_a_task(site, run):
    assert "'Anna' is no reviewer" in run("tasks", "create", "t", "-w", "site", "--reader", "Anna").stderr
    run("tasks", "create", "t", "-w", "site", "--reader", "Ana", "--reader", "Ben", "--size", "9")
    desk = site.review.open("t")
    for reader in ("Ana", "Ben"):
        for report in desk.task.cases:
            read(desk, reader, report)
    assert "Ana 9/9, Ben 9/9" in run("tasks", "list", "-w", "site").stdout
    assert run("tasks", "audit", "t", "-w", "site", "--agreement", "kappas.csv").returncode == 0
    assert set(pd.read_csv("kappas.csv")["kappa"].dropna()) == {1}
