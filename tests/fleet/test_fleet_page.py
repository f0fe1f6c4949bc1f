"""What fleet says of age and reach, and how it puts its findings."""

import json
import re
from datetime import datetime, timedelta, timezone

import pytest
from support.fleets import fleet, fleet_of, folder_of, gaps, healthy, outliers
from support.program import RECORDINGS, SHARED, run
from support.reports import (
    GIB,
    break_driver,
    drop_extension,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
)


def aged(*hours):
    hosts = healthy(len(hours))
    for host, age in zip(hosts, hours):
        moment = datetime.now(timezone.utc) - timedelta(hours=age)
        host["collected_at"] = moment.strftime("%Y-%m-%dT%H:%M:%SZ")
    return hosts


def page_of(hosts, *options, code):
    return run("fleet", "-", *options, stdin="".join(map(json.dumps, hosts)), code=code).out


def test_max_age_goes_by_the_clock(tmp_path):
    hosts = aged(1, 35.9, 36.1)
    assert outliers(fleet(hosts, "--max-age", "36h", code=1)) == {"h2": ["report-stale"]}
    assert fleet(aged(50, 50), "--max-age", "2d", code=1)["failing_hosts"] == 2
    result = fleet(hosts, "--max-age", "36h", "--baseline", folder_of(tmp_path, hosts), code=1)
    assert [(g["rule"], g["hosts"]) for g in result["groups"]] == [("report-stale", ["h2"])]


def test_an_age_that_cannot_be_told_is_no_pass():
    undated = aged(1, 1)
    del undated[0]["collected_at"]
    for hosts in undated, aged(-24, 1):
        (gap,) = fleet(hosts, "--max-age", "2d", code=3)["gaps"]
        assert (gap["kind"], gap["hosts"]) == ("age-unknown", ["h0"])
        assert gaps(fleet(hosts, code=0)) == {}


def test_a_silent_host_is_named_even_without_a_limit():
    (gap,) = fleet(aged(1, 30, 11 * 24), code=0)["gaps"]
    assert (gap["kind"], gap["hosts"]) == ("report-old", ["h2"])


@pytest.mark.parametrize(
    "form, shown",
    [
        ("text", "from 2026-11-30 22:15 to 2026-12-01 00:00 UTC, and 1 at an unknown time"),
        ("markdown", "from 2026-11-30 22:15 to 2026-12-01 00:00 UTC"),
        ("html", "from 30 November 2026 to 1 December 2026"),
        (
            "json",
            '"oldest": "2026-11-30T22:15:00Z", "newest": "2026-12-01T00:00:00Z", "undated": 1',
        ),
        ("prometheus", 'collected_timestamp_seconds{host="h0"} 1796076900\n'),
    ],
)
def test_every_format_says_when(form, shown):
    hosts = healthy(3)
    hosts[0]["collected_at"] = "2026-12-01T00:15:00+02:00"
    del hosts[1]["collected_at"]
    assert shown in page_of(hosts, "-f", form, code=0)


