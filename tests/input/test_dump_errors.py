"""What clinfo's errors say about a machine, and what a partial or damaged run does not."""

import json
import re
import subprocess

import pytest
from support import mock
from support.program import (
    ALL_DRIVERS,
    DATA,
    DRIVERS,
    RECORDINGS,
    environment,
    run,
    tool,
    validated,
)
from support.reports import devices, diff, found, properties, recorded, save
from test_clinfo import FILES, PASTES, converted

CASES = DATA / "cases"
FORMATS = ["--human", "--raw", "--json"]
AMD = (DATA / "amd-clinfo.txt").read_text()
AMD_PLATFORM = (CASES / "amd-no-device.txt").read_text().rpartition("ERROR")[0]
HEADING = "=== CL_PROGRAM_BUILD_LOG ===\n"
LOG = "a.cl:1: warning: expected '}' or \"]\n{\n---\n    float x;\nDevice Name  b\nno newline"


def clinfo(*options, env):
    """Both outputs as one, and all that clinfo printed even if it crashes."""
    return subprocess.run(
        ["stdbuf", "-oL", "clinfo", *options],
        env=environment(env),
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ).stdout


def probes(report):
    return [d.get("deep", {}).get("properties", {}).get("probe_kernel") for d in devices(report)]


def names(report):
    return [
        (p["properties"].get("name"), [d["properties"].get("name") for d in p["devices"]])
        for p in report["platforms"]
    ]


def failing(name, printed="<getWGsizes:1504: create kernel : error -46>", log=HEADING + LOG):
    """A recording in which the kernel did not build."""
    value = json.dumps(printed) if name == "clinfo.json" else printed
    text, count = re.subn(
        r'(, "CL_KERNEL\w+" : |^\S+ +CL_KERNEL\w+ +|^.*multiple \(kernel\) +)\d+',
        lambda match: log + match[1] + value,
        (RECORDINGS / "nvidia-h100" / name).read_text(),
        flags=re.M,
    )
    assert count == 1
    return text


def test_a_kernel_that_did_not_build_fails_the_check():
    assert "CL_INVALID_KERNEL_NAME" in run("check", CASES / "kernel-failed.txt", code=1).out


@pytest.mark.slow
@pytest.mark.parametrize("flag", FORMATS)
def test_a_real_compiler_s_log(tmp_path, flag):
    env = DRIVERS["pocl"] | {"POCL_CACHE_DIR": str(tmp_path)}
    assert probes(converted(clinfo(flag, env=env))) == [None]
    dump = clinfo(flag, env=env | {"POCL_EXTRA_BUILD_FLAGS": "-Dget_global_id=nonesuch+"})
    result = run("convert", "-", "--list-unknown", stdin=dump)
    (probe,) = probes(validated(result.json))
    assert probe["status"] == "failed" and probe["log"].startswith("error: ")
    # The compiler itself prints its count of errors, ahead of the log.
    assert all("generated." in line for line in re.findall("not understood: .*", result.err))
    run("check", "-", stdin=dump, code=1)


@pytest.mark.parametrize("step", ["clCreateContext", "clCreateProgramWithSource", "clCreateKernel"])
@pytest.mark.parametrize("flag", FORMATS)
def test_only_the_failing_device_fails_and_as_it_does_live(tmp_path, flag, step):
    env = mock.install(tmp_path, "mock", f"{step} error 1", count=2)
    live = probes(run("--deep", env=env).json)[1]
    assert live["step"] == step
    assert probes(converted(clinfo(flag, env=env))) == [None, live]


@pytest.mark.parametrize("paste", ["crlf", "github log", "quoted", "fences"])
@pytest.mark.parametrize("name", FILES)
def test_a_log_may_hold_anything(name, paste):
    result = run("convert", "-", stdin=PASTES[paste](failing(name)))
    assert probes(result.json) == [
        {
            "status": "failed",
            "step": "clCreateKernel",
            "code": -46,
            "message": "CL_INVALID_KERNEL_NAME",
            "log": LOG,
        }
    ]
    assert result.err == "" and properties(result.json) == properties(
        converted(failing(name, log=""))
    )


@pytest.mark.parametrize("name", FILES)
def test_a_misplaced_log_hides_no_property(name):
    plain = failing(name, log="")
    assert converted(HEADING + "error\n" + plain) == converted(plain)


