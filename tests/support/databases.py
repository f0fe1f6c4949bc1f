"""Real SQLite and PostgreSQL databases, driven through their own shells."""

import json
import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from .program import tool


class SQLite:
    def __init__(self, folder: Path) -> None:
        self.path = folder / "fleet.db"
        self.shell = ["sqlite3", "-bail", "-cmd", ".timeout 60000", str(self.path)]

    def load(self, script: str) -> None:
        tool(*self.shell, stdin=script)

    def query(self, text: str) -> list[list[Any]]:
        rows = json.loads(tool("sqlite3", "-json", self.path, stdin=text + ";") or "[]")
        return [list(row.values()) for row in rows]


class PostgreSQL:
    """An empty database in a running server."""

    def __init__(self, sockets: Path) -> None:
        self.shell = [
            "psql",
            "-X",
            "-q",
            "-A",
            "-t",
            "-v",
            "ON_ERROR_STOP=1",
            "-h",
            str(sockets),
            "-U",
            "postgres",
        ]
        self.env = {"PGTZ": "UTC"}
        self.load("DROP SCHEMA public CASCADE; CREATE SCHEMA public;")

    def load(self, script: str) -> None:
        tool(*self.shell, stdin=script, env=self.env)

    def query(self, text: str) -> list[list[Any]]:
        out = tool(
            *self.shell, stdin=f"SELECT row_to_json(r) FROM ({text.rstrip('; ')}\n) r", env=self.env
        )
        return [
            list(json.loads(line.replace("+00:00", "Z")).values()) for line in out.split("\n")[:-1]
        ]


@contextmanager
def postgresql_server() -> Iterator[Path]:
    """A throwaway server that listens only on a socket in a private folder, which it yields."""
    programs = max(
        Path("/usr/lib/postgresql").glob("*/bin"), key=lambda path: float(path.parent.name)
    )
    as_owner = ["runuser", "-u", "postgres", "--"] if os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(dir="/tmp") as name:
        if as_owner:
            shutil.chown(name, "postgres")
        control = [*as_owner, programs / "pg_ctl", "-D", f"{name}/data", "-w"]
        tool(*control, "-o", "-A trust -U postgres -E UTF8 --no-locale --no-sync", "initdb")
        tool(
            *control,
            "-l",
            f"{name}/log",
            "-o",
            f"-k {name} -c listen_addresses= -c fsync=off",
            "start",
        )
        try:
            yield Path(name)
        finally:
            tool(*control, "-m", "immediate", "stop")
