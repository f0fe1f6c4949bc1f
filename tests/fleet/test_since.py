"""fleet --since: each host against its own past."""

from datetime import datetime, timedelta, timezone

import pytest
from support import nights
from support.cards import facts, with_probe
from support.fleets import fleet_of, gaps
from support.hosts import day, host, listing_only, on_night, save_night, save_nights, statuses
from support.markup import Tags
from support.program import run
from support.reports import HOSTILE, break_driver, devices, recorded, save

PEERS = range(1, 5)
BAD = {"driver": "590.1", "local_mem_size": 32}


def with_peers(folder, *reports):
    """A report for each night, or None, beside healthy hosts."""
    return save_nights(folder, *([*filter(None, [r]), *map(host, PEERS)] for r in reports))


def morning(folder, night, *options, code):
    """The report of the morning after that night."""
    inputs = [folder / day(n) for n in range(night + 1)]
    return fleet_of(*inputs, "--since", day(night), *options, code=code)


def course(folder, nights, *options):
    """The statuses on each morning but the first. Each must fail exactly if one is new."""
    mornings = []
    for night in range(1, nights):
        inputs = [folder / day(n) for n in range(night + 1)]
        done = run("fleet", *inputs, "--since", day(night), "-f", "json", *options, code=(0, 1))
        mornings.append([status for status, _, _ in statuses(done.json)])
        assert done.code == ("new" in mornings[-1])
    return mornings


def test_a_loss_is_new_then_open_then_resolved(tmp_path):
    with_peers(tmp_path, host(0), host(0, 3), None, host(0, 3), host(0), host(0))
    assert course(tmp_path, 6) == [["new"], ["open"], ["open"], ["resolved"], []]
    [group] = morning(tmp_path, 4, code=0)["groups"]
    assert (group["began_at"][:10], group["ended_at"][:10]) == (day(1), day(4))


def test_a_second_lost_card_is_new(tmp_path):
    result = morning(with_peers(tmp_path, host(0), host(0, 3), host(0, 2)), 2, code=1)
    assert [
        (c["status"], c["address"], c["devices"], c["expected"]) for c in result["lost_devices"]
    ] == [
        ("new", "0000:03:00.0", 2, 4),
        ("open", "0000:04:00.0", 2, 4),
    ]


def test_a_loss_stays_open_after_the_last_host_is_upgraded(tmp_path):
    waves = 0, 2, 5, 5
    save_nights(tmp_path, *([host(n, **BAD if n < new else {}) for n in range(5)] for new in waves))
    assert course(tmp_path, 4) == [["new"], ["new", "open"], ["open"]]
    for night in 2, 3:
        metrics = run(
            "fleet",
            *sorted(tmp_path.iterdir())[: night + 1],
            "--since",
            day(night),
            "-f",
            "prometheus",
            code=(0, 1),
        ).out
        [rollout] = [
            line for line in metrics.splitlines() if line.startswith("clreport_fleet_rollout")
        ]
        assert rollout.endswith('follows="driver",version="590.1"} 5')


def test_a_driver_of_long_ago_is_not_blamed(tmp_path):
    steps = {}, {"driver": "590.1"}, BAD
    save_nights(tmp_path, *([host(n, **step) for n in PEERS] for step in steps))
    [group] = morning(tmp_path, 2, code=1)["groups"]
    assert "follows" not in group and "context" not in group


def test_peers_do_not_judge_a_host_that_has_a_past(tmp_path):
    with_peers(tmp_path, *[host(0, 3, local_mem_size=16)] * 2)
    assert morning(tmp_path, 1, code=0)["groups"] == []
    assert fleet_of(tmp_path, "--since", day(-5), code=0)["groups"] == []
    assert morning(tmp_path, 0, code=1)["failing_hosts"] == 1


def test_one_early_host_does_not_make_the_others_new(tmp_path):
    fleet = [host(0, 3), *map(host, range(1, 7))]
    save_nights(tmp_path, [host(1)], fleet, fleet)
    assert morning(tmp_path, 2, code=0)["groups"] == []


def test_a_fault_in_the_first_report_is_no_healthy_past(tmp_path):
    with_peers(tmp_path, *[listing_only(host(0), 3)] * 2, host(0))
    assert course(tmp_path, 3) == [["open"], ["resolved"]]


