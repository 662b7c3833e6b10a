"""Synonyms for a cluster. Each is a finding, and one that the cluster does not have yet."""

from collections.abc import Iterable
from typing import NamedTuple

from hilum.curation.growth import Corpus
from hilum.curation.questions import Question
from hilum.curation.snapshot import Snapshot
from hilum.findings.learnt_links import compose_target, is_guessable
from hilum.ontology import Concept, Linker
from hilum.ontology.changes import UNCLASSIFIED, Action, Change
from hilum.ontology.vectors import Wording, shipped_vectors

_LEAST_FIT = 0.8  # a question may offer a weaker guess, beside others


class Suggestion(NamedTuple):
    change: Change  # that would take it up
    reason: str


def from_questions(cluster: str, questions: Iterable[Question]) -> list[Suggestion]:
    """The unknown phrases whose only offer is this cluster."""
    nearest = [question for question in questions if question.offers == (cluster,) and question.fit >= _LEAST_FIT]
    return [Suggestion(question.answer(Action.MOVE, cluster), "near in meaning") for question in nearest]


def from_text(cluster: Concept, corpus: Corpus, snapshot: Snapshot, linker: Linker) -> list[Suggestion]:
    """Words that are used like its terms are mostly sites and adjectives, so each needs other evidence too.

    Either the learnt linker puts it in the cluster, or it shortens a term and the extractor took it for a finding.
    """
    members = snapshot.members
    terms = [*members.loc[members["cluster"] == cluster.id, "bare"], *linker.ontology.terms_of(cluster)]
    unknown_findings = set(members.loc[members["cluster"] == UNCLASSIFIED, "bare"])
    suggestions = []
    for phrase, reason in corpus.suggest(terms, linker)[["phrase", "reason"]].to_numpy():
        sentence = corpus.example(phrase)
        if is_guessable(linker, phrase):
            is_a_synonym = _is_linked_to(cluster, Wording(phrase, (), sentence), linker)
        else:
            is_a_synonym = phrase in unknown_findings and not reason.startswith("used like")
        if is_a_synonym:
            addition = Change(action=Action.ADD, target=cluster.id, phrases=(phrase,))
            suggestions.append(Suggestion(addition, reason))
    return suggestions


def _is_linked_to(cluster: Concept, wording: Wording, linker: Linker) -> bool:
    vectors = shipped_vectors()
    target, similarity = vectors.nearest(wording)
    link = compose_target(target, frozenset(), linker)
    return similarity >= vectors.threshold and link is not None and cluster in link.disorders
