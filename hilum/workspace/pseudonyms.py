"""Pseudonyms for ids. A workspace always gives an id the same one, and only its key leads back."""

import hmac
import secrets

import pandas as pd

from hilum.workspace.folder import Folder
from hilum.workspace.storage import Storage

_TABLE = "pseudonym_key"
_KEY_BYTES = 32
_HEX_DIGITS = 20
_PREFIX = "x"  # so that no spreadsheet takes a pseudonym for a number


class Pseudonyms:
    def __init__(self, folder: Folder) -> None:
        """The first use makes the workspace's key."""
        with folder.locked():
            table = folder.read_table(_TABLE, ["key"])
            if table.empty:
                table = pd.DataFrame({"key": [secrets.token_hex(_KEY_BYTES)]})
                folder.write_table(_TABLE, table)
        self._key = bytes.fromhex(table["key"].iloc[0])

    def of(self, ids: pd.Series) -> pd.Series:
        """An empty id stays empty."""
        by_id = {given: self._of_one(given) for given in ids.unique() if given}
        return ids.map({"": "", **by_id}).astype(str)

    def _of_one(self, given: str) -> str:
        return _PREFIX + hmac.digest(self._key, given.encode(), "sha256").hex()[:_HEX_DIGITS]


def real_report_ids(storage: Storage, ids: list[str]) -> list[str]:
    """The reports that these ids name, whether they are pseudonyms or not."""
    stored = storage.reports()["report_id"]
    by_pseudonym = dict(zip(Pseudonyms(storage.folder).of(stored), stored, strict=True))
    return [by_pseudonym.get(given, given) for given in ids]
