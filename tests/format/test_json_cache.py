"""Many reports at once are read through a cache of what they repeat, and `convert` reads without.
The two must agree on every value, and on every error and its place."""

import json

import pytest
from support import nights
from support.program import run
from support.reports import HOSTILE, devices, properties, recorded, save, with_gpus

LAYOUTS = {
    "one line": {},
    "tight": {"separators": (",", ":")},
    "sorted": {"indent": "\t", "sort_keys": True, "ensure_ascii": False},
    "airy": {"indent": 1, "separators": (" \n, ", "\n :\n")},
}
UNITS = '"max_compute_units": 132'


def assert_read_as_alone(folder, texts):
    """Each text comes several times, so that every thread meets it again. YAML has no cache."""
    alone = {text: run("convert", "-f", "yaml", "-", stdin=text).out for text in set(texts)}
    for number, text in enumerate(texts * 5):
        save(folder / "json", text, f"{number:04}.json")
        save(folder / "yaml", alone[text], f"{number:04}.yaml")
    from_json, from_yaml = (run("export", "-f", "sql", folder / f).out for f in ("json", "yaml"))
    assert from_json.splitlines() == from_yaml.splitlines()


def edited(old, new):
    """Only the second card changes, so that all before the change is known."""
    before, found, after = json.dumps(with_gpus(2), indent=1).rpartition(old)
    assert found
    return before + new + after


@pytest.mark.parametrize("layout", LAYOUTS)
def test_any_layout_reads_the_same(tmp_path, layout):
    reports = [recorded(name, name) for name in ("nvidia-h100", "pocl-7.1")]
    reports += [nights.report_of(number, 9) for number in (5, 13, 20)]
    assert_read_as_alone(tmp_path, [json.dumps(r, **LAYOUTS[layout]) for r in reports])


def test_a_value_with_a_cached_prefix_is_read_whole(tmp_path):
    texts = [edited(UNITS, UNITS + more) for more in ("", "0", "00", "e1", " ")]
    assert_read_as_alone(tmp_path, texts)


def test_text_that_looks_like_json_stays_text(tmp_path):
    report = with_gpus(2)
    for index, text in enumerate(('"properties": {"name": "x"}, \\', "}, " + HOSTILE)):
        properties(report, index)["name"] = text
    report["host"]["labels"] = {"errors": '"errors": {"a": 1}', "properties": "\xff"}
    assert_read_as_alone(tmp_path, [json.dumps(report, **layout) for layout in LAYOUTS.values()])


def test_a_later_release_and_escaped_keys_read_the_same(tmp_path):
    report = with_gpus(2)
    properties(report)["later"] = {"properties": {"name": "x"}}
    properties(report, 1)["type"]["later"] = [1, {"a": None}]
    report["later"] = {'a"properties': {"name": "y"}, "errors": {}}
    escaped = [edited(f'"{key}"', f'"\\u00{ord(key[0]):x}{key[1:]}"') for key in ("uuid", "errors")]
    assert_read_as_alone(tmp_path, [json.dumps(report), *escaped])


def test_one_spelling_has_the_meaning_of_its_section(tmp_path):
    """`type` is nothing that a platform has, and this one is both a value and an error."""
    reports = [with_gpus(1, host=f"h{number}") for number in range(3)]
    member = {"type": {"raw": 4, "code": -30}}
    properties(reports[0]).update(member)
    del properties(reports[1])["type"]
    devices(reports[1])[0]["errors"] = {"type": member["type"], "luid": {"code": -30}}
    properties(reports[1]).pop("luid", None)
    reports[2]["platforms"][0]["properties"].update(member)
    for report in reports:
        for owner in (report["platforms"][0], *devices(report)):
            for section in ("properties", "errors"):
                owner[section] = dict(sorted(owner[section].items(), key=lambda m: m[0] != "type"))
    assert_read_as_alone(tmp_path, list(map(json.dumps, reports)))


def test_one_spelling_has_the_meaning_of_its_format(tmp_path):
    """Format 1.0 split this version's bits in another way."""
    report = with_gpus(1)
    properties(report)["ip_version_intel"] = "12.55.8"
    texts = [json.dumps(report | {"schema_version": version}) for version in ("1.0", "1.1")]
    assert_read_as_alone(tmp_path, texts + texts[:1])


def test_values_stay_right_when_the_cache_is_full(tmp_path):
    report, names = with_gpus(1), [f"{number:04}" * 25_000 for number in range(120)]
    for number, name in enumerate(names):
        properties(report)["name"] = name
        save(tmp_path, report, f"{number:04}.json")
    rows = map(json.loads, run("export", "-f", "ndjson", tmp_path).out.splitlines())
    assert [(r["name"], r["max_compute_units"]) for r in rows] == [(name, 132) for name in names]


@pytest.mark.parametrize(
    "new",
    [
        f"{UNITS},\n     {UNITS}",
        f'{UNITS}, "later": 1, "later": 1',
        f'{UNITS}, "later": 1, "l\\u0061ter": 1',
        f"{UNITS},",
        f"{UNITS},}}, {{",
        f"{UNITS}]",
        f'{UNITS}, "later": "a\tb"',
        f'{UNITS}, "later": ' + "[" * 60 + "]" * 60,
        '"max_compute_units": "many"',
        '"max_compute_units": 0132',
        '"max_compute_units": "132',
    ],
)
def test_an_error_is_the_same_as_without_the_cache(tmp_path, new):
    for number in range(8):
        save(tmp_path, edited(UNITS, UNITS), f"{number}.json")
    bad = save(tmp_path, edited(UNITS, new), "9.json")
    alone = run("convert", bad, code=2).err.strip()
    assert run("export", tmp_path, "-f", "csv", code=2).err == f"{alone}; skipped\n"


def test_nesting_counts_across_a_section(tmp_path):
    nest = {"properties": {"a": json.loads("[" * 30 + "]" * 30)}}
    for _ in range(35):
        nest = [nest]
    bad = save(tmp_path, with_gpus(1) | {"later": nest})
    assert "nesting is deeper" in run("export", bad, "-f", "csv", code=2).err
