import json

from tests.comparison.halves import MOVED, years_table


def test_the_text_the_json_and_the_file_agree(run, write, tmp_path):
    write("talk.csv", years_table())
    command = f"trend talk.csv {MOVED.upper()} heron --by year --bin 10 --language sv"
    status, out, messages = run(f"{command} --json --cite -o out.json")
    found, missing = records = json.loads(out)
    assert (status, found["term"]) == (0, MOVED.upper())
    assert json.loads((tmp_path / "out.json").read_text()) == records
    assert [group["uses"] for group in missing["groups"]] == [0] * 4
    assert "The corpus never uses “heron”." in messages
    assert "bootstrap samples" in messages
    _, _, *rows = run(command)[1].splitlines()
    for row, group in zip(rows, found["groups"], strict=False):
        assert row.split()[:2] == [group["name"], str(group["uses"])]
        assert ("*" in row) == (group["name"] == "1990–1999")
