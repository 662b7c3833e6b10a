import shutil

import pandas as pd
import pytest

from hilum.errors import OntologyError
from hilum.labeling import Labeller, load_label_set
from hilum.ontology import SHIPPED, Kind, Linker, as_turtle, load_ontology, size_in_mm
from hilum.reports import read_reports

PREFIXES = "".join(line for line in (SHIPPED / "lungs.ttl").open() if line.startswith("@prefix"))


def with_site(folder, turtle):
    (folder / "site.ttl").write_text(PREFIXES + turtle)
    return load_ontology([SHIPPED, folder])


def cells(ontology, text, labels, extractor):
    matrix = Labeller(Linker(ontology), extractor=extractor).label(read_reports(text), load_label_set(labels)).labels
    return {name: cell for name, cell in matrix.iloc[0, 1:].items() if not pd.isna(cell)}


def test_moving_a_disorder_in_the_turtle_file_changes_the_labels(tmp_path, extractor):
    edited = shutil.copytree(SHIPPED, tmp_path / "ontology")
    turtle = (edited / "pleura.ttl").read_text()
    moved = turtle.replace(
        '"Hemothorax" ; skos:broader :pleural_effusion', '"Hemothorax" ; skos:broader :pleural_thickening'
    )
    (edited / "pleura.ttl").write_text(moved)
    assert cells(load_ontology(), "Left hemothorax.", "zhang2023", extractor) == {"pleural_effusion": 1}
    assert cells(load_ontology([edited]), "Left hemothorax.", "zhang2023", extractor) == {"pleural_thickening": 1}


@pytest.mark.parametrize("term", ["zorblax", "snowdrift sign"])
@pytest.mark.parametrize(("wording", "cell"), [("There is a small left {}.", 1), ("No {}.", 0), ("Possible {}.", -1)])
def test_a_new_term_works_with_no_retraining(tmp_path, extractor, term, wording, cell):
    ontology = with_site(tmp_path, f':pneumothorax skos:altLabel "{term}" .')
    assert cells(ontology, wording.format(term), "nih14", extractor) == {"Pneumothorax": cell}


def test_a_site_replaces_a_parent_and_removes_a_term(tmp_path):
    ontology = with_site(tmp_path, ':hemothorax skos:broader :pleural_abnormality . :pneumothorax hl:notLabel "PTX" .')
    assert [up.id for up in ontology.concepts[Kind.DISORDER, "hemothorax"].parents] == ["pleural_abnormality"]
    assert "ptx" not in ontology.concepts[Kind.DISORDER, "pneumothorax"].terms


@pytest.mark.parametrize(("turtle", "message"), [
    (":pleural_effusion skos:broader :hemothorax .", "cycle: .*hemothorax"),
    (":hemothorax skos:broader :pleural_efusion .", "no disorder. Did you mean 'pleural_effusion'"),
    (":hemothorax skos:broader a:pleura .", "which is no disorder"),
    (':pneumothorx skos:altLabel "x" .', "must be declared.*Did you mean 'pneumothorax'"),
    (':pneumothorax skos:altlabel "x" .', "Did you mean 'altLabel'"),
    (':pneumothorax hl:notLabel "ptz" .', "no term 'ptz'"),
    (':scoliosis skos:altLabel "PTX" .', "'ptx' names both"),
    ('f:nodule skos:altLabel "infiltrate" .', "'infiltrate' names both"),
    ('m:left skos:altLabel "right" .', "'right' names both"),
    (":pneumothorax skos:altLabel", "not valid Turtle"),
])  # fmt: skip
def test_an_unsound_ontology_is_refused(tmp_path, turtle, message):
    with pytest.raises(OntologyError, match=message):
        with_site(tmp_path, turtle)


def test_every_fault_is_reported_at_once(tmp_path):
    with pytest.raises(OntologyError) as error:
        with_site(
            tmp_path, ':lung_abnormality skos:broader :cavity . :hernia skos:broader :x . :copd skos:altLabel "ptx" .'
        )
    assert all(word in str(error.value) for word in ("cycle", "hernia", "ptx"))


def test_a_word_may_name_two_features_that_their_sites_tell_apart(linker):
    def disorders(feature, *context):
        return [disorder.id for disorder in linker.compose(*linker.read(feature, context)).disorders]

    assert disorders("high", "hemidiaphragm") == ["elevated_diaphragm"]
    assert disorders("high", "lung volumes") == ["hyperinflation"]
    assert disorders("calcification", "aortic arch") == ["aortic_arch_calcification"]
    assert disorders("effusion") == ["pleural_effusion"]
    assert disorders("flattened", "trachea") == ["unclassified"]


@pytest.mark.parametrize(("written", "concept"), [
    ("pnuemothorax", "pneumothorax"), ("oedema", "edema"),
    ("Opacities", "opacity"), ("fracutres", "fracture"),("atelactasis", "atelectasis"),
    ("edmea", "edema"), ("infusion", None), ("injection", None), ("module", None), ("marked", "severe"),
])  # fmt: skip
def test_terms_survive_inflection_and_typos_but_other_words_are_no_terms(linker, written, concept):
    assert [term[0].id for term in linker.lexicon.concepts_in(written)] == ([concept] if concept else [])


@pytest.mark.parametrize(
    ("text", "size"), [("3.5 cm", 35), ("11×7mm", 11), ("8 mm x 1.2 cm", 12), ("2,5-cm", 25), ("T8", None)]
)
def test_sizes(text, size):
    assert size_in_mm(text) == size


def test_the_export_is_the_same_ontology(tmp_path):
    (tmp_path / "all.ttl").write_text(as_turtle())

    def facts(ontology):
        return {key: (c.terms, len(c.patterns), [p.id for p in c.parents]) for key, c in ontology.concepts.items()}

    assert facts(load_ontology([tmp_path])) == facts(load_ontology())
