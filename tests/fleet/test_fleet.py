"""Drift across a fleet."""

import re

import pytest
from support import fleets
from support.fleets import fleet, folder_of, healthy, outliers
from support.markup import Tags, assert_inert
from support.program import RECORDINGS, run
from support.reports import (
    HOSTILE,
    break_driver,
    devices,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
    with_build,
    with_gpus,
)


@pytest.mark.slow
def test_finds_exactly_the_planted_faults_among_ten_thousand_hosts(tmp_path):
    planted = fleets.generate(tmp_path, hosts=10000, faults=40)
    result = run("fleet", tmp_path, "-f", "json", code=1).json
    assert outliers(result) == {host: [rule] for host, rule in planted.items()}
    assert (result["hosts"], result["devices"], result["failing_hosts"]) == (
        10000,
        40000 - 10 - 40,
        40,
    )
    for path in tmp_path.glob("*/*.json"):
        path.unlink()


def test_inventory_and_what_all_have_in_common():
    reports = healthy(3) + [recorded("pocl-3.1", "cpu")]
    properties(reports[0])["driver_version"] = "470.1"
    result = fleet(reports, code=0)
    assert result["models"][0] == {
        "name": "NVIDIA H100 80GB HBM3",
        "platform": "NVIDIA CUDA",
        "hosts": 3,
        "devices": 6,
        "driver_versions": [
            {"version": "580.178.04", "hosts": 3, "devices": 5},
            {"version": "470.1", "hosts": 1, "devices": 1},
        ],
    }
    common, gpu, cpu = result["common"], properties(reports[1]), properties(reports[3])
    assert (common["max_mem_alloc_size"], common["local_mem_size"]) == (
        cpu["max_mem_alloc_size"],
        gpu["local_mem_size"],
    )
    assert common["extensions"] == sorted({*gpu["extensions"]} & {*cpu["extensions"]})
    assert (
        common["version"],
        common["max_work_item_sizes"],
        common["mem_base_addr_align"]["value"],
    ) == ("OpenCL 3.0", [1024, 1024, 64], 4096)


def test_what_one_device_does_not_know_is_not_common():
    reports = healthy(3)
    del properties(reports[1])["max_mem_alloc_size"]
    assert "max_mem_alloc_size" not in fleet(reports, code=3)["common"]


def test_outliers():
    reports = healthy(8, gpus=8)
    del reports[0]["platforms"][0]["devices"][3]
    drop_fp64(properties(reports[1], 5))
    break_driver(reports[2], "load_failed")
    reports[3]["platforms"] = []
    reports[4].update(platforms=[], drivers=[])
    set_bytes(properties(reports[5]), "max_mem_alloc_size", 2**36)
    result = fleet(reports, code=1)
    assert outliers(result) == {
        "h0": ["device-lost"],
        "h1": ["extension-lost"],
        "h2": ["driver-failed"],
        "h3": ["device-lost"],
        "h4": ["device-lost"],
        "h5": ["limit-raised"],
    }
    assert (
        result["outliers"][0]["findings"][0]["message"]
        == "7 devices of this model, where most hosts have 8"
    )
    assert result["failing_hosts"] == 5


def test_a_driver_that_has_no_hardware_anywhere_is_normal():
    reports = healthy(3)
    for report in reports:
        report["drivers"] += break_driver(recorded("intel-2026"), "no_platforms")["drivers"]
    assert outliers(fleet(reports, code=0)) == {}


def test_a_majority_that_is_split_over_driver_versions_is_still_one():
    reports = healthy(5, gpus=1)
    for number, report in enumerate(reports):
        properties(report)["driver_version"] = str(min(number, 3))
        if number >= 3:
            drop_fp64(properties(report))
    assert outliers(fleet(reports, code=1)) == {"h3": ["extension-lost"], "h4": ["extension-lost"]}


def test_in_a_tie_the_worse_host_is_the_outlier():
    reports = healthy(2, gpus=1)
    properties(reports[0])["max_compute_units"] = 66
    assert outliers(fleet(reports, code=1)) == {"h0": ["limit-reduced"]}


def test_the_latest_report_of_a_host_counts():
    earlier = break_driver(recorded(host="h0")) | {"collected_at": "2026-12-01T01:00:00+02:00"}
    assert fleet(healthy(2) + [earlier], code=0)["hosts"] == 2
    fleet([earlier | {"collected_at": "2026-12-01T01:00:00Z"}] + healthy(2), code=1)


