"""A program that follows an earlier release's manual keeps working, or has an upgrade step."""

import json
import os
import re
import shutil
import subprocess

import pytest
from differences import PARSERS, differences, steps_missing_from_the_changelog, unintended
from releases import RELEASES, blocks
from support.program import BUILD, DRIVERS, environment, run

each_release = pytest.mark.parametrize("release", RELEASES, ids=str)
ANY_CODE = 0, 1, 2, 3
NOW = {"SOURCE_DATE_EPOCH": "1798761600"}
ENDINGS = {".json": "json", ".yaml": "yaml", ".ndjson": "ndjson", ".csv": "csv"}
ENDINGS |= {".prom": "prometheus", ".xml": "junit", "": "nfd"}
# What two runs of one release on one machine do not agree on.
VOLATILE = re.compile(r"measured_|max_clock_|global_mem(_size|ory_bytes)")


def examples(page):
    if page.suffix == ".1":
        text = re.search(r"(?s)\.SH EXAMPLES\n\.nf\n(.*?)\.fi", page.read_text())[1]
        return text.replace("\\-", "-").splitlines()
    return [
        script
        for language, block in blocks(page, "sh", "console")
        for script in ([block] if language == "sh" else re.findall(r"(?m)^\$ (.*)", block))
    ]


def follow(page, build, inputs, folder):
    """The exit codes of the examples and of the program in them, and the files that they wrote."""
    work = shutil.copytree(inputs, folder / "work")
    wrapper = folder / "clreport"
    wrapper.write_text(
        f'#!/bin/sh\n"{build}/clreport" "$@"\ncode=$?\n'
        f'echo "$code $*" | sed "s|/tmp/[^ ]*||g" >>"{folder}/calls"\nexit $code\n'
    )
    wrapper.chmod(0o755)
    env = DRIVERS["pocl"] | NOW | {"PATH": f"{folder}:{os.environ['PATH']}"}
    env["GIT_CONFIG_GLOBAL"] = os.devnull
    for role in "AUTHOR", "COMMITTER":
        env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.org"}
    codes = [
        subprocess.run(
            ["bash", "-eo", "pipefail", "-c", script], cwd=work, env=environment(env)
        ).returncode
        for script in examples(page)
    ]
    written = {
        str(path.relative_to(work)): path
        for path in [*work.glob("*"), *work.glob("opencl/*")]
        if path.is_file() and path.name[0] != "." and not (inputs / path.name).exists()
    }
    files = {
        name: PARSERS[ENDINGS[path.suffix]](path.read_text()) if path.suffix in ENDINGS else {}
        for name, path in written.items()
    }
    return {"examples": codes, "calls": (folder / "calls").read_text().splitlines(), "files": files}


@pytest.mark.parametrize(
    "release, page",
    [
        pytest.param(release, page, id=f"{release}-{page.name}")
        for release in RELEASES
        for page in [*release.pages, release.folder / "man/clreport.1"]
        if examples(page)
    ],
)
def test_the_examples_of_a_page(tmp_path, inputs, release, page):
    old = follow(page, release.folder, inputs[release], tmp_path / "old")
    new = follow(page, BUILD, inputs[release], tmp_path / "new")
    assert {call[0] for call in old["calls"]} <= {"0", "1"}
    assert unintended(release, (d for d in differences(old, new) if not VOLATILE.search(d))) == []


def formats_of(help_text):
    listed = re.search(r"(?s)--format FORMAT +(.*?)\n +-", help_text)
    return re.findall(r"\w+", listed[1].replace("(default)", "")) if listed else []


