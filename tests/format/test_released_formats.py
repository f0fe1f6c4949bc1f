"""What each release wrote, frozen. These files never change; every release reads them whole."""

import json

import pytest
import yaml
from support.program import DATA, FROZEN, run, validated
from support.reports import diff, drop_extension, drop_fp64, found, properties, save, set_bytes

each_format = pytest.mark.parametrize("frozen", FROZEN, ids=lambda folder: folder.name)


@each_format
@pytest.mark.parametrize("name", ["h100.json", "mixed.yaml"])
def test_a_report_is_read_whole(frozen, name):
    stored = validated(yaml.safe_load((frozen / name).read_text()))
    assert run("convert", frozen / name).json == stored


@each_format
def test_a_policy_fits_the_schema(frozen):
    policy = yaml.safe_load((frozen / "policy.yaml").read_text())
    validated(json.loads(json.dumps(policy, default=str)), "policy")


def test_a_policy_of_1_0_keeps_its_meaning(tmp_path):
    policy, old = DATA / "format-1.0/policy.yaml", DATA / "format-1.0/h100.json"
    result = run("check", old, "--policy", policy, "-f", "json").json
    assert [r["status"] for r in result["devices"][0]["results"]] == ["met"] * 6

    new = json.loads(old.read_text())
    values = properties(new)
    drop_extension(values, "cl_khr_gl_event")
    set_bytes(values, "global_mem_size", values["global_mem_size"]["value"] * 96 // 100)
    values.update(max_samplers=1, max_clock_frequency={"value": 1880, "unit": "MHz"})
    assert diff(tmp_path, old, new, "--policy", policy, code=0)["accepted"] == 1
    drop_fp64(values)
    assert found(diff(tmp_path, old, new, "--policy", policy, code=1))[0] == (
        "extension-lost",
        "cl_khr_fp64",
    )
    new = json.loads(old.read_text())
    properties(new)["warp_size_nv"] = 64
    diff(tmp_path, old, new, "--policy", policy, code=1)


def test_the_requirements_of_1_1_keep_their_meaning(tmp_path):
    policy = "--policy", DATA / "format-1.1/policy.yaml"
    report = json.loads((DATA / "format-1.1/h100.json").read_text())
    result = run("check", save(tmp_path, report), *policy, "-f", "json").json
    assert [r["status"] for r in result["devices"][0]["results"]] == ["met"] * 6
    properties(report)["name"] = "NVIDIA T4"
    assert "name~H100" in run("check", save(tmp_path, report), *policy, code=1).out


@pytest.mark.parametrize(
    "host, change, code",
    [
        ("gpu-01", {"max_samplers": 8}, 0),
        ("gpu-01", {"max_samplers": 7}, 1),
        ("gpu-11", {"max_samplers": 8}, 1),
        ("gpu-11", {"max_clock_frequency": {"value": 1600, "unit": "MHz"}}, 0),
        ("gpu-11", {"max_clock_frequency": {"value": 1500, "unit": "MHz"}}, 1),
    ],
)
def test_the_bounds_of_1_1_keep_their_meaning(tmp_path, host, change, code):
    old = DATA / "format-1.1/h100.json"
    new = json.loads(old.read_text())
    new["host"]["name"] = host
    properties(new).update(change)
    options = "--policy", old.with_name("policy.yaml"), "--fail-on", "warning"
    diff(tmp_path, old, new, *options, code=code)


def test_an_acceptance_of_1_1_covers_only_the_related_findings_that_it_names(tmp_path):
    old = DATA / "format-1.1/h100.json"
    new = json.loads(old.read_text())
    drop_fp64(properties(new))
    policy = "--policy", old.with_name("policy.yaml")
    assert diff(tmp_path, old, new, *policy, code=1)["accepted"] == 0
    new = json.loads(old.read_text())
    drop_extension(properties(new), "cl_khr_fp64")
    assert diff(tmp_path, old, new, *policy, code=0)["accepted"] == 1


@each_format
def test_released_columns_keep_their_place(frozen):
    released = (frozen / "columns.csv").read_text().strip()
    assert run("export", frozen / "h100.json", "-f", "csv").out.startswith(released)


@each_format
def test_released_rule_names_stay(frozen):
    names = run("schema", "diff").json["$defs"]["finding"]["properties"]["rule"]["enum"]
    assert set((frozen / "rules.txt").read_text().split()) <= set(names)