def test_later_nights_do_not_change_how_a_host_arrived(tmp_path):
    def fleet(cards, *others):
        return [*(host(n, cards) for n in PEERS), *others]

    save_nights(tmp_path / "a", fleet(4), fleet(4, host(0, 3)), fleet(3, host(0, 3)))
    assert statuses(morning(tmp_path / "a", 2, code=1))[1] == ("open", "device-lost", ["gpu-0"])
    save_nights(tmp_path / "b", fleet(4), fleet(4, host(0)), fleet(5, host(0)))
    assert course(tmp_path / "b", 3) == [[], []]


def test_new_hosts_do_not_outvote_the_old(tmp_path):
    save_nights(
        tmp_path, map(host, PEERS), [*map(host, PEERS), *(host(n, 3) for n in range(5, 11))]
    )
    assert morning(tmp_path, 1, code=1)["failing_hosts"] == 6
    assert (
        fleet_of(tmp_path / day(1), "--baseline", tmp_path / day(0), code=1)["failing_hosts"] == 6
    )


def test_hosts_of_another_model_do_not_stand_for_the_old_ones(tmp_path):
    old = [host(0), host(1), *map(host, range(20, 32))]
    for report in old[2:]:
        for device in devices(report):
            device["properties"]["name"] = "NVIDIA A100"
    save_nights(tmp_path, old, [*old, *(host(n, 3) for n in range(5, 11))])
    assert morning(tmp_path, 1, code=1)["failing_hosts"] == 6


def test_a_new_host_has_peers_after_a_pause_in_collection(tmp_path):
    for night in 0, 1, 2:
        save_night(tmp_path, night, map(host, PEERS))
    save_night(tmp_path, 20, [host(0, 3), *map(host, PEERS)])
    assert statuses(fleet_of(tmp_path, "--since", day(20), code=1)) == [
        ("new", "device-lost", ["gpu-0"])
    ]


@pytest.mark.parametrize("place", [0, 4])
def test_the_order_of_a_night_does_not_decide(tmp_path, place):
    tonight = [host(n, local_mem_size=64) for n in PEERS]
    tonight.insert(place, host(0))
    morning(save_nights(tmp_path, map(host, PEERS), tonight), 1, code=0)


def test_first_reports_may_be_spread_over_a_day(tmp_path):
    for night in 0, 1, 2:
        for number in range(7):
            save(tmp_path, on_night(host(number, 8 if number < 6 else 4), night, 180 * number))
    assert fleet_of(tmp_path, "--since", day(0), code=0)["groups"] == []


@pytest.mark.parametrize("fault", ["crash", "clash"])
def test_a_fault_of_the_first_report_ends_when_it_is_repaired(tmp_path, fault):
    broken, repaired = host(0), host(0)
    if fault == "crash":
        broken["drivers"].append({"library": "libMesaOpenCL.so.1", "status": "crashed"})
    else:
        broken["together"], repaired["together"] = {"status": "crashed"}, {"status": "ok"}
    with_peers(tmp_path, None, broken, broken, repaired, repaired, broken)
    assert course(tmp_path, 5) == [["new"], ["open"], ["resolved"], []]
    assert [status for status, _, _ in statuses(morning(tmp_path, 5, code=(1, 3)))] == ["new"]


def test_each_shortfall_ends_with_its_own_device(tmp_path):
    def limited(cards, *slots):
        report, small = host(0, cards), host(0, cards, local_mem_size=32)
        for slot in slots:
            report["platforms"][0]["devices"][slot] = small["platforms"][0]["devices"][slot]
        return report

    with_peers(tmp_path, None, limited(4, 0, 1, 3), limited(4, 0, 3), limited(3, 0), limited(3))
    counts = [
        [(g["status"], g["rule"], g["count"]) for g in morning(tmp_path, n, code=code)["groups"]]
        for n, code in ((2, 0), (3, 1), (4, 0))
    ]
    assert [[each for each in night if each[1] == "limit-reduced"] for night in counts] == [
        [("open", "limit-reduced", 2), ("resolved", "limit-reduced", 1)],
        [("open", "limit-reduced", 1)],
        [("resolved", "limit-reduced", 1)],
    ]


def test_a_card_of_another_model_does_not_make_up_for_a_missing_one(tmp_path):
    mixed = host(0)
    mixed["platforms"][0]["devices"][3]["properties"]["name"] = "NVIDIA T400"
    assert course(with_peers(tmp_path, None, host(0, 3), mixed), 3) == [["new"], ["open"]]


