"""Dumps that other people published. They are no part of the project, so these may be skipped."""

import csv
import re

import pytest
from support.program import SHARED, run, validated
from support.reports import devices, diff, found

FOLDER = SHARED / "public-dumps"
DUMPS = sorted(path.name for path in FOLDER.glob("*-[0-9].*"))
pytestmark = pytest.mark.skipif(not DUMPS, reason="no shared/public-dumps")

INCOMPLETE = re.compile("truncated|aborted|trimmed|grepped|radeonvii-3|gfx701")


def row_of(platform, values):
    sizes = [
        values.get(key, {}).get("value", "NA") for key in ("global_mem_size", "max_mem_alloc_size")
    ]
    named = [values.get(key, "NA") for key in ("name", "driver_version", "max_compute_units")]
    has_fp64 = int("cl_khr_fp64" in values["extensions"]) if "extensions" in values else "NA"
    return [str(cell) for cell in (platform["properties"]["name"], *named, *sizes, has_fp64)]


@pytest.mark.parametrize("name", DUMPS)
def test_gives_the_expected_rows(name):
    with open(FOLDER / "expected.tsv") as file:
        expected = [row[1:] for row in csv.reader(file, delimiter="\t") if row[0] == name]
    result = run("convert", FOLDER / name, "--list-unknown")
    report = validated(result.json)
    assert [
        row_of(p, d["properties"]) for p in report["platforms"] for d in p["devices"]
    ] == expected
    assert ("incomplete" in report) == bool(INCOMPLETE.search(name))
    # What is left over is driver output: a property line has a gap between label and value.
    assert [
        line
        for line in re.findall("not understood: (.*)", result.err)
        if re.search(r"\S(  |\\x09)", line)
    ] == []


NOT_BUILT = {
    "amd-amd-rx6600xt-clover-aborted-1.txt": [("clBuildProgram", -11, False)],
    "json-intel-arc-a580-2.json": [("clBuildProgram", -6, False)],
    "text-amd-gfx1012-dup-platforms-1.txt": [("clCreateKernel", -45, True)],
    "text-amd-gfx1012-dup-platforms-2.txt": [("clCreateKernel", -45, True)],
    "text-amd-rx5500xt-rocm-clover-cpu-1.txt": [("clCreateKernel", -46, True)] * 2,
    "text-mesa-clover-rx7600-1.txt": [("clCreateKernel", -46, True)],
}


@pytest.mark.parametrize("name", DUMPS)
def test_kernels_that_did_not_build(name):
    result = run("convert", FOLDER / name, "--list-unknown")
    deep = [device.get("deep", {}).get("properties", {}) for device in devices(result.json)]
    probes = [values["probe_kernel"] for values in deep if "probe_kernel" in values]
    assert [(p["step"], p["code"], "log" in p) for p in probes] == NOT_BUILT.get(name, [])
    if probes:
        assert not re.search("BUILD_LOG|error:", result.err)
        assert "probe_kernel" in run("check", FOLDER / name, code=1).out


def test_arc_a580_update(tmp_path):
    result = diff(tmp_path, *(FOLDER / f"json-intel-arc-a580-{n}.json" for n in (1, 2)), code=1)
    assert found(result) == [
        ("extension-lost", "cl_intel_va_api_media_sharing"),
        ("value-unreadable", "kernel_preferred_work_group_size_multiple"),
        ("probe-failed", "probe_kernel"),
    ]
    assert "luid" not in str(result)


def test_windows_to_wsl(tmp_path):
    result = diff(
        tmp_path,
        FOLDER / "amd-amd-rx7900xtx-windows-1.txt",
        FOLDER / "text-amd-rx7900xtx-wsl-1.txt",
        code=1,
    )
    assert [f for f in found(result) if "image" in str(f)] == [("feature-lost", "image_support")]
    assert [f["device"] for f in result["findings"] if f["rule"] == "device-lost"] == ["gfx1036"]


@pytest.mark.parametrize(
    "pair", [("text-amd-rx480-1", "amd-amd-rx480-1"), ("amd-amd-4500u-1", "amd-amd-4500u-2")]
)
def test_one_machine_seen_twice(tmp_path, pair):
    for old, new in pair, pair[::-1]:
        diff(tmp_path, FOLDER / f"{old}.txt", FOLDER / f"{new}.txt", "--fail-on", "warning", code=0)
