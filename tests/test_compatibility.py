"""What release 0.1.0 wrote, frozen. These files never change; every release reads them whole."""

import json

import pytest
import yaml
from support.program import DATA, run, validated
from support.reports import diff, drop_extension, drop_fp64, found, properties, set_bytes

FROZEN = DATA / "format-1.0"


@pytest.mark.parametrize("name", ["h100.json", "mixed.yaml"])
def test_a_report_is_read_whole(name):
    stored = validated(yaml.safe_load((FROZEN / name).read_text()))
    assert run("convert", FROZEN / name).json == stored


def test_a_policy_keeps_its_meaning(tmp_path):
    policy, old = FROZEN / "policy.yaml", FROZEN / "h100.json"
    validated(json.loads(json.dumps(yaml.safe_load(policy.read_text()), default=str)), "policy")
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


def test_released_columns_keep_their_place():
    released = (FROZEN / "columns.csv").read_text().strip()
    assert run("export", FROZEN / "h100.json", "-f", "csv").out.startswith(released)


def test_released_rule_names_stay():
    names = run("schema", "diff").json["$defs"]["finding"]["properties"]["rule"]["enum"]
    assert set((FROZEN / "rules.txt").read_text().split()) <= set(names)
