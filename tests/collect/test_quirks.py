"""Loaders and drivers that differ from the specification, and machines that hinder collection."""

import json
import re
import resource
from pathlib import Path

import pytest
from support import mock
from support.program import DRIVERS, PROGRAM, run, tool, validated
from support.reports import devices, diff, found, properties, save
from support.unshared import run_unshared

LUID_VALID, NODE_MASK, IP_VERSION = 0x106C, 0x106E, 0x4250
INTEL = {mock.EXTENSIONS: b"cl_intel_device_attribute_query\0", IP_VERSION: mock.u32(0x030DC008)}
AMD = {
    mock.EXTENSIONS: b"cl_amd_device_attribute_query cl_amd_copy_buffer_p2p\0",
    0x4039: mock.u64(2048, 1024),
}


def statuses(report):
    return [driver["status"] for driver in report["drivers"]]


def names(report):
    return [platform["properties"]["name"] for platform in report["platforms"]]


def in_first_format(report):
    return json.loads(json.dumps(report)) | {"schema_version": "1.0"}


@pytest.mark.parametrize("rest", ["\n", "# a comment\n", "libother.so\n"])
def test_only_ocl_icd_stops_at_the_first_line(tmp_path, rest):
    env = mock.install(tmp_path)
    save(tmp_path, f"{tmp_path}/libmock.so\n{rest}", "mock.icd")
    assert "mock" in tool("clinfo", "-l", env=env)
    assert statuses(run(env=env).json) == ["ok"]
    assert "more than one line" in run(env=env | mock.install_loader(tmp_path)).err


@pytest.mark.parametrize(
    "rocm, slash, status", [(True, "", "ignored"), (True, "/", "ok"), (False, "", "ok")]
)
def test_rocm_s_loader_needs_a_final_slash(tmp_path, rocm, slash, status):
    mock.install(tmp_path)
    env = mock.install_loader(tmp_path, rocm) | {"OCL_ICD_VENDORS": f"{tmp_path}{slash}"}
    result = run(env=env)
    assert statuses(result.json) == [status]
    assert names(result.json) == names(run("--together", env=env).json)
    assert ("final slash" in result.err) == (status == "ignored")


@pytest.mark.parametrize("rocm, expected", [(True, ["ignored", "ok"]), (False, ["ok", "ok"])])
def test_rocm_s_loader_skips_a_second_library_of_one_name(tmp_path, rocm, expected):
    for release in "5", "6":
        (tmp_path / release).mkdir()
        mock.install(tmp_path / release, platform={0x0902: f"ROCm {release}\0".encode()})
        (tmp_path / release / "mock.icd").rename(tmp_path / f"{release}.icd")
    env = mock.install_loader(tmp_path, rocm) | {"OCL_ICD_VENDORS": f"{tmp_path}/"}
    report = run(env=env).json
    assert statuses(report) == expected
    assert names(report) == sorted(names(run("--together", env=env).json))


@pytest.mark.parametrize("has_luid", [False, True])
def test_an_unwritten_node_mask_is_an_error_only_with_a_luid(tmp_path, has_luid):
    env = mock.install(tmp_path, "mock", "0x106E nowrite", device={LUID_VALID: mock.u32(has_luid)})
    report = run(env=env).json
    assert ("node_mask" in devices(report)[0]["errors"]) == has_luid
    if not has_luid:
        assert devices(run("replay", save(tmp_path, report), "--", PROGRAM).json) == devices(report)


def test_intel_s_ip_version_in_both_formats(tmp_path):
    new = run(env=mock.install(tmp_path, device=INTEL)).json
    assert properties(new)["ip_version_intel"] == "12.55.8"
    old = in_first_format(new)
    properties(old)["ip_version_intel"] = "12.220.8"
    for report in old, new:
        path = save(tmp_path, report)
        assert run("convert", path).json == report
        assert "12.55.8" in run("check", path, "--require", "ip_version_intel>=12.60", code=1).out
        run("check", path, "--require", "ip_version_intel=12.55.8")
    assert diff(tmp_path, old, new, "--fail-on", "change", code=0)["findings"] == []


@pytest.mark.parametrize("peers", [[], [1], [1, 2]])
def test_amd_s_peers_and_both_figures_of_free_memory(tmp_path, peers):
    answers = AMD | {0x4088: mock.u32(len(peers)), 0x4089: mock.u32(*peers)}
    values = properties(run(env=mock.install(tmp_path, count=3, device=answers)).json)
    assert values["p2p_devices_amd"] == peers
    assert [figure["value"] for figure in values["global_free_memory_amd"]] == [2048, 1024]


