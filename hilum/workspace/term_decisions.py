"""Which decisions on terms are in force.

`curation/consensus.py` writes them to the log, and `site_ontology.py` puts them into effect.
"""

from collections.abc import Iterable

from hilum.ontology.changes import Change
from hilum.workspace.log import Entry


def decisions_in_force(entries: Iterable[Entry]) -> dict[int, Change]:
    """By the id of their proposal, in the order in which they were settled."""
    proposed: dict[int, Entry] = {}
    in_force: dict[int, Entry] = {}
    for entry in entries:
        if entry.action == "propose":
            proposed[entry.id] = entry
        elif entry.action == "settle":
            in_force[entry.body["proposal"]] = proposed[entry.body["proposal"]]
        elif entry.action == "undo":
            del in_force[entry.body["proposal"]]
    return {proposal_id: Change.from_content(entry.body["content"]) for proposal_id, entry in in_force.items()}
