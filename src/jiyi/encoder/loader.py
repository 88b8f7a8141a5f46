"""Bring the encoder up in the background, while keywords already answer."""

import logging
import threading
from collections.abc import Callable
from typing import TYPE_CHECKING, Literal

from jiyi.encoder.catalogue import Model
from jiyi.errors import EncoderError
from jiyi.locales import say

if TYPE_CHECKING:
    from jiyi.encoder.runtime import Encoder

log = logging.getLogger(__name__)

State = Literal["ready", "loading", "unavailable"]

_FIRST_RETRY_SECONDS = 30
_LONGEST_RETRY_SECONDS = 3600


class EncoderLoader:
    """`encoder` is None until it is ready, and `detail` says why."""

    def __init__(
        self,
        model: Model | None,
        source: Callable[[], str] | None,
        on_ready: Callable[["Encoder"], None],
    ) -> None:
        """`source` says where to download from, at each attempt. None forbids downloading."""
        self.model = model
        self.encoder: Encoder | None = None
        self.state: State = "unavailable"
        self.detail = say("encoder.off")
        #: The share of it that has arrived, while it is downloaded.
        self.downloaded: float | None = None
        self._source = source
        self._on_ready = on_ready
        self._not_loading = threading.Event()
        self._retry = threading.Event()
        self._closed = False
        #: The thread runs native code, under which the interpreter must not exit.
        self._is_native = False
        self._thread: threading.Thread | None = None
        if self.model is None:
            self._not_loading.set()
        elif self.model.folder.exists():
            self.state, self.detail = "loading", say("encoder.loading")
            self._start(self.model)
        else:
            self._not_loading.set()
            self.detail = say("encoder.missing")
            if source:
                self._report_progress(0)
                self._start(self.model)

    def wait(self, seconds: float) -> None:
        """Wait for an encoder that is being read from the disk, but never for a download."""
        self._not_loading.wait(seconds)

    def retry(self) -> None:
        """Try again now, if the last attempt failed."""
        self._retry.set()

    def close(self) -> None:
        self._closed = True
        self._retry.set()
        if self._thread and self._is_native:  # a download may hang, and is safe to abandon
            self._thread.join()

    def _start(self, model: Model) -> None:
        self._thread = threading.Thread(
            target=self._run, args=[model], name="jiyi-encoder", daemon=True
        )
        self._thread.start()

    def _run(self, model: Model) -> None:
        pause = _FIRST_RETRY_SECONDS
        while not self._closed and not self._attempt(model):
            self._retry.wait(pause)
            self._retry.clear()
            pause = min(2 * pause, _LONGEST_RETRY_SECONDS)

    def _attempt(self, model: Model) -> bool:
        try:
            self.encoder = self._load(model)
        except Exception as error:  # noqa: BLE001  (whatever it was, keywords go on)
            self.state, self.detail = "unavailable", str(error)
            if not isinstance(error, EncoderError):
                self.detail = say("encoder.broken", cause=error, folder=model.folder)
            if not self._closed:
                log.warning("The encoder is unavailable: %s", self.detail)
            return False
        else:
            self.state, self.detail = "ready", model.repository
            self._on_ready(self.encoder)
            return True
        finally:
            self.downloaded = None
            self._is_native = False
            self._not_loading.set()

    def _load(self, model: Model) -> "Encoder":
        # Imported here, so that a process without the encoder does not pay for it.
        if self._source and not model.folder.exists():
            from jiyi.encoder.provision import provision

            provision(model, self._source(), self._report_progress)
        self._go_on(native=True)
        from jiyi.encoder.runtime import Encoder

        return Encoder(model.folder)

    def _report_progress(self, done: int) -> None:
        assert self.model is not None
        self._go_on(native=done == self.model.size)  # conversion follows the last byte
        self.state, self.downloaded = "loading", done / self.model.size
        self.detail = say("encoder.downloading", percent=100 * done // self.model.size)

    def _go_on(self, *, native: bool) -> None:
        # In this order, either `close` sees the flag or this sees that it was called.
        self._is_native = native
        if self._closed:
            raise InterruptedError
