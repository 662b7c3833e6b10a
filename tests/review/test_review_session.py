"""Blind reads, and how they settle and override the machine's cells."""

import pandas as pd
import pytest
from review_steps import open_task_on_first_report, read

import hilum
from hilum.errors import InputError


def first_cells(site):
    """The cells of the report r0 that are not empty."""
    return site.labels().set_index("report_id").loc["r0"].dropna().to_dict()


def test_unanimous_cells_settle_by_themselves(site):
    session = open_task_on_first_report(site)
    read(session, "Ana", "r0", cardiomegaly=0, pneumothorax=1)
    assert first_cells(site)["cardiomegaly"] == 1  # a missing read is no agreement

    read(session, "Ben", "r0", cardiomegaly=0, pleural_effusion=None)
    assert first_cells(site) == {"cardiomegaly": 0, "pneumothorax": 0, "pleural_effusion": 1}
    assert session.task.disagreements("r0", session.digests) == ["pneumothorax", "pleural_effusion"]

    counts = site.counts().set_index("label")
    assert counts.loc["cardiomegaly", ["reports", "reviewed"]].tolist() == [39, 1]
    curation_counts = site.curation.labeling().counts().set_index("label")
    assert curation_counts.loc["cardiomegaly", "present"] == 39
    evidence = site.evidence().query("report_id == 'r0' and label == 'cardiomegaly'")
    assert evidence[["value", "section"]].to_numpy().tolist() == [[0, "reviewed"]]


def test_a_final_answer_settles_the_rest_until_the_task_is_withdrawn(site):
    session = open_task_on_first_report(site)
    read(session, "Ana", "r0", cardiomegaly=0, pneumothorax=1)
    read(session, "Ben", "r0", cardiomegaly=0, pleural_effusion=None)
    with pytest.raises(InputError, match="have finished"):
        session.adjudicate("Ana", "r0", {"pneumothorax": -1})

    session.adjudicate("Cy", "r0", {"pneumothorax": -1, "pleural_effusion": None})
    read(session, "Ana", "r0", pneumothorax=0)  # agreeing afterwards does not undo a person's decision
    site.reread(extractor="lexicon")
    assert first_cells(hilum.Workspace(site.path)) == {"cardiomegaly": 0, "pneumothorax": -1}

    site.review.withdraw("t")
    assert first_cells(site) == {"cardiomegaly": 1, "pneumothorax": 0, "pleural_effusion": 1}


def test_answers_stand_once_a_reader_has_finished(site):
    session = open_task_on_first_report(site)
    with pytest.raises(InputError, match="still to read"):
        session.finish("Ana")
    read(session, "Ana", "r0")
    assert session.task.is_blind("Ana", session.digests)

    session.finish("Ana")
    assert not session.task.is_blind("Ana", session.digests)
    with pytest.raises(InputError, match="answers stand"):
        read(session, "Ana", "r0", mass=1)
    with pytest.raises(InputError, match="not one of the cases"):
        read(session, "Cy", "r0", mass=1)

    site.review.release("t", "Ben")
    assert site.review.progress()["settled"].item() == 1


@pytest.mark.slow
def test_an_answer_goes_back_for_review_when_its_text_or_its_label_changes(site):
    session = open_task_on_first_report(site, ["Ana"])
    read(session, "Ana", "r0", cardiomegaly=0, mass=1)
    shipped_query = session.form.labels["mass"].cypher
    sites_label = site.path / "labels" / "zhang2023" / "mass.cypher"
    sites_label.parent.mkdir()
    sites_label.write_text("// Only a comment differs\n" + shipped_query)
    assert first_cells(site)["mass"] == 1

    sites_label.write_text(shipped_query.replace("lung_mass", "pleural_mass"))
    cells = first_cells(site)
    assert "mass" not in cells
    assert cells["cardiomegaly"] == 0
    session = site.review.open("t")
    assert session.task.waiting("Ana", session.digests) == ["r0"]

    site.add(pd.DataFrame({"report_id": ["r0"], "text": "Marked cardiomegaly."}), replace=True)
    assert first_cells(site)["cardiomegaly"] == 1


def test_image_reads_are_a_reference_of_their_own(site):
    session = open_task_on_first_report(site, ["Ana"], mode="image")
    case = session.case("r0", "Ana")
    assert case.text is None
    assert case.prefill is None
    assert len(case.images) == 1

    session.answer("Ana", "r0", {"mass": 1})
    assert first_cells(site) == {"cardiomegaly": 1, "pneumothorax": 0, "pleural_effusion": 1}
    reference = site.review.audit("t").reference
    assert reference[["mass", "cardiomegaly"]].to_numpy().tolist() == [[1, 0]]


def test_no_finding_follows_the_other_cells(site):
    session = open_task_on_first_report(site, labels="chexpert")
    form = session.form
    normal = form.changed(session.case("r0", "Ana").prefill.cells, {"Cardiomegaly": 0, "Pleural Effusion": 0})
    assert normal["No Finding"] == 1
    assert form.changed(normal, {"Support Devices": 1})["No Finding"] == 1
    assert form.changed(normal, {"Edema": -1})["No Finding"] is None
    with pytest.raises(InputError, match="beside an abnormality"):
        session.answer("Ana", "r0", normal | {"Edema": 1})


def test_an_exports_evidence_says_which_cells_were_reviewed(site, tmp_path):
    read(open_task_on_first_report(site, ["Ana"]), "Ana", "r0", cardiomegaly=0, mass=1)
    site.export(tmp_path / "set", min_subjects=0)
    evidence = pd.read_csv(tmp_path / "set" / "evidence.csv").query("report_id == 'r0'")
    reviewed = evidence.query("section == 'reviewed'").set_index("label")["value"].to_dict()
    assert reviewed == first_cells(site) == {"cardiomegaly": 0, "mass": 1, "pneumothorax": 0, "pleural_effusion": 1}
    assert set(evidence.dropna(subset="start")["label"]) == {"pneumothorax", "pleural_effusion"}
