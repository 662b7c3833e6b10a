"""Radiologists settle a site's terms and correct its cells, by consensus.

curation.py       `Workspace.curation`, which the pages use
vocabulary.py     the clusters and their phrases (mining.py, snapshot.py)
questions.py      the queue: fragments.py keeps scraps out of it, and clustering.py makes the offers
suggestions.py    synonyms for a cluster, some of them from growth.py and word_vectors.py
report_search.py  finding reports, and correcting.py for their cells
uploads.py        the files that an admin adds on a page
preview.py        what a decision would do; preparing.py and coverage.py say which phrases it is about
consensus.py      writes the log of proposals and votes, which proposals.py reads; conflicts.py compares them

What a settled change does is in `ontology/changes.py`, and it takes effect in `workspace/site_ontology.py`. A settled
correction takes effect in `review/overrides.py`.
"""

from hilum.curation.consensus import Consensus
from hilum.curation.curation import Curation
from hilum.curation.proposals import Motion, Proposal, Proposals, Standing, Undo

__all__ = ["Consensus", "Curation", "Motion", "Proposal", "Proposals", "Standing", "Undo"]
