"""Reader studies: how much time each kind of draft saves a radiologist (Zhang et al., 2023)."""

from hilum.studies.reader_studies import ReaderStudies

__all__ = ["ReaderStudies"]