@pytest.mark.parametrize(
    "reports, expected",
    [
        ([3, 3, 4, 4], [["new"], ["open"], ["resolved"], []]),
        ([3, 2, 2, 4], [["new"], ["new", "open"], ["open", "open"], ["resolved", "resolved"]]),
        ([4, 4, 3], [[], [], ["new"]]),
        (["none", "none", "three", 4], [["new"], ["open"], ["new", "resolved"], ["resolved"]]),
        (["crash", "crash", 4], [["new"], ["open"], ["resolved"]]),
        (["16K", "32K", 4], [["new"], ["open"], ["resolved"]]),
    ],
    ids=str,
)
def test_what_a_host_arrives_with(tmp_path, reports, expected):
    kinds = {"none": listing_only(host(0), 0), "crash": break_driver(host(0))}
    kinds |= {"three": listing_only(host(0), 3)}
    kinds |= {"16K": host(0, local_mem_size=16), "32K": host(0, local_mem_size=32)}
    with_peers(tmp_path, None, *(kinds.get(each) or host(0, each) for each in reports))
    assert course(tmp_path, len(reports) + 1) == expected


def test_a_new_host_has_the_peers_of_its_group(tmp_path):
    def sized(number, cards, size):
        report = host(number, cards)
        report["host"]["labels"] = {"size": size}
        return report

    old = [sized(n, 4 if n < 3 else 8, "small" if n < 3 else "large") for n in range(6)]
    save_nights(tmp_path, old, [*old, sized(9, 4, "large")])
    assert morning(tmp_path, 1, code=0)["new_hosts"] == ["gpu-9"]
    [group] = morning(tmp_path, 1, "--group-by", "size", code=1)["groups"]
    assert (group["peers"], group["hosts"], group["count"]) == ("size=large", ["gpu-9"], 4)


def test_a_crash_fails_once_and_what_it_hid_is_found_after_it(tmp_path):
    with_peers(tmp_path, host(0), break_driver(host(0)), break_driver(host(0)), host(0, **BAD))
    assert course(tmp_path, 4) == [["new"], ["open"], ["new", "resolved"]]


def test_an_open_crash_does_not_hide_a_card_that_leaves_the_bus(tmp_path):
    with_peers(tmp_path, host(0), break_driver(host(0)), break_driver(host(0, 3)), host(0, 3))
    assert course(tmp_path, 4) == [["new"], ["new", "open"], ["open", "resolved"]]
    [lost] = morning(tmp_path, 2, code=1)["lost_devices"]
    assert (lost["address"], lost["devices"], lost["expected"]) == ("0000:04:00.0", 3, 4)


@pytest.mark.parametrize("renamed_on", [1, 2])
def test_a_loss_keeps_its_numbers_when_the_platform_is_renamed(tmp_path, renamed_on):
    reports = [host(0), host(0, 3), host(0, 3)]
    for report in reports[renamed_on:]:
        report["platforms"][0]["properties"]["name"] = "NVIDIA OpenCL"
    [lost] = morning(with_peers(tmp_path, *reports), 2, code=0)["lost_devices"]
    assert (lost["devices"], lost["expected"]) == (3, 4)


def test_a_card_that_comes_and_goes_is_one_card(tmp_path):
    with_peers(tmp_path, host(0), host(0, 3), host(0), host(0, 3), host(0))
    line = run("fleet", tmp_path, "--since", day(1)).out.splitlines()[0]
    assert f"a device was gone; on gpu-0; from {day(1)} to {day(4)}; it comes and goes" in line


def test_a_retired_host_that_still_reports_is_named(tmp_path):
    folder = with_peers(tmp_path / "nights", host(0), host(0), None)
    policy = "--policy", save(tmp_path, "retired: gpu-0")
    assert "retired-host-reports" in gaps(morning(folder, 1, *policy, code=0))
    assert "retired-host-reports" not in gaps(morning(folder, 2, *policy, code=0))


def test_probes_that_did_not_run_are_named(tmp_path):
    with_peers(tmp_path, with_probe(host(0)), host(0))
    assert gaps(morning(tmp_path, 1, code=0))["not-repeated"] == ["probe_kernel"]


def test_a_cut_dump_cannot_tell(tmp_path):
    with_peers(tmp_path, host(0), host(0) | {"incomplete": ["it is cut"]})
    assert "report-incomplete" in gaps(morning(tmp_path, 1, code=3))


