"""`./run` on a pretend machine, whose programs only note how they were called."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the pretend machine is Debian")

TOOLS = ["bash", "cat", "cksum", "cp", "dirname", "env", "grep", "mkdir", "readlink", "rm", "touch"]
PROGRAM = """#!/bin/sh
echo "${0##*/} $*" >>"$HOME/log"
case "${0##*/} $*" in
$FAILING) exit 1 ;;
"python3 -m venv "*)
    mkdir "$3/bin"
    for name in python pip pytest rarevec rarevec-gui; do cp "$0" "$3/bin/$name"; done
    echo "# $3/bin/python" >>"$3/bin/pip" ;;
"id -u") echo "$USER_ID" ;;
"python -I "* | "rarevec download "*) exit 1 ;;
pip* | apt-get* | rarevec*) echo "${0##*/} output" ;;
esac
"""


@pytest.fixture
def project(write):
    for name in ("python3", "apt-get", "id", "ldconfig"):
        (program := write(f"bin/{name}", PROGRAM)).chmod(0o755)
    for name in TOOLS:
        program.with_name(name).symlink_to(shutil.which(name))
    write("my project/pyproject.toml", "")
    folder = write("my project/requirements.lock", "").parent
    shutil.copy(Path(__file__).parents[1] / "run", folder)
    return folder


def run(project, *arguments, failing="nothing", user=0):
    """Returns the finished process, and the calls that it made."""
    home = project.parent
    (home / "log").write_text("")
    env = {"PATH": home / "bin", "HOME": home, "FAILING": failing, "USER_ID": str(user)}
    process = subprocess.run(
        [project / "run", *arguments], cwd=home, env=env, input="", capture_output=True, text=True
    )
    return process, (home / "log").read_text()


def test_set_up_stays_off_standard_output_and_happens_once(project):
    process, calls = run(project, "info", "a.txt")
    assert (process.stdout, calls.count("pip install")) == ("rarevec output\n", 2)
    assert run(project, "info", "a.txt")[1] == "rarevec info a.txt\n"


def test_a_changed_lock_is_installed_into_the_same_environment(project):
    run(project, "info")
    (project / "requirements.lock").write_text("numpy")
    calls = run(project, "info")[1]
    assert "pip install" in calls
    assert "-m venv" not in calls


def test_a_half_made_or_moved_environment_is_made_again(project):
    assert run(project, "info", failing="pip?install*")[0].returncode == 1
    assert "-m venv" in run(project, "info")[1]
    assert "-m venv" in run(project.rename(project.with_name("moved")), "info")[1]


def test_root_gets_the_system_packages(project):
    calls = run(project, "a.txt")[1]
    assert "libxcb-cursor0" in calls
    assert "wordnet-base" in calls
    assert calls.endswith("rarevec-gui a.txt\n")


def test_others_get_the_commands_and_the_window_still_starts(project):
    process, calls = run(project, user=1000)
    assert "apt-get" not in calls
    assert "sudo apt-get install libegl1" in process.stderr
    assert "sudo apt-get install wordnet-base" in process.stderr
    assert calls.endswith("rarevec download wordnet\nrarevec-gui \n")


def test_pytest_gets_the_callers_paths(project):
    calls = run(project, "test", "-k", "bin", "bin::name")[1]
    assert calls.endswith(f"pytest -k bin {project.parent}/bin::name\n")
