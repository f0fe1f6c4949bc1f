"""The source keeps the shape that docs/architecture.md describes."""

import re
from graphlib import TopologicalSorter

import pytest
from support.program import BUILD, ROOT, tool

SOURCE = ROOT / "src"
FILES = sorted(SOURCE.glob("**/*.[ch]"))

# From the bottom up. A folder may include those on lower rows, but not its neighbours.
LAYERS = [
    "base",
    "os",
    "model",
    "format replay",
    "input",
    "collect",
    "policy",
    "render",
    "doctor",
    "diff check",
    "export show schema history",
    "fleet compare",
    "cli",
]
HEIGHT = {folder: height for height, row in enumerate(LAYERS) for folder in row.split()}

C11 = """assert errno float inttypes limits math stdalign stdarg stdatomic stdbool stddef stdint
    stdio stdlib string time""".split()
# Every other header belongs to os/. getopt.h and strings.h are on every system that has OpenCL.
OTHER_HEADERS = {
    "cJSON": {"format"},
    "yaml": {"format"},
    "CL/cl": {"collect"},
    "CL/cl_icd": {"replay"},
    "getopt": {"cli"},
    "strings": set(HEIGHT),
}


def folder_of(path):
    return path.relative_to(SOURCE).parts[0]


def includes(path):
    return re.findall(r'#include "(.+)\.h"', path.read_text())


def test_includes_point_down():
    upward = [
        (path.name, header)
        for path in FILES
        for header in includes(path)
        if (other := header.split("/")[0]) != folder_of(path)
        and HEIGHT[other] >= HEIGHT[folder_of(path)]
    ]
    assert {folder_of(path) for path in FILES} == set(HEIGHT) and upward == []


def test_only_os_uses_the_system():
    strays = [
        (path.name, header)
        for path in FILES
        if folder_of(path) != "os"
        for header in re.findall(r"#include <(.+)\.h>", path.read_text())
        if header not in C11 and folder_of(path) not in OTHER_HEADERS.get(header, ())
    ]
    assert strays == []
    assert {folder_of(path) for path in FILES if "_GNU_SOURCE" in path.read_text()} == {"os"}


def test_configure_and_not_the_preprocessor_picks_the_code():
    conditions = [
        line
        for path in FILES
        for line in re.findall(r"(?m)^\s*#\s*(?:if|elif).*", path.read_text())
        if not re.fullmatch(r"#ifndef CLREPORT_\w+_H", line)
    ]
    assert conditions == []


def test_a_folder_shows_one_header():
    """base, os and model have one for each subject."""
    strays = [
        (path.name, header)
        for path in FILES
        for header in includes(path)
        if (other := header.split("/")[0]) not in (folder_of(path), "base", "os", "model")
        and header != f"{other}/{other}"
        or (header.endswith("/internal") and other != folder_of(path))
    ]
    assert strays == []


def test_no_file_outgrows_its_subject():
    assert [path.name for path in FILES if len(path.read_text().splitlines()) > 600] == []


@pytest.mark.slow
def test_no_files_call_each_other():
    """Files share their folder's header, so this goes by the symbols of their objects."""
    definer, needs = {}, {}
    for path in SOURCE.glob("**/*.c"):
        built = BUILD / path.parent.relative_to(ROOT) / f"{path.stem}.o"
        is_for_another_system = folder_of(path) == "os" and not built.exists()
        if path.parent.name != "driver" and not is_for_another_system:
            listing = tool("nm", "-gP", built)
            symbols = [line.split()[:2] for line in listing.splitlines()]
            needs[path] = {symbol for symbol, kind in symbols if kind == "U"}
            definer |= {symbol: path for symbol, kind in symbols if kind != "U"}
    graph = {path: {definer[s] for s in wanted if s in definer} for path, wanted in needs.items()}
    assert any(graph.values())
    TopologicalSorter(graph).prepare()  # raises CycleError, which names the files


def test_the_page_knows_no_command():
    assert not re.search(r"(?i)\b(diff|check|fleet)", (SOURCE / "render/render.h").read_text())
