"""history: what changed on each host, and when."""

import copy
import json
import os
import random

import pytest
from support import nights
from support.cards import deny_card, facts, idle_amd_card, pull_card, with_cards, with_probe
from support.hosts import host, save_nights
from support.mutations import ANY, mutated, real_report
from support.program import RECORDINGS, run, validated
from support.reports import (
    GIB,
    HOSTILE,
    break_driver,
    devices,
    drop_extension,
    drop_fp64,
    forget_identity,
    properties,
    save,
    set_bytes,
    with_build,
    with_gpus,
)

SLOTS = [nights.address_of(slot) for slot in range(8)]
DUMP = (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()
SMALLER_DUMP = DUMP.replace("cl_khr_int64_base_atomics", "cl_khr_int64_extended_atomics")


def history(*arguments, code=0, **options):
    return validated(run("history", *arguments, "-f", "json", code=code, **options).json, "history")


def write(folder, *hosts):
    """Each host is a list of its reports, night by night; None for a night without one."""
    for number, reports in enumerate(hosts):
        for night, report in enumerate(reports):
            if report:
                report = report | {"collected_at": nights.time_of(number, night)}
                save(folder, report, f"{night:03}/h{number}.json")
    return folder


def night_of(record):
    return record and int(record["time"][8:10]) - 1


def told(result, by=night_of):
    """Rule, subject, host, beginning and end of each episode."""
    return sorted(
        (
            (event["rule"], event.get("item", event.get("property")), episode["host"])
            + (by(episode["began"]), by(episode.get("ended")))
            for event in result["events"]
            for episode in event["episodes"]
        ),
        key=str,
    )


def story(folder, reports, *options):
    """The same of one host."""
    return [row[:2] + row[3:] for row in told(history(write(folder, reports), *options))]


def gaps(result):
    return {gap["kind"]: gap for gap in result["gaps"]}


def node(cards=2, host="h0", **values):
    """Its first device has these values; a size is in GiB."""
    report = with_cards(cards, host, int(host[1:]) + 1)
    for key, value in values.items():
        if key.endswith("_size"):
            set_bytes(properties(report), key, int(value * GIB))
        else:
            properties(report)[key] = value
    return report


def with_uuid(report, slot, uuid):
    properties(report, slot)["uuid"] = facts(report, slot)["uuid"] = uuid
    return report


def uuid_in(host, slot):
    return properties(node(4, host), slot)["uuid"]


@pytest.fixture(scope="module")
def fleet(tmp_path_factory):
    folder = tmp_path_factory.mktemp("nights")
    nights.write_nights(folder, hosts=25)
    return folder


def test_every_planted_event_is_dated(fleet):
    result = history(fleet)
    expected = [
        ("device-lost", None, nights.LOST.host, 4, None),
        *[
            ("device-lost", None, nights.FLAPPING.host, *span)
            for span in [(3, 4), (6, 8), (10, 11)]
        ],
        *[("card-moved", None, plant.host, 7, None) for plant in nights.SWAPPED],
        ("card-replaced", None, nights.REPLACED.host, 9, None),
        ("feature-lost", "error_correction_support", nights.ECC_OFF.host, 6, None),
        ("driver-failed", "libnvidia-opencl.so.1", nights.DEAD_DRIVER.host, 8, None),
    ]
    for number in range(25):
        for night in [n for n in nights.ROLLOUT_NIGHTS if nights.has_new_driver(number, n)][:1]:
            host = nights.name_of(number)
            expected.append(("limit-reduced", "max_mem_alloc_size", host, night, None))
            expected.append(("value-changed", "driver_version", host, night, None))
    assert told(result) == sorted(expected, key=str) and len(result["events"]) == 8
    assert [(s["host"], night_of(s["last_seen"])) for s in result["silent_hosts"]] == [
        (nights.SILENT.host, 2)
    ]
    [flapping] = [event for event in result["events"] if event["course"] == "flapping"]
    assert flapping["hosts"] == [nights.FLAPPING.host] and flapping["cause"] == "left the bus"
    assert flapping["episodes"][0]["locations"] == [SLOTS[nights.FLAPPING.slot]]
    assert flapping["episodes"][0]["ids"] == [nights.uuid_of(1, nights.FLAPPING.slot)]


def test_a_rollout_is_one_entry_with_its_waves_and_its_driver(fleet):
    [event] = [event for event in history(fleet)["events"] if event["rule"] == "limit-reduced"]
    assert (event["first"][:10], event["last"][:10]) == ("2026-12-06", "2026-12-10")
    change = {"name": "driver_version", "old": nights.OLD_DRIVER, "new": nights.NEW_DRIVER}
    assert event["context"] == [change | {"hosts": event["hosts"]}]
    assert all(episode["locations"] == SLOTS for episode in event["episodes"])
    lines = [line.strip() for line in run("history", fleet).out.splitlines()]
    [start] = [i for i, line in enumerate(lines) if "max_mem_alloc_size" in line]
    assert lines[start + 1 : start + 4] == [
        "since 2026-12-06 on 2 hosts: gpu-00015, gpu-00018",
        "since 2026-12-10 on 3 hosts: gpu-00013, gpu-00016, gpu-00019",
        "at the same time on all 5 hosts: driver_version 580.178.04 -> 590.44.01",
    ]
    assert "no report after 2026-12-03" in "".join(lines) and len(lines) < 60


def test_the_order_of_dated_inputs_does_not_matter(fleet):
    files = sorted(fleet.glob("*/*"))
    random.Random(1).shuffle(files)
    assert history(*files) == history(fleet)


def test_a_healthy_fleet_has_no_events(fleet):
    result = history(*sorted(fleet.iterdir())[:3], "--all")
    assert (result["hosts"], result["reports"]) == (25, 75)
    assert result["events"] == result["silent_hosts"] == result["gaps"] == []


def test_one_host_still_sees_the_cards_that_came_and_went(fleet):
    result = history(fleet, "--host", "gpu-00002")
    [event] = result["events"]
    assert [(e["from"]["host"], e["from"]["location"], e["host"]) for e in event["episodes"]] == [
        ("gpu-00003", SLOTS[3], "gpu-00002"),
        ("gpu-00002", SLOTS[1], "gpu-00003"),
    ]
    assert (result["hosts"], result["reports"], result["silent_hosts"]) == (1, 14, [])
    assert history(fleet, "--host", nights.SILENT.host)["silent_hosts"]


def test_an_unknown_host_is_refused(fleet):
    result = run("history", fleet, "--host", "gpu00009", code=2)
    assert result.out == "" and "did you mean 'gpu-00009'?" in result.err
    assert "and 20 more" in run("history", fleet, "--host", "login", code=2).err


def test_since_keeps_the_earlier_state_as_the_base(fleet):
    result = history(fleet, "--since", "2026-12-09")
    assert told(result) == [row for row in told(history(fleet)) if (row[4] or row[3]) >= 8]
    assert ("driver-failed", "libnvidia-opencl.so.1", "gpu-00005", 8, None) in told(result)
    assert nights.LOST.host in gaps(result)["began-earlier"]["hosts"]
    assert result["first"].startswith("2026-12-09")
    assert "0 reports of 25 hosts" in run("history", fleet, "--since", "2027-01-01").out


def test_a_dead_driver_recovers(tmp_path):
    reports = [node(), break_driver(node()), break_driver(node(), "timed_out"), node()]
    assert story(tmp_path, reports, "--all") == [("driver-failed", "libnvidia-opencl.so.1", 1, 3)]


def test_a_driver_that_was_dead_from_the_start(tmp_path):
    assert story(tmp_path, [break_driver(node()), node()]) == [
        ("driver-recovered", "libnvidia-opencl.so.1", 1, None),
        ("input-incomplete", "libnvidia-opencl.so.1", 0, 1),
    ]


def test_changes_behind_a_dead_driver_are_found_after_it(tmp_path):
    after = pull_card(node(max_mem_alloc_size=4), 1)
    assert story(tmp_path, [node(), break_driver(node()), after]) == [
        ("device-lost", None, 2, None),
        ("driver-failed", "libnvidia-opencl.so.1", 1, 2),
        ("limit-reduced", "max_mem_alloc_size", 2, None),
    ]


def test_a_dead_driver_ends_nothing(tmp_path):
    worse = pull_card(node(max_mem_alloc_size=4), 1)
    assert story(tmp_path, [node(), worse, break_driver(copy.deepcopy(worse)), worse]) == [
        ("device-lost", None, 1, None),
        ("driver-failed", "libnvidia-opencl.so.1", 2, 3),
        ("limit-reduced", "max_mem_alloc_size", 1, None),
    ]


@pytest.mark.parametrize("share", [0.1, 0.2, 0.3, 0.5, 0.7])
def test_a_cut_dump_loses_nothing_and_hides_no_change(tmp_path, share):
    texts = [DUMP, DUMP[: int(len(DUMP) * share)], SMALLER_DUMP]
    result = history(*[save(tmp_path, text, f"{n}.txt") for n, text in enumerate(texts)])
    assert told(result, by=lambda record: record and record["number"]) == [
        ("extension-lost", "cl_khr_int64_base_atomics", "unnamed", 3, None),
        ("input-incomplete", None, "unnamed", 2, 3),
    ]
    assert "report-incomplete" in gaps(result)


def test_a_change_behind_an_error(tmp_path):
    failing = node()
    del properties(failing)["max_mem_alloc_size"]
    devices(failing)[0]["errors"] = {
        "max_mem_alloc_size": {"code": -30, "name": "CL_INVALID_VALUE"}
    }
    assert story(tmp_path, [node(), failing, node(max_mem_alloc_size=4)]) == [
        ("limit-reduced", "max_mem_alloc_size", 2, None),
        ("value-unreadable", "max_mem_alloc_size", 1, 2),
    ]


def test_a_card_that_returns_is_held_against_what_it_was(tmp_path):
    narrow = node()
    facts(narrow, 1)["link_width"] = 8
    assert story(tmp_path, [node(), pull_card(node(), 1), narrow, node()]) == [
        ("device-lost", None, 1, 2),
        ("link-narrowed", "card.link_width", 2, 3),
    ]


def test_a_loss_is_one_episode_though_its_cause_changes(tmp_path):
    reports = [node(), deny_card(node(), 1), pull_card(node(), 1)]
    assert story(tmp_path, reports) == [("device-lost", None, 1, None)]


def test_a_card_that_no_platform_lists(tmp_path):
    idle = node()
    idle["cards"].append(idle_amd_card())
    assert story(tmp_path, [idle, node(), node(max_compute_units=200), idle]) == [
        ("device-lost", None, 1, 3),
        ("limit-raised", "max_compute_units", 2, 3),
        ("limit-reduced", "max_compute_units", 3, None),
    ]


def test_devices_that_cannot_be_told_apart(tmp_path):
    def alike(count, version="2"):
        report = forget_identity(with_gpus(count))
        for device in devices(report):
            device["properties"]["driver_version"] = version
        return report

    found = story(tmp_path, [alike(4), alike(3), alike(3, "1"), alike(2, "1"), alike(4, "1")])
    assert [row for row in found if row[0] != "value-changed"] == [
        ("device-lost", None, 1, 4),
        ("device-lost", None, 3, 4),
    ]


def test_one_device_returns_as_another_goes(tmp_path):
    def listing(*kept):
        report = forget_identity(with_gpus(3))
        for number, device in enumerate(devices(report)):
            device["properties"]["name"] = f"Model {number}"
        report["platforms"][0]["devices"] = [devices(report)[number] for number in kept]
        return report

    assert story(tmp_path, [listing(0, 1, 2), listing(0, 1), listing(0, 2)]) == [
        ("device-lost", None, 1, 2),
        ("device-lost", None, 2, None),
    ]


@pytest.mark.parametrize(
    "sizes, expected",
    [
        ([16, 8, 16], [("limit-reduced", 1, 2)]),
        ([16, 8, 12], [("limit-raised", 2, None), ("limit-reduced", 1, None)]),
        ([16, 8, 20], [("limit-raised", 2, None), ("limit-reduced", 1, 2)]),
        ([16, 8, 4, 16], [("limit-reduced", 1, 3), ("limit-reduced", 2, 3)]),
        ([16, 8, 4, 8], [("limit-reduced", 1, None), ("limit-reduced", 2, 3)]),
        ([8, 16, 8], [("limit-raised", 1, 2), ("limit-reduced", 2, None)]),
        ([16, 15.9, 15.8, 15.7], [("limit-reduced", 2, None)]),
        ([16, 15.8, 15.9, 15.8], [("limit-reduced", 1, 2), ("limit-reduced", 3, None)]),
        ([16, 15.9, 16.1, 15.9], []),
    ],
)
def test_the_course_of_a_limit(tmp_path, sizes, expected):
    found = story(tmp_path, [node(max_mem_alloc_size=size) for size in sizes])
    assert [row[:1] + row[2:] for row in found] == expected


def test_extensions_return_one_by_one(tmp_path):
    both, one = node(), node()
    drop_fp64(properties(both))
    for report in both, one:
        drop_extension(properties(report), "cl_khr_int64_base_atomics")
    assert story(tmp_path, [node(), both, one, node()]) == [
        ("extension-lost", "cl_khr_fp64", 1, 2),
        ("extension-lost", "cl_khr_int64_base_atomics", 1, 3),
    ]


def test_probes_that_run_only_now_and_then(tmp_path):
    reports = [with_probe(node()), node(), with_probe(node(), "no"), node(), with_probe(node())]
    assert story(tmp_path, reports) == [("probe-failed", "probe_kernel", 2, 4)]


def test_a_clash_lasts_until_a_trial_passes(tmp_path):
    works, fails = (node() | {"together": {"status": status}} for status in ("ok", "crashed"))
    reports = [works, fails, node(), fails, works]
    assert story(tmp_path, reports) == [("drivers-clash", None, 1, 4)]


def test_info_needs_all_but_a_driver_version_does_not(tmp_path):
    updated = node(driver_version="600", vendor="Another")
    updated["host"]["kernel"] = "6.9"
    old = node()
    old["host"]["kernel"] = "6.8"
    versions = [("value-changed", "driver_version", *span) for span in [(1, 2), (2, None)]]
    assert story(tmp_path, [old, updated, old]) == versions
    assert history(tmp_path)["info_left_out"] == 4
    assert {row[1] for row in told(history(tmp_path, "--all"))} == {
        "driver_version",
        "vendor",
        "kernel",
    }


def test_a_card_leaves_and_shows_up_nights_later(tmp_path):
    giver = [node(), *[pull_card(node(), 1)] * 4]
    taker = [*[node(1, "h1")] * 4, with_uuid(node(2, "h1"), 1, uuid_in("h0", 1))]
    result = history(write(tmp_path, giver, taker))
    assert told(result) == [
        ("card-moved", None, "h1", 4, None),
        ("device-added", None, "h1", 4, None),
        ("device-lost", None, "h0", 1, None),
    ]
    [event] = [event for event in result["events"] if event["rule"] == "card-moved"]
    assert event["hosts"] == ["h0", "h1"]
    assert night_of(event["episodes"][0]["from"]["last_seen"]) == 0
    assert [row[0] for row in told(history(tmp_path, "--host", "h0"))] == [
        "card-moved",
        "device-lost",
    ]


def test_a_card_takes_its_fault_to_another_slot(tmp_path):
    def moved(**values):
        report = node(**values)
        properties(report)["pci_bus_info_khr"] = facts(report)["address"] = SLOTS[5]
        return report

    reports = [node(), node(max_mem_alloc_size=4), moved(max_mem_alloc_size=4), moved()]
    assert story(tmp_path, reports) == [
        ("card-moved", None, 2, None),
        ("limit-reduced", "max_mem_alloc_size", 1, 3),
    ]
    [episode] = history(tmp_path)["events"][1]["episodes"]
    assert (episode["from"]["location"], episode["locations"]) == (SLOTS[0], [SLOTS[5]])


def test_a_card_is_replaced_after_nights_of_an_empty_slot(tmp_path):
    empty, new = pull_card(node(), 1), with_uuid(node(), 1, uuid_in("h7", 0))
    assert story(tmp_path, [node(), empty, empty, new]) == [
        ("card-replaced", None, 3, None),
        ("device-lost", None, 1, 3),
    ]
    [episode] = history(tmp_path)["events"][1]["episodes"]
    assert (episode["former_id"], episode["ids"]) == (uuid_in("h0", 1), [uuid_in("h7", 0)])


@pytest.mark.parametrize("has_new_uuid", [False, True])
def test_another_serial_is_one_replacement(tmp_path, has_new_uuid):
    old, new = node(), with_uuid(node(), 0, uuid_in("h7" if has_new_uuid else "h0", 0))
    facts(old)["serial"], facts(new)["serial"] = "1650123", "1650456"
    assert story(tmp_path, [old, new]) == [("card-replaced", None, 1, None)]


@pytest.mark.parametrize("digit", "0f7")
def test_made_up_ids_move_nothing(tmp_path, digit):
    fake = "-".join(digit * length for length in (8, 4, 4, 4, 12))
    first = [with_uuid(node(), 0, fake)] * 2 + [node()]
    second = [node(2, "h1")] + [with_uuid(node(2, "h1"), 1, fake)] * 2
    result = history(write(tmp_path, first, second))
    assert result["events"] == []
    assert [gap["items"] for gap in result["gaps"] if gap["kind"] == "id-shared"] == (
        [[fake]] if digit == "7" else []
    )


def test_a_renamed_host_moves_nothing(tmp_path):
    renamed = node()
    renamed["host"]["name"] = "other"
    assert history(write(tmp_path, [node(), node(), renamed, renamed]))["events"] == []


def test_a_driver_that_makes_up_new_uuids_replaces_nothing(tmp_path):
    def amd(serial, version):
        report = with_gpus(2, serial=serial)
        for device in devices(report):
            device["properties"].update(vendor_id=0x1002, vendor="AMD", driver_version=version)
        return report

    assert story(tmp_path, [amd(1, "1"), amd(2, "2"), amd(3, "2")]) == [
        *[("card-replaced", None, 2, None)] * 2,
        ("value-changed", "driver_version", 1, None),
    ]


def test_anonymous_reports_go_by_their_files(tmp_path):
    write(
        tmp_path,
        [node(), pull_card(node(), 1)],
        [node(2, "h1"), with_uuid(node(2, "h1"), 0, uuid_in("h0", 1))],
    )
    for path in tmp_path.glob("*/*"):
        report = json.loads(path.read_text())
        del report["host"]["name"]
        for part in report["cards"] + devices(report):
            del part["properties"]["uuid"]
        save(path.parent, report, path.name)
    assert told(history(tmp_path)) == [("device-lost", None, "h0", 1, None)]


@pytest.mark.parametrize(
    "paths, hosts, host",
    [
        ("a b c", 1, "unnamed"),
        ("2026-12-01 2026-12-02", 1, "unnamed"),
        ("night1/gpu-1 night2/gpu-1", 1, "gpu-1"),
        ("night1/gpu-1 night1/gpu-2 night2/gpu-1 night2/gpu-2", 2, "gpu-2"),
        ("mon/gpu-1/clinfo mon/gpu-2/clinfo tue/gpu-1/clinfo tue/gpu-2/clinfo", 2, "gpu-2"),
        ("gpu-1/2026-12-01 gpu-1/2026-12-02 gpu-2/2026-12-01 gpu-2/2026-12-02", 2, "gpu-2"),
        ("a-20261201T0200 b-20261201T0201 a-20261202T0200 b-20261202T0201", 2, "b"),
    ],
)
def test_dumps_find_their_hosts(tmp_path, paths, hosts, host):
    *others, last = [f"{path}.txt" for path in paths.split()]
    files = [save(tmp_path, DUMP, name) for name in others] + [save(tmp_path, SMALLER_DUMP, last)]
    result = history(*files)
    [event] = result["events"]
    assert (result["hosts"], event["hosts"]) == (hosts, [host]) and "first" not in event
    assert event["episodes"][0]["began"]["file"] == str(files[-1])
    assert {"hosts-assumed", "reports-undated"} <= set(gaps(result))


def test_undated_reports_are_taken_as_given(tmp_path):
    whole, smaller = save(tmp_path, DUMP, "a.txt"), save(tmp_path, SMALLER_DUMP, "b.txt")
    text = run("history", smaller, whole, "--host", "desk").out
    assert "cl_khr_int64_base_atomics is new" in text and f" {whole}\n" in text
    assert "taken in the order given" in text and "taken to be of one host, 'desk'" in text
    assert "cl_khr_int64_base_atomics is gone" in run("history", whole, smaller).out


def test_a_dump_joins_the_only_named_host(tmp_path):
    result = history(save(tmp_path, SMALLER_DUMP, "old.txt"), save(tmp_path, node(1)))
    assert result["hosts"] == 1 and (
        "extension-gained",
        "cl_khr_int64_base_atomics",
        "h0",
        0,
        None,
    ) in told(result)


def test_undated_hosts_swap_cards_in_step(tmp_path):
    reports = [
        node(),
        with_uuid(node(), 0, uuid_in("h1", 0)),
        node(2, "h1"),
        with_uuid(node(2, "h1"), 0, uuid_in("h0", 0)),
    ]
    stream = "\n".join(
        json.dumps({k: v for k, v in r.items() if k != "collected_at"}) for r in reports
    )
    assert told(history("-", stdin=stream), by=lambda record: record and record["number"]) == [
        ("card-moved", None, "h0", 2, None),
        ("card-moved", None, "h1", 2, None),
    ]


def test_a_report_given_twice_counts_once(tmp_path):
    dated = write(tmp_path / "dated", [node(), pull_card(node(), 1)])
    dumps = [save(tmp_path, DUMP, "a.txt"), save(tmp_path, SMALLER_DUMP, "b.txt")]
    for files in sorted(dated.glob("*/*")), dumps:
        once, twice = history(*files), history(*files, *files)
        assert twice["events"] == once["events"] != [] and twice["reports"] == 2
        assert gaps(twice)["reports-repeated"]["items"] == list(map(str, files))


def test_reports_of_one_time_go_by_their_names(tmp_path):
    files = [save(tmp_path, node(), "a.json"), save(tmp_path, pull_card(node(), 1), "b.json")]
    result = history(*reversed(files))
    assert result == history(*files) and told(result) == [("device-lost", None, "h0", 0, None)]
    assert gaps(result)["reports-simultaneous"]["items"] == list(map(str, files))


def test_a_lone_report_is_said(tmp_path):
    result = history(write(tmp_path, [node(), node()], [None, node(2, "h1")]))
    assert gaps(result)["only-report"]["hosts"] == ["h1"]


def test_hosts_that_report_seldom_or_late_are_not_silent(tmp_path):
    nightly, weekly = [node()] * 14, [node(2, "h1"), *[None] * 6, node(2, "h1")]
    late, stopped = [node(2, "h2")] * 13, [node(2, "h3")] * 12
    result = history(write(tmp_path, nightly, weekly, late, stopped))
    assert [silent["host"] for silent in result["silent_hosts"]] == ["h3"]


@pytest.mark.parametrize(
    "policy, expected",
    [
        ("tolerances: {max_mem_alloc_size: 60%}", [("card-replaced", "info", "other")]),
        (
            "severities: [{rule: card-replaced, severity: warning}]",
            [("limit-reduced", "regression", "standing"), ("card-replaced", "warning", "other")],
        ),
        (
            "accept: [{rule: limit-reduced, reason: known}]",
            [("card-replaced", "info", "other"), ("limit-reduced", "regression", "other")],
        ),
    ],
)
def test_the_policy_applies(tmp_path, policy, expected):
    after = with_uuid(node(max_mem_alloc_size=8), 1, uuid_in("h7", 0))
    write(tmp_path / "in", [node(max_mem_alloc_size=16), after])
    result = history(tmp_path / "in", "--policy", save(tmp_path, policy, "policy.yaml"))
    assert [(e["rule"], e["severity"], e["course"]) for e in result["events"]] == expected
    assert result["unused_acceptances"] == []


def test_the_policy_chooses_the_devices(fleet, tmp_path):
    result = history(fleet, "--policy", save(tmp_path, "devices: name~gfx908", "amd.yaml"))
    assert [row[0] for row in told(result)] == ["feature-lost", "input-incomplete"]
    assert "NVIDIA H200" in gaps(result)["devices-filtered"]["items"]
    idle = save(tmp_path, "devices: name~nothing", "idle.yaml")
    assert "fits no device" in run("history", fleet, "--policy", idle, code=2).err


def test_a_bad_file_is_named_and_skipped(tmp_path):
    write(tmp_path, [node(), pull_card(node(), 1)])
    bad = save(tmp_path, "{", "bad.json")
    result = history(tmp_path, code=2)
    assert len(result["events"]) == 1 and result["skipped_inputs"][0].startswith(str(bad))
    assert run("history", bad, code=2).out == ""


def test_hostile_text_stays_text(tmp_path):
    reports = [node(name=HOSTILE), node(name=HOSTILE, driver_version=HOSTILE, max_mem_alloc_size=1)]
    for report, serial in zip(reports, ["1", HOSTILE]):
        report["host"]["name"], facts(report)["serial"] = HOSTILE, serial
    assert {event["hosts"][0] for event in history(write(tmp_path, reports))["events"]} == {HOSTILE}
    for form in "text", "markdown", "html":
        out = run("history", tmp_path, "-f", form).out
        assert (
            "another card is in the slot" in out.lower()
            and "\x1b" not in out
            and "\n::error" not in out
        )
        assert form == "text" or "<b>&" not in out


@pytest.mark.parametrize("seed", range(int(os.environ.get("SEEDS", 30))))
def test_any_change_is_told_as_by_diff_and_ends_when_it_is_undone(tmp_path, seed):
    chance = random.Random(seed)
    old = real_report(chance)
    old["host"] = old.get("host", {}) | {"name": "h0"}
    new = mutated(chance, old, ANY)
    same_but_for_the_kernel = new | {"host": new["host"] | {"kernel": "7"}}
    paths = save(tmp_path, old), save(tmp_path, new)
    by_diff = {
        (finding["rule"], finding.get("item", finding.get("property")))
        for finding in run("diff", *paths, "-f", "json", code=(0, 1, 3)).json["findings"]
        if finding["severity"] == "regression"
    }
    result = history(write(tmp_path / "in", [old, new, same_but_for_the_kernel, old]))
    result["events"] = [event for event in result["events"] if event["severity"] == "regression"]
    assert {row[:2] + row[3:] for row in told(result) if row[3] < 3} == {
        (*finding, 1, 3) for finding in by_diff
    }


def test_one_wrong_clock_silences_nobody(tmp_path):
    write(tmp_path, *([with_gpus(1, host=f"h{n}", serial=n)] * 3 for n in range(3)))
    astray = with_gpus(1, host="h0", serial=0) | {"collected_at": "2099-01-01T00:00:00Z"}
    save(tmp_path, astray, "astray.json")
    result = history(tmp_path)
    assert result["silent_hosts"] == []
    assert [(gap["kind"], gap["hosts"]) for gap in result["gaps"]] == [("report-misdated", ["h0"])]
    kinds = {gap["kind"] for gap in run("fleet", tmp_path, "-f", "json", code=3).json["gaps"]}
    assert kinds == {"latest-unknown", "report-misdated", "reports-superseded"}


def test_a_long_silence_that_ended_is_said(tmp_path):
    a, b, c, d = (with_gpus(1, host=f"h{n}", serial=n) for n in range(4))
    weekdays = [None if night % 7 > 4 else b for night in range(12)]
    write(tmp_path, [a] * 12, weekdays, [c] + [None] * 10 + [c], [d] + [None] * 7 + [d])
    result = history(tmp_path)
    assert [(gap["kind"], gap["hosts"]) for gap in result["gaps"]] == [
        ("reports-missed", ["h2", "h3"])
    ]


def test_a_kernel_that_fails_with_random_names_in_its_logs_is_one_event(tmp_path):
    def nights_of(number):
        log = f"error: /tmp/pocl/tempfile_{number}Xq.cl:3:5: use of undeclared identifier 'x'"
        return [
            with_build(with_gpus(1, host=f"h{number}", serial=number), log=x) for x in (None, log)
        ]

    (event,) = history(write(tmp_path, *map(nights_of, range(3))))["events"]
    assert (event["rule"], event["hosts"]) == ("kernel-failed", ["h0", "h1", "h2"])


def test_a_finding_stays_with_its_own_of_two_platforms_with_one_name(tmp_path):
    whole = with_gpus(1, host="h0")
    whole["platforms"].append(copy.deepcopy(whole["platforms"][0]))
    whole["platforms"][1]["devices"][0]["properties"]["driver_version"] = "590.1"
    smaller = copy.deepcopy(whole)
    set_bytes(properties(smaller), "max_mem_alloc_size", GIB)
    (event,) = history(write(tmp_path, [whole, smaller, whole]))["events"]
    assert event["course"] == "over"
    assert [len(episode["locations"]) for episode in event["episodes"]] == [1]


def test_two_kinds_of_failure_of_one_kernel_are_two_events(tmp_path):
    hosts = [
        [with_build(with_gpus(1, host=f"h{n}", serial=n), log=log) for log in (None, "error: x")]
        for n in range(2)
    ]
    (build,) = devices(hosts[1][1])[0]["deep"]["properties"]["user_kernels"]
    build.update(step="clCreateContext", code=-6, log="")
    assert sorted(e["hosts"] for e in history(write(tmp_path, *hosts))["events"]) == [
        ["h0"],
        ["h1"],
    ]


def test_equal_devices_without_an_address_each_have_their_loss(tmp_path):
    """An acceptance covers one of the two, so they are two findings, as in diff."""
    whole = forget_identity(with_gpus(3, host="h0"))
    fewer = copy.deepcopy(whole)
    del fewer["platforms"][0]["devices"][1:]
    policy = save(tmp_path, {"accept": [{"rule": "device-lost", "count": 1, "reason": "spare"}]})
    events = history(write(tmp_path / "nights", [whole, fewer]), "--policy", policy)["events"]
    assert [event["rule"] for event in events] == ["device-lost", "device-lost"]


BAD = {"driver": "590.1", "local_mem_size": 32}


def courses(folder, rule):
    events = history(folder)["events"]
    return [(event["course"], event["hosts"]) for event in events if event["rule"] == rule]


def test_each_loss_has_its_date_and_its_share_of_the_cards(tmp_path):
    save_nights(tmp_path, [host(0), host(1)], [host(0, 3), host(1, 0)], [host(0, 2), host(1, 0)])
    [event] = history(tmp_path)["events"]
    assert [(e["host"], night_of(e["began"]), e["lost"], e["of"]) for e in event["episodes"]] == [
        ("gpu-0", 1, 1, 4),
        ("gpu-0", 2, 1, 4),
        ("gpu-1", 1, 4, 4),
    ]
    assert "since 2026-12-02, 4 of 4 cards on gpu-1" in run("history", tmp_path).out


def test_a_rollback_that_missed_one_host(tmp_path):
    hosts = range(4)
    good, bad = [host(n) for n in hosts], [host(n, **BAD) for n in hosts]
    save_nights(tmp_path, good, bad, bad[:1] + good[1:])
    assert courses(tmp_path, "limit-reduced") == [
        ("standing", ["gpu-0"]),
        ("over", ["gpu-1", "gpu-2", "gpu-3"]),
    ]


@pytest.mark.parametrize("last", [3, 4])
def test_a_rollback_is_over_though_a_card_was_lost_before_it(tmp_path, last):
    reports = [host(0), host(0, **BAD), host(0, 3, **BAD), host(0, 3), host(0, last)]
    assert [row for row in story(tmp_path, reports) if row[0] != "value-changed"] == [
        ("device-lost", None, 2, 4 if last == 4 else None),
        ("limit-reduced", "local_mem_size", 1, 3),
    ]


def test_the_finding_of_an_only_card_ends_with_its_loss(tmp_path):
    save_nights(tmp_path, [host(0, 1)], [host(0, 1, **BAD)], [host(0, 0)])
    assert courses(tmp_path, "limit-reduced") == [("over", ["gpu-0"])]
    assert "2026-12-02, until the device was lost 2026-12-03" in run("history", tmp_path).out


@pytest.mark.parametrize("size, rule", [(32, "limit-reduced"), (64, "limit-raised")])
@pytest.mark.parametrize("between", [[0, 1, 2, 3], [0, 1, 2], [0, 1, 2, 77]], ids=str)
def test_a_card_that_is_replaced_during_a_rollout(tmp_path, size, rule, between):
    new = {"driver": "590.1", "local_mem_size": size}
    reports = [host(0), host(0, between, **new), host(0, [0, 1, 2, 77], **new)]
    assert [row for row in story(tmp_path, reports) if row[0] != "device-lost"] == [
        ("card-replaced", None, 1 if 77 in between else 2, None),
        (rule, "local_mem_size", 1, None),
        ("value-changed", "driver_version", 1, None),
    ]


@pytest.mark.parametrize(
    "slots, rules",
    [
        ([None, 0, 1, 2, 3], ["cards-renumbered"]),
        ([0, 1, None, 2, 3], ["cards-renumbered"]),
        ([0, 1, 2, None, 3], ["card-moved"]),
        ([1, 0, 2, 3], ["card-moved"] * 2),
    ],
    ids=str,
)
def test_a_renumbered_bus_is_one_info(tmp_path, slots, rules):
    assert [row[0] for row in story(tmp_path, [host(0), host(0, slots)])] == rules
