"""Bring the encoder up in the background while keywords answer, and rest it when idle."""

import logging
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Literal

from jiyi.encoder.catalogue import Model
from jiyi.errors import EncoderError
from jiyi.locales import say

if TYPE_CHECKING:
    from jiyi.encoder.runtime import Encoder

log = logging.getLogger(__name__)

State = Literal["ready", "resting", "loading", "unavailable"]

#: Longer than the pauses within a conversation, as the turn that wakes it has only keywords.
IDLE_SECONDS = 30 * 60
_FIRST_RETRY_SECONDS = 30
_LONGEST_RETRY_SECONDS = 3600


class EncoderLoader:
    """`encoder` is None while it is not ready, and `detail` says why."""

    def __init__(
        self,
        model: Model | None,
        source: Callable[[], str] | None,
        on_ready: Callable[["Encoder"], None],
    ) -> None:
        """`source` says where to download from, at each attempt.

        None is for a short-lived process, which neither downloads nor rests.
        """
        self.model = model
        self._encoder: Encoder | None = None
        #: Why there is no encoder, while there is none.
        self._lack: tuple[State, str] = ("unavailable", say("encoder.off"))
        #: The share of it that has arrived, while it is downloaded.
        self.downloaded: float | None = None
        self._source = source
        self._on_ready = on_ready
        self._not_loading = threading.Event()
        self._retry = threading.Event()
        self._wanted = threading.Event()
        self._closed = False
        #: The thread runs native code, under which the interpreter must not exit.
        self._is_native = False
        self._thread: threading.Thread | None = None
        if self.model is None:
            self._not_loading.set()
        elif self.model.folder.exists():
            self._lack = ("loading", say("encoder.loading"))
            self._start(self.model)
        else:
            self._not_loading.set()
            self._lack = ("unavailable", say("encoder.missing"))
            if source:
                self._report_progress(0)
                self._start(self.model)

    @property
    def encoder(self) -> "Encoder | None":
        """Asking for one that rests has it loaded again, for a later caller."""
        encoder = self._encoder
        if encoder is None or encoder.is_loaded:
            return encoder
        self._wanted.set()
        return None

    @property
    def state(self) -> State:
        return self._condition()[0]

    @property
    def detail(self) -> str:
        return self._condition()[1]

    def wait(self, seconds: float) -> None:
        """Wait for the first reading from the disk, but never for a download or after a rest."""
        self._not_loading.wait(seconds)

    def retry(self) -> None:
        """Try again now, if the last attempt failed."""
        self._retry.set()

    def close(self) -> None:
        self._closed = True
        self._retry.set()
        self._wanted.set()
        if self._thread and self._is_native:  # a download may hang, and is safe to abandon
            self._thread.join()

    def _condition(self) -> tuple[State, str]:
        encoder = self._encoder
        if encoder is None or self.model is None:
            return self._lack
        if encoder.is_loaded:
            return "ready", self.model.repository
        if self._wanted.is_set():
            return "loading", say("encoder.loading")
        return "resting", say("encoder.resting")

    def _start(self, model: Model) -> None:
        self._thread = threading.Thread(
            target=self._run, args=[model], name="jiyi-encoder", daemon=True
        )
        self._thread.start()

    def _run(self, model: Model) -> None:
        pause = _FIRST_RETRY_SECONDS
        while not self._closed:
            if not self._attempt(model):
                self._retry.wait(pause)
                self._retry.clear()
                pause = min(2 * pause, _LONGEST_RETRY_SECONDS)
            elif self._source:
                self._rest_when_idle()
            else:
                return

    def _rest_when_idle(self) -> None:
        """Returns when the encoder is wanted after a rest, or on closing."""
        assert self._encoder
        self._wanted.clear()
        seconds = IDLE_SECONDS - self._encoder.idle_seconds
        while not self._closed and not self._wanted.wait(seconds):
            seconds = IDLE_SECONDS - self._encoder.idle_seconds
            if seconds <= 0:
                with suppress(InterruptedError):
                    self._go_on(native=True)
                    self._encoder.unload()
                self._is_native = False
                seconds = IDLE_SECONDS  # background work may load it again, unasked

    def _attempt(self, model: Model) -> bool:
        try:
            self._encoder = self._load(model)
        except Exception as error:  # noqa: BLE001  (whatever it was, keywords go on)
            broken = say("encoder.broken", cause=error, folder=model.folder)
            self._lack = ("unavailable", str(error) if isinstance(error, EncoderError) else broken)
            self._encoder = None
            if not self._closed:
                log.warning("The encoder is unavailable: %s", self.detail)
            return False
        else:
            self._on_ready(self._encoder)
            return True
        finally:
            self.downloaded = None
            self._is_native = False
            self._not_loading.set()

    def _load(self, model: Model) -> "Encoder":
        # Imported here, so that a process without the encoder does not pay for it.
        if self._source and not model.folder.exists():
            from jiyi.encoder.provision import provision

            self._encoder = None  # the cache was emptied during a rest
            provision(model, self._source(), self._report_progress)
        self._go_on(native=True)
        from jiyi.encoder.runtime import Encoder

        encoder = self._encoder or Encoder(model.folder)
        encoder.load()
        return encoder

    def _report_progress(self, done: int) -> None:
        assert self.model is not None
        self._go_on(native=done == self.model.size)  # conversion follows the last byte
        self.downloaded = done / self.model.size
        self._lack = ("loading", say("encoder.downloading", percent=100 * done // self.model.size))

    def _go_on(self, *, native: bool) -> None:
        # In this order, either `close` sees the flag or this sees that it was called.
        self._is_native = native
        if self._closed:
            raise InterruptedError
