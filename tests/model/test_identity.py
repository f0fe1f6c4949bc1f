"""One machine: renames, clones, new hardware and clashes of names, in every command and in SQL."""

import csv
import io
import json
import re
from dataclasses import dataclass, field

import pytest
from support.fleets import fleet_of, gaps
from support.hosts import cards_of, day, host, on_night, save_nights, statuses
from support.marks import in_databases
from support.program import FROZEN, run
from support.reports import HOSTILE, diff, found, save


def without(report, what):
    if what == "key":
        del report["host"]["machine_key"]
    for card in report["cards"] if what == "ids" else []:
        card["properties"]["uuid"] = "00000000-0000-0000-0000-000000000000"
    return report


@dataclass
class Case:
    nights: list
    cards: list  # the name and the number of cards of each machine that is in service
    renames: dict = field(default_factory=dict)
    told: tuple = ()  # the rules about hosts of the last night
    lost: tuple = ()  # the hosts that lost a card on the last night


def a(number=0, cards=4, **more):
    return host(number, cards, name="a", **more)


def b(number=1, cards=4, **more):
    return host(number, cards, name="b", **more)


RENAMED, REPLACED = ("host-renamed",), ("host-replaced",)
CASES = {
    "renamed": lambda: Case([[a()], [b(0, 3)]], [("b", 3)], {"a": "b"}, RENAMED, ("b",)),
    "renamed twice": lambda: Case(
        [[a()], [b(0)], [host(0)]], [("gpu-0", 4)], {"a": "b", "b": "gpu-0"}, RENAMED
    ),
    "renamed back": lambda: Case([[a()], [b(0)], [a()]], [("a", 4)], {"b": "a"}, RENAMED),
    "names traded": lambda: Case(
        [[a(), b(1, 2)], [a(1, 2), b(0)]], [("a", 2), ("b", 4)], {}, RENAMED
    ),
    "name passed on": lambda: Case([[a()], [b(0), a(5)]], [("a", 4), ("b", 4)], {}, RENAMED),
    "clones": lambda: Case([[a(), b(key=0)]] * 2, [("a", 4), ("b", 4)]),
    "a clone is added": lambda: Case([[a()], [a(), b(key=0)]], [("a", 4), ("b", 4)]),
    "a card goes to a new clone": lambda: Case(
        [[a()], [b(1, [3, 101, 102, 103], key=0), a(0, 3)]], [("a", 3), ("b", 4)], lost=("a",)
    ),
    "a silent clone's card goes to another": lambda: Case(
        [[a(), b(1, 3, key=0)], [b(1, [*cards_of(1, 3), 0], key=0)]], [("a", 4), ("b", 4)]
    ),
    "all cards go to another machine": lambda: Case([[a()], [b(0, key=1)]], [("a", 4), ("b", 4)]),
    "reinstalled": lambda: Case([[a()], [a(0, 3, key=9)]], [("a", 3)], lost=("a",)),
    "rescue system": lambda: Case([[a()], [a(key=9)], [a()]], [("a", 4)]),
    "all cards replaced": lambda: Case([[a()], [a(1, key=0)]], [("a", 4)]),
    "new hardware": lambda: Case([[a()], [a(1)]], [("a", 4)], told=REPLACED),
    "new hardware that is short": lambda: Case(
        [[a()], [a(1, 3)]], [("a", 3)], {}, REPLACED, ("a",)
    ),
    "clash": lambda: Case([[a(), a(1, 2)]] * 2, [("a", 2), ("a", 4)]),
    "clash and loss": lambda: Case(
        [[a(), a(1)], [a(0, 3), a(1)]], [("a", 3), ("a", 4)], lost=("a",)
    ),
    "clash mended": lambda: Case([[a(), a(1)], [a(), b()]], [("a", 4), ("b", 4)], {}, RENAMED),
    "no key": lambda: Case([[without(a(), "key")], [without(b(0), "key")]], [("a", 4), ("b", 4)]),
    "no ids": lambda: Case([[without(a(), "ids")], [without(b(0), "ids")]], [("a", 4), ("b", 4)]),
    "one name without ids": lambda: Case([[a()], [without(a(1), "ids")]], [("a", 4)]),
}


@pytest.fixture(params=CASES)
def case(request, tmp_path):
    case = CASES[request.param]()
    save_nights(tmp_path / "nights", *case.nights)
    return case


def bare(name):
    return re.sub(r" \(machine \w{8}\)", "", name)


def has_clash(case):
    return len(dict(case.cards)) < len(case.cards)


def current_renames(result, case):
    """A name that another machine has taken is in use, and so SQL does not call it renamed."""
    return {
        r["from"]: r["to"] for r in result["renamed_hosts"] if r["from"] not in dict(case.cards)
    }


