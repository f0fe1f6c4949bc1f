"""`show` on many reports."""

import copy
import csv
import io
import json

import pytest
from support import nights
from support.cards import deny_card, facts, with_cards
from support.hosts import host, save_nights
from support.marks import in_databases
from support.markup import Tags, assert_inert
from support.program import DRIVERS, run, validated
from support.reports import HOSTILE, break_driver, devices, properties, recorded, save

H100, MEMORY = "NVIDIA H100 80GB HBM3", 85017493504


def folder_of(folder, *reports):
    for report in reports:
        save(folder / "reports", report)
    return folder / "reports"


def census(*inputs, code=0):
    return validated(run("show", *inputs, "-f", "json", code=code).json, "show")


def counts(result):
    return [(each["model"], each["cards"], each["hosts"]) for each in result["models"]]


@pytest.fixture
def mixed(tmp_path):
    newer = with_cards(1, "b", 1)
    properties(newer)["driver_version"] = "590.1"
    cpu, none = recorded("pocl-3.1", "c"), recorded("none", "d")
    return folder_of(tmp_path, with_cards(4, "a"), newer, cpu, none, recorded("nvidia-h200", "e"))


def test_models_totals_and_versions(mixed):
    result = census(mixed)
    assert counts(result) == [(H100, 5, 2), ("NVIDIA H200", 1, 1), ("AMD EPYC", 1, 1)]
    assert (result["hosts"], result["cards"], result["processors"]) == (5, 6, 1)
    assert result["hosts_without_device"] == ["d"] and "passed" not in result
    first = result["models"][0]
    assert (first["board"], first["manufacturer"]) == ("H100 80GB HBM3", "NVIDIA")
    assert first["memory_bytes"] == 5 * MEMORY
    versions = [
        (each["version"], each["cards"], each["hosts"]) for each in first["driver_versions"]
    ]
    assert versions == [("580.178.04", 4, 1), ("590.1", 1, 1)]


def test_every_format_has_the_counts(mixed):
    versions, total = "580.178.04 (4), 590.1 (1)", "5 hosts with 6 cards and 1 processor"
    for name in "text", "markdown", "html":
        out = run("show", mixed, "-f", name).out.replace("\\", "")
        assert versions in out and total in out and "PASS" not in out
    row = next(csv.DictReader(io.StringIO(run("show", mixed, "-f", "csv").out)))
    assert (row["model"], row["cards"], row["hosts"], row["driver_versions"]) == (
        H100,
        "5",
        "2",
        versions,
    )
    assert json.loads(run("show", mixed, "-f", "ndjson").out.splitlines()[2])["board"] is None


def test_a_broken_host_gives_no_verdict_and_is_named(tmp_path):
    denied = deny_card(with_cards(2, "denied"), 1)
    crashed = break_driver(with_cards(2, "crashed", 1))
    facts(denied, 1)["name"] = "GH100 [H100 SXM5 80GB]"
    folder = folder_of(tmp_path, denied, crashed)
    result = census(folder)
    assert counts(result) == [(H100, 1, 1)] and result["uncertain_hosts"] == ["crashed"]
    assert result["unlisted_cards"] == [
        {
            "pci_ids": "10de:2330",
            "board": "H100 SXM5 80GB",
            "manufacturer": "NVIDIA",
            "cards": 3,
            "hosts": 2,
        }
    ]
    assert (
        "with at least 1 card, besides 3 cards that OpenCL does not list" in run("show", folder).out
    )
    said = run("show", folder, "-f", "csv").err
    assert "no row for 3 cards" in said and "crashed" in said


def test_a_card_s_name_is_shared_among_hosts(tmp_path):
    reports = [with_cards(2, name, number) for number, name in enumerate("ab")]
    for report in reports:
        for slot in 0, 1:
            properties(report, slot).update(name="NV190", vendor="NVIDIA")
    facts(reports[1])["name"] = "GH100 [H100]"
    (model,) = census(folder_of(tmp_path, *reports))["models"]
    assert (model["board"], model["cards"]) == ("H100", 4)


def test_an_unlisted_card_has_the_name_of_an_equal_one(tmp_path):
    (unlisted,) = census(save(tmp_path, deny_card(with_cards(2), 1)))["unlisted_cards"]
    assert unlisted["board"] == "H100 80GB HBM3"


def test_a_host_that_stopped_reporting_is_counted_and_named(tmp_path):
    both = [host(0), host(1)]
    result = census(save_nights(tmp_path, [*both, host(2)], both, both))
    assert counts(result) == [(H100, 12, 3)] and result["silent_hosts"] == ["gpu-2"]


def test_a_divided_card_counts_once(tmp_path):
    report = with_cards(1)
    part = copy.deepcopy(devices(report)[0])
    part["properties"].update(
        uuid="0" * 8 + properties(report)["uuid"][8:-1] + "f", pci_bus_info_khr="0000:01:00.1"
    )
    report["platforms"][0]["devices"].append(part)
    (model,) = census(save(tmp_path, report))["models"]
    assert (model["cards"], model["devices"]) == (1, 2)


def test_an_emulator_is_no_card(tmp_path):
    result = census(save(tmp_path, recorded("oclgrind")))
    assert len(result["models"]) == 1 and (result["cards"], result["processors"]) == (0, 0)


def test_unknown_memory_gives_no_total(tmp_path):
    report = with_cards(2)
    del properties(report)["global_mem_size"]
    assert "memory_bytes" not in census(save(tmp_path, report))["models"][0]


def test_a_renamed_host_counts_once_and_a_retired_one_not_at_all(tmp_path):
    folder = save_nights(tmp_path / "n", [host(0, name="a"), host(1, 2)], [host(0, 3, name="b")])
    assert counts(census(folder)) == [(H100, 5, 2)]
    result = census(folder, "--policy", save(tmp_path, {"retired": ["gpu-*"]}))
    assert counts(result) == [(H100, 3, 1)] and result["retired_hosts"] == ["gpu-1"]


def test_a_bad_input_is_named_and_the_rest_is_counted(mixed):
    save(mixed, "{", "bad.json")
    result = census(mixed, code=2)
    assert result["hosts"] == 5 and "bad.json" in result["gaps"][0]["items"][0]


def test_text_from_a_report_stays_text(tmp_path):
    report = with_cards(2, HOSTILE)
    properties(report).update(name=HOSTILE, vendor=HOSTILE, vendor_id=1, driver_version=HOSTILE)
    folder = folder_of(tmp_path, report)
    for name in "text", "markdown":
        assert_inert(run("show", folder, "-f", name).out)
    assert "script" not in Tags(run("show", folder, "-f", "html").out).names
    assert HOSTILE in [each["model"] for each in census(folder)["models"]]


@pytest.mark.slow
def test_this_machine_in_another_format():
    result = run("show", "-f", "json", env=DRIVERS["pocl"]).json
    assert (result["hosts"], result["processors"]) == (1, 1)


@in_databases
def test_it_agrees_with_the_database(database, tmp_path):
    nights.write_nights(tmp_path / "n", hosts=25, nights=10)
    database.load(run("export", tmp_path / "n", "-f", "sql").out)
    query = """SELECT model, count(*), count(DISTINCT host) AS hosts FROM latest_devices
        GROUP BY 1 ORDER BY 2 DESC"""
    assert list(map(tuple, database.query(query))) == counts(census(tmp_path / "n"))
