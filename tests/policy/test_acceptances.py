"""Bounded acceptances, and the policy that `diff` writes. SEEDS=1000 tries more than CI does."""

import copy
import os
import random
import re

import pytest
import yaml
from support.cards import deny_card, facts, hosts_with_cards, pull_card, with_cards
from support.fleets import fleet, healthy
from support.mutations import ANY, WORSENINGS, mutated, random_policy, real_report
from support.program import DRIVERS, RECORDINGS, run, validated
from support.reports import GIB, HOSTILE, break_driver, devices, diff, drop_extension, drop_fp64
from support.reports import forget_identity, found, properties, recorded, save, set_bytes, with_gpus


def sized(gib, report=None, index=0):
    report = report or recorded()
    set_bytes(properties(report, index), "max_mem_alloc_size", int(gib * GIB))
    return report


def accepting(tmp_path, *entries):
    policy = {"accept": [{"reason": "known"} | entry for entry in entries]}
    return "--policy", save(tmp_path, validated(policy, "policy"))


def generated(tmp_path, old, new, *options, code=1):
    text = run(
        "diff",
        save(tmp_path, old),
        save(tmp_path, new),
        "-f",
        "policy",
        "--reason",
        HOSTILE,
        *options,
        code=code,
    ).out
    validated(yaml.safe_load(text), "policy")
    return save(tmp_path, text)


def entries(path):
    return [
        {k: v for k, v in entry.items() if k not in ("reason", "platform")}
        for entry in yaml.safe_load(path.read_text())["accept"]
    ]


def failing(result):
    return found({"findings": [f for f in result["findings"] if "accepted" not in f]})


def test_a_bound_holds_to_the_byte(tmp_path):
    policy = accepting(tmp_path, {"property": "max_mem_alloc_size", "down_to": "4GiB"})
    for gib in 6, 4:
        diff(tmp_path, sized(8), sized(gib), *policy, code=0)
    result = diff(tmp_path, sized(8), sized(4 - 1 / GIB), *policy, code=1)
    assert result["findings"][0]["beyond_acceptance"].endswith("only as far as 4 GiB")
    assert result["unused_acceptances"] == []


@pytest.mark.parametrize(
    "key, bound, within, beyond",
    [
        ("version", 2.0, "OpenCL 2.0 CUDA", "OpenCL 1.2 CUDA"),
        ("max_work_item_sizes", [512, 512, 64], [1024, 512, 64], [1024, 1024, 32]),
        (
            "mem_base_addr_align",
            "8192 bits",
            {"value": 8192, "unit": "bits"},
            {"value": 16384, "unit": "bits"},
        ),
        ("warp_size_nv", 64, 64, 128),
    ],
)
def test_bounds_of_other_kinds(tmp_path, key, bound, within, beyond):
    policy = *accepting(tmp_path, {"property": key, "down_to": bound}), "--fail-on", "warning"
    for value, code in (within, 0), (beyond, 1):
        new = recorded()
        properties(new)[key] = value
        assert found(diff(tmp_path, recorded(), new, *policy, code=code))


@pytest.mark.parametrize(
    "entry, code",
    [
        ({"property": ["global_mem_size", "CL_DEVICE_MAX_MEM_ALLOC_SIZE"]}, 0),
        ({"property": ["global_mem_size", "local_mem_size"]}, 1),
        ({"property": "*_size", "down_to": "4GiB"}, 0),
        ({"property": "*_size", "down_to": "5GiB"}, 1),
        ({"property": "image*"}, 1),
        ({"platform": "nvidia"}, 0),
        ({"platform": "AMD"}, 1),
        ({"host": "gpu-0*"}, 0),
        ({"host": ["login", "gpu-07"]}, 0),
        ({"host": "gpu-0"}, 1),
        ({"device": "01:00.0"}, 0),
        ({"device": "00000000:01:00.0"}, 0),
        ({"device": "GPU-00000000-1111-2222-3333-000000000000"}, 0),
        ({"device": "02:00.0"}, 1),
    ],
)
def test_what_an_entry_names(tmp_path, entry, code):
    old, new = (sized(gib, with_gpus(1, host="gpu-07")) for gib in (8, 4))
    diff(tmp_path, old, new, *accepting(tmp_path, entry), code=code)


