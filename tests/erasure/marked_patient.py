"""A patient with a marker word in everything that a workspace can hold of them, and a search for those words."""

import re
import sqlite3
from contextlib import closing

import pandas as pd
import pyarrow.parquet as pq
from conftest import radiograph

from hilum.extraction import Certainty
from hilum.extraction.formats.corrections import corrected, marks_of
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.workspace.log import Log

MARKERS = re.compile(rb"(?i)zqx(patient|report|text|name|second|ward|comment|signed|leftover|draft|freepage|later)")
PATIENT = "zqxpatient"
REPORTS = ["zqxreport1", "zqxreport2"]


def marked_reports():
    """The second has two versions, both of which the workspace keeps."""
    rows = [
        (REPORTS[0], "final", "Small left effusion near the zqxtext. Zqxname is seen."),
        (REPORTS[1], "final", "Cardiomegaly. Zqxsecond."),
        (REPORTS[1], "addendum", "ADDENDUM: Zqxlater."),
    ]
    reports = pd.DataFrame(rows, columns=["report_id", "report_status", "text"])
    return reports.assign(patient_id=PATIENT, ward="zqxward")


def plant(site, films, other_report):
    """The patient shares a batch, a task, a study and a dataset with others. The site's reviewer Ana does the work."""
    neighbour = pd.DataFrame({"report_id": ["neighbour"], "patient_id": "next door", "text": "Right mass."})
    films.mkdir()
    for seed, report in enumerate([*REPORTS, "neighbour"]):
        radiograph(seed).save(films / f"{report}.png")
    site.add(pd.concat([marked_reports(), neighbour]), images=films)

    cases = f"MATCH (r:Report) WHERE r.id IN {[*REPORTS, other_report]} RETURN r.id"
    site.reviewers.add("Dee")
    site.review.create("mixed", readers=["Ana"], compared=["Dee"], query=cases, who="Ana")
    session = site.review.open("mixed")
    _, sentence = session.case(REPORTS[0], "Ana").prefill.sentences[0]
    marks = [mark._replace(kind=Certainty.ABSENT) if mark.words == "effusion" else mark for mark in marks_of(sentence)]
    session.correct("Ana", REPORTS[0], corrected(sentence.text, marks))
    session.skip("Ana", REPORTS[1])
    for report in (REPORTS[0], other_report):
        session.answer("Ana", report, {"pneumothorax": 1})
    session.finish("Ana")
    session.adjudicate("Ana", REPORTS[0], {"pneumothorax": -1}, "Zqxcomment.")
    session.adjudicate("Ana", other_report, {"pneumothorax": -1}, f"As in {PATIENT.upper()}, at 5 mm.")
    site.review.create("alone", readers=["Ana"], query=f"MATCH (r:Report {{id: '{REPORTS[1]}'}}) RETURN r.id")
    site.review.open("alone").answer("Ana", REPORTS[1], {})
    site.review.open("alone").finish("Ana")

    site.review.create(f"like {PATIENT}", readers=["Ana"], query="MATCH (r:Report {id: 'neighbour'}) RETURN r.id")
    site.review.open(f"like {PATIENT}").skip("Ana", "neighbour")

    labels = site.labels()
    site.studies.create("timed", labels[labels["report_id"].isin([*REPORTS, "neighbour"])], readers=["Ana"])
    for report, text in {REPORTS[0]: "Zqxsigned.", "neighbour": "A mass."}.items():
        site.studies.log.step("Ana", "timed", report, "start")
        site.studies.log.step("Ana", "timed", report, "sign", text)

    exclusion = Change(action=Action.EXCLUDE, cluster=UNCLASSIFIED, phrases=("zqxname",), new_terms=("zqxname",))
    site.curation.consensus().propose("Ana", exclusion, "Zqxname is a surname.")
    shared = site.curation.correction([REPORTS[0], "neighbour"], "pneumothorax", 1)
    site.curation.consensus().propose("Ana", shared, "As for Zqxcomment.")
    site.export(site.storage.folder.datasets / "in the app", min_subjects=1, with_text=True)
    with Log(site.storage.folder.data / "of a later feature.sqlite").writing() as log:
        log.append("Ana", "note", f"Unlike {REPORTS[0]}.", what=f"/exports/{PATIENT}_only")
        log.append("Ana", "note", about={"report": REPORTS[0], "words": "zqxtext"})
    _leave_as_if_killed(site.storage.folder)


def _leave_as_if_killed(folder):
    for place in (folder.unfinished / "0a", folder.data / "tmpupload", folder.batches / "0b", folder.index / "0c-0d"):
        place.mkdir()
        (place / "left").write_text("zqxleftover")
    for parent in (folder.data, folder.datasets):
        (parent / ".hilum-0e-draft").mkdir()
        (parent / ".hilum-0e-draft" / "left").write_text("zqxdraft")
    with closing(sqlite3.connect(folder.data / "tasks.sqlite")) as database:
        database.executescript("PRAGMA secure_delete = OFF; CREATE TABLE t AS SELECT 'zqxfreepage'; DROP TABLE t")


def marked_files(folder):
    """Those with a marker in their name, their bytes or, since Parquet is compressed, their values."""
    found = set()
    for path in folder.rglob("*"):
        content = path.name.encode() + (path.read_bytes() if path.is_file() else b"")
        if path.suffix == ".parquet":
            content += repr(pq.read_table(path).to_pydict()).encode()
        if MARKERS.search(content):
            found.add(path.relative_to(folder).as_posix())
    return found
