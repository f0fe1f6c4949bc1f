"""The outputs for people and for CI systems. Hostile text stays text in each."""

import re
from html.parser import HTMLParser
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt
from support.program import ALL_DRIVERS, RECORDINGS, run
from support.reports import (
    HOSTILE,
    break_driver,
    devices,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
    with_gpus,
)


class Tags(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.names, self.text = set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.names.add(tag)

    def handle_data(self, data):
        self.text += data


@pytest.fixture
def hostile(tmp_path):
    """An old and a new report, in which every piece of text that is shown is hostile."""
    old, new = recorded(host=HOSTILE), recorded(host=HOSTILE)
    for report in old, new:
        properties(report).update(
            name=f"::error::{HOSTILE}", vendor=HOSTILE, driver_version=HOSTILE
        )
        report["platforms"][0]["properties"]["name"] = HOSTILE
    properties(old)["extensions"].append(HOSTILE)
    new["host"]["environment"]["POCL_X"] = HOSTILE
    new["drivers"].append({"library": HOSTILE, "status": "load_failed", "detail": HOSTILE})
    return save(tmp_path, old), save(tmp_path, new)


@pytest.fixture(params=["diff", "check"])
def failing(request, hostile):
    return (
        ["diff", *hostile]
        if request.param == "diff"
        else ["check", hostile[1], "--require", "name~other"]
    )


@pytest.fixture
def many(tmp_path):
    old = recorded()
    properties(old)["extensions"] += [f"cl_vendor_extension_{i}" for i in range(20000)]
    return ["diff", save(tmp_path, old), save(tmp_path, recorded())]


def assert_inert(text):
    assert not re.search(r"[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]|##\[|^\s*::", text, re.M)


def test_text(failing):
    text = run(*failing, code=1).out
    assert_inert(text)
    assert "\\x1b[31m" in text


def test_show_and_fleet_as_text(hostile):
    for arguments in (["show"], ["show", "--all"], ["fleet"]):
        assert_inert(run(*arguments, hostile[1]).out)


def test_messages(tmp_path):
    assert_inert(run("show", tmp_path / HOSTILE, code=2).err)


def test_junit(failing):
    root = ElementTree.fromstring(run(*failing, "-f", "junit", code=1).out)
    (case,) = [case for case in root.iter("testcase") if case.find("failure") is not None]
    assert "A <b>&\"'\\n::error::x" in case.get("name") and "\\x1b" in case.get("name")
    assert (root.get("failures"), root.get("tests")) == ("1", str(len(list(root.iter("testcase")))))


def test_junit_fails_or_errs_whenever_the_exit_code_does(tmp_path):
    broken = save(tmp_path, break_driver(recorded()))
    assert (
        ElementTree.fromstring(run("diff", broken, broken, "-f", "junit", code=3).out).get("errors")
        == "1"
    )
    assert (
        ElementTree.fromstring(
            run("check", save(tmp_path, recorded("none")), "-f", "junit", code=1).out
        ).get("failures")
        == "1"
    )


def test_junit_names_are_unique(tmp_path):
    xml = run(
        "diff", save(tmp_path, with_gpus(4)), save(tmp_path, with_gpus(1)), "-f", "junit", code=1
    ).out
    assert len({case.get("name") for case in ElementTree.fromstring(xml).iter("testcase")}) == 4


def test_markdown(failing):
    page = Tags(
        MarkdownIt("commonmark")
        .enable(["table", "strikethrough"])
        .render(run(*failing, "-f", "markdown", code=1).out)
    )
    assert page.names <= {"h3", "h4", "p", "table", "thead", "tbody", "tr", "th", "td", "ul", "li"}
    assert (
        "A <b>&\"'\\n" in page.text and "|`*_[l](http://x)" in page.text and "@me" not in page.text
    )


def test_markdown_fits_a_comment(many):
    text = run(*many, "-f", "markdown", code=1).out
    assert len(text) < 65536 and re.search(r"\d+ more did not fit", text)


def test_github(failing):
    lines = run(*failing, "-f", "github", code=1).out.splitlines()
    commands = [line for line in lines if line.startswith("::")]
    assert [re.fullmatch(r"::(\w+) title=[^:,]*::.*", line)[1] for line in commands] == [
        "error",
        "notice",
    ]
    assert "%250A" in commands[0]
    assert_inert("\n".join(line.removeprefix("::") for line in lines))


def test_github_keeps_within_ten_annotations(many):
    text = run(*many, "-f", "github", code=1).out
    assert len(re.findall("^::error", text, re.M)) == 10
    assert "19991 more are in the log" in text and text.count(" is gone") == 20000


def test_one_run_writes_several_formats(tmp_path, failing):
    result = run(
        *failing, "--also", tmp_path / "junit.xml", "--also", f"markdown:{tmp_path}/summary", code=1
    )
    assert "FAIL" in result.out
    assert (tmp_path / "junit.xml").read_text() == run(*failing, "-f", "junit", code=1).out
    assert (tmp_path / "summary").read_text().startswith("### clreport")


SHOWN = """\
node: 8 devices on 1 platform (2026-12-01T00:00:00Z)

7 x NVIDIA H100 80GB HBM3 [NVIDIA CUDA]
  Type                 gpu
  At                   0000:01:00.0, 0000:02:00.0, 0000:03:00.0, 0000:04:00.0, 0000:05:00.0, \
0000:06:00.0, 0000:07:00.0
  Vendor               NVIDIA Corporation
  Driver               580.178.04
  Version              OpenCL 3.0 CUDA; OpenCL C 1.2
  Available            yes
  Global memory        79.178 GiB
  Largest allocation   19.795 GiB
  Local memory         48 KiB
  Constant buffer      64 KiB
  Compute units        132 at 1980 MHz
  Work group           up to 1024 items; by dimension 1024, 1024, 64
  FP64                 yes
  FP16                 no
  Images               2D up to 32768 by 32768 pixels
                       3D up to 16384 by 16384 by 16384 pixels
"""


def test_show_folds_equal_devices_and_names_failed_drivers(tmp_path):
    report = with_gpus(8)
    set_bytes(properties(report, 3), "global_mem_size", 85017493504 - 2**20)
    drop_fp64(properties(report, 7))
    report["drivers"] += break_driver(recorded("pocl-3.1"))["drivers"]
    text = run("show", save(tmp_path, report)).out
    assert text.startswith(SHOWN)
    first_plan, last_plan = (match.start() for match in re.finditer("Largest safe buffer", text))
    assert first_plan < text.index("FP64                 no") < last_plan < text.index("SIGSEGV")


@pytest.mark.parametrize(
    "memory, limit, group, multiple, buffer, size",
    [
        (1000, 250, 1024, 32, 250, "256"),
        (1001, 1001, 192, 64, 800, "128"),
        (2**64 - 1, 2**64 - 1, 12, 12, (2**64 - 1) * 4 // 5, "8"),
    ],
)
def test_planning_figures(tmp_path, memory, limit, group, multiple, buffer, size):
    report = recorded()
    set_bytes(properties(report), "global_mem_size", memory)
    set_bytes(properties(report), "max_mem_alloc_size", limit)
    properties(report).update(
        max_work_group_size=group, preferred_work_group_size_multiple=multiple
    )
    lines = run("show", save(tmp_path, report)).out.splitlines()[-4:]
    assert lines[0].endswith(f"({buffer} bytes)") and "80%" in lines[1]
    assert lines[2].split()[-1] == size and ("none is a multiple" in lines[3]) == (multiple == 12)


@pytest.mark.parametrize("limit", ["cgroup", "data", "address_space"])
def test_the_plan_stays_within_a_memory_limit(tmp_path, limit):
    report = recorded()
    set_bytes(report["host"].setdefault("limits", {}), limit, 5 * 2**30)
    assert (
        f"4 GiB (4294967296 bytes)\n{' ' * 23}80% of the {limit} limit"
        in run("show", save(tmp_path, report)).out
    )
    set_bytes(report["host"]["limits"], limit, 2**40)
    assert "(21254373376 bytes)" in run("show", save(tmp_path, report)).out


def test_a_cut_dump_gets_no_plan():
    whole = (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()
    assert "Largest safe buffer" in run("show", "-", stdin=whole).out
    cut = run("show", "-", stdin=whole[: whole.index("Max size of kernel argument")]).out
    assert "Largest allocation" in cut and "safe buffer" not in cut and "Starting" not in cut


def test_show_all_has_every_property():
    path = RECORDINGS / "intel-2026/clinfo.json"
    text = run("show", "--all", path).out
    assert all(f"\n  {key} " in text for key in devices(run("convert", path).json)[0]["properties"])
    assert "\n Memory\n" in text and "platform.name" in text


@pytest.mark.slow
def test_show_on_real_drivers():
    assert run("show", env=ALL_DRIVERS).out.count("Largest safe buffer") >= 3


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
    assert run("explain", "device-lost").out == "device-lost (regression)\n  A device is gone.\n"
    assert "did you mean 'global_mem_size'" in run("explain", "global_memsize", code=2).err
