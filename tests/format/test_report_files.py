"""Reports as files: what is refused, what is kept, and the limits."""

import json
import re

import pytest
import yaml
from support.program import run, under_caps
from support.reports import HOSTILE, diff, found, properties, recorded, save, set_bytes, with_gpus


def written(report, notation="json"):
    return run("convert", "-", "-f", notation, stdin=json.dumps(report)).out


@pytest.mark.parametrize(
    "text, message",
    [
        ("", ":1:1: the input is empty"),
        ("hello\nworld\n", ":1:1: neither a clreport report nor the output of clinfo"),
        ("Name: x\nVersion: 1\n", ":1:1: neither a clreport report"),
        ('{"a": 1}', ':1:1: not a clreport report: it has no "schema" key'),
        (
            '{"schema": "clreport-diff"}',
            ':1:2: not a clreport report: its schema is "clreport-diff"',
        ),
        ('{"schema": "clreport",\n "schema_version": "2.0"}', ":2:2: format version 2.0 is newer"),
        ('{"schema": "clreport",\n "a": [1, 2', ":2:12: the JSON is cut off"),
        ('{"schema": "clreport",\n "a": tru,\n "b": 1}', ":2:7: invalid JSON at 'tru,'"),
        ('{"schema": 1,\n}\n', ":2:1: invalid JSON at '}'; remove the comma before the closing"),
        ('{"schema": [1,]}', ":1:15: invalid JSON at ']}'; remove the comma before the closing"),
        ('{"schema": 1 // a\n}', ":1:14: invalid JSON at '// a'; JSON has no comments"),
        (
            '// a\n{\n"schema": 1}',
            ":3:9: invalid YAML: mapping values are not allowed in this context; remove",
        ),
        ('{"schema": 1,\n "schema": 2}', ":2:2: the key 'schema' appears twice"),
        ('{"schema": "a\\u0000b"}', ":1:12: a string holds \\u0000"),
        ('{"schema": "a\x01"}', ":1:12: a raw control character"),
        ('{"schema": 01}', ":1:12: '01' is not a JSON number"),
        ('{"schema": 1} junk', ":1:15: unexpected text after the end"),
        ('{"schema": 1}\n{"schema": 1}', ":2:1: a second document starts here"),
        ("schema: a\nschema: b\n", ":2:1: the key 'schema' appears twice"),
        ("schema: a\n---\nschema: b\n", ":3:1: a second document starts here"),
        ("schema: [a\n", ":2:1: invalid YAML"),
        ("schema: &a [*a]\n", ":1:13: the alias *a names nothing before it"),
        ("\x7fELF\0\0", ":1:5: a NUL byte"),
    ],
)
def test_bad_input_is_refused_with_file_place_and_cause(tmp_path, text, message):
    path = save(tmp_path, text)
    result = run("diff", path, path, code=2)
    assert f"clreport: {path}{message}" in result.err and result.out == ""


@pytest.mark.parametrize(
    "key, value, message",
    [
        ("max_compute_units", -1, "expected a whole number"),
        ("max_compute_units", 1.5, "expected a whole number"),
        ("max_compute_units", "18446744073709551616", "expected a whole number"),
        ("global_mem_size", "<error -30>", "expected {value, unit}"),
        ("global_mem_size", {"value": 1, "unit": "GiB"}, "unit: expected bytes"),
        ("image_support", "yes", "expected true or false"),
        ("extensions", "cl_khr_fp64", "expected a list"),
        ("name", None, "expected text"),
    ],
)
def test_a_value_of_the_wrong_shape_is_refused(key, value, message):
    report = recorded()
    properties(report)[key] = value
    assert f"{key}: {message}" in run("show", "-", stdin=json.dumps(report), code=2).err


@pytest.mark.parametrize("notation", ["json", "yaml"])
def test_a_report_cut_at_any_line_is_refused(notation):
    lines = written(recorded("clover-22.3"), notation).splitlines(keepends=True)
    for count in range(len(lines)):
        assert "standard input:" in run("convert", "-", stdin="".join(lines[:count]), code=2).err


def test_a_missing_file_and_a_folder(tmp_path):
    assert "No such file or directory" in run("show", tmp_path / "none", code=2).err
    assert "Is a directory" in run("convert", tmp_path, code=2).err


@pytest.mark.parametrize("notation", ["json", "yaml"])
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16-le", "utf-16-be"])
@pytest.mark.parametrize("line_end", ["\r\n", "\r"])
def test_a_byte_order_mark_and_any_line_end(notation, encoding, line_end):
    report = recorded(host="café")
    text = written(report, notation).replace("\\xE9", "é").replace("\n", line_end)
    assert run("convert", "-", stdin=("\ufeff" + text).encode(encoding)).out == written(report)


@pytest.mark.parametrize("notation", ["json", "yaml"])
@pytest.mark.parametrize(
    "encoding, name", [("utf-16-le", "UTF-16"), ("utf-32", "UTF-32"), ("latin-1", "Latin-1")]
)
def test_another_encoding_is_refused_by_name(tmp_path, notation, encoding, name):
    text = written(recorded(host="café"), notation).replace("\\xE9", "é")
    path = save(tmp_path, text.encode(encoding))
    message = rf":\d+:\d+: .*{name}.* as UTF-8"
    assert re.search(re.escape(str(path)) + message, run("convert", path, code=2).err)
    assert re.search(message, run("export", "-", "-f", "csv", stdin=path.read_bytes(), code=2).err)


