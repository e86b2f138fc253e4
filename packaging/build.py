"""Build the frozen app for this system, test it, and pack it into dist/.

    python packaging/build.py

It is built in an environment of its own, with the locked versions, PyInstaller's among them.
"""

import os
import platform
import shutil
import subprocess
import sys
import tomllib
import venv
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD, DIST = ROOT / "build", ROOT / "dist"
VERSION = tomllib.loads((ROOT / "pyproject.toml").read_text("utf-8"))["project"]["version"]
NAME = f"RareVec-{VERSION}-{platform.system()}-{platform.machine()}".replace("Darwin", "macOS")
# The oldest that docs/reference/installing.md promises.
# pip would take wheels that need the builder's macOS.
OLDEST_MAC = "macosx_14_0_arm64"


def main() -> None:
    python = make_environment()
    spec = ROOT / "packaging" / "rarevec.spec"
    run(python, "-m", "PyInstaller", "--noconfirm", "--workpath", BUILD, "--distpath", DIST, spec)
    match sys.platform:
        case "win32":
            self_test(DIST / "RareVec" / "rarevec-gui.exe")
            script = ROOT / "packaging" / "installer.iss"
            run("iscc", f"/DVersion={VERSION}", f"/O{DIST}", f"/F{NAME}", script)
        case "darwin":
            self_test(DIST / "RareVec.app/Contents/MacOS/rarevec-gui")
            image = DIST / f"{NAME}.dmg"
            run("hdiutil", "create", "-ov", "-srcfolder", DIST / "RareVec.app", image)
        case _:
            self_test(DIST / "RareVec" / "rarevec-gui")
            shutil.make_archive(str(DIST / NAME), "gztar", DIST, "RareVec")
    print("Built", *DIST.glob(f"{NAME}.*"))


def make_environment() -> Path:
    """pip takes `--platform` only to download, so the wheels are gathered and then installed."""
    folder, wheels = BUILD / "environment", BUILD / "wheels"
    shutil.rmtree(wheels, ignore_errors=True)
    venv.create(folder, clear=True, with_pip=True, symlinks=sys.platform != "win32")
    python = folder / ("Scripts/python.exe" if sys.platform == "win32" else "bin/python")
    pip = (python, "-m", "pip", "--quiet", "--disable-pip-version-check")
    run(*pip, "wheel", "--no-deps", "--wheel-dir", wheels, ROOT)
    app = f"{wheels / f'rarevec-{VERSION}-py3-none-any.whl'}[freeze]"
    locked = ("--constraint", ROOT / "requirements.lock", "--only-binary", ":all:")
    oldest = ("--platform", OLDEST_MAC) if sys.platform == "darwin" else ()
    run(*pip, "download", *locked, *oldest, "--dest", wheels, app)
    run(*pip, "install", *locked, "--no-index", "--find-links", wheels, app)
    return python


def self_test(program: Path) -> None:
    """Run both programs with a new cache: the window compiles kernels, and the other uses them."""
    cache = BUILD / "self-test"
    shutil.rmtree(cache, ignore_errors=True)
    environment = os.environ | {"RAREVEC_CACHE": str(cache)}
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY"} & environment.keys():
        environment["QT_QPA_PLATFORM"] = "offscreen"
    subprocess.run([program, "--self-test"], env=environment, cwd=DIST, check=True)

    def kernels() -> dict[Path, int]:
        return {path: path.stat().st_mtime_ns for path in cache.rglob("*.nbc")}

    compiled = kernels()
    command = [program.with_stem("rarevec"), "infer", "lakeshorre", "-o", cache / "vectors.txt"]
    subprocess.run(command, env=environment, cwd=DIST, check=True)
    if not compiled or not compiled.items() <= kernels().items():
        sys.exit("The two programs do not share their compiled kernels.")


def run(*command: str | Path) -> None:
    subprocess.run(command, cwd=BUILD, check=True)


if __name__ == "__main__":
    main()
