"""Lines that stand for many: `{a|b}` is one of its choices, and `<name>` one of that slot's in `_slots.txt`."""

import random
import re
from pathlib import Path

_FOLDER = Path(__file__).with_name("templates")
_SLOTS = "_slots.txt"
_SLOT = re.compile(r"<(\w+)>")
_INNERMOST_CHOICE = re.compile(r"\{([^{}]*)\}")
_TEXTS_A_TEMPLATE = 400


def read_templates() -> dict[str, list[str]]:
    """Texts made from each file's templates, by the name of the file. They are the same every time."""
    rng = random.Random(0)
    templates = {path.name: path.read_text(encoding="utf-8").splitlines() for path in sorted(_FOLDER.glob("*.txt"))}
    definitions = (line.split(" = ") for line in templates.pop(_SLOTS))
    slots = {name: choices.split(" | ") for name, choices in definitions}
    return {
        Path(name).stem: [_filled(line, slots, rng) for line in lines for _ in range(_TEXTS_A_TEMPLATE)]
        for name, lines in templates.items()
    }


def _filled(text: str, slots: dict[str, list[str]], rng: random.Random) -> str:
    while _SLOT.search(text):
        text = _SLOT.sub(lambda slot: rng.choice(slots[slot[1]]), text)
    while _INNERMOST_CHOICE.search(text):
        text = _INNERMOST_CHOICE.sub(lambda choice: rng.choice(choice[1].split("|")), text)
    return " ".join(text.split())