def test_yaml_as_other_tools_write_it():
    report = with_gpus(2)
    properties(report, 1)["extensions"] = properties(report)["extensions"]
    assert "*id001" in yaml.safe_dump(report)
    assert run("convert", "-", stdin=yaml.safe_dump(report)).json == json.loads(written(report))
    unquoted = written(report, "yaml").replace('"580.178.04"', "535.10").replace('"1.2"', "1.2")
    assert properties(run("convert", "-", stdin=unquoted).json)["driver_version"] == "535.10"


@pytest.mark.parametrize("number", [10**15, 5000000000000001, 2**53 - 1, 2**53, 2**64 - 1])
def test_integers_are_exact(number):
    report = recorded()
    properties(report)["max_work_group_size"] = number
    back = run("convert", "-", stdin=written(report, "yaml")).json
    assert properties(back)["max_work_group_size"] == (number if number < 2**53 else str(number))


@pytest.mark.parametrize("text", [HOSTILE, "535.10", "NO", "0000:01:00.0", "", "~", "\U0001f600"])
def test_text_stays_text(text):
    report = recorded()
    properties(report)["name"] = text
    report["host"]["labels"] = {text: text}
    as_json, as_yaml = written(report), written(report, "yaml")
    assert properties(json.loads(as_json))["name"] == text
    assert yaml.safe_load(as_yaml) == json.loads(as_json) == run("convert", "-", stdin=as_yaml).json
    assert not any(bad in as_json + as_yaml for bad in ("\x1b", "\x9b", "##["))


def test_a_later_minor_version_keeps_what_it_adds():
    report = json.loads(written(recorded()))
    report["schema_version"] = "1.7"
    (platform,) = report["platforms"]
    (device,) = platform["devices"]
    for owner in (
        report,
        report["host"],
        report["loader"],
        report["drivers"][0],
        platform,
        platform["properties"],
        platform["errors"],
        device,
        device["properties"],
        device["properties"]["global_mem_size"],
        device["deep"],
        device["deep"]["properties"],
    ):
        owner["added_later"] = {"a": [1.5, None, "x", 2**70]}
    assert run("convert", "-", stdin=written(report, "yaml")).json == report


def test_the_fingerprint_is_recomputed():
    report = recorded()
    stored = report["platforms"][0]["devices"][0]["fingerprint"]
    set_bytes(properties(report), "local_mem_size", 1)
    assert stored not in written(report)


def bomb():
    levels = [f"a{i}: &a{i} [{', '.join([f'*a{i - 1}'] * 9)}]" for i in range(1, 11)]
    return "\n".join(["schema: clreport", "a0: &a0 x", *levels])


def many_devices(count):
    device = {"properties": {"name": "same"}}
    return recorded() | {"platforms": [{"properties": {}, "devices": [device] * count}]}


@pytest.mark.parametrize(
    "make, message",
    [
        (lambda: " " * (64 * 2**20 + 1), "larger than the limit of 64 MiB"),
        (lambda: '{"schema": ' + "[" * 64 + "]" * 64 + "}", "deeper than the limit of 64"),
        (lambda: '{"schema": ' + "[" * 10**6, "deeper than the limit of 64"),
        (lambda: "schema: " + "[" * 10**6, "deeper than the limit of 64"),
        (lambda: '{"platforms": [{"CL_X": ' + "[" * 10**6, "deeper than the limit of 64"),
        (lambda: '{"schema": [' + "0," * 10**7 + "0]}", "more values than the limit"),
        (bomb, "more values than the limit"),
        (
            lambda: "schema: &a " + "x" * 10**6 + "\nb: [" + "*a," * 100 + "]",
            "aliases expand past the limit",
        ),
        (lambda: json.dumps(many_devices(4097)), "more devices than the limit of 4096"),
        (lambda: "Device Name  x\n" * 4097, "more devices than the limit of 4096"),
        (lambda: "Platform Name  x\n" * 4097, "more platforms than the limit of 4096"),
        (lambda: "x\n" * 2000001, "more lines than the limit"),
    ],
)
def test_past_a_limit_comes_a_refusal(make, message):
    assert message in run("convert", "-", stdin=make(), code=2, preexec_fn=under_caps).err


def test_an_endless_input_is_refused():
    assert "larger than the limit" in run("show", "/dev/zero", code=2, preexec_fn=under_caps).err


@pytest.mark.slow
def test_up_to_the_limits_all_is_read(tmp_path):
    report = many_devices(4096) | {
        "deep": json.loads("[" * 63 + "]" * 63),
        "wide": {str(i): i for i in range(200_000)},
    }
    path = save(tmp_path, report)
    assert run("convert", path, preexec_fn=under_caps).json["deep"] == report["deep"]
    (finding,) = diff(tmp_path, path, many_devices(96), code=1)["findings"]
    assert (finding["rule"], finding["count"]) == ("device-lost", 4000)
    assert found(diff(tmp_path, path, path, code=0)) == []


@pytest.mark.slow
@pytest.mark.parametrize("notation", ["json", "yaml"])
@pytest.mark.parametrize("count, rows", [(3_990_000, 2), (7_900_000, 1)])
def test_too_many_values_skip_only_that_file(tmp_path, notation, count, rows):
    text = written(recorded(host="large") | {"more": [7, 7, 7]}, notation)
    text = re.sub(r"\[7, 7, 7\]|(\s+- 7){3}", " [" + "0," * count + "0]", text)
    save(tmp_path, text, f"hosts/large.{notation}")
    save(tmp_path, recorded(), "hosts/small.json")
    result = run("export", tmp_path / "hosts", "-f", "ndjson", code=(0, 2), preexec_fn=under_caps)
    assert (len(result.out.splitlines()), result.code) == (rows, 0 if rows == 2 else 2)
    assert bool(re.search(r"large.*more values than the limit.*skipped", result.err)) == (rows == 1)