def test_the_share_of_each_extension_and_the_spread_of_limits(tmp_path):
    hosts = healthy(4) + [recorded("pocl-3.1", "cpu"), break_driver(recorded(host="dead"))]
    drop_extension(properties(hosts[0], 0), "cl_khr_fp64")  # its other card has it
    for card in 0, 1:
        drop_fp64(properties(hosts[1], card))
    set_bytes(properties(hosts[2], 1), "max_mem_alloc_size", GIB)
    folder = folder_of(tmp_path, hosts)
    text = (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()
    save(folder, text[: text.index("  Global memory size")], "cut.txt")
    reach = fleet_of(folder, code=1)["reach"]
    shares = {t["name"]: (t["met"], t["unmet"], t["unknown"]) for t in reach["extensions"]}
    assert reach["hosts"] == 6 and "cl_khr_byte_addressable_store" not in shares
    assert (shares["cl_khr_fp64"], shares["cl_nv_copy_opts"]) == ((4, 1, 1), (4, 1, 1))
    limit = next(s for s in reach["limits"] if s["property"] == "max_mem_alloc_size")
    usual = properties(hosts[3])["max_mem_alloc_size"]
    assert (limit["least"]["value"], limit["median"], limit["most"]) == (GIB, usual, usual)
    assert (limit["least_host"], limit["known"], limit["unknown"]) == ("h2", 9, 1)
    page = run("fleet", folder, code=1).out
    assert re.search(r"max_mem_alloc_size +1 GiB .* 1 +NVIDIA H100 80GB HBM3 on h2\n", page)
    assert "cl_khr_byte_addressable_store" in page.split("What every device has")[1]


def test_cut_dumps_do_not_erase_the_limits():
    dumps = sorted(SHARED.glob("public-dumps/*-[0-9].*"))
    if not dumps:
        pytest.skip("no public dumps")
    result = fleet_of(*dumps, code=1)
    for limit in result["reach"]["limits"]:
        assert limit["known"] > 5 * limit["unknown"] and limit["least_device"]


def test_each_requirement_has_a_tally():
    hosts = healthy(4, gpus=1)
    drop_fp64(properties(hosts[0]))
    del properties(hosts[1])["max_mem_alloc_size"]
    wanted = "--require", "cl_khr_fp64", "--require", "max_mem_alloc_size>=2GiB"
    result = fleet(hosts, *wanted, code=1)
    assert result["reach"]["requirements"] == [
        {"name": "cl_khr_fp64", "met": 3, "unmet": 1, "unknown": 0},
        {"name": "max_mem_alloc_size>=2GiB", "met": 3, "unmet": 0, "unknown": 1},
    ]
    assert [failure["host"] for failure in result["policy_failures"]] == ["h0", "h1"]
    fleet(hosts[2:], *wanted, code=0)
    tallies = fleet(hosts[2:], *wanted, "--count", "2", code=1)["reach"]["requirements"]
    assert [tally["met"] for tally in tallies] == [2, 2, 0]
    assert tallies[2]["name"] == "at least 2 devices"


def test_equal_outliers_share_their_entries_and_peers_do_not_fall():
    hosts = healthy(60, gpus=1)
    for host in hosts[:27]:
        set_bytes(properties(host), "max_mem_alloc_size", GIB)
        drop_fp64(properties(host))
        properties(host).update(error_correction_support=False, version="OpenCL 1.2 CUDA")
    findings = page_of(hosts, code=1).split("\n\n")[0]
    assert findings.count("regression") == 4
    assert findings.count("on 27 hosts: h0, h1, h10, h11 and 23") == 4
    assert "max_mem_alloc_size is 1 GiB, less than its peers' 19.795 GiB" in findings
    assert not re.search(r"\b(fell|rose|gone|(?<!-)lost|now|longer)\b", findings)
    assert "h26" in page_of(hosts, "--all", code=1).split("\n\n")[0]


def test_findings_as_metrics():
    hosts = healthy(4, gpus=2)
    for host in hosts[:2]:
        for card in 0, 1:
            drop_fp64(properties(host, card))
            properties(host, card)["driver_version"] = "590.1"
    lines = page_of(hosts, "-f", "prometheus", "--require", "cl_khr_fp64", code=1).splitlines()
    what = (
        'rule="extension-lost",severity="regression",device="NVIDIA H100 80GB HBM3",'
        'property="extensions",item="cl_khr_fp64",follows="driver"'
    )
    assert {
        "clreport_fleet_passed 0",
        "clreport_fleet_failing_hosts 2",
        'clreport_fleet_host_failing{host="h3"} 0',
        'clreport_fleet_host_unmet{host="h1"} 1',
        f'clreport_fleet_findings{{host="h0",{what}}} 1',
        f'clreport_fleet_rollout_hosts{{{what},version="590.1"}} 2',
        'clreport_fleet_requirement_hosts{requirement="cl_khr_fp64",status="unmet"} 2',
    } <= set(lines)


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_each_finding_of_a_host_has_its_rule_and_its_explanation(tmp_path, format):
    hosts = healthy(5, gpus=1)
    drop_fp64(properties(hosts[0]))
    set_bytes(properties(hosts[0]), "max_mem_alloc_size", GIB)
    properties(hosts[0])["max_work_group_size"] = 512
    bound = {"rule": "limit-reduced", "property": "max_mem_alloc_size", "down_to": "2GiB"}
    policy = save(tmp_path, {"accept": [bound | {"reason": "a smaller card"}]})
    lines = page_of(hosts, "--policy", policy, "-f", format, code=1).replace("\\", "").splitlines()
    rules = {
        "cl_khr_fp64": "extension-lost",
        "max_mem_alloc_size is 1 GiB": "limit-reduced",
        "max_work_group_size is 512": "limit-reduced",
    }
    for words, rule in rules.items():
        assert rule in next(line for line in lines if words in line)
    assert sum("of the policy accepts it only as far as 2 GiB" in line for line in lines) == 1