def test_fleet_and_history(tmp_path, case):
    folder, last = tmp_path / "nights", len(case.nights) - 1
    plain = run("fleet", folder, "-f", "json", code=(0, 1, 3)).json
    since = run("fleet", folder, "--since", day(last), "-f", "json", code=(0, 1, 3)).json
    history = run("history", folder, "-f", "json").json
    for result in plain, since, history:
        assert result["hosts"] == len(case.cards) and current_renames(result, case) == case.renames
        assert ("name-clash" in gaps(result)) == has_clash(case)
    assert plain["devices"] == since["devices"] == sum(count for _, count in case.cards)
    assert {g["rule"] for g in since["groups"] if g["rule"].startswith("host")} == set(case.told)
    assert {e["rule"] for e in history["events"] if e["rule"].startswith("host")} == set(case.told)
    for findings in since["groups"], history["events"]:
        lost = [name for f in findings if f["rule"] == "device-lost" for name in f["hosts"]]
        assert tuple(map(bare, lost)) == case.lost


def test_a_baseline(tmp_path, case):
    old, new = (tmp_path / "nights" / day(len(case.nights) - back) for back in (2, 1))
    groups = run("fleet", new, "--baseline", old, "-f", "json", code=(0, 1, 3)).json["groups"]
    assert {g["rule"] for g in groups if g["rule"].startswith("host")} == set(case.told)
    lost = [name for group in groups if group["rule"] == "device-lost" for name in group["hosts"]]
    assert tuple(map(bare, lost)) == case.lost


def test_metrics(tmp_path, case):
    out = run("export", tmp_path / "nights", "-f", "prometheus", code=3 * has_clash(case)).out
    series = re.findall(r'^clreport_cards\{host="(.*)"\} (\d+)', out, re.M)
    assert sorted((bare(name), int(count)) for name, count in series) == case.cards
    assert len(dict(series)) == len(series)


@in_databases
def test_sql(tmp_path, case, database):
    database.load(run("export", tmp_path / "nights", "-f", "sql").out)
    counts = "SELECT host, count(*) AS n FROM latest_cards GROUP BY host, snapshot_id ORDER BY 1, 2"
    assert list(map(tuple, database.query(counts))) == case.cards
    names = [name for name, _ in case.cards]
    assert sorted(database.query("SELECT host, status, renamed_to, machines FROM hosts")) == sorted(
        [[name, "active", None, names.count(name)] for name in set(names)]
        + [[old, "renamed", new, 0] for old, new in case.renames.items()]
    )


