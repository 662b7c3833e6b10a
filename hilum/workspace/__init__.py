"""One site's files on disk, and the use cases that join the folders below."""

from hilum.workspace.adding import Added
from hilum.workspace.curating import Curation
from hilum.workspace.labelling import label, labeller_for
from hilum.workspace.workspace import CURATED, NAME_THE_PATIENTS, Workspace

__all__ = ["CURATED", "NAME_THE_PATIENTS", "Added", "Curation", "Workspace", "label", "labeller_for"]
