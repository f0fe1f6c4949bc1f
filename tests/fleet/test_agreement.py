"""The commands find exactly the harm that a simulation planted. SEEDS=1000 tries more fleets."""

import os
import random

import pytest
from support.hosts import day
from support.marks import in_databases
from support.program import run
from support.simulation import CRASH, Simulation, harm_between

NIGHTS = 7


@pytest.fixture(params=range(int(os.environ.get("SEEDS", 12))))
def truth(request, tmp_path):
    return Simulation(random.Random(request.param), tmp_path / "nights", NIGHTS)


def up_to(truth, night):
    return [truth.folder / str(n) for n in range(night + 1)]


def harm_of(finding):
    """Without the slot, which not every output has."""
    return finding["rule"], finding.get("property", finding.get("item"))


def without_slot(harm):
    return harm[0], None if harm[0] == "device-lost" else harm[1]


def is_harm(finding):
    return finding["severity"] == "regression"


def by_host(result, *keys):
    return {
        (host, harm_of(group), *(group[key] for key in keys))
        for group in result["groups"]
        if is_harm(group)
        for host in group["hosts"]
    }


def test_diff_and_a_baseline(truth):
    for night in range(1, NIGHTS):
        expected, missing, codes = set(), [], set()
        for machine in truth.machines:
            old, old_path = machine.reports[max(n for n in machine.reports if n < night)]
            if night not in machine.reports:
                missing.append(old.name)
                continue
            new, new_path = machine.reports[night]
            harm = set(map(without_slot, harm_between(old, new)))
            code = 1 if harm else 3 if old.is_crashed else 0
            codes.add(code)
            expected |= {(new.name, each) for each in harm}
            if old != new:
                findings = run("diff", old_path, new_path, "-f", "json", code=code).json["findings"]
                assert {harm_of(finding) for finding in findings if is_harm(finding)} == harm
        options = "--baseline", truth.folder / "baseline", "-f", "json"
        (truth.folder / "baseline").mkdir(exist_ok=True)
        (truth.folder / "baseline" / str(night - 1)).symlink_to(truth.folder / str(night - 1))
        result = run("fleet", truth.folder / str(night), *options, code=(0, 1, 3)).json
        assert by_host(result) == expected
        assert (result["missing_hosts"], result["new_hosts"]) == (sorted(missing), [])
        assert result["passed"] == (codes <= {0} and not missing)


def status_on(night, episode):
    if episode.began > night or (episode.ended is not None and episode.ended < night):
        return None
    return "resolved" if episode.ended == night else "new" if episode.began == night else "open"


def test_since(truth):
    for night in range(1, NIGHTS):
        names = {id(machine): machine.last_state(night + 1).name for machine in truth.machines}
        expected = {
            (names[id(machine)], without_slot(episode.harm), status)
            for machine in truth.machines
            for episode in machine.episodes
            if (status := status_on(night, episode))
        }
        failing = {host for host, _, status in expected if status == "new"}
        options = "--since", day(night), "-f", "json"
        result = run("fleet", *up_to(truth, night), *options, code=int(bool(failing))).json
        assert by_host(result, "status") == expected
        assert (result["hosts"], result["failing_hosts"]) == (len(names), len(failing))
        assert result["silent_hosts"] == sorted(
            names[id(machine)] for machine in truth.machines if night not in machine.reports
        )


def night_of(report):
    return report and int(report["time"][8:10]) - 1


def planted_arrivals(truth):
    """Each card that a report has in a slot where it was not last seen."""
    last_place, last_card, arrivals = {}, {}, set()
    for night in range(NIGHTS):
        for machine in (each for each in truth.machines if night in each.reports):
            for slot, card in enumerate(machine.reports[night][0].slots):
                place = machine.last_state(NIGHTS).name, slot
                if card is None:
                    continue
                if last_place.get(card, place) != place:
                    arrivals.add(("card-moved", place[0], night))
                elif last_card.get(place, card) != card:
                    arrivals.add(("card-replaced", place[0], night))
                last_place[card], last_card[place] = place, card
    return arrivals


def test_history(truth):
    result = run("history", truth.folder, "-f", "json").json
    episodes = [(event, episode) for event in result["events"] for episode in event["episodes"]]
    assert {
        (e["host"], harm_of(event), night_of(e["began"]), night_of(e.get("ended")))
        for event, e in episodes
        if is_harm(event)
    } == {
        (machine.last_state(NIGHTS).name, without_slot(e.harm), e.began, e.ended)
        for machine in truth.machines
        for e in machine.episodes
    }
    assert {
        (event["rule"], episode["host"], night_of(episode["began"]))
        for event, episode in episodes
        if event["rule"].startswith("card")
    } == planted_arrivals(truth)


def test_one_night_raises_no_false_alarm_in_groups(truth):
    for night in range(NIGHTS):
        options = "--group-by", "size", "-f", "json"
        result = run("fleet", *up_to(truth, night), *options, code=(0, 1)).json
        states = [machine.last_state(night + 1) for machine in truth.machines]
        alarms = by_host(result)
        assert {host for host, _ in alarms} <= {state.name for state in states if state.is_harmed}
        assert {state.name for state in states if state.is_crashed} == {
            host for host, harm in alarms if harm == CRASH
        }


@in_databases
def test_every_command_and_the_database_count_the_same_machines(truth, database):
    states = [machine.last_state(NIGHTS) for machine in truth.machines]
    cards = {state.name: sum(card is not None for card in state.slots) for state in states}
    renames = {
        old.name: new.name
        for machine in truth.machines
        for seen in [[state for state, _ in machine.reports.values()]]
        for old, new in zip(seen, seen[1:])
        if old.name != new.name and old.name not in cards
    }
    for command in ["fleet"], ["fleet", "--since", day(0)], ["history"]:
        result = run(*command, truth.folder, "-f", "json", code=(0, 1)).json
        assert {each["from"]: each["to"] for each in result["renamed_hosts"]} == renames
    metrics = run("export", truth.folder, "-f", "prometheus").out.splitlines()
    assert [line for line in metrics if line.startswith("clreport_cards{")] == [
        f'clreport_cards{{host="{name}"}} {count}' for name, count in sorted(cards.items())
    ]
    database.load(run("export", truth.folder, "-f", "sql").out)
    assert dict(database.query("SELECT host, count(*) FROM latest_cards GROUP BY host")) == cards
    assert dict(database.query("SELECT host, renamed_to FROM hosts")) == renames | dict.fromkeys(
        cards
    )
