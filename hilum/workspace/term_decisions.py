"""Which decisions are in force.

`curation/consensus.py` writes them to the log. `site_ontology.py` puts those on terms into effect.
"""

from collections.abc import Iterable

from hilum.ontology.changes import Change
from hilum.workspace.log import Entry

TERMS = "content"  # the key of a proposal's body that holds a change to the terms
_OTHER_KINDS = frozenset({"correction", "proposal"})  # the keys for a corrected cell, and for an undo


def proposals_in_force(entries: Iterable[Entry]) -> list[Entry]:
    """Of any kind, in the order in which they were settled. One that was erased with its patient is passed over."""
    proposed: dict[int, Entry] = {}
    in_force: dict[int, Entry] = {}
    for entry in entries:
        if entry.action == "propose":
            proposed[entry.id] = entry
        elif entry.action == "settle" and entry.body["proposal"] in proposed:
            in_force[entry.body["proposal"]] = proposed[entry.body["proposal"]]
        elif entry.action == "undo":
            in_force.pop(entry.body["proposal"], None)
    return list(in_force.values())


def decisions_in_force(entries: Iterable[Entry]) -> dict[int, Change]:
    """The changes to the terms, by the id of their proposal."""
    of_terms = [entry for entry in proposals_in_force(entries) if _OTHER_KINDS.isdisjoint(entry.body)]
    return {entry.id: Change.from_content(entry.body[TERMS]) for entry in of_terms}