def test_only_the_start_of_a_long_log_is_kept():
    (probe,) = probes(converted(failing("clinfo.txt", log=HEADING + "x" + "é" * 999 + "\n")))
    assert probe["log"] == "x" + "é" * 511


def test_an_old_clinfo_prints_the_log_for_the_value():
    (probe,) = probes(
        converted(failing("clinfo.txt", "invalid source", HEADING + "invalid source"))
    )
    assert (probe["step"], probe["code"], probe["log"]) == ("clBuildProgram", -11, "invalid source")


def test_an_error_that_a_pager_cut_is_a_gap():
    report = converted(failing("clinfo.txt", "<getWGsizes:1504: create ker>", ""))
    assert "whether clinfo's kernel was built" in report["incomplete"][0]


@pytest.mark.parametrize("name", FILES)
def test_errors_that_are_no_failed_build(name):
    run("check", "-", stdin=failing(name, "<getWGsizes:1: get kernel info : error -30>", ""))
    text = failing(name, "<getWGsizes:1: build program : error -3>", "")
    run("check", "-", stdin=text, code=1)
    without_compiler = re.sub(
        r'(?i)(compiler.available[" :]+)(Yes|CL_TRUE|true)', r"\1false", text, count=1
    )
    assert probes(converted(without_compiler)) == [None]


def test_amd_s_failed_build():
    path = CASES / "amd-build-failed.txt"
    report = run("convert", path).json
    assert [(p["step"], p["code"]) for p in probes(report)] == [("clBuildProgram", -11)]
    assert "clBuildProgram failed" in report["incomplete"][0]
    assert "CL_BUILD_PROGRAM_FAILURE" in run("check", path, code=1).out


@pytest.mark.parametrize("call", ["clBuildProgram(-11)", "clGetDeviceIDs(-1)"])
def test_another_program_s_error_after_a_dump(call):
    assert converted(f"{AMD}$ ./app\nERROR: {call}\n") == converted(AMD)


@pytest.mark.parametrize("name", ["amd-no-platform.txt", "amd-no-device.txt"])
def test_nothing_there_is_a_complete_report(tmp_path, name):
    result = run("convert", CASES / name)
    assert (result.err, devices(validated(result.json))) == ("", [])
    assert "incomplete" not in result.json
    assert "gone" in run("diff", DATA / "amd-clinfo.txt", CASES / name, code=1).out


@pytest.mark.parametrize("flag", FORMATS)
def test_no_device_is_a_loss_but_a_failed_call_is_a_gap(tmp_path, flag):
    def dump(*faults, count=1):
        return save(tmp_path, clinfo(flag, env=mock.install(tmp_path, "m", *faults, count=count)))

    whole = dump()
    for empty in dump(count=0), dump("clGetPlatformIDs none"):
        assert "incomplete" not in run("convert", empty).json
        diff(tmp_path, whole, empty, code=1)
    result = diff(tmp_path, whole, dump("clGetDeviceIDs error"), code=3)
    assert found(result) == [("input-incomplete", None)]


@pytest.mark.parametrize(
    "text, reason",
    [
        ("ERROR: clGetPlatformIDs(-6)\n", "clGetPlatformIDs failed with CL_OUT_OF_HOST_MEMORY"),
        ("main:1: number of platforms : error -6\n", "clGetPlatformIDs failed"),
        (AMD_PLATFORM + "ERROR: clGetDeviceIDs(-6)\n", "clGetDeviceIDs failed"),
        (
            AMD_PLATFORM.replace(" 1\n", " 2\n", 1).replace(
                "\n\n", "\n  Platform Profile: x\n  Platform Name: y\n", 1
            )
            + "ERROR: clGetDeviceIDs(-1)\n",
            "does not say how many devices",
        ),
    ],
)
def test_another_error_does_not_prove_that_nothing_is_there(tmp_path, text, reason):
    assert reason in converted(text)["incomplete"][0]
    diff(tmp_path, DATA / "amd-clinfo.txt", save(tmp_path, text), code=3)


def test_a_failed_run_and_a_good_one_are_two_runs():
    text = (CASES / "amd-no-platform.txt").read_text() + AMD
    assert "two runs" in run("convert", "-", stdin=text, code=2).err


@pytest.fixture(scope="module")
def machine(tmp_path_factory):
    return save(tmp_path_factory.mktemp("whole"), tool("clinfo", "--json", env=ALL_DRIVERS))


