"""No host vanishes, and no report is set aside without a word."""

import itertools
import json

import pytest
from support.fleets import fleet_of, gaps, healthy
from support.program import RECORDINGS, run
from support.reports import drop_fp64, properties, recorded, save, with_gpus


def hosts_in(*inputs, **options):
    rows = run("export", *inputs, "-f", "ndjson", **options).out.splitlines()
    return sorted(json.loads(row)["host"] for row in rows)


def dumps(folder, **recordings):
    for host, name in recordings.items():
        save(folder / host, (RECORDINGS / name / "clinfo.txt").read_text(), "clinfo.txt")
    return folder


@pytest.mark.parametrize(
    "inputs", [".", "a b", "b/ ./a/", "a/clinfo.txt b/../b/clinfo.txt", "../hosts", "a ../hosts/b"]
)
def test_a_host_s_name_does_not_depend_on_how_its_file_was_reached(tmp_path, inputs):
    hosts = dumps(tmp_path / "hosts", a="none", b="nvidia-h100")
    assert hosts_in(*inputs.split(), cwd=hosts) == ["a/clinfo", "b/clinfo"]
    policy = save(tmp_path, {"require": "type=gpu"})
    result = fleet_of(*inputs.split(), "--policy", policy, cwd=hosts, code=1)
    assert [failure["host"] for failure in result["policy_failures"]] == ["a/clinfo"]


@pytest.mark.parametrize(
    "path, host",
    [
        ("a/clinfo.txt", "a/clinfo"),
        ("a/logs/clinfo-raw.log", "a/logs/clinfo-raw"),
        ("a/2026-12-01/report.txt", "a/2026-12-01/report"),
        ("a/2026-12-01.txt", "a/2026-12-01"),
        ("a/gpu_clinfo.txt", "a/gpu_clinfo"),
        ("a/gpu.txt", "a/gpu"),
        ("a/gpu-017.txt", "gpu-017"),
        ("a/clinfo-gpu017.txt", "clinfo-gpu017"),
        ("a/10.0.0.5.txt", "10.0.0.5"),
    ],
)
def test_a_file_whose_name_is_no_host_s_keeps_its_folder(tmp_path, path, host):
    file = save(tmp_path, (RECORDINGS / "nvidia-h100/clinfo.txt").read_text(), path)
    assert hosts_in(file) == hosts_in(file.name, cwd=file.parent) == [host]


