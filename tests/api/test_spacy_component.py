"""`nlp.add_pipe("hilum")`."""

import os
import pickle
import subprocess
import sys
import tomllib

import pandas as pd
import pytest
from conftest import EXAMPLES, ROOT

import hilum
from hilum.labeling import Labeler

pytestmark = pytest.mark.slow  # importing spaCy takes seconds

TEXTS = [
    "No pneumothorax. Effusions, large on the right and small on the left.",
    "",
    "<p>Possible 9 mm <b>nodule</b>.</p>",
    "Kein Nachweis eines Pleuraergusses. Das Herz ist normal groß.",
]
IN_TWO_PROCESSES = """
import multiprocessing, sys, spacy
import hilum.api.spacy_factory

multiprocessing.set_start_method(sys.argv[1])
nlp = spacy.blank("en")
nlp.add_pipe("hilum")
texts = sys.argv[2:] * 2

def results(docs):
    groups = [(doc, doc.spans["hilum"]) for doc in docs]  # a group does not keep its Doc alive
    return [(group.attrs, [(span.id_, span.label_, span.text) for span in group]) for _, group in groups]

in_one = results(nlp.pipe(texts))  # first, so that the children inherit a graph that is open
assert results(nlp.pipe(texts, n_process=2, batch_size=2)) == in_one
"""
BY_ENTRY_POINT = """
import sys, spacy
nlp = spacy.blank("en")
assert "hilum.api.spacy_factory" in sys.modules and "hilum.labeling" not in sys.modules
nlp.add_pipe("hilum")
assert nlp("Effusion.").spans["hilum"]
"""


@pytest.fixture(scope="module")
def spacy():
    import spacy

    import hilum.api.spacy_factory  # noqa: F401, as the entry point does once hilum is installed

    return spacy


def pipeline(spacy, **config):
    nlp = spacy.blank("en")
    nlp.add_pipe("hilum", config=config)
    return nlp


def results(doc):
    group = doc.spans["hilum"]
    return group.attrs, [(span.id_, span.label_, span.text) for span in group]


def test_each_span_leads_to_its_finding(spacy):
    doc = pipeline(spacy, extractor="lexicon")(TEXTS[0])
    group = doc.spans["hilum"]
    assert [span.label_ for span in group] == ["pneumothorax", "pleural_effusion", "pleural_effusion"]
    findings = [group.attrs["findings"][span.id_] for span in group]
    assert [span.text for span in group] == [finding["text"] for finding in findings]
    assert [(finding["certainty"], finding["side"], finding["grade"]) for finding in findings] == [
        ("absent", None, None),
        ("present", "right", "severe"),
        ("present", "left", "mild"),
    ]


@pytest.mark.parametrize("config", [{}, {"labels": "chexpert", "extractor": "lexicon", "sections": ["impression"]}])
def test_the_cells_and_statuses_are_those_of_label(spacy, config):
    texts = TEXTS + pd.read_csv(EXAMPLES)["text"].head(40).tolist()
    docs = list(pipeline(spacy, **config).pipe(texts, batch_size=16))
    matrix = hilum.label(texts, **config)
    cells = pd.DataFrame([doc.spans["hilum"].attrs["cells"] for doc in docs], dtype="Int8")
    pd.testing.assert_frame_equal(cells, matrix.drop(columns="report_id"))
    statuses = [matrix.attrs["flagged"].get(report_id, "read") for report_id in matrix["report_id"]]
    assert [doc.spans["hilum"].attrs["status"] for doc in docs] == statuses


def test_a_batch_is_labelled_in_one_call(spacy, monkeypatch):
    sizes = []
    label = Labeler.label

    def counting(labeler, reports, label_set):
        sizes.append(len(reports))
        return label(labeler, reports, label_set)

    monkeypatch.setattr(Labeler, "label", counting)
    list(pipeline(spacy).pipe(["Effusion."] * 5, batch_size=3))
    assert sizes == [3, 2]


def test_the_results_are_saved_with_the_doc(spacy):
    docs = list(pipeline(spacy).pipe(TEXTS))
    expected = [results(doc) for doc in docs]
    copies = [spacy.tokens.Doc(spacy.Vocab()).from_bytes(doc.to_bytes()) for doc in docs]
    assert [results(doc) for doc in copies] == expected
    stored = spacy.tokens.DocBin().from_bytes(spacy.tokens.DocBin(docs=docs).to_bytes())
    assert [results(doc) for doc in stored.get_docs(spacy.Vocab())] == expected


def test_the_pipeline_can_be_saved_and_pickled(spacy, tmp_path):
    nlp = pipeline(spacy, labels="nih14")
    expected = results(nlp(TEXTS[0]))
    nlp.to_disk(tmp_path)
    for copy in (spacy.load(tmp_path), pickle.loads(pickle.dumps(nlp))):
        assert results(copy(TEXTS[0])) == expected


def test_a_workspace_gives_its_labels(spacy, site):
    (site.path / "labels" / "own").mkdir(parents=True)
    (site.path / "labels" / "own" / "anything.cypher").write_text("MATCH (f:Finding) RETURN f.id AS finding")
    doc = pipeline(spacy, workspace=str(site.path), labels="own")("Effusion.")
    assert doc.spans["hilum"].attrs["cells"] == {"anything": 1}


@pytest.mark.parametrize("query", [
    "MATCH (r:Report)-[:FOLLOWS]->(:Report) RETURN r.id AS report, 1 AS value",
    "MATCH (r:Report), (other:Report) WHERE r.id < other.id RETURN r.id AS report, 1 AS value",
])  # fmt: skip
def test_a_label_that_looks_past_its_report_is_refused(spacy, site, query):
    (site.path / "labels" / "own").mkdir(parents=True)
    (site.path / "labels" / "own" / "later.cypher").write_text(query)
    with pytest.raises(hilum.HilumError, match=r"later\.cypher looks past its own report"):
        pipeline(spacy, workspace=str(site.path), labels="own")


@pytest.mark.parametrize("config", [{"labels": "chexbert"}, {"extractor": "lexikon"}, {"exams": "anny"}])
def test_a_wrong_setting_is_refused_when_the_pipe_is_added(spacy, config):
    with pytest.raises(hilum.HilumError, match="Did you mean"):
        pipeline(spacy, **config)


@pytest.mark.parametrize("start_method", ["fork", "spawn"])
@pytest.mark.longest
def test_two_processes_give_what_one_does(start_method):
    subprocess.run([sys.executable, "-c", IN_TWO_PROCESSES, start_method, *TEXTS], check=True, cwd=ROOT, timeout=300)


def test_the_entry_point_adds_the_factory_and_loads_little(tmp_path):
    """It is read from pyproject.toml, since the installed copy's metadata may be older."""
    entry_points = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["entry-points"]["spacy_factories"]
    metadata = tmp_path / "hilum-0.dist-info"
    metadata.mkdir()
    (metadata / "METADATA").write_text("Name: hilum\nVersion: 0\n")
    (metadata / "entry_points.txt").write_text(f"[spacy_factories]\nhilum = {entry_points['hilum']}\n")
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    subprocess.run([sys.executable, "-c", BY_ENTRY_POINT], check=True, cwd=ROOT, env=environment)


def test_plain_hilum_never_imports_spacy():
    program = (
        "import sys, hilum, hilum.cli; "
        "hilum.label('Edema.'), hilum.explain('Edema.'), hilum.findings('Edema.'); assert 'spacy' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", program], check=True, cwd=ROOT)
