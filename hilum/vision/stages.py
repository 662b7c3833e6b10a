"""How a training tells its caller which stage it is in, and how far it is."""

from collections.abc import Callable

READING_IMAGES = "Reading images"
TRAINING = "Training"

StageProgress = Callable[[str, float], None]  # is told the stage, and the share of it that is done


def no_stage_progress(stage: str, share: float) -> None:
    """The default, for when nobody watches."""
