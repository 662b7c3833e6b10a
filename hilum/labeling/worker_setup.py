"""What a worker process is sent, so that it labels exactly as this process would."""

import pickle
from pathlib import Path
from typing import NamedTuple

from hilum.errors import HilumError
from hilum.extraction import SHIPPED_MODEL
from hilum.extraction.bert.model_files import model_digest
from hilum.labeling.version import pipeline_digest
from hilum.ontology import Ontology


class WorkerSetup(NamedTuple):
    pipeline_digest: str
    pickled_ontology: bytes  # loaded inside the work, where an error can reach the user
    extractor: str
    model: Path | None
    model_digest: str | None

    @classmethod
    def of(cls, ontology: Ontology, extractor: str, model: Path | None) -> "WorkerSetup":
        if extractor != "bert":
            return cls(pipeline_digest(), pickle.dumps(ontology), extractor, None, None)
        model = (model or SHIPPED_MODEL).resolve()
        return cls(pipeline_digest(), pickle.dumps(ontology), extractor, model, model_digest(model))

    def check_version(self) -> None:
        if self.pipeline_digest != pipeline_digest():
            raise HilumError(
                "A worker has another version of hilum, and might give other labels. Install the same one."
            )

    def ontology(self) -> Ontology:
        ontology: Ontology = pickle.loads(self.pickled_ontology)
        return ontology

    def local_model(self) -> Path | None:
        """None stands for the worker's own copy of the shipped model."""
        if self.model is None or self.model_digest == model_digest(SHIPPED_MODEL):
            return None
        if not self.model.is_dir() or model_digest(self.model) != self.model_digest:
            raise HilumError(f"A worker does not have the model {self.model}. Share that folder, at the same path.")
        return self.model
