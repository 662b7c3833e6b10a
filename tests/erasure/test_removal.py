"""A removed patient is in no byte of the workspace, and everyone else's work is as it was."""

import shutil
import signal
import subprocess
import sys

import pandas as pd
import pytest
from conftest import DATA
from marked_patient import MARKERS, PATIENT, REPORTS, marked_files, marked_reports, plant

import hilum
from hilum.errors import InputError, StoreError
from hilum.ontology.changes import Action, Change
from hilum.workspace.batches import read_stored_reports
from hilum.workspace.splits import recorded_splits
from hilum.workspace.tuned_models import TunedModels

# Removes the patient from a fresh copy again and again, and kills it at a later rename, deletion or commit each time.
KILLED_AT_EVERY_STEP = """
import itertools, os, shutil, signal, sys
from hilum import Workspace
import hilum.erasure

def remove_until(fatal_step, copy):
    steps = itertools.count(1)

    def step(event, arguments):
        if event in ("os.rename", "shutil.rmtree") and next(steps) == fatal_step:
            os.kill(os.getpid(), signal.SIGKILL)

    site = Workspace(copy)
    sys.addaudithook(step)
    site.remove(patients=sys.argv[3])

for fatal_step in range(1, 200, 9):
    copy = shutil.copytree(sys.argv[1], f"{sys.argv[2]}/{fatal_step}")
    child = os.fork()
    if child == 0:
        remove_until(fatal_step, copy)
        os._exit(0)
    _, status = os.waitpid(child, 0)
    print(os.waitstatus_to_exitcode(status), copy, flush=True)
    if status == 0:
        break
"""


@pytest.fixture(scope="module")
def _planted(_pictured, tmp_path_factory):
    folder = tmp_path_factory.mktemp("planted")
    site = hilum.Workspace(shutil.copytree(_pictured, folder / "site"))
    site.reviewers.add("Ana")
    plant(site, folder / "films", "r0")
    return site.path


@pytest.fixture
def planted(_planted, tmp_path):
    return hilum.Workspace(shutil.copytree(_planted, tmp_path / "site"))


def others_work(site):
    labels = site.labels().set_index("report_id").drop(REPORTS, errors="ignore")
    patients = site.reports().set_index("report_id")["patient_id"][labels.index]
    signed = [
        (study.name, report, case.text, case.intervals)
        for study in site.studies.log.studies()
        for report, case in study.cases.items()
        if report not in REPORTS
    ]
    images = site.images()
    return {
        "labels": labels.to_csv(),
        "splits": recorded_splits(site.storage.folder, patients).to_csv(),
        "images": images[~images["report_id"].isin(REPORTS)].to_csv(index=False),
        "studies": signed,
        "decisions": [(change.action, change.cluster, change.target) for change in site.storage.changes()],
        "reviewers": site.reviewers.names(),
    }


def test_a_patient_is_in_no_byte_and_a_running_program_goes_on(planted):
    folder = planted.storage.folder
    before = others_work(planted)
    assert len(planted.review.progress()) == 3
    stores = {
        "tasks.sqlite",
        "studies.sqlite",
        "decisions.sqlite",
        "places.parquet",
        "exported.parquet",
        "images.parquet",
        "Finding.parquet",
    }
    assert "Zqxsecond" in read_stored_reports(folder, folder.state().batches, with_history=True)["_history"].sum()
    assert stores <= {name.rpartition("/")[2] for name in marked_files(planted.path)}

    removed = hilum.Workspace(planted.path).remove(patients=PATIENT, who="Ana")

    assert marked_files(planted.path) == set()
    assert (removed.reports, removed.patients, removed.words) == (REPORTS, [PATIENT], ["zqxname"])
    assert removed.deleted_datasets == [folder.datasets / "in the app"]
    assert [image.stem for image in removed.images if image.exists()] == REPORTS
    assert others_work(planted) == others_work(hilum.Workspace(planted.path)) == before
    task, renamed = planted.review.log.tasks()
    assert (renamed.name.split()[0], list(renamed.skipped)) == ("[removed]", [("Ana", "neighbour")])
    assert (task.cases, task.compared) == (["r0"], {"Dee": ["r0"]})
    assert task.adjudicated["r0"][0].why == "As in [removed], at 5 mm."
    assert planted.review.progress()["settled"].tolist() == [1, 0]
    assert planted.studies.analyse("timed").cases["final"].tolist() == ["A mass."]
    assert planted.removals()[["who", "reports", "patients"]].to_numpy().tolist() == [["Ana", 2, 1]]


@pytest.mark.slow
def test_in_a_workspace_of_format_1_in_either_store(tmp_path, graph, request):
    shutil.unpack_archive(DATA / "format_1.zip", tmp_path)
    site = hilum.Workspace(tmp_path / "site")
    plant(site, tmp_path / "films", "r9")
    site.move(graph)
    before = others_work(site)

    def graph_content():
        if graph == "embedded":
            return repr(site.query("MATCH (s:Subject)-[:HAS_REPORT]->(r:Report) RETURN s, r").to_dict()).encode()
        server = request.getfixturevalue("neo4j_server")
        return repr(server.run("MATCH (n) OPTIONAL MATCH (n)-[e]->() RETURN n, properties(e)")).encode()

    assert MARKERS.search(graph_content())
    site.remove(patients=[PATIENT])
    assert marked_files(site.path) == set()
    assert not MARKERS.search(graph_content())
    assert others_work(site) == before

    reviewed = site.review.log.corrections()[0].body["report"]  # which the release saved
    site.remove(reports=[reviewed])
    assert site.review.log.corrections() == []
    assert reviewed not in site.labels()["report_id"].tolist()


