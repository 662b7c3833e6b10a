"""A proposal is settled when a quorum agrees. This writes the log that `proposals.py` reads."""

from collections.abc import Iterator
from contextlib import contextmanager

from hilum.curation.conflicts import is_same_answer, resting_on, settled_since
from hilum.curation.label_files import check_labels_survive
from hilum.curation.proposals import Motion, Proposal, Proposals, Standing, Undo, body_of
from hilum.errors import InputError, some
from hilum.ontology.changes import Change
from hilum.review import TaskLog
from hilum.review.cell_corrections import LAST_TASK_ENTRY, CellCorrection
from hilum.workspace import Storage
from hilum.workspace.accounts import Role
from hilum.workspace.log import LogTransaction


class Consensus:
    def __init__(self, storage: Storage, tasks: TaskLog) -> None:
        self._storage = storage
        self._tasks = tasks
        self._reviewers = set(storage.reviewers.names(at_least=Role.RADIOLOGIST))
        self._curators = set(storage.reviewers.curators())
        self._full_quorum = storage.folder.settings().quorum
        self.quorum = self._quorum_with(set())

    def propose(self, who: str, motion: Motion, why: str = "", *, seen: int = 0) -> Proposal:
        """Proposing what a colleague has already proposed is agreeing with it.

        `seen` is the last entry that the reviewer knew of. What was settled after that is not overruled.
        """
        with self._writing(who) as log:
            proposals = Proposals(log.entries())
            for proposal in proposals.open():
                if is_same_answer(proposal.change, motion):
                    return self._vote(log, who, proposal.id, "agree", why)
            if proposals.in_force and proposals.in_force[-1].change == motion:  # a second click
                return proposals.in_force[-1]
            settled = settled_since(seen, motion, proposals)
            if settled and is_same_answer(settled.change, motion):
                return settled
            if settled:
                ontology = self._storage.site_ontology(list(proposals.changes().values())).ontology
                raise InputError(
                    f"Nothing was saved, because {some(settled.voters(agreeing=True))} settled this meanwhile: "
                    f"{settled.change.describe(ontology)}. To change that, undo it under Consensus."
                )
            self._check(motion, proposals)
            return self._count_votes(log, who, log.append(who, "propose", why, **body_of(motion)))

    def vote(self, who: str, proposal_id: int, *, agree: bool, why: str = "") -> Proposal:
        with self._writing(who) as log:
            return self._vote(log, who, proposal_id, "agree" if agree else "disagree", why)

    def undo(self, who: str, proposal_id: int, why: str = "") -> Proposal:
        """Propose to take a decision back, together with those that rest on it."""
        return self.propose(who, undo_of(proposal_id, Proposals(self._storage.decision_log.entries())), why)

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

    def _check(self, motion: Motion, proposals: Proposals) -> None:
        """Raise if it does not hold together with what is in force. Then nothing is logged."""
        if isinstance(motion, Undo):
            undo_of(motion.proposal, proposals)
        before = list(proposals.changes().values())
        after = changes_after(motion, proposals)
        if after == before:
            return
        ontology_before = self._storage.site_ontology(before).ontology
        if isinstance(motion, Change):
            motion.check(ontology_before)
        check_labels_survive(self._storage, ontology_before, self._storage.site_ontology(after).ontology)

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
            self._settle(log, who, proposal, proposals)
        elif not in_favour or len(against) >= quorum:
            log.append(who, "drop", proposal=proposal_id)
        elif who in in_favour:  # nobody is for two rivals at once
            for rival in proposals.rivals(proposal):
                if who not in rival.voters(agreeing=False):
                    self._vote(log, who, rival.id, "disagree", "Chose another proposal.")
        return Proposals(log.entries()).by_id[proposal_id]

    def _settle(self, log: LogTransaction, who: str, proposal: Proposal, proposals: Proposals) -> None:
        self._check(proposal.change, proposals)
        date = {LAST_TASK_ENTRY: self._tasks.catch_up()} if isinstance(proposal.change, CellCorrection) else {}
        log.append(who, "settle", "", proposal=proposal.id, **date)
        for rival in proposals.rivals(proposal):
            log.append(who, "drop", "Another proposal was agreed.", proposal=rival.id)
        if isinstance(proposal.change, Undo):
            log.append(who, "undo", proposal=proposal.change.proposal)
            for resting in resting_on(proposal.change.proposal, proposals):
                action = "drop" if resting.standing is Standing.OPEN else "undo"
                log.append(who, action, "Its cluster was undone.", proposal=resting.id)


def undo_of(proposal_id: int, proposals: Proposals) -> Undo:
    decision = proposals.by_id.get(proposal_id)
    if not decision or decision.standing is not Standing.IN_FORCE or isinstance(decision.change, Undo):
        raise InputError("That decision is not in force. A colleague may just have undone it.")
    return Undo(proposal_id, decision.change)


def changes_after(motion: Motion, proposals: Proposals) -> list[Change]:
    """The changes to the terms that would be in force if it were settled."""
    changes = proposals.changes()
    if isinstance(motion, Undo):
        undone = {motion.proposal, *(resting.id for resting in resting_on(motion.proposal, proposals))}
        return [change for proposal_id, change in changes.items() if proposal_id not in undone]
    return [*changes.values(), motion] if isinstance(motion, Change) else list(changes.values())
