"""Differences that follow a driver, a kernel or a VBIOS."""

import pytest
from support.cards import facts, hosts_with_cards, with_cards
from support.fleets import copies, fleet, folder_of, gaps, healthy, outliers
from support.reports import (
    GIB,
    break_driver,
    devices,
    drop_extension,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
)


def run_version(hosts, version, *changes):
    for device in (device for host in hosts for device in devices(host)):
        device["properties"]["driver_version"] = version
        for change in changes:
            change(device["properties"])
    return [host["host"]["name"] for host in hosts]


def allocation(gib):
    return lambda values: set_bytes(values, "max_mem_alloc_size", gib * GIB)


def fail_query(values):
    del values["max_samplers"]


def with_kernels(hosts, *kernels):
    for host, kernel in zip(hosts, kernels, strict=True):
        host["host"]["kernel"] = kernel
    return hosts


def told(result):
    return [(f["factor"], f["message"]) for g in result["groups"] for f in g.get("follows", [])]


@pytest.mark.parametrize("new", [1, 4, 5, 6, 9])
@pytest.mark.parametrize(
    "change, rule", [(allocation(8), "limit-reduced"), (drop_fp64, "extension-lost")]
)
def test_what_a_newer_driver_lost_fails_its_hosts_however_many(new, change, rule):
    hosts = healthy(10)
    damaged = run_version(hosts[:new], "590.44.01", change)
    result = fleet(hosts, code=1)
    assert outliers(result) == dict.fromkeys(damaged, [rule])
    (attribution,) = result["groups"][0]["follows"]
    assert attribution["hit"] == [{"version": "590.44.01", "hosts": new, "affected": new}]
    assert attribution["spared"] == [{"version": "580.178.04", "hosts": 10 - new, "affected": 0}]


def test_a_query_that_fails_under_the_newer_driver():
    hosts = healthy(5)
    damaged = run_version(hosts[:4], "590.1", fail_query)
    for device in (device for host in hosts[:4] for device in devices(host)):
        device["errors"]["max_samplers"] = {"code": -30, "message": "CL_INVALID_VALUE"}
    assert outliers(fleet(hosts, code=1)) == dict.fromkeys(damaged, ["value-unreadable"])


def test_versions_are_ordered_as_numbers():
    hosts = healthy(5)
    run_version(hosts[:1], "99.9")
    damaged = run_version(hosts[1:], "100.1", allocation(8))
    assert list(outliers(fleet(hosts, code=1))) == damaged


def test_a_loss_that_a_later_driver_mends_or_deepens():
    hosts = healthy(9)
    halved = run_version(hosts[1:5], "585.1", allocation(8))
    quartered = run_version(hosts[5:8], "590.1", allocation(4))
    run_version(hosts[8:], "595.1")
    result = fleet(hosts, code=1)
    assert [(g["hosts"], g["new"]["gib"]) for g in result["groups"]] == [
        (halved, 8),
        (quartered, 4),
        (["h8"], properties(hosts[0])["max_mem_alloc_size"]["gib"]),
    ]
    assert result["failing_hosts"] == 7


def test_hosts_that_never_had_it_are_not_blamed():
    hosts = healthy(7)
    run_version(hosts[:3], "570.1", drop_fp64)
    damaged = run_version(hosts[4:], "590.1", drop_fp64)
    assert outliers(fleet(hosts, code=1)) == dict.fromkeys(damaged, ["extension-lost"])


def test_what_a_newer_driver_gained_on_a_few_hosts_passes():
    hosts = healthy(6)
    run_version(hosts[:2], "590.1", allocation(40))
    result = fleet(hosts, code=0)
    assert [group["rule"] for group in result["groups"]] == ["limit-raised"]
    assert told(result) == [
        ("driver", "all 2 NVIDIA H100 80GB HBM3 hosts on 590.1, none of 4 on 580.178.04")
    ]


def test_a_fault_of_its_own_on_the_old_driver_is_found_too():
    hosts = healthy(16)
    damaged = run_version(hosts[:12], "590.1", allocation(8))
    allocation(8)(properties(hosts[12]))
    result = fleet(hosts, code=1)
    assert set(outliers(result)) == {*damaged, "h12"}
    assert told(result)[0][1].endswith("hosts on 590.1, 1 of 4 on 580.178.04")


def test_one_better_host_among_the_old_is_no_loss_for_the_new():
    hosts = healthy(8)
    run_version(hosts[:6], "590.1")
    run_version(hosts[7:], "580.178.04", allocation(40))
    assert outliers(fleet(hosts, code=0)) == {"h7": ["limit-raised"]}


def test_a_fault_that_is_spread_over_versions_follows_none():
    hosts = healthy(12)
    run_version(hosts[:6], "590.1")
    for host in hosts[4:8]:
        drop_fp64(properties(host))
    assert told(fleet(hosts, code=1)) == []


