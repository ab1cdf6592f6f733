"""PIV on images in memory."""

import ctypes
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from . import _structs
from ._library import Handle, PathLike, call, create, decode, encode
from .dataset import Dataset, copy_dataset, take_snapshot
from .settings import Value, parse

_PIXEL_TYPES = [np.dtype(np.uint8), np.dtype(np.uint16), np.dtype(np.float32)]


def read_image(path: PathLike, page: int = 0) -> NDArray[Any]:
    """The grey levels that Mote reads from a file, top row first."""
    pointer = create("mote_image_read", encode(path), page)
    try:
        image = ctypes.cast(pointer, ctypes.POINTER(_structs.Image)).contents
        kind = _PIXEL_TYPES[image.type]
        row_bytes = image.width * kind.itemsize
        pixels = np.empty((image.height, image.width), kind)
        for y, row in enumerate(pixels):
            ctypes.memmove(row.ctypes, image.pixels + y * (image.stride or row_bytes), row_bytes)
        return pixels
    finally:
        call(None, "mote_image_free", pointer)


def _grey_levels(image: ArrayLike) -> NDArray[Any]:
    pixels = np.asarray(image)
    if pixels.ndim != 2 or pixels.dtype.kind not in "buif":
        raise ValueError(
            f"an image must be rows of grey levels, not {pixels.dtype} of shape {pixels.shape}"
        )
    return np.ascontiguousarray(pixels, pixels.dtype if pixels.dtype in _PIXEL_TYPES else "f4")


def _lend(image: ArrayLike | None) -> Any:
    if image is None:
        return None
    pixels = _grey_levels(image)
    height, width = pixels.shape
    view = _structs.Image(width, height, _PIXEL_TYPES.index(pixels.dtype), 0, pixels.ctypes.data)
    view.keeps = pixels
    return ctypes.byref(view)


def plane_of(engine: ctypes.c_void_p, x: float, y: float) -> Dataset:
    position = ctypes.c_double(x), ctypes.c_double(y)
    return take_snapshot(create("mote_piv_correlation_plane", engine, *position))[0]


class PIV(Handle):
    """Measures pairs of one shape, (rows, columns). Images have their top row first, and results
    have y up."""

    def __init__(self, shape: tuple[int, ...], **settings: Value) -> None:
        height, width = map(int, shape)
        engine = create("mote_piv_create", *parse("piv", settings), width, height)
        super().__init__(engine, "mote_piv_destroy")
        self._has_pair = False

    @property
    def device(self) -> str:
        return decode(self._call(ctypes.c_char_p, "mote_piv_device_name"))

    def set_mask(self, mask: ArrayLike | None) -> None:
        """Excludes the pixels that are true, or white, from the pairs that follow."""
        self._attempt("mote_piv_set_mask", _lend(mask))

    def set_background(self, first: ArrayLike | None, second: ArrayLike | None) -> None:
        """Subtracts these from the first and second frame of the pairs that follow."""
        self._attempt("mote_piv_set_background", _lend(first), _lend(second))

    def measure(self, first: ArrayLike, second: ArrayLike) -> Dataset:
        with self._held() as engine:
            result = create("mote_piv_process", engine, _lend(first), _lend(second))
            self._has_pair = True
            return copy_dataset(result)

    def correlation_plane(self, x: float, y: float) -> Dataset:
        """Of the latest pair's vector nearest to (x, y). Its own x and y are displacement in px."""
        with self._held() as engine:
            if not self._has_pair:
                raise ValueError("measure a pair first")
            return plane_of(engine, x, y)


def measure(
    first: ArrayLike, second: ArrayLike, mask: ArrayLike | None = None, **settings: Value
) -> Dataset:
    """The vectors of one pair. For many pairs, a PIV object saves the set-up."""
    first = _grey_levels(first)
    with PIV(first.shape, **settings) as piv:
        piv.set_mask(mask)
        return piv.measure(first, second)