@pytest.mark.slow
def test_a_killed_removal_is_whole_or_nothing(_planted, tmp_path):
    command = [sys.executable, "-c", KILLED_AT_EVERY_STEP, _planted, tmp_path, PATIENT]
    runs = [line.split(" ", 1) for line in subprocess.check_output(command, text=True).splitlines()]
    assert [int(code) for code, _ in runs] == [*[-signal.SIGKILL] * (len(runs) - 1), 0]
    untouched, *begun = [hilum.Workspace(copy) for _, copy in runs]
    assert len(untouched.review.log.corrections()) == 1
    assert set(REPORTS) < set(untouched.reports()["report_id"])
    assert len(begun) > 3
    for site in begun:
        assert marked_files(site.path) == set()
        assert len(site.removals()) == 1
        assert len(site.reports()) == len(untouched.reports()) - 2


def test_a_program_that_was_already_running_finishes_an_interrupted_removal(planted, monkeypatch):
    def interrupt(*_, **__):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("hilum.erasure.steps._erase_from_tables", interrupt)
        hilum.Workspace(planted.path).remove(patients=PATIENT)
    assert PATIENT not in planted.reports()["patient_id"].tolist()
    assert marked_files(planted.path) == set()


@pytest.mark.slow
def test_nothing_goes_while_neo4j_is_out_of_reach(tmp_path, server, monkeypatch):
    site = hilum.Workspace.init(tmp_path, graph=server.url, extractor="lexicon")
    site.add(marked_reports())
    with monkeypatch.context() as patch, pytest.raises(StoreError, match="refused the login"):
        patch.setenv("NEO4J_PASSWORD", "not-the-password")
        site.remove(patients=PATIENT)
    assert len(site.reports()) == 2
    site.remove(patients=PATIENT)
    assert server.run("MATCH (n) WHERE n:Report OR n:Subject OR n:Finding RETURN n") == []


def test_an_answer_that_arrives_after_the_removal_is_not_saved(planted):
    task = planted.review.log.task("mixed")
    planted.remove(patients=PATIENT)
    with pytest.raises(InputError, match="just been removed"):
        planted.review.log.skip("Ana", task, REPORTS[0])
    assert marked_files(planted.path) == set()


def test_they_come_back_only_when_asked_for_and_to_their_old_split(planted, _planted):
    folder = planted.storage.folder
    split = recorded_splits(folder, pd.Series([PATIENT]))
    planted.remove(patients=PATIENT)
    newcomers = pd.DataFrame({"report_id": ["later", "other"], "patient_id": [PATIENT.upper(), "p0"], "text": "Mass."})
    again = pd.concat([marked_reports(), newcomers])

    with pytest.raises(InputError, match=r"holds 3 reports.*--removed skip"):
        planted.add(again)
    assert planted.add(again, removed="skip", images=_planted / "films").new == 1
    assert planted.add(marked_reports(), removed="skip").new == 0
    assert marked_files(planted.path) == set()

    assert planted.add(again, removed="restore").new == 3
    assert recorded_splits(folder, pd.Series([PATIENT])).equals(split)
    assert planted.add(again).unchanged == 4


def test_a_second_removal_names_the_exports_from_before_the_first(planted, tmp_path):
    planted.export(tmp_path / "early", min_subjects=1, pseudonymise=True)
    planted.remove(patients=PATIENT)
    planted.add(marked_reports(), removed="restore")
    assert tmp_path / "early" in planted.remove(patients=PATIENT, dry_run=True).exports


def test_exports_and_models_that_hold_them_are_named(planted, tmp_path):
    shutil.unpack_archive(DATA / "format_1.zip", tmp_path / "released")
    planted.export(tmp_path / "hidden ids", min_subjects=1, pseudonymise=True)
    planted.export(tmp_path / "others", min_subjects=1, where="MATCH (r:Report {ward: 'a'}) RETURN r.id")
    models = TunedModels(planted.storage.folder)
    trainings = [("theirs", REPORTS[:1], None), ("unrelated", ["r0"], None), ("continued", [], tmp_path / "theirs")]
    for name, reports, start in trainings:
        with models.recording(tmp_path / name, reports, start):
            model = shutil.copytree(tmp_path / "released" / "extractor", tmp_path / name)
            (model / "model.json").write_text(f'{{"format": 1, "name": "{name}"}}')

    removed = planted.remove(patients=PATIENT)
    assert removed.exports == [tmp_path / "hidden ids"]
    assert removed.models == [tmp_path / "continued", tmp_path / "theirs"]
    assert planted.removals()["still_held_by"][0] == [str(path) for path in (*removed.exports, *removed.models)]
    assert marked_files(planted.path) == set()


def test_a_word_that_reviewers_made_a_term_stays_and_is_named(curation_site):
    curation_site.curation.propose("ana", Change(action=Action.ADD, phrases=("zorblax",), target="pleural_thickening"))
    removed = curation_site.remove(reports="4")
    assert (removed.terms, removed.words) == (["zorblax"], [])
    assert [change.phrases for change in curation_site.storage.changes()] == [("zorblax",)]
