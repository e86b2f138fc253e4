"""Looking into a project file without RareVec."""

import json
import sqlite3
import zlib
from contextlib import closing


def execute(path, statement, *values):
    with closing(sqlite3.connect(path)) as database, database:
        return database.execute(statement, values).fetchall()


def tamper(path, part, change):
    ((body,),) = execute(path, "SELECT body FROM records WHERE part = ?", part)
    change(data := json.loads(zlib.decompress(body)))
    body = zlib.compress(json.dumps(data).encode())
    execute(path, "UPDATE records SET body = ? WHERE part = ?", body, part)