def test_silent_hosts_are_counted_and_a_silent_fleet_does_not_pass(tmp_path):
    with_peers(tmp_path, host(0), None)
    assert morning(tmp_path, 1, code=0)["silent_hosts"] == ["gpu-0"]
    assert "0 failing, 1 silent (gpu-0)" in run("fleet", tmp_path, "--since", day(1)).out
    assert "most-hosts-silent" in gaps(fleet_of(tmp_path, "--since", day(2), code=3))
    save_night(tmp_path, 2, map(host, (1, 2)))
    assert "most-hosts-silent" in gaps(morning(tmp_path, 2, code=3))
    save_night(tmp_path, 2, map(host, (1, 2, 3)))
    morning(tmp_path, 2, code=0)


def hours_ago(report, hours):
    moment = datetime.now(timezone.utc) - timedelta(hours=hours)
    return report | {"collected_at": moment.strftime("%Y-%m-%dT%H:%M:%SZ")}


def test_ages_count_from_now(tmp_path):
    for hours, cards in (101, 4), (77, 3), (5, 3):
        save(tmp_path, hours_ago(host(0, cards), hours))
    [group] = fleet_of(tmp_path, "--since", "3d", code=0)["groups"]
    assert (group["status"], group["age_days"]) == ("open", 3)
    assert "; on gpu-0; for 3 days, since " in run("fleet", tmp_path, "--since", "1d").out
    fleet_of(tmp_path, "--since", "78h", code=1)
    assert len(run("history", tmp_path, "--since", "78h", "-f", "json").json["events"]) == 1
    assert run("history", tmp_path, "--since", "3d", "-f", "json").json["events"] == []


@pytest.mark.parametrize("silent_for, status", [(40, "new"), (70, "open")])
def test_a_stale_report_is_new_when_it_passes_the_limit(tmp_path, silent_for, status):
    save(tmp_path, hours_ago(host(0), silent_for)), save(tmp_path, hours_ago(host(1), 1))
    result = fleet_of(tmp_path, "--since", "1d", "--max-age", "36h", code=int(status == "new"))
    assert statuses(result) == [(status, "report-stale", ["gpu-0"])]


@pytest.mark.parametrize("when", ["yesterday", "0d", "366d", "1w", "2026-13-01"])
def test_a_bad_time_is_refused(tmp_path, when):
    assert "an age such as 36h" in run("fleet", tmp_path, "--since", when, code=2).err


def test_the_time_of_the_summary_can_be_given_again(tmp_path):
    with_peers(tmp_path, host(0), host(0))
    when = f"{day(1)} 01:30 UTC"
    assert f"since {when};" in run("fleet", tmp_path, "--since", when).out


def test_since_and_a_baseline_exclude_each_other(tmp_path):
    error = run("fleet", tmp_path, "--since", "1d", "--baseline", tmp_path, code=2).err
    assert "--since does not go with --baseline" in error


def test_the_policy_applies(tmp_path):
    folder = with_peers(tmp_path / "nights", host(0), host(0, **BAD))
    for text in (
        "accept: [{property: local_mem_size, host: gpu-0, reason: known}]",
        "tolerances: {local_mem_size: 50%}",
        "severities: [{rule: limit-reduced, severity: warning}]",
        "retired: gpu-0",
    ):
        morning(folder, 1, "--policy", save(tmp_path, text), code=0)
        assert morning(
            folder, 1, "--policy", save(tmp_path, text), "--require", "name~A100", code=1
        )["policy_failures"]


def test_an_accepted_count_is_of_all_nights(tmp_path):
    folder = with_peers(tmp_path / "nights", host(0), host(0, 3), host(0, [None, 1, 2]))
    policy = "--policy", save(tmp_path, "accept: [{rule: device-lost, count: 1, reason: known}]")
    morning(folder, 1, *policy, code=0)
    new, _ = morning(folder, 2, *policy, code=1)["groups"]
    assert "only for 1 device" in new["beyond_acceptance"]


def test_a_finding_is_new_when_its_acceptance_expires(tmp_path):
    folder = with_peers(tmp_path / "nights", host(0), *[host(0, 3)] * 4)
    policy = save(tmp_path, f"accept: [{{rule: device-lost, reason: known, expires: {day(2)}}}]")
    assert course(folder, 5, "--policy", policy)[2:] == [["new"], ["open"]]


def test_a_requirement_sees_the_latest_volatile_value(tmp_path):
    reports = [host(0), host(0)]
    for report, errors in zip(reports, (0, 7)):
        for slot in range(4):
            facts(report, slot)["uncorrectable_errors"] = errors
    save_nights(tmp_path, *([report] for report in reports))
    morning(tmp_path, 1, "--require", "card.uncorrectable_errors=0", code=1)
    morning(tmp_path, 0, "--require", "card.uncorrectable_errors=0", code=0)


