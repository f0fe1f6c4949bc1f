"""Kinds of host: by their count of cards, by a label, and by a policy's groups."""

import json

import pytest
from support.cards import deny_card, with_cards
from support.fleets import fleet, gaps, healthy, outliers
from support.program import DRIVERS, run, validated
from support.reports import (
    GIB,
    break_driver,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
    with_gpus,
)


def labelled(report, **labels):
    report["host"]["labels"] = labels
    return report


def nodes(hosts_by_cards):
    return [
        labelled(with_gpus(cards, host=f"x{cards}-{n}", serial=100 * cards + n), size=f"x{cards}")
        for cards, hosts in hosts_by_cards.items()
        for n in range(hosts)
    ]


@pytest.mark.parametrize(
    "hosts_by_cards, lost",
    [
        ({4: 12, 8: 5}, {}),
        ({4: 5, 8: 12}, {}),
        ({4: 2, 8: 2}, {}),
        ({4: 70, 8: 3}, {}),
        ({1: 6, 2: 6, 4: 6, 6: 6, 8: 6}, {}),
        ({4: 12, 8: 5, 7: 1}, {7: 8}),
        ({4: 70, 8: 2, 7: 1}, {7: 8}),
        ({4: 12, 8: 8, 7: 4, 6: 1, 3: 2}, {7: 8, 6: 8, 3: 4}),
        ({4: 6, 8: 6, 5: 1}, {5: 8}),
        ({8: 9, 4: 1}, {4: 8}),
        ({8: 2, 7: 2}, {7: 8}),
        ({8: 5, 7: 3}, {7: 8}),
        ({8: 50, 7: 10}, {7: 8}),
        ({7: 20, 8: 3}, {}),
        ({2: 70, 1: 3}, {1: 2}),
    ],
    ids=str,
)
def test_common_counts_are_kinds_of_host(hosts_by_cards, lost):
    result = fleet(nodes(hosts_by_cards), code=int(bool(lost)))
    assert {card["devices"]: card["expected"] for card in result["lost_devices"]} == lost
    assert result["failing_hosts"] == sum(hosts_by_cards[cards] for cards in lost)
    assert lost or result["outliers"] == []


def test_idle_cards_are_no_kind_of_host():
    hosts = [with_cards(4, f"h{number}", number) for number in range(10)]
    for host in hosts[:4]:
        deny_card(deny_card(host, 3), 2)
    result = fleet(hosts, code=1)
    assert outliers(result) == {f"h{number}": ["device-lost"] for number in range(4)}
    card = result["lost_devices"][0]
    assert (card["address"], card["uuid"]) == (
        "0000:03:00.0",
        "00000000-1111-2222-3333-" + "2".zfill(12),
    )
    assert card["cause"].startswith("still on the bus")


def test_hosts_with_one_label_are_alike():
    hosts = nodes({4: 6, 8: 6})
    for host in hosts[:2]:
        labelled(host, size="x8")
    fleet(hosts, code=0)
    result = fleet(hosts, "--group-by", "size", code=1)
    assert [(g["peers"], g["hosts"]) for g in result["groups"]] == [("size=x8", ["x4-0", "x4-1"])]


def test_groups_may_differ_from_each_other():
    hosts = [labelled(host, pool="a" if n < 2 else "b") for n, host in enumerate(healthy(6, 1))]
    for host in hosts[:2]:
        set_bytes(properties(host), "max_mem_alloc_size", GIB)
    fleet(hosts, code=1)
    assert fleet(hosts, "--group-by", "pool", code=0)["outliers"] == []


def test_a_host_of_a_group_that_has_no_trace_of_its_gpus():
    hosts = [labelled(host, pool="gpu") for host in healthy(3) + [recorded("pocl-3.1", "bare")]]
    fleet(hosts, code=0)
    assert outliers(fleet(hosts, "--group-by", "pool", code=1)) == {"bare": ["device-lost"]}


def test_a_host_that_lost_its_cards_and_its_driver_has_none_of_all():
    hosts = [labelled(with_cards(8, f"h{number}", number), pool="a") for number in range(4)]
    hosts[0].update(cards=[], drivers=[], platforms=[])
    lost = fleet(hosts, "--group-by", "pool", code=1)["lost_devices"]
    assert [(card["devices"], card["expected"], card["address"]) for card in lost] == [
        (0, 8, f"0000:0{slot}:00.0") for slot in range(1, 9)
    ]


