"""Keep each result until what it rests on changes."""

import threading
from collections.abc import Callable, Hashable
from typing import Any, TypeVar

Result = TypeVar("Result")


class Cache:
    """All reviewers share one, so a result is made once, under its lock."""

    def __init__(self) -> None:
        self.lock = threading.RLock()
        self._kept: dict[str, tuple[Hashable, Any]] = {}

    def get(self, name: str, version: Hashable, make: Callable[[], Result]) -> Result:
        with self.lock:
            if name not in self._kept or self._kept[name][0] != version:
                self._kept[name] = (version, make())
            result: Result = self._kept[name][1]
            return result
