"""How soon the window can be used, and the longest stall of its event loop during each long job.

    xvfb-run .venv/bin/python -m benchmarks.window DATA

A timer asks to run every 5 ms, and a stall is the time between two of its runs. The peer of the
start is an empty Qt window; that of the stalls is the idle window. Nothing is cached beforehand
but compiled code.
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from benchmarks.common import parser, print_header, print_row, scratch_folder
from rarevec import TrainingSettings, VectorFormat, Vectors, load_starter, write_vectors
from rarevec.model.starter import load_english
from rarevec.project.views import TermView
from rarevec_gui.app import open_window
from rarevec_gui.panels.words.page import TermJob
from rarevec_gui.state.notices import Level
from rarevec_gui.window import MainWindow

_STALL_TARGET = 100
_STARTS = 5
_KEY_MS = 80
"""Between two keys of a quick typist."""
_VECTORS = 400_000

_EMPTY_WINDOW = """
from PySide6.QtWidgets import QApplication, QMainWindow
application = QApplication([])
window = QMainWindow()
window.show()
while not window.windowHandle().isExposed():
    application.processEvents()
print(flush=True)
"""
_OUR_WINDOW = """
import sys
from pathlib import Path
from rarevec_gui.app import QApplication, open_window
application = QApplication([])
window = open_window(application, Path(sys.argv[1]))
for is_ready in (window.windowHandle().isExposed, lambda: window.workspace.base.vectors):
    while not is_ready():
        application.processEvents()
        application.thread().msleep(1)
    print(flush=True)
window.workspace.close()
"""


def time_start(script: str, folder: Path) -> list[float]:
    """The median milliseconds from starting Python to each line that `script` prints."""
    runs = []
    for _ in range(_STARTS + 1):
        began = time.perf_counter()
        with subprocess.Popen(
            [sys.executable, "-c", script, folder], stdout=subprocess.PIPE
        ) as run:
            runs.append([1000 * (time.perf_counter() - began) for _ in run.stdout])
    return [statistics.median(times) for times in zip(*runs[1:], strict=True)]


def watch(
    window: MainWindow, start: Callable[[], object], *, shown_only: bool = False
) -> np.ndarray:
    """The milliseconds between a timer's runs, from `start` until a second after the last job."""
    workspace, loop = window.workspace, QEventLoop()
    ticks, busy = [time.perf_counter()], [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if workspace.jobs.shown if shown_only else workspace.jobs.running:
            busy[0] = ticks[-1]
        elif ticks[-1] - busy[0] > 1:
            loop.quit()

    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(tick)
    timer.start()
    QTimer.singleShot(0, start)
    loop.exec()
    timer.stop()
    if errors := [each.text for each in workspace.notices.items if each.level == Level.ERROR]:
        raise SystemExit(errors[0])
    return 1000 * np.diff(ticks)


def write_large_base(path: Path) -> None:
    """The starter, made up to 400,000 words with random vectors."""
    starter = load_starter()
    extra = _VECTORS - len(starter)
    noise = np.random.default_rng(0).standard_normal((extra, starter.dim), np.float32)
    words = [*starter.words, *(f"filler{number}" for number in range(extra))]
    write_vectors(Vectors(words, np.vstack([starter.matrix, noise])), path)


def steps(
    window: MainWindow, corpus: Path, folder: Path
) -> Iterator[tuple[str, Callable[[], object]]]:
    workspace, project = window.workspace, folder / "work.rarevec"
    open_files, exporter = workspace.opener.open, workspace.exporter

    def train() -> None:
        window.show_page(window.train)
        workspace.training.set_settings(TrainingSettings(epochs=1))
        workspace.training.start(resume=False)

    def search(query: str) -> None:
        window.search.query.setText(query)
        window.search.find_passages.click()

    yield "Idle", lambda: None
    yield f"Drop {corpus.name}", lambda: open_files([corpus])
    yield f"Adapt, with all its {workspace.missing.total:,} terms", window.words.infer.click
    if len(workspace.words.entries.inferences) < workspace.missing.total:
        raise SystemExit("The words were not inferred.")
    yield from glossary_steps(window, folder)
    yield "Prepare the search", lambda: window.show_page(window.search)
    yield "Search, with a typing error", lambda: search("what lowers blood presure in children")
    if not window.search.hits.items.rows:
        raise SystemExit("Nothing was found.")
    yield "Show more hits", window.search.more.click
    yield "Find more like one", window.search.like.click
    yield "Export the encoder", lambda: exporter.encoder(folder / "encoder")
    yield "Export the documents' vectors", lambda: exporter.documents(folder / "documents.tsv")
    window.show_page(window.words)
    yield "Save the project", lambda: workspace.session.save(project)
    yield "Open the project", lambda: open_files([project])
    yield (
        "Export the words",
        lambda: exporter.vectors(folder / "a", VectorFormat.TEXT, merged=False),
    )
    yield f"Load {_VECTORS:,} vectors", lambda: open_files([folder / "large.vec"])
    if len(workspace.base.vectors) != _VECTORS:
        raise SystemExit("The vectors were not loaded.")
    yield (
        "Export them merged",
        lambda: exporter.vectors(folder / "b", VectorFormat.TEXT, merged=True),
    )
    yield "Estimate the training", lambda: window.show_page(window.train)
    yield "Train one pass", train
    if not workspace.project.recipe.base.is_trained:
        raise SystemExit("The vectors were not trained.")


def glossary_steps(window: MainWindow, folder: Path) -> Iterator[tuple[str, Callable[[], object]]]:
    page, table = window.words, window.words.entries.table

    def type_in(box: QWidget, text: str) -> None:
        for place, key in enumerate(text):
            QTimer.singleShot(place * _KEY_MS, partial(QTest.keyClick, box, key))

    yield "Make the glossary", lambda: window.turn_to(TermJob.GLOSSARY)
    yield "Write a definition", partial(type_in, page.entry.boxes["definition"], "In my words")
    yield "Accept an entry", page.entries.accept.click
    yield "Show the terms that have none", partial(page.show_view, TermView.UNLISTED)
    by_name = partial(table.sortByColumn, 1, Qt.SortOrder.AscendingOrder)
    yield f"Sort those {len(table.items.rows):,}", by_name
    yield "Accept one of them", page.entries.accept.click
    yield "Look for a term", partial(type_in, page.filter, "eration")
    page.show_view(TermView.ENTRIES)
    yield "Export the glossary", partial(window.workspace.exporter.glossary, folder / "terms.xlsx")


def main() -> None:
    options = parser(__doc__)
    options.add_argument("--corpus", default="medical", help="the one in DATA to drop")
    arguments = options.parse_args()
    corpus = arguments.data.corpus(arguments.corpus)
    with scratch_folder() as folder:
        (empty,), (shown, usable) = (
            time_start(each, folder) for each in (_EMPTY_WINDOW, _OUR_WINDOW)
        )
        print_header(f"Warm start, median of {_STARTS}", "Until", "ms", "× empty Qt window")
        print_row("The window shows", round(shown), shown / empty)
        print_row("The starter is loaded", round(usable), usable / empty)

        write_large_base(folder / "large.vec")
        load_english.cache_clear()
        window = open_window(QApplication([]), folder)
        watch(window, lambda: None)
        print_header("Stalls", "Job", "Seconds", "Longest (ms)", f"Over {_STALL_TARGET} ms")
        for name, start in steps(window, corpus, folder):
            stalls = watch(window, start)
            print_row(
                name, stalls.sum() / 1000, round(stalls.max()), (stalls > _STALL_TARGET).sum()
            )
        window.workspace.close()


if __name__ == "__main__":
    main()
