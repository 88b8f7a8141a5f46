"""The inverted index: for each term, the rows of the passages that hold it."""

from collections.abc import Collection
from itertools import chain

import numpy as np
from numpy.typing import NDArray

from jiyi.search.arrays import Rows

Terms = NDArray[np.uint64]
#: For each segment: itself, and where each term starts and ends in it.
_Ranges = list[tuple[NDArray[np.uint64], Rows, Rows]]

#: Each segment is kept this many times larger than the next, so there are only ever a few.
_MERGE_RATIO = 16
_SMALLEST_SEGMENT = 2048
_ECHO_ROWS = 2

_SHIFT = np.uint64(32)
_ROW_BITS = np.uint64(0xFFFF_FFFF)
_NOTHING = np.zeros(0, np.uint64)


class KeywordIndex:
    """Sorted arrays of (term, row). An addition is searchable at once, with nothing to commit."""

    def __init__(self) -> None:
        self._segments: list[NDArray[np.uint64]] = []
        self._latest = _NOTHING

    def add(self, terms: NDArray[np.uint32], rows: Rows) -> Rows:
        """Add terms to new rows. Returns a row once for each term that it echoes.

        A row echoes a term that one of the two rows before it holds.
        """
        postings = terms.astype(np.uint64) << _SHIFT | rows.astype(np.uint64)
        self._merge(postings)
        if not len(rows):
            return rows
        joined = np.sort(np.concatenate([self._latest, postings]))
        joined_rows = (joined & _ROW_BITS).view(np.intp)
        self._latest = joined[joined_rows > rows[-1] - _ECHO_ROWS]
        later = joined_rows[1:]
        echoes: Rows = later[(joined[1:] - joined[:-1] <= _ECHO_ROWS) & (later >= rows[0])]
        return echoes

    def frequencies(self, terms: Terms) -> Rows:
        """In how many passages each term occurs."""
        return _sizes(self._ranges(terms), len(terms))

    def postings(self, terms: Terms) -> tuple[Rows, Rows]:
        """The rows that hold each term, term after term, and how many there are of each."""
        ranges = self._ranges(terms)
        slices = [
            [segment[start:end] for start, end in zip(starts.tolist(), ends.tolist(), strict=True)]
            for segment, starts, ends in ranges
        ]
        found = np.concatenate([_NOTHING, *chain.from_iterable(zip(*slices, strict=True))])
        found &= _ROW_BITS
        return found.view(np.intp), _sizes(ranges, len(terms))

    def holding(self, wanted: Collection[int], share: float = 1) -> Rows:
        """The rows that hold at least this share of the terms, in rising order."""
        postings, _ = self.postings(np.fromiter(wanted, np.uint64, len(wanted)))
        rows, held = np.unique(postings, return_counts=True)
        found: Rows = rows[held >= share * len(wanted)]
        return found

    def _merge(self, postings: NDArray[np.uint64]) -> None:
        merging = [postings]
        size = len(postings)
        while self._segments and len(self._segments[-1]) < max(
            _MERGE_RATIO * size, _SMALLEST_SEGMENT
        ):
            merging.append(self._segments.pop())
            size += len(merging[-1])
        merged = np.concatenate(merging)
        merged.sort()
        self._segments.append(merged)

    def _ranges(self, terms: Terms) -> _Ranges:
        lowest = terms << _SHIFT
        highest = lowest | _ROW_BITS
        return [
            (segment, segment.searchsorted(lowest), segment.searchsorted(highest))
            for segment in self._segments
        ]


def _sizes(ranges: _Ranges, terms: int) -> Rows:
    sizes: Rows = sum((ends - starts for _, starts, ends in ranges), np.zeros(terms, np.intp))
    return sizes
