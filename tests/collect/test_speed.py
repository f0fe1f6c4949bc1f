"""--measure. Every figure comes from the mock, which runs the host's clock too."""

import copy
import csv
import json
import os
import pty
import re
import subprocess

import pytest
from support import mock
from support.databases import SQLite
from support.fleets import copies, fleet, gaps, outliers
from support.program import BUILD, DRIVERS, PROGRAM, environment, run, validated
from support.reports import GIB, devices, diff, found, properties, save

MOCK_FIGURES = {
    "measured_fp32": {"value": 60000, "unit": "GFLOPS", "spread": 0},
    "measured_fp64": {"value": 30000, "unit": "GFLOPS", "spread": 0},
    "measured_memory_bandwidth": {"value": 3000, "unit": "GB/s", "spread": 0},
    "measured_transfer_bandwidth": {"value": 50, "unit": "GB/s", "spread": 0},
    "measured_launch_latency": {"value": 10, "unit": "us", "spread": 0},
}
HALVED = [("speed-reduced", key) for key in list(MOCK_FIGURES)[:3]]
# Less to fill and to check.
SMALL = {mock.GLOBAL_MEMORY: mock.u64(2 * GIB), mock.MAX_ALLOC: mock.u64(GIB)}
CLOCK = {
    "LD_PRELOAD": str(BUILD / "tests/libmock-clock.so"),
    "ASAN_OPTIONS": "verify_asan_link_order=0",
}


def install(folder, *faults, count=1, device=None):
    return mock.install(folder, "mock", *faults, count=count, device=SMALL | (device or {})) | CLOCK


def measured(folder, *faults, options=(), code=0, **more):
    return validated(
        run("--measure", *options, env=install(folder, *faults, **more), code=code).json
    )


def deep(report, index=0):
    return devices(report)[index]["deep"]["properties"]


def figures(report, index=0):
    return {key: value for key, value in deep(report, index).items() if key.startswith("measured")}


def gap_names(result):
    return [gap["kind"] for gap in result["gaps"]]


@pytest.fixture(scope="module")
def healthy(tmp_path_factory):
    return measured(tmp_path_factory.mktemp("healthy"))


def changed(report, key, **members):
    report = copy.deepcopy(report)
    deep(report)[key].update(members)
    return report


