"""Proposals take effect when a quorum agrees. What a proposal proposes is opaque here."""

from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from itertools import combinations
from typing import Any

import pandas as pd

from hilum.errors import InputError
from hilum.review.log import DecisionLog, Entry, Pen

Content = dict[str, Any]
MAX_COMMENT_CHARACTERS = 2_000


class Standing(StrEnum):
    OPEN = "open"
    IN_FORCE = "in force"
    DROPPED = "dropped"
    UNDONE = "undone"


@dataclass(slots=True, kw_only=True)
class Proposal:
    id: int
    content: Content
    topics: frozenset[str]  # two proposals that share one are rivals
    votes: dict[str, Entry]  # each reviewer's latest
    history: list[Entry] = field(default_factory=list)
    standing: Standing = Standing.OPEN

    @property
    def last_entry(self) -> Entry:
        return self.history[-1]

    def voters(self, *, agreeing: bool) -> list[str]:
        return [who for who, vote in self.votes.items() if (vote.action != "disagree") == agreeing]


@dataclass(slots=True)
class Ledger:
    """What the log adds up to."""

    proposals: dict[int, Proposal] = field(default_factory=dict)
    in_force: list[Proposal] = field(default_factory=list)  # in the order in which they were settled
    round: int = 1
    skipped: set[tuple[str, str]] = field(default_factory=set)  # reviewer and topic, in this round
    first_answers: dict[str, dict[str, object]] = field(default_factory=dict)  # by topic, then reviewer

    @classmethod
    def of(cls, entries: Iterable[Entry]) -> "Ledger":
        ledger = cls()
        for entry in entries:
            ledger._apply(entry)
        return ledger

    def _apply(self, entry: Entry) -> None:
        if entry.action == "skip":
            self.skipped.add((entry.who, entry.body["topic"]))
            return
        if entry.action == "close round":
            self.round, self.skipped = self.round + 1, set()
            return
        if entry.action == "propose":
            content, topics = entry.body["content"], frozenset(entry.body["topics"])
            new = Proposal(id=entry.id, content=content, topics=topics, votes={})
            self.proposals[entry.id] = new
        proposal = self.proposals[entry.body.get("proposal", entry.id)]
        proposal.history.append(entry)
        if entry.action in ("propose", "agree", "disagree"):
            proposal.votes[entry.who] = entry
            answer = (proposal.id, entry.action != "disagree")
            self.first_answers.setdefault(min(proposal.topics), {}).setdefault(entry.who, answer)
        else:
            outcomes = {"settle": Standing.IN_FORCE, "drop": Standing.DROPPED, "undo": Standing.UNDONE}
            proposal.standing = outcomes[entry.action]
            others = [own for own in self.in_force if own is not proposal]
            self.in_force = [*others, proposal] if entry.action == "settle" else others

    def open(self) -> list[Proposal]:
        return [proposal for proposal in self.proposals.values() if proposal.standing is Standing.OPEN]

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
        shared, agreed = Counter[tuple[str, str]](), Counter[tuple[str, str]]()
        for answers in self.first_answers.values():
            for one, other in combinations(sorted(answers), 2):
                shared[one, other] += 1
                agreed[one, other] += answers[one] == answers[other]
        rows = [(*pair, shared[pair], agreed[pair]) for pair in sorted(shared)]
        return pd.DataFrame(rows, columns=["reviewer", "colleague", "shared", "agreed"])


class Consensus:
    """`check` raises if the contents that would be in force do not hold together, and then nothing is logged."""

    def __init__(
        self, log: DecisionLog, reviewers: Collection[str], quorum: int, check: Callable[[list[Content]], object]
    ) -> None:
        self._log, self._reviewers, self._check = log, reviewers, check
        self.quorum = max(1, min(quorum, len(reviewers)))

    def propose(self, who: str, content: Content, topics: Iterable[str], why: str = "") -> Proposal:
        """Proposing what a colleague has already proposed is agreeing with it."""
        self._check_voice(who, why)
        with self._log.writing() as pen:
            ledger = Ledger.of(pen.entries())
            if same := next((proposal for proposal in ledger.open() if proposal.content == content), None):
                return self._vote(pen, who, same.id, "agree", why)
            if ledger.in_force and ledger.in_force[-1].content == content:  # a second click
                return ledger.in_force[-1]
            self._check([*(proposal.content for proposal in ledger.in_force), content])
            return self._count(pen, who, pen.append(who, "propose", why, content=content, topics=sorted(topics)))

    def vote(self, who: str, proposal_id: int, *, agree: bool, why: str = "") -> Proposal:
        self._check_voice(who, why)
        with self._log.writing() as pen:
            return self._vote(pen, who, proposal_id, "agree" if agree else "disagree", why)

    def undo(self, who: str, proposal_id: int, why: str = "") -> None:
        self._check_voice(who, why)
        with self._log.writing() as pen:
            in_force = Ledger.of(pen.entries()).in_force
            if not any(proposal.id == proposal_id for proposal in in_force):
                raise InputError("That decision is not in force. A colleague may just have undone it.")
            self._check([proposal.content for proposal in in_force if proposal.id != proposal_id])
            pen.append(who, "undo", why, proposal=proposal_id)

    def skip(self, who: str, topic: str) -> None:
        self._check_voice(who, "")
        with self._log.writing() as pen:
            pen.append(who, "skip", topic=topic)

    def close_round(self, who: str, number: int) -> None:
        self._check_voice(who, "")
        with self._log.writing() as pen:
            if Ledger.of(pen.entries()).round == number:
                pen.append(who, "close round")

    def _check_voice(self, who: str, why: str) -> None:
        if who not in self._reviewers:
            raise InputError(f"'{who}' is no reviewer here. Add one with `hilum reviewers add NAME`.")
        if len(why) > MAX_COMMENT_CHARACTERS:
            raise InputError(f"The comment is longer than {MAX_COMMENT_CHARACTERS:,} characters. Shorten it.")

    def _vote(self, pen: Pen, who: str, proposal_id: int, action: str, why: str) -> Proposal:
        proposal = Ledger.of(pen.entries()).proposals.get(proposal_id)
        if not proposal:
            raise InputError(f"There is no proposal {proposal_id}.")
        # A vote that arrives just after the matter closed is kept, with its comment, and changes nothing.
        pen.append(who, action, why, proposal=proposal_id)
        return self._count(pen, who, proposal_id) if proposal.standing is Standing.OPEN else proposal

    def _count(self, pen: Pen, who: str, proposal_id: int) -> Proposal:
        ledger = Ledger.of(pen.entries())
        proposal = ledger.proposals[proposal_id]
        for_it, against = (set(proposal.voters(agreeing=side)).intersection(self._reviewers) for side in (True, False))
        if len(for_it) >= self.quorum:
            self._check([*(own.content for own in ledger.in_force), proposal.content])
            pen.append(who, "settle", proposal=proposal_id)
            for rival in ledger.rivals(proposal):
                pen.append(who, "drop", "Another proposal was agreed.", proposal=rival.id)
        elif not for_it or len(against) >= self.quorum:
            pen.append(who, "drop", proposal=proposal_id)
        elif who in for_it:  # nobody is for two rivals at once
            for rival in (own for own in ledger.rivals(proposal) if who not in own.voters(agreeing=False)):
                self._vote(pen, who, rival.id, "disagree", "Chose another proposal.")
        return Ledger.of(pen.entries()).proposals[proposal_id]
