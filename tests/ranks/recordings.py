"""A small recording in `in`, and a mask for each of its frames in `masks`."""

from pathlib import Path

import numpy as np

WIDTH, HEIGHT, FRAMES = 100, 76, 8
SHIFT = 1.7


def write_image(path, levels):
    Path(path).parent.mkdir(exist_ok=True)
    Path(path).write_bytes(f"P5 {WIDTH} {HEIGHT} 255\n".encode() + levels.astype("u1").tobytes())


def write_recording():
    """Particles drift to the right over a glare. A mask for each frame hides a moving square."""
    random = np.random.default_rng(1)
    x, y = random.uniform((-20, 0), (WIDTH, HEIGHT), (500, 2)).T
    columns, rows = np.arange(WIDTH), np.arange(HEIGHT)
    for frame in range(FRAMES):
        across = np.exp(-((columns - (x + SHIFT * frame)[:, None]) ** 2))
        down = np.exp(-((rows - y[:, None]) ** 2))
        levels = 90 * down.T @ across + columns / 4 + random.uniform(0, 9, (HEIGHT, WIDTH))
        write_image(f"in/f{frame:04}.pgm", levels.clip(0, 255))
        mask = np.zeros((HEIGHT, WIDTH))
        mask[10:45, 3 * frame : 3 * frame + 45] = 255
        write_image(f"masks/m{frame:04}.pgm", mask)