def test_a_cut_dump_is_not_a_pass(tmp_path):
    save(tmp_path, (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()[:6000], "cut.txt")
    assert "INCOMPLETE" in run("fleet", folder_of(tmp_path, healthy(3)), code=3).out


def test_policy(tmp_path):
    reports = healthy(3)
    drop_fp64(properties(reports[2]))
    policy = {
        "require": ["cl_khr_fp64"],
        "count": 2,
        "accept": [{"item": "cl_khr_fp64", "reason": "known"}],
    }
    result = fleet(reports, "--policy", save(tmp_path, policy), code=1)
    assert [(f["host"], f["reasons"][1]) for f in result["policy_failures"]] == [
        ("h2", "cl_khr_fp64: found absent")
    ]
    fleet(reports, "--policy", save(tmp_path, policy | {"count": 1}), code=0)


def test_a_baseline_folder(tmp_path):
    baseline, today = folder_of(tmp_path / "old", healthy(6)), healthy(7)[1:]
    for report in today[:3]:
        for device in devices(report):
            drop_fp64(device["properties"])
    for slot, report in enumerate(today[3:5]):
        del report["platforms"][0]["devices"][slot]
    result = fleet(today, "--baseline", baseline, code=1)
    assert [(g["rule"], g["hosts"], g["count"]) for g in result["groups"]] == [
        ("extension-lost", ["h1", "h2", "h3"], 6),
        ("device-lost", ["h4", "h5"], 2),
    ]
    assert (result["missing_hosts"], result["new_hosts"]) == (["h0"], ["h6"])
    assert (
        "3 hosts lost cl_khr_fp64"
        in run("fleet", folder_of(tmp_path / "new", today), "--baseline", baseline, code=1).out
    )
    fleet(healthy(7), "--baseline", baseline, code=0)
    fleet(healthy(5), "--baseline", baseline, code=1)


def test_a_golden_report(tmp_path):
    golden, reports = save(tmp_path, with_gpus(2, host="golden", serial=99)), healthy(3)
    assert fleet(reports, "--baseline", golden, code=0)["groups"] == []
    properties(reports[1])["max_samplers"] = 1
    assert [group["hosts"] for group in fleet(reports, "--baseline", golden, code=1)["groups"]] == [
        ["h1"]
    ]


@pytest.mark.parametrize("notation", ["text", "markdown", "html"])
def test_outliers_come_first_and_a_host_s_name_stays_text(tmp_path, notation):
    name = "<script>alert(1)</script><img src=x>" + HOSTILE
    text = run(
        "fleet", folder_of(tmp_path, healthy(3) + [with_gpus(1, host=name)]), "-f", notation, code=1
    ).out
    assert (
        text.index("Unlike their peers" if notation == "html" else "Outliers")
        < text.index("Models and driver versions")
        < text.index("What every device has")
    )
    assert_inert(text)
    assert notation == "text" or not {"script", "img", "b"} & Tags(text).names
    if notation == "html":
        assert "<script>alert(1)</script>" in Tags(text).text and "figure" in Tags(text).names
        assert not re.search(r"<link|url\(|@import", text)


def test_a_driver_that_loads_only_on_a_minority_is_a_warning():
    reports = healthy(5)
    for report in reports[2:]:
        break_driver(report, "load_failed")
    assert outliers(fleet(reports, code=0)) == {f"h{n}": ["driver-failed"] for n in (2, 3, 4)}


def test_a_card_that_cannot_say_its_name_is_an_outlier():
    reports = healthy(3, gpus=1)
    del properties(reports[1])["name"]
    devices(reports[1])[0]["errors"]["name"] = {"code": -5, "message": "CL_OUT_OF_RESOURCES"}
    assert outliers(fleet(reports, code=1)) == {"h1": ["value-unreadable"]}


@pytest.mark.parametrize("sizes", [(65536, 65536, 128, 128), (128, 128, 65536, 65536)])
def test_of_two_equally_common_kernel_figures_the_better_is_the_norm(sizes):
    hosts = [with_build(host, size) for host, size in zip(healthy(4), sizes, strict=True)]
    (group,) = fleet(hosts, "--fail-on", "warning", code=1)["groups"]
    assert group["hosts"] == [f"h{n}" for n, size in enumerate(sizes) if size == 65536]
    assert "is 65536 bytes, more than its peers' 128 bytes" in group["message"]


def test_long_lists_that_begin_alike_are_two_findings():
    hosts = healthy(6, gpus=1)
    names = [f"kernel_{number:02}" for number in range(22)]
    for host, kept in zip(hosts, [names[14:], names[6:14]] + [names] * 4, strict=True):
        properties(host)["built_in_kernels"] = kept
    groups = fleet(hosts, code=1)["groups"]
    assert sorted(group["hosts"] for group in groups) == [["h0"], ["h1"]]
    assert all("lacks 14 members" in group["message"] for group in groups)


def test_a_failure_with_a_cause_of_its_own_is_no_usual_difference():
    hosts = [with_build(host, log="error: undeclared identifier") for host in healthy(5)]
    for host, working in zip(hosts, map(with_build, healthy(5)), strict=True):
        devices(host)[0]["deep"] = devices(working)[0]["deep"]
    (build,) = devices(hosts[4])[1]["deep"]["properties"]["user_kernels"]
    build.update(step="clCreateContext", code=-6, log="")
    fleet(hosts[:4], code=0)
    assert outliers(fleet(hosts, code=1)) == {"h4": ["kernel-failed"]}
