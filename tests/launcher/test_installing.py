import os
import plistlib
import shutil
import subprocess
import sys

import pytest

from rarevec import RareVecError
from rarevec.launcher import installing

AWKWARD = """a "b" $HOME `c` \\d 'e' é"""
TOOLS = ("desktop-file-validate", "gio", "update-mime-database")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "share"))
    return tmp_path


@pytest.fixture
def echo(write):
    """A program in an awkward place, which prints its arguments."""
    program = write(f"{AWKWARD}/rarevec-gui", '#!/bin/sh\nprintf "%s\\n" "$@"\n')
    program.chmod(0o755)
    return program


def output(*command):
    variables = os.environ | {"LC_ALL": "C.UTF-8"}
    return subprocess.run(command, env=variables, capture_output=True, text=True, check=True).stdout


@pytest.mark.skipif(not all(map(shutil.which, TOOLS)), reason=f"it needs {', '.join(TOOLS)}")
def test_a_linux_desktop_starts_the_program_and_knows_its_projects(echo, write):
    entry, project = (
        installing._install_on_linux([str(echo), "100%"]),
        write("my work.rarevec", "x"),
    )
    assert output("desktop-file-validate", entry) == ""
    assert output("gio", "launch", entry, project).splitlines() == ["100%", str(project)]
    assert installing.MIME_TYPE in output("gio", "info", "-a", "standard::content-type", project)
    assert "rarevec.desktop" in output("gio", "mime", installing.MIME_TYPE)
    installing._remove_on_linux()
    assert installing.MIME_TYPE not in output(
        "gio", "info", "-a", "standard::content-type", project
    )
    assert not entry.exists()


def test_the_bundle_for_macos_starts_the_program_and_replaces_only_its_own_kind(echo):
    installing._install_on_macos(["earlier"])
    bundle = installing._install_on_macos([str(echo), "first"])
    facts = plistlib.loads((bundle / "Contents/Info.plist").read_bytes())
    assert output(bundle / "Contents/MacOS" / facts["CFBundleExecutable"], "a b") == "first\na b\n"
    assert facts["CFBundleDocumentTypes"][0]["CFBundleTypeExtensions"] == ["rarevec"]
    (bundle / "Contents/Info.plist").write_bytes(plistlib.dumps({"CFBundleName": "RareVec"}))
    with pytest.raises(RareVecError, match="left as it is"):
        installing._install_on_macos(["later"])


def test_the_command_opens_this_installation_from_any_folder(write, monkeypatch):
    monkeypatch.chdir(write("rarevec_gui.py", "raise SystemExit('an impostor')").parent)
    assert output(*installing.window_command(), "--help").startswith("usage: rarevec-gui")


@pytest.mark.skipif(sys.platform != "linux", reason="it would change this user's real menu")
def test_a_menu_that_cannot_be_changed_is_reported(write):
    write("share", "a file in the folder's place")
    with pytest.raises(RareVecError, match=r"menu could not be changed.*share"):
        installing.install_launcher()
