"""The sentences that compare opens with, and the drivers of one report."""

import copy

import pytest
from support.program import ALL_DRIVERS, CASES, RECORDINGS, run, validated
from support.reports import break_driver, drop_fp64, recorded, save


def dump(name):
    return RECORDINGS / name / "clinfo.json"


def test_each_step_has_its_losses_and_then_its_gains():
    notes = run("compare", *map(dump, ["pocl-5.0", "pocl-6.0", "pocl-7.1"]), "-f", "markdown").out
    first, second = (part.splitlines() for part in notes.split("#### ")[1:3])
    assert first[:3] == [
        "From 5.0 to 6.0",
        "",
        "- Lost the extensions cl_khr_spir, cl_pocl_pinned_buffers.",
    ]
    assert first[3].startswith("- Gained the extensions cl_ext_buffer_device_address, ")
    assert "- max_mem_alloc_size rose from 8 GiB to 19.538 GiB (+144.2%)." in second


def test_a_failed_driver_and_no_change_are_said(tmp_path):
    reports = [recorded(), recorded(), break_driver(recorded())]
    paths = [save(tmp_path, report, f"{n}.json") for n, report in zip("abc", reports)]
    assert run("compare", *paths).out.startswith(
        "From a to b\n  Nothing that could be compared was gained or lost.\n\n"
        "From b to c\n  libnvidia.so.1 crashed: SIGSEGV in clGetPlatformIDs.\n"
    )


def test_a_feature_with_an_extension_s_name_is_labelled():
    text = run("compare", dump("intel-2022"), dump("intel-2026")).out
    names = [
        line.split("  ")[1] for line in text.splitlines() if line.startswith("  cl_intel_bfloat16 ")
    ]
    assert sorted(names) == ["cl_intel_bfloat16", "cl_intel_bfloat16 (OpenCL C feature)"]


def two_drivers_for_each():
    """In this order: one driver of the GPU, one of the processor, and their second ones."""
    report = recorded()
    report["platforms"] += recorded("clover-22.3")["platforms"]
    second = copy.deepcopy(report["platforms"][0])
    second["properties"]["name"] = "Other"
    drop_fp64(second["devices"][0]["properties"])
    report["platforms"] += [second, *recorded("rusticl-22.3")["platforms"]]
    report["platforms"] += recorded("oclgrind")["platforms"]
    return report


def test_each_device_is_compared_among_its_own_drivers(tmp_path):
    path = save(tmp_path, two_drivers_for_each())
    result = validated(run("compare", path, "-f", "json").json, "compare")
    assert [c["platform"] for c in result["columns"]] == [
        "NVIDIA CUDA",
        "Clover",
        "Other",
        "rusticl",
    ]
    (row,) = (r for r in result["devices"][0]["rows"] if r.get("item") == "cl_khr_fp64")
    assert [(cell["state"], cell.get("mark")) for cell in row["cells"]] == [
        ("value", None),
        ("absent", None),
        ("value", "worse"),
        ("absent", None),
    ]
    text = run("compare", path).out
    assert text.startswith(
        "From NVIDIA CUDA to Other\n  NVIDIA H100 80GB HBM3: Lost the extension cl_khr_fp64.\n\n"
        "From Clover to rusticl\n"
    )
    assert "  Name         NVIDIA CUDA  Other\n  cl_khr_fp64  yes          no (worse)\n" in text
    assert "only one driver offers it: Oclgrind Simulator" in text and "is gone" not in text


def test_two_releases_of_one_driver_go_by_their_versions():
    result = run("compare", CASES / "one-card-two-versions.json", "-f", "json").json
    names = [column["name"] for column in result["columns"]]
    assert len(set(names)) == 2 and all(
        n.startswith(result["columns"][0]["platform"]) for n in names
    )


@pytest.mark.slow
def test_mesa_s_two_drivers_on_this_machine():
    text = run("compare", "-", stdin=run(env=ALL_DRIVERS).out).out
    assert "llvmpipe: extensions and features" in text and "cl_khr_fp64" in text
