"""One site's files on disk: reports, the graph that indexes them, logs, accounts and splits. Storage only."""

from hilum.workspace.label_sets import CURATED
from hilum.workspace.site_ontology import SiteOntology, site_ontology
from hilum.workspace.storage import Storage

__all__ = ["CURATED", "SiteOntology", "Storage", "site_ontology"]
