"""The figures on curation in docs/accuracy.md.

python benchmarks/clustering.py OPENI

Hides a random fifth of the terms for findings that the reports use, from the lexicon and from the learnt linker's
training. A simulated radiologist then answers the first questions of the queue, with the cluster that each phrase had.
"""

import argparse
import shutil
import tempfile
from collections import Counter
from pathlib import Path

import pandas as pd
from hidden_terms import PARTS, Term, fifths_of_the_terms, hide, make_trainer, train_without
from openi import HELP, SECTIONS, read_openi

import hilum
from hilum.curation.questions import Question
from hilum.curation.snapshot import Snapshot
from hilum.ontology.changes import UNCLASSIFIED, Action

QUESTIONS = 50
MENTION = ["report", "feature", "context"]  # which identify one before and after
RADIOLOGIST = "simulated"
EMPTY = 9  # stands for an empty cell, so that two of those compare as equal


class Truth:
    """The workspace before any term is hidden."""

    def __init__(self, site: hilum.Workspace, labels: str) -> None:
        self.labels = labels
        self.cells = self.cells_of(site)
        mentions = site.curation.snapshot().mentions
        self._clusters = mentions.loc[mentions["cluster"] != UNCLASSIFIED, [*MENTION, "cluster"]]

    def cells_of(self, site: hilum.Workspace) -> pd.DataFrame:
        return site.curation.labeling(self.labels).labels.set_index("report_id").sort_index().fillna(EMPTY)

    def cluster_of(self, mentions: pd.DataFrame) -> str | None:
        """The one that most of these mentions had, or None if they were unknown then too."""
        clusters = mentions.drop(columns="cluster").merge(self._clusters)["cluster"]
        return None if clusters.empty else clusters.mode()[0]


def answer_the_queue(site: hilum.Workspace, terms: list[Term], truth: Truth) -> Counter[str]:
    """She answers the questions as they were first ranked, and skips those about terms that were never hidden."""
    curation = site.curation
    with_hidden_terms = truth.cells_of(site)
    questions = curation.vocabulary.questions(truth.labels)
    snapshot = curation.snapshot()
    right = {each: truth.cluster_of(snapshot.mentions_with(UNCLASSIFIED, each.phrases)) for each in questions}
    asked = [question for question in questions[:QUESTIONS] if right[question]]
    answers = [curation.prepared(question.answer(Action.MOVE, right[question])) for question in asked]
    for answer in answers:
        curation.consensus().propose(RADIOLOGIST, answer)
    was_lost = with_hidden_terms != truth.cells
    is_wrong = truth.cells_of(site) != truth.cells
    return Counter(outcome_of(term, snapshot, questions) for term in terms) + Counter(
        lost=was_lost.sum(axis=None),
        won_back=(was_lost & ~is_wrong).sum(axis=None),
        spoilt=(~was_lost & is_wrong).sum(axis=None),
        asked=len(asked),
        asked_and_offered=sum(right[question] in question.offers for question in asked),
    )


def outcome_of(term: Term, snapshot: Snapshot, questions: list[Question]) -> str:
    """What became of a hidden term's commonest phrase."""
    mentions = snapshot.mentions.merge(term.mentions[[*MENTION, "cluster"]].rename(columns={"cluster": "right"}))
    unknown = mentions[mentions["cluster"] == UNCLASSIFIED]
    if unknown.empty:
        return "never_unknown"
    phrase, right = unknown[["phrase", "right"]].value_counts().index[0]
    is_offered = any(phrase in question.phrases and right in question.offers for question in questions)
    return "offered" if is_offered else "missed"


def show(counts: Counter[str]) -> None:
    counts["unknown"] = counts["offered"] + counts["missed"]
    shares = {
        f"lost cells that the first {QUESTIONS} questions win back": ("won_back", "lost"),
        "those questions, if on hidden terms, that offer the right cluster": ("asked_and_offered", "asked"),
        "hidden terms, if they became unknown, that are offered the right cluster": ("offered", "unknown"),
    }
    for name, (part, whole) in shares.items():
        print(f"{name}: {counts[part]:,} of {counts[whole]:,} ({counts[part] / counts[whole]:.1%})")
    print(f"hidden terms that never became an unknown phrase: {counts['never_unknown']:,}")
    print(f"right cells that the answers spoil: {counts['spoilt']:,}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("openi", type=Path, help=HELP)
    parser.add_argument(
        "--draws", type=int, nargs="+", choices=range(PARTS), default=range(PARTS), help="the fifths to hide"
    )
    parser.add_argument("--labels", default="curated")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        whole = hilum.Workspace.init(Path(folder, "whole"))
        whole.add(read_openi(options.openi)[SECTIONS], own_patients=True)
        whole.reviewers.add(RADIOLOGIST)
        truth = Truth(whole, options.labels)
        trainer = make_trainer(whole.storage.site_ontology().linker)
        counts = Counter[str]()
        fifths = fifths_of_the_terms(whole, options.seed)
        for draw in options.draws:
            terms = fifths[draw]
            weights = Path(folder, f"{draw}.npz")
            train_without(terms, trainer, weights)
            site = hilum.Workspace(shutil.copytree(whole.path, Path(folder, str(draw))))
            hide(terms, site, weights)
            counts.update(answer_the_queue(site, terms, truth))
    show(counts)


if __name__ == "__main__":
    main()
