"""The manual tells the truth, and generated files are fresh.

A page's examples are run in order, in a folder that has the files which they name. Every block of
the README, the guides and the man pages must be of one of these kinds:

sh       It must exit with 0.
console  Its output is compared. A line of "..." stands for any lines, and an age in days for any
         age. The exit code must be that of the verdict shown.
sql      It is run in SQLite and in PostgreSQL. tests/export checks the answers.
yaml     It must be a policy. If its first line names a file, later examples find it there.
text     Its lines must stand in a file of ci/examples, which has tests of its own.
bash     It builds or installs, so a script in ci/ runs it. BUILD_COMMANDS says which.

A clreport command within a sentence of Markdown is run too, and must reach a verdict.
"""

import os
import re
import shutil
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path

import pytest
from support import nights
from support.manual import (
    FOR_CONTRIBUTORS,
    GUIDES,
    MAN_PAGES,
    README,
    archive_commands,
    examples,
)
from support.program import BUILD, DEFAULT_VENDORS, DRIVERS, EXAMPLES, RECORDINGS, ROOT
from support.program import environment, run, tool
from support.reports import save

OTHER_PAGES = [ROOT / "CHANGELOG.md", *FOR_CONTRIBUTORS]
PAGES = [README, *GUIDES, *OTHER_PAGES]
MANUAL = [README, *GUIDES, *MAN_PAGES]
EXIT_CODES = {"FAIL": 1, "INCOMPLETE": 3}

# For each command, the script that runs it, and the lines of that script which do.
BUILD_COMMANDS = {
    "ci/quickstart > report.json": (
        "ci/bare-root",
        ['inside runuser -u newcomer ci/quickstart >"$bare/report.json"'],
    ),
    "ci/test": ("ci/bare-root", ["inside runuser -u newcomer ci/test"]),
    "autoreconf -i && ./configure && make && sudo make install": (
        "ci/distcheck",
        ['autoreconf -i "$scratch/clone"', "./configure --quiet", 'make -s -j "$(nproc)" install'],
    ),
    'sudo apt install "$(ci/package)"': (
        "ci/bare-root",
        ['package=$("$root/ci/package")', "install -qq -y --no-install-recommends /clreport.deb"],
    ),
}


class Reader:
    """Follows one page in a folder of its own. There is a method for each kind of example."""

    def __init__(self, folder, inputs):
        self.folder = folder
        shutil.copytree(inputs, folder, symlinks=True)
        self.env = environment(DRIVERS["pocl"] | DEFAULT_VENDORS) | {
            "PATH": f"{folder}/bin:{BUILD}:{os.environ['PATH']}",
            "GIT_CONFIG_GLOBAL": os.devnull,
        }
        for role in "AUTHOR", "COMMITTER":
            self.env |= {f"GIT_{role}_NAME": "test", f"GIT_{role}_EMAIL": "test@example.org"}
        self.sh("git init")

    def add_databases(self, server):
        """Both are empty, but for the table that a user of osquery would bring."""
        self.env = {key: value for key, value in self.env.items() if not key.startswith("PG")}
        self.env |= {"PGHOST": str(server), "PGUSER": "postgres", "PSQLRC": os.devnull}
        self.sh("dropdb --if-exists fleet && createdb fleet")
        self.sql(
            "CREATE TABLE pci_devices"
            " (machine_id TEXT, pci_slot TEXT, vendor_id TEXT, model_id TEXT, model TEXT);"
        )

    def shell(self, script, stdin=""):
        """Output that is shown needs nights with fixed dates. What asks the clock gets others."""
        link = self.folder / "nights"
        link.unlink(missing_ok=True)
        link.symlink_to("recent" if re.search(r"--since 1d|\$\(date ", script) else "december")
        command = ["bash", "-eo", "pipefail", "-c", script]
        return subprocess.run(
            command, cwd=self.folder, env=self.env, input=stdin, capture_output=True, text=True
        )

    def sh(self, script, stdin="", codes=(0,)):
        done = self.shell(script, stdin)
        assert done.returncode in codes, (script, done.stdout, done.stderr)

    def inline(self, command):
        self.sh(command, codes=(0, 1))

    def console(self, block):
        commands = re.findall(r"^\$ (.*\n(?:> .*\n)*)((?:(?!\$ ).*\n)*)", block, re.M)
        assert block.startswith("$ "), block
        for command, shown in commands:
            pattern = "".join(
                "(?:.*\n)*" if line == "..." else re.escape(line + "\n")
                for line in shown.splitlines()
            )
            pattern = re.sub(r"for\\ \d+\\ days", r"for \\d+ days", pattern)
            done = self.shell(command.replace("\n> ", "\n"))
            assert re.fullmatch(pattern, done.stdout), (command, done.stdout, done.stderr)
            verdict = re.search(r"^(FAIL|INCOMPLETE):", shown, re.M)
            assert done.returncode == (EXIT_CODES[verdict[1]] if verdict else 0), command

    def sql(self, statements):
        self.sh("sqlite3 -bail fleet.db", statements)
        self.sh("psql -v ON_ERROR_STOP=1 fleet", statements)

    def yaml(self, policy):
        named = re.match(r"# (\S+)\n", policy)
        path = self.folder / (named[1] if named else "unnamed.yaml")
        path.parent.mkdir(exist_ok=True)
        path.write_text(policy)
        run("show", self.folder / "h100.json", "--policy", path)


