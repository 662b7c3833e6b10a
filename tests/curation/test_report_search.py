"""Finding reports, and correcting their cells."""

import shutil

import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import hilum
from hilum.curation import Standing
from hilum.curation.label_files import save_label
from hilum.curation.report_search import Search
from hilum.curation.uploads import Upload, glimpse, saved
from hilum.errors import InputError
from hilum.ontology import Kind
from hilum.ontology.changes import Action, Change

REPORTS = pd.DataFrame(
    [
        ("9", "p", "2024-03-01", "Small left pleural effusion. Zqxword."),
        ("10", "p", "2024-01-01", "SMALL LEFT\npleural effusion."),
        ("11", "q", "2024-01-01", "Small left pleural effusion. Large right pleural effusion."),
        ("12", "q", "", "No small left pleural effusion. Possible (tiny) nodule."),
        ("13", "r", "2024-01-01", "The lungs are clear."),
        ("14", "s", "2024-01-01", ""),
    ],
    columns=["report_id", "patient_id", "date", "text"],
)
EFFUSION = "pleural_effusion"


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    site = hilum.Workspace.init(tmp_path_factory.mktemp("search"), extractor="lexicon")
    site.add(REPORTS)
    site.reviewers.add("ana")
    site.curation.labeling()
    return site


@pytest.fixture
def site(shared, tmp_path):
    return hilum.Workspace(shutil.copytree(shared.path, tmp_path / "site"))


def cells(site, column=EFFUSION, labels="curated"):
    return site.labels(labels).set_index("report_id")[column].dropna().to_dict()


def correct(site, report_ids, value, who="ana"):
    return site.curation.propose(who, site.curation.correction(report_ids, EFFUSION, value))


@pytest.mark.parametrize(("search", "expected"), [
    (Search(), "9 10 11 12 13 14"),
    (Search(words="EFFUS larg"), "11"),
    (Search(words="ffusion"), ""),
    (Search(words='"left pleural"'), "9 10 11 12"),
    (Search(words='"pleural left"'), ""),
    (Search(words="(tiny"), "12"),
    (Search(words=".*"), ""),
    (Search(id="Q"), "11 12"),
    (Search(id="9"), "9"),
    (Search(label=EFFUSION), "9 10 11 12"),
    (Search(label=EFFUSION, value="absent"), "12"),
    (Search(label=EFFUSION, value="not mentioned"), "13 14"),
    (Search(label="nodule", value="uncertain"), "12"),
    (Search(side="right", grade="severe"), "11"),
    (Search(side="left", grade="severe"), ""),  # of one and the same finding
    (Search(status="not_read"), "14"),
    (Search(cluster="pleural_abnormality"), "9 10 11"),
    (Search(cluster=EFFUSION, phrases=("pleural effusion",)), "9 10 11 12"),
])  # fmt: skip
def test_what_a_search_finds(shared, search, expected):
    index = shared.curation.reports()
    found = index.find(search)
    assert found == expected.split()
    assert [excerpt.report for excerpt in index.excerpts(found, search)] == found


@given(st.text(st.characters(codec="utf-8"), max_size=12))
def test_any_words_can_be_searched_for(shared, words):
    index = shared.curation.reports()
    found = index.find(Search(words=words))
    assert len(index.excerpts(found, Search(words=words))) == len(found)


def test_a_patients_films_are_in_order_of_date(shared):
    index = shared.curation.reports()
    assert (index.films_of_patient("9"), index.films_of_patient("12")) == (["10", "9"], ["11", "12"])


def test_a_correction_needs_consensus_reaches_every_count_and_can_be_undone(site):
    curation = site.curation
    site.reviewers.add("ben")
    assert correct(site, ["11"], 0).standing is Standing.OPEN
    assert curation.preview(curation.corrections_of("11")[EFFUSION].change).reports == 1
    assert cells(site)["11"] == 1

    agreed = correct(site, ["11"], 0, who="ben")
    assert cells(site, labels="zhang2023") == {"9": 1, "10": 1, "11": 0, "12": 0}
    assert curation.reports().find(Search(label=EFFUSION, value="reviewed")) == ["11"]
    assert curation.patient_counts()[site.storage.ontology.concepts[Kind.DISORDER, EFFUSION]] == 1

    for reviewer in ("ana", "ben"):
        curation.consensus().undo(reviewer, agreed.id)
    assert cells(site)["11"] == 1