def test_an_accepted_loss_still_counts_among_what_a_host_should_have(tmp_path):
    policy = save(tmp_path, "accept: [{rule: device-lost, count: 1, reason: known}]")
    lost = fleet(nodes({8: 5, 6: 1}), "--policy", policy, code=1)["lost_devices"]
    assert [(card["devices"], card["expected"]) for card in lost] == [(6, 8)] * 2


def test_one_night_says_that_it_cannot_tell_which_counts_are_meant():
    hosts = nodes({4: 3, 8: 3})
    assert gaps(fleet(hosts, code=0)) == {"counts-differ": ["NVIDIA H100 80GB HBM3"]}
    assert gaps(fleet(hosts, "--group-by", "size", code=0)) == {}


def test_hosts_without_the_label_or_without_peers_are_named():
    hosts = nodes({4: 2, 8: 1}) + healthy(2)
    result = fleet(hosts, "--group-by", "size", code=0)
    assert {gap["kind"]: gap["hosts"] for gap in result["gaps"]} == {
        "label-missing": ["h0", "h1"],
        "no-peers": ["x8-0"],
    }
    stdin = "".join(map(json.dumps, hosts))
    refusal = run("fleet", "-", "--group-by", "sise", stdin=stdin, code=2)
    assert "no report has the label to group by: sise" in refusal.err and refusal.out == ""


POLICY = """
require: [cl_khr_fp64]
count: 2
groups:
  - hosts: label.size=x8
    require: [name~H100]
    count: 8
  - hosts: [label.size~x, host.name~4-]
    require: global_mem_size>=60GiB
"""


def test_each_group_has_its_own_requirements_and_count(tmp_path):
    policy, hosts = save(tmp_path, POLICY), nodes({4: 3, 8: 3}) + healthy(2)
    result = fleet(hosts, "--policy", policy, code=0)
    assert [(t["name"], t["met"]) for t in result["reach"]["requirements"]] == [
        ("cl_khr_fp64", 8),
        ("at least 2 devices", 5),
        ("global_mem_size>=60GiB", 3),
        ("name~H100", 3),
        ("at least 8 devices", 3),
    ]
    labelled(hosts[0], size="x8")
    (failure,) = fleet(hosts, "--policy", policy, code=1)["policy_failures"]
    assert (failure["host"], failure["group"]) == ("x4-0", "label.size=x8")
    assert failure["reasons"] == ["4 devices meet every requirement, but 8 are needed"]


def test_check_applies_the_groups_too(tmp_path):
    policy, (small,) = save(tmp_path, POLICY), nodes({4: 1})
    run("check", save(tmp_path, small), "--policy", policy)
    path = save(tmp_path, labelled(small, size="x8"))
    result = validated(run("check", path, "--policy", policy, "-f", "json", code=1).json, "check")
    assert (result["group"], result["wanted"]) == ("label.size=x8", 8)
    run("check", path, "--policy", policy, "--count", "4")


@pytest.mark.slow
def test_this_machine_gets_its_labels_from_the_command_line(tmp_path):
    policy = save(tmp_path, "groups: [{hosts: label.nvidia.com/gpu=true, require: type=gpu}]")
    options = "--policy", policy, "--label", "nvidia.com/gpu=false"
    assert "None of the policy's groups" in run("check", *options, env=DRIVERS["pocl"]).out
    run("check", "--policy", policy, "--label", "nvidia.com/gpu=true", env=DRIVERS["pocl"], code=1)


@pytest.mark.parametrize(
    "hosts, code",
    [
        (["label.size=x8"], 3),
        (["label.size=x8 or host.name~big"], 3),
        ([["label.size=x8", "host.name=node"]], 3),
        ([["label.size=x8", "host.name~big"]], 0),
        (["label.size=x8", "label.size!=x8"], 0),
    ],
    ids=str,
)
def test_a_host_without_the_label_that_a_group_needs(tmp_path, hosts, code):
    policy = save(tmp_path, {"groups": [{"hosts": condition} for condition in hosts]})
    path = save(tmp_path, recorded())
    text = run("check", path, "--policy", policy, code=code).out
    assert ("the host has no label 'size'" in text) == (code == 3)
    if code:
        by_check = run("check", path, "--policy", policy, "-f", "json", code=3).json
        assert gaps(by_check) == gaps(fleet([recorded()], "--policy", policy, code=3))