RUN_HERE = "sh", "inline", "console", "sql", "yaml"


def examples_to_run(page):
    kinds = RUN_HERE if page in MANUAL else ("sh", "console")
    return [example for example in examples(page) if example.kind in kinds]


def uses_a_database(page):
    return any(e.kind == "sql" or "psql" in e.text for e in examples_to_run(page))


def without_atomics():
    report = run("convert", RECORDINGS / "pocl-3.1/clinfo.json").json
    report["drivers"].append({"library": "libamdocl64.so", "status": "no_platforms"})
    card = {"address": "0000:03:00.0", "vendor_id": 0x1002, "kernel_driver": "amdgpu"}
    report["cards"] = [{"properties": card, "nodes": {}}]
    line = "kfd kfd: amdgpu: skipped device 1002:67df, PCI rejects atomics 730<0"
    report["evidence"] = [{"kind": "kernel_log", "subject": card["address"], "text": line}]
    return report


@pytest.fixture(scope="module")
def inputs(tmp_path_factory):
    """What the examples take for granted."""
    folder = tmp_path_factory.mktemp("inputs")
    for name, driver in {
        "clover": "clover-22.3",
        "rusticl": "rusticl-22.3",
        "h100": "nvidia-h100",
        **{name: name for name in ("pocl-5.0", "pocl-6.0", "pocl-7.1")},
    }.items():
        run("convert", RECORDINGS / driver / "clinfo.json", "-o", folder / f"{name}.json")
    (folder / "tests").symlink_to(ROOT / "tests")
    save(folder, without_atomics(), "no-atomics.json")
    nights.write_nights(folder / "december", hosts=25, nights=10)
    start = datetime.now(timezone.utc) - timedelta(hours=26)
    nights.write_nights(folder / "recent", hosts=25, nights=2, start=start)
    # Every host is this machine, but for one that is down.
    for name, text in {
        "kernels/scale.cl": "kernel void scale(global double *x) { x[get_global_id(0)] *= 2; }\n",
        "bin/ssh": '#!/bin/sh\n[ "$1" != gpu-03 ] || exit 255\nshift\nexec "$@"\n',
    }.items():
        (folder / name).parent.mkdir()
        (folder / name).write_text(text)
    (folder / "bin/ssh").chmod(0o755)
    library = Path(run(env=DRIVERS["pocl"]).json["drivers"][0]["path"])
    (folder / "build/lib").mkdir(parents=True)
    (folder / "build/lib/libpocl.so").symlink_to(library)
    (folder / "build/lib/pocl").symlink_to(library.parent / "pocl")  # the code for its devices
    return folder


@pytest.mark.slow
@pytest.mark.parametrize(
    "page",
    [
        pytest.param(page, marks=[pytest.mark.xdist_group("postgresql")] * uses_a_database(page))
        for page in MANUAL + OTHER_PAGES
        if examples_to_run(page)
    ],
    ids=lambda page: page.name,
)
def test_examples(tmp_path, request, inputs, page):
    reader = Reader(tmp_path / "reader", inputs)
    if uses_a_database(page):
        reader.add_databases(request.getfixturevalue("server"))
    for example in examples_to_run(page):
        getattr(reader, example.kind)(example.text)


