"""No gate passes without having compared, and what it did not compare shows in every format."""

import json

import pytest
from support.fleets import copies, fleet, fleet_of, folder_of, gaps, healthy, outliers
from support.program import CASES, DRIVERS, RECORDINGS, run
from support.reports import devices, diff, found, properties, recorded, save

H100 = RECORDINGS / "nvidia-h100/clinfo.txt"


@pytest.fixture(scope="module")
def deep():
    return run("--deep", env=DRIVERS["pocl"]).json


def without_probes(report):
    (plain,) = copies(report, 1)
    del devices(plain)[0]["deep"]
    return plain


def cut_down(report, *keys):
    for device in devices(report):
        device["properties"] = {key: device["properties"][key] for key in keys}
    return report


def test_a_filter_that_fits_nothing_in_a_fleet(tmp_path):
    folder, typo = folder_of(tmp_path / "hosts", healthy(2)), save(tmp_path, "devices: name~H1OO")
    for options in [], ["--baseline", folder]:
        result = run("fleet", folder, "--policy", typo, *options, code=2)
        assert "fits no device" in result.err and result.out == ""


def test_a_filter_need_fit_only_one_host_and_says_what_it_leaves_out(tmp_path):
    hosts = healthy(1) + [recorded("pocl-3.1", "cpu")]
    folder = folder_of(tmp_path / "hosts", hosts)
    policy = save(tmp_path, "devices: type=gpu")
    earlier = [host | {"collected_at": "2026-11-30T00:00:00Z"} for host in hosts]
    baseline = folder_of(tmp_path / "baseline", earlier)
    result = fleet_of(folder, "--baseline", baseline, "--policy", policy, code=0)
    assert gaps(result) == {"devices-filtered": ["pthread-haswell-AMD EPYC"]}


@pytest.mark.slow
def test_probes_that_did_not_run(tmp_path, deep):
    plain, baseline = without_probes(deep), save(tmp_path, deep)
    assert found(diff(tmp_path, deep, plain, code=0), "warning") == [("not-compared", None)]
    diff(tmp_path, deep, plain, "--fail-on", "change", code=1)
    assert found(diff(tmp_path, plain, deep, "--fail-on", "change", code=0)) == []
    result = fleet([plain], "--baseline", baseline, "--fail-on", "warning", code=1)
    assert [group["rule"] for group in result["groups"]] == ["not-compared"]


@pytest.mark.slow
def test_a_host_without_probes_among_its_peers(deep):
    plain = without_probes(deep) | {"host": {"name": "plain"}}
    assert outliers(fleet(copies(deep, 2) + [plain], code=0)) == {"plain": ["not-compared"]}
    assert outliers(fleet(copies(plain, 2) + [deep | {"host": {"name": "deep"}}], code=0)) == {}


@pytest.mark.parametrize("keys", [("name", "type"), ("type",), ("name", "type", "extensions")])
def test_a_report_that_was_cut_down(tmp_path, keys):
    result = diff(tmp_path, H100, cut_down(recorded(), *keys), code=3)
    assert "max_mem_alloc_size" in gaps(result)["properties-missing"] and not result["complete"]
    hosts = healthy(3, gpus=1)
    cut_down(hosts[1], *keys)
    (gap,) = (gap for gap in fleet(hosts, code=3)["gaps"] if gap["prevents_pass"])
    assert (gap["kind"], gap["hosts"]) == ("properties-missing", ["h1"])


def test_a_live_report_lacks_nothing_that_the_same_driver_gave_before(tmp_path):
    new = recorded()
    del properties(new)["svm_capabilities"]
    assert gaps(diff(tmp_path, recorded(), new, code=3)) == {
        "properties-missing": ["svm_capabilities"]
    }
    assert "svm_capabilities" in gaps(diff(tmp_path, H100, new, code=0))["properties-unknown"]


@pytest.mark.parametrize("notation", ["text", "markdown", "junit", "github", "json", "yaml"])
def test_a_gap_shows_in_every_format(tmp_path, notation):
    new = save(tmp_path, cut_down(recorded(), "name", "type"))
    assert "lacks properties" in run("diff", H100, new, "-f", notation, code=3).out


