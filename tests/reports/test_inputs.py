"""Every form in which reports arrive, through `label` and `add` alike, and the limits on them."""

import gzip
import io
import shutil
import sys
import tarfile
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import hilum
from hilum.errors import InputError
from hilum.reports import read_reports

TEXTS = ["Small left effusion, no pneumothorax.", "", "No effusion.\nCardiomegaly."]
CELLS = [1, 9, 0]
TABLE = pd.DataFrame({"id": ["007", "1E5", "NA"], "text": TEXTS})
XML = """<?xml version="1.0"?><eCitation><uId id="X{}"/><Abstract>
<AbstractText Label="INDICATION">Effusion?</AbstractText>
<AbstractText Label="FINDINGS">{}</AbstractText><AbstractText Label="IMPRESSION"/></Abstract></eCitation>"""
MIMIC = (
    "                                 FINAL REPORT\n INDICATION:  ___ with effusion\n \n COMPARISON:  None.\n \n {}\n"
)


def folder_of(files):
    for name, text in files.items():
        Path("in", name).parent.mkdir(parents=True, exist_ok=True)
        Path("in", name).write_text(text)
    return "in"


def mimic():
    studies = {
        f"files/p10/p1000000{n}/s5000000{n}.txt": MIMIC.format(own.replace("\n", "\n ")) for n, own in enumerate(TEXTS)
    }
    return folder_of(studies | {"LICENSE.txt": "Words.", "cxr-study-list.csv": "subject_id,study_id\n1,2\n"})


