"""A proposed change is settled when a quorum agrees. This writes the log that `proposals.py` reads."""

from collections.abc import Iterator
from contextlib import contextmanager

from hilum.curation.proposals import Proposal, Proposals, Standing
from hilum.errors import InputError
from hilum.ontology.changes import Change
from hilum.workspace import Storage
from hilum.workspace.accounts import Role
from hilum.workspace.log import LogTransaction


class Consensus:
    def __init__(self, storage: Storage) -> None:
        self._storage = storage
        self._reviewers = set(storage.reviewers.names(at_least=Role.RADIOLOGIST))
        self._curators = set(storage.reviewers.curators())
        self._full_quorum = storage.folder.settings().quorum
        self.quorum = self._quorum_with(set())

    def propose(self, who: str, change: Change, why: str = "") -> Proposal:
        """Proposing what a colleague has already proposed is agreeing with it."""
        with self._writing(who) as log:
            proposals = Proposals(log.entries())
            for proposal in proposals.open():
                if proposal.change == change:
                    return self._vote(log, who, proposal.id, "agree", why)
            if proposals.in_force and proposals.in_force[-1].change == change:  # a second click
                return proposals.in_force[-1]
            self._check_ontology([*(proposal.change for proposal in proposals.in_force), change])
            proposal_id = log.append(who, "propose", why, content=change.content(), topics=sorted(change.topics()))
            return self._count_votes(log, who, proposal_id)

    def vote(self, who: str, proposal_id: int, *, agree: bool, why: str = "") -> Proposal:
        with self._writing(who) as log:
            return self._vote(log, who, proposal_id, "agree" if agree else "disagree", why)

    def undo(self, who: str, proposal_id: int, why: str = "") -> None:
        with self._writing(who) as log:
            in_force = Proposals(log.entries()).in_force
            if not any(proposal.id == proposal_id for proposal in in_force):
                raise InputError("That decision is not in force. A colleague may just have undone it.")
            self._check_ontology([proposal.change for proposal in in_force if proposal.id != proposal_id])
            log.append(who, "undo", why, proposal=proposal_id)

    def skip(self, who: str, topic: str) -> None:
        with self._writing(who) as log:
            log.append(who, "skip", topic=topic)

    def close_round(self, who: str, number: int) -> None:
        with self._writing(who) as log:
            if Proposals(log.entries()).round == number:
                log.append(who, "close round")

    def _quorum_with(self, voters: set[str]) -> int:
        """Nobody waits for an admin who does not curate, but one who votes is counted like a colleague."""
        return max(1, min(self._full_quorum, len(self._curators | voters)))

    @contextmanager
    def _writing(self, who: str) -> Iterator[LogTransaction]:
        if not self._storage.reviewers.role_of(who).covers(Role.RADIOLOGIST):
            raise InputError(f"{who} is a reader. Curating needs the role radiologist.")
        with self._storage.decision_log.writing() as log:
            yield log

    def _check_ontology(self, changes: list[Change]) -> None:
        """Loading raises if these changes do not hold together, and then nothing is logged."""
        self._storage.site_ontology(changes)

    def _vote(self, log: LogTransaction, who: str, proposal_id: int, action: str, why: str) -> Proposal:
        proposal = Proposals(log.entries()).by_id.get(proposal_id)
        if not proposal:
            raise InputError(f"There is no proposal {proposal_id}.")
        # A vote that arrives just after the matter closed is kept, with its comment, and changes nothing.
        log.append(who, action, why, proposal=proposal_id)
        return self._count_votes(log, who, proposal_id) if proposal.standing is Standing.OPEN else proposal

    def _count_votes(self, log: LogTransaction, who: str, proposal_id: int) -> Proposal:
        proposals = Proposals(log.entries())
        proposal = proposals.by_id[proposal_id]
        in_favour = self._reviewers.intersection(proposal.voters(agreeing=True))
        against = self._reviewers.intersection(proposal.voters(agreeing=False))
        quorum = self._quorum_with(in_favour | against)
        if len(in_favour) >= quorum:
            self._check_ontology([settled.change for settled in (*proposals.in_force, proposal)])
            log.append(who, "settle", proposal=proposal_id)
            for rival in proposals.rivals(proposal):
                log.append(who, "drop", "Another proposal was agreed.", proposal=rival.id)
        elif not in_favour or len(against) >= quorum:
            log.append(who, "drop", proposal=proposal_id)
        elif who in in_favour:  # nobody is for two rivals at once
            for rival in proposals.rivals(proposal):
                if who not in rival.voters(agreeing=False):
                    self._vote(log, who, rival.id, "disagree", "Chose another proposal.")
        return Proposals(log.entries()).by_id[proposal_id]
