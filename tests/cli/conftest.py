import shlex

import pytest

from rarevec.cli.main import main


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command where `write` puts files. Returns its exit status, output and messages."""
    monkeypatch.chdir(tmp_path)

    def run(command):
        with pytest.raises(SystemExit) as ended:
            main(shlex.split(command))
        return ended.value.code, *capsys.readouterr()

    return run