def test_a_version_for_each_host_proves_nothing():
    hosts = with_kernels(healthy(4), "6.1", "6.2", "6.3", "6.4")
    drop_fp64(properties(hosts[0]))
    assert told(fleet(hosts, code=1)) == []


def test_a_newer_kernel():
    hosts = with_kernels(healthy(6), *["6.8.0-52-generic"] * 4, *["6.8.0-9-generic"] * 2)
    damaged = run_version(hosts[:4], "580.178.04", allocation(8))
    result = fleet(hosts, code=1)
    assert list(outliers(result)) == damaged and [f for f, _ in told(result)] == ["kernel"]


def test_a_newer_kernel_is_not_blamed_for_an_older_driver():
    hosts = with_kernels(healthy(6), *["6.8"] * 4, *["6.1"] * 2)
    run_version(hosts[4:], "590.1", allocation(40))
    fleet(hosts, code=0)


def test_a_driver_that_dies_on_one_kernel():
    hosts = with_kernels(healthy(5), "6.8", "6.8", "6.1", "6.1", "6.1")
    break_driver(hosts[0]), break_driver(hosts[1])
    assert told(fleet(hosts, code=1)) == [("kernel", "all 2 hosts on 6.8, none of 3 on 6.1")]


def test_a_vbios():
    hosts = hosts_with_cards(7)
    for host in hosts[:3]:
        for slot in range(2):
            facts(host, slot)["vbios"] = "96.00.cf.00.01"
            properties(host, slot)["error_correction_support"] = False
    for host in hosts[3:]:
        for slot in range(2):
            properties(host, slot)["error_correction_support"] = True
    assert [factor for factor, _ in told(fleet(hosts, code=1))] == ["vbios"]


def test_a_large_machine_on_an_old_driver_does_not_fail_the_small_ones():
    hosts = copies(recorded("pocl-3.1"), 5)
    run_version(
        hosts[:1], "3.0", allocation(64), lambda v: set_bytes(v, "global_mem_size", 2**38)
    )
    fleet(hosts, code=0)


def test_a_rollout_can_be_accepted(tmp_path):
    hosts = healthy(4)
    run_version(hosts[:3], "590.1", lambda values: drop_extension(values, "cl_nv_copy_opts"))
    fleet(hosts, code=1)
    policy = {"accept": [{"item": "cl_nv_copy_opts", "reason": "unused"}]}
    fleet(hosts, "--policy", save(tmp_path, policy), code=0)


def test_with_a_baseline_only_a_version_that_changed_is_named(tmp_path):
    old, new = (with_kernels(healthy(6), *["6.8"] * 2, *["6.1"] * 4) for _ in range(2))
    baseline = folder_of(tmp_path, old)
    run_version(new[:2], "580.178.04", drop_fp64)
    assert told(fleet(new, "--baseline", baseline, code=1)) == []
    run_version(new, "590.1", allocation(8))
    assert told(fleet(new, "--baseline", baseline, code=1)) == [
        ("driver", "all 6 NVIDIA H100 80GB HBM3 hosts on 590.1")
    ]


def test_damage_to_most_hosts_of_the_newer_driver():
    hosts = healthy(24)
    run_version(hosts[:20], "590.1")
    damaged = run_version(hosts[:14], "590.1", allocation(8))
    result = fleet(hosts, code=1)
    assert set(outliers(result)) == set(damaged)
    assert told(result) == [
        ("driver", "14 of 20 NVIDIA H100 80GB HBM3 hosts on 590.1, none of 4 on 580.178.04")
    ]


def test_a_straggler_with_ecc_off_has_no_more_memory_than_it_should():
    hosts = with_kernels(healthy(6), "6.1", *["6.8"] * 5)
    run_version(hosts, "580.1", lambda values: values.update(error_correction_support=True))
    for device in devices(hosts[0]):
        device["properties"]["error_correction_support"] = False
        set_bytes(device["properties"], "global_mem_size", 85 * GIB)
    assert list(outliers(fleet(hosts, code=1))) == ["h0"]


@pytest.mark.parametrize("new", [1, 6, 7, 11])
@pytest.mark.parametrize("how", ["idle", "half idle", "left the bus", "no cards"])
@pytest.mark.parametrize("options", [[], ["--group-by", "pool"]])
def test_cards_that_a_newer_driver_drops(new, how, options):
    hosts = [with_cards(8, f"h{number}", number) for number in range(12)]
    for host in hosts:
        host["host"]["labels"] = {"pool": "a"}
        if how == "no cards":
            del host["cards"]
    for host in hosts[:new]:
        del host["platforms"][0]["devices"][4 if how == "half idle" else 7 :]
        if how == "left the bus":
            del host["cards"][7]
    damaged = run_version(hosts[:new], "590.1")
    result = fleet(hosts, *options, code=1)
    assert outliers(result) == dict.fromkeys(damaged, ["device-lost"])
    assert [factor for factor, _ in told(result)] == ["driver"]
    causes = {card.get("cause", "").split(":")[0] for card in result["lost_devices"]}
    assert "idle" not in how or causes == {"still on the bus, not offered"}


