"""Mine a site's phrases, cluster them around the ontology's disorders, and grow the lexicon."""

from hilum.curation.clustering import Clustering, cluster_phrases
from hilum.curation.growth import Corpus
from hilum.curation.mining import Mined, Namer, mine_phrases
from hilum.ontology.changes import Action, Change, apply_changes

__all__ = [
    "Action",
    "Change",
    "Clustering",
    "Corpus",
    "Mined",
    "Namer",
    "apply_changes",
    "cluster_phrases",
    "mine_phrases",
]
