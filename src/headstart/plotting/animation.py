"""An animation of one Keepaway episode, from a table with a row for each object in each cycle.

Frames are drawn straight in the GIF's palette. Matplotlib's would each have to be quantised,
which takes longer than drawing them.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.font_manager import findfont
from PIL import Image, ImageColor, ImageDraw, ImageFont

from headstart.analysis.results import Results

GRASS = "#EAF4E6"
INKS = {"line": "#808080", "keeper": "#0072B2", "taker": "#D55E00", "ball": "#000000"}
DIAMETERS = {"keeper": 16, "taker": 16, "ball": 8}  # lengths are in pixels
WIDTH, HEIGHT, FIELD = 400, 440, 356
SHADES = 8  # from the grass to each ink, for smooth edges
MILLISECONDS = 100  # a cycle, so the animation runs in real time
TRAIL = 6  # the cycles for which the ball leaves a trace
MAX_FILMS = 4


def save(results: Results, folder: Path) -> list[Path]:
    """Write a GIF for each of the arms with the best final performance, and return the paths.

    It shows one more episode, played by the arm's first replicate after its budget was spent.
    """
    ranked = results.summary.sort_values("final_performance", ascending=False, kind="stable").arm
    films = {label: rows for label in ranked if len(rows := results.table_of(label, "frames"))}
    paths = []
    for label in list(films)[:MAX_FILMS]:
        paths.append(folder / f"episode_{re.sub(r'[^A-Za-z0-9.=-]+', '_', label)[:100]}.gif")
        save_gif(films[label], paths[-1])
    return paths


def save_gif(frames: pd.DataFrame, path: str | Path) -> None:
    """Draw an episode as a GIF that plays in real time.

    Args:
        frames: A row for each object in each cycle, with the columns cycle, kind ("keeper",
            "taker" or "ball"), and x, y and field_size in metres.
        path: The file to write.

    >>> from tempfile import TemporaryDirectory
    >>> ball = {"cycle": [0, 1], "kind": "ball", "x": [0, 2], "y": 0, "field_size": 20}
    >>> with TemporaryDirectory() as folder:
    ...     save_gif(pd.DataFrame(ball), f"{folder}/episode.gif")
    """
    metres = frames[["x", "y"]].to_numpy() / frames[["field_size"]].to_numpy()
    places = (metres * (FIELD, -FIELD) + (WIDTH / 2, HEIGHT / 2)).round().astype(int)
    kinds, field, trail, images = frames["kind"].to_numpy(), _field(), [], []
    for cycle, rows in frames.groupby("cycle").indices.items():
        images.append(image := field.copy())
        trail += [tuple(places[row]) for row in rows if kinds[row] == "ball"]
        ImageDraw.Draw(image).line(trail[-TRAIL - 1 :], SHADES - 1)
        for kind in DIAMETERS:
            for x, y in places[rows[kinds[rows] == kind]]:
                _stamp(image, _disc(kind), x, y)
        _stamp(image, _words(f"{cycle * MILLISECONDS / 1000:.1f} s"), WIDTH // 2, 18)
    durations = [MILLISECONDS] * (len(images) - 1) + [1000]  # pause on the last frame
    images[0].save(
        path,
        "GIF",
        save_all=True,
        append_images=images[1:],
        duration=durations,
        loop=0,
        optimize=False,
    )


Stamp = tuple[Image.Image, Image.Image]  # indices into the palette, and where they apply


def _field() -> Image.Image:
    image = Image.new("P", (WIDTH, HEIGHT))
    grass, *inks = map(ImageColor.getrgb, [GRASS, *INKS.values()])
    shades = np.concatenate([np.linspace(grass, ink, SHADES) for ink in inks])
    image.putpalette(shades.astype(np.uint8).tobytes())
    left, top = (WIDTH - FIELD) // 2, (HEIGHT - FIELD) // 2
    ImageDraw.Draw(image).rectangle((left, top, left + FIELD, top + FIELD), outline=SHADES - 1)
    for i, kind in enumerate(DIAMETERS):
        _stamp(image, _disc(kind), 75 + 105 * i, HEIGHT - 18)
        _stamp(image, _words(kind), 115 + 105 * i, HEIGHT - 18)
    return image


def _stamp(image: Image.Image, stamp: Stamp, x: int, y: int) -> None:
    shades, mask = stamp
    image.paste(shades, (x - mask.width // 2, y - mask.height // 2), mask)


def _shaded(coverage: Image.Image, ink: str) -> Stamp:
    shades = np.asarray(coverage) // (256 // SHADES)
    indices = shades + list(INKS).index(ink) * SHADES
    return Image.frombytes("P", coverage.size, indices.tobytes()), Image.fromarray(shades > 0)


@cache
def _disc(kind: str) -> Stamp:
    large = Image.new("L", (4 * DIAMETERS[kind],) * 2)
    ImageDraw.Draw(large).ellipse((0, 0, large.width - 1, large.height - 1), 255)
    return _shaded(large.reduce(4), kind)


@cache
def _words(text: str) -> Stamp:
    coverage = Image.new("L", (60, 20))
    ImageDraw.Draw(coverage).text((30, 10), text, 255, _font(), anchor="mm")
    return _shaded(coverage, "ball")


@cache
def _font() -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(str(findfont("DejaVu Sans")), 14)
