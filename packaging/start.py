"""The entry point of both frozen programs: the window, and the command line beside it."""

import multiprocessing
import os
import sys
from pathlib import Path


def main() -> int:
    # A program without a console on Windows has no standard streams.
    for stream in ("stdout", "stderr"):
        if getattr(sys, stream) is None:
            setattr(sys, stream, Path(os.devnull).open("w", encoding="utf-8"))  # noqa: SIM115
    # The loader has read this already. Other programs, such as a browser, must not inherit it.
    if sys.platform == "linux":
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    # So a process that this one starts has to set up its libraries afresh.
    os.environ["PYINSTALLER_RESET_ENVIRONMENT"] = "1"

    # numba discards machine code that a frozen program with other bytes made, so both name one.
    program = Path(sys.executable)
    sys.executable = str(program.with_stem("rarevec"))
    multiprocessing.set_executable(program)  # On Windows, the other would open a console.
    multiprocessing.freeze_support()
    if program.stem == "rarevec-gui":
        from rarevec_gui.app import main as open_window

        return open_window()

    from rarevec.cli.main import main as run_command

    run_command()
    return 0


if __name__ == "__main__":
    sys.exit(main())
