"""A trained classifier's folder. Nothing here needs torch."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, reason_of
from hilum.files import read_table, undefused
from hilum.vision.recipe import Recipe

FORMAT = 1
CARD = "model.json"
WEIGHTS = "model.safetensors"
HELD_OUT = "out_of_fold.csv"
SUSPECTS = "suspects.csv"
HISTORY = "history.csv"
SEEN = "seen.csv"
PROBABILITY_DECIMALS = 6


@dataclass(frozen=True, slots=True, kw_only=True)
class ModelCard:
    """All that is needed, besides the weights, to run a classifier."""

    labels: list[str]
    thresholds: list[float]
    members: int  # how many
    recipe: Recipe
    dataset: str  # its hash

    def as_json(self) -> str:
        steps = "hilum.images.load_image at this size, in 256 levels from 0 to 1; mean and std are among the weights"
        preprocessing = {"size": self.recipe.size, "steps": steps}
        return json.dumps({"format": FORMAT, **asdict(self), "preprocessing": preprocessing}, indent=2) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "ModelCard":
        try:
            saved = json.loads((folder / CARD).read_bytes())
            version = saved.pop("format")
            if version != FORMAT:
                raise InputError(f"{folder} is a model of format {version}; this hilum reads {FORMAT}. Upgrade hilum.")
            del saved["preprocessing"]  # which is there for people to read
            saved["recipe"] = Recipe(**saved["recipe"])
            return cls(**saved)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{folder} is not a finished classifier ({reason_of(error)}). Give a folder that `hilum train` wrote."
            ) from error


def with_calls(rows: pd.DataFrame, probabilities: pd.DataFrame, thresholds: list[float]) -> pd.DataFrame:
    """The table of predictions. Calls are made on the probabilities as they are written, after rounding."""
    ids = rows[["report_id", "image"]].reset_index(drop=True)
    rounded = probabilities.astype(float).round(PROBABILITY_DECIMALS)
    calls = (rounded >= thresholds).astype(int).add_suffix("_call")
    return pd.concat([ids, rounded, calls], axis="columns")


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
