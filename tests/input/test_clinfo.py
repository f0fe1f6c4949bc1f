"""clinfo's output, as people save and paste it."""

import json
import re
import textwrap

import pytest
from support.program import DRIVERS, DATA, RECORDINGS, run, tool, validated
from support.reports import devices, diff, found, properties, save

FILES = {"clinfo.txt": "clinfo-text", "clinfo-raw.txt": "clinfo-raw", "clinfo.json": "clinfo-json"}
SAMPLES = [
    RECORDINGS / f"{driver}/{name}" for driver in ("nvidia-h100", "pocl-5.0") for name in FILES
] + [DATA / "amd-clinfo.txt"]


def sample_id(path):
    return "/".join(path.parts[-2:])


def converted(text):
    return run("convert", "-", stdin=text).json


def each_line(change):
    return lambda text: "".join(change(line) + "\n" for line in text.splitlines())


def numbered(pattern):
    return lambda text: "".join(
        pattern.format(n=n, s=n % 60, line=line) + "\n"
        for n, line in enumerate(text.splitlines(), 1)
    )


def hard_wrapped(width, strip=False):
    def wrap(line):
        pieces = [line.expandtabs()[i : i + width] for i in range(0, len(line.expandtabs()), width)]
        return "\n".join(piece.rstrip() if strip else piece for piece in pieces)

    return each_line(wrap)


def word_wrapped(width):
    return each_line(
        lambda line: textwrap.fill(line, width, break_long_words=False, break_on_hyphens=False)
    )


def folded(*options):
    return lambda text: tool("fold", *options, stdin=text)


PASTES = {
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "powershell": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "no final newline": str.rstrip,
    "colours": each_line(lambda line: f"\x1b[1;32m{line[:9]}\x1b[0m{line[9:]}\x1b[K"),
    "prompts": lambda text: (
        f"\x1b]0;me\ame@box:~$ clinfo\n{text}\n"
        "me@box:~$ rocminfo\n  Name: other\n  Device Type: CPU\n"
    ),
    "fences": lambda text: f"Here it is:\n```console\n{text}\n```\nThanks!\n",
    "quoted": each_line(lambda line: f"> > {line}".rstrip()),
    "first line quoted": lambda text: f"> {text}",
    "indented": each_line(lambda line: f"\t    {line}"),
    "unindented": each_line(str.strip),
    "no-break spaces": lambda text: text.replace("  ", " \xa0"),
    "github log": numbered("2026-12-25T11:30:{s:02}.{n:07}Z {line}"),
    "gh cli log": numbered("build\tRun clinfo\t2026-12-25T11:30:{s:02}.{n:07}Z {line}"),
    "jenkins log": numbered("11:30:{s:02}  {line}"),
    "journal": numbered("Dec 25 11:30:{s:02} box sh[71]: {line}"),
    "docker log": numbered("#7 0.{n} {line}"),
    "terminal of 80": hard_wrapped(80),
    "terminal of 132": hard_wrapped(132),
    "fold at spaces": folded("-s", "-w80"),
    "terminal, then quoted": lambda text: textwrap.indent(folded("-w80")(text), "> "),
    "terminal, then indented": lambda text: textwrap.indent(folded("-w80")(text), "    "),
    "escaped for markdown": lambda text: text.replace("_", "\\_"),
    "talked about": lambda text: "Why is Number of platforms 1?\n" + textwrap.indent(text, "| "),
    "mail of 72": word_wrapped(72),
    "mail of 100": word_wrapped(100),
    "quoted mail": lambda text: each_line(lambda line: f"> {line}")(word_wrapped(76)(text)),
}


def without_double_spaces(report):
    """Wrapping cannot keep a run of spaces at the break."""
    return re.sub("  +", " ", json.dumps(report))


