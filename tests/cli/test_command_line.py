"""Usage, help, and output that behaves as in other Unix tools."""

import json
import os
import pty
import re
import resource
import shutil
import signal
import stat
import subprocess

import pytest
from support import mock
from support.program import BUILD, PROGRAM, RECORDINGS, ROOT, SANITIZED, environment, run, tool

DUMP = RECORDINGS / "nvidia-h100/clinfo.txt"
COMMANDS = (
    "collect diff check show explain convert export fleet history compare replay schema".split()
)


@pytest.mark.parametrize("command", ["", *COMMANDS])
def test_help_ends_with_an_example(command):
    example = run(*command.split(), "--help").out.split("\nExample:\n")[1]
    assert f"clreport {command}" in example and "\n\n" not in example


@pytest.mark.parametrize(
    "arguments, message",
    [
        ("dif", "did you mean 'diff'"),
        ("diff", "diff needs OLD [NEW]"),
        ("diff a b c", "unexpected argument 'c'"),
        ("diff - -", "only once"),
        ("diff a --fail-on warnign", "did you mean 'warning'"),
        ("history a -f junit", "history has no format 'junit'"),
        ("diff a -o x -o y", "use --also"),
        ("diff a --polcy p", "did you mean '--policy'"),
        ("diff a --policy=", "empty FILE"),
        ("check --count 0", "--count takes a number"),
        ("check --require", "--require needs a value"),
        ("--timeout soon", "--timeout takes seconds"),
        ("--label rack", "KEY=VALUE"),
        ("--label a=1 --label a=2", "given twice"),
        ("-o report.csv", "cannot write what the ending"),
        (
            "explain -o x.json",
            "explain writes only text, but the ending of 'x.json' stands for json",
        ),
        ("explain -o x.MD", "explain writes only text"),
        ("-x", "no option '-x'"),
        ("export", "export needs a format"),
        ("schema reprot", "did you mean 'report'"),
        ("replay a", "replay needs REPORT -- COMMAND"),
    ],
)
def test_bad_usage(arguments, message):
    result = run(*arguments.split(), code=2)
    assert message in result.err and result.out == ""


def test_the_ending_picks_the_format(tmp_path):
    run("convert", DUMP, "-o", tmp_path / "a.yml")
    run("convert", DUMP, "-o", tmp_path / "b.yml", "-f", "json")
    assert [(tmp_path / name).read_text()[0] for name in ("a.yml", "b.yml")] == ["-", "{"]


def test_a_command_without_formats_takes_an_ending_that_fits(tmp_path):
    for command in ("show", DUMP), ("explain", "name"):
        run(*command, "-o", tmp_path / "a.txt")
        assert (tmp_path / "a.txt").read_text() == run(*command).out
    run("replay", DUMP, "-o", tmp_path / "a.json", "--", "echo", "{}")
    assert (tmp_path / "a.json").read_text() == "{}\n"
    promises = ["its ending picks" in run(name, "--help").out for name in ("explain", "schema")]
    assert promises == [False, True]


def test_a_failed_write_leaves_the_old_file_whole(tmp_path):
    path = tmp_path / "report.json"
    path.write_text("old")
    result = run(
        "convert",
        DUMP,
        "-o",
        path,
        code=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (999, 999)),
    )
    assert f"{path}: cannot write: File too large" in result.err
    assert path.read_text() == "old" and os.listdir(tmp_path) == ["report.json"]


def test_a_full_disk_and_a_missing_folder(tmp_path):
    assert "No space left on device" in run("convert", DUMP, "-o", "/dev/full", code=2).err
    assert stat.S_ISCHR(os.stat("/dev/full").st_mode)
    assert "No such file" in run("convert", DUMP, "-o", tmp_path / "a/b", code=2).err
    with open("/dev/full", "w") as full:
        assert (
            subprocess.run([PROGRAM, "--help"], stdout=full, stderr=subprocess.PIPE).returncode == 2
        )


def test_a_replaced_file_keeps_its_mode_and_a_link_stays_a_link(tmp_path):
    target, link, dangling = tmp_path / "target", tmp_path / "link", tmp_path / "dangling"
    target.write_text("old")
    target.chmod(0o640)
    link.symlink_to("target")
    dangling.symlink_to("new")
    for path in link, dangling:
        run("convert", DUMP, "-o", path)
        assert path.is_symlink() and path.resolve().read_text() == run("convert", DUMP).out
    assert stat.S_IMODE(target.stat().st_mode) == 0o640


def test_a_fifo_is_written_through(tmp_path):
    os.mkfifo(tmp_path / "fifo")
    reader = subprocess.Popen(["cat", tmp_path / "fifo"], stdout=subprocess.PIPE)
    run("convert", DUMP, "-o", tmp_path / "fifo")
    assert reader.communicate()[0].decode() == run("convert", DUMP).out


