"""ci/examples/alerts.yml under promtool, over what the program prints night after night."""

import shutil
from datetime import datetime, timezone

import pytest
from support import nights
from support.cards import facts
from support.hosts import host
from support.program import EXAMPLES, run, tool
from support.reports import HOSTILE, devices, save

HOSTS = 22
START = datetime(1970, 1, 1, tzinfo=timezone.utc)  # where promtool's clock starts
STEP, SCRAPES_A_DAY = "3h", 8
H100, H200 = nights.NAMES["h100"], nights.NAMES["h200"]


def scrape(reports, *options, policy=()):
    text = run("export", reports, "-f", "prometheus", *policy, code=(0, 2)).out
    text += run("fleet", reports, "-f", "prometheus", *options, *policy, code=(0, 1, 2, 3)).out
    return dict(line.rsplit(" ", 1) for line in text.splitlines() if line[0] != "#")


def alert(name, on, **labels):
    """An alert with all its labels but the severity, and the nights on which it fires."""
    pairs = ",".join(f'{key}="{value}"' for key, value in {"alertname": name, **labels}.items())
    return "{" + pairs + "}", on


def assert_alerts(folder, scrapes, *alerts):
    """These fire and no others, 3 and 12 hours after each night's reports."""
    series = [
        {
            "series": name,
            "values": " ".join(s.get(name, "_") for s in scrapes for _ in range(SCRAPES_A_DAY)),
        }
        for name in sorted(set().union(*scrapes))
    ]
    expectations = [
        {
            "expr": 'count without (severity, alertstate) (ALERTS{alertstate="firing"})',
            "eval_time": f"{24 * night + hour}h",
            "exp_samples": [{"labels": labels, "value": 1} for labels, on in alerts if night in on],
        }
        for night in range(len(scrapes))
        for hour in (3, 12)
    ]
    plan = {
        "rule_files": [str(EXAMPLES / "alerts.yml")],
        "evaluation_interval": STEP,
        "tests": [{"interval": STEP, "input_series": series, "promql_expr_test": expectations}],
    }
    tool("promtool", "test", "rules", save(folder, plan))


def since(night):
    return range(night, nights.NIGHTS)


def arrival(plant, night):
    uuid = "GPU-" + nights.uuid_of(plant.number, plant.slot, night)
    return {"host": plant.host, "pci_slot": nights.address_of(plant.slot), "id": uuid}


def healthy(folder, night, hosts=4):
    """The hosts as they are on the first night, with the time of this one."""
    for number in range(hosts):
        stamp = {"collected_at": nights.time_of(number, night, START)}
        save(folder, nights.report_of(number, 0) | stamp, f"{nights.name_of(number)}.json")
    return folder


def morning(folder, night, policy=()):
    return scrape(folder, "--since", nights.time_of(0, night, START)[:10], policy=policy)


@pytest.mark.parametrize("how", ["since", "alone", "grouped"])
def test_each_planted_fault_fires_its_alerts_on_its_nights(tmp_path, how):
    folder, scrapes = tmp_path / "reports", []
    for night in range(nights.NIGHTS):
        nights.write_night(folder / str(night), HOSTS, night, START)
        options = ["--group-by", "partition"] if how == "grouped" else []
        scrapes.append(morning(folder, night) if how == "since" else scrape(folder, *options))
    lost, flapping, dead = nights.LOST.host, nights.FLAPPING.host, nights.DEAD_DRIVER.host
    a, b = nights.SWAPPED
    ecc = {"rule": "feature-lost", "property": "error_correction_support"}
    assert_alerts(
        tmp_path,
        scrapes,
        alert("RolloutRegressed", since(5), device=H200, follows="driver", version="590.44.01"),
        alert("CardLeftTheBus", [4], host=lost),
        alert("DeviceLost", since(4), host=lost, device=H100),
        alert("CardLeftTheBus", [3, 6, 10], host=flapping),
        alert("DeviceLost", [3, 6, 7, 10], host=flapping, device=H100),
        alert("CardFlapping", since(6), host=flapping),
        alert("CardMoved", [7], **arrival(a, 7), **{"from": b.host}),
        alert("CardMoved", [7], **arrival(b, 7), **{"from": a.host}),
        alert("CardReplaced", [9], **arrival(nights.REPLACED, 9)),
        alert("HostRegressed", since(6), host=nights.ECC_OFF.host, **ecc),
        alert("HostSilent", since(4), host=nights.SILENT.host),
        alert("DriverFailed", since(8), host=dead, item="libnvidia-opencl.so.1"),
        alert("OpenCLUnhealthy", since(8), host=dead),
    )


def mornings(folder, *fleets, retired_from=None):
    """The metrics of each morning, from all the nights before it."""
    scrapes = []
    for night, reports in enumerate(fleets):
        for report in reports:
            save(folder / "nights", report | {"collected_at": nights.time_of(0, night, START)})
        is_retired = retired_from is not None and night >= retired_from
        policy = ("--policy", save(folder, "retired: gpu-0")) if is_retired else ()
        scrapes.append(morning(folder / "nights", night, policy))
    return scrapes


