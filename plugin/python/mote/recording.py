"""PIV on image files."""

import ctypes
import os
import threading
import warnings
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from typing import Any, TypeVar

import numpy as np

from . import _structs
from ._library import Handle, MoteWarning, PathLike, create, decode, text_array, text_of
from .dataset import Dataset, copy_dataset, take_snapshot
from .piv import plane_of
from .settings import Value, parse_recording

Result = TypeVar("Result")


def _observed(work: Callable[[Any], Result]) -> Result:
    """Gives `work` an observer, which stops it at Ctrl-C. It runs on another thread, because an
    exception that Python raises in a callback would be lost."""
    stop = threading.Event()
    messages: list[str] = []
    observer = _structs.RecordingObserver(
        _structs.RecordingProgress(lambda *_: not stop.is_set()),
        _structs.RecordingWarning(lambda _, message: messages.append(decode(message))),
    )
    with ThreadPoolExecutor(1) as worker:
        try:
            return worker.submit(work, ctypes.byref(observer)).result()
        finally:
            stop.set()
            for message in list(messages):
                warnings.warn(message, MoteWarning, stacklevel=3)


class Recording(Handle):
    """The pairs in files, folders or patterns, as `mote piv` finds them. Indexing measures one."""

    def __init__(
        self,
        frames: PathLike | Iterable[PathLike],
        settings: PathLike | None = None,
        **overrides: Value,
    ) -> None:
        paths = text_array([frames] if isinstance(frames, str | os.PathLike) else list(frames))
        struct = parse_recording(settings, overrides)
        _observed(
            lambda observer: Handle.__init__(
                self,
                create("mote_recording_open", *paths, struct, observer),
                "mote_recording_close",
            )
        )
        #: One sentence that says how the frames were paired.
        self.pairing = text_of("mote_recording_pairing", self._pointer)
        count = self._call(ctypes.c_size_t, "mote_recording_result_count")
        pairs = [
            self._call(_structs.Pair, "mote_recording_pair", ctypes.c_size_t(index))
            for index in range(count)
        ]
        #: Of each result: seconds if the settings give them, or else a count of pairs.
        self.times = np.array([pair.time for pair in pairs])
        self.files = [(os.fsdecode(pair.first), os.fsdecode(pair.second)) for pair in pairs]

    def __len__(self) -> int:
        return len(self.times)

    def _index(self, index: int) -> ctypes.c_size_t:
        return ctypes.c_size_t(range(len(self))[index])

    def _compute(self, index: int, observer: Any) -> Dataset:
        with self._held() as recording:
            return copy_dataset(
                create("mote_recording_compute", recording, self._index(index), observer)
            )

    def __getitem__(self, index: int) -> Dataset:
        return _observed(lambda observer: self._compute(index, observer))

    def __iter__(self) -> Iterator[Dataset]:
        return (self[index] for index in range(len(self)))

    @property
    def advice(self) -> list[str]:
        """What looks wrong in the latest pair or `write`, and what to change."""
        with self._held():
            summary = self._call(
                ctypes.POINTER(_structs.RecordingSummary), "mote_recording_summarise"
            ).contents
            return [decode(line) for line in summary.advice[: summary.advice_count]]

    def frames(self, index: int) -> Dataset:
        """A pair's first_frame and second_frame, in the coordinates of its vectors."""
        with self._held() as recording:
            return take_snapshot(create("mote_recording_frames", recording, self._index(index)))[0]

    def correlation_plane(self, index: int, x: float, y: float) -> Dataset:
        """Of a pair's vector nearest to (x, y). Its own x and y are displacement in px."""

        def work(observer: Any) -> Dataset:
            with self._held() as recording:
                self._compute(index, observer)
                return plane_of(create("mote_recording_engine", recording), x, y)

        return _observed(work)

    def statistics(self) -> Dataset:
        """The mean flow and its fluctuations. After Ctrl-C, the next call goes on from there."""

        def work(observer: Any) -> Dataset:
            snapshot = ctypes.c_void_p()
            try:
                self._attempt("mote_recording_statistics", observer, ctypes.byref(snapshot))
            finally:
                datasets = take_snapshot(snapshot) if snapshot else []
            return datasets[0]

        return _observed(work)

    def write(self, *paths: PathLike) -> None:
        """Measures every pair into files, as `mote piv -o` does."""
        outputs = text_array(list(paths))
        _observed(lambda observer: self._attempt("mote_recording_run", *outputs, observer))
