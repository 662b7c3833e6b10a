"""A trained classifier's folder. Nothing here needs torch."""

import json
from dataclasses import asdict, dataclass
from pathlib import Path

import pandas as pd

from hilum.errors import InputError, reason_of
from hilum.files import read_table, undefused
from hilum.vision.recipe import Recipe

FORMAT = 1
CARD, WEIGHTS = "model.json", "model.safetensors"
HELD_OUT, SUSPECTS, HISTORY, SEEN = "out_of_fold.csv", "suspects.csv", "history.csv", "seen.csv"


@dataclass(frozen=True, slots=True, kw_only=True)
class Card:
    labels: list[str]
    thresholds: list[float]
    members: int
    recipe: Recipe
    dataset: str  # its hash

    def as_json(self) -> str:
        steps = "hilum.images.load_image at this size, in 256 levels from 0 to 1; mean and std are among the weights"
        preprocessing = {"size": self.recipe.size, "steps": steps}
        return json.dumps({"format": FORMAT, **asdict(self), "preprocessing": preprocessing}, indent=2) + "\n"

    @classmethod
    def read(cls, folder: Path) -> "Card":
        try:
            saved = json.loads((folder / CARD).read_bytes())
            if (version := saved.pop("format")) != FORMAT:
                raise InputError(f"{folder} is a model of format {version}; this hilum reads {FORMAT}. Upgrade hilum.")
            del saved["preprocessing"]
            return cls(**saved | {"recipe": Recipe(**saved["recipe"])})
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            raise InputError(
                f"{folder} is not a finished classifier ({reason_of(error)}). Give a folder that `hilum train` wrote."
            ) from error


def with_calls(rows: pd.DataFrame, probabilities: pd.DataFrame, thresholds: list[float]) -> pd.DataFrame:
    """The table of predictions. Calls are made on the probabilities as they are written."""
    written = probabilities.astype(float).round(6)
    calls = (written >= thresholds).astype(int).add_suffix("_call")
    return pd.concat([rows[["report_id", "image"]].reset_index(drop=True), written, calls], axis="columns")


def seen_before(folder: Path, table: pd.DataFrame) -> int:
    """How many of these reports the model was trained or tuned on. A model may be shared without that list."""
    if not (folder / SEEN).exists():
        return 0
    return len(
        read_table(folder / SEEN, usual_names=["report_id"])
        .apply(undefused)
        .merge(table[["report_id", "subject_id"]].drop_duplicates())
    )


def read_suspects(folder: Path) -> pd.DataFrame:
    """The cells that the out-of-fold predictions contradict, the most strongly first."""
    Card.read(folder)
    return read_table(folder / SUSPECTS, usual_names=["report_id"]).apply(undefused)