@pytest.mark.slow
@pytest.mark.parametrize("flag", FORMATS)
@pytest.mark.parametrize(
    "options",
    ["-l", "-l -d 1:0", "-d 0:0", "-d 1:0", "-d 2:0"]
    + [f"--prop {p}" for p in ("CL_DEVICE_NAME", "CL_PLATFORM", "CL_DEVICE", "MAX", "EXTENSIONS")],
)
def test_a_partial_run_is_no_loss(tmp_path, machine, flag, options):
    part = save(tmp_path, clinfo(flag, *options.split(), env=ALL_DRIVERS))
    if options == "--prop CL_DEVICE" or (options == "--prop EXTENSIONS" and flag != "--json"):
        assert "clinfo --prop" in run("convert", part, code=2).err
        return
    report = validated(run("convert", part).json)
    assert len(report["platforms"]) == (
        1 if "-d" in options else len(devices(converted(machine.read_text())))
    )
    assert all(len(platform["devices"]) <= 1 for platform in report["platforms"])
    assert found(diff(tmp_path, machine, part, code=3), "regression") == []


@pytest.mark.slow
@pytest.mark.parametrize("flag", ["--human", "--raw"])
def test_a_list_has_the_names(machine, flag):
    listing = tool("clinfo", "-l", flag, env=ALL_DRIVERS)
    for text in listing, f"$ clinfo -l\n{listing}$ exit\n", PASTES["github log"](listing):
        report = converted(text)
        assert names(report) == names(run("convert", machine).json)
        assert "clinfo -l" in report["incomplete"][0]
    assert "two runs" in run("convert", "-", stdin=listing * 2, code=2).err


def test_partial_runs_from_bug_reports(tmp_path):
    assert names(run("convert", CASES / "list.txt").json) == [
        ("AMD Accelerated Parallel Processing", ["gfx1031"]),
        ("rusticl", []),
    ]
    assert names(run("convert", CASES / "prop-two-mesa.txt").json) == [(None, ["Example GPU"])] * 2
    for part in "list-json.txt", "twins-d00.json":
        result = diff(tmp_path, CASES / "twins.json", CASES / part, code=3)
        assert found(result) == [("input-incomplete", None)]


def test_backticks_are_no_part_of_a_value():
    assert names(run("convert", CASES / "backticks.txt").json) == [("Example", ["Example GPU"])]
    for text in f"`{AMD.strip()}`\n", f"```{AMD.strip()}```\n", f"```\n{AMD.strip()}```\n":
        assert converted(text) == converted(AMD)


def test_joined_lines_are_refused():
    assert "txt:9: the dump is damaged" in run("convert", CASES / "joined-lines.txt", code=2).err


@pytest.mark.parametrize("name", ["clinfo.txt", "clinfo-raw.txt"])
@pytest.mark.parametrize("label", ["Device Name|DEVICE_NAME", "Driver Version|DRIVER_VERSION"])
def test_a_lost_newline_is_refused(name, label):
    text = (RECORDINGS / "oclgrind" / name).read_text()
    joined = re.sub(rf"((?:{label}).*)\n", r"\1 ", text, count=1)
    assert "two of its lines" in run("convert", "-", stdin=joined, code=2).err


@pytest.mark.parametrize("notation", ["json", "yaml"])
def test_a_report_in_a_fence(notation):
    text = run("convert", "-", "-f", notation, stdin=json.dumps(recorded())).out
    fenced = f"Mine: see below\n```{notation}\n{text}```\nThanks\n"
    assert converted(fenced) == converted(text)
    assert "two reports" in run("convert", "-", stdin=fenced * 2, code=2).err
    future = re.sub(r'"1\.\d"', '"9.1"', fenced, count=1)
    assert re.search(r":[45]:\d+: format", run("show", "-", stdin=future, code=2).err)


@pytest.mark.parametrize(
    "text, program",
    [
        ("ROCk module is loaded\nHSA Agents\n  Name:  gfx90a\n  Device Type:  GPU\n", "rocminfo"),
        ("OpenCL Platform ID #1\n  Name....: Clover\n\n  Backend Device ID #1\n", "hashcat"),
    ],
)
def test_another_program_s_output_is_named(text, program):
    assert f"{program}; run `clreport`, or `clinfo`" in run("show", "-", stdin=text, code=2).err


