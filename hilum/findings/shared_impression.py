"""An impression that sums up this film and another examination gives only what can be told to be the film's."""

from collections.abc import Sequence
from typing import NamedTuple

from hilum.extraction import Certainty, Extraction
from hilum.findings.finding import Finding
from hilum.ontology import Concept, Kind, Ontology
from hilum.reports.parsing import Sentence

Stated = tuple[Sentence, Finding]


class Attributed(NamedTuple):
    of_film: list[Stated]
    undecided: list[Finding]  # abnormalities that either examination may show


def as_of_its_own_exam(sentence: Extraction) -> Extraction:
    """The name that opens it, as in "CT abdomen:", neither places its findings nor makes them hypothetical."""
    end_of_name = sentence.text.find(":")
    relations = [each for each in sentence.relations if sentence.entities[each.source].start > end_of_name]
    entities = [
        entity._replace(certainty=Certainty.UNCERTAIN) if entity.certainty is Certainty.HYPOTHETICAL else entity
        for entity in sentence.entities
    ]
    return sentence._replace(entities=tuple(entities), relations=tuple(relations))


def attribute(findings: Sequence[Stated], of_other_exam: Sequence[Finding], ontology: Ontology) -> Attributed:
    """Sort a shared impression's findings by what each examination's own findings say."""
    on_film = _abnormalities([finding for sentence, finding in findings if not sentence.is_shared], ontology)
    on_other = _abnormalities(of_other_exam, ontology)
    only_on_other = on_other - ontology.above(*on_film)
    attributed = Attributed([], [])
    for sentence, finding in findings:
        if not sentence.is_shared:
            attributed.of_film.append((sentence, finding))
            continue
        named = _abnormalities([finding], ontology)
        if finding.link.is_vague or named <= ontology.above(*on_film, *on_other):
            continue  # it adds nothing to the findings, which also give each examination's own side and size
        # A diagnosis, such as pneumonia, belongs to the examination that found something in the same organ.
        fits_film = not _groups(named, ontology).isdisjoint(_groups(on_film, ontology))
        fits_other = not _groups(named, ontology).isdisjoint(_groups(only_on_other, ontology))
        if fits_film and not fits_other:
            attributed.of_film.append((sentence, finding))
        elif fits_film or not fits_other:
            attributed.undecided.append(finding)
    return attributed


def _abnormalities(findings: Sequence[Finding], ontology: Ontology) -> set[Concept]:
    abnormality = ontology.concepts[Kind.DISORDER, "abnormality"]
    asserted = [finding for finding in findings if finding.certainty is not Certainty.ABSENT]
    disorders = {disorder for finding in asserted for disorder in finding.link.disorders}
    disorders.discard(ontology.concepts[Kind.DISORDER, "unclassified"])
    return {disorder for disorder in disorders if abnormality in ontology.above(disorder)}


def _groups(disorders: set[Concept], ontology: Ontology) -> set[Concept]:
    """The broadest kinds that they are of, such as an abnormality of the lung or of the pleura."""
    abnormality = ontology.concepts[Kind.DISORDER, "abnormality"]
    return {group for group in ontology.above(*disorders) if abnormality in group.parents}
