"""Batches that wait on the disk, so that an import of any size takes little memory."""

import os
import pickle
import tempfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any, Generic, TypeVar

from jiyi.errors import StoreError

T = TypeVar("T")


class Spool(Generic[T]):
    """Add all batches first. They can then be read any number of times."""

    def __init__(self, file: IO[bytes], folder: Path) -> None:
        self._file = file
        self._folder = folder
        self._places: list[int] = []
        self.size = 0

    def add(self, batch: list[T]) -> None:
        self._places.append(self._put(batch))
        self.size += len(batch)

    def __iter__(self) -> Iterator[list[T]]:
        return map(self._get, self._places)

    def take_sorted(self, key: Callable[[T], int]) -> Iterator[T]:
        """Empty the spool, which may be filled again while the items are being read."""
        singles = sorted((key(item), self._put([item])) for batch in self for item in batch)
        self._places, self.size = [], 0
        return (self._get(place)[0] for _, place in singles)

    def _put(self, batch: list[T]) -> int:
        try:
            place = self._file.seek(0, os.SEEK_END)
            pickle.dump(batch, self._file)
            self._file.flush()
        except OSError as error:
            raise StoreError("errors.store_failed", path=self._folder, cause=error) from error
        return place

    def _get(self, place: int) -> list[T]:
        self._file.seek(place)
        batch: list[T] = pickle.load(self._file)
        return batch


@contextmanager
def spool_in(folder: Path) -> Iterator[Spool[Any]]:
    """The system removes the file however this process ends, so no words outlive a kill."""
    with tempfile.TemporaryFile(dir=folder) as file:
        yield Spool(file, folder)
