"""The map of 10,000 words: making it against openTSNE, and how smoothly it is used.

    xvfb-run .venv/bin/python -m benchmarks.term_map

The words are the starter's. openTSNE is measured if it is installed, with its defaults and one
thread. The peer of a repaint is pyqtgraph's scatter plot of the same points, with no labels.
"""

import statistics
import tempfile
import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QApplication, QWidget
from scipy.spatial import KDTree

from benchmarks.common import print_header, print_row
from benchmarks.window import watch
from rarevec import Monitor, load_starter
from rarevec.terms.map import TermMap, make_map
from rarevec.vectors.arrays import Doubles, Floats, unit
from rarevec_gui.app import open_window
from rarevec_gui.plots.term_map import TermMapPlot

_WORDS = slice(1000, 11_000)
_SIZE = (660, 520)
_NEAREST, _ASKED, _FRAMES = 10, 1000, 60


def neighbours_kept(directions: Floats, points: Doubles) -> float:
    """The percentage of a word's ten nearest by cosine that are among its ten nearest points."""
    true = np.argsort(-directions[:_ASKED] @ directions.T)[:, 1 : _NEAREST + 1]
    shown = KDTree(points).query(points[:_ASKED], _NEAREST + 1)[1][:, 1:]
    return 100 * float(np.mean([np.isin(*pair) for pair in zip(true, shown, strict=True)]))


def frame_time(widget: QWidget, step: Callable[[int], object]) -> float:
    """The median milliseconds of a step to one side or the other, with its repaint."""
    times = []
    for frame in range(_FRAMES):
        began = time.perf_counter()
        step(frame % 2)
        widget.repaint()
        times.append(1000 * (time.perf_counter() - began))
    return statistics.median(times)


def shown(widget: QWidget) -> None:
    widget.resize(*_SIZE)
    widget.show()
    while not widget.windowHandle().isExposed():
        QApplication.processEvents()


def print_frames(plot: TermMapPlot, term_map: TermMap) -> None:
    def press(keys: list[Qt.Key], which: int) -> None:
        event = QKeyEvent(QEvent.Type.KeyPress, keys[which], Qt.KeyboardModifier.NoModifier)
        QApplication.sendEvent(plot, event)

    peer = pg.PlotWidget()
    peer.addItem(pg.ScatterPlotItem(pos=term_map.points, size=3, pen=None))
    shown(peer)
    move_peer = peer.getViewBox().translateBy
    usual = frame_time(peer.viewport(), lambda side: move_peer(x=2 * side - 1))
    peer.close()
    shown(plot)
    print_header("Repainting", "Step", "ms", "÷ pyqtgraph")
    pan = partial(press, [Qt.Key.Key_Left, Qt.Key.Key_Right])
    zoom = partial(press, [Qt.Key.Key_Plus, Qt.Key.Key_Minus])
    for view in ("whole map", "with word labels"):
        for name, step in (("Pan", pan), ("Zoom", zoom), ("Relabel", lambda _: plot.light(None))):
            took = frame_time(plot, step)
            print_row(f"{name}, {view}", took, took / usual)
        for _ in range(3):
            zoom(0)
        plot.light(None)


def main(folder: Path) -> None:
    window = open_window(QApplication([]), folder)
    watch(window, lambda: None)
    starter, lane = load_starter(), window.workspace.jobs.new_lane()
    words, directions = starter.words[_WORDS], unit(np.array(starter.matrix[_WORDS], np.float32))
    make_map(words[:20], directions[:20], Monitor())  # Compiles the kernels, if need be.

    def in_job(name: str, work: Callable[[Monitor], object]) -> object:
        results: list[tuple[object, float]] = []
        began = time.perf_counter()

        def finish(result: object) -> None:
            results.append((result, time.perf_counter() - began))

        stalls = watch(window, lambda: lane.submit(name, work, finish))
        result, seconds = results[0]
        points = result.points if isinstance(result, TermMap) else result
        kept = "" if points is None else neighbours_kept(directions, np.asarray(points))
        print_row(name, seconds, float(stalls.max()), kept)
        return result

    print_header("In a job", "Work", "Seconds", "Longest stall, ms", "Neighbours kept, %")
    term_map = in_job("RareVec's map", partial(make_map, words, directions))
    if find_spec("openTSNE"):
        from openTSNE import TSNE

        in_job("openTSNE", lambda _: TSNE(random_state=0).fit(directions))
    edited = np.vstack([directions[:-1], -directions[-1]])
    in_job("After one edit", partial(make_map, words, edited, earlier=term_map))
    plot = TermMapPlot()
    plot.resize(*_SIZE)
    plot.show_map(term_map)
    for name in ("map.png", "map.svg"):
        in_job(f"Save {name}", partial(plot.scene.save, folder / name))
    print_frames(plot, term_map)
    window.workspace.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