def command_lines(release, command, folder):
    """The arguments to try a command with, on the release's own inputs."""
    reports = [[name] for name in release.dumps]
    reports += [[str(p.relative_to(folder))] for p in sorted(folder.glob("format-*/[hm]*"))]
    recordings = [name for name in release.dumps if name.endswith("clinfo.json")]
    policies = [["--policy", str(p.relative_to(folder))] for p in folder.glob("format-*/policy.*")]
    nights = [str(p.relative_to(folder)) for p in sorted(folder.glob("nights/*"))]
    pairs = [a + b for a, b in zip(reports, reports[1:])]
    pairs += [[a, b] for a, b in zip(recordings[1:], recordings)]
    pairs += [
        [str(p.relative_to(folder)), str(p.relative_to(folder)).replace("yesterday", "reports")]
        for p in sorted(folder.glob("yesterday/*/*"))
    ]
    requirements = [
        requirement
        for page in release.pages
        for table in re.findall(r"(?s)\| Requirement \|.*?\n\n", page.read_text())
        for cell in re.findall(r"(?m)^\| (`.*?`) \|", table)
        for requirement in re.findall(r"`(.*?)`", cell)
    ]
    frozen = sorted(folder.glob("format-*/h100.json"))[-1].relative_to(folder)
    return {
        "convert": reports,
        "show": reports[::4],
        "doctor": reports + [["no-access.json"]],
        "diff": pairs + [pairs[-1] + policy for policy in policies],
        "check": reports
        + [[frozen, "--require", requirement] for requirement in requirements]
        + [[frozen, *policy] for policy in policies],
        "export": [["reports"], [frozen], ["h100.json", "--label", "a=b"]]
        + [[name] for name in recordings + nights[9:10]],
        "fleet": [["yesterday"], ["reports"], ["reports", "--baseline", "yesterday"]]
        + [["reports", "--baseline", "h100.json"]]
        + [["reports", *policy] for policy in policies]
        + [[night, *more] for night in nights[::3] for more in ([], ["--group-by", "partition"])]
        + [[new, "--baseline", old] for old, new in zip(nights, nights[1:])],
        "history": [["yesterday", "reports"], ["nights"], ["nights", "--since", "2026-12-08"]],
        "compare": [recordings[i : i + 3] for i in range(len(recordings) - 2)],
        "explain": [[], ["max_mem_alloc_size"], ["CL_DEVICE_NAME"], ["limit-reduced"]],
    }.get(command, [])


@pytest.mark.parametrize(
    "release, command",
    [
        (release, command)
        for release in RELEASES
        for command in release.commands
        if command not in ("collect", "replay", "schema")
    ],
    ids=str,
)
def test_every_format_of_a_command(inputs, release, command):
    options = {"cwd": inputs[release], "env": NOW, "code": ANY_CODE}
    forms = formats_of(release.run(command, "--help").out) or [None]
    lines, found = command_lines(release, command, inputs[release]), []
    for index, line in enumerate(lines):
        # Formats for people, and YAML, which has the data of JSON, get a sample of the lines.
        for form in (f for f in forms if index % 8 == 0 or f in PARSERS.keys() - {"yaml"}):
            arguments = [command, *map(str, line), *(["-f", form] if form else [])]
            old, new = (
                {"code": result.code, "writes": bool(result.out)}
                | {"out": PARSERS[form](result.out) if result.out and form in PARSERS else {}}
                for result in (release.run(*arguments, **options), run(*arguments, **options))
            )
            found += differences(old, new, " ".join(arguments) + ": ")
    assert lines and unintended(release, found) == []


@each_release
def test_every_option_is_taken(release):
    for command in release.commands:
        listed = release.run(command, "--help").out
        options = re.findall(r"(?m)^  (?:(-\w), |    )(--[a-z-]+)( [A-Z\[])?", listed)
        options = [option for option in options if option[1] != "--help"]
        assert options or "--output" not in listed
        run(command, "--help")
        for short, name, takes_value in options:
            for spelling in filter(None, (short, name)):
                if takes_value:
                    assert "needs a value" in run(command, spelling, code=2).err
                else:
                    assert "'--unknown'" in run(command, spelling, "--unknown", code=2).err


def declared(schema, path=""):
    """Every key and every constant that a JSON Schema names, by its place."""
    if isinstance(schema, list):
        for part in schema:
            yield from declared(part, path)
    elif isinstance(schema, dict):
        yield from (f"{path} = {value}" for value in schema.get("enum", []))
        for key, part in schema.items():
            if key in ("properties", "$defs"):
                for name, member in part.items():
                    yield f"{path}.{name}"
                    yield from declared(member, f"{path}.{name}")
            else:
                yield from declared(part, path)


@each_release
def test_every_key_and_name_of_a_schema_stays(release):
    for path in release.folder.glob("schema/*"):
        old = set(declared(json.loads(path.read_text())))
        new = set(declared(run("schema", path.name.split(".")[0]).json))
        assert old and old - new == set(), path.name


def test_every_intended_difference_has_its_upgrade_step():
    assert steps_missing_from_the_changelog() == []
