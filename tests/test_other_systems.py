"""What Windows, macOS and freezing do differently, as far as Linux can show it."""

import os
import runpy
import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path, PureWindowsPath
from types import SimpleNamespace

import numba
import pytest

from rarevec import FileError, Monitor, RareVecError
from rarevec.downloads.catalogue import fetch, item_named
from rarevec.files.writing import check_output
from rarevec.project.contents import SavedProject
from rarevec.project.storage import read_project, update_project, write_project
from rarevec.search.glossary import Glossary, GlossarySense, write_glossary
from rarevec.vectors.compiled import hot_kernel, kernel

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it imitates the others on Linux")

PACKAGING = Path(__file__).parents[1] / "packaging"
DOUBLING = "def double(number):\n    return 2 * number\n"


def python(program, *arguments, limit="8192", **variables):
    """The output of a new Python, whose threads have stacks of `limit` kilobytes by default."""
    command = ["sh", "-c", f'ulimit -s {limit} && exec "$@"', "sh", sys.executable, "-c", program]
    done = subprocess.run(
        [*command, *arguments], env=os.environ | variables, capture_output=True, text=True
    )
    assert done.returncode == 0, done.stderr
    return done.stdout


class SharedPath(PureWindowsPath):
    """To Linux, and so to its SQLite, this is the name of a file in the current folder."""

    def absolute(self):
        return self


@pytest.fixture(params=[r"\\server\team\50% é #1", r"\\?\UNC\server\team\a", r"C:\a b"])
def windows_path(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return SharedPath(request.param)


def test_a_project_is_saved_on_a_share(windows_path):
    write_project(SavedProject(), local := Path(str(windows_path)), Monitor())
    update_project(SavedProject(words=["weir"]), windows_path, SavedProject(), Monitor())
    assert list(read_project(local, Monitor()).words) == ["weir"]


def test_the_glossary_is_read_from_a_share(windows_path):
    write_glossary({"weir": [GlossarySense("Notes", (), ("dam",))]}, Path(str(windows_path)))
    assert Glossary(windows_path).has("weir")


@pytest.fixture
def forbidden(monkeypatch):
    """Folders in this list refuse new files as on Windows, where they still look writable."""
    folders, refused, real_open = [], [], os.open

    def guarded_open(path, flags, *rest, **named):
        if flags & (os.O_WRONLY | os.O_RDWR) and any(map(Path(path).is_relative_to, folders)):
            refused.append(path)
            assert len(refused) < 20, "It would go on trying for hours."
            raise PermissionError(13, "Access is denied")
        return real_open(path, flags, *rest, **named)

    monkeypatch.setattr(os, "open", guarded_open)
    monkeypatch.setattr(tempfile, "_os", SimpleNamespace(**vars(os) | {"name": "nt"}))
    return folders


def test_an_output_in_a_forbidden_folder_is_refused_at_once(forbidden, tmp_path):
    forbidden.append(tmp_path)
    with pytest.raises(FileError, match="Access is denied"):
        check_output(tmp_path / "out.txt")


def test_a_download_into_a_forbidden_folder_is_refused_at_once(forbidden, data_folder, server):
    forbidden.append(data_folder)
    with pytest.raises(RareVecError, match="Access is denied"):
        fetch(replace(item_named("wordnet"), url=f"{server.url}/wordnet.zip"), Monitor())
    assert not server.requests


@pytest.mark.parametrize(("compiler", "has_cache"), [(kernel, True), (hot_kernel, False)])
def test_a_kernel_runs_from_a_forbidden_folder(
    forbidden, write, cache, monkeypatch, compiler, has_cache
):
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    source = write("program files/doubling.py", DOUBLING)
    forbidden += [source.parent] if has_cache else [source.parent, cache]
    monkeypatch.syspath_prepend(source.parent)
    monkeypatch.delitem(sys.modules, "doubling", raising=False)
    assert compiler(__import__("doubling").double)(21) == 42
    assert any(cache.rglob("*.nbc")) == has_cache


def test_the_frozen_programs_share_kernels_and_keep_them_outside_the_app(write):
    program = f"""
import runpy, sys, types
sys.frozen, sys.executable = True, sys.argv[1]
sys.path.append(sys.argv[2])

def main():
    from doubling import double
    from rarevec.vectors.compiled import kernel
    (compiled := kernel(double))(1)
    print(len(compiled.stats.cache_hits))

for name in ("rarevec_gui.app", "rarevec.cli.main"):
    sys.modules[name] = types.SimpleNamespace(main=main)
runpy.run_path({str(PACKAGING / "start.py")!r}, run_name="__main__")
"""
    app = write("app/doubling.py", DOUBLING).parent
    programs = [write(f"app/{name}", name) for name in ("rarevec-gui", "rarevec")]
    assert [python(program, each, app) for each in programs] == ["0\n", "1\n"]
    assert not any(app.rglob("*.nbc"))


def test_freezing_leaves_out_only_the_linux_desktops_own_compiler_libraries():
    is_unused = runpy.run_path(str(PACKAGING / "unused.py"))["is_unused"]
    left_out = ["libgcc_s.so.1", "libstdc++.so.6", "libgtk-3.so.0"]
    kept = ["libgcc_s.1.1.dylib", "scipy/.dylibs/libgcc_s.1.1.dylib", "libgcc_s-2d945d6c.so.1"]
    assert list(filter(is_unused, left_out + kept)) == left_out


def test_a_job_solves_equations_where_threads_have_small_stacks():
    program = """
import numpy as np
from PySide6.QtCore import QCoreApplication
from rarevec_gui.jobs import Jobs

application, jobs = QCoreApplication(), Jobs()
jobs.new_lane().submit("", lambda _: print(np.linalg.solve(np.eye(300), np.eye(300)).sum()), id)
while jobs.running:
    application.processEvents()
"""
    assert python(program, limit="512", OPENBLAS_NUM_THREADS="2") == "300.0\n"


def test_an_experiment_solves_equations_where_threads_have_small_stacks():
    program = """
import numpy as np
from rarevec import Monitor
from rarevec.experiments.running import open_executor

with open_executor(None, 1, Monitor()) as executor:
    print(executor.submit(np.linalg.solve, np.eye(300), np.eye(300)).result().sum())
"""
    assert python(program, limit="2048", OPENBLAS_NUM_THREADS="2") == "300.0\n"


def test_files_from_the_finder_are_opened_together_even_if_they_come_before_the_window():
    program = """
from PySide6.QtCore import QUrl
from PySide6.QtGui import QFileOpenEvent
from rarevec_gui.app import Application

def send(*files):
    for file in files:
        application.sendEvent(application, QFileOpenEvent(file))
    application.processEvents()

application = Application()
send("/early.rarevec")
application.open_files_with(lambda files: print(*files))
application.processEvents()
send("/a b.txt", QUrl("mailto:someone"), QUrl.fromLocalFile("/c.vec"))
"""
    assert python(program) == "/early.rarevec\n/a b.txt /c.vec\n"


def test_no_widget_is_left_for_pyside_to_destroy_when_the_desktop_ends_the_session(tmp_path):
    program = """
from PySide6.QtCore import QTimer
from rarevec_gui import app

run = app.Application.exec
app.Application.exec = lambda self: QTimer.singleShot(0, self.exit) or run()
print(app.main(), [type(widget).__name__ for widget in app.Application.topLevelWidgets()])
"""
    assert python(program, RAREVEC_DATA=str(tmp_path)) == "0 []\n"
