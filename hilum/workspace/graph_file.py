"""The embedded graph's file. A damaged one can crash the store or give wrong rows, so it has a checksum beside it."""

import hashlib
import logging
from pathlib import Path

from hilum.files.permissions import make_file


class GraphFile:
    def __init__(self, path: Path) -> None:
        self.path = path
        self.checksum_path = path.with_suffix(".seal")

    def is_intact(self) -> bool:
        """The file is read whole only if it has been touched."""
        if not (self.path.exists() and self.checksum_path.exists()):
            return False
        stamp, _, checksum = self.checksum_path.read_text(errors="replace").partition(" ")
        if stamp == self._stamp():
            return True
        if checksum != self._checksum():
            logging.getLogger("hilum").warning(
                "The graph's file is damaged, and is being built again from the reports."
            )
            return False
        self.checksum_path.write_text(f"{self._stamp()} {checksum}")
        return True

    def record_checksum(self) -> None:
        make_file(self.checksum_path)
        self.checksum_path.write_text(f"{self._stamp()} {self._checksum()}")

    def _stamp(self) -> str:
        status = self.path.stat()
        return f"{status.st_size}-{status.st_mtime_ns}"

    def _checksum(self) -> str:
        with self.path.open("rb") as file:
            return hashlib.file_digest(file, "sha256").hexdigest()