def test_a_rollout_fires_after_its_last_host(tmp_path):
    bad = [host(n, driver="590.1", local_mem_size=32) for n in range(3)]
    assert_alerts(
        tmp_path,
        mornings(tmp_path, map(host, range(3)), bad, bad, bad),
        alert("RolloutRegressed", [1, 2, 3], device=H100, follows="driver", version="590.1"),
    )


def test_a_second_lost_card_fires_again(tmp_path):
    assert_alerts(
        tmp_path,
        mornings(tmp_path, *([host(0, cards)] for cards in (4, 3, 3, 2, 2))),
        alert("CardLeftTheBus", [1, 3], host="gpu-0"),
        alert("DeviceLost", [1, 2, 3, 4], host="gpu-0", device=H100),
        alert("AnotherDeviceLost", [3], host="gpu-0", device=H100),
    )


def test_a_renamed_host_fires_nothing(tmp_path):
    renamed = [host(0, name="other"), host(1), host(2)]
    assert_alerts(tmp_path, mornings(tmp_path, *[list(map(host, range(3)))] * 2, *[renamed] * 4))


def test_a_silent_host_fires_until_it_is_retired(tmp_path):
    fleets = map(host, range(3)), *[[host(1), host(2)]] * 4
    scrapes = mornings(tmp_path, *fleets, retired_from=3)
    assert_alerts(tmp_path, scrapes, alert("HostSilent", [2], host="gpu-0"))


def test_virtual_functions_that_are_turned_off_fire_nothing(tmp_path):
    before = host(0)
    for slot in 1, 2, 3:
        facts(before, slot)["virtual_function"] = True
    assert_alerts(tmp_path, mornings(tmp_path, [before], [host(0, 1)], [host(0, 1)]))


def test_a_healthy_fleet_that_grows_fires_nothing(tmp_path):
    scrapes = [scrape(healthy(tmp_path / "reports", night, 19 + night)) for night in range(4)]
    assert_alerts(tmp_path, scrapes)


def test_a_job_that_stops_is_one_alert(tmp_path):
    scrapes = [scrape(healthy(tmp_path / "reports", 0))] * 4
    assert_alerts(tmp_path, scrapes, alert("FleetStale", [2, 3]))


def test_metrics_that_go_are_one_alert(tmp_path):
    scrapes = [scrape(healthy(tmp_path / "reports", 0)), {}, {}, {}]
    assert_alerts(tmp_path, scrapes, alert("FleetMetricsGone", [1, 2, 3]))


def test_a_host_whose_file_goes_is_silent(tmp_path):
    scrapes = [scrape(healthy(tmp_path / str(n), n, 3 if n else 4)) for n in range(3)]
    assert_alerts(tmp_path, scrapes, alert("HostSilent", [2], host="gpu-00003"))


def test_a_host_that_only_the_baseline_has_is_silent(tmp_path):
    scrapes = [scrape(healthy(tmp_path / "new", 0, 3), "--baseline", healthy(tmp_path / "old", 0))]
    assert_alerts(tmp_path, scrapes, alert("HostSilent", [0], host="gpu-00003"))


def test_a_report_that_cannot_be_read(tmp_path):
    save(healthy(tmp_path / "reports", 0), '{"schema": "clrep', "cut.json")
    scrapes = [scrape(tmp_path / "reports")]
    assert_alerts(
        tmp_path,
        scrapes,
        alert("FleetCannotTell", [0], kind="input-unreadable"),
        alert("ReportsSkipped", [0]),
    )


def test_no_report_can_be_read(tmp_path):
    save(tmp_path / "reports", '{"schema": "clrep', "cut.json")
    assert_alerts(tmp_path, [scrape(tmp_path / "reports")], alert("ReportsSkipped", [0]))


def test_hosts_short_of_the_policy_are_one_alert(tmp_path):
    policy = save(tmp_path, "groups: [{hosts: label.partition=h100x4, count: 5}]", "policy.yaml")
    scrapes = [scrape(healthy(tmp_path / "reports", 0), "--policy", policy)]
    assert_alerts(
        tmp_path, scrapes, alert("RequirementsUnmet", [0], group="label.partition=h100x4")
    )


def test_promtool_takes_the_fleet_s_metrics(tmp_path):
    for number in range(HOSTS):
        report = nights.report_of(number, 10)
        report["host"]["name"] += HOSTILE
        for device in devices(report):
            device["properties"]["name"] += HOSTILE
            device["properties"]["driver_version"] += HOSTILE
        save(tmp_path, report)
    options = "--max-age", "1m", "--require", "max_mem_alloc_size>=19GiB"
    metrics = run("fleet", tmp_path, "-f", "prometheus", *options, code=1).out
    for family in "findings", "rollout_hosts", "host_unmet", "requirement_hosts", "gaps":
        assert f"\nclreport_fleet_{family}{{" in metrics
    tool("promtool", "check", "metrics", stdin=metrics)


def test_the_shipped_tests_pass_and_notice_a_change(tmp_path):
    tool("promtool", "test", "rules", EXAMPLES / "alerts.test.yml")
    rules = (EXAMPLES / "alerts.yml").read_text()
    save(tmp_path, rules.replace('follows="", ', ""), "alerts.yml")
    with pytest.raises(AssertionError, match="alertname: HostRegressed"):
        tool("promtool", "test", "rules", shutil.copy(EXAMPLES / "alerts.test.yml", tmp_path))
