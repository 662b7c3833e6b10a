"""Nodule or mass? Where a report's words leave that open, the lesion's size decides, by the ontology's limits."""

from collections.abc import Mapping
from itertools import pairwise
from math import inf

from hilum.extraction import Certainty
from hilum.findings.finding import Finding
from hilum.findings.grouping import Phrases
from hilum.ontology import Kind, Link, Linker, size_in_mm
from hilum.ontology.concepts import Concepts


class LesionSizes:
    def __init__(self, linker: Linker) -> None:
        self._linker = linker
        self._nodule = linker.ontology.concepts[Kind.DISORDER, "lung_nodule"]
        self._mass = linker.ontology.concepts[Kind.DISORDER, "lung_mass"]
        self._mass_like = linker.ontology.concepts[Kind.MODIFIER, "mass_like"]

    def compose(self, heads: Concepts, context: Concepts, beside: Concepts, phrases: Phrases) -> Link:
        """A round opacity that is too large for a nodule is masslike. What the report calls a nodule stays one."""
        link = self._linker.compose(heads, context, beside)
        if self._nodule not in link.disorders:
            return link
        smallest_mm = min(filter(None, map(size_in_mm, phrases)), default=-inf)
        if smallest_mm <= self._nodule.upper_limit:
            return link
        as_mass = self._linker.compose(heads, context | {self._mass_like}, beside)
        return as_mass if self._mass in as_mass.disorders else link

    def settle_pairs(self, by_mention: Mapping[int, list[Finding]]) -> None:
        """Of "nodule/mass, 18 mm", keep the name that fits the size."""
        for first, second in pairwise(by_mention.values()):
            pair = [*first, *second]
            if len(first) != 1 or len(second) != 1 or not self._names_one_lesion(*pair):
                continue
            size_mm = pair[0].details.size_mm or 0
            misfit = self._mass if self._nodule.allows(size_mm) else self._nodule
            for findings in (first, second):
                if misfit in findings[0].link.disorders:
                    findings.clear()

    def _names_one_lesion(self, first: Finding, second: Finding) -> bool:
        """Whether one is a nodule and the other a mass, side by side and with one size."""
        if not second.mention.paired or Certainty.ABSENT in (first.certainty, second.certainty):
            return False
        if first.details.size_mm is None or first.details.size_mm != second.details.size_mm:
            return False
        kinds = [{self._nodule, self._mass}.intersection(finding.link.disorders) for finding in (first, second)]
        return kinds in ([{self._nodule}, {self._mass}], [{self._mass}, {self._nodule}])
