"""Reports side by side."""

import copy
import json
import re

import pytest
from support.cards import deny_card, facts, pull_card, with_cards
from support.fleets import gaps
from support.markup import assert_inert
from support.program import RECORDINGS, run, validated
from support.reports import (
    GIB,
    HOSTILE,
    break_driver,
    diff,
    drop_extension,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
    with_gpus,
)

POCL = [RECORDINGS / f"pocl-{version}/clinfo.json" for version in ("3.1", "5.0", "6.0", "7.1")]
H100, H200 = (RECORDINGS / f"nvidia-{model}/clinfo.json" for model in ("h100", "h200"))


def stream(reports):
    return "\n".join(map(json.dumps, reports))


def compare(inputs, *options):
    """Paths are given as operands, and reports as a stream."""
    operands, stdin = (["-"], stream(inputs)) if isinstance(inputs[0], dict) else (inputs, "")
    return validated(run("compare", *operands, "-f", "json", *options, stdin=stdin).json, "compare")


def rows(result, position=0, of=("count", "device", "card")):
    """Each row's cells as a reader sees them, by its item or else its property."""
    return {
        row.get("item", row.get("property", "devices")): [
            " ".join([cell["text"], cell.get("mark", "")]).strip() for cell in row["cells"]
        ]
        for row in result["devices"][position]["rows"]
        if row["of"] in of
    }


def heads(result):
    return [column["name"] for column in result["columns"]]


def marks(result):
    return {
        cell.get("mark") for d in result["devices"] for row in d["rows"] for cell in row["cells"]
    } - {None}


def changed(report, change):
    report = copy.deepcopy(report)
    change(properties(report))
    return report


def test_an_extension_comes_and_goes():
    result = compare(POCL)
    assert heads(result) == ["3.1+debian", "5.0", "6.0", "7.1"] and len(result["devices"]) == 1
    found = rows(result)
    assert found["cl_pocl_pinned_buffers"] == ["no", "yes better", "no worse", "no"]
    assert found["max_mem_alloc_size"] == ["8 GiB", "8 GiB", "8 GiB", "19.538 GiB better"]
    assert "cl_khr_fp64" not in found and "max_compute_units" not in found


def test_the_order_is_the_one_given():
    found = rows(compare(POCL[::-1]))
    assert found["cl_khr_subgroups"] == ["yes", "yes", "yes", "no worse"]


@pytest.mark.parametrize(
    "names",
    [
        "pocl-3.1 pocl-5.0 pocl-6.0 pocl-7.1 pocl-3.1",
        "clover-22.3 rusticl-22.3 clover-22.3",
        "intel-2022 intel-2026 intel-2022",
        "nvidia-h100 nvidia-h200 nvidia-h100",
    ],
)
def test_marks_agree_with_diff(names):
    paths = [RECORDINGS / name / "clinfo.json" for name in names.split()]
    table = [row for device in compare(paths)["devices"] for row in device["rows"]]
    for step, (old, new) in enumerate(zip(paths, paths[1:]), 1):
        findings = [
            finding
            for finding in run("diff", old, new, "-f", "json", code=(0, 1)).json["findings"]
            if "property" in finding and finding["severity"] != "info"
        ]
        marked = {
            (row["of"] == "platform", row["property"], row.get("item")): (
                cell["rule"],
                cell["severity"],
            )
            for row in table
            if "mark" in (cell := row["cells"][step])
        }
        assert findings
        for finding in findings:
            key = "device" not in finding, finding["property"]
            mark = marked.get((*key, finding.get("item"))) or marked[(*key, None)]
            assert mark == (finding["rule"], finding["severity"])
        told = {name for f in findings for name in [f["property"], *f.get("related", [])]}
        assert [key for key in marked if not told & set(key)] == []


def test_what_follows_from_a_loss_is_left_to_all():
    reports = [recorded(), changed(recorded(), drop_fp64)]
    brief, whole = compare(reports), compare(reports, "--all")
    assert rows(brief) == {"cl_khr_fp64": ["yes", "no worse"]}
    assert rows(whole)["native_vector_width_double"] == ["1", "0 worse"]
    assert rows(whole)["__opencl_c_fp64"] == ["yes", "no worse"]
    assert brief["devices"][0]["rows_left_out"] == len(whole["devices"][0]["rows"]) - 1


