"""Commands whose output must be the same on every system."""

from pathlib import Path

from .ports import Port
from .program import FROZEN, RECORDINGS, SHARED, run

DUMPS = sorted((SHARED / "recordings" if SHARED.exists() else RECORDINGS).glob("*/clinfo*"))
DUMPS += sorted(SHARED.glob("public-dumps/*-[0-9].*"))
INPUTS = DUMPS + [folder / "h100.json" for folder in FROZEN]

EXPORTS = ["ndjson", "csv", "sql", "prometheus"]
PAGES = ["text", "json", "markdown", "html"]


def commands(name: str) -> list[list[object]]:
    named = [f"{path.parent.name}-{path.name}" for path in INPUTS]
    lines: dict[str, list[list[object]]] = {
        "convert": [[one, "-f", ["json", "yaml"][i % 2]] for i, one in enumerate(named)],
        "diff": [[*pair, "-f", PAGES[i % 3]] for i, pair in enumerate(zip(named, named[3:]))],
        "fleet": [[".", "-f", form] for form in PAGES],
        "export": [[".", "-f", form] for form in EXPORTS],
        "history": [[".", "-f", "html"]],
        "compare": [[*named[:9], "-f", form] for form in PAGES],
        "doctor": [[one] for one in named[::9]],
        "show": [[one, "--all"] for one in named[::9]],
    }
    return [[name, *line] for line in lines[name]]


NAMES = ["convert", "diff", "fleet", "export", "history", "compare", "doctor", "show"]


def assert_same_as_native(port: Port, name: str, folder: Path) -> None:
    for path in INPUTS:
        (folder / f"{path.parent.name}-{path.name}").write_bytes(path.read_bytes())
    env = {"SOURCE_DATE_EPOCH": "1798761600"}
    for command in commands(name):
        native = run(*command, cwd=folder, env=env, code=(0, 1, 3))
        assert native.out and port.run(*command, cwd=folder, env=env, code=native.code) == native