@pytest.mark.parametrize("paste", PASTES)
@pytest.mark.parametrize("sample", SAMPLES, ids=sample_id)
def test_a_paste_reads_like_the_clean_file(sample, paste):
    result = run("convert", "-", stdin=PASTES[paste](sample.read_text()))
    if (sample.name, paste) == ("amd-clinfo.txt", "no final newline"):
        # It ends in a list, so these are also the bytes of a longer list that was cut.
        assert "may be cut" in result.err and "no newline ends it" in result.err
        return
    assert without_double_spaces(result.json) == without_double_spaces(
        converted(sample.read_text())
    )
    assert result.err == ""


@pytest.mark.parametrize("driver", sorted(path.name for path in RECORDINGS.iterdir()))
def test_the_three_dialects_agree(driver):
    views = []
    for name, source in FILES.items():
        result = run("convert", RECORDINGS / driver / name)
        report = validated(result.json)
        assert (result.err, report["source"], report["host"]) == ("", source, {})
        assert "collected_at" not in report and report["loader"]["version"] == "2.3.1"
        owners = report["platforms"] + devices(report)
        views.append([owner["properties"] | owner["errors"] for owner in owners])
    text, raw, as_json = views
    assert text == raw
    for full, partial in zip(as_json, raw, strict=True):
        assert full.keys() == partial.keys()
        for key, value in partial.items():
            if isinstance(value, dict) and "unknown" in value:  # only the JSON has the raw number
                assert set(full[key]["flags"]) - set(value["unknown"]) == set(value["flags"])
            else:
                assert full[key] == value


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--human", "--raw", "--json"])
@pytest.mark.parametrize("driver", DRIVERS)
def test_clinfo_does_not_differ_from_the_live_machine(driver, flag):
    dump = tool("clinfo", flag, env=DRIVERS[driver])
    result = run(
        "diff", "-", "-f", "json", "--fail-on", "change", stdin=dump, env=DRIVERS[driver]
    ).json
    assert len(result["pairs"]) == 1 and len(result["pairs"][0]["not_compared"]) < 25


def test_amd_s_dialect():
    report = validated(run("convert", DATA / "amd-clinfo.txt", "--host", "box").json)
    values = properties(report)
    assert (report["source"], report["host"], "incomplete" in report) == (
        "amd-clinfo",
        {"name": "box"},
        False,
    )
    assert (values["name"], values["vendor_id"], values["topology_amd"]) == (
        "gfx1030",
        0x1002,
        "0000:c3:00.0",
    )
    assert (values["max_work_item_sizes"], values["local_mem_type"]) == (
        [1024, 512, 256],
        "CL_LOCAL",
    )
    assert (
        values["queue_on_host_properties"]["raw"],
        values["queue_on_device_properties"]["raw"],
    ) == (2, 3)
    assert values["single_fp_config"]["unknown"] == [
        "CL_FP_SOFT_FLOAT",
        "CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT",
    ]


@pytest.mark.parametrize("name", FILES)
def test_an_error_string_is_an_error(name):
    (device,) = devices(run("convert", RECORDINGS / "nvidia-h100" / name).json)
    assert device["errors"] == {"semaphore_types_khr": {"code": -30, "message": "CL_INVALID_VALUE"}}
    assert "luid" not in device["properties"]


@pytest.mark.parametrize("sample", SAMPLES, ids=sample_id)
def test_driver_output_is_counted_and_listed(sample):
    text = sample.read_text()
    output = '=== CL_PROGRAM_BUILD_LOG ===\nerror: "x" isn\'t {known} [caf\xe9]\n'
    at = re.search(
        r'^.*(Preferred work group size multiple \(k|Kernel Pref|\]  +CL_KERNEL)|(?<=, )"CL_KERNEL',
        text,
        re.M,
    ).start()
    noisy = (output + text[:at] + output + text[at:] + output).encode("latin-1")
    result = run("convert", "-", "--list-unknown", stdin=noisy)
    assert result.json == converted(text)
    assert "2 lines not understood" in result.err and "isn't {known} [caf\ufffd]" in result.err


