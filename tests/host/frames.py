"""Small recordings of a known flow, for the tests of the Python module and of both plugins."""

from pathlib import Path

import numpy as np

WIDTH, HEIGHT = 192, 128


def draw(right, up):
    """The same particles, moved by so many pixels. The top row comes first."""
    x, y = (np.random.default_rng(1).uniform(-0.2, 1.2, (1500, 2)) * (WIDTH, HEIGHT)).T
    across = np.exp(-((np.arange(WIDTH) - x[:, None] - right) ** 2) / 1.5)
    down = np.exp(-((np.arange(HEIGHT) - y[:, None] + up) ** 2) / 1.5)
    return np.minimum(120 * down.T @ across, 255).astype(np.uint8)


def save(path, image):
    Path(path).write_bytes(b"P5 %d %d 255\n" % image.shape[::-1] + image.tobytes())
    return str(path)


def record(folder, shifts):
    """A sequence whose pairs have these shifts, right and up."""
    Path(folder).mkdir(exist_ok=True)
    places = np.cumsum([(0, 0), *shifts], axis=0)
    return [save(Path(folder, f"f{i}.pgm"), draw(*place)) for i, place in enumerate(places)]


def corner_mask():
    """White over the 64 columns and 48 rows at the top left."""
    mask = np.zeros((HEIGHT, WIDTH), np.uint8)
    mask[:48, :64] = 255
    return mask
