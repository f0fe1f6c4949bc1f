"""What `explain` says of properties and rules."""


import json
import re

import pytest
from support.program import ROOT, run
from support.reports import recorded, save


def test_explain():
    assert run("explain", "cl_device_uuid_khr").out == run("explain", "UUID").out
    text = run("explain", "max_mem_alloc_size").out
    for fact in (
        "largest single buffer",
        "CL_DEVICE_MAX_MEM_ALLOC_SIZE (0x1010)",
        "bytes",
        "OpenCL 1.0",
        "within 1% is info",
        "limit-reduced",
    ):
        assert fact in text
    assert "OpenCL 1.2 or cl_khr_fp64" in run("explain", "double_fp_config").out
    assert "did you mean 'global_mem_size'" in run("explain", "global_memsize", code=2).err


SCHEMA = json.loads((ROOT / "schema/policy.schema.json").read_text())


@pytest.mark.parametrize("rule", SCHEMA["$defs"]["acceptance"]["properties"]["rule"]["enum"])
def test_a_rule_has_its_reason_and_an_acceptance_that_a_policy_takes(tmp_path, rule):
    text = run("explain", rule).out
    assert re.search(r"When +\w.*\.\n  Why +\w.*\.\n  Fails ", text)
    policy = save(tmp_path, text[text.index("accept:") :], "policy.yaml")
    report = save(tmp_path, recorded())
    assert "Unused acceptance in line 2" in run("diff", report, report, "--policy", policy).out