def test_a_size_within_its_tolerance_is_no_row_and_has_no_mark():
    old = changed(recorded(), lambda values: set_bytes(values, "global_mem_size", 80 * GIB + 2))
    new = changed(old, lambda values: set_bytes(values, "global_mem_size", 80 * GIB + 1))
    assert rows(compare([old, new])) == {}
    assert rows(compare([old, new], "--all")) == {
        "global_mem_size": [f"{80 * GIB + 2} bytes", f"{80 * GIB + 1} bytes"]
    }


@pytest.mark.parametrize("name", ["nvidia-h100", "pocl-7.1", "intel-2026", "clover-22.3"])
def test_dialects_of_one_machine_get_no_mark(name):
    paths = [RECORDINGS / name / file for file in ("clinfo.json", "clinfo.txt", "clinfo-raw.txt")]
    assert marks(compare(paths, "--all")) == set()


def test_a_cut_dump_loses_nothing(tmp_path):
    whole = RECORDINGS / "nvidia-h100/clinfo.txt"
    text = whole.read_text()
    cut = save(tmp_path, text[: text.index("  Global memory size")], "cut.txt")
    result = compare([whole, cut, H200])
    assert rows(result)["global_mem_size"] == ["79.179 GiB", "unknown", "139.801 GiB"]
    assert marks(result) == set() and not result["columns"][1]["complete"]
    assert "Not compared between" in run("compare", whole, cut).out


def test_a_device_that_a_cut_may_hide_is_not_lost():
    cut = with_gpus(1) | {"source": "clinfo-text", "incomplete": ["it ends early"]}
    assert rows(compare([with_gpus(4), cut, with_gpus(4)]))["devices"] == ["4", "at least 1", "4"]


def test_equal_cards_are_shown_once():
    newer = with_gpus(8)
    for slot in range(8):
        properties(newer, slot)["driver_version"] = "590.44.01"
    result = compare([with_gpus(8), newer])
    assert [[seat["count"] for seat in d["listings"]] for d in result["devices"]] == [[8, 8]]
    text = run("compare", "-", stdin=stream([with_gpus(8), newer])).out
    assert "8 x NVIDIA H100 80GB HBM3" in text


def test_one_card_that_differs_is_told_apart():
    newer = with_cards(4)
    facts(newer, 2)["link_width"] = 8
    result = compare([with_cards(4), newer])
    assert rows(result, 0) == {} and rows(result, 1) == {"link_width": ["16", "8 worse"]}
    assert result["devices"][1]["listings"][1]["locations"] == ["0000:03:00.0"]


def test_a_card_that_goes_and_comes_back():
    reports = [with_cards(8), pull_card(with_cards(8), 3), with_cards(8)]
    result = compare(reports)
    assert len(result["devices"]) == 1 and rows(result) == {"devices": ["8", "7 worse", "8 better"]}
    assert re.search(
        "0000:04:00.0 .* is gone; cause", run("compare", "-", stdin=stream(reports)).out
    )


def test_a_failed_driver_loses_its_devices_and_not_each_extension():
    later = changed(recorded(), lambda values: drop_extension(values, "cl_khr_gl_event"))
    result = compare([recorded(), break_driver(recorded()), later])
    assert rows(result) == {"devices": ["1", "0 worse", "1"], "cl_khr_gl_event": ["yes", "-", "no"]}
    assert "driver-failed" in [finding["rule"] for finding in result["columns"][1]["findings"]]


def test_two_models_line_up():
    result = compare([H100, H200])
    assert heads(result) == ["NVIDIA H100 80GB HBM3", "NVIDIA H200"]
    assert rows(result)["global_mem_size"] == ["79.179 GiB", "139.801 GiB better"]


def test_unrelated_devices_line_up():
    result = compare([with_gpus(4), recorded("pocl-7.1")])
    assert len(result["devices"]) == 1 and result["columns"][1]["unrelated"]
    assert rows(result)["max_compute_units"] == ["132", "2 worse"]
    assert rows(result)["devices"] == ["4", "1 worse"]
    # Only NVIDIA repeats it in the platform's list, and both devices have it.
    assert "cl_khr_fp64" not in rows(result, of=["device", "platform"])


def test_a_new_processor_does_not_stand_in_for_a_lost_card():
    old, new = recorded("oclgrind"), recorded("oclgrind")
    for report, other in (old, recorded()), (new, recorded("pocl-7.1")):
        report["platforms"] += other["platforms"]
        report["drivers"] += other["drivers"]
    result = compare([old, new])
    counts = [rows(result, i).get("devices") for i in range(3)]
    assert counts == [None, ["1", "0 worse"], ["0", "1 better"]]


