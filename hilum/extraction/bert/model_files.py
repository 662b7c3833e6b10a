"""A model is a folder of three or four files."""

import json
from pathlib import Path

from hilum.errors import InputError, reason_of
from hilum.files.digests import digest

SHIPPED_MODEL = Path(__file__).with_name("model")
MODEL_FORMAT = 1
NETWORK_FILE = "model.onnx"
TOKENIZER_FILE = "tokenizer.json"
SETTINGS_FILE = "model.json"
SMALL_NETWORK_FILE = "small.onnx"  # distilled from the other network, and optional
_REQUIRED_FILES = (NETWORK_FILE, TOKENIZER_FILE, SETTINGS_FILE)


def files_of(model: Path) -> list[Path]:
    check_model(model)
    paths = [model / name for name in (*_REQUIRED_FILES, SMALL_NETWORK_FILE)]
    return [path for path in paths if path.exists()]


def model_digest(model: Path = SHIPPED_MODEL) -> str:
    contents = [path.read_bytes() for path in files_of(model)]
    return digest(*contents)


def check_model(folder: Path) -> None:
    """Raise an InputError unless the folder has a model's files, in the format that this version reads."""
    for name in _REQUIRED_FILES:
        if not (folder / name).is_file():
            raise InputError(f"{folder} is not a model: it has no {name}. Give a folder that `hilum finetune` wrote.")
    settings = folder / SETTINGS_FILE
    try:
        version = json.loads(settings.read_bytes())["format"]
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{settings} is damaged ({reason_of(error)}). Copy the model again.") from error
    if version != MODEL_FORMAT:
        raise InputError(
            f"{folder} is a model of format {version}, and this hilum reads {MODEL_FORMAT}. Upgrade hilum."
        )
