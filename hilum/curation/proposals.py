"""What the log of decisions adds up to: the proposals, their votes, and the round."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations
from typing import Any, NamedTuple

import pandas as pd

from hilum.ontology import Ontology
from hilum.ontology.changes import Change
from hilum.review.cell_corrections import CORRECTION, CellCorrection
from hilum.workspace.log import Entry
from hilum.workspace.term_decisions import TERMS, proposals_in_force

# These two need no consensus, and are logged for the history.
SAVE_LABEL = "save label"
REMOVE_LABEL = "remove label"


class Standing(StrEnum):
    OPEN = "open"
    IN_FORCE = "in force"
    DROPPED = "dropped"
    UNDONE = "undone"


_STANDING_AFTER = {"settle": Standing.IN_FORCE, "drop": Standing.DROPPED, "undo": Standing.UNDONE}


class Undo(NamedTuple):
    """Take back a decision that is in force. This needs the same consensus as the decision did."""

    proposal: int
    decision: Change | CellCorrection

    def topics(self) -> list[str]:
        return [f"undo:{self.proposal}"]

    def describe(self, ontology: Ontology) -> str:
        return f"Undo the decision: {self.decision.describe(ontology)}"


Motion = Change | CellCorrection | Undo  # all that can be proposed


@dataclass(slots=True, kw_only=True, eq=False)
class Proposal:
    id: int
    change: Motion
    topics: frozenset[str]
    votes: dict[str, Entry] = field(default_factory=dict)  # each reviewer's latest
    history: list[Entry] = field(default_factory=list)
    standing: Standing = Standing.OPEN

    @property
    def last_entry(self) -> Entry:
        return self.history[-1]

    @property
    def settled_at(self) -> int:
        """The id of the entry that settled it, or 0."""
        return next((entry.id for entry in self.history if entry.action == "settle"), 0)

    def voters(self, *, agreeing: bool) -> list[str]:
        return [who for who, vote in self.votes.items() if (vote.action != "disagree") == agreeing]


def reports_of(motion: Motion) -> tuple[str, ...]:
    """Those that it names."""
    decision = motion.decision if isinstance(motion, Undo) else motion
    return decision.reports if isinstance(decision, CellCorrection) else ()


def body_of(motion: Motion) -> dict[str, Any]:
    """As a proposal's entry holds it."""
    if isinstance(motion, Undo):
        return {"proposal": motion.proposal}
    if isinstance(motion, CellCorrection):
        return motion.body()
    return {TERMS: motion.content(), "topics": sorted(motion.topics())}


def is_disputed(case: Sequence[Proposal]) -> bool:
    """Whether a case of `Proposals.cases` has rival proposals, or a vote against its only one."""
    return len(case) > 1 or bool(case[0].voters(agreeing=False))


