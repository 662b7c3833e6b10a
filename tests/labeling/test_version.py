"""A workspace builds its graph again when findings can have changed, and only then."""

import hashlib
from pathlib import Path

import numpy as np
import pandas as pd
from conftest import DATA

from hilum.extraction import Certainty, EntityType
from hilum.files.digests import digest
from hilum.labeling import Labeler
from hilum.labeling.version import BEHAVIOUR
from hilum.reports import read_reports
from hilum.workspace.batches import Batch

TEXT_COLUMNS = ["text", "present", "denied", "near_miss"]
TAG_COUNT = 1 + 2 * len(EntityType)
LARGEST_SCORE = 40  # at which the small network is sure of some sentences, and leaves others to the large one
OUTSIDE_BONUS = 40  # for the tag of a word that is in no entity, as most words are


class StandInNetwork:
    """Takes the place of an ONNX session, whose arithmetic differs a little from one CPU to another.

    Its scores are drawn from a hash of the sentence's word pieces. They mean nothing, but they are the same
    everywhere, and they go through all of the BERT's decoding.
    """

    def __init__(self, path, *arguments, **options):
        self._name = Path(path).name

    def run(self, outputs, inputs):
        sentence_count, width = inputs["firsts"].shape
        scores = {
            "tags": np.zeros((sentence_count, width, TAG_COUNT), np.float32),
            "certainties": np.zeros((sentence_count, width, len(Certainty)), np.float32),
            "relations": np.zeros((sentence_count, width, width), np.float32),
        }
        for row in range(sentence_count):
            words = np.count_nonzero(inputs["firsts"][row])  # the rest is padding
            seed = f"{self._name} {inputs['pieces'][row].tolist()}"
            scores["tags"][row, :words] = scores_from(f"tags {seed}", words, TAG_COUNT)
            scores["certainties"][row, :words] = scores_from(f"certainties {seed}", words, len(Certainty))
            scores["relations"][row, :words, :words] = scores_from(f"relations {seed}", words, words)
        scores["tags"][..., 0] += OUTSIDE_BONUS
        return [scores[name] for name in outputs]


def scores_from(seed, rows, columns):
    content = hashlib.shake_128(seed.encode()).digest(4 * rows * columns)
    from_minus_one_to_one = np.frombuffer(content, "<i4") / 2**31
    return LARGEST_SCORE * from_minus_one_to_one.reshape(rows, columns)


def case_texts():
    texts = set()
    for path in DATA.glob("*.csv"):
        cases = pd.read_csv(path, dtype=str, keep_default_na=False)
        for column in cases.columns.intersection(TEXT_COLUMNS):
            texts.update(cases[column])
    return sorted(texts)


def digest_of_linked_tables(reports, labeler):
    tables = Batch.extract(reports, labeler, ontology_key="").link(labeler)
    assert len(tables["Finding"]) > len(reports) / 2
    rows = []
    for table in tables.values():
        rows += [repr(row) for row in table.to_pylist()]
    return digest(*sorted(rows))


def test_the_behaviour_constant_is_what_the_code_makes_of_the_cases(linker, monkeypatch):
    monkeypatch.setattr("hilum.extraction.bert.runtime.open_session", StandInNetwork)
    reports = read_reports(case_texts())
    by_lexicon = digest_of_linked_tables(reports, Labeler(linker, extractor="lexicon"))
    by_bert = digest_of_linked_tables(reports, Labeler(linker, extractor="bert"))
    behaviour = f"{by_lexicon}-{by_bert}"
    assert behaviour == BEHAVIOUR, (
        "The findings of the cases in tests/data/ have changed. If you changed the cases, or meant to change the "
        f'findings, set BEHAVIOUR = "{behaviour}" in hilum/labeling/version.py. Workspaces then rebuild their graphs.'
    )


def graph_file_of(workspace):
    """Its name and the time of its writing, once a query has brought it up to date."""
    workspace.query("MATCH (r:Report) RETURN count(r) AS reports")
    (path,) = workspace.storage.folder.index.glob("*.lbug")
    return path.name, path.stat().st_mtime_ns


def test_comments_and_spacing_in_the_sites_turtle_keep_the_graph_file(site):
    turtle = site.path / "ontology" / "site.ttl"
    before = graph_file_of(site)
    spaced = turtle.read_text().replace("@prefix ", "\n@prefix \t ")
    turtle.write_text(f'# A remark, with a "quotation".\n{spaced}\n\n')
    assert graph_file_of(site) == before


def test_a_new_term_in_the_sites_turtle_builds_another_graph_file(site):
    turtle = site.path / "ontology" / "site.ttl"
    old_name, _ = graph_file_of(site)
    turtle.write_text(turtle.read_text() + ':pneumothorax skos:altLabel "snowdrift sign" .\n')
    new_name, _ = graph_file_of(site)
    assert new_name != old_name