@pytest.mark.parametrize("ending", ["", "\n", "\n```\n"])
@pytest.mark.parametrize("last", ["cl_khr_local_int32_base_atomics", "cl_khr_local_int32", None])
def test_a_list_that_may_be_cut_is_unknown(tmp_path, last, ending):
    whole = RECORDINGS / "clover-22.3/clinfo.txt"
    text = whole.read_text()
    cut = save(tmp_path, text[: text.index(last) + len(last) if last else 5533] + ending)
    assert found(run("diff", whole, cut, "-f", "json", code=3).json, "regression") == []
    assert "unknown !cl_khr_fp64:" in " ".join(
        run("check", cut, "--require", "!cl_khr_fp64", code=3).out.split()
    )


@pytest.mark.parametrize("sample", ["clinfo.txt", "clinfo-raw.txt", "clinfo.json"])
def test_a_message_in_the_middle_of_a_value_is_no_loss(tmp_path, sample):
    whole = RECORDINGS / "clover-22.3" / sample
    text = whole.read_text()
    for word in "cl_khr_local_int32_base_atomics", "LLVM 15":
        middle = text.index(word) + len(word) - 2
        damaged = save(tmp_path, f"{text[:middle]}libEGL: no such device\n{text[middle:]}")
        assert found(run("diff", whole, damaged, "-f", "json", code=3).json, "regression") == []


def test_a_list_that_alone_is_cut_at_the_margin_is_no_loss(tmp_path):
    whole = DATA / "amd-clinfo.txt"
    for end in "cl_khr_global_int32_ext", "cl_khr_global":
        cut = re.sub("(cl_khr_global_int32_base_atomics) .*", rf"\1 {end}", AMD)
        result = run("diff", whole, save(tmp_path, cut), "-f", "json", code=3)
        assert found(result.json, "regression") == []


def test_a_run_that_the_shell_calls_aborted_has_a_crashed_driver():
    (driver,) = validated(run("convert", CASES / "aborted.txt").json)["drivers"]
    assert (driver["status"], driver["detail"]) == ("crashed", "Aborted")
    assert "Memory access fault by GPU" in run("doctor", CASES / "aborted.txt", code=1).out
    whole = (RECORDINGS / "clover-22.3/clinfo.txt").read_text()
    assert converted(f"{whole}$ ./mine\nAborted (core dumped)\n") == converted(whole)


def test_another_program_s_list_of_devices_is_refused():
    assert "nor the output of clinfo" in run("show", CASES / "other-program.txt", code=2).err


def test_an_excerpt_is_inconclusive():
    assert "does not tell whether" in run("check", CASES / "excerpt.txt", code=3).out
    shown = run("show", CASES / "excerpt.txt").out
    assert "has no device for the platform Second" in shown
    assert "lists no" not in shown


def test_invisible_characters_do_not_count():
    assert properties(run("convert", CASES / "zero-width.txt").json)["type"]["flags"] == [
        "CL_DEVICE_TYPE_GPU"
    ]
    name = "GPU \U0001f468\u200d\U0001f52c"
    text = (CASES / "zero-width.txt").read_text().replace("Example GPU", name)
    assert properties(converted(text))["name"] == name


@pytest.mark.parametrize("rest", ["...\n", "[...]", "  …\n\n"])
def test_a_list_before_an_ellipsis_is_unknown(tmp_path, rest):
    cut = save(tmp_path, AMD[: AMD.rindex(" cl_khr_fp16")] + f"\n{rest}")
    run("check", cut, "--require", "!cl_khr_fp16", code=3)
    run("diff", DATA / "amd-clinfo.txt", cut, code=3)


@pytest.mark.parametrize(
    "rest, has_crashed",
    [
        ("Segmentation fault", True),
        ("run.sh: line 3:  1234 Bus error               clinfo", True),
        ("[1]    1234 abort (core dumped)  clinfo", True),
        ("zsh: segmentation fault  clinfo", True),
        ("I aborted it with Ctrl-C after a while", False),
        ("My program ends with a segmentation fault", False),
        ("```\n\nMy own program says:\nSegmentation fault", False),
    ],
)
def test_only_the_shell_s_words_make_a_crash(rest, has_crashed):
    start = (RECORDINGS / "clover-22.3/clinfo.txt").read_text().splitlines(True)[:30]
    assert bool(converted("".join(start) + f"{rest}\n")["drivers"]) == has_crashed
