"""How one decision bears on another: which it would contradict, and which rest on it."""

from dataclasses import replace

from hilum.curation.proposals import Motion, Proposal, Proposals
from hilum.ontology.changes import Action, Change
from hilum.review.cell_corrections import CellCorrection


def is_same_answer(first: Motion, second: Motion) -> bool:
    """Whatever hilum worked out for each when it was proposed."""
    if isinstance(first, Change) and isinstance(second, Change):
        return replace(first, new_terms=()) == replace(second, new_terms=())
    if isinstance(first, CellCorrection) and isinstance(second, CellCorrection):
        return replace(first, last_task_entry=0, label_name="") == replace(second, last_task_entry=0, label_name="")
    return first == second


def settled_since(seen: int, motion: Motion, proposals: Proposals) -> Proposal | None:
    """The latest decision on the same topic that came into force after the entry `seen`."""
    on_topic = [proposal for proposal in proposals.decisions() if not proposal.topics.isdisjoint(motion.topics())]
    return on_topic[-1] if on_topic and on_topic[-1].settled_at > seen else None


def resting_on(proposal_id: int, proposals: Proposals) -> list[Proposal]:
    """The decisions and open proposals that name a cluster which would go with this decision."""
    changes = proposals.changes()
    if proposal_id not in changes or changes[proposal_id].action is not Action.SPLIT:
        return []
    gone = {changes[proposal_id].new_id}
    resting = []
    for proposal in [*proposals.in_force, *proposals.open()]:
        change = proposal.change
        if isinstance(change, Change) and gone & {change.cluster, change.target}:
            resting.append(proposal)
            if change.action is Action.SPLIT and proposal.id in changes:
                gone.add(change.new_id)
    return resting
