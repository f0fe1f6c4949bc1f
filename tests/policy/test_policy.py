"""The policy file."""

import json

import pytest
import yaml
from support.program import run, validated
from support.reports import (
    break_driver,
    diff,
    drop_extension,
    drop_fp64,
    found,
    properties,
    recorded,
    save,
    with_gpus,
)


@pytest.fixture
def judge(tmp_path):
    def judge(policy, old, new, *options, code):
        path = save(tmp_path, yaml.safe_dump(validated(policy, "policy")))
        return diff(tmp_path, old, new, "--policy", path, *options, code=code)

    return judge


def weaker():
    report = with_gpus(2)
    drop_fp64(properties(report, 1))
    return report


def slower():
    report = recorded()
    properties(report).update(
        max_compute_units=120, max_clock_frequency={"value": 1900, "unit": "MHz"}
    )
    return report


@pytest.mark.parametrize(
    "selector, matches",
    [
        ({"rule": "extension-lost"}, True),
        ({"rule": "limit-reduced"}, False),
        ({"property": "CL_DEVICE_EXTENSIONS", "item": "cl_khr_fp*"}, True),
        ({"property": "extensions", "item": "cl_khr_fp16"}, False),
        ({"device": "h100"}, True),
        ({"device": "0000:02:00.0"}, True),
        ({"device": "0000:01:00.0"}, False),
        ({"device": "00000000-1111-2222-3333-000000000001"}, True),
        ({"device": "00000000-1111-2222-3333-000000000000"}, False),
        ({"rule": "extension-lost", "device": "H200"}, False),
    ],
)
def test_an_acceptance_matches_by_each_field(judge, selector, matches):
    result = judge(
        {"accept": [selector | {"reason": "known"}]}, with_gpus(2), weaker(), code=not matches
    )
    (finding,) = result["findings"]
    assert finding.get("accepted") == ({"reason": "known"} if matches else None)
    assert (
        result["accepted"],
        result["summary"]["regression"],
        len(result["unused_acceptances"]),
    ) == (matches, not matches, not matches)


def test_acceptances_are_shown_and_expire(tmp_path):
    paths = save(tmp_path, with_gpus(2)), save(tmp_path, weaker())
    policy = (
        "accept:\n  - {item: cl_khr_fp64, reason: ticket 12, expires: %s}\n"
        "  - {item: other, reason: stale}\n"
    )
    text = run("diff", *paths, "--policy", "-", stdin=policy % "2999-01-01").out
    assert (
        "accepted     cl_khr_fp64 is gone" in text
        and "regression accepted until 2999-01-01: ticket 12" in text
    )
    assert "Unused acceptance in line 3 of the policy: stale" in text
    text = run(
        "diff",
        *paths,
        "--policy",
        "-",
        stdin=policy % "2020-01-01",
        env={"SOURCE_DATE_EPOCH": "0"},
        code=1,
    ).out
    assert "Expired acceptance in line 2" in text


@pytest.mark.parametrize("tolerance, code", [("10%", 0), ("9%", 1), (12, 0), (11, 1)])
def test_tolerances(judge, tolerance, code):
    judge({"tolerances": {"max_compute_units": tolerance}}, recorded(), slower(), code=code)


def test_the_default_tolerance_can_be_tightened(judge):
    new = recorded()
    properties(new)["global_mem_size"]["value"] -= 4
    judge({"tolerances": {"global_mem_size": 0}}, recorded(), new, code=1)


def test_severities_and_the_failing_level(judge):
    policy = {"severities": [{"property": "max_compute_units", "severity": "info"}]}
    assert found(judge(policy, recorded(), slower(), code=0)) == [
        ("performance-reduced", "max_clock_frequency")
    ]
    judge(policy | {"fail_on": "warning"}, recorded(), slower(), code=1)
    judge(policy | {"fail_on": "warning"}, recorded(), slower(), "--fail-on", "regression", code=0)
    judge(
        policy | {"fail_on": "warning", "tolerances": {"max_clock_frequency": "0.1GHz"}},
        recorded(),
        slower(),
        code=0,
    )


