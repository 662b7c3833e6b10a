"""The modality that the code of a hospital's department implies."""

import tomllib
from pathlib import Path

_SECTIONS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))
MODALITY_OF_SECTION: dict[str, str] = {code: modality for modality, codes in _SECTIONS.items() for code in codes}