def test_heads_are_the_first_thing_that_tells_the_columns_apart(tmp_path):
    assert heads(compare([recorded(host="a"), recorded(host="b")])) == ["a", "b"]
    later = recorded() | {"collected_at": "2026-12-02T00:00:00Z"}
    assert heads(compare([recorded(), later])) == ["2026-12-01", "2026-12-02"]
    one, two = (save(tmp_path, recorded(), name) for name in ("one.json", "two.json"))
    assert heads(compare([tmp_path])) == ["one", "two"]
    assert heads(compare([two, one, two])) == ["1: two", "2: one", "3: two"]


def test_release_notes_are_whole(tmp_path):
    result = compare(POCL, "--also", tmp_path / "notes.md")
    notes = (tmp_path / "notes.md").read_text()
    assert "| cl_pocl_pinned_buffers | no | yes (better) | no (worse) | no |\n" in notes
    assert "did not fit" not in notes and f"{len(result['devices'][0]['rows'])} rows" in notes


@pytest.mark.parametrize("count, is_cut", [(300, False), (5000, True)])
def test_markdown_is_cut_only_to_fit_a_comment(count, is_cut):
    more = [f"cl_vendor_extension_{i}" for i in range(count)]
    reports = [recorded(), changed(recorded(), lambda values: values["extensions"].extend(more))]
    notes = run("compare", "-", "-f", "markdown", stdin=stream(reports)).out
    left_out = re.findall(r"(\d+) more did not fit", notes)
    assert bool(left_out) == is_cut and len(notes) < 65536
    assert notes.count("| cl_vendor_extension_") + int(left_out[0] if is_cut else 0) == count


@pytest.mark.parametrize("notation", ["text", "markdown"])
def test_text_stays_text(notation):
    new = changed(recorded(), lambda values: values.update(name=HOSTILE, driver_version=HOSTILE))
    properties(new)["extensions"].append(HOSTILE)
    text = run("compare", "-", "-f", notation, stdin=stream([recorded(), new])).out
    assert_inert(text)
    assert "::error::x" in text


def test_a_bad_input_is_named_and_gets_no_column(tmp_path):
    bad = save(tmp_path, "nothing of use", "bad.txt")
    done = run("compare", H100, bad, H200, code=2)
    assert "bad.txt" in done.err and "bad.txt" in done.out and "139.801 GiB (better)" in done.out


def test_how_many_reports():
    assert "no device is offered by two drivers" in run("compare", H100, code=2).err
    assert "only one of the reports" in run("compare", H100, "none.json", code=2).err
    assert len(compare([H100] * 32)["columns"]) == 32
    done = run("compare", *[H100] * 33, code=2)
    assert "at most 32 reports" in done.err and done.out == ""


def test_too_many_unequal_devices():
    report = with_gpus(257)
    for slot in range(257):
        properties(report, slot)["max_compute_units"] = slot + 1
    assert "more than 256" in run("compare", "-", stdin=stream([report, report]), code=2).err


def test_a_loss_is_marked_beside_a_device_that_a_crash_hides():
    old = with_gpus(4)
    for slot, name in enumerate(["NVIDIA A10"] * 3 + ["NVIDIA A100"]):
        properties(old, slot)["name"] = name
    new = copy.deepcopy(old)
    other = copy.deepcopy(old["platforms"][0]) | {"driver": "libother.so"}
    other["properties"]["name"] = "Other"
    del other["devices"][:3], old["platforms"][0]["devices"][3], new["platforms"][0]["devices"][1:]
    new["platforms"].append(other)
    new["drivers"].append({"library": "libother.so", "status": "ok"})
    old["drivers"].append({"library": "libother.so", "status": "crashed"})
    result = compare([old, new])
    assert gaps(result["columns"][1])["devices-hidden"][0].startswith("NVIDIA A100 ")
    assert rows(result)["devices"] == ["3", "1 worse"]


def test_a_narrowed_link_is_told_though_the_device_is_gone(tmp_path):
    old, new = with_cards(), deny_card(with_cards(), 1)
    facts(new, 1)["link_width"] = 4
    assert "link-narrowed" in [f["rule"] for f in diff(tmp_path, old, new, code=1)["findings"]]
    assert '"link-narrowed"' in json.dumps(compare([old, new]))
    text = run("compare", "-", stdin=stream([old, new])).out
    assert re.search(r"link-narrowed .*link_width fell from 16 to 4", text)