def written(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def workbook():
    with pd.ExcelWriter("a.xlsx") as writer:
        pd.DataFrame({"About": ["An export"]}).to_excel(writer, sheet_name="Notes", index=False)
        TABLE.to_excel(writer, sheet_name="Data", index=False, startrow=2)
    return "a.xlsx"


NUMBERED, STUDIES = ["1", "2", "3"], ["50000000", "50000001", "50000002"]
FORMS = {
    "CheXpert labeler": (lambda: written("a.csv", "".join(f'"{own}"\n' for own in TEXTS)), NUMBERED),
    "CheXbert": (lambda: written("a.csv", pd.DataFrame({"Report Impression": TEXTS}).to_csv(index=False)), NUMBERED),
    "gzip": (lambda: written("a.csv.gz", gzip.compress(TABLE.to_csv(index=False).encode())), list(TABLE["id"])),
    "Unicode Text": (lambda: written("a.txt", TABLE.to_csv(sep="\t", index=False).encode("utf-16")), list(TABLE["id"])),
    "Parquet index": (lambda: written("a.parquet", TABLE.set_index("id").to_parquet()), list(TABLE["id"])),
    "section columns": (
        lambda: written(
            "a.csv", TABLE.set_axis(["id", "findings_text"], axis=1).assign(impression="").to_csv(index=False)
        ),
        list(TABLE["id"]),
    ),
    "total row": (lambda: written("a.csv", TABLE.to_csv(index=False) + "Total,\n"), list(TABLE["id"])),
    "second sheet": (workbook, list(TABLE["id"])),
    "Open-i": (lambda: folder_of({f"{n}.xml": XML.format(n, own) for n, own in enumerate(TEXTS)}), ["X0", "X1", "X2"]),
    "MIMIC": (mimic, STUDIES),
    "MIMIC, zip": (lambda: shutil.make_archive("a", "zip", mimic()), STUDIES),
    "MIMIC, tar": (lambda: shutil.make_archive("a", "gztar", mimic()), STUDIES),
    "table, zip": (
        lambda: shutil.make_archive("a", "zip", folder_of({"a.tsv": TABLE.to_csv(sep="\t", index=False)})),
        list(TABLE["id"]),
    ),
}


@pytest.mark.parametrize("form", FORMS)
def test_label_and_add_read_it_alike(form, run):
    make, ids = FORMS[form]
    path = make()
    labelled = pd.read_csv(
        io.StringIO(run("label", path, "--extractor", "lexicon").stdout), dtype=str, keep_default_na=False
    )
    site = hilum.Workspace.init("site", extractor="lexicon")
    assert run("add", path, "-w", "site").returncode == 0
    assert labelled["report_id"].tolist() == site.labels()["report_id"].tolist() == ids
    assert labelled["pleural_effusion"].replace("", "9").astype(int).tolist() == CELLS
    assert site.labels()["pleural_effusion"].fillna(9).tolist() == CELLS


@pytest.mark.parametrize(("piped", "texts"), [
    (TABLE.to_csv(index=False), TEXTS),
    (TABLE.to_json(orient="records", lines=True), TEXTS),
    ('"Mass."\n"Clear."\n', ["Mass.", "Clear."]),
    ("text\nMass.\nClear.\n", ["Mass.", "Clear."]),
    ("No mass, no effusion.\n", ["No mass, no effusion."]),
    ("FINDINGS: No\nmass.\nIMPRESSION: Normal.", ["FINDINGS: No\nmass.\nIMPRESSION: Normal."]),
    ("No mass.\nNo effusion.\n", "one report or many"),
    ("", "is empty"),
])  # fmt: skip
def test_standard_input(monkeypatch, piped, texts):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    if isinstance(texts, list):
        assert read_reports(Path("-"))["text"].tolist() == texts
    else:
        with pytest.raises(InputError, match=texts):
            read_reports(Path("-"))


def test_the_chexpert_labelers_own_layout(run):
    header, row = run(
        "label", written("a.csv", '"No edema. Possible pneumonia."\n'), "--layout", "chexpert"
    ).stdout.splitlines()
    assert header.startswith(
        "Reports,No Finding,Enlarged Cardiomediastinum,Cardiomegaly,Lung Lesion,Lung Opacity,Edema,"
    )
    assert row == "No edema. Possible pneumonia.,,,,,,0.0,,-1.0,,,,,,"


def test_capitals_curly_quotes_and_masks_change_nothing():
    text = 'The patient\'s heart is enlarged. No "focal" consolidation. There is a pneumothorax.'
    curly = text.replace("'", "’").replace('"focal"', "“focal”")
    labels = hilum.label([text, text.upper(), curly, text.replace("a pneumo", "a ___ pneumo")]).drop(
        columns="report_id"
    )
    assert len(labels.drop_duplicates()) == 1 and labels["pneumothorax"][0] == 1


def test_a_long_report_with_no_full_stop_is_labelled_to_its_end(extractor):
    text = "there is no effusion and the heart size is normal " * 1000 + "there is a large left pneumothorax"
    assert hilum.label([text], extractor=extractor)[["pleural_effusion", "pneumothorax"]].iloc[0].tolist() == [0, 1]


@pytest.mark.parametrize("short", ["evid. of", "def.", "sig.", "lg.", "bilat.", "pl."])
def test_an_abbreviation_does_not_end_a_denial(short, extractor):
    assert hilum.label([f"No {short} effusion."], extractor=extractor)["pleural_effusion"].item() == 0


def test_a_report_that_is_only_a_heading_is_no_header_and_a_placeholder_no_patient(tmp_path):
    (tmp_path / "a.csv").write_text('"Mass."\n"Findings"\n"Clear."\n')
    reports = read_reports(tmp_path / "a.csv")[["text"]].assign(mrn=["NULL", "unknown", "NA"])
    assert hilum.Workspace.init(tmp_path / "site", extractor="lexicon").add(reports).without_patient == 2


def bomb(name):
    with zipfile.ZipFile(name, "w", zipfile.ZIP_DEFLATED) as archive, archive.open("a.csv", "w") as file:
        for _ in range(300):
            file.write(bytes(2**20))
    return name


def tar_that_claims_much():
    member = tarfile.TarInfo("a.csv")
    member.size = 2**32
    return written("a.tgz", gzip.compress(member.tobuf() + bytes(4096)))


def two_sheets():
    with pd.ExcelWriter("a.xlsx") as writer:
        for year in ("2023", "2024"):
            TABLE.to_excel(writer, sheet_name=year, index=False)
    return "a.xlsx"


LAUGHS = "".join(f'<!ENTITY e{n + 1} "{f"&e{n};" * 10}">' for n in range(9))


@pytest.mark.parametrize(("make", "cause"), [
    (lambda: bomb("a.zip"), "more than 100 times its size"),
    (lambda: bomb("a.xlsx"), "more than 100 times its size"),
    (tar_that_claims_much, "more than 100 times its size"),
    (lambda: written("a.xml", f'<!DOCTYPE a [<!ENTITY e0 "ha">{LAUGHS}]><a>&e9;</a>'), "not a valid .xml"),
    (lambda: written("a.xml", "<a>Mass.</a>"), "not a report in Open-i's XML"),
    (lambda: written("a.zip", "words"), "not a valid .zip"),
    (lambda: written("a.txt", "a" * 4_000_001), "longer than 1,000,000"),
    (lambda: written("a.csv", "No mass, no effusion.\nClear.\n"), "in quotation marks"),
    (lambda: shutil.make_archive("b", "zip", folder_of({"a.zip": ""})), "holds the archive"),
    (lambda: written("a.csv", "id,text,text_2\n1,No,mass.\n"), "several columns"),
    (lambda: written("a.csv", "id,text\n1,Mass.\nLarge effusion.\n"), "the rest of the row above"),
    (lambda: written("a.csv", "Mass.\nFindings\nClear.\n"), "a title or reports"),
    (lambda: written("a.tsv", 'id\ttext\n1\t"Mass.\n2\tClear.\n3\tNodule 1"\n'), "take in the rows below"),
    (two_sheets, "each of the sheets 2023, 2024"),
])  # fmt: skip
def test_what_is_refused_says_why(run, make, cause):
    assert cause in run("label", make()).stderr
