"""Where a decision on a term takes effect: the shipped Turtle, then the site's, then the settled changes."""

import json
import threading
from collections.abc import Iterable, Sequence
from functools import cached_property, partial
from pathlib import Path

from hilum.files import read_text
from hilum.files.digests import digest
from hilum.labeling import Labeler
from hilum.labeling.version import pipeline_digest, turtle_digest
from hilum.ontology import SHIPPED, Linker, as_turtle, load_ontology
from hilum.ontology.changes import Change, apply_changes

_ONTOLOGIES_KEPT = 3  # since one that is previewed is then checked, and then comes into force
_LABELERS_KEPT = 2

_kept: dict[tuple[tuple[str, ...], tuple[Change, ...]], "SiteOntology"] = {}  # the latest to be used comes last
_lock = threading.Lock()


def site_ontology(folder: Path | None = None, changes: Iterable[Change] = ()) -> "SiteOntology":
    """With the Turtle files of `folder`, if any. The last few stay loaded, and their labelers warm."""
    documents = tuple(read_text(path) for path in sorted(folder.glob("*.ttl"))) if folder else ()
    edits = tuple(change for change in changes if change.edits_ontology)
    with _lock:
        loaded = _kept.pop((documents, edits), None) or SiteOntology(folder, documents, edits)
        _kept[documents, edits] = loaded
        if len(_kept) > _ONTOLOGIES_KEPT:
            del _kept[next(iter(_kept))]
    return loaded


def site_turtle(folder: Path | None = None, changes: Iterable[Change] = ()) -> str:
    """The same ontology as one Turtle document."""
    return as_turtle(turtle_folders(folder), partial(apply_changes, changes=list(changes)))


def turtle_folders(folder: Path | None) -> list[Path]:
    return [SHIPPED, folder] if folder else [SHIPPED]


def edits_as_json(edits: Sequence[Change]) -> str:
    return json.dumps([change.content() for change in edits])


class SiteOntology:
    def __init__(self, folder: Path | None, documents: Sequence[str], edits: Sequence[Change]) -> None:
        self._documents = documents
        self._labelers: dict[object, Labeler] = {}
        self.edits = list(edits)
        self.ontology = load_ontology(turtle_folders(folder), partial(apply_changes, changes=self.edits))

    @cached_property
    def files_key(self) -> str:
        """Of all that findings rest on, apart from the decisions."""
        return digest(pipeline_digest(), turtle_digest(self._documents))

    @cached_property
    def key(self) -> str:
        return digest(self.files_key, edits_as_json(self.edits))

    @cached_property
    def linker(self) -> Linker:
        return Linker(self.ontology)

    def labeler(self, extractor: str = "bert", model: Path | None = None) -> Labeler:
        """One that is kept warm until the model's files change."""
        model_files = sorted(model.resolve().glob("*")) if model else []
        key = (extractor, model, *((path, path.stat().st_mtime_ns) for path in model_files))
        labeler = self._labelers.get(key)
        if not labeler:
            labeler = Labeler(self.linker, extractor=extractor, model=model)
            if len(self._labelers) >= _LABELERS_KEPT:
                self._labelers.clear()
            self._labelers[key] = labeler
        return labeler
