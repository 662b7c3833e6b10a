"""The ontology in force in a workspace, and the extractor that goes with it."""

import json
import shutil
from collections.abc import Sequence
from functools import cache, cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, cast

from hilum.curation import Change, apply_changes
from hilum.extraction import SHIPPED_MODEL, Extractor, make_extractor
from hilum.extraction.model_files import NETWORK, SETTINGS, TOKENIZER, check_model
from hilum.files import replacing
from hilum.ontology import Linker, Ontology, as_turtle, load_ontology
from hilum.workspace.folder import Folder, State, digest

if TYPE_CHECKING:
    from hilum.extraction.bert import BertExtractor

_PACKAGE = Path(__file__).parent.parent
_MODEL_FILES = (NETWORK, TOKENIZER, SETTINGS)


@cache
def _shipped_key() -> str:
    """All of hilum that a graph depends on, so that an upgrade rebuilds it."""
    folders = [
        _PACKAGE / name
        for name in ("curation", "extraction", "kg", "labeling", "ontology", "ontology/data", "workspace")
    ]
    return digest(*(path.read_bytes() for folder in folders for path in sorted(folder.iterdir()) if path.is_file()))


def _files_key(folder: Folder) -> str:
    return digest(_shipped_key(), *(path.read_bytes() for path in sorted(folder.ontology.glob("*.ttl"))))


def ontology_key(folder: Folder, changes: Sequence[Change]) -> str:
    return digest(_files_key(folder), json.dumps([change.content() for change in changes if change.edits_ontology]))


class Knowledge:
    """The shipped Turtle, then the site's, then the settled changes. The slow parts are made when first needed."""

    def __init__(self, folder: Folder, changes: Sequence[Change]) -> None:
        self._folder = folder
        self._extractors: dict[tuple[str, Path | None], Extractor] = {}
        self.edits = [change for change in changes if change.edits_ontology]
        self.files_key, self.key = _files_key(folder), ontology_key(folder, changes)
        self.ontology: Ontology = load_ontology(folder.ontology_folders, partial(apply_changes, changes=self.edits))

    def turtle(self) -> str:
        return as_turtle(self._folder.ontology_folders, partial(apply_changes, changes=self.edits))

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.ontology)

    def extractor(self, name: str, model: Path | None) -> Extractor:
        if (name, model) not in self._extractors:
            self._extractors[name, model] = make_extractor(name, self.linker, model)
        return self._extractors[name, model]

    def bert(self, model: Path | None) -> "BertExtractor":
        return cast("BertExtractor", self.extractor("bert", model))

    def extractor_of(self, state: State) -> Extractor:
        return self.extractor(state.extractor, self._folder.model_of(state))


def model_digest(model: Path = SHIPPED_MODEL) -> str:
    check_model(model)
    return digest(*((model / name).read_bytes() for name in _MODEL_FILES))


def keep_model(folder: Folder, model: Path = SHIPPED_MODEL) -> str:
    """Copy a model into the workspace, so that no upgrade changes how its reports are read. Returns its digest."""
    kept = folder.models / model_digest(model)
    if not kept.exists():
        with replacing(kept) as draft:
            draft.mkdir()
            for name in _MODEL_FILES:
                shutil.copyfile(model / name, draft / name)
    return kept.name