def blocks_of(kind):
    return [example.text for page in MANUAL for example in examples(page) if example.kind == kind]


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_no_block_escapes(page):
    blocks = [example for example in examples(page) if example.kind != "inline"]
    assert {block.kind for block in blocks} <= {*RUN_HERE, "text", "bash"}
    if page in MAN_PAGES:
        assert len(re.findall(r"(?m)^\.(?:EX|nf)", page.read_text())) == len(blocks)
    else:
        prose = re.sub(r"(?ms)^```\w+\n.*?^```$", "", page.read_text())
        assert re.findall(r"(?m)```|~~~|<pre|^(?: {4}|\t).*", prose) == []


def test_quoted_settings_are_those_of_an_example():
    files = [path.read_text() for path in EXAMPLES.iterdir()]
    for block in blocks_of("text"):
        assert any(all(f"{line}\n" in text for line in block.splitlines()) for text in files), block


def test_a_script_runs_each_build_command():
    blocks = [block for block in blocks_of("bash") if block != archive_commands()]
    commands = [line.split(" #")[0].strip() for block in blocks for line in block.splitlines()]
    assert sorted(commands) == sorted(BUILD_COMMANDS)
    for script, lines in BUILD_COMMANDS.values():
        code = re.sub(r"(?m)^ *(#|say ).*", "", (ROOT / script).read_text())
        assert [line for line in lines if line not in code] == [], script


def test_ci_portable_runs_the_commands_for_an_archive():
    assert "tests/portable/test_{archives," in (ROOT / "ci/portable").read_text()
    assert "archive_commands()" in (ROOT / "tests/portable/test_archives.py").read_text()


def test_the_guides_take_under_half_an_hour():
    """At 200 words a minute, with their examples."""
    assert sum(len(page.read_text().split()) for page in GUIDES) <= 5800


def test_every_page_is_installed_and_listed():
    listed = re.findall(r"\b(?:docs|man)/[\w.-]+", (ROOT / "Makefile.am").read_text())
    pictures = ROOT.glob("docs/*.png")
    assert {ROOT / name for name in listed} == {*GUIDES, *FOR_CONTRIBUTORS, *MAN_PAGES, *pictures}
    readme = README.read_text()
    assert [page for page in GUIDES if f"](docs/{page.name}) |" not in readme] == []
    assert [page for page in MAN_PAGES if f"| {page.stem}({page.suffix[1]}) |" not in readme] == []


@pytest.mark.parametrize("page", MANUAL, ids=lambda page: page.name)
def test_the_man_pages_that_are_named_exist(page):
    text = re.sub(r"\\f[BIR]|\\(?=-)", "", page.read_text())
    named = re.findall(r"(clreport-[a-z]+) ?\(7\)", text) + re.findall(r"man (clreport-\w+)", text)
    assert [name for name in named if ROOT / f"man/{name}.7" not in MAN_PAGES] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    targets = re.findall(r"\]\(([^)#]+)[^)]*\)", page.read_text())
    assert [target for target in targets if not (page.parent / target).exists()] == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_to_headings(page):
    for target, anchor in re.findall(r"\]\(([^)#]*)#([^)]*)\)", page.read_text()):
        text = (page.parent / target if target else page).read_text().lower()
        headings = [re.sub(r"[^\w -]", "", line) for line in re.findall(r"(?m)^#+ (.*)", text)]
        assert anchor in [heading.replace(" ", "-") for heading in headings], target


@pytest.mark.parametrize("page", MAN_PAGES, ids=lambda page: page.name)
def test_manual_pages_pass_lint(page):
    assert tool("mandoc", "-T", "lint", page) == ""


def test_the_manual_has_every_command_and_option():
    manual = (ROOT / "man/clreport.1").read_text().replace("\\-", "-")
    commands = re.findall(r"^  (\w+)  +[A-Z]", run("--help").out, re.M)
    assert commands and sorted(commands) == sorted(re.findall(r"^\.SS (\w+)$", manual, re.M))
    for command in commands:
        listed = run(command, "--help").out.split("Options:")[1].split("Example:")[0]
        options = re.findall(r"--[a-z-]+", listed)
        assert options and set(options) <= set(re.findall(r"--[a-z-]+", manual))


@pytest.mark.parametrize(
    "name", "report diff check doctor fleet history compare show policy".split()
)
def test_schemas_are_fresh(name):
    assert (
        run("schema", name).out == (ROOT / f"schema/{name}.schema.json").read_text()
    ), "run `make generate`"


def test_the_property_manual_is_fresh():
    assert (
        tool(BUILD / "reference-page") == (ROOT / "man/clreport-properties.7").read_text()
    ), "run `make generate`"
