"""RadGraph's JSON (Jain et al., NeurIPS 2021 Datasets and Benchmarks), in and out, and RadGraph-XL's, in.

RadGraph has two entity types where hilum has four, chains its relations where hilum ties each to a feature, and
calls "normal" a present observation where hilum calls it an absent abnormality.
"""

from hilum.extraction.formats.radgraph.from_json import read_radgraph
from hilum.extraction.formats.radgraph.report_records import RADGRAPH_SUFFIXES
from hilum.extraction.formats.radgraph.to_json import write_radgraph

__all__ = ["RADGRAPH_SUFFIXES", "read_radgraph", "write_radgraph"]