@pytest.mark.parametrize(
    "new, minutes, rule, words",
    [
        (b(0), 1440, "host-renamed", "from a to b"),
        (a(1), 1440, "host-replaced", "new hardware"),
        (a(1), 10, "host-replaced", "two machines have this host name"),
        (a(0, [0, 77, 2, 3]), 1440, "card-replaced", "at 0000:02:00.0: 0000004e-"),
        (a(key=9), 1440, None, ""),
        (b(), 1440, None, ""),
        (b(key=0), 1440, None, ""),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_diff(tmp_path, new, minutes, rule, words):
    paths = save(tmp_path, on_night(a(), 0)), save(tmp_path, on_night(new, 0, minutes))
    assert found(diff(tmp_path, *paths, code=0), "info") == ([(rule, None)] if rule else [])
    assert words in run("diff", *paths).out


def test_a_damaged_machine_is_not_superseded_by_another_of_its_name(tmp_path):
    save_nights(tmp_path, [a(9, 3), a(), *map(host, range(1, 4))])
    for inputs in [tmp_path], [tmp_path, tmp_path]:
        result = fleet_of(*inputs, code=1)
        assert [outlier["host"] for outlier in result["outliers"]] == ["a (machine 00000009)"]
        [both] = gaps(result)["name-clash"]
        assert f"{day(0)}/0.json" in both and f"{day(0)}/1.json" in both


@in_databases
def test_a_clash_ends_with_the_second_report_of_the_new_machine(tmp_path, database):
    for minutes, number, machines in (0, 0, 1), (60, 1, 2), (120, 1, 1):
        save(tmp_path / "reports", on_night(a(number), 0, minutes))
        assert fleet_of(tmp_path / "reports", code=3 * (machines > 1))["hosts"] == machines
        database.load(run("export", tmp_path / "reports", "-f", "sql").out)
        assert database.query("SELECT machines FROM hosts") == [[machines]]


def test_history_finds_a_host_by_its_former_name(tmp_path):
    save_nights(tmp_path, [a(), host(5)], [b(0, 3), host(5)])
    assert "2 reports of b: 2 events" in run("history", tmp_path, "--host", "a").out


RETIRED = {"retired": ["GPU-1", "old_?-*", HOSTILE]}
IS_RETIRED = {"gpu-1": 1, "gpu-10": 0, "old_1-a": 1, "oldx1-a": 0, "old_12-a": 0, HOSTILE: 1}


@pytest.fixture
def retiring(tmp_path):
    """Each retired host loses a card, and then falls silent."""
    nights = [
        [
            host(n, 4 - night * gone, name)
            for n, (name, gone) in enumerate(IS_RETIRED.items())
            if night < 2 or not gone
        ]
        for night in range(4)
    ]
    return save_nights(tmp_path / "nights", *nights), save(tmp_path, RETIRED)


def names(retired):
    return sorted(name for name, is_retired in IS_RETIRED.items() if is_retired == retired)


def test_retired_hosts_leave_the_counts_and_keep_their_history(retiring):
    folder, policy = retiring
    assert statuses(fleet_of(folder, "--since", day(1), code=1)) == [
        ("new", "device-lost", names(1))
    ]
    for options in [], ["--since", day(1)]:
        result = fleet_of(folder, *options, "--policy", policy, code=0)
        assert (result["hosts"], result["devices"], result["retired_hosts"]) == (3, 12, names(1))
        assert result["groups"] == result.get("silent_hosts", []) == []
    history = run("history", folder, "--policy", policy, "-f", "json").json
    assert [(event["course"], event["hosts"]) for event in history["events"]] == [
        ("other", names(1))
    ]
    assert (history["silent_hosts"], history["retired_hosts"]) == ([], names(1))
    metrics = run("export", folder, "--policy", policy, "-f", "prometheus").out
    assert re.findall(r'clreport_cards\{host="(.*)"', metrics) == names(0)
    rows = map(
        json.loads, run("export", folder, "--policy", policy, "-f", "ndjson").out.split("\n")[:-1]
    )
    assert {row["host"]: row["retired"] for row in rows} == IS_RETIRED
    assert {
        row["retired"]
        for row in csv.DictReader(io.StringIO(run("export", folder, "-f", "csv").out))
    } == {""}


def test_a_fleet_of_retired_hosts_does_not_pass(retiring, tmp_path):
    result = fleet_of(retiring[0], "--policy", save(tmp_path, "retired: '*'"), code=3)
    assert "no-device-at-all" in gaps(result)


@pytest.mark.parametrize("text", ["retired: [[a]]", "retired: {a: b}", "retired: ['']"])
def test_a_bad_list_of_retired_hosts(retiring, tmp_path, text):
    policy = save(tmp_path, text, "policy.yaml")
    assert f"{policy}:1:" in run("export", retiring[0], "-f", "sql", "--policy", policy, code=2).err


@in_databases
def test_a_database_keeps_the_retired_hosts_of_the_last_policy(retiring, tmp_path, database):
    folder, policy = retiring
    database.load(run("export", folder, "-f", "sql").out)
    for options, retired in (
        (["--policy", policy], 1),
        ([], 1),
        (["--policy", save(tmp_path, "retired: []")], 0),
    ):
        database.load(run("export", folder / day(3), "-f", "sql", *options).out)
        rows = database.query("SELECT host, status, first_seen, last_seen FROM hosts")
        assert {name: (status, first[:10], last[:10]) for name, status, first, last in rows} == {
            name: ("retired" if gone and retired else "active", day(0), day(1 if gone else 3))
            for name, gone in IS_RETIRED.items()
        }
        assert database.query("SELECT count(*) FROM latest_devices") == [[12 if retired else 21]]
        assert database.query("SELECT count(*) FROM snapshots") == [[18]]


@in_databases
@pytest.mark.parametrize("folder", FROZEN, ids=lambda folder: folder.name)
def test_a_released_database_gets_the_new_views(tmp_path, database, folder):
    database.load((folder / "database.sql").read_text())
    old = database.query("SELECT host FROM latest_snapshots")
    database.load(
        run("export", save_nights(tmp_path / "nights", [a()], [b(0, 3)]), "-f", "sql").out
    )
    assert dict(database.query("SELECT host, status FROM hosts")) == {
        name: "active" for [name] in old + [["b"]]
    } | {"a": "renamed"}
    assert database.query("SELECT count(*) FROM latest_cards WHERE host IN ('a', 'b')") == [[3]]


@in_databases
def test_a_rename_is_seen_across_the_upgrade_from_machine_ids_to_keys(tmp_path, database):
    old = without(a(), "key")
    old["host"]["machine_id"] = "0" * 32
    database.load(run("export", save(tmp_path, on_night(old, 0)), "-f", "sql").out)
    database.load("DELETE FROM snapshot_facts WHERE name = 'machine_key';")  # as 0.2.0 left it
    database.load(run("export", save(tmp_path, on_night(b(0), 1)), "-f", "sql").out)
    assert database.query("SELECT renamed_to FROM hosts WHERE host = 'a'") == [["b"]]