def test_a_correction_ends_when_the_text_changes_and_a_later_task_overrules_it(site):
    correct(site, ["9", "10"], -1)
    site.add(REPORTS[:1].assign(text="Large effusion."), replace=True)
    assert (cells(site)["9"], cells(site)["10"]) == (1, -1)

    site.review.create("check", readers=["ana"], query="MATCH (r:Report {id: '10'}) RETURN r.id")
    site.review.open("check").answer("ana", "10", {EFFUSION: 0})
    assert cells(site)["10"] == 0
    correct(site, ["9", "10"], -1)
    assert cells(site)["10"] == -1
    correct(site, ["10"], None)
    assert "10" not in cells(site)


def test_only_reports_whose_cell_rests_on_that_very_sentence_are_offered(site):
    sentence = "Small left pleural effusion."
    correct(site, ["9"], 0)
    assert site.curation.reports_alike("9", EFFUSION, sentence) == ["10"]
    assert site.curation.reports_alike("9", "cavity", sentence) == ["10", "11"]  # as for a label that was missed
    correct(site, ["10"], 0)
    assert site.curation.reports_alike("9", EFFUSION, sentence) == []


def test_a_report_whose_other_sentence_speaks_of_the_label_is_not_offered(site):
    texts = ["Small left pleural effusion. Possible right effusion.", "No right effusion. Small left pleural effusion."]
    site.add(pd.DataFrame({"report_id": ["15", "16"], "patient_id": "t", "text": texts}))
    assert site.curation.reports_alike("9", EFFUSION, "Small left pleural effusion.") == ["10"]
    preview = site.curation.preview(site.curation.correction(["16"], EFFUSION, 0))
    assert preview.cells["sentence"].tolist() == ["Small left pleural effusion."]


@pytest.mark.parametrize("order", [(0, 1), (1, 0)])
def test_a_report_corrected_by_itself_is_an_exception_to_a_waiting_correction_of_many(site, order):
    site.reviewers.add("ben")
    proposals = [correct(site, ["9", "10", "11"], 0), correct(site, ["10"], -1)]
    assert site.curation.corrections_of("10")[EFFUSION].id == proposals[1].id
    for number in order:
        site.curation.consensus().vote("ben", proposals[number].id, agree=True)
    assert cells(site) == {"9": 0, "10": -1, "11": 0, "12": 0}


def test_a_flagged_report_counts_as_read_after_a_task_but_not_after_one_correction(site):
    spanish = "No se observa derrame pleural. La silueta cardiaca es de tamaño normal, y los pulmones están limpios."
    site.add(pd.DataFrame({"report_id": ["15"], "patient_id": "t", "text": spanish}))
    correct(site, ["15"], 0)
    assert (cells(site)["15"], site.labels().attrs["flagged"]["15"]) == (0, "other_language")
    site.review.create("check", readers=["ana"], query="MATCH (r:Report {id: '15'}) RETURN r.id")
    site.review.open("check").answer("ana", "15", {EFFUSION: 0})
    assert "15" not in site.labels().attrs["flagged"]


def test_a_parents_count_and_its_list_agree_after_corrections(site):
    correct(site, ["11"], 0)
    correct(site, ["13"], 1)
    index = site.curation.reports()
    found = index.find(site.curation.search_for("pleural_abnormality"))
    parent = site.storage.ontology.concepts[Kind.DISORDER, "pleural_abnormality"]
    assert found == ["9", "10", "13"]
    assert index.count_patients(found) == site.curation.patient_counts()[parent]


def test_the_same_reports_without_their_ids_are_refused(site):
    with pytest.raises(InputError, match="already has most of them under other ids"):
        site.add(REPORTS.drop(columns="report_id"))
    assert len(site.reports()) == len(REPORTS)


