"""The folder that a training writes: its work while that is unfinished, and then the model."""

import json
import shutil
from dataclasses import asdict, replace
from pathlib import Path

import pandas as pd

from hilum.errors import InputError
from hilum.files import replacing, write_table
from hilum.files.permissions import make_folder
from hilum.vision.classifier import Classifier
from hilum.vision.held_out import HeldOut
from hilum.vision.model_files import CARD, HELD_OUT, HISTORY, SEEN, SUSPECTS, WEIGHTS, ModelCard
from hilum.vision.recipe import Recipe


class OutputFolder:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.work_folder = path / "unfinished"

    def start_or_resume(self, recipe: Recipe, dataset_digest: str) -> None:
        """Record what is being trained. Refuse a folder that holds anything but this same training, unfinished."""
        has_other_files = self.path.exists() and not self.work_folder.exists() and any(self.path.glob("*"))
        if (self.path / CARD).exists() or has_other_files:
            raise InputError(f"{self.path} already holds a model or other files. Choose a new folder.")

        # How often checkpoints are saved does not change the result, so a resumed run may differ in that.
        plan = {"recipe": asdict(replace(recipe, checkpoint_seconds=0)), "dataset": dataset_digest}
        plan_path = self.work_folder / "plan.json"
        if plan_path.exists() and json.loads(plan_path.read_bytes()) != plan:
            raise InputError(
                f"{self.path} holds an unfinished training with another recipe or dataset. "
                "Repeat that command to resume it, or choose a new folder."
            )
        try:
            make_folder(self.work_folder)
        except OSError as error:
            raise InputError(f"{self.path} cannot be made: {error.strerror}. Choose another place.") from error
        with replacing(plan_path) as draft:
            draft.write_text(json.dumps(plan), encoding="utf-8")

    def write_tables(self, held_out: HeldOut, *, seen: pd.DataFrame, history: pd.DataFrame) -> None:
        """`seen` has a row for each image that was trained or tuned on."""
        write_table(held_out.predictions(), self.path / HELD_OUT)
        write_table(held_out.suspects(), self.path / SUSPECTS)
        write_table(seen[["report_id", "subject_id"]].drop_duplicates(), self.path / SEEN)
        write_table(history, self.path / HISTORY)

    def finish(self, classifier: Classifier, card: ModelCard) -> None:
        """Save the model, and delete the unfinished work."""
        with replacing(self.path / WEIGHTS) as draft:
            classifier.save(draft, card)
        with replacing(self.path / CARD) as draft:  # last, since it marks the model as finished
            draft.write_text(card.as_json(), encoding="utf-8")
        shutil.rmtree(self.work_folder, ignore_errors=True)
