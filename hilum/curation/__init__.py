"""Radiologists settle a site's terms: phrases are mined and clustered, and changes are agreed by consensus.

What a settled change does is in `ontology/changes.py`, and it takes effect in `workspace/site_ontology.py`.
"""

from hilum.curation.consensus import Consensus
from hilum.curation.curation import Curation
from hilum.curation.proposals import Proposal, Proposals, Standing

__all__ = ["Consensus", "Curation", "Proposal", "Proposals", "Standing"]