@pytest.mark.parametrize(
    "entry, message",
    [
        ("rule: limit-reduced, down_to: 4GiB", "down_to needs the property"),
        ("property: max_mem_alloc_size, down_to: 4GHz", "unknown unit 'GHz'"),
        ("property: [global_mem_size, max_samplers], down_to: 4GiB", "max_samplers is a plain"),
        ("property: 'warp*', down_to: 4GiB", "is a plain number"),
        ("property: version, down_to: new", "a version such as 1.2"),
        ("property: local_mem_type, down_to: CL_GLOBL", "has no value 'CL_GLOBL'"),
        ("property: global_mem_size, down_to: ", "an amount such as 4GiB"),
        ("property: 'imgae*'", "no property fits 'imgae*'"),
        ("host: []", "from 1 to 10000 entries"),
        ("item: [" + "a, " * 10001 + "]", "from 1 to 10000 entries"),
        ("rule: device-lost, count: 0", "a number of devices"),
        ("rule: limit-reduced, with: {local_mem_size: 1}", "does not follow the allocation limit"),
        ("rule: limit-reduced, with: all", "a list of names, or a map"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_entries_are_refused_with_their_place(tmp_path, entry, message):
    policy = save(tmp_path, f"accept:\n  - {{reason: x, {entry}}}\n", "p.yaml")
    error = run("check", save(tmp_path, recorded()), "--policy", policy, code=2).err
    assert "p.yaml:2:" in error and message in error


def test_a_host_is_accepted_by_name_in_a_fleet_and_in_its_history(tmp_path):
    hosts = healthy(6)
    names = [report["host"]["name"] for report in hosts]
    for report in hosts[:2]:
        sized(4, report)
    policy = accepting(tmp_path, {"rule": "limit-reduced", "host": names[0]})
    assert fleet(hosts, *policy, code=1)["failing_hosts"] == 1
    paths = [save(tmp_path, report) for report in healthy(2)]
    paths += [
        save(tmp_path, report | {"collected_at": "2026-12-24T00:00:00Z"}) for report in hosts[:2]
    ]
    assert run("history", *paths, *policy).out.count("regression accepted") == 1


@pytest.mark.parametrize(
    "harm", [pull_card, deny_card, lambda report, slot: sized(4, report, slot)]
)
@pytest.mark.parametrize("key", ["address", "uuid"])
def test_one_card_is_accepted_against_its_peers(tmp_path, harm, key):
    hosts = hosts_with_cards(12, 8)
    policy = accepting(tmp_path, {"device": facts(hosts[0], 5)[key]})
    harm(hosts[0], 5)
    # Only a baseline knows the UUID of a card that is no longer there.
    fleet(hosts, *policy, code=int(harm is pull_card and key == "uuid"))
    harm(hosts[0], 2)
    fleet(hosts, *policy, code=1)


def test_a_count_does_not_excuse_a_host_that_lost_all(tmp_path):
    hosts = healthy(6, gpus=8)
    policy = accepting(tmp_path, {"rule": "device-lost", "count": 1})
    cards = hosts[0]["platforms"][0]["devices"]
    for left, code in (7, 0), (6, 1), (0, 1):
        del cards[left:]
        fleet(hosts, *policy, code=code)


@pytest.fixture(scope="module")
def pocl():
    limits = 4, 1
    return [run(env=DRIVERS["pocl"] | {"POCL_MEMORY_LIMIT": str(gib)}).json for gib in limits]


def with_wide_images(report):
    report = copy.deepcopy(report)
    for side in "width", "height":
        properties(report)[f"image2d_max_{side}"]["value"] *= 2
    return report


DERIVED = ["image2d_max_height", "image2d_max_width", "image_max_buffer_size"]
MEMORY = {"property": ["global_mem_size", "max_mem_alloc_size"]}


@pytest.mark.slow
def test_derived_limits_go_with_the_allocation_limit(tmp_path, pocl):
    old, new = with_wide_images(pocl[0]), pocl[1]
    result = diff(tmp_path, old, new, code=1)
    assert [key for _, key in found(result)] == MEMORY["property"]
    assert result["findings"][1]["related"] == DERIVED
    assert result["findings"][1]["derived"][0]["new"]["value"] == 8192
    assert len(found(diff(tmp_path, new, old, code=0), "improvement")) == 2
    diff(tmp_path, old, new, *accepting(tmp_path, MEMORY), code=0)
    each = accepting(tmp_path, *({"property": key} for key in MEMORY["property"] + DERIVED))
    assert diff(tmp_path, old, new, *each, code=0)["unused_acceptances"] == []


@pytest.mark.slow
def test_a_limit_that_the_allocation_does_not_explain_stands_alone(tmp_path, pocl):
    old, new = with_wide_images(pocl[0]), copy.deepcopy(pocl[1])
    properties(new)["image2d_max_width"]["value"] = 1024
    properties(new)["image_max_buffer_size"]["value"] //= 2
    set_bytes(properties(new), "max_constant_buffer_size", 65536)
    assert [
        key for _, key in failing(diff(tmp_path, old, new, *accepting(tmp_path, MEMORY), code=1))
    ] == ["max_constant_buffer_size", "image2d_max_width", "image_max_buffer_size"]


@pytest.mark.slow
def test_the_policy_can_hold_a_derived_limit_by_itself(tmp_path, pocl):
    old, new = with_wide_images(pocl[0]), pocl[1]
    bounded = accepting(tmp_path, MEMORY, {"property": "image2d_max_width", "down_to": 10000})
    assert failing(diff(tmp_path, old, new, *bounded, code=1)) == [("limit-reduced", DERIVED[1])]
    expired = accepting(tmp_path, MEMORY, {"property": DERIVED[1], "expires": "2020-01-01"})
    assert failing(diff(tmp_path, old, new, *expired, code=1)) == [("limit-reduced", DERIVED[1])]
    milder = save(tmp_path, {"severities": [MEMORY | {"severity": "info"}]})
    assert len(found(diff(tmp_path, old, new, "--policy", milder, code=1))) == 3


def test_the_generated_policy_names_no_more_than_it_must(tmp_path):
    name = "=NVIDIA H100 80GB HBM3"
    limit = {
        "rule": "limit-reduced",
        "property": "max_mem_alloc_size",
        "down_to": "4GiB",
        "with": {},
    }
    one = sized(4, with_gpus(2), 1)
    assert entries(generated(tmp_path, with_gpus(2), one)) == [limit | {"device": "0000:02:00.0"}]
    both = sized(4, copy.deepcopy(one))
    assert entries(generated(tmp_path, with_gpus(2), both)) == [limit | {"device": name}]
    old, new = forget_identity(with_gpus(2)), forget_identity(one)
    policy = generated(tmp_path, old, new)
    assert entries(policy) == [limit | {"device": name, "count": 1}]
    diff(tmp_path, old, forget_identity(both), "--policy", policy, code=1)


def test_the_generated_policy_keeps_the_old_one(tmp_path):
    old = {"require": ["cl_khr_fp64"], "accept": [{"item": "cl_nv_*", "reason": "old"}]}
    new = sized(4)
    drop_extension(properties(new), "cl_nv_copy_opts")
    path = generated(
        tmp_path, recorded(), new, "--policy", save(tmp_path, old), "--fail-on", "warning"
    )
    policy = yaml.safe_load(path.read_text())
    assert policy["accept"].pop()["reason"] == HOSTILE
    assert policy == old | {"fail_on": "warning"}


def test_nothing_more_passes_as_the_company_of_an_accepted_loss(tmp_path):
    old, new = recorded(), recorded()
    drop_fp64(properties(new))
    worse = copy.deepcopy(new)
    for report in old, new:
        properties(report)["extensions"].append("cl_amd_fp64")
    policy = "--policy", generated(tmp_path, old, new)
    diff(tmp_path, old, new, *policy, code=0)
    (finding,) = diff(tmp_path, old, worse, *policy, code=1)["findings"]
    assert finding["beyond_acceptance"].endswith("with cl_amd_fp64")


def test_nor_does_a_property(tmp_path):
    old, new = recorded("intel-2026"), recorded("intel-2026")
    drop_extension(properties(new), "cl_khr_il_program")
    policy = "--policy", generated(tmp_path, old, new)
    diff(tmp_path, old, new, *policy, code=0)
    properties(new)["il_version"] = []
    diff(tmp_path, old, new, *policy, code=1)


def test_a_generated_name_is_no_part_of_another(tmp_path):
    old, new = sized(8), sized(4)
    for name, code in ("NVIDIA A10", 0), ("NVIDIA A100", 1):
        properties(old)["name"] = properties(new)["name"] = name
        if code == 0:
            policy = generated(tmp_path, old, new)
        diff(tmp_path, old, new, "--policy", policy, code=code)


def test_an_entry_that_another_has_replaced_is_unused(tmp_path):
    first = generated(tmp_path, sized(8), sized(4))
    second = generated(tmp_path, sized(8), sized(2), "--policy", first)
    (unused,) = diff(tmp_path, sized(8), sized(2), "--policy", second, code=0)["unused_acceptances"]
    assert unused["line"] == 5


def test_a_driver_s_star_is_no_pattern(tmp_path):
    old, new = recorded(), recorded()
    properties(old)["extensions"].append("*")
    policy = "--policy", generated(tmp_path, old, new)
    diff(tmp_path, old, new, *policy, code=0)
    drop_extension(properties(new), "cl_khr_icd")
    diff(tmp_path, old, new, *policy, code=1)


def test_more_losses_than_one_list_holds(tmp_path):
    old = recorded()
    properties(old)["extensions"] += [f"cl_v_{number}" for number in range(10001)]
    policy = generated(tmp_path, old, recorded())
    assert len(entries(policy)) == 2
    run("diff", save(tmp_path, old), save(tmp_path, recorded()), "--policy", policy)


def test_a_card_that_one_platform_lost_may_not_leave_the_other_too(tmp_path):
    old = with_cards(1)
    old["platforms"].append(copy.deepcopy(old["platforms"][0]))
    old["platforms"][1]["properties"]["name"] = "Second"
    new = copy.deepcopy(old)
    new["platforms"][0]["devices"] = []
    policy = "--policy", generated(tmp_path, old, new)
    diff(tmp_path, old, new, *policy, code=0)
    new["platforms"][1]["devices"] = []
    diff(tmp_path, old, new, *policy, code=1)


def test_no_policy_passes_an_incomplete_report_and_that_is_said(tmp_path):
    paths = save(tmp_path, recorded()), save(tmp_path, break_driver(recorded()))
    result = run("diff", *paths, "-f", "policy", "--reason", "x", code=1)
    assert "no policy can make this diff pass" in result.err
    run("diff", *paths, "--policy", save(tmp_path, result.out), code=3)


@pytest.mark.parametrize(
    "options, message",
    [
        (["-f", "policy"], "needs --reason"),
        (["--also", "policy:p.yaml"], "needs --reason"),
        (["--reason", "x"], "goes with -f policy"),
        (["-f", "policy", "--reason", " "], "empty TEXT"),
    ],
)
def test_a_policy_and_a_reason_go_together(options, message):
    assert message in run("diff", "a", "b", *options, code=2).err


NAMES = sorted(path.name for path in RECORDINGS.iterdir())


@pytest.mark.parametrize("name", [name for name in NAMES if name != "none"])
def test_every_change_of_real_driver_can_be_accepted(tmp_path, name):
    for other in NAMES:
        old, new = ((RECORDINGS / side / "clinfo.json").read_text() for side in (name, other))
        policy = generated(tmp_path, old, new, "--fail-on", "change", code=int(name != other))
        result = run("diff", save(tmp_path, old), save(tmp_path, new), "--policy", policy)
        assert "Unused" not in result.out


def company(finding):
    names = finding.get("related", []) if "property" in finding else []
    return [name for name in names if not re.search("_with_version|numeric_version", name)]


def harms(result):
    """Each regression, with all that it says, as often as devices have it."""
    return [
        str([f.get(key) for key in ("rule", "property", "item", "new", "derived")] + company(f))
        for f in result["findings"]
        if f["severity"] == "regression"
        for _ in range(f.get("count", 1))
    ]


@pytest.mark.parametrize("seed", range(2 * int(os.environ.get("SEEDS", 40))))
def test_the_generated_policy_passes_its_diff_and_no_worse_one(tmp_path, seed):
    chance = random.Random(seed)
    old = mutated(chance, real_report(chance), ANY)
    new = mutated(chance, old if chance.random() < 0.8 else real_report(chance), ANY + WORSENINGS)
    base = {k: v for k, v in random_policy(chance).items() if k in ("fail_on", "severities")}
    options = "--policy", save(tmp_path, base)

    def judge(after, *policy, before=old):
        return run(
            "diff",
            save(tmp_path, before),
            save(tmp_path, after),
            "-f",
            "json",
            *policy,
            code=(0, 1, 3),
        )

    policy = "--policy", generated(tmp_path, old, new, *options, code=(0, 1, 3))
    accepted = judge(new, *policy)
    assert accepted.code == (0 if accepted.json["complete"] else 3)
    assert accepted.json["unused_acceptances"] == []

    for worsen in WORSENINGS if devices(new) else []:
        worse = copy.deepcopy(new)
        worsen(chance, worse)
        # It is worse if it fails against the accepted report, and adds to the harm of the first.
        now, then = harms(judge(worse, *options).json), harms(accepted.json)
        if harms(judge(worse, *options, before=new).json) and any(
            now.count(harm) > then.count(harm) for harm in now
        ):
            assert judge(worse, *policy).code == 1, worsen.__name__
