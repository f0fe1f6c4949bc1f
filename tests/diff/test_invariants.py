"""What must hold for any machine and any policy. SEEDS=1000 tries more than CI does."""

import json
import os
import random
import re

import pytest
from support.fleets import copies, fleet, folder_of
from support.mutations import ANY, HARMLESS, is_whole, mutated, random_policy, real_report
from support.mutations import FAILURES, with_other_versions
from support.program import SHARED, run
from support.reports import diff, found, save

ANY_VERDICT = (0, 1, 2, 3)


@pytest.fixture(params=range(int(os.environ.get("SEEDS", 40))))
def chance(request):
    return random.Random(request.param)


def essence(findings):
    ignored = {"hosts", "locations"}
    return sorted(json.dumps({k: v for k, v in f.items() if k not in ignored}) for f in findings)


def test_a_fleet_of_one_against_its_baseline_is_a_diff(tmp_path, chance):
    old = mutated(chance, real_report(chance), ANY)
    paths = save(tmp_path, old), save(tmp_path, mutated(chance, old, ANY))
    options = "--policy", save(tmp_path, random_policy(chance)), "-f", "json"
    by_diff = run("diff", *paths, *options, code=ANY_VERDICT)
    by_fleet = run("fleet", paths[1], "--baseline", paths[0], *options, code=by_diff.code)
    if by_diff.code == 2:
        assert "fits no device" in by_diff.err and "fits no device" in by_fleet.err
    else:
        assert essence(by_fleet.json["groups"]) == essence(by_diff.json["findings"])
        assert essence(by_fleet.json["gaps"]) == essence(by_diff.json["gaps"])


def test_identical_hosts_pass(tmp_path, chance):
    report = mutated(chance, real_report(chance), HARMLESS)
    policy = random_policy(chance)
    policy.pop("devices", None)
    hosts = copies(report, chance.choice([1, 2, 3, 6]))
    assert fleet(hosts, "--policy", save(tmp_path, policy), code=0)["outliers"] == []


def test_identical_hosts_pass_with_every_whole_public_dump():
    reports = [run("convert", path).json for path in SHARED.glob("public-dumps/*-[0-9].*")]
    if not reports:
        pytest.skip("no public dumps")
    for report in filter(is_whole, reports):
        assert fleet(copies(report, 3), "--fail-on", "change", code=0)["outliers"] == []


def test_the_order_and_the_naming_of_inputs_change_nothing(tmp_path, chance):
    model, paths = real_report(chance), []
    for number in range(6):
        report = mutated(chance, model, ANY)
        report["host"] = chance.choice([{}, {}, {"name": f"h{chance.randrange(8)}"}])
        report["collected_at"] = f"2026-12-0{chance.randrange(1, 4)}T00:00:00Z"
        name = f"rack{number % 2}/{number // 2}/{chance.choice(['clinfo', number])}.json"
        paths.append(save(tmp_path / "hosts", report, name))
    options = "--policy", save(tmp_path, random_policy(chance)), "-f", "json"
    whole = run("fleet", tmp_path / "hosts", *options, code=ANY_VERDICT)
    for inputs in paths, [path.parent for path in paths], list(tmp_path.glob("hosts/*")):
        chance.shuffle(inputs)
        assert run("fleet", *inputs, *options, code=whole.code).out == whole.out


REQUIREMENTS = """type=gpu type=cpu cl_khr_fp64 !cl_khr_fp16 name!~T4 available probe_kernel
    max_compute_units>=8 max_mem_alloc_size>=4GiB host.kernel>=6.8 label.pool!=old""".split()


def test_adding_a_requirement_never_makes_a_check_pass(tmp_path, chance):
    report = mutated(chance, real_report(chance), ANY + FAILURES)
    options = ["check", save(tmp_path, report), "--policy", save(tmp_path, random_policy(chance))]
    options += ["--count", chance.choice([1, 1, 2, "all"])]
    codes = [run(*options, code=(0, 1, 3)).code]
    for requirement in chance.sample(REQUIREMENTS, 4):
        options += ["--require", requirement]
        codes.append(run(*options, code=(0, 1, 3)).code)
    assert codes == sorted(codes, key=[0, 3, 1].index)


def test_where_times_settle_the_order_that_of_the_inputs_does_not_matter(tmp_path, chance):
    model, reports = real_report(chance), []
    for number in range(6):
        report = mutated(chance, model, ANY + FAILURES)
        report["host"] = {"name": f"h{number % 2}", "kernel": chance.choice(["5.4.0", "6.8.0"])}
        reports.append(report | {"collected_at": f"2026-12-0{number + 1}T00:00:00Z"})
    baseline = save(tmp_path, model)
    commands = [
        ["fleet", "-f", "json", "--require", chance.choice(REQUIREMENTS)],
        ["fleet", "-f", "json", "--baseline", baseline],
        ["history", "-f", "json"],
        ["export", "-f", "prometheus"],
    ]
    paths = [save(tmp_path, report) for report in reports]
    for command in commands:
        first = run(*command, *paths, code=(0, 1, 3))
        chance.shuffle(paths), chance.shuffle(reports)
        assert run(*command, *paths, code=first.code).out == first.out
        run(*command, "-", stdin="".join(map(json.dumps, reports)), code=first.code)


def test_reports_of_one_time_give_one_verdict_in_any_order(chance):
    model = real_report(chance) | {"collected_at": "2026-12-01T00:00:00Z"}
    reports = [
        chance.choice([model, mutated(chance, model, ANY + FAILURES)])
        | {"host": {"name": "h", "kernel": kernel}}
        for kernel in ("5.4.0", "6.8.0")
    ]
    options = "fleet", "-", "--require", "host.kernel>=6.8"
    first = run(*options, stdin="".join(map(json.dumps, reports)), code=(1, 3))
    run(*options, stdin="".join(map(json.dumps, reports[::-1])), code=first.code)


def test_new_version_strings_are_no_regression(tmp_path, chance):
    old = mutated(chance, real_report(chance), HARMLESS)
    assert found(diff(tmp_path, old, with_other_versions(chance, old), code=0)) == []
    hosts = [with_other_versions(chance, report) for report in copies(old, 3)]
    assert fleet(hosts, code=0)["failing_hosts"] == 0


def test_every_command_counts_the_same_cards(tmp_path, chance):
    report = mutated(chance, real_report(chance), HARMLESS)
    folder = folder_of(tmp_path, [report])
    path = folder / "0.json"
    cards = run("check", path, "--count", 1, "-f", "json", code=(0, 1)).json["matched"]
    by_fleet = run("fleet", folder, "-f", "json").json
    labels = run("export", path, "-f", "nfd").out
    assert {
        "show": int(re.search(r": (\d+) device", run("show", path).out)[1]),
        "rows": len(run("export", path, "-f", "ndjson").out.splitlines()),
        "metrics": run("export", path, "-f", "prometheus").out.count("\nclreport_device_info"),
        "labels": sum(map(int, re.findall(r"\.count=(\d+)", labels))),
        "fleet": by_fleet["devices"],
        "models": sum(model["devices"] for model in by_fleet["models"]),
    } == dict.fromkeys(["show", "rows", "metrics", "labels", "fleet", "models"], cards)
