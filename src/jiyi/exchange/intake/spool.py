"""Batches that wait on the disk, so that an import of any size takes little memory."""

import pickle
import tempfile
from collections.abc import Iterator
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
        self._batches = 0
        self.size = 0

    def add(self, batch: list[T]) -> None:
        try:
            pickle.dump(batch, self._file)
            self._file.flush()
        except OSError as error:
            raise StoreError("errors.store_failed", path=self._folder, cause=error) from error
        self._batches += 1
        self.size += len(batch)

    def __iter__(self) -> Iterator[list[T]]:
        self._file.seek(0)
        for _ in range(self._batches):
            yield pickle.load(self._file)


@contextmanager
def spool_in(folder: Path) -> Iterator[Spool[Any]]:
    """The system removes the file however this process ends, so no words outlive a kill."""
    with tempfile.TemporaryFile(dir=folder) as file:
        yield Spool(file, folder)