@pytest.mark.parametrize("name", ["clinfo.txt", "clinfo-raw.txt", "clinfo.json"])
def test_a_cut_baseline_never_passes_a_machine_without_devices(tmp_path, name):
    text = (RECORDINGS / "nvidia-h100" / name).read_text()
    for length in range(100, len(text) // 2, 397):
        cut = save(tmp_path, text[:length])
        run("diff", cut, RECORDINGS / "none/clinfo.txt", code=(1, 2, 3))
        run("fleet", RECORDINGS / "none/clinfo.txt", "--baseline", cut, code=(1, 2, 3))


@pytest.mark.parametrize("source", ["clinfo-text", "live"])
def test_a_platform_that_lists_no_device_on_one_host(source):
    report = recorded() | {"source": source}
    report["platforms"] += recorded("pocl-3.1")["platforms"]
    together = {"library": "libOpenCL.so.1", "origin": "--together", "status": "ok"}
    report["drivers"] = [together] * (source == "live")
    for platform in report["platforms"]:
        platform.pop("driver")
        if source == "live":
            platform["driver"] = together["library"]
    hosts = copies(report, 3)
    hosts[1]["platforms"][0]["devices"] = []
    assert outliers(fleet(hosts, code=1)) == {"h1": ["device-lost"]}


@pytest.mark.slow
@pytest.mark.parametrize("ill", [0, 1])
def test_in_a_tie_the_host_with_every_image_format_is_the_norm(deep, ill):
    for position in range(4):
        hosts = copies(deep, 2)
        formats = devices(hosts[ill])[0]["deep"]["properties"]["image_formats"]
        del formats["image2d"]["read_only"][position]
        assert outliers(fleet(hosts, code=1)) == {f"h{ill}": ["image-format-lost"]}


def test_in_a_tie_a_drawback_is_not_the_norm():
    hosts = healthy(2, gpus=1)
    properties(hosts[0])["double_fp_config"]["raw"] |= 0x40  # CL_FP_SOFT_FLOAT
    assert outliers(fleet(hosts, code=0)) == {"h0": ["performance-reduced"]}


def test_an_unknown_key_changes(tmp_path):
    old, new = recorded(), recorded()
    properties(old)["from_the_future"], properties(new)["from_the_future"] = 1, 2
    diff(tmp_path, old, new, "--fail-on", "change", code=1)
    result = fleet([new], "--baseline", save(tmp_path, old), "--fail-on", "change", code=1)
    assert [group["item"] for group in result["groups"]] == ["from_the_future"]


@pytest.mark.slow
def test_another_way_of_failing_is_a_change_but_another_log_is_not(tmp_path, deep):
    def failing(code, log):
        (report,) = copies(deep, 1)
        probe = {"status": "failed", "step": "clBuildProgram", "code": code, "log": log}
        devices(report)[0]["deep"]["properties"]["probe_fp64"] = probe
        return report

    assert diff(tmp_path, failing(-6, "a"), failing(-6, "b"), code=0)["findings"] == []
    result = diff(tmp_path, failing(-6, "a"), failing(-11, "a"), code=0)
    assert found(result, "info") == [("value-changed", "probe_fp64")]


def test_a_lost_gpu_beside_a_cpu_of_the_same_platform():
    report = recorded() | {"source": "clinfo-text", "drivers": []}
    report["platforms"][0]["devices"] += devices(recorded("pocl-3.1"))
    hosts = copies(report, 3)
    del hosts[1]["platforms"][0]["devices"][0]
    assert outliers(fleet(hosts, code=1)) == {"h1": ["device-lost"]}


def test_an_idle_platform_on_another_sort_of_host_is_a_warning():
    amd = json.loads((CASES / "rocm.json").read_text())
    nvidia = recorded() | {"source": "clinfo-text", "drivers": []}
    nvidia["platforms"].append(amd["platforms"][0] | {"devices": []})
    assert outliers(fleet([amd, nvidia], code=0)) == {"node": ["device-lost"]}


def test_a_kernel_that_builds_on_no_host_is_said():
    result = fleet_of(CASES / "kernel-failed.txt", "--fail-on", "warning", code=1)
    assert outliers(result) == {"kernel-failed": ["probe-failed"]}


@pytest.mark.parametrize("options", [[], ["--since", "2026-12-01"]])
def test_a_fleet_without_devices_cannot_pass_but_one_such_host_can(options):
    hosts = copies(recorded("none"), 2)
    assert list(gaps(fleet(hosts, *options, code=3))) == ["no-device-at-all", "no-device"]
    hosts += [recorded(host="gpu")]
    assert "no-device" in gaps(fleet(hosts, *options, code=0))


def test_empty_inputs_beside_good_ones(tmp_path):
    folder_of(tmp_path / "a", healthy(1))
    (tmp_path / "b").mkdir()
    for inputs in [tmp_path], [tmp_path / "a", tmp_path / "b"]:
        assert gaps(fleet_of(*inputs, code=0)) == {"input-empty": [str(tmp_path / "b")]}
        assert "holds no report" in run("export", *inputs, "-f", "csv").err
    assert fleet_of("-", tmp_path / "a", code=2)["skipped_inputs"] == [
        "standard input: no report in it"
    ]