@pytest.mark.parametrize("pipe", ["-", "/dev/stdin", "/dev/fd/0"])
def test_a_database_takes_no_nameless_report_from_a_stream(pipe):
    dump = (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()
    refusal = run("export", pipe, "-f", "sql", stdin=dump, code=2)
    assert "give --host" in refusal.err and refusal.out == ""
    assert "'gpu-017'" in run("export", pipe, "-f", "sql", "--host", "gpu-017", stdin=dump).out


def test_numbers_in_a_folder_sort_as_numbers(tmp_path):
    names = ["pocl-7", "pocl-7.1", "pocl-7.10", "pocl-9", "pocl-10", f"pocl-{10**30}"]
    for name in names:
        save(tmp_path, recorded("pocl-7.1"), f"{name}.json")
    text = run("compare", tmp_path, "-f", "json").out
    assert sorted(names, key=lambda name: text.index(f"{name}.json")) == names


@pytest.mark.parametrize("time", [0, 1], ids=["undated", "simultaneous"])
def test_night_9_comes_before_night_10(tmp_path, time):
    later = localhost(0, time)
    drop_fp64(properties(later))
    save(tmp_path, localhost(0, time), "night9/host.json")
    save(tmp_path, later, "night10/host.json")
    for inputs in [tmp_path], sorted(tmp_path.glob("night*")), sorted(tmp_path.glob("*/*")):
        text = run("history", *inputs).out
        assert "extension-lost" in text and "extension-gained" not in text


def test_compare_says_when_a_shell_may_have_put_10_before_9(tmp_path):
    ten, nine = (save(tmp_path, recorded(), f"pocl-{n}.json") for n in (10, 9))
    assert "pocl-10.json comes before" in run("compare", ten, nine).err
    assert run("compare", nine, ten).err == ""


def test_the_machine_id_beside_its_key_is_no_other_report(tmp_path):
    report = recorded()
    report["host"]["machine_id"] = "0123456789abcdef" * 2
    private = run("convert", save(tmp_path, report)).json
    del private["host"]["machine_id"]
    run("fleet", save(tmp_path, report), save(tmp_path, private))


def localhost(serial, time):
    report = with_gpus(1, host="localhost", serial=serial)
    del report["collected_at"]
    return report | ({"collected_at": f"2026-12-0{time}T00:00:00Z"} if time else {})


@pytest.mark.parametrize("times", [(1, 1, 1), (0, 0, 0), (1, 0), (2, 2, 0)], ids=str)
def test_reports_that_differ_and_cannot_be_put_in_order(tmp_path, times):
    paths = [save(tmp_path, localhost(n, time), f"{n}.json") for n, time in enumerate(times)]
    results = [fleet_of(*order, code=3) for order in itertools.permutations(paths)]
    assert all(result == results[0] for result in results)
    named = f"localhost, in {', '.join(map(str, paths))}"
    assert gaps(results[0]) == {"latest-unknown": [named]}
    assert named in run("fleet", tmp_path, code=3).out
    assert named in run("export", tmp_path, "-f", "prometheus", code=3).err
    assert "localhost of the baseline" in run("fleet", paths[0], "--baseline", tmp_path, code=3).out


@pytest.mark.parametrize(
    "fact, requirement",
    [({"kernel": "5.4.0"}, "host.kernel>=6.8"), ({"labels": {"pool": "old"}}, "label.pool!=old")],
)
def test_reports_that_differ_only_in_a_fact_of_the_host(tmp_path, fact, requirement):
    good = localhost(0, 1)
    good["host"]["kernel"] = "6.8.0"
    paths = save(tmp_path, good), save(tmp_path, good | {"host": good["host"] | fact})
    one, other = (
        run("fleet", *order, "--require", requirement, code=(1, 3))
        for order in (paths, paths[::-1])
    )
    assert one == other


def test_a_baseline_in_which_no_host_has_a_device(tmp_path):
    login, gpu = recorded("none", "login"), recorded(host="gpu")
    save(tmp_path, login, "old/login.json"), save(tmp_path, login, "new/login.json")
    options = tmp_path / "new", "--baseline", tmp_path / "old"
    assert "nothing-compared" in gaps(fleet_of(*options, code=3))
    save(tmp_path, gpu, "old/gpu.json"), save(tmp_path, gpu, "new/gpu.json")
    fleet_of(*options, code=0)
    save(tmp_path, recorded(host="login"), "new/login.json")
    assert "nothing-compared" in gaps(fleet_of(*options, code=3))


def test_a_tie_among_older_reports_does_not_matter(tmp_path):
    for serial, time in enumerate((1, 1, 2)):
        save(tmp_path, localhost(serial, time))
    assert fleet_of(tmp_path, code=0)["superseded_reports"] == 2


def test_one_report_given_twice_is_no_dispute(tmp_path):
    path = save(tmp_path, localhost(0, 0))
    assert fleet_of(tmp_path, path, code=0)["superseded_reports"] == 1


@pytest.mark.parametrize("notation", ["text", "markdown", "html"])
def test_superseded_reports_are_counted(tmp_path, notation):
    for night, report in itertools.product(range(1, 15), healthy(2)):
        save(tmp_path, report | {"collected_at": f"2026-12-{night:02}T00:00:00Z"})
    assert "26 reports superseded" in run("fleet", tmp_path, "-f", notation).out
    assert "26 reports superseded" in run("export", tmp_path, "-f", "prometheus").err


@pytest.mark.parametrize("anonymous", ["old", "new"])
def test_an_anonymous_report_goes_with_the_file_of_its_name(tmp_path, anonymous):
    for side, (number, report) in itertools.product(("old", "new"), enumerate(healthy(3))):
        if side == "new" and number == 1:
            report["platforms"][0]["devices"].pop()
        save(
            tmp_path / side, report | ({"host": {}} if side == anonymous else {}), f"{number}.json"
        )
    result = fleet_of(tmp_path / "new", "--baseline", tmp_path / "old", code=1)
    assert (result["missing_hosts"], result["new_hosts"], result["failing_hosts"]) == ([], [], 1)


def test_two_named_hosts_are_not_paired_by_their_file(tmp_path):
    for side, report in zip(("old", "new"), healthy(2)):
        save(tmp_path / side, report, "node.json")
    result = fleet_of(tmp_path / "new", "--baseline", tmp_path / "old", code=1)
    assert (result["missing_hosts"], result["new_hosts"]) == (["h0"], ["h1"])


def test_a_dump_keeps_its_baseline_when_a_namesake_joins(tmp_path):
    old = dumps(tmp_path / "old", a="nvidia-h100")
    new = dumps(tmp_path / "new", a="nvidia-h100", b="pocl-3.1")
    result = fleet_of(new, "--baseline", old, code=0)
    assert (result["missing_hosts"], result["new_hosts"]) == ([], ["b/clinfo"])
