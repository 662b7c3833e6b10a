"""What the log of decisions adds up to: the proposals, their votes, and the round."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations

import pandas as pd

from hilum.ontology.changes import Change
from hilum.workspace.log import Entry
from hilum.workspace.term_decisions import decisions_in_force


class Standing(StrEnum):
    OPEN = "open"
    IN_FORCE = "in force"
    DROPPED = "dropped"
    UNDONE = "undone"


_STANDING_AFTER = {"settle": Standing.IN_FORCE, "drop": Standing.DROPPED, "undo": Standing.UNDONE}


@dataclass(slots=True, kw_only=True)
class Proposal:
    id: int
    change: Change
    topics: frozenset[str]  # two proposals that share one are rivals
    votes: dict[str, Entry] = field(default_factory=dict)  # each reviewer's latest
    history: list[Entry] = field(default_factory=list)
    standing: Standing = Standing.OPEN

    @property
    def last_entry(self) -> Entry:
        return self.history[-1]

    def voters(self, *, agreeing: bool) -> list[str]:
        return [who for who, vote in self.votes.items() if (vote.action != "disagree") == agreeing]


def is_disputed(case: Sequence[Proposal]) -> bool:
    """Whether a case of `Proposals.cases` has rival proposals, or a vote against its only one."""
    return len(case) > 1 or bool(case[0].voters(agreeing=False))


class Proposals:
    def __init__(self, entries: Sequence[Entry]) -> None:
        self.by_id: dict[int, Proposal] = {}
        self.round = 1
        self.skipped: set[tuple[str, str]] = set()  # reviewer and topic, in this round
        self._first_answers: dict[str, dict[str, tuple[int, bool]]] = {}  # by topic, then reviewer
        for entry in entries:
            self._apply(entry)
        self.in_force = [self.by_id[proposal_id] for proposal_id in decisions_in_force(entries)]

    def _apply(self, entry: Entry) -> None:
        match entry.action:
            case "skip":
                self.skipped.add((entry.who, entry.body["topic"]))
            case "close round":
                self.round += 1
                self.skipped = set()
            case "propose":
                change = Change.from_content(entry.body["content"])
                self.by_id[entry.id] = Proposal(id=entry.id, change=change, topics=frozenset(entry.body["topics"]))
                self._record_vote(self.by_id[entry.id], entry)
            case "agree" | "disagree":
                self._record_vote(self.by_id[entry.body["proposal"]], entry)
            case outcome:
                proposal = self.by_id[entry.body["proposal"]]
                proposal.history.append(entry)
                proposal.standing = _STANDING_AFTER[outcome]

    def _record_vote(self, proposal: Proposal, entry: Entry) -> None:
        proposal.history.append(entry)
        proposal.votes[entry.who] = entry
        answers = self._first_answers.setdefault(min(proposal.topics), {})
        answers.setdefault(entry.who, (proposal.id, entry.action != "disagree"))

    def open(self) -> list[Proposal]:
        return [proposal for proposal in self.by_id.values() if proposal.standing is Standing.OPEN]

    def closed(self) -> list[Proposal]:
        """Those in force, dropped or undone, the latest first."""
        closed = [proposal for proposal in self.by_id.values() if proposal.standing is not Standing.OPEN]
        return sorted(closed, key=lambda proposal: proposal.last_entry.id, reverse=True)

    def rivals(self, proposal: Proposal) -> list[Proposal]:
        return [other for other in self.open() if other is not proposal and other.topics & proposal.topics]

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