def test_dev_stdout_appends_where_the_shell_does(tmp_path):
    tool(
        "sh",
        "-c",
        f"echo first > {tmp_path}/log; {PROGRAM} explain name -o /dev/stdout >> {tmp_path}/log",
    )
    assert (tmp_path / "log").read_text().startswith("first\nname\n")


def test_a_closed_pipe_ends_it_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    done = subprocess.run([PROGRAM, "convert", DUMP], stdout=writing, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (-signal.SIGPIPE, b"")


@pytest.mark.parametrize(
    "redirection, code",
    [(">&-", 2), (">&- 2>&- <&-", 2), ("", -signal.SIGPIPE), ("2>&1", -signal.SIGPIPE)],
)
def test_files_are_written_when_nobody_reads_standard_output(tmp_path, redirection, code):
    env = mock.install(tmp_path)
    run("-o", tmp_path / "old.json", env=env)
    (tmp_path / "dump.txt").write_text(
        DUMP.read_text().replace("  Max clock", "  Odd  1\n  Max clock")
    )
    assert "not understood" in run("show", tmp_path / "dump.txt").err
    reading, writing = os.pipe()
    os.close(reading)
    for line in "diff old.json --save new.json --also a.json", "check dump.txt --also b.json":
        done = subprocess.run(
            ["sh", "-c", f"exec {PROGRAM} {line} {redirection}"],
            cwd=tmp_path,
            stdout=writing,
            stderr=subprocess.PIPE,
            env=environment(env),
        )
        assert done.returncode == code and b"Broken pipe" not in done.stderr
    written = [json.loads((tmp_path / f"{name}.json").read_text()) for name in ("new", "a", "b")]
    assert written[0]["platforms"] and written[1]["passed"] and written[2]["passed"]


def test_a_replayed_command_still_gets_sigpipe():
    run("replay", DUMP, "--", "sh", "-c", "kill -PIPE $$", code=-signal.SIGPIPE)


def test_an_interrupted_export_leaves_no_draft(tmp_path):
    process = subprocess.Popen(
        [PROGRAM, "export", "-", "-o", tmp_path / "a.csv"], stdin=subprocess.PIPE
    )
    process.stdin.write(b" " * 10**6)  # more than a pipe holds, so it has started reading
    assert len(os.listdir(tmp_path)) == 1
    process.terminate()
    assert process.wait() == -signal.SIGTERM and os.listdir(tmp_path) == []


@pytest.mark.parametrize("extra, coloured", [({}, True), ({"NO_COLOR": "1"}, False)])
def test_colour_only_on_a_terminal(extra, coloured):
    screen, terminal = pty.openpty()
    subprocess.run(
        [PROGRAM, "check", DUMP],
        stdout=terminal,
        env=environment({"TERM": "xterm"} | extra),
        check=True,
    )
    assert (b"\x1b[" in os.read(screen, 4096)) == coloured
    assert "\x1b" not in run("check", DUMP, env={"TERM": "xterm"}).out


def test_every_command_but_collection_works_without_a_loader():
    assert "libOpenCL" not in tool("readelf", "--dynamic", PROGRAM)


@pytest.mark.parametrize(
    "words, offered",
    [
        ("co", "collect compare convert"),
        ("diff --f", "--format --fail-on"),
        ("export -f n", "ndjson nfd"),
        ("explain max_mem", "max_mem_alloc_size"),
        ("--rep", "--reproducible"),
    ],
)
def test_bash_completion(words, offered):
    script = (
        f". {ROOT}/src/cli/completion.bash; COMP_WORDS=(clreport {words}); "
        f"COMP_CWORD={len(words.split())}; _clreport {PROGRAM}; echo ${{COMPREPLY[*]}}"
    )
    assert tool("bash", "-c", script) == offered + "\n"


def test_no_output_overwrites_an_input_or_another_output(tmp_path):
    baseline, out = tmp_path / "baseline.json", tmp_path / "out.txt"
    run("convert", DUMP, "-o", baseline)
    run("convert", baseline, "-o", baseline)
    kept = baseline.read_text()
    assert "overwrite the input" in run("diff", baseline, DUMP, "--also", baseline, code=2).err
    assert "two outputs" in run("diff", DUMP, DUMP, "-o", out, "--also", f"junit:{out}", code=2).err
    assert baseline.read_text() == kept and not out.exists()


@pytest.fixture
def inputs(tmp_path):
    """Runs a line of shell among inputs of every kind, and returns its messages and exit code."""
    (tmp_path / "new/rack").mkdir(parents=True)
    for name in "old", "new/.pages", "linked":
        (tmp_path / name).mkdir()
    (tmp_path / "new/linked").symlink_to("../linked")
    (tmp_path / "page.html").symlink_to("new/rack/page.html")
    for name in "golden.json", "far.json", "new/rack/a.json", "old/a.json":
        run("convert", DUMP, "--host", name.replace("old", "new/rack"), "-o", tmp_path / name)
    (tmp_path / "policy.json").write_text("{}")
    (tmp_path / "link.json").symlink_to("golden.json")
    (tmp_path / "new/far.json").symlink_to("../far.json")
    os.link(tmp_path / "golden.json", tmp_path / "hard.json")
    return lambda line: tool("bash", "-c", f"cd {tmp_path}; {PROGRAM} {line} 2>&1; echo $?")


@pytest.mark.parametrize(
    "line",
    [
        "fleet new --baseline golden.json -o golden.json",
        "fleet new --baseline golden.json --also link.json",
        "fleet new --baseline link.json --also html:hard.json",
        "fleet new --baseline old -o old/a.json",
        "fleet new --baseline - -o golden.json < golden.json",
        "fleet new --policy policy.json -o ./policy.json",
        "fleet new -o new/rack/a.json",
        "fleet old new -o far.json",
        "export new -f csv -o new/rack/../rack/a.json",
        "export - -f csv -o link.json < golden.json",
        "check golden.json --policy - -o policy.json < policy.json",
        "diff far.json - --also golden.json < golden.json",
        "show - -o golden.json < golden.json",
        "replay link.json -o golden.json -- true",
    ],
)
def test_no_input_is_overwritten(inputs, tmp_path, line):
    before = {path: path.read_bytes() for path in tmp_path.rglob("*.json")}
    said = inputs(line)
    assert "would overwrite the input" in said and said.endswith("\n2\n")
    assert {path: path.read_bytes() for path in before} == before


@pytest.mark.parametrize(
    "line",
    [
        "fleet new -o fleet.html",
        "fleet new -o new/.fleet.html",
        "fleet new -o new/.pages/fleet.html",
        "fleet new/rack -o new/fleet.html",
        "fleet new/rack/a.json -o new/rack/fleet.html",
        "convert - -o golden.json < golden.json",
        "replay golden.json -o listing -- ls .",
    ],
)
def test_an_earlier_output_is_replaced(inputs, line):
    assert [inputs(line), inputs(line)] == ["0\n"] * 2


def test_two_spellings_of_one_new_output(inputs):
    assert "two outputs" in inputs("fleet new -o out.txt --also html:old/../out.txt")


@pytest.mark.parametrize(
    "line",
    [
        "fleet new -o new/fleet.html",
        "fleet new --also html:new/rack/fleet",
        "fleet new --baseline old -o old/fleet.html",
        "fleet new -o linked/fleet.html",
        "fleet new -o page.html",
        "fleet new/.pages -o new/.pages/fleet.html",
        "export . -o hosts.prom",
        "history old new -o old/../new/history.html",
        "compare old new -o new/compare.md",
    ],
)
def test_no_output_becomes_an_input_of_the_next_run(inputs, tmp_path, line):
    before = set(tmp_path.rglob("*"))
    said = inputs(line)
    assert "would be read as a report by the next run" in said and said.endswith("\n2\n")
    assert set(tmp_path.rglob("*")) == before


def test_nor_through_a_link_that_waits_for_it(inputs, tmp_path):
    (tmp_path / "new/latest").symlink_to("../fleet.html")
    assert "would be read as a report" in inputs("fleet new -o fleet.html")


def test_help_groups_every_command_by_its_use():
    groups = re.findall(r"^(\w.*):\n((?:  \w+  +\w.*\n)+)", run("--help").out, re.M)
    assert {heading: re.findall(r"^  (\w+)", lines, re.M) for heading, lines in groups} == {
        "Snapshot a CI machine": ["collect", "show", "diff", "check", "doctor"],
        "Compare driver versions": ["compare", "convert", "explain", "replay"],
        "Keep an inventory": ["export", "fleet", "history", "schema"],
    }


@pytest.mark.slow
def test_the_number_of_options_has_no_limit(tmp_path):
    """Builds the program with 64 options ahead of the real ones."""
    shutil.copytree(ROOT / "src/cli", tmp_path / "cli")
    spare = [f"OPTION_SPARE_{number}" for number in range(64)]
    for name, anchor, lines in (
        ("cli.h", "    OPTION_FORMAT,\n", [f"{option}," for option in spare]),
        ("options.c", "    [OPTION_FORMAT] = ", [f'[{o}] = {{.name = "{o}"}},' for o in spare]),
    ):
        text = (tmp_path / "cli" / name).read_text()
        assert text.count(anchor) == 1
        (tmp_path / "cli" / name).write_text(text.replace(anchor, "\n".join(lines) + anchor))
    program = tmp_path / "clreport"
    tool(
        "cc", "-o", program, *tmp_path.glob("cli/**/*.c"), f"-I{tmp_path}", f"-I{ROOT}/src",
        '-DPACKAGE_STRING=""', BUILD / "libclreport.a", "-lcjson", "-lyaml", "-lm",
        *(["-fsanitize=address,undefined"] if SANITIZED else []),
    )  # fmt: skip
    arguments = [
        "check",
        RECORDINGS / "nvidia-h100/clinfo.json",
        "--require",
        "type=gpu",
        "--count",
        "1",
    ]
    assert tool(program, *arguments) == run(*arguments).out
    assert tool(program, "check", "--help") == run("check", "--help").out