@pytest.mark.parametrize(("report", "column", "value", "message"), [
    ("99", "Edema", 1, "no longer here"),
    ("9", "Gone", 1, "no label Gone"),
    ("9", "Edema", 2, "1, 0, -1 or empty"),
    ("9", "No Finding", 1, "beside an abnormality"),
])  # fmt: skip
def test_an_unsound_correction_is_refused(shared, report, column, value, message):
    with pytest.raises(InputError, match=message):
        shared.curation.correction([report], column, value, "chexpert")


def test_a_blind_reader_is_shown_neither_her_cases_nor_their_corrections(site):
    site.reviewers.add("ben")
    site.reviewers.add("cy")
    correct(site, ["10"], 0)
    site.review.create("blind", readers=["ben", "cy"], query="MATCH (r:Report {id: '10'}) RETURN r.id")
    curation = site.curation
    assert curation.reports(viewer="ben").find(Search(id="p")) == ["9"]
    assert curation.reports_alike("9", "cavity", "Small left pleural effusion.", viewer="ben") == ["11"]
    assert (len(curation.proposals(viewer="ben").open()), len(curation.proposals(viewer="ana").open())) == (0, 1)


@pytest.mark.parametrize(("readers", "options"), [
    (["ana", "ben"], {"query": "MATCH (r:Report) WHERE r.id IN ['9', '10'] RETURN r.id"}),
    (["ben"], {"sample": "evaluation"}),
])  # fmt: skip
def test_no_count_tells_a_blind_reader_whom_he_matched(site, readers, options):
    site.reviewers.add("ben")
    site.review.create("blind", readers=readers, **options)
    curation = site.curation
    exclusion = Change(action=Action.EXCLUDE, cluster=EFFUSION, phrases=("pleural effusion",))

    def told(viewer):
        labeling = curation.labeling(viewer=viewer)
        counts = (site.counts("curated", labeling=labeling).to_csv(), curation.roll_up(1, viewer=viewer).to_csv())
        found = curation.reports(viewer=viewer).find(Search(label=EFFUSION, value="reviewed"))
        preview = curation.preview(exclusion, viewer=viewer)
        return [*counts, found, curation.patient_counts(viewer=viewer), preview.reports]

    before = told("ben"), told(None)
    for reader in readers:
        for report in ("9", "10"):
            site.review.open("blind").answer(reader, report, {EFFUSION: -1})
    assert told("ben") == before[0]
    assert all(now != earlier for now, earlier in zip(told(None), before[1], strict=True))


def test_removing_a_patient_leaves_nothing_of_her_corrections_and_uploads(site):
    table = pd.DataFrame({"report_id": ["zqxreport"], "patient_id": "zqxpatient", "text": "Left effusion. Zqxtext."})
    upload = Upload("more.csv", table.to_csv(index=False).encode())
    assert glimpse([upload], site.storage).recognised.patient == "patient_id"
    with saved([upload, upload], site.storage) as paths:
        assert site.add(paths).new == 1
    curation = site.curation
    alone = curation.propose("ana", curation.correction(["zqxreport"], "nodule", 1), "Zqxcomment.")
    curation.consensus().undo("ana", alone.id, "Zqxcomment.")
    curation.propose("ana", curation.correction(["zqxreport", "10"], EFFUSION, 0), "As in zqxreport.")
    save_label(site.storage, "ana", "Any", "MATCH (f:Finding) RETURN f.id AS finding")

    site.remove(patients=["zqxpatient"])
    files = [path for path in site.path.rglob("*") if path.is_file()]
    contents = [
        pd.read_parquet(path).to_csv().encode() if path.suffix == ".parquet" else path.read_bytes() for path in files
    ]
    assert {word for word in (b"zqxr", b"zqxp", b"zqxt", b"zqxc") if word in b"".join(contents).lower()} == set()
    assert cells(site)["10"] == 0
    assert curation.reports().find(Search(words="zqxtext")) == []
    assert [len(proposal.change.reports) for proposal in curation.proposals().by_id.values()] == [1]
