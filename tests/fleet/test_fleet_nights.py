"""A fleet of 300 hosts, night after night."""

from datetime import datetime, timedelta, timezone

import pytest
from support import nights
from support.fleets import fleet_of, outliers
from support.nights import DEAD_DRIVER, ECC_OFF, FLAPPING, LOST, NIGHTS, SILENT, name_of
from support.program import run

HOSTS = 300
H200 = [number for number in range(HOSTS) if nights.kind_of(number)[0] == "h200"]
RULES = {
    LOST: "device-lost",
    FLAPPING: "device-lost",
    ECC_OFF: "feature-lost",
    DEAD_DRIVER: "driver-failed",
    SILENT: "report-stale",
}


def upgraded(night):
    return [name_of(number) for number in H200 if nights.has_new_driver(number, night)]


def planted(night):
    faults = {plant.host: [rule] for plant, rule in RULES.items() if night in plant.nights}
    return faults | dict.fromkeys(upgraded(night), ["limit-reduced"])


def tonight(folder, night):
    """The latest report of each host, where this night's were taken in the last hour."""
    start = datetime.now(timezone.utc) - timedelta(days=night, hours=1)
    nights.write_night(folder, SILENT.number + 1, min(night, SILENT.nights[0] - 1), start)
    return nights.write_night(folder, HOSTS, night, start)


@pytest.mark.parametrize("night", range(NIGHTS))
def test_each_night_shows_exactly_what_is_planted(tmp_path, night):
    folder, faults = tonight(tmp_path / "hosts", night), planted(night)
    page = tmp_path / "page.txt"
    options = "--max-age", "20h", "--also", page
    result = fleet_of(folder, *options, code=int(bool(faults)))
    assert outliers(result) == faults and result["failing_hosts"] == len(faults)
    assert (
        outliers(fleet_of(folder, "--group-by", "partition", *options[:2], code=int(bool(faults))))
        == faults
    )
    findings = page.read_text().split("Models and driver versions")[0]
    assert len(findings.splitlines()) < 40
    if new := len(upgraded(night)):
        old = len(H200) - new
        told = f"all {new} NVIDIA H200 hosts on 590.44.01, none of {old} on 580.178.04"
        assert findings.count(told) == findings.count("follows") == 1


def test_against_a_baseline(tmp_path):
    first, middle, last = (
        nights.write_night(tmp_path / str(night), HOSTS, night) for night in (0, 5, 9)
    )
    page = run("fleet", last, "--baseline", first, code=1).out
    assert "all 56 NVIDIA H200 hosts on 590.44.01, none of 28 on 580.178.04" in page
    address, uuid = nights.address_of(LOST.slot), nights.uuid_of(LOST.number, LOST.slot)
    assert f"{LOST.host} has 7 of 8, none at {address} (UUID {uuid})" in page
    assert fleet_of(last, "--baseline", first, code=1)["lost_devices"] == [
        {
            "host": LOST.host,
            "platform": "NVIDIA CUDA",
            "device": nights.NAMES["h100"],
            "address": address,
            "uuid": uuid,
            "devices": 7,
            "expected": 8,
            "cause": "left the bus",
        }
    ]
    assert (
        "all 28 NVIDIA H200 hosts newly on 590.44.01, none of 28 on 580.178.04, "
        "none of 28 that had it already"
    ) in run("fleet", last, "--baseline", middle, code=1).out