def test_json_that_jq_has_reformatted_loses_no_language(tmp_path):
    path = RECORDINGS / "intel-2026/clinfo.json"
    for options in ([], ["-S"], ["-c"]):
        reformatted = save(tmp_path, tool("jq", *options, ".", path))
        result = diff(tmp_path, path, reformatted, "--fail-on", "change", code=0)
        assert result["pairs"][0]["not_compared"] == ["opencl_c_all_versions", "ils_with_version"]


def test_json_with_bare_pointers_and_large_integers():
    extra = (
        '"CL_DEVICE_P2P_DEVICES_AMD" : [ 0x55d0, 0x55e8 ], '
        '"CL_DEVICE_PROFILING_TIMER_OFFSET_AMD" : 1739202954482494835, '
    )
    text = (
        (RECORDINGS / "oclgrind/clinfo.json")
        .read_text()
        .replace('"CL_DEVICE_VENDOR" ', extra + '"CL_DEVICE_VENDOR" ')
    )
    values = properties(converted(text))
    assert (
        values["profiling_timer_offset_amd"]["value"] == "1739202954482494835"
        and "p2p_devices_amd" not in values
    )


@pytest.mark.parametrize("second", FILES)
@pytest.mark.parametrize("first", FILES)
def test_two_runs_in_one_file(first, second):
    text = "".join((RECORDINGS / "oclgrind" / name).read_text() for name in (first, second))
    assert "holds two runs" in run("convert", "-", stdin=text, code=2).err


@pytest.mark.parametrize(
    "pattern",
    [
        "Name|NAME",
        "Number of|#|Name|NAME",
        "(?i)version|Device Name|DEVICE_NAME",
        "Device Name|DEVICE_NAME|fp64",
        "(?i)device.name|memory|mem_",
    ],
)
@pytest.mark.parametrize("name", ["clinfo.txt", "clinfo-raw.txt"])
def test_a_grepped_dump_is_incomplete_and_loses_nothing(tmp_path, name, pattern):
    path = RECORDINGS / "pocl-5.0" / name
    grepped = save(tmp_path, "".join(line for line in path.open() if re.search(pattern, line)))
    assert len(devices(run("convert", grepped).json)) == 1
    assert found(diff(tmp_path, path, grepped, code=3)) == [("input-incomplete", None)]
    assert found(diff(tmp_path, grepped, path, code=0)) == [("input-incomplete", None)]


DAMAGE = {
    "grep -v": lambda text: tool("grep", "-v", "cl_khr_fp64", stdin=text),
    "cut at 120": each_line(lambda line: line[:120]),
    "cut at 200": each_line(lambda line: line[:200]),
    "elided": lambda text: re.sub(r"(cl_khr_fp64) +cl_.*", r"\1 ...", text),
    "driver output in a list": lambda text: text.replace(
        "cl_khr_fp64", "cl_khr_fMESA: warning: a\np64"
    ),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_list_is_a_gap_and_no_loss(tmp_path, damage):
    clean = RECORDINGS / "nvidia-h100/clinfo.txt"
    result = diff(tmp_path, clean, save(tmp_path, DAMAGE[damage](clean.read_text())), code=3)
    assert [finding["rule"] for finding in result["findings"]] == ["input-incomplete"]


def test_runs_on_two_hosts_are_two_runs():
    text = (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()
    both = textwrap.indent(text, "alpha: ") + textwrap.indent(text, "beta: ")
    assert "run" in run("convert", "-", stdin=both, code=2).err


@pytest.mark.parametrize("escape", ["\x1b", "\x1b[", "\x1b[1;", "\x1b("])
def test_a_colour_that_is_cut_short_leaves_the_next_character_whole(escape):
    dump = f"Number of platforms  1\n  Platform Name  caf{escape}é\n  Platform Vendor  x\n"
    assert run("convert", "-", stdin=dump).json["platforms"][0]["properties"]["name"] == "café"
