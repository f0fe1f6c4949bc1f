"""diff as a job's one command: --check, --fail-on never and --update."""

import json
import re

import pytest
import yaml
from support import mock
from support.program import RECORDINGS, run
from support.reports import (
    break_driver,
    diff,
    drop_fp64,
    found,
    properties,
    recorded,
    save,
    with_build,
)

NEVER = ["--fail-on", "never"]
LOG = "blur.cl:1:1: error: no"


def without_fp64():
    report = recorded()
    drop_fp64(properties(report))
    return report


@pytest.mark.parametrize(
    "new, required, options, code",
    [
        (recorded, "type=gpu", [], 0),
        (recorded, "type=cpu", [], 1),
        (without_fp64, "type=gpu", [], 1),
        (without_fp64, "type=gpu", NEVER, 0),
        (without_fp64, "cl_khr_fp64", NEVER, 1),
    ],
)
def test_one_verdict(tmp_path, new, required, options, code):
    policy = save(tmp_path, f"require: {required}", "policy.yaml")
    result = diff(tmp_path, recorded(), new(), "--policy", policy, "--check", *options, code=code)
    alone = run("check", save(tmp_path, new()), "--policy", policy, "-f", "json", code=(0, 1)).json
    assert result["check"] == {k: v for k, v in alone.items() if not k.startswith("schema")}
    assert "requirements-unjudged" not in [gap["kind"] for gap in result["gaps"]]


def test_never_shows_findings_and_keeps_gaps(tmp_path):
    assert found(diff(tmp_path, recorded(), without_fp64(), *NEVER, code=0)) == [
        ("extension-lost", "cl_khr_fp64")
    ]
    diff(tmp_path, recorded(), break_driver(recorded()), *NEVER, code=3)
    diff(tmp_path, recorded(), break_driver(recorded()), *NEVER, "--check", code=1)


@pytest.mark.parametrize("command", ["check", "doctor"])
def test_never_in_a_policy_does_not_turn_a_health_check_off(tmp_path, command):
    policy = save(tmp_path, "fail_on: never", "policy.yaml")
    run(command, save(tmp_path, break_driver(recorded())), "--policy", policy, code=1)


@pytest.mark.parametrize(
    "policy, code",
    [
        ("require: host.name={host}", 0),
        ("require: host.name=other", 1),
        ("require: uuid={uuid}", 0),
        ("groups: [{{hosts: host.name={host}, require: type=cpu}}]", 1),
        ("groups: [{{hosts: host.name=other, require: type=cpu}}]", 0),
    ],
)
def test_check_knows_what_an_anonymous_baseline_leaves_out(tmp_path, policy, code):
    env, baseline = mock.install(tmp_path), tmp_path / "baseline.json"
    report = run(env=env).json
    text = policy.format(host=report["host"]["name"], uuid=properties(report)["uuid"])
    options = ["--policy", save(tmp_path, text, "policy.yaml")]
    run("--anonymous", "-o", baseline, env=env)
    run("check", *options, env=env, code=code)
    run("diff", baseline, "--check", *options, "--save", tmp_path / "new.json", env=env, code=code)
    assert properties(report)["uuid"] not in (tmp_path / "new.json").read_text()


def test_check_keeps_unsorted_devices_apart_beside_an_anonymous_baseline(tmp_path):
    new = recorded("pocl-6.0")
    new["platforms"] += recorded()["platforms"] + recorded("oclgrind")["platforms"]
    policy = save(tmp_path, f"devices: uuid={properties(recorded())['uuid']}", "policy.yaml")
    options = [save(tmp_path, new), "--policy", policy, "-f", "json"]
    check = run("diff", tmp_path / "baseline.json", *options, "--update", "--check").json["check"]
    alone = run("check", *options).json
    assert (check["devices"], check["gaps"]) == (alone["devices"], alone["gaps"]) and alone["gaps"]


def test_the_output_beside_an_anonymous_baseline_is_anonymous(tmp_path):
    new = recorded("pocl-6.0", host="gpu-secret")
    properties(new)["uuid"] = "11112222-3333-4444-5555-666677778888"
    policy = save(tmp_path, "groups: [{hosts: host.name~gpu-, require: type=cpu}]", "policy.yaml")
    options = ["--update", "--check", "--policy", policy, "-f", "json"]
    result = run("diff", tmp_path / "baseline.json", save(tmp_path, new), *options)
    assert result.json["check"]["group"] and not re.search("secret|11112222", result.out)