@pytest.mark.parametrize("old, new", [(8, 4), (2, 1), (8, 6)])
def test_a_smaller_kind_of_host_on_a_newer_driver_has_lost_nothing(old, new):
    hosts = [with_cards(old if number < 5 else new, f"h{number}", number) for number in range(10)]
    run_version(hosts[5:], "590.1")
    assert outliers(fleet(hosts, code=0)) == {}


def local_memory(kib):
    return lambda values: set_bytes(values, "local_mem_size", kib * 1024)


@pytest.mark.parametrize("new", [3, 4])
def test_hosts_that_are_not_yet_upgraded_pass(new):
    hosts = healthy(5)
    run_version(hosts[:new], "590.1", local_memory(64))
    result = fleet(hosts, code=0)
    [group] = result["groups"]
    assert (group["rule"], group["severity"]) == ("not-yet-upgraded", "info")
    assert (group["related"], len(group["hosts"])) == (["local_mem_size"], 5 - new)
    assert "not yet upgraded" in group["message"] and "--since" in group["remedy"]


def test_hosts_that_have_yet_to_get_a_kernel_pass():
    hosts = with_kernels(healthy(5), *["6.8"] * 3, *["6.1"] * 2)
    run_version(hosts[:3], "580.178.04", local_memory(64))
    assert outliers(fleet(hosts, code=0)) == dict.fromkeys(["h3", "h4"], ["not-yet-upgraded"])


def test_an_old_driver_excuses_only_what_all_its_hosts_lack():
    hosts = healthy(7)
    run_version(hosts[:4], "590.1", local_memory(64))
    run_version(hosts[6:], "580.178.04", local_memory(32))
    result = fleet(hosts, code=1)
    assert outliers(result)["h6"] == ["limit-reduced"] and result["failing_hosts"] == 1
    assert result["groups"][0]["old"]["value"] == 48 * 1024


@pytest.mark.parametrize("key", ["available", "error_correction_support"])
def test_an_old_driver_excuses_no_device_that_is_off(key):
    hosts = healthy(4)
    run_version(hosts[:3], "590.1", lambda values: values.update({key: True}))
    run_version(hosts[3:], "580.1", lambda values: values.update({key: False}))
    assert outliers(fleet(hosts, code=1)) == {"h3": ["feature-lost"]}


def test_a_bad_driver_fails_though_some_hosts_of_the_old_one_have_the_same_fault():
    hosts = healthy(18)
    damaged = run_version(hosts[4:6], "580.178.04", local_memory(32))
    damaged += run_version(hosts[6:], "590.1", local_memory(32))
    result = fleet(hosts, code=1)
    assert outliers(result) == dict.fromkeys(damaged, ["limit-reduced"])
    assert told(result) == [
        ("driver", "all 12 NVIDIA H100 80GB HBM3 hosts on 590.1, 2 of 6 on 580.178.04")
    ]


def test_two_hosts_that_each_lack_something_are_too_few_to_tell():
    hosts = healthy(2)
    run_version(hosts[:1], "590.1", local_memory(64), drop_fp64)
    result = fleet(hosts, code=3)
    assert result["groups"] == [] and "too-few-peers" in gaps(result)
    run_version(hosts[:1], "590.1", local_memory(48))
    assert outliers(result := fleet(hosts, code=1)) == {"h0": ["extension-lost"]}
    assert told(result) == []


def test_firmware_that_comes_with_a_driver_is_no_likely_cause():
    hosts = hosts_with_cards(6)
    run_version(hosts[:3], "590.1", local_memory(32))
    for number, host in enumerate(hosts):
        for slot in range(2):
            facts(host, slot)["firmware"] = properties(host)["driver_version"]
            facts(host, slot)["vbios"] = "97" if number == 5 else "96"
    drop_fp64(properties(hosts[5]))
    rollout, single = (result := fleet(hosts, code=1))["groups"]
    assert [each["factor"] for each in rollout["follows"]] == ["driver"]
    vbios = {"name": "card.vbios", "old": "96", "new": "97", "hosts": ["h5"]}
    assert "context" not in rollout and single["context"] == result["context"] == [vbios]


@pytest.mark.parametrize("own, usual", [("50", None), (None, "100"), ("50", "100")])
def test_a_variable_of_one_host_is_a_likely_cause(own, usual):
    hosts, name = healthy(4), "GPU_MAX_ALLOC_PERCENT"
    for host, value in zip(hosts, [own, usual, usual, usual]):
        host["host"]["environment"] = {name: value} if value else {}
    allocation(8)(properties(hosts[0]))
    [change] = fleet(hosts, code=1)["groups"][0]["context"]
    assert (change["name"], change.get("old"), change.get("new")) == (name, usual, own)
