"""`./run` on a pretend machine, whose programs only note how they were called."""

import shutil
import subprocess
import sys
import tomllib
from pathlib import Path

import pytest
import typer
from packaging.specifiers import SpecifierSet

from rarevec.cli.main import app

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the pretend machine is Debian")

ROOT = Path(__file__).parents[1]
TOOLS = ["bash", "cat", "cksum", "cp", "dirname", "env", "grep", "mkdir", "readlink", "rm", "touch"]
# A Python really answers what it is asked about its version, which is in a file beside it.
PROGRAM = """#!/bin/sh
echo "${0##*/} $*" >>"$HOME/log"
case "${0##*/} $*" in
$FAILING) exit 1 ;;
python*" -c "*version_info*)
    exec "$PYTHON" -IS -c "import sys; sys.version_info = (3, $(cat "${0%/*}/minor"), 0); $2" ;;
"python3 -m venv "*)
    mkdir "$3/bin"
    for name in python pip pytest rarevec rarevec-gui; do cp "$0" "$3/bin/$name"; done
    cp "${0%/*}/minor" "$3/bin"
    echo "# $3/bin/python" >>"$3/bin/pip" ;;
"pip install "*" uv") cp "$0" "${0%/*}/uv" ;;
"uv python install "*)
    mkdir "$HOME/uv" && cp "$0" "$HOME/uv/python3" && echo 13 >"$HOME/uv/minor" && echo done ;;
"uv python find "*) [ -e "$HOME/uv" ] && echo "$HOME/uv/python3" ;;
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
    write("bin/minor", "12")
    write("my project/pyproject.toml", "")
    folder = write("my project/requirements.lock", "").parent
    shutil.copy(ROOT / "run", folder)
    return folder


def minor_version(project):
    return int((project / ".venv/bin/minor").read_text())


def run(project, *arguments, failing="nothing", user=0):
    """Returns the finished process, and the calls that it made."""
    home = project.parent
    (home / "log").write_text("")
    env = {"PATH": home / "bin", "HOME": home, "FAILING": failing, "USER_ID": str(user)}
    env["PYTHON"] = sys.executable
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
    assert calls.endswith("rarevec download wordnet\nrarevec-gui --compile\nrarevec-gui \n")


def test_pytest_gets_the_callers_paths(project):
    calls = run(project, "test", "-k", "bin", "bin::name")[1]
    assert calls.endswith(f"pytest -n logical -k bin {project.parent}/bin::name\n")


@pytest.mark.parametrize("minor", [10, 11, 13, 14])
def test_a_python_that_the_project_does_not_allow_gives_way_to_one_from_uv(project, write, minor):
    allowed = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"]
    write("bin/minor", str(minor))
    process, calls = run(project, "info")
    assert process.stdout == "rarevec output\n"
    if f"3.{minor}" in SpecifierSet(allowed):
        assert (minor_version(project), "uv" in calls.split()) == (minor, False)
    else:
        assert (minor_version(project), f"uv python install {allowed}\n" in calls) == (13, True)


def test_an_environment_with_too_new_a_python_is_made_again_by_the_uv_on_the_path(project, write):
    run(project, "info")
    write("bin/uv", PROGRAM).chmod(0o755)
    for folder in ("bin", "my project/.venv/bin"):
        write(f"{folder}/minor", "14")
    write("my project/pyproject.toml", "changed")
    calls = run(project, "info")[1]
    assert (minor_version(project), calls.count("-m venv")) == (13, 1)


def test_an_upgrade_of_the_systems_python_is_noticed(project, write):
    run(project, "info")
    (link := project / ".venv/bin/python").unlink()
    link.symlink_to(project.parent / "bin/python3")
    assert "pip install" in run(project, "info")[1]


@pytest.mark.parametrize("failing", ["uv?python?install*", "pip?install*uv"])
def test_without_a_suitable_python_the_remedy_is_given(project, write, failing):
    write("bin/minor", "14")
    process, calls = run(project, "info", failing=failing)
    assert (process.returncode, "requirements.lock" in calls) == (1, False)
    assert "needs Python 3.11, 3.12 or 3.13" in process.stderr
    assert "uv python install 3.13" in process.stderr


def test_every_command_runs_beside_a_file_of_its_name_and_some_get_wordnet(project, write):
    with_wordnet = set()
    for name in typer.main.get_command(app).commands:
        write(name, "")
        calls = run(project, name, "x", user=1000)[1]
        assert calls.endswith(f"rarevec {name} x\n")
        if "download wordnet" in calls:
            with_wordnet.add(name)
    assert with_wordnet == {"adapt", "evaluate", "experiment", "infer", "update"}
