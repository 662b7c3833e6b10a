import json
import subprocess
import sys
from pathlib import Path

import pandas as pd
import pytest
from conftest import EXAMPLES

from hilum.errors import InputError
from hilum.files import replacing


def test_labels_go_to_standard_output_and_the_summary_to_standard_error(run):
    Path("r.csv").write_text("Accession,Report\n007,Small left effusion.\n8,\n9,Guten Morgen.\n")
    result = run("label", "r.csv", "--labels", "nih14")
    assert result.stdout.splitlines()[1:] == ["007,,,1" + "," * 11, "8" + "," * 14, "9" + "," * 14]
    assert "(empty): 1 (8)" in result.stderr
    assert "Not in English (other_language): 1 (9)" in result.stderr


def test_every_output_is_written(run):
    assert run("label", EXAMPLES, "-o", "l.parquet", "--evidence", "e.csv", "--radgraph", "g.json").returncode == 0
    assert pd.read_parquet("l.parquet").shape == (300, 24)
    assert ",".join(pd.read_csv("e.csv")) == (
        "report_id,label,value,text,sentence,section,start,end,side,size_mm,change,"
        "site,grade,previous_size_mm,tip_site,tip_distance_mm,cue"
    )
    for report in json.loads(Path("g.json").read_text()).values():
        words = report["text"].split()
        for entity in report["entities"].values():
            assert words[entity["start_ix"] : entity["end_ix"] + 1] == entity["tokens"].split()


@pytest.mark.parametrize(("arguments", "message"), [
    (["missing.csv"], "missing.csv does not exist"),
    (["r.csv", "-o", "r.csv"], "already an input"),
    (["r.csv", "-o", "x.csv", "--evidence", "x.csv"], "already an input or an output"),
    (["r.csv", "-o", "x.doc"], "ends in .csv"),
    (["r.csv", "-o", "nowhere/x.csv"], "folder nowhere does not exist"),
    (["r.csv", "r.csv"], "is in both"),
    (["r.csv", "--labels", "chexbert"], "Did you mean 'chexpert'"),
    (["r.csv", "--extractor", "lexikon"], "Did you mean 'lexicon'"),
    (["r.csv", "--text-column", "txet"], "Did you mean 'text'"),
    (["r.csv", "--model", "."], "not a model"),
])  # fmt: skip
def test_bad_input_gets_one_message_and_writes_nothing(run, arguments, message):
    Path("r.csv").write_text("id,text\n1,Clear lungs.\n")
    result = run("label", *arguments)
    assert result.returncode == 1
    assert message in result.stderr
    assert {path.name: path.read_text() for path in Path().iterdir()} == {"r.csv": "id,text\n1,Clear lungs.\n"}


def test_a_failed_write_leaves_the_old_file(tmp_path):
    (tmp_path / "out.csv").write_text("old")
    with pytest.raises(InputError, match="No space left"), replacing(tmp_path / "out.csv") as draft:
        draft.write_text("half")
        raise OSError(28, "No space left on device")
    assert {path.name: path.read_text() for path in tmp_path.iterdir()} == {"out.csv": "old"}


@pytest.mark.slow
def test_labeling_needs_neither_torch_nor_the_network():
    program = """
import sys
sys.modules.update(torch=None, transformers=None, onnx=None)
def refuse_network(event, _):
    if event in ("socket.connect", "socket.getaddrinfo"):
        sys.exit(event)
sys.addaudithook(refuse_network)
import hilum
print(hilum.label("Cardiomegaly.")["cardiomegaly"].item())
"""
    assert subprocess.run([sys.executable, "-c", program], capture_output=True, text=True).stdout == "1\n"
