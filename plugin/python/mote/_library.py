"""Loads libmote and calls it."""

import ctypes
import os
import threading
import weakref
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, TypeVar

FOLDER = Path(__file__).absolute().parent
ERROR_SIZE = 1024

PathLike = str | os.PathLike[str]

# ParaView and h5py bring their own HDF5 and libxml2, whose names must not stand in for those that
# libmote was built with.
_library = ctypes.CDLL(str(FOLDER / "lib" / "libmote.so.0"), os.RTLD_LOCAL | os.RTLD_DEEPBIND)


class MoteError(Exception):
    """Bad input or a failed run. The message names the file, the place and the cause."""


class MoteWarning(UserWarning):
    """Something was left out, or there is reason to doubt a result."""


def encode(text: PathLike) -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise ValueError(f"{text!r} holds a null character")
    return encoded


def decode(text: bytes | None) -> str:
    return (text or b"").decode(errors="replace")


def text_array(texts: list[PathLike]) -> tuple[Any, ctypes.c_size_t]:
    return (ctypes.c_char_p * len(texts))(*map(encode, texts)), ctypes.c_size_t(len(texts))


def call(result: Any, name: str, *arguments: Any) -> Any:
    """Calls a function that returns the ctypes type `result`. A Python int goes as a C int."""
    for argument in arguments:
        if isinstance(argument, int) and ctypes.c_int(argument).value != argument:
            raise OverflowError(f"{argument} is too large")
    function = _library[name]
    function.restype = result
    return function(*arguments)


def text_of(name: str, *arguments: Any) -> str:
    return decode(call(ctypes.c_char_p, name, *arguments))


def attempt(name: str, *arguments: Any) -> None:
    """Calls a function that takes a mote_error last, and raises its failure."""
    error = ctypes.create_string_buffer(ERROR_SIZE)
    if call(ctypes.c_int, name, *arguments, error):
        raise MoteError(decode(error.value))


def create(name: str, *arguments: Any) -> ctypes.c_void_p:
    """Calls a function that hands over a pointer before its mote_error."""
    pointer = ctypes.c_void_p()
    attempt(name, *arguments, ctypes.byref(pointer))
    return pointer


def terminated(pointer: Any, is_entry: Callable[[Any], Any] = bool) -> Iterator[Any]:
    """The entries of a C list, up to the one that marks its end."""
    index = 0
    while pointer and is_entry(pointer[index]):
        yield pointer[index]
        index += 1


Self = TypeVar("Self", bound="Handle")


class Handle:
    """Owns an object of the library, which serves one thread at a time."""

    def __init__(self, pointer: ctypes.c_void_p, destroy: str) -> None:
        self._pointer = pointer
        self._lock = threading.RLock()
        self._destroy = weakref.finalize(self, call, None, destroy, pointer)
        # At exit a daemon thread may still be using it.
        self._destroy.atexit = False

    @contextmanager
    def _held(self) -> Iterator[ctypes.c_void_p]:
        with self._lock:
            if not self._destroy.alive:
                raise ValueError(f"this {type(self).__name__} is closed")
            yield self._pointer

    def _call(self, result: Any, name: str, *arguments: Any) -> Any:
        with self._held() as pointer:
            return call(result, name, pointer, *arguments)

    def _attempt(self, name: str, *arguments: Any) -> None:
        with self._held() as pointer:
            attempt(name, pointer, *arguments)

    def close(self) -> None:
        """Frees the memory and the device now. Arrays that were returned stay valid."""
        with self._lock:
            self._destroy()

    def __enter__(self: Self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise TypeError(f"a {type(self).__name__} cannot be copied; open another")