class Proposals:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.by_id: dict[int, Proposal] = {}
        self.round = 1
        self.skipped: set[tuple[str, str]] = set()  # reviewer and topic, in this round
        self.label_files: list[Entry] = []
        self.last_entry = entries[-1].id if entries else 0
        self._first_answers: dict[str, dict[str, tuple[int, bool]]] = {}  # by topic, then reviewer
        for entry in entries:
            self._apply(entry)
        self.in_force = [self.by_id[entry.id] for entry in proposals_in_force(entries) if entry.id in self.by_id]

    def _apply(self, entry: Entry) -> None:
        """Erasing a patient can take away a proposal, and then its votes are passed over."""
        proposal = self.by_id.get(entry.body.get("proposal", 0))
        if entry.action == "skip":
            self.skipped.add((entry.who, entry.body["topic"]))
        elif entry.action == "close round":
            self.round += 1
            self.skipped = set()
        elif entry.action in (SAVE_LABEL, REMOVE_LABEL):
            self.label_files.append(entry)
        elif entry.action == "propose":
            self._record_proposal(entry)
        elif proposal and entry.action in _STANDING_AFTER:
            proposal.history.append(entry)
            proposal.standing = _STANDING_AFTER[entry.action]
        elif proposal and entry.action in ("agree", "disagree"):
            self._record_vote(proposal, entry)

    def _record_proposal(self, entry: Entry) -> None:
        motion = self._motion_in(entry.body)
        if motion and motion.topics():
            self.by_id[entry.id] = Proposal(id=entry.id, change=motion, topics=frozenset(motion.topics()))
            self._record_vote(self.by_id[entry.id], entry)

    def _motion_in(self, body: Mapping[str, Any]) -> Motion | None:
        if TERMS in body:
            return Change.from_content(body[TERMS])
        if CORRECTION in body:
            return CellCorrection.from_body(body)
        undone = self.by_id.get(body.get("proposal", 0))
        return Undo(undone.id, undone.change) if undone and not isinstance(undone.change, Undo) else None

    def _record_vote(self, proposal: Proposal, entry: Entry) -> None:
        proposal.history.append(entry)
        proposal.votes[entry.who] = entry
        answers = self._first_answers.setdefault(min(proposal.topics), {})
        answers.setdefault(entry.who, (proposal.id, entry.action != "disagree"))

    def open(self) -> list[Proposal]:
        return [proposal for proposal in self.by_id.values() if proposal.standing is Standing.OPEN]

    def decisions(self) -> list[Proposal]:
        """Those in force that have an effect of their own, which an undo has not."""
        return [proposal for proposal in self.in_force if not isinstance(proposal.change, Undo)]

    def changes(self) -> dict[int, Change]:
        """The changes to the terms that are in force, by proposal."""
        return {proposal.id: proposal.change for proposal in self.in_force if isinstance(proposal.change, Change)}

    def history(self) -> list[Proposal | Entry]:
        """The proposals that are in force, dropped or undone, and the labels saved or removed; the latest first."""
        by_time: dict[int, Proposal | Entry] = {entry.id: entry for entry in self.label_files}
        by_time |= {each.last_entry.id: each for each in self.by_id.values() if each.standing is not Standing.OPEN}
        return [by_time[entry_id] for entry_id in sorted(by_time, reverse=True)]

    def corrections(self) -> list[tuple[Proposal, CellCorrection]]:
        """Those that are in force or open, in the order in which they were proposed."""
        standing = sorted([*self.in_force, *self.open()], key=lambda proposal: proposal.id)
        return [(proposal, proposal.change) for proposal in standing if isinstance(proposal.change, CellCorrection)]

    def rivals(self, proposal: Proposal) -> list[Proposal]:
        """The other open proposals on its topics. A correction of some of another's reports is an exception to it."""
        others = [other for other in self.open() if other is not proposal]
        if isinstance(proposal.change, CellCorrection):
            return [other for other in others if other.topics == proposal.topics]
        return [other for other in others if other.topics & proposal.topics]

    def cases(self) -> list[list[Proposal]]:
        """The open proposals, each with its rivals."""
        cases: list[list[Proposal]] = []
        for proposal in self.open():
            if not any(proposal in case for case in cases):
                cases.append([proposal, *self.rivals(proposal)])
        return cases

    def waiting_for(self, reviewer: str) -> list[list[Proposal]]:
        return [case for case in self.cases() if any(reviewer not in proposal.votes for proposal in case)]

    def agreement(self) -> pd.DataFrame:
        """For each pair of reviewers, the cases that both answered, and those on which their first answers agreed."""
        shared = Counter[tuple[str, str]]()
        agreed = Counter[tuple[str, str]]()
        for answers in self._first_answers.values():
            for reviewer, colleague in combinations(sorted(answers), 2):
                shared[reviewer, colleague] += 1
                if answers[reviewer] == answers[colleague]:
                    agreed[reviewer, colleague] += 1
        rows = [(*pair, shared[pair], agreed[pair]) for pair in sorted(shared)]
        return pd.DataFrame(rows, columns=["reviewer", "colleague", "shared", "agreed"])
