"""Turn text into vectors."""

import json
import threading
import time
from collections.abc import Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from importlib import resources
from pathlib import Path

import ctranslate2
import numpy as np
import sentencepiece
from numpy.typing import NDArray

from jiyi.encoder.allocator import trim_heap
from jiyi.encoder.catalogue import DIMENSIONS
from jiyi.search.vectors import Vector, Vectors, quantize

_START, _END, _UNKNOWN = 0, 2, 3
_MAX_TOKENS = 160
#: Short texts gain from sharing a batch. Past this size they only keep a turn waiting.
_BATCH_TOKENS = 256


class Network:
    """The model itself, giving unit vectors."""

    def __init__(self, folder: Path) -> None:
        proto = (folder / "tokenizer.model").read_bytes()
        self._tokenizer = sentencepiece.SentencePieceProcessor(model_proto=proto)
        # Two replicas share the weights, so a turn never queues behind background work.
        self._model = ctranslate2.Encoder(
            str(folder), compute_type="int8", inter_threads=2, intra_threads=1
        )
        pooling = json.loads((folder / "pooling.json").read_bytes())
        self._pools_first_token: bool = pooling["pooling_mode_cls_token"]

    def embed(self, texts: Sequence[str]) -> NDArray[np.float32]:
        tokens = [self._tokens(text) for text in texts]
        vectors = np.empty((len(texts), DIMENSIONS), np.float32)
        for batch in _batches_of_like_length(tokens):
            output = self._model.forward_batch([tokens[row] for row in batch])
            for row, states in zip(batch, np.asarray(output.last_hidden_state), strict=True):
                pooled = 1 if self._pools_first_token else len(tokens[row])
                vectors[row] = states[:pooled].sum(axis=0)
        vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
        return vectors

    def _tokens(self, text: str) -> list[int]:
        # XLM-RoBERTa's vocabulary is SentencePiece's, shifted by one.
        pieces = self._tokenizer.encode(text)[:_MAX_TOKENS]
        return [_START, *(piece + 1 if piece else _UNKNOWN for piece in pieces), _END]


class Encoder:
    """Gives vectors as they are stored: centred, so that unrelated texts score near zero."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._network: Network | None = None
        self._loading = threading.Lock()
        self._centre = np.load(folder / "centre.npy")
        self._thread = ThreadPoolExecutor(1, "jiyi-encoding")
        self.load()

    @property
    def is_loaded(self) -> bool:
        return self._network is not None

    @property
    def idle_seconds(self) -> float:
        return time.monotonic() - self._used_at

    def load(self) -> Network:
        with self._loading:
            if self._network is None:
                self._network = Network(self._folder)
            self._used_at = time.monotonic()
            return self._network

    def unload(self) -> None:
        """Give back the model's memory. An encoding under way keeps it until it has finished."""
        self._network = None
        trim_heap()

    def encode(self, texts: Sequence[str]) -> Vectors:
        """Loads the model again if it must, which only background work should wait for."""
        return quantize(self.load().embed(texts) - self._centre)

    def start(self, text: str) -> Future[Vector]:
        """Encode on another core, while the caller does something else."""
        started = threading.Event()

        def encode() -> Vector:
            started.set()
            vector: Vector = self.encode([text])[0]
            return vector

        future = self._thread.submit(encode)
        # Without this pause the caller would keep the interpreter, and the encoding not begin.
        started.wait()
        return future


def write_centre(folder: Path) -> None:
    """Measure what all of this model's vectors have in common, on ordinary sentences."""
    samples = (resources.files(__package__) / "samples.txt").read_text(encoding="utf-8")
    np.save(folder / "centre.npy", Network(folder).embed(samples.splitlines()).mean(axis=0))


def _batches_of_like_length(tokens: list[list[int]]) -> list[list[int]]:
    batches: list[list[int]] = []
    for row in sorted(range(len(tokens)), key=lambda row: len(tokens[row])):
        if not batches or len(tokens[row]) * (len(batches[-1]) + 1) > _BATCH_TOKENS:
            batches.append([])
        batches[-1].append(row)
    return batches
