"""check with several inputs, and requirements on an extension's revision."""

import csv
import io
from xml.etree import ElementTree

import pytest
from support.program import CASES, RECORDINGS, run, validated
from support.reports import HOSTILE, break_driver, drop_fp64, properties, recorded, save, with_build

FP64 = ["--require", "cl_khr_fp64"]


@pytest.fixture
def reports(tmp_path):
    lacking, silent = recorded(), recorded()
    drop_fp64(properties(lacking))
    del properties(silent)["extensions"], properties(silent)["extensions_with_version"]
    dump = (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()
    for name, content in {
        "1-good.json": recorded(),
        "2-lacking.json": lacking,
        "3-silent.json": silent,
        "4-cut.txt": dump[: dump.index("Max clock")],
        "5-crashed.json": break_driver(recorded()),
    }.items():
        save(tmp_path, content, f"users/{name}")
    return tmp_path / "users"


def test_each_row_is_what_the_report_gives_alone(reports):
    result = validated(run("check", reports, *FP64, "-f", "json", code=1).json, "check")
    rows = result["inputs"]
    assert [row["status"] for row in rows] == ["met", "unmet", "unknown", "unknown", "unmet"]
    assert rows[1]["why"] == "cl_khr_fp64: absent" and "crashed" in rows[4]["why"]
    for row in rows:
        alone = run("check", row["input"], *FP64, "-f", "json", code=(0, 1, 3)).json
        assert all(row[key] == alone[key] for key in alone if not key.startswith("schema"))


@pytest.mark.parametrize("names, code", [("11", 0), ("14", 3), ("142", 1), ("13", 1)])
def test_the_exit_code_is_the_worst(reports, names, code):
    run("check", *(next(reports.glob(f"{n}-*")) for n in names), *FP64, code=code)


@pytest.mark.parametrize("required, status", [("type=gpu", "met"), ("type=cpu", "unmet")])
def test_a_fault_counts_against_its_own_device(tmp_path, required, status):
    report = recorded()
    report["platforms"] += with_build(recorded("pocl-6.0"), log="error: no")["platforms"]
    save(tmp_path, report, "users/a.json")
    result = run("check", tmp_path / "users", "--require", required, "-f", "json", code=1).json
    (row,) = result["inputs"]
    assert row["status"] == status and "does not build" in row["why"]
    assert ("a fault elsewhere" in result["message"]) == (status == "met")


def test_a_processor_keeps_its_whole_name(tmp_path):
    report, name = recorded("intel-2022"), "Intel(R) Core(TM) i7-4800MQ CPU @ 2.70GHz"
    properties(report)["name"] = name
    assert name in run("check", save(tmp_path, report), "-f", "csv").out


def test_an_unreadable_input_has_a_row_too(reports):
    inputs = [reports / "1-good.json", CASES / "other-program.txt"]
    result = validated(run("check", *inputs, "-f", "json", code=2).json, "check")
    assert not result["passed"] and [row["status"] for row in result["inputs"]] == [
        "met",
        "unknown",
    ]
    assert "it cannot be read" in run("check", *inputs, code=2).out


def test_the_formats(reports):
    def output(name):
        return run("check", reports, *FP64, "-f", name, code=1).out

    rows = list(csv.DictReader(io.StringIO(output("csv"))))
    assert rows[1] == {
        "input": str(reports / "2-lacking.json"),
        "status": "unmet",
        "device": "NVIDIA H100 80GB HBM3",
        "platform": "NVIDIA CUDA",
        "driver_version": "580.178.04",
        "why": "cl_khr_fp64: absent",
    }
    assert "| unmet | NVIDIA H100 80GB HBM3 | cl_khr_fp64: absent |" in output("markdown")
    assert output("text").endswith("FAIL: of 5 reports, 1 met, 2 unmet and 2 unknown\n")
    assert ElementTree.fromstring(output("junit")).get("failures") == "3"
    assert output("github").count("::error") == 3


def test_csv_of_one_report_keeps_text_as_text(tmp_path):
    report = recorded()
    properties(report)["name"] = "=" + HOSTILE
    (row,) = csv.DictReader(io.StringIO(run("check", save(tmp_path, report), "-f", "csv").out))
    assert row["device"].startswith("'=A <b>") and "\x1b" not in row["device"]


@pytest.mark.parametrize(
    "driver, requirement, status, found",
    [
        ("pocl-7.1", "cl_khr_command_buffer>=0.9.5", "met", "revision 0.9.6"),
        ("pocl-6.0", "cl_khr_command_buffer >= 0.9.5", "unmet", "revision 0.9.4"),
        ("pocl-6.0", "cl_khr_command_buffer=0.9", "met", "revision 0.9.4"),
        ("pocl-6.0", "cl_khr_command_buffer!=0.9.4", "unmet", "revision 0.9.4"),
        ("nvidia-h100", "cl_khr_command_buffer<1", "unmet", "absent"),
        ("nvidia-h100", "__opencl_c_fp64>=3.0", "met", "revision 3.0.0"),
        ("oclgrind", "cl_khr_fp64>=1.0", "unknown", "unknown (the report has no revisions)"),
        ("oclgrind", "cl_khr_command_buffer>=0.9", "unmet", "absent"),
    ],
)
def test_revisions(tmp_path, driver, requirement, status, found):
    report = recorded(driver)
    if driver == "oclgrind":
        properties(report).pop("extensions_with_version", None)
    command = ["check", save(tmp_path, report), "--require", requirement, "-f", "json"]
    (result,) = run(*command, code=int(status != "met")).json["devices"][0]["results"]
    assert (result["status"], result["found"]) == (status, found)


@pytest.mark.parametrize("text", ["cl_khr_fp64>=new", "cl_khr_fp64~1", "cl_khr_fp64, cl_khr_fp16"])
def test_only_a_revision_follows_an_extension(text):
    assert "revision" in run("check", "--require", text, code=2).err
