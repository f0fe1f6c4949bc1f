"""A diff as people read it, `--save`, and `explain` for extensions."""

import copy
import re
from xml.etree import ElementTree

import pytest
import yaml
from support.program import DRIVERS, RECORDINGS, SHARED, run, validated
from support.reports import (
    diff,
    drop_extension,
    drop_fp64,
    found,
    properties,
    recorded,
    save,
    with_gpus,
)

INTEL = [RECORDINGS / f"intel-{year}/clinfo.json" for year in (2022, 2026)]
POCL = DRIVERS["pocl"]


@pytest.mark.parametrize("form", ["text", "markdown"])
def test_members_share_a_line_and_none_is_left_out(form):
    text = run("diff", *INTEL, "-f", form).out.replace("\\", "")
    findings = run("diff", *INTEL, "-f", "json").json["findings"]
    assert len(re.findall(r"^[ |]+improvement", text, re.M)) == 8
    for finding in findings:
        if finding["severity"] != "info":
            assert finding["rule"] in text and finding.get("item", "") in text
    assert sum(finding["severity"] == "improvement" for finding in findings) == 39


def test_a_long_line_goes_on_in_another(tmp_path):
    old, names = recorded(), [f"cl_vendor_extension_{number}_x" for number in range(100)]
    properties(old)["extensions"] += names
    text = run(
        "diff", save(tmp_path, old), save(tmp_path, recorded()), "-f", "markdown", code=1
    ).out
    assert text.count("| regression") == 3 and all(name in text for name in names)


def test_members_that_fare_differently_do_not_share(tmp_path):
    new = with_gpus(2)
    for name in "cl_nv_copy_opts", "cl_nv_pragma_unroll", "cl_khr_icd":
        drop_extension(properties(new), name)
    drop_fp64(properties(new))
    drop_extension(properties(new, 1), "cl_nv_create_buffer")
    policy = save(tmp_path, {"accept": [{"item": "cl_khr_icd", "reason": "x"}]})
    text = run(
        "diff", save(tmp_path, with_gpus(2)), save(tmp_path, new), "--policy", policy, code=1
    ).out
    assert re.findall(r"^  \w+ +(.*)  \[extension-lost]", text, re.M) == [
        "extensions lost cl_khr_fp64, cl_nv_copy_opts, cl_nv_pragma_unroll",
        "cl_nv_create_buffer is gone",
        "cl_khr_icd is gone",
    ]
    assert "with cl_khr_fp64: __opencl_c_fp64," in text and "_with_version" not in text


def test_markdown_leads_with_the_driver_and_names_a_device_once():
    text = run("diff", *INTEL, "-f", "markdown").out
    assert text.split("\n\n")[1].startswith("- Driver: Intel(R) OpenCL 2022.14.7.0.30_160000 -")
    assert text.count("AMD EPYC") == 1


def test_requirements_that_are_not_judged_are_said(tmp_path):
    policy = "--policy", save(tmp_path, {"require": ["cl_khr_fp16"], "count": 8})
    (gap,) = diff(tmp_path, recorded(), recorded(), *policy, code=0)["gaps"]
    assert (gap["kind"], gap["items"]) == ("requirements-unjudged", ["cl_khr_fp16", "the count"])
    assert "only with --check: cl_khr_fp16" in run("diff", *INTEL, *policy).out


@pytest.mark.slow
@pytest.mark.parametrize("limit, code", [("2", 0), ("1", 1)])
def test_the_report_is_saved_whatever_the_verdict(tmp_path, limit, code):
    baseline, saved = tmp_path / "baseline.json", tmp_path / "saved.yaml"
    run("--deep", "-o", baseline, env=POCL | {"POCL_MEMORY_LIMIT": "2"})
    live = run(
        "diff",
        baseline,
        "--save",
        saved,
        "--label",
        "a=b",
        "-f",
        "json",
        env=POCL | {"POCL_MEMORY_LIMIT": limit},
        code=code,
    )
    report = validated(yaml.safe_load(saved.read_text()))
    assert "deep" in report["platforms"][0]["devices"][0] and report["host"]["labels"] == {"a": "b"}
    assert run("diff", baseline, saved, "-f", "json", code=code).out == live.out


