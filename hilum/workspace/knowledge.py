"""The ontology in force in a workspace, and the extractor that goes with it."""

import json
import shutil
from collections.abc import Sequence
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from hilum.curation import Change, apply_changes
from hilum.extraction import SHIPPED_MODEL
from hilum.extraction.bert.model_files import files_of, model_digest
from hilum.files import replacing
from hilum.fingerprint import code_digest, digest
from hilum.labeling import Labeller
from hilum.ontology import Linker, Ontology, as_turtle, load_ontology
from hilum.workspace.folder import Folder, State

if TYPE_CHECKING:
    from hilum.extraction.bert.extractor import BertExtractor


def _files_key(folder: Folder) -> str:
    return digest(code_digest(), *(path.read_bytes() for path in sorted(folder.ontology.glob("*.ttl"))))


def ontology_key(folder: Folder, changes: Sequence[Change]) -> str:
    return digest(_files_key(folder), json.dumps([change.content() for change in changes if change.edits_ontology]))


class Knowledge:
    """The shipped Turtle, then the site's, then the settled changes. The slow parts are made when first needed."""

    def __init__(self, folder: Folder, changes: Sequence[Change]) -> None:
        self._folder = folder
        self._labellers: dict[tuple[str, Path | None], Labeller] = {}
        self.edits = [change for change in changes if change.edits_ontology]
        self.files_key, self.key = _files_key(folder), ontology_key(folder, changes)
        self.ontology: Ontology = load_ontology(folder.ontology_folders, partial(apply_changes, changes=self.edits))

    def turtle(self) -> str:
        return as_turtle(self._folder.ontology_folders, partial(apply_changes, changes=self.edits))

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.ontology)

    def labeller(self, extractor: str, model: Path | None) -> Labeller:
        if (extractor, model) not in self._labellers:
            self._labellers[extractor, model] = Labeller(self.linker, extractor=extractor, model=model)
        return self._labellers[extractor, model]

    def labeller_of(self, state: State) -> Labeller:
        return self.labeller(state.extractor, self._folder.model_of(state))

    def bert(self, model: Path | None) -> "BertExtractor":
        return cast("BertExtractor", self.labeller("bert", model).extractor)


def keep_model(folder: Folder, model: Path = SHIPPED_MODEL) -> str:
    """Copy a model into the workspace, so that no upgrade changes how its reports are read. Returns its digest."""
    kept = folder.models / model_digest(model)
    if not kept.exists():
        with replacing(kept) as draft:
            draft.mkdir()
            for path in files_of(model):
                shutil.copyfile(path, draft / path.name)
    return kept.name
