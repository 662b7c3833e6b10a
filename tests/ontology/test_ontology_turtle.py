"""Turtle files are read, layered and checked, and an edit to them changes the labels."""

import shutil

import pandas as pd
import pytest

from hilum.errors import OntologyError
from hilum.labeling import Labeler, load_label_set
from hilum.ontology import SHIPPED, Kind, Linker, as_turtle, load_ontology
from hilum.reports import read_reports

SHIPPED_LINES = (SHIPPED / "lungs.ttl").read_text().splitlines(keepends=True)
PREFIXES = "".join(line for line in SHIPPED_LINES if line.startswith("@prefix"))


def load_with_layer(folder, turtle):
    """The shipped ontology, with a site's own Turtle over it."""
    (folder / "site.ttl").write_text(PREFIXES + turtle)
    return load_ontology([SHIPPED, folder])


def filled_cells(ontology, text, label_set, extractor):
    labeler = Labeler(Linker(ontology), extractor=extractor)
    labels = labeler.label(read_reports(text), load_label_set(label_set)).labels
    cells = labels.drop(columns="report_id").iloc[0]
    return {name: cell for name, cell in cells.items() if not pd.isna(cell)}


def test_moving_a_disorder_in_the_turtle_file_changes_the_labels(tmp_path, extractor):
    edited = shutil.copytree(SHIPPED, tmp_path / "ontology")
    turtle = (edited / "pleura.ttl").read_text()
    moved = turtle.replace(
        '"Hemothorax" ; skos:broader :pleural_effusion', '"Hemothorax" ; skos:broader :pleural_thickening'
    )
    (edited / "pleura.ttl").write_text(moved)
    text = "Left hemothorax."
    assert filled_cells(load_ontology(), text, "zhang2023", extractor) == {"pleural_effusion": 1}
    assert filled_cells(load_ontology([edited]), text, "zhang2023", extractor) == {"pleural_thickening": 1}


@pytest.mark.parametrize("term", ["zorblax", "snowdrift sign"])
@pytest.mark.parametrize(("wording", "cell"), [("There is a small left {}.", 1), ("No {}.", 0), ("Possible {}.", -1)])
def test_a_new_term_works_with_no_retraining(tmp_path, extractor, term, wording, cell):
    ontology = load_with_layer(tmp_path, f':pneumothorax skos:altLabel "{term}" .')
    assert filled_cells(ontology, wording.format(term), "nih14", extractor) == {"Pneumothorax": cell}


def test_a_site_replaces_a_parent_and_removes_a_term(tmp_path):
    turtle = ':hemothorax skos:broader :pleural_abnormality . :pneumothorax hl:notLabel "PTX" .'
    ontology = load_with_layer(tmp_path, turtle)
    hemothorax = ontology.concepts[Kind.DISORDER, "hemothorax"]
    assert [parent.id for parent in hemothorax.parents] == ["pleural_abnormality"]
    assert "ptx" not in ontology.concepts[Kind.DISORDER, "pneumothorax"].terms


@pytest.mark.parametrize("term", ["PTX", "pneumothorax"])
def test_a_sites_term_beats_a_shipped_one(tmp_path, term):
    ontology = load_with_layer(tmp_path, f':scoliosis skos:altLabel "{term}" .')
    assert filled_cells(ontology, f"Small {term}.", "zhang2023", "lexicon") == {"scoliosis": 1}


def test_removing_a_term_that_has_moved_to_another_concept_is_harmless(tmp_path):
    ontology = load_with_layer(tmp_path, ':surgical_material hl:notLabel "stent" .')
    assert "stent" in map(str.lower, ontology.concepts[Kind.DISORDER, "stent"].terms)


def test_a_decision_on_an_unknown_phrase_holds_once_the_phrase_is_a_term(tmp_path):
    excluded = '[] a hl:Review ; hl:order 1 ; hl:phrase "PTX" ; hl:from :unclassified .'
    assert filled_cells(load_with_layer(tmp_path, excluded), "PTX. Hernia.", "nih14", "lexicon") == {"Hernia": 1}
    added_back = '[] a hl:Review ; hl:order 2 ; hl:phrase "PTX" ; hl:to :pneumothorax .'
    ontology = load_with_layer(tmp_path, excluded + added_back)
    assert filled_cells(ontology, "PTX.", "nih14", "lexicon") == {"Pneumothorax": 1}


@pytest.mark.parametrize(("turtle", "message"), [
    (":pleural_effusion skos:broader :hemothorax .", "cycle: .*hemothorax"),
    (":hemothorax skos:broader :pleural_efusion .", "not a known disorder. Did you mean 'pleural_effusion'"),
    (":hemothorax skos:broader a:pleura .", "which is not a known disorder"),
    (':pneumothorx skos:altLabel "x" .', "must be declared.*Did you mean 'pneumothorax'"),
    (':pneumothorax skos:altlabel "x" .', "Did you mean 'altLabel'"),
    (':pneumothorax hl:notLabel "ptz" .', "no term 'ptz'"),
    (':scoliosis skos:altLabel "zorb" . :hernia skos:altLabel "Zorb" .', "'zorb' names both"),
    ('f:nodule skos:altLabel "zorb" . f:opacity skos:altLabel "zorb" .', "'zorb' names both"),
    ('m:left skos:altLabel "right" .', "'right' names both"),
    (":pneumothorax skos:altLabel", "not valid Turtle"),
])  # fmt: skip
def test_an_unsound_ontology_is_refused(tmp_path, turtle, message):
    with pytest.raises(OntologyError, match=message):
        load_with_layer(tmp_path, turtle)


def test_every_fault_is_reported_at_once(tmp_path):
    turtle = ':lung_abnormality skos:broader :cavity . :hernia skos:broader :x . m:left skos:altLabel "right" .'
    with pytest.raises(OntologyError) as error:
        load_with_layer(tmp_path, turtle)
    assert all(word in str(error.value) for word in ("cycle", "hernia", "ptx"))


def facts_of(ontology):
    facts = {}
    for key, concept in ontology.concepts.items():
        parent_ids = [parent.id for parent in concept.parents]
        facts[key] = (concept.terms, len(concept.patterns), parent_ids)
    return facts


def test_the_export_is_the_same_ontology(tmp_path):
    (tmp_path / "all.ttl").write_text(as_turtle())
    assert facts_of(load_ontology([tmp_path])) == facts_of(load_ontology())
