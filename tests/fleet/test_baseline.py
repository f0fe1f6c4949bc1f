"""Which report of a baseline a host is compared with, and what happens where there is none."""

import shutil

import pytest
from support.fleets import fleet_of, gaps, outliers
from support.hosts import day, host, listing_only, save_nights
from support.program import run
from support.reports import break_driver, save

HEALTHY = range(4)


def against(folder, new, old, *options, code):
    return fleet_of(folder / day(new), "--baseline", folder / old, *options, code=code)


@pytest.mark.parametrize("arrival", ["3 of 4", "none listed", "healthy"])
def test_a_new_host_is_judged_by_its_peers(tmp_path, arrival):
    new = {"3 of 4": host(9, 3), "none listed": listing_only(host(9), 0), "healthy": host(9)}
    save_nights(tmp_path, map(host, HEALTHY), [*map(host, HEALTHY), new[arrival]])
    result = against(tmp_path, 1, day(0), code=int(arrival != "healthy"))
    assert outliers(result) == ({} if arrival == "healthy" else {"gpu-9": ["device-lost"]})
    assert result["new_hosts"] == ["gpu-9"]


def test_a_crashed_baseline_cannot_tell(tmp_path):
    save_nights(tmp_path, [break_driver(host(0))], [host(0, local_mem_size=32)])
    assert "nothing-compared" in gaps(against(tmp_path, 1, day(0), code=3))
    assert "nothing-compared" in gaps(fleet_of(tmp_path, "--since", day(1), code=3))
    run("diff", *sorted(tmp_path.glob("*/*")), code=3)


def test_a_baseline_of_all_nights_gives_the_night_before(tmp_path):
    sizes = 64, 48, 32
    save_nights(tmp_path, *([host(0, local_mem_size=size)] for size in sizes))
    for night in 1, 2:
        result = against(tmp_path, night, "", code=1)
        assert result["groups"][0]["old"]["value"] == sizes[night - 1] * 1024
        assert result["baseline_collected"]["newest"].startswith(day(night - 1))
        assert ("baseline-newer" in gaps(result)) == (night == 1)


def test_a_newer_baseline_is_named(tmp_path):
    save_nights(tmp_path, [host(0)], [host(0, local_mem_size=32)])
    assert list(gaps(against(tmp_path, 0, day(1), code=0))) == ["baseline-newer"]


def test_a_report_is_never_its_own_baseline(tmp_path):
    save_nights(tmp_path, map(host, HEALTHY))
    assert list(gaps(against(tmp_path, 0, day(0), code=3))) == ["baseline-is-input"]
    shutil.copytree(tmp_path / day(0), tmp_path / "copy")
    assert list(gaps(against(tmp_path, 0, "copy", code=0))) == ["baseline-same"]


def test_a_retired_host_is_not_missing(tmp_path):
    folder = save_nights(tmp_path / "nights", map(host, HEALTHY), map(host, HEALTHY[1:]))
    assert against(folder, 1, day(0), code=1)["missing_hosts"] == ["gpu-0"]
    result = against(folder, 1, day(0), "--policy", save(tmp_path, "retired: gpu-0"), code=0)
    assert (result["missing_hosts"], result["retired_hosts"]) == ([], ["gpu-0"])


def test_what_changed_at_the_same_time_is_beside_the_finding(tmp_path):
    save_nights(tmp_path, [host(0)], [host(0, driver="590.1", local_mem_size=32)])
    lines = run(
        "fleet", tmp_path / day(1), "--baseline", tmp_path / day(0), code=1
    ).out.splitlines()
    assert "local_mem_size fell" in lines[1]
    assert lines[2].strip() == "at the same time: driver_version 580.178.04 -> 590.1"


def test_a_machine_whose_name_a_spare_took_is_not_missing(tmp_path):
    others = [host(n) for n in range(1, 4)]
    save_nights(
        tmp_path, [host(0), host(9, name="spare"), *others], [host(9, name="gpu-0"), *others]
    )
    result = fleet_of(tmp_path / day(1), "--baseline", tmp_path / day(0), code=0)
    assert (result["missing_hosts"], result["retired_hosts"]) == ([], ["gpu-0"])
