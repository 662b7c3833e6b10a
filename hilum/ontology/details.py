"""What is known of a finding besides its disorder. The graph's properties and the evidence's columns come from here."""

from typing import Literal, NamedTuple

Side = Literal["left", "right", "bilateral"]
Grade = Literal["mild", "moderate", "severe"]  # in rising order
Trend = Literal["new", "worse", "better", "unchanged", "resolved"]

# What hl:examinedBy can say: an examination that a report advises, or that none is called for.
INCIDENTAL = "none"
EXAMINED_BY = (
    "biopsy", "bone_density", "bronchoscopy", "ct", "echocardiogram", "fluoroscopy", "mammogram", "mri", "nuclear",
    "pet", "radiograph", "thoracentesis", "ultrasound", INCIDENTAL,
)  # fmt: skip


class Details(NamedTuple):
    """docs/labeling.md explains each. Add a new one at the end, since programs read the evidence by position."""

    side: Side | None = None
    size_mm: float | None = None
    change: Trend | None = None
    site: str | None = None  # the id of an anatomical concept
    grade: Grade | None = None
    previous_size_mm: float | None = None
    tip_site: str | None = None  # likewise
    tip_distance_mm: float | None = None  # above the tip's site is positive
    cue: str | None = None

    def completed_by(self, other: "Details") -> "Details":
        """These details, with the other's wherever these have none. A cue stays with its own sentence."""
        missing = {name: value for name, value in other._asdict().items() if getattr(self, name) is None}
        return self._replace(**missing)._replace(cue=self.cue)


DETAILS_IN_REPORTS_WORDS = ("cue",)  # so they are left out wherever the text is
