"""An animation of one Keepaway episode, from a table with a row for each object in each cycle."""

from pathlib import Path

import numpy as np
import pandas as pd
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from PIL import Image

MARKERS = {"keeper": ("#0072B2", 11), "taker": ("#D55E00", 11), "ball": ("black", 5)}
MILLISECONDS = 100  # a cycle, so the animation runs in real time
TRAIL = 6  # the cycles for which the ball leaves a trace


def save_gif(frames: pd.DataFrame, path: str | Path) -> None:
    """Draw `frames`, which has the columns cycle, kind, x, y and field_size."""
    size = frames["field_size"].iloc[0]
    figure = Figure(figsize=(4, 4.4), dpi=100)
    canvas = FigureCanvasAgg(figure)
    limits = (-0.56 * size, 0.56 * size)
    axes = figure.add_axes((0, 0.05, 1, 0.9), xlim=limits, ylim=limits, aspect="equal")
    axes.set_axis_off()
    axes.add_patch(Rectangle((-size / 2, -size / 2), size, size, fc="#EAF4E6", ec="grey"))
    (trail,) = axes.plot([], [], color="grey", linewidth=1)
    dots = {
        kind: axes.plot([], [], "o", color=colour, markersize=width, label=kind)[0]
        for kind, (colour, width) in MARKERS.items()
    }
    figure.legend(loc="lower center", ncols=len(dots), frameon=False)
    clock = figure.text(0.5, 0.95, "", ha="center")

    # Only what moves is drawn again for each cycle.
    canvas.draw()
    background = canvas.copy_from_bbox(figure.bbox)
    ball, images = frames[frames["kind"] == "ball"], []
    for cycle, now in frames.groupby("cycle"):
        recent = ball[ball["cycle"].between(cycle - TRAIL, cycle)]
        trail.set_data(recent["x"], recent["y"])
        for kind, objects in now.groupby("kind"):
            dots[kind].set_data(objects["x"], objects["y"])
        clock.set_text(f"{cycle * MILLISECONDS / 1000:.1f} s")
        canvas.restore_region(background)
        for artist in (trail, *dots.values(), clock):
            figure.draw_artist(artist)
        image = Image.fromarray(np.asarray(canvas.buffer_rgba()))
        images.append(image.convert("RGB").quantize(64, Image.Quantize.FASTOCTREE))
    durations = [MILLISECONDS] * (len(images) - 1) + [1000]  # linger on how it ended
    images[0].save(path, "GIF", save_all=True, append_images=images[1:], duration=durations, loop=0)