def test_what_the_first_release_collected_wrongly_raises_no_alarm(tmp_path):
    answers = AMD | {0x4089: mock.u32(1)}
    answers[mock.EXTENSIONS] = b"cl_khr_device_uuid " + answers[mock.EXTENSIONS]
    new = run(env=mock.install(tmp_path, "mock", "0x106E nowrite", count=2, device=answers)).json
    old = in_first_format(new)
    for device in devices(old):
        del device["properties"]["p2p_devices_amd"]
        del device["properties"]["global_free_memory_amd"][1]
        device["errors"]["p2p_devices_amd"] = {"code": -30, "message": "CL_INVALID_VALUE"}
        device["errors"]["node_mask"] = {"code": 0, "message": "the driver wrote nothing"}
    assert run("convert", save(tmp_path, old)).json == old
    assert diff(tmp_path, old, new, "--fail-on", "change", code=0)["findings"] == []


def pocl_at(folder, mhz, *options):
    """Real PoCL, on a machine without cpufreq whose processors now run at that clock."""
    text = re.sub(r"(cpu MHz\s*: ).*", rf"\g<1>{mhz}.000", Path("/proc/cpuinfo").read_text())
    if "cpu MHz" not in text or Path("/sys/devices/system/cpu/cpu0/cpufreq").exists():
        pytest.skip("PoCL does not give the current clock here")
    setup = f"mount --bind {save(folder, text)} /proc/cpuinfo"
    return run_unshared(setup, *options, env=DRIVERS["pocl"])


@pytest.mark.slow
def test_pocl_s_current_clock_is_not_in_a_reproducible_report(tmp_path):
    assert properties(pocl_at(tmp_path, 1200).json)["max_clock_frequency"]["value"] == 1200
    slow, fast = (pocl_at(tmp_path, mhz, "--reproducible").out for mhz in (1200, 3400))
    assert slow == fast
    assert "max_clock_frequency" in run("--reproducible", env=mock.install(tmp_path)).out


@pytest.mark.slow
def test_pocl_s_current_clock_is_no_finding(tmp_path):
    fast = pocl_at(tmp_path, 3400).json
    for options in [], ["--reproducible"]:
        slow = pocl_at(tmp_path, 1200, *options).json
        assert found(diff(tmp_path, fast, slow, "--fail-on", "change", code=0)) == []


@pytest.mark.parametrize("limit", [8, 9, 12, 20])
def test_a_lack_of_descriptors_fails_the_collection(tmp_path, limit):
    result = run(
        env=mock.install(tmp_path),
        code=2,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_NOFILE, (limit, limit)),
    )
    assert re.search("Too many open files|No file descriptors", result.err) and result.out == ""


@pytest.mark.parametrize("mode", [0o000, 0o444, 0o111])
@pytest.mark.parametrize("variable", ["OCL_ICD_VENDORS", "OPENCL_VENDOR_PATH"])
@pytest.mark.parametrize("flags", [[], ["--together"]])
def test_an_unreadable_folder_of_registrations_fails_the_collection(
    tmp_path, mode, variable, flags
):
    mock.install(tmp_path)
    tmp_path.chmod(mode)
    try:
        result = run_unshared(
            "true",
            *flags,
            env={variable: str(tmp_path)},
            code=2,
            prefix="setpriv --bounding-set=-all",
        )
    finally:
        tmp_path.chmod(0o700)
    assert f"'{tmp_path}': Permission denied" in result.err and result.out == ""


def test_a_field_says_that_a_crash_was_in_a_probe(tmp_path):
    healthy = run(env=mock.install(tmp_path)).json
    crashed = validated(
        run("--deep", env=mock.install(tmp_path, "mock", "double crash"), code=3).json
    )
    (driver,) = crashed["drivers"]
    assert driver["during"] == "probe_fp64"

    def blames_the_driver(report):
        assert run("convert", save(tmp_path, report)).json == report
        code = 3 if report is not plain else 1
        return ("driver-failed", driver["library"]) in found(
            diff(tmp_path, healthy, report, code=code)
        )

    plain = json.loads(json.dumps(crashed))
    del plain["drivers"][0]["during"]
    assert blames_the_driver(plain)
    assert not blames_the_driver(in_first_format(plain))
    driver["detail"] = "put in other words"
    assert not blames_the_driver(crashed)
    driver["during"] = "probe_of_tomorrow"
    assert "the key of a probe" in run("convert", save(tmp_path, crashed), code=2).err
    assert not blames_the_driver(crashed | {"schema_version": "1.9"})