def test_no_acceptance_is_promised_for_a_requirement(tmp_path):
    report = save(tmp_path, recorded())
    options = ["--check", "--require", "type=cpu", "-f", "policy", "--reason", "x"]
    assert "will still fail" in run("diff", report, report, *options, code=1).err


@pytest.mark.parametrize(
    "report, code, ending",
    [
        (lambda: with_build(recorded()), 0, ", and 1 build passed"),
        (lambda: with_build(recorded(), log=LOG), 1, ", but a build failed"),
    ],
)
def test_the_verdict_says_how_the_builds_went(tmp_path, report, code, ending):
    assert run("check", save(tmp_path, report()), code=code).out.endswith(ending + "\n")


@pytest.mark.parametrize("options", [[], NEVER])
@pytest.mark.parametrize("old_log", [None, LOG])
def test_a_failed_build_is_one_finding_and_can_be_accepted(tmp_path, old_log, options):
    old, new = (save(tmp_path, with_build(recorded(), log=log)) for log in (old_log, LOG))
    command = ["diff", old, new, "--check", *options]
    assert run(*command, code=1).out.count("[kernel-failed]") == 1
    policy = tmp_path / "policy.yaml"
    for text in "", "count: 1\n":
        policy.write_text(text)
        run(*command, "-f", "policy", "--reason", "Known", "-o", policy, code=1)
        assert run(*command, "--policy", policy).out.count("[kernel-failed]") == 1


def test_a_file_that_builds_on_neither_side_is_mentioned(tmp_path):
    broken = save(tmp_path, with_build(recorded(), log=LOG))
    assert "only with --check: that every file builds" in run("diff", broken, broken).out


@pytest.mark.parametrize("asked", [["--require", "type=cpu"], ["--count", "2"]])
def test_an_unmet_requirement_is_the_first_annotation(tmp_path, asked):
    old = recorded()
    for key, value in properties(old).items():
        if key.startswith("max_") and isinstance(value, int):
            properties(old)[key] += 1
    paths = save(tmp_path, old), save(tmp_path, recorded())
    text = run("diff", *paths, "--check", *asked, "-f", "github", code=1).out
    errors = re.findall("^::error title=clreport ?(.*?)::", text, re.M)
    assert len(errors) == 10 and errors[0] in ("type=cpu", "count") and "more are in" in text


def test_check_collects_once(tmp_path):
    env = mock.install(tmp_path, "mock", "load print")
    baseline = tmp_path / "baseline.json"
    once = run("-o", baseline, env=env).err
    assert once and run("diff", baseline, "--check", env=env).err == once


def test_a_passing_diff_says_that_its_gains_are_not_guarded(tmp_path):
    old, new = save(tmp_path, without_fp64()), save(tmp_path, recorded())
    assert "not guarded until diff --update" in diff(tmp_path, old, new, code=0)["hints"][0]
    assert diff(tmp_path, old, new, "--update", code=0)["hints"] == []
    assert diff(tmp_path, old, new, code=0)["findings"] == []
    diff(tmp_path, old, without_fp64(), code=1)


@pytest.mark.parametrize("name", ["baseline.json", "baseline.yaml"])
@pytest.mark.parametrize(
    "options",
    [[], ["--anonymous", "--reproducible"], ["--deep", "--label", "kind=gpu"], ["--together"]],
    ids=" ".join,
)
def test_update_gives_what_the_first_command_would_now(tmp_path, name, options):
    baseline = tmp_path / name
    env = mock.install(tmp_path) | {"SOURCE_DATE_EPOCH": "1"}
    run(*options, "-o", baseline, env=env)
    mock.install(tmp_path, device={mock.COMPUTE_UNITS: mock.u32(8)})
    assert "max_compute_units fell" in run("diff", baseline, "--update", env=env).out
    run(*options, "-o", tmp_path / f"now-{name}", env=env)
    assert baseline.read_text() == (tmp_path / f"now-{name}").read_text()


def test_update_keeps_figures(tmp_path):
    env, baseline = mock.install(tmp_path), tmp_path / "baseline.json"
    run("--measure", "-o", baseline, env=env)
    run("diff", baseline, "--update", env=env)
    assert "measured_fp32" in baseline.read_text()


def test_the_first_baseline_is_anonymous_and_reproducible(tmp_path):
    env, baseline = mock.install(tmp_path), tmp_path / "baseline.json"
    policy = save(tmp_path, "require: probe_kernel", "policy.yaml")
    text = run("diff", baseline, "--update", "--policy", policy, env=env).out
    assert "there was no baseline" in text and "paired" not in text
    assert baseline.read_text() == run("--deep", "--anonymous", "--reproducible", env=env).out