def test_two_reports_of_one_time_cannot_tell(tmp_path):
    with_peers(tmp_path, host(0), host(0))
    save(tmp_path / day(1), on_night(host(0, local_mem_size=64), 1), "z.json")
    assert "latest-unknown" in gaps(morning(tmp_path, 1, code=3))


def test_a_quiet_night_is_one_line_whatever_the_notes(tmp_path):
    fleet = [*map(host, PEERS), recorded("none", "login"), recorded("pocl-3.1", "cpu")]
    save_nights(tmp_path / "nights", [host(0), *fleet], fleet)
    policy = save(tmp_path, "{devices: type=gpu, accept: [{item: cl_khr_fp16, reason: unused}]}")
    command = "fleet", tmp_path / "nights", "--since", day(1), "--policy", policy
    assert run(*command).out == (
        f"PASS: no new findings since {day(1)} 00:00 UTC; 7 hosts with 20 devices; 0 failing, "
        "1 silent (gpu-0), 1 not covered by the policy; 2 notes (shown by --all)\n"
    )
    whole = run(*command, "--all").out
    assert "Unused acceptance" in whole and "'devices' leaves out" in whole and "Models" in whole


def test_harmless_changes_do_not_make_a_quiet_night_long(tmp_path):
    renamed = [host(n, name=f"gpu-{n}.example.org") for n in PEERS]
    save_nights(tmp_path, map(host, PEERS), [*renamed, host(0)])
    command = "fleet", tmp_path, "--since", day(1)
    [line] = run(*command).out.splitlines()
    assert line.endswith("0 failing, 1 added; 4 notes (shown by --all)")
    assert run(*command, "--all").out.count("[host-renamed]") == 4


def test_a_bad_night_starts_with_what_is_new(tmp_path):
    before = [host(0, 3), host(1), host(2)]
    save_nights(tmp_path, map(host, range(3)), before, [host(0, 3), host(1, **BAD), host(2, **BAD)])
    lines = [
        line.strip() for line in run("fleet", tmp_path, "--since", day(2), code=1).out.splitlines()
    ]
    assert lines[0] == "New" and "local_mem_size fell from 48 KiB to 32 KiB" in lines[1]
    assert lines[4:6] == [
        "at the same time on all 2 hosts: driver_version 580.178.04 -> 590.1",
        "on 2 hosts: gpu-1, gpu-2",
    ]
    assert lines[7].startswith("open ") and "a device is gone; on gpu-0; for " in lines[7]


def test_every_format_has_the_statuses(tmp_path):
    def fleet(*counts):
        return [host(n, cards, name=f"{n}{HOSTILE}") for n, cards in enumerate(counts)]

    save_nights(tmp_path, fleet(4, 4, 4), fleet(4, 3, 3), fleet(3, 3, 4))
    out = {
        form: run("fleet", tmp_path, "--since", day(2), "-f", form, code=1).out
        for form in "text markdown html junit github prometheus yaml".split()
    }
    assert not any("\x1b" in text for text in out.values())
    for form, over in ("markdown", "Resolved"), ("html", "Over"):
        assert all(heading in out[form] for heading in ("New", "Still open", over, "Models"))
    assert "b" not in Tags(out["html"]).names
    assert out["junit"].count("<failure") == 1 and "open: a device is gone" in out["junit"]
    assert [line.split()[0] for line in out["github"].splitlines()[:2]] == ["::error", "::warning"]
    assert out["prometheus"].count('status="new"') == out["prometheus"].count('status="open"') == 1
    assert 'status: "resolved"' in out["yaml"]


@pytest.mark.slow
def test_each_morning_of_a_large_fleet_has_what_was_planted_that_night(tmp_path):
    nights.write_nights(tmp_path, 100)
    plants = nights.LOST, nights.FLAPPING, nights.ECC_OFF, nights.DEAD_DRIVER
    for night in range(1, nights.NIGHTS):
        new = {p.host for p in plants if night in p.nights and night - 1 not in p.nights}
        new |= {
            nights.name_of(n)
            for n in range(100)
            if nights.has_new_driver(n, night) > nights.has_new_driver(n, night - 1)
        }
        groups = morning(tmp_path, night, code=int(bool(new)))["groups"]
        failing = [g for g in groups if (g["status"], g["severity"]) == ("new", "regression")]
        assert {name for group in failing for name in group["hosts"]} == new
