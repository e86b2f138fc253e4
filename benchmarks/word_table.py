"""The longest stall of the window's event loop during each action on a very long list of words.

It needs a display: `xvfb-run python -m benchmarks.word_table`.
"""

import argparse
import random
import string
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtWidgets import QApplication

from benchmarks.common import print_header, print_row, scratch_folder
from rarevec.project.views import TermView
from rarevec.samples import Sample
from rarevec_gui.app import open_window
from rarevec_gui.jobs import Jobs
from rarevec_gui.window import MainWindow

_BEAT_MS = 5
_SETTLING_SECONDS = 0.3


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=1_000_000)
    parser.add_argument("--results", type=int, default=5000, help="how many words to infer")
    arguments = parser.parse_args()
    with scratch_folder() as folder:
        application = QApplication([])
        window = open_window(application, folder)
        try:
            measure(window, arguments.words, arguments.results, folder)
        finally:
            window.workspace.jobs.shut_down()


def measure(window: MainWindow, size: int, results: int, folder: Path) -> None:
    workspace, panel = window.workspace, window.words.list
    words, table, undo_stack = workspace.words, panel.table, workspace.corrections.undo_stack
    rng = random.Random(0)
    text = "\n".join(
        "".join(rng.choices(string.ascii_lowercase, k=rng.randint(7, 16))) for _ in range(size)
    )

    corpus = folder / "corpus.txt"
    corpus.write_text(text[: len(text) // 2], "ascii")

    def scroll() -> None:
        table.verticalScrollBar().setValue(rng.randrange(table.items.rowCount()))

    def cancel_once_enough() -> None:
        if (job := words.lane.current) and words.entries.with_vector >= results:
            job.cancel()

    def infer_while_scrolling() -> None:
        words.lane.progressed.connect(scroll)
        words.lane.progressed.connect(cancel_once_enough)
        window.words.infer.click()

    def sort(column: int) -> Callable[[], None]:
        return lambda: table.sortByColumn(column, Qt.SortOrder.DescendingOrder)

    longest_stall(workspace.jobs, lambda: window.commands.open_sample(Sample.GLOSSARY))
    longest_stall(workspace.jobs, lambda: words.show("species"))
    print_header(f"A list of {size:,} words", "Action", "Longest stall (ms)", "Until done (s)")
    for name, action in {
        "Edit a word that has many hits": lambda: workspace.corrections.add_words("animal"),
        "Paste the list": lambda: words.add_text(text),
        "Add one word": lambda: words.add_text("zither"),
        "Scroll": scroll,
        f"Infer {results:,} while scrolling": infer_while_scrolling,
        "Sort by word": sort(1),
        "Sort by uses": sort(4),
        "Sort by status": sort(5),
        "Sort by confidence": sort(6),
        "Select a word": lambda: table.selectRow(1),
        "Filter by text": lambda: window.words.filter.setText("ab"),
        "Clear the filter": window.words.filter.clear,
        "Filter by status": lambda: window.words.show_view(TermView.WITHOUT_VECTOR),
        "Select all": table.selectAll,
        "Remove them": panel.remove.click,
        "Undo": undo_stack.undo,
        "Open a corpus of half as many words": lambda: workspace.corpora.add(
            corpus, workspace.corpora.options
        ),
    }.items():
        stall, seconds = longest_stall(workspace.jobs, action)
        print_row(name, round(1000 * stall), seconds)
    if problems := [notice.text for notice in workspace.notices.items]:
        raise SystemExit(f"The window reported: {problems}")


def longest_stall(jobs: Jobs, action: Callable[[], object]) -> tuple[float, float]:
    """The longest wait of a timer, and the time until every job has ended, both in seconds."""
    loop, timer = QEventLoop(), QTimer(interval=_BEAT_MS)
    start = last = busy = time.perf_counter()
    longest = 0.0

    def beat() -> None:
        nonlocal last, busy, longest
        now = time.perf_counter()
        longest, last = max(longest, now - last), now
        if jobs.running:
            busy = now
        elif now - busy > _SETTLING_SECONDS:
            loop.quit()

    timer.timeout.connect(beat)
    timer.start()
    QTimer.singleShot(0, action)
    loop.exec()
    return longest, busy - start


if __name__ == "__main__":
    main()