def test_a_saved_report_becomes_as_anonymous_as_the_baseline(tmp_path):
    baseline, new = tmp_path / "baseline.yaml", save(tmp_path, recorded(host="secret-host"))
    for _ in range(2):
        run("diff", baseline, new, "--update")
        stored = yaml.safe_load(baseline.read_text())
        assert "collected_at" not in stored and "uuid" not in properties(stored)
        assert "secret-host" not in baseline.read_text()


@pytest.mark.parametrize(
    "old, new, options, code, reason",
    [
        (recorded, lambda: break_driver(recorded()), [], 3, "is incomplete"),
        (recorded, lambda: recorded() | {"platforms": []}, [], 3, "has no device"),
        (lambda: with_build(recorded()), recorded, [], 3, "results of --kernel"),
        (lambda: with_build(recorded()), lambda: recorded("pocl-6.0"), [], 3, "results of --"),
        (recorded, recorded, ["--deep"], 3, "is incomplete"),
        (recorded, without_fp64, ["--check", "--require", "cl_khr_fp64"], 1, "fails the check"),
    ],
)
def test_an_unfit_report_leaves_the_baseline_alone(tmp_path, old, new, options, code, reason):
    baseline = save(tmp_path, old())
    result = diff(tmp_path, baseline, new(), "--update", *options, code=code)
    assert result["gaps"][0]["kind"] == "baseline-kept" and reason in result["gaps"][0]["items"][0]
    assert json.loads(baseline.read_text()) == old()


def test_update_keeps_the_labels_that_a_saved_report_lacks(tmp_path):
    old, new = recorded(), recorded()
    old["host"]["labels"], new["host"]["labels"] = {"kind": "gpu", "rack": "1"}, {"rack": "2"}
    baseline = save(tmp_path, old)
    diff(tmp_path, baseline, new, "--update", "--check", "--require", "label.kind=gpu", code=1)
    policy = save(tmp_path, "groups: [{hosts: label.kind=gpu, count: 2}]", "policy.yaml")
    result = diff(tmp_path, baseline, new, "--update", "--check", "--policy", policy, code=3)
    assert result["gaps"][0]["items"] == ["the check cannot tell"]
    diff(tmp_path, baseline, new, "--update", code=0)
    assert json.loads(baseline.read_text())["host"]["labels"] == {"kind": "gpu", "rack": "2"}


def test_update_drops_a_build_only_under_a_policy_s_kernels(tmp_path):
    for name in "a", "b":
        save(tmp_path, "kernel void k() { }", f"{name}.cl")
    save(tmp_path, "kernels: a.cl", "policy.yaml")
    update, place = ["diff", "old.json", "--update"], {
        "env": mock.install(tmp_path),
        "cwd": tmp_path,
    }
    run(*update, "--kernel", "*.cl", **place)
    text = run(*update, "--kernel", "a.cl", **place, code=3).out
    assert "The baseline is not renewed, as it has results of --kernel" in text
    run(*update, "--policy", "policy.yaml", **place)
    assert "b.cl" not in (tmp_path / "old.json").read_text()


def test_an_empty_baseline_can_be_renewed(tmp_path):
    baseline = save(tmp_path, recorded() | {"platforms": []})
    diff(tmp_path, baseline, recorded(), "--update", code=0)
    assert json.loads(baseline.read_text())["platforms"]


def test_update_loses_no_dump_and_no_comment(tmp_path):
    dump = RECORDINGS / "nvidia-h100/clinfo.txt"
    commented = "# From the rack in room 4\n" + run("convert", dump, "-f", "yaml").out
    for text, why in (dump.read_text(), "all of a dump"), (commented, "comment would be lost"):
        baseline = save(tmp_path, text, "baseline.yaml")
        assert why in run("diff", baseline, dump, "--update", code=2).err
        assert baseline.read_text() == text


@pytest.mark.parametrize(
    "arguments, message",
    [
        (["-", "--update"], "to be a JSON or YAML file"),
        (["new.md", "--update"], "to be a JSON or YAML file"),
        (["old.json", "--update", *NEVER], "goes with neither"),
        (["old.json", "--update", "-o", "old.json"], "would overwrite the input"),
        (["old.json", "--require", "type=gpu"], "need --check"),
    ],
)
def test_bad_usage(tmp_path, arguments, message):
    save(tmp_path, recorded(), "old.json")
    assert message in run("diff", *arguments, cwd=tmp_path, code=2).err