@pytest.mark.slow
@pytest.mark.parametrize("mode", [[], ["--together"]])
def test_a_saved_report_is_made_as_the_baseline_was(tmp_path, mode):
    baseline, saved, options = tmp_path / "a", tmp_path / "b", ("--reproducible", "--anonymous")
    run(*options, *mode, "-o", baseline, env=POCL)
    for given in options, ():
        run("diff", baseline, "--save", saved, *given, env=POCL)
        assert saved.read_text() == baseline.read_text()
    policy = "--policy", save(tmp_path, {"require": "probe_kernel or type=gpu"})
    run("diff", baseline, "--save", saved, *policy, env=POCL)
    run("check", saved, *policy)


@pytest.mark.parametrize(
    "options, message",
    [
        (["--save", "./old.json"], "would overwrite the input"),
        (["--save", "x.json", "-o", "x.json"], "two outputs"),
        (["old.json", "--save", "x.json"], "takes no NEW"),
        (["--save", "-"], "not standard output"),
        (["--save", "x.xml"], "JSON or YAML"),
        (["--save", "missing/x.json"], "missing/x.json"),
        (["--anonymous"], "--save"),
    ],
)
def test_what_cannot_be_saved(tmp_path, options, message):
    before = save(tmp_path, recorded(), "old.json").read_text()
    assert message in run("diff", "old.json", *options, cwd=tmp_path, env=POCL, code=2).err
    assert [path.read_text() for path in tmp_path.iterdir()] == [before]


@pytest.mark.parametrize(
    "name, words",
    [
        ("cl_khr_fp64", ["promoted to core in OpenCL 1.2", "double_fp_config", "__opencl_c_fp64"]),
        ("CL_KHR_FP16", ["cl_khr_fp16\n", "not experimental, promoted or", "half_fp_config"]),
        ("cl_khr_local_int32_base_atomics", ["promoted to core in OpenCL 1.1"]),
        ("cl_khr_command_buffer", ["Status       experimental", "is a warning"]),
        ("cl_khr_spir", ["replaced by cl_khr_il_program", "spir_versions"]),
        ("cl_intel_unified_shared_memory_preview", ["replaced by cl_intel_unified_shared_memory"]),
        ("cl_nv_device_attribute_query", ["warp_size_nv"]),
        ("__opencl_c_pipes", ["feature-lost", "pipe_support"]),
        ("cl_acme_anvil", ["not known to this release"]),
    ],
)
def test_explain_an_extension(name, words):
    text = run("explain", name).out
    assert [word for word in words if word not in text] == []


@pytest.mark.parametrize("name", ["fp64", "cl_khr_fp65", "cl_khr_fp64_x"])
def test_explain_corrects_a_slip(name):
    assert "did you mean 'cl_khr_fp64'" in run("explain", name, code=2).err


def test_explain_agrees_with_the_registry():
    registry = SHARED / "reference/cl.xml"
    if not registry.exists():
        pytest.skip("no registry")
    for extension in ElementTree.parse(registry).iter("extension"):
        text = run("explain", extension.get("name")).out
        version = extension.get("promotedto", "").removeprefix("CL_VERSION_").replace("_", ".")
        assert not version or f"promoted to core in OpenCL {version}" in text, text


def test_the_gravest_finding_comes_first_whatever_its_device(tmp_path):
    old = recorded()
    old["platforms"] += recorded("pocl-6.0")["platforms"] + recorded("oclgrind")["platforms"]
    new = copy.deepcopy(old)
    properties(new, 0)["max_compute_units"] = 1
    drop_extension(properties(new, 1), "cl_khr_3d_image_writes")
    drop_fp64(properties(new, 1))
    assert found(diff(tmp_path, old, new, code=1)) == [
        ("extension-lost", "cl_khr_fp64"),
        ("extension-lost", "cl_khr_3d_image_writes"),
        ("limit-reduced", "max_compute_units"),
    ]


@pytest.mark.slow
def test_image_formats_are_one_finding_for_people(tmp_path):
    paths = [save(tmp_path, run("--deep", env=DRIVERS[name]).out) for name in ("clover", "rusticl")]
    findings = found(run("diff", *paths, "-f", "json", code=1).json, "regression")
    formats = sum(rule == "image-format-lost" for rule, _ in findings)
    text = run("diff", *paths, code=1).out
    assert "extensions lost cl_khr_fp64, " in text.split("regression")[1]
    assert text.count("[image-format-lost]") == 1 and f"{formats} image formats are gone" in text
    assert f"FAIL: {len(findings) - formats + 1} regressions" in text
