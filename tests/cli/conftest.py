import shlex

import pytest

from rarevec.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command where `write` puts files. Returns its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)
    # What a command prints must not depend on how slow the machine is.
    monkeypatch.setattr("rarevec.cli.terminal._SECONDS_BETWEEN_LOG_LINES", float("inf"))

    def run(command):
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(command))
        return ended.value.code, *capsys.readouterr()

    return run
