"""A trained classifier's folder. Nothing here needs torch."""

import json
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from hilum.errors import InputError, reason_of
from hilum.files import read_table, undefused
from hilum.labeling import label_set_names, load_label_set
from hilum.vision.calls import Caller
from hilum.vision.recipe import Recipe

FORMAT = 2
CARD = "model.json"
WEIGHTS = "model.safetensors"
HELD_OUT = "out_of_fold.csv"
SUSPECTS = "suspects.csv"
HISTORY = "history.csv"
SEEN = "seen.csv"
_FOR_PEOPLE = ("unlearnt", "preprocessing")  # keys of the card that hilum does not read


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelCard(Caller):
    """All that is needed, besides the weights, to run a classifier."""

    members: int  # how many
    recipe: Recipe
    dataset: str  # its hash
    encoder: dict[str, Any] = field(default_factory=dict)  # the config.json of a Hugging Face backbone

    def as_json(self) -> str:
        steps = "hilum.images.load_image at this size, in 256 levels from 0 to 1; mean and std are among the weights"
        preprocessing = {"size": self.recipe.size, "steps": steps}
        card = {"format": FORMAT, **asdict(self), "unlearnt": self.unlearnt, "preprocessing": preprocessing}
        return json.dumps(card, indent=2) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "ModelCard":
        try:
            saved = json.loads((folder / CARD).read_bytes())
            version = saved.pop("format")
            if version not in range(1, FORMAT + 1):
                raise InputError(f"{folder} is a model of format {version}; this hilum reads {FORMAT}. Upgrade hilum.")
            if version == 1:
                saved["ruled_out_by"] = _by_format_1(saved["labels"])
            for key in _FOR_PEOPLE:
                saved.pop(key, None)
            saved["recipe"] = Recipe(**saved["recipe"])
            return cls(**saved)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{folder} is not a finished classifier ({reason_of(error)}). Give a folder that `hilum train` wrote."
            ) from error


def _by_format_1(labels: list[str]) -> dict[str, list[str]]:
    """That format did not record what rules out "normal", so here every other label does."""
    shipped = [label for name in label_set_names() for label in load_label_set(name).labels]
    normal_labels = {label.column for label in shipped if label.is_normal}.intersection(labels)
    return {normal: [label for label in labels if label not in normal_labels] for normal in normal_labels}


def count_seen_reports(folder: Path, table: pd.DataFrame) -> int:
    """How many of these reports the model was trained or tuned on. A model may be shared without that list."""
    if not (folder / SEEN).exists():
        return 0
    seen = _read_model_table(folder / SEEN)
    reports = table[["report_id", "subject_id"]].drop_duplicates()
    return len(seen.merge(reports))


def read_suspects(folder: Path) -> pd.DataFrame:
    """The cells that the out-of-fold predictions contradict, the most strongly first."""
    ModelCard.read(folder)  # to refuse a folder that is not a finished classifier
    return _read_model_table(folder / SUSPECTS)


def _read_model_table(path: Path) -> pd.DataFrame:
    return read_table(path, usual_names=["report_id"]).apply(undefused)
