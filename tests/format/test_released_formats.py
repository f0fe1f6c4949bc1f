"""What each release wrote, frozen. These files never change; every release reads them whole."""

import json
import shutil
from copy import deepcopy

import pytest
import yaml
from support import mock
from support.program import DATA, FROZEN, run, validated
from support.reports import (
    devices,
    diff,
    drop_extension,
    drop_fp64,
    found,
    properties,
    save,
    set_bytes,
)
from support.tables import columns_of, rows_of

V1_2 = DATA / "format-1.2"
# One machine on two nights. On the second it has a new name, less power and fewer compute units.
BEFORE, AFTER = V1_2 / "h100.json", V1_2 / "h100-later.json"
POLICY = "--policy", V1_2 / "policy.yaml"

each_format = pytest.mark.parametrize("frozen", FROZEN, ids=lambda folder: folder.name)


@pytest.mark.parametrize(
    "path",
    [folder / name for folder in FROZEN for name in ("h100.json", "mixed.yaml")] + [AFTER],
    ids=lambda path: f"{path.parent.name}/{path.name}",
)
def test_a_report_is_read_whole(path):
    stored = validated(yaml.safe_load(path.read_text()))
    assert run("convert", path).json == stored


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


@pytest.mark.parametrize("command", ["history", "check"])
def test_the_columns_of_other_commands_keep_their_place(command):
    released = (V1_2 / f"{command}-columns.csv").read_text().strip()
    assert run(command, BEFORE, AFTER, "-f", "csv").out.startswith(released)


def test_the_evidence_of_1_2_still_explains_its_cards():
    findings = run("doctor", V1_2 / "mixed.yaml", "--all", "-f", "json").json["findings"]
    cards = {f["item"]: f for f in findings if f["rule"] == "card-not-offered"}
    hidden, unbound = cards["0000:00:06.0"], cards["0000:00:08.0"]
    assert hidden["verified"] and "CUDA_VISIBLE_DEVICES" in hidden["cause"]
    assert "blacklist amdgpu" in str(unbound)


def test_the_machine_key_of_1_2_comes_from_the_same_id(tmp_path):
    report = yaml.safe_load((V1_2 / "mixed.yaml").read_text())
    key = report["host"].pop("machine_key")
    assert run("export", save(tmp_path, report), "-f", "ndjson").json["machine_key"] == key


def test_the_requirements_of_1_2_keep_their_meaning():
    def statuses(report, code):
        result = run("check", report, *POLICY, "-f", "json", code=code).json
        return [r["status"] for r in result["devices"][0]["results"]]

    assert statuses(BEFORE, 0) == ["met"] * 4
    assert statuses(AFTER, 1) == ["met", "unmet", "met", "met"]


def test_the_kernels_of_1_2_keep_their_names_and_digests(tmp_path):
    def builds(report):
        return devices(report)[0]["deep"]["properties"]["user_kernels"]

    now = run(*POLICY, env=mock.install(tmp_path), cwd=V1_2).json
    assert builds(now) == builds(json.loads(BEFORE.read_text()))

    copy = shutil.copytree(V1_2, tmp_path / "copy")
    run("check", BEFORE, "--policy", copy / "policy.yaml")
    save(copy, "#define REAL half\n", "kernels/include/real.h")
    run("check", BEFORE, "--policy", copy / "policy.yaml", code=3)


def test_a_policy_of_1_2_retires_hosts():
    result = run("fleet", AFTER, V1_2 / "mixed.yaml", *POLICY, "-f", "json", code=1).json
    assert result["retired_hosts"] == ["old-3"]


def test_a_policy_of_1_2_never_fails_on_a_finding(tmp_path):
    assert ("limit-reduced", "max_compute_units") in found(
        diff(tmp_path, BEFORE, AFTER, *POLICY, code=0)
    )


@pytest.mark.parametrize(
    "is_processor, units, share, code",
    [
        (False, 120, 0.21, 0),
        (False, 114, 0.21, 1),
        (False, 120, 0.19, 1),
        (True, 2, 0.25, 0),
    ],
)
def test_the_bounds_of_1_2_keep_their_meaning(tmp_path, is_processor, units, share, code):
    old = json.loads(BEFORE.read_text())
    if is_processor:
        properties(old)["type"] = {"raw": 2, "flags": ["CL_DEVICE_TYPE_CPU"]}
    new = deepcopy(old)
    values = properties(new)
    values["max_compute_units"] = units
    set_bytes(values, "max_mem_alloc_size", int(values["global_mem_size"]["value"] * share))
    diff(tmp_path, old, new, *POLICY, "--fail-on", "regression", code=code)


@pytest.mark.slow
@pytest.mark.xdist_group("postgresql")
def test_a_database_of_1_2_keeps_every_row_of_its_tables_and_views(database):
    for name in "database.sql", "database-later.sql":
        database.load((V1_2 / name).read_text())
    columns = columns_of(database)
    frozen = rows_of(database, columns)
    assert all(frozen.values()) and {"events", "hosts", "retired_hosts"} <= set(columns)
    assert database.query("SELECT host, status, renamed_to FROM hosts ORDER BY host") == [
        ["gpu-01", "renamed", "gpu-02"],
        ["gpu-02", "active", None],
        ["old-3", "retired", None],
    ]

    reports = BEFORE.name, AFTER.name
    database.load(run("export", "-f", "sql", *reports, "mixed.yaml", *POLICY, cwd=V1_2).out)
    database.load(run("history", "-f", "sql", *reports, cwd=V1_2).out)
    assert rows_of(database, columns) == frozen
