"""The ontology in force in a workspace, and the extractor that goes with it."""

import shutil
from functools import cache, cached_property
from pathlib import Path

from hilum.extraction import SHIPPED_MODEL, Extractor, make_extractor
from hilum.extraction.model_files import NETWORK, SETTINGS, TOKENIZER, check_model
from hilum.files import replacing
from hilum.ontology import Linker, Ontology, load_ontology
from hilum.workspace.folder import Folder, State, digest

_PACKAGE = Path(__file__).parent.parent
_MODEL_FILES = (NETWORK, TOKENIZER, SETTINGS)


@cache
def _shipped_key() -> str:
    """All of hilum that a graph depends on, so that an upgrade rebuilds it."""
    folders = [_PACKAGE / name for name in ("extraction", "kg", "labeling", "ontology", "ontology/data", "workspace")]
    return digest(*(path.read_bytes() for folder in folders for path in sorted(folder.iterdir()) if path.is_file()))


def ontology_key(folder: Folder) -> str:
    return digest(_shipped_key(), *(path.read_bytes() for path in sorted(folder.ontology.glob("*.ttl"))))


class Knowledge:
    """Each part is made when it is first needed, since most commands need few."""

    def __init__(self, folder: Folder) -> None:
        self._folder = folder
        self._extractors: dict[tuple[str, Path | None], Extractor] = {}
        self.key = ontology_key(folder)
        self.ontology: Ontology = load_ontology(folder.ontology_folders)

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.ontology)

    def extractor(self, name: str, model: Path | None) -> Extractor:
        if (name, model) not in self._extractors:
            self._extractors = {(name, model): make_extractor(name, self.linker, model)}
        return self._extractors[name, model]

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
