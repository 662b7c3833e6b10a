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
EMPTY = 9  # stands for an empty cell
EFFUSION_CELLS = [1, EMPTY, 0]
TABLE_IDS = ["007", "1E5", "NA"]
ROW_NUMBERS = ["1", "2", "3"]
STUDY_IDS = ["50000000", "50000001", "50000002"]
TABLE = pd.DataFrame({"id": TABLE_IDS, "text": TEXTS})
CSV = TABLE.to_csv(index=False)
TSV = TABLE.to_csv(sep="\t", index=False)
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


def written(name, content):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def mimic():
    files = {"LICENSE.txt": "Words.", "cxr-study-list.csv": "subject_id,study_id\n1,2\n"}
    for number, text in enumerate(TEXTS):
        indented = text.replace("\n", "\n ")
        files[f"files/p10/p1000000{number}/s5000000{number}.txt"] = MIMIC.format(indented)
    return folder_of(files)


def open_i():
    return folder_of({f"{number}.xml": XML.format(number, text) for number, text in enumerate(TEXTS)})


def section_columns():
    table = pd.DataFrame({"id": TABLE_IDS, "findings_text": TEXTS, "impression": ""})
    return written("a.csv", table.to_csv(index=False))


def workbook():
    with pd.ExcelWriter("a.xlsx") as writer:
        pd.DataFrame({"About": ["An export"]}).to_excel(writer, sheet_name="Notes", index=False)
        TABLE.to_excel(writer, sheet_name="Data", index=False, startrow=2)
    return "a.xlsx"


FORMS = {
    "CheXpert labeler": (lambda: written("a.csv", "".join(f'"{text}"\n' for text in TEXTS)), ROW_NUMBERS),
    "CheXbert": (lambda: written("a.csv", pd.DataFrame({"Report Impression": TEXTS}).to_csv(index=False)), ROW_NUMBERS),
    "gzip": (lambda: written("a.csv.gz", gzip.compress(CSV.encode())), TABLE_IDS),
    "Unicode Text": (lambda: written("a.txt", TSV.encode("utf-16")), TABLE_IDS),
    "Parquet index": (lambda: written("a.parquet", TABLE.set_index("id").to_parquet()), TABLE_IDS),
    "section columns": (section_columns, TABLE_IDS),
    "total row": (lambda: written("a.csv", CSV + "Total,\n"), TABLE_IDS),
    "second sheet": (workbook, TABLE_IDS),
    "Open-i": (open_i, ["X0", "X1", "X2"]),
    "MIMIC": (mimic, STUDY_IDS),
    "MIMIC, zip": (lambda: shutil.make_archive("a", "zip", mimic()), STUDY_IDS),
    "MIMIC, tar": (lambda: shutil.make_archive("a", "gztar", mimic()), STUDY_IDS),
    "table, zip": (lambda: shutil.make_archive("a", "zip", folder_of({"a.tsv": TSV})), TABLE_IDS),
}


@pytest.mark.parametrize("form", FORMS)
def test_label_and_add_read_it_alike(form, run):
    make, ids = FORMS[form]
    path = make()

    output = run("label", path, "--extractor", "lexicon").stdout
    labeled = pd.read_csv(io.StringIO(output), dtype=str, keep_default_na=False)
    assert labeled["report_id"].tolist() == ids
    assert labeled["pleural_effusion"].replace("", str(EMPTY)).astype(int).tolist() == EFFUSION_CELLS

    site = hilum.Workspace.init("site", extractor="lexicon")
    assert run("add", path, "-w", "site").returncode == 0
    added = site.labels()
    assert added["report_id"].tolist() == ids
    assert added["pleural_effusion"].fillna(EMPTY).tolist() == EFFUSION_CELLS


def read_piped(monkeypatch, piped):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(piped.encode())))
    return read_reports(Path("-"))


@pytest.mark.parametrize(("piped", "texts"), [
    (CSV, TEXTS),
    (TABLE.to_json(orient="records", lines=True), TEXTS),
    ('"Mass."\n"Clear."\n', ["Mass.", "Clear."]),
    ("text\nMass.\nClear.\n", ["Mass.", "Clear."]),
    ("No mass, no effusion.\n", ["No mass, no effusion."]),
    ("FINDINGS: No\nmass.\nIMPRESSION: Normal.", ["FINDINGS: No\nmass.\nIMPRESSION: Normal."]),
])  # fmt: skip
def test_standard_input(monkeypatch, piped, texts):
    assert read_piped(monkeypatch, piped)["text"].tolist() == texts


@pytest.mark.parametrize(("piped", "cause"), [("No mass.\nNo effusion.\n", "one report or many"), ("", "is empty")])
def test_standard_input_that_is_refused(monkeypatch, piped, cause):
    with pytest.raises(InputError, match=cause):
        read_piped(monkeypatch, piped)


def test_the_chexpert_labelers_own_layout(run):
    path = written("a.csv", '"No edema. Possible pneumonia."\n')
    header, row = run("label", path, "--layout", "chexpert").stdout.splitlines()
    assert header.startswith(
        "Reports,No Finding,Enlarged Cardiomediastinum,Cardiomegaly,Lung Lesion,Lung Opacity,Edema,"
    )
    assert row == "No edema. Possible pneumonia.,,,,,,0.0,,-1.0,,,,,,"


def zip_bomb(name):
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


def xml_bomb():
    """Each entity is ten of the one before, so that the last expands to a billion."""
    entities = '<!ENTITY e0 "ha">'
    for level in range(9):
        ten_references = f"&e{level};" * 10
        entities += f'<!ENTITY e{level + 1} "{ten_references}">'
    return written("a.xml", f"<!DOCTYPE a [{entities}]><a>&e9;</a>")


@pytest.mark.parametrize(("make", "cause"), [
    pytest.param(lambda: zip_bomb("a.zip"), "more than 100 times its size", marks=pytest.mark.slow),
    pytest.param(lambda: zip_bomb("a.xlsx"), "more than 100 times its size", marks=pytest.mark.slow),
    (tar_that_claims_much, "more than 100 times its size"),
    (xml_bomb, "not a valid .xml"),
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
