"""The builds of ci/ports that have no archive: 32-bit Arm, musl, and plain POSIX."""

import json

import pytest
from support import mock, sameness
from support.ports import CROSS, Port
from support.program import DATA, ROOT, run
from support.reports import properties, save, set_bytes

H100 = DATA / "format-1.0/h100.json"
ARM_ROOT = CROSS / "armhf"
QEMU = ["qemu-arm", "-L", ARM_ROOT, "-E", f"LD_LIBRARY_PATH={ARM_ROOT}/usr/lib/arm-linux-gnueabihf"]

ARM = Port(QEMU, ROOT / "build/armhf/clreport")
MUSL = Port([], ROOT / "build/musl/clreport")
STATIC = Port([], ROOT / "build/musl/clreport-static")
POSIX = Port([], ROOT / "build/posix/clreport")


@pytest.mark.parametrize("port", [ARM, MUSL], ids=["arm", "musl"])
@pytest.mark.parametrize("command", sameness.NAMES)
def test_it_writes_the_bytes_of_the_native_build(port, command, tmp_path):
    sameness.assert_same_as_native(port, command, tmp_path)


def test_arm_keeps_dates_after_2038(tmp_path):
    env = {"SOURCE_DATE_EPOCH": "4102444800", "OCL_ICD_VENDORS": str(tmp_path)}
    assert ARM.run(env=env).json["collected_at"] == "2100-01-01T00:00:00Z"
    late = save(tmp_path, json.loads(H100.read_text()) | {"collected_at": "2040-02-29T12:00:00Z"})
    for form in "sql", "prometheus":
        assert ARM.run("export", late, "-f", form) == run("export", late, "-f", form)
    assert "2040-02-29" in ARM.run("history", late, H100, "-f", "json").out


@pytest.mark.parametrize(
    "size, fits", [(2**32 - 1, True), (2**32, False), (2**32 + 1024, False)]
)
def test_arm_never_replays_a_size_cut_short(tmp_path, size, fits):
    report = json.loads(H100.read_text())
    set_bytes(properties(report), "printf_buffer_size", size)
    result = ARM.run("replay", save(tmp_path, report), "--", *ARM.command)
    replayed = properties(result.json)
    assert replayed["global_mem_size"] == properties(report)["global_mem_size"]
    assert replayed.get("printf_buffer_size", {}).get("value") == (size if fits else None)
    assert ("cannot hold the report's CL_DEVICE_PRINTF_BUFFER_SIZE" in result.err) != fits


def test_options_may_follow_a_lone_dash_with_musl():
    piped = MUSL.run("convert", "-", "-f", "yaml", stdin=H100.read_text())
    assert piped == run("convert", H100, "-f", "yaml")


@pytest.mark.parametrize("command", [[], ["check"], ["doctor"], ["diff", H100]])
def test_a_static_build_says_that_it_cannot_collect(command):
    result = STATIC.run(*command, code=2)
    assert result.out == "" and "cannot load an OpenCL loader" in result.err


def test_a_static_build_still_reads_reports():
    assert STATIC.run("show", H100) == run("show", H100)


def test_a_program_that_cannot_find_itself_blames_no_driver(tmp_path):
    env = mock.install(tmp_path)
    result = run(program=["elsewhere"], executable=POSIX.program, env=env, code=2)
    assert result.out == "" and "its own file cannot be found" in result.err