def test_a_count_that_a_group_asks_for_is_no_outlier(tmp_path):
    hosts, policy = nodes({8: 5, 7: 1}), "groups: [{hosts: label.size=x7, count: 7}]"
    fleet(hosts, code=1)
    fleet(hosts, "--policy", save(tmp_path, policy), code=0)


def test_a_group_that_fits_no_host(tmp_path):
    groups = [{"hosts": "label.size=x4"}, {"hosts": "label.sise=x8", "count": 8}]
    policy = save(tmp_path, {"groups": groups})
    assert gaps(fleet(nodes({4: 2, 8: 2}), "--policy", policy, code=3)) == {
        "group-missed": ["label.sise=x8"]
    }
    assert "group-unused" in gaps(fleet(nodes({4: 2}), "--policy", policy, code=0))


def test_a_host_whose_group_cannot_be_told(tmp_path):
    policy = save(tmp_path, "groups: [{hosts: host.product~DGX, count: 8}]")
    assert "group-unknown" in gaps(fleet(healthy(2), "--policy", policy, code=3))
    assert (
        "may ask for more"
        in run("check", save(tmp_path, recorded()), "--policy", policy, code=3).out
    )


@pytest.mark.parametrize(
    "text, cause",
    [
        ("groups: [{count: 8}]", "hosts"),
        ("groups: [{hosts: []}]", "every host"),
        ("groups: [{hosts: type=gpu}]", "label.KEY or host.KEY"),
        ("groups: [{hosts: host.kernal=6}]", "did you mean 'kernel'"),
        ("groups: [{hosts: label.=a}]", "needs a name"),
        ("groups: [{hosts: label.a=b, cuont: 1}]", "did you mean 'count'"),
        ("groups: [{hosts: label.a=b, count: 0}]", "from 1 up"),
        ("groups: {hosts: label.a=b}", "list"),
        ("devices: label.a=b", "not on its host"),
        ("groups: [" + "{hosts: label.a=b}," * 1001 + "]", "more than 1000 groups"),
    ],
    ids=lambda text: text[:40],
)
def test_bad_groups(tmp_path, text, cause):
    policy = save(tmp_path, text, "policy.yaml")
    error = run("check", save(tmp_path, recorded()), "--policy", policy, code=2).err
    assert f"{policy}:1:" in error and cause in error


def test_a_host_that_the_policy_does_not_cover_is_not_one_that_fails(tmp_path):
    policy = save(tmp_path, "{devices: type=gpu, require: cl_khr_fp64}")
    hosts = healthy(5, 1) + [recorded("pocl-3.1", "login")]
    assert fleet(hosts, "--policy", policy, code=0)["uncovered_hosts"] == ["login"]
    drop_fp64(properties(hosts[0])), break_driver(hosts[1])
    hosts[2]["platforms"] = recorded("pocl-3.1")["platforms"]
    hosts[2]["drivers"] += recorded("pocl-3.1")["drivers"]
    result = fleet(hosts, "--policy", policy, code=1)
    assert (result["uncovered_hosts"], result["failing_hosts"]) == (["login"], 3)
    assert [failure["host"] for failure in result["policy_failures"]] == ["h0", "h1", "h2"]
    page = run("fleet", "-", "--policy", policy, stdin="".join(map(json.dumps, hosts)), code=1).out
    assert page.endswith("3 failing, 1 not covered by the policy\n")


def test_a_group_can_insist_on_a_covered_device(tmp_path):
    policy = "{devices: type=gpu, groups: [{hosts: label.pool=gpu, count: 1}]}"
    hosts = healthy(2) + [labelled(recorded("pocl-3.1", "bare"), pool="gpu")]
    result = fleet(hosts, "--policy", save(tmp_path, policy), code=1)
    assert [failure["host"] for failure in result["policy_failures"]] == ["bare"]
