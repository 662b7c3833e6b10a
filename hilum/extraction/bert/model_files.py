"""A model is a folder of three or four files."""

import json
from pathlib import Path

from hilum.errors import InputError, reason_of
from hilum.files.digests import digest

SHIPPED_MODEL = Path(__file__).with_name("model")
MODEL_FORMAT = 1
NETWORK, TOKENIZER, SETTINGS = "model.onnx", "tokenizer.json", "model.json"
SMALL_NETWORK = "small.onnx"  # distilled from the other, and optional


def files_of(model: Path) -> list[Path]:
    check_model(model)
    return [model / name for name in (NETWORK, TOKENIZER, SETTINGS, SMALL_NETWORK) if (model / name).exists()]


def model_digest(model: Path = SHIPPED_MODEL) -> str:
    return digest(*(path.read_bytes() for path in files_of(model)))


def unloadable(file: Path, error: Exception) -> InputError:
    return InputError(f"{file} cannot be loaded ({reason_of(error)}). If the file is damaged, copy the model again.")


def check_model(folder: Path) -> None:
    if missing := [name for name in (NETWORK, TOKENIZER, SETTINGS) if not (folder / name).is_file()]:
        raise InputError(f"{folder} is not a model: it has no {missing[0]}. Give a folder that `hilum finetune` wrote.")
    try:
        version = json.loads((folder / SETTINGS).read_bytes())["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{folder / SETTINGS} is damaged ({reason_of(error)}). Copy the model again.") from error
    if version != MODEL_FORMAT:
        raise InputError(
            f"{folder} is a model of format {version}, and this hilum reads {MODEL_FORMAT}. Upgrade hilum."
        )