def test_only_some_devices_matter(judge):
    old, new = recorded(), recorded()
    old["platforms"] += recorded("pocl-3.1")["platforms"]
    old["drivers"] += recorded("pocl-3.1")["drivers"]
    new["drivers"] += break_driver(recorded("pocl-3.1"), "load_failed")["drivers"]
    judge({}, old, new, code=1)
    judge({"devices": "type=gpu"}, old, new, code=0)
    judge({"devices": ["type=gpu"]}, old, slower(), code=1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
@pytest.mark.parametrize("dump", [json.dumps, yaml.safe_dump])
def test_requirements_and_count(tmp_path, dump, encoding):
    policy = save(
        tmp_path,
        dump({"require": ["cl_khr_fp64", "!cl_khr_fp16"], "count": 2})
        .replace("\n", "\r\n")
        .encode(encoding),
    )
    run("check", save(tmp_path, with_gpus(2)), "--policy", policy)
    run("check", save(tmp_path, with_gpus(2)), "--policy", policy, "--require", "type=cpu", code=1)
    run("check", save(tmp_path, weaker()), "--policy", policy, code=1)
    run("check", save(tmp_path, weaker()), "--policy", policy, "--count", 1)


@pytest.mark.parametrize(
    "text, message",
    [
        ("count: 1\nrequires: [a]\n", ":2:1: unknown key 'requires'; did you mean 'require'?"),
        ('{"count": 1,\n "acept": []}', ":2:2: unknown key 'acept'"),
        ("accept:\n- item: a\n  reson: b\n", ":3:3: unknown key 'reson'"),
        ("accept:\n- item: a\n", ":2:3: 'reason' is missing"),
        ("accept:\n- item: a\n  reason: ' '\n", ":3:3: reason: expected some text"),
        ("accept:\n- reason: all\n", ":2:3: this would match every finding"),
        (
            "accept:\n- {item: a, reason: b, expires: 2027-02-30}\n",
            ":2:24: expires: expected a date",
        ),
        (
            "accept:\n- {rule: limit-reduce, reason: b}\n",
            ":2:4: unknown rule 'limit-reduce'; did you mean 'limit-reduced'?",
        ),
        ("require:\n- imag_support\n", ":2:3: requirement 'imag_support': unknown property"),
        ("require:\n- !cl_khr_fp16\n", ":2:3: in YAML a '!' starts a tag"),
        ("require:\n- ! image_support\n", ":2:3: in YAML a '!' starts a tag"),
        ("require:\n- !image_support = true\n", ":2:3: in YAML a '!' starts a tag"),
        ("tolerances:\n  name: 1%\n", ":2:3: name is not a number"),
        (
            "tolerances:\n  global_mem_size: 0.05\n",
            ":2:3: global_mem_size: expected a share with its sign",
        ),
        ("count: 0\n", ":1:1: count: expected a number of devices"),
        ("schema_version: '2.0'\n", ":1:1: format version 2.0 is newer"),
        ("", ": not a policy"),
    ],
)
def test_a_bad_policy_is_refused_with_its_line(tmp_path, text, message):
    path = save(tmp_path, text)
    assert (
        f"{path}{message}" in run("check", save(tmp_path, recorded()), "--policy", path, code=2).err
    )


def test_a_filter_that_fits_nothing_does_not_pass(tmp_path):
    policy, report = save(tmp_path, "devices: name~H1OO"), save(tmp_path, recorded())
    assert "fits no device" in run("diff", report, report, "--policy", policy, code=2).err


def test_a_cause_does_not_swallow_what_the_policy_ranks_above_it(judge):
    new = recorded()
    properties(new)["image_support"] = False
    drop_extension(properties(new), "cl_khr_3d_image_writes")
    severities = [{"property": "image_support", "severity": "info"}]
    assert found(judge({"severities": severities}, recorded(), new, code=0)) == []
    severities.append({"item": "cl_khr_3d_image_writes", "severity": "regression"})
    assert found(judge({"severities": severities}, recorded(), new, code=1)) == [
        ("extension-lost", "cl_khr_3d_image_writes")
    ]


@pytest.mark.parametrize("level, code", [("regression", 0), ("warning", 1)])
def test_check_obeys_fail_on(tmp_path, level, code):
    report = recorded()
    report["drivers"].append(break_driver(recorded())["drivers"][0] | {"library": "libother.so"})
    milder = {"severities": [{"rule": "driver-failed", "severity": "warning"}]}
    policy = save(tmp_path, {"require": "cl_khr_fp64", "fail_on": level} | milder)
    assert "libother.so" in run("check", save(tmp_path, report), "--policy", policy, code=code).out


@pytest.mark.parametrize(
    "text, cause",
    [
        ("count: 1\nrequire:\n\t- cl_khr_fp64\n", "spaces, not tabs"),
        ("count: 1\naccept:\n  - rule:\u00a0device-lost\n    reason: Sold\n", "no-break space"),
        ("My policy\n\n~~~\ncount 1\n~~~\n", "Markdown fence"),
        ("```yaml\ncount: 1\n```\n", "Markdown fence"),
        ("# a\ttab\n\ncount: 1\nrequire: a: b\n", "not allowed in this context\n"),
    ],
)
def test_what_an_editor_slipped_in_is_named(tmp_path, text, cause):
    report = save(tmp_path, recorded("nvidia-h100"))
    policy = save(tmp_path, text, "policy.yaml")
    assert cause in run("check", report, "--policy", policy, code=2).err