@pytest.mark.parametrize("memory", [80 * GIB, 2 * GIB])
def test_five_figures_within_the_allowance_of_memory_and_the_watchdog(tmp_path, memory):
    sizes = {mock.GLOBAL_MEMORY: mock.u64(memory), mock.MAX_ALLOC: mock.u64(memory // 4)}
    report = measured(tmp_path, device=sizes)
    assert deep(report)["probe_speed"] == deep(report)["probe_kernel"] == {"status": "passed"}
    assert figures(report) == MOCK_FIGURES


@pytest.mark.slow
@pytest.mark.parametrize("driver", DRIVERS)
def test_real_drivers_give_the_right_results(driver):
    report = validated(run("--measure", "--timeout", 120, env=DRIVERS[driver]).json)
    assert deep(report)["probe_speed"] == {"status": "passed"}
    assert set(figures(report)) == set(MOCK_FIGURES) - (
        {"measured_fp64"} if driver == "rusticl" else set()
    )


@pytest.mark.slow
def test_work_that_a_real_compiler_leaves_out_is_a_failure():
    report = run(
        "--measure", env=DRIVERS["oclgrind"] | {"OCLGRIND_BUILD_OPTIONS": "-Dmad(a,b,c)=(a)"}
    ).json
    assert deep(report)["probe_kernel"]["status"] == "passed"
    assert deep(report)["probe_speed"]["message"].startswith("wrong result: item 0 of 'floats'")
    assert figures(report) == {}


def test_half_speed_is_a_regression_of_that_device_alone(tmp_path):
    old, new = measured(tmp_path, count=2), measured(tmp_path, "speed half 1", count=2)
    assert figures(new, 0) == MOCK_FIGURES
    result = diff(tmp_path, old, new, code=1)
    assert sorted(found(result, "regression")) == HALVED
    assert "measured_fp32 fell from 60000 GFLOPS to 30000 GFLOPS (-50" in str(result["findings"])
    assert {rule for rule, _ in found(diff(tmp_path, new, old, code=0), "improvement")} == {
        "performance-raised"
    }


def test_a_slow_link_is_a_regression(tmp_path, healthy):
    result = diff(tmp_path, healthy, measured(tmp_path, "speed link"), code=1)
    assert found(result) == [("speed-reduced", "measured_transfer_bandwidth")]


def test_on_a_processor_it_is_a_warning(tmp_path):
    cpu = {mock.TYPE: mock.u64(2)}
    old, new = measured(tmp_path, device=cpu), measured(tmp_path, "speed half", device=cpu)
    assert sorted(found(diff(tmp_path, old, new, code=0), "warning")) == HALVED


@pytest.mark.parametrize(
    "key, fine, bad",
    [
        ("measured_fp32", 54100, 53900),
        ("measured_transfer_bandwidth", 27.6, 27.4),
        ("measured_launch_latency", 19.9, 20.1),
    ],
)
def test_tolerances(tmp_path, healthy, key, fine, bad):
    assert diff(tmp_path, healthy, changed(healthy, key, value=fine), code=0)["findings"] == []
    assert diff(tmp_path, changed(healthy, key, value=fine), healthy, code=0)["findings"] == []
    worse = changed(healthy, key, value=bad)
    assert found(diff(tmp_path, worse, healthy, code=0), "improvement") == [
        ("performance-raised", key)
    ]
    assert found(diff(tmp_path, healthy, worse, code=1)) == [("speed-reduced", key)]
    policy = save(tmp_path, f"tolerances:\n  {key}: {'50%' if bad > 21 else '15us'}\n")
    diff(tmp_path, healthy, worse, "--policy", policy, code=0)


def test_noise_raises_no_alarm_and_is_reported(tmp_path, healthy):
    noisy, noisier = measured(tmp_path, "speed noisy"), measured(tmp_path, "speed noisier")
    assert figures(noisy)["measured_fp32"] == {"value": 40000, "unit": "GFLOPS", "spread": 0.5333}
    for old, new in (healthy, noisy), (noisy, noisier):
        result = diff(tmp_path, old, new, "--fail-on", "change", code=0)
        assert gap_names(result) == ["speed-noisy"]


@pytest.mark.parametrize(
    "fault, sign",
    [
        ("busy", "launches wait"),
        ("interrupted", "launches wait"),
        ("shared", "long kernels are interrupted"),
    ],
)
def test_a_gpu_in_use_is_not_measured(tmp_path, healthy, fault, sign):
    busy = measured(tmp_path, f"speed {fault}")
    assert deep(busy)["probe_speed"]["status"] == "skipped" and figures(busy) == {}
    assert sign in deep(busy)["probe_speed"]["message"]
    for old, new in (healthy, busy), (busy, healthy):
        result = diff(tmp_path, old, new, code=3)
        assert found(result) == [] and "device-busy" in gap_names(result)
    checked = run("check", save(tmp_path, busy), "--require", "measured_fp32>=1TFLOPS", code=1)
    assert "another process is using the device" in checked.out


def test_a_busy_gpu_is_asked_for_no_memory(tmp_path):
    assert (
        deep(measured(tmp_path, "speed busy", "allocation crash"))["probe_speed"]["status"]
        == "skipped"
    )


def test_an_event_clock_that_does_not_advance_is_ignored(tmp_path):
    report = measured(tmp_path, "speed frozen", device={mock.TYPE: mock.u64(2)})
    # By the events, 32 MiB would have been sent in a nanosecond.
    assert figures(report)["measured_transfer_bandwidth"]["value"] < 1e5


def values(report):
    return {key: figure["value"] for key, figure in figures(report).items()}


@pytest.mark.parametrize("host", [[], ["host late"], ["host later"]])
@pytest.mark.parametrize("fault", ["slow", "fast", "skewed"])
def test_a_clock_with_a_wrong_rate_is_corrected(tmp_path, healthy, fault, host):
    # The mock's watchdog fails any launch of over 100 ms.
    report = measured(tmp_path, f"clock {fault}", *host)
    assert values(report) == pytest.approx(values(healthy), rel=0.01)


@pytest.mark.parametrize("fault", ["short", "long"])
def test_the_host_s_clock_replaces_wrong_durations(tmp_path, healthy, fault):
    got, right = values(measured(tmp_path, f"clock {fault}")), values(healthy)
    for key in "measured_fp32", "measured_fp64":
        assert got[key] == pytest.approx(right[key], rel=0.01)
    # The host also counts the 30 us that it takes to launch and to wake.
    for key in "measured_memory_bandwidth", "measured_transfer_bandwidth":
        assert 0.6 * right[key] < got[key] <= right[key]
    assert got["measured_launch_latency"] == 30


@pytest.mark.parametrize("fault", ["host late", "host later", "clock reset"])
def test_right_event_times_are_not_corrected(tmp_path, fault):
    assert figures(measured(tmp_path, fault)) == MOCK_FIGURES


@pytest.mark.slow
def test_right_event_times_agree_with_the_real_clock(tmp_path):
    assert figures(run("--measure", env=mock.install(tmp_path, device=SMALL)).json) == MOCK_FIGURES


@pytest.mark.parametrize(
    "fault, step, message, code",
    [
        ("floats wrong", "checking the result", "wrong result: item 7 of 'floats'", 0),
        ("doubles idle", "checking the result", "wrong result: item 0 of 'doubles'", 0),
        ("stream wrong", "checking the result", "wrong result: item 7 of 'stream'", 0),
        (
            "clEnqueueWriteBuffer partial",
            "checking the result",
            "wrong result: item 0 of 'transfer'",
            0,
        ),
        ("allocation error", "clCreateBuffer", "CL_MEM_OBJECT_ALLOCATION_FAILURE", 0),
        pytest.param(
            "echo hang",
            "clEnqueueNDRangeKernel(echo)",
            "timed out after 5 s",
            3,
            marks=pytest.mark.slow,
        ),
        ("stream crash", "clEnqueueNDRangeKernel(stream)", "SIGSEGV", 3),
    ],
)
def test_a_failure_is_reported_and_affects_nothing_else(tmp_path, fault, step, message, code):
    old = measured(tmp_path, count=2)
    new = measured(
        tmp_path,
        f"{fault} 0",
        count=2,
        options=["--timeout", 5 if "hang" in fault else 60],
        code=code,
    )
    probe = deep(new)["probe_speed"]
    assert (probe["status"], probe["step"]) == ("failed", step) and probe["message"].startswith(
        message
    )
    assert figures(new) == {} and deep(new)["probe_kernel"]["status"] == "passed"
    assert "hang" in fault or devices(new)[1] == devices(old)[1]
    assert ("probe-failed", "probe_speed") in found(diff(tmp_path, old, new, code=1), "regression")


def test_probes_that_run_out_of_memory_are_one_finding(tmp_path, healthy):
    full = measured(tmp_path, "clCreateContext error")
    for result in (
        diff(tmp_path, healthy, full, code=1),
        run("doctor", save(tmp_path, full), "-f", "json", code=1).json,
    ):
        (finding,) = [
            each for each in result["findings"] if each["rule"] in ("probe-failed", "not-compared")
        ]
        assert "lack of memory" in finding["cause"] and "probe_images" in finding["related"]


@pytest.mark.slow
def test_drivers_are_measured_one_at_a_time_and_a_terminal_shows_it(tmp_path):
    for name in "first", "second":
        env = mock.install(tmp_path, name, "echo alone", count=2, device=SMALL) | CLOCK
    ours, theirs = pty.openpty()
    done = subprocess.run(
        [PROGRAM, "--measure"],
        env=environment(env),
        stdout=subprocess.PIPE,
        stderr=theirs,
        cwd=tmp_path,
        check=True,
    )
    shown = os.read(ours, 4096).decode()
    assert [figures(json.loads(done.stdout), index) for index in range(4)] == [MOCK_FIGURES] * 4
    assert shown.count("clreport: measuring device 2 (NVIDIA H100") == 2 and shown.endswith(
        "\r\033[K"
    )
    assert run("--measure", env=env, cwd=tmp_path).err == ""


def test_fleet_finds_the_slow_host_among_unequal_peers(tmp_path, healthy):
    hosts = copies(healthy, 7)
    for number, host in enumerate(hosts):
        deep(host)["measured_fp32"]["value"] += 400 * number
    assert outliers(fleet(hosts, code=0)) == {}
    deep(hosts[2]).update(figures(measured(tmp_path, "speed half")))
    deep(hosts[4]).update(figures(measured(tmp_path, "speed noisy")))
    assert outliers(fleet(hosts, code=1)) == {hosts[2]["host"]["name"]: ["speed-reduced"] * 3}


def test_fleet_cannot_judge_a_busy_host(tmp_path, healthy):
    hosts = copies(healthy, 4)
    devices(hosts[1])[0]["deep"] = devices(measured(tmp_path, "speed busy"))[0]["deep"]
    result = fleet(hosts, code=3)
    assert outliers(result) == {} and "device-busy" in gap_names(result)


def test_history_reports_a_slowdown_and_not_the_jitter(tmp_path, healthy):
    nights = [
        changed(healthy, "measured_fp32", value=value)
        for value in (60000, 59000, 61000, 40000, 40500)
    ]
    for day, night in enumerate(nights, 1):
        save(tmp_path, night | {"collected_at": f"2026-12-0{day}T00:00:00Z"}, f"nights/{day}.json")
    events = run("history", tmp_path / "nights", "-f", "json", code=(0, 1)).json["events"]
    assert [event["rule"] for event in events] == ["speed-reduced"]


@pytest.mark.parametrize(
    "requirement, code",
    [
        ("measured_fp32>=50TFLOPS", 0),
        ("measured_fp32>=60.001 TFLOPS", 1),
        ("measured_memory_bandwidth>2.9TB/s", 0),
        ("measured_transfer_bandwidth>=51", 1),
        ("measured_launch_latency<=10.5us", 0),
        ("measured_fp32>=50GiB", 2),
    ],
)
def test_requirements(tmp_path, healthy, requirement, code):
    run("check", save(tmp_path, healthy), "--require", requirement, code=code)


def test_live_commands_measure_when_they_need_to(tmp_path, healthy):
    env = install(tmp_path, "speed half")
    assert (
        "30000 GFLOPS" in run("check", "--require", "measured_fp32>=50TFLOPS", env=env, code=1).out
    )
    assert "[speed-reduced]" in run("diff", save(tmp_path, healthy), env=env, code=1).out
    result = diff(tmp_path, healthy, run("--deep", env=env).json, code=0)
    assert [each["message"] for each in result["findings"]] == [
        "probe_speed did not run here; collect with --measure"
    ]


def test_a_slower_device_can_be_accepted_but_not_for_ever_slower(tmp_path, healthy):
    def at(value):
        return save(tmp_path, changed(healthy, "measured_fp32", value=value))

    old = save(tmp_path, healthy)
    policy = save(
        tmp_path, run("diff", old, at(40000), "-f", "policy", "--reason", "capped", code=1).out
    )
    run("diff", old, at(39000), "--policy", policy)
    run("diff", old, at(35000), "--policy", policy, code=1)


def test_figures_stay_out_of_the_fingerprint_and_of_a_reproducible_report(tmp_path, healthy):
    env = install(tmp_path, "speed half")
    plain, bare = run("--deep", "--reproducible", env=env), run(
        "--measure", "--reproducible", env=env
    )
    assert bare.out == plain.out and "leaves the measured figures out" in bare.err
    assert devices(plain.json)[0]["fingerprint"] == devices(healthy)[0]["fingerprint"]
    run(
        "diff",
        save(tmp_path, healthy),
        "--save",
        tmp_path / "new.json",
        "--reproducible",
        env=env,
        code=1,
    )
    assert (tmp_path / "new.json").read_text() == plain.out


@pytest.mark.slow
def test_every_output_carries_the_figures(tmp_path, healthy):
    report = changed(healthy, "measured_launch_latency", value=13.22, spread=0.145)
    path = save(tmp_path, report)
    assert run("convert", "-", stdin=run("convert", path, "-f", "yaml").out).json == report
    assert "13.22 us (spread 14.5%)" in run("show", path).out
    assert run("export", path, "-f", "ndjson").json["measured_launch_latency"] == 13.22
    (row,) = csv.DictReader(run("export", path, "-f", "csv").out.splitlines())
    assert row["measured_fp32"] == "60000.000"
    gauges = dict(
        line.rsplit(" ", 1)
        for line in run("export", path, "-f", "prometheus").out.splitlines()
        if line[0] != "#"
    )
    values = {name.split("{")[0]: float(value) for name, value in gauges.items()}
    assert values["clreport_device_measured_fp32_flops"] == 60e12
    assert values["clreport_device_measured_launch_latency_seconds"] == 13.22e-6
    database = SQLite(tmp_path)
    database.load(run("export", path, "-f", "sql").out)
    assert database.query(
        "SELECT value, number FROM device_properties WHERE key = 'measured_launch_latency'"
    ) == [["13.22", 13]]


def test_a_busy_gpu_is_reported_when_collecting_and_in_a_diff(tmp_path):
    result = run("--measure", env=install(tmp_path, "speed busy 1", count=2))
    assert "device 2 (NVIDIA H100 80GB HBM3) is not measured: another process" in result.err
    idle = measured(tmp_path, count=2)
    card = "NVIDIA H100 80GB HBM3 at 0000:02:00.0"
    assert gaps(diff(tmp_path, idle, result.json, code=3))["device-busy"] == [card]
    assert gaps(diff(tmp_path, result.json, idle, code=3))["device-busy"] == [
        f"{card}, in the old report"
    ]


def test_one_slow_device_is_not_grouped_with_identical_ones(tmp_path):
    old, new = (
        save(tmp_path, measured(tmp_path, *faults, count=3)) for faults in ([], ["speed half 1"])
    )
    assert re.findall(r"fp32 +(\d+)", run("show", old).out) == ["60000"]
    assert re.findall(r"fp32 +(\d+)", run("show", new).out) == ["60000", "30000"]
    assert re.search("measured_fp32 +60000 GFLOPS +30000 GFLOPS", run("compare", old, new).out)


def test_a_noisy_host_at_the_median_hides_no_slow_one(healthy):
    hosts = copies(healthy, 7)
    for host, value in zip(hosts, (30000, 59800, 59900, 60000, 60100, 60200, 60300)):
        deep(host)["measured_fp32"].update(value=value, spread=0.6 if value == 60000 else 0.001)
    assert outliers(fleet(hosts, code=1)) == {"h0": ["speed-reduced"]}


def test_a_slower_driver_is_one_problem_despite_jitter(healthy):
    hosts = copies(healthy, 15)
    for number, host in enumerate(hosts):
        deep(host)["measured_fp32"]["value"] = (30000 if number < 5 else 60000) + 200 * number
        properties(host)["driver_version"] = "590.1" if number < 5 else "580.1"
    text = run("fleet", "-", stdin="".join(map(json.dumps, hosts)), code=1).out
    assert text.count("[speed-reduced]") == 1 and "follows the driver" in text


@pytest.mark.parametrize(
    "nights, undone",
    [
        ([(60000, 0), (40000, 0.6), (30000, 0), (30100, 0)], False),
        ([(40000, 0.6), (60000, 0), (30000, 0)], False),
        ([(60000, 0), (30000, 0), (40000, 0.6)], False),
        ([(60000, 0), (30000, 0), (59000, 0)], True),
    ],
)
def test_a_noisy_report_neither_hides_a_slowdown_nor_ends_it(tmp_path, healthy, nights, undone):
    for day, (value, spread) in enumerate(nights, 1):
        night = changed(healthy, "measured_fp32", value=value, spread=spread)
        save(tmp_path, night | {"collected_at": f"2026-12-0{day}T00:00:00Z"}, f"nights/{day}.json")
    text = run("history", tmp_path / "nights", code=(0, 1)).out
    assert text.count("fell from 60000 GFLOPS to 30000") == 1 and ("still so" in text) != undone


def test_a_policy_s_tolerance_decides_what_is_noisy_and_what_is_accepted(tmp_path, healthy):
    policy = save(tmp_path, "tolerances: {measured_fp32: 2%}")
    old, new = (
        changed(healthy, "measured_fp32", value=value, spread=0.04) for value in (60000, 56000)
    )
    assert gap_names(diff(tmp_path, old, new, code=0)) == []
    assert gap_names(diff(tmp_path, old, new, "--policy", policy, code=0)) == ["speed-noisy"]

    old = measured(tmp_path, count=2)
    new = copy.deepcopy(old)
    deep(new, 0)["measured_fp32"]["value"], deep(new, 1)["measured_fp32"]["value"] = 50000, 47000
    sides = save(tmp_path, old), save(tmp_path, new)
    accepting = run("diff", *sides, "--policy", policy, "-f", "policy", "--reason", "r", code=1).out
    assert sorted(re.findall(r"down_to: .(\d+)", accepting)) == ["46060", "49000"]
    run("diff", *sides, "--policy", save(tmp_path, accepting))
