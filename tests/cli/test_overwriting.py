"""No command replaces a file with one that has lost what the user wrote in it."""

import json
import os
import re

import pytest
import yaml
from support.program import FROZEN, PROGRAM, RECORDINGS, run, tool
from support.reports import GIB, HOSTILE, drop_extension, properties, recorded, save, set_bytes

REASON = "Zoë agreed"
BLOCK = f"""\
- rule: "extension-lost"
  property: "extensions"
  item: "cl_nv_copy_opts"
  platform: "=NVIDIA CUDA"
  device: "=NVIDIA H100 80GB HBM3"
  reason: "{REASON}"
"""
(ENTRY,) = yaml.safe_load(BLOCK)
PARTS = {
    "BLOCK0": BLOCK,
    "BLOCK2": "".join("  " + line for line in BLOCK.splitlines(True)),
    "BLOCK4": "".join("    " + line for line in BLOCK.splitlines(True)),
    "FLOW": "{" + ", ".join(f'{key}: "{value}"' for key, value in ENTRY.items()) + "}",
    "JSON": json.dumps(ENTRY, ensure_ascii=False),
}
OLD = "{item: cl_x, reason: né}"
OLD_JSON = '{"item": "cl_x", "reason": "] \\ud83d\\ude00"}'

# What is added stands between « and », and what is taken out between ‹ and ›.
LAYOUTS = {
    "no list": "# Zoë's\nrequire: ['cl_khr_fp64']   # why\n\n# end\n«accept:\nBLOCK2»",
    "no last newline": "count: 1 # é«\naccept:\nBLOCK2»",
    "lists at the margin": "require:\n- cl_khr_fp64\n«accept:\nBLOCK0»",
    "indented": "  count: 1\n«  accept:\nBLOCK4»",
    "end marker": "%YAML 1.1\n---\ncount: 1\n«accept:\nBLOCK2»...\n# after\n",
    "empty documents": "---\n---\ncount: 1\n«accept:\nBLOCK2»---\n",
    "only comments": "# one\n\n# two\n«accept:\nBLOCK2»",
    "only a marker": "--- # none yet\n«accept:\nBLOCK2»",
    "block": f"accept:\n    - {OLD} # a\n      # b\n«BLOCK4»\n# next\ncount: 1\n",
    "block at the margin": "accept:\n- item: cl_x\n  reason: r\n«BLOCK0»count: 1\n",
    "block last": "'accept':\n  - item: cl_x\n    reason: r«\nBLOCK2»",
    "anchors": "accept: &all\n  - {item: a, reason: &r x}\n  - item: b\n    reason: *r\n«BLOCK2»",
    "block scalar": "accept:\n  - item: cl_x\n    reason: |+\n      a\n\n«BLOCK2»count: 1\n",
    "block scalar last": "accept:\n  - item: cl_x\n    reason: >\n      a«\nBLOCK2»",
    "line separator": f"# a\u2028# b\naccept:\n  - {OLD}\n«BLOCK2»count: 1\n",
    "commented out": f"accept: # none\n  # - {OLD}\n«BLOCK2»count: 1\n",
    "null": "accept: ‹null›«[\n  FLOW]» # none\n",
    "empty flow": "accept: [«\n  FLOW»] # none\ncount: 1\n",
    "flow": f"accept: [{OLD}«,\n  FLOW»]\n",
    "flow in lines": f"accept: [\n    {OLD}«,» # a, ]\n«    FLOW\n»  ]\n",
    "flow with a last comma": f"accept: [\n  {OLD},\n«  FLOW\n» ]\n",
    "all in flow": "{require: name!~é«,\n  accept: [\n    FLOW]»}\n",
    "JSON without keys": '{«\n  "accept": [\n    JSON\n  ]\n»}',
    "JSON": '{\n\t"count": 1«,»\n«\t"accept": [\n\t\tJSON\n\t]\n»}\n',
    "JSON list": f'{{\n  "accept": [\n    {OLD_JSON}«,»\n«    JSON\n»  ],\n  "count": 1\n}}\n',
    "JSON in a line": f'{{"require":"name!~é","accept":[{OLD_JSON}«,\n  JSON»]}}',
    "JSON null": '{"accept": ‹null›«[\n  JSON]»}',
}


def without(text, marks):
    return re.sub(f"(?s){marks[0]}.*?{marks[1]}", "", text).translate(
        dict.fromkeys(map(ord, "«»‹›"))
    )


def before_and_after(name):
    after = re.sub("|".join(PARTS), lambda match: PARTS[match[0]], without(LAYOUTS[name], "‹›"))
    return without(LAYOUTS[name], "«»"), after


@pytest.fixture
def sides(tmp_path):
    new = recorded()
    drop_extension(properties(new), "cl_nv_copy_opts")
    return save(tmp_path, recorded()), save(tmp_path, new)


@pytest.fixture
def accept(sides):
    def accept(*options, code=1, reason=REASON, **rest):
        return run("diff", *sides, "-f", "policy", "--reason", reason, *options, code=code, **rest)

    return accept


@pytest.mark.parametrize("name", LAYOUTS)
def test_entries_are_added_to_the_text_once(tmp_path, accept, name):
    before, after = before_and_after(name)
    for options in [], ["--policy", tmp_path / "policy"]:
        path = save(tmp_path, before, "policy")
        accept("-o", path, *options)
        assert path.read_text() == after
        accept("-o", path, *options, code=0 if options else 1)
        assert path.read_text() == after


@pytest.mark.parametrize("name", ["block", "no last newline", "flow in lines", "JSON list"])
@pytest.mark.parametrize(
    "encoding, mark, newline",
    [
        ("utf-8", "", "\r\n"),
        ("utf-8", "\ufeff", "\r"),
        ("utf-16-le", "\ufeff", "\r\n"),
        ("utf-16-be", "\ufeff", "\n"),
    ],
)
def test_the_encoding_and_the_line_ends_stay(tmp_path, accept, name, encoding, mark, newline):
    before, after = (
        (mark + "\n" + text).replace("\n", newline).encode(encoding)
        for text in before_and_after(name)
    )
    path = save(tmp_path, before)
    accept("-o", path)
    assert path.read_bytes() == after


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16-be", "utf-32"])
def test_a_policy_in_another_encoding_is_left_as_it_is(tmp_path, sides, accept, encoding):
    before = ("# Zoë\n" + before_and_after("block")[0]).encode(encoding)
    path = save(tmp_path, before, "policy.yaml")
    assert "as UTF-8" in accept("-o", path, code=2).err
    assert "would overwrite a policy" in run("convert", sides[0], "-o", path, code=2).err
    assert path.read_bytes() == before


def test_every_way_to_write_a_policy_keeps_the_text(tmp_path, sides, accept):
    before, after = before_and_after("block")
    path = save(tmp_path, before)
    assert accept("--policy", path).out == accept("--policy", "-", stdin=before).out == after
    for copy in tmp_path / "new.yaml", save(tmp_path, ""):
        accept("--policy", path, "-o", copy)
        assert copy.read_text() == after
    assert path.read_text() == before
    (link := tmp_path / "link").symlink_to(path)
    run("diff", *sides, "--policy", path, "--also", f"policy:{link}", "--reason", REASON, code=1)
    assert path.read_text() == after


def test_a_descriptor_is_appended_to_and_not_taken_for_a_policy(tmp_path, sides, accept):
    log = save(tmp_path, "first\n")
    line = f"{PROGRAM} diff {sides[0]} {sides[1]} -f policy --reason '{REASON}' -o /dev/fd/3"
    tool("sh", "-c", f"{line} 3>>{log}; test $? -eq 1")
    assert log.read_text() == "first\n" + accept().out


def test_another_policy_gains_what_it_lacks_and_gives_no_verdict(tmp_path, accept):
    lacking, accepting = before_and_after("block")
    path = save(tmp_path, lacking)
    assert "nothing of" in accept("--policy", save(tmp_path, accepting), "-o", path, code=0).err
    assert path.read_text() == accepting
    accept("--policy", save(tmp_path, "count: 2"), "-o", path, code=1)
    assert path.read_text() == accepting


def test_an_entry_whose_bound_is_passed_stays(tmp_path):
    text = "accept:\n  - {property: max_mem_alloc_size, down_to: 8GiB, reason: mine} # Zoë\n"
    path, new = save(tmp_path, text), recorded()
    set_bytes(properties(new), "max_mem_alloc_size", 4 * GIB)
    line = "diff", save(tmp_path, recorded()), save(tmp_path, new), "--policy", path
    run(*line, "-f", "policy", "--reason", "less", "-o", path, code=1)
    assert path.read_text().startswith(text)
    assert [e["down_to"] for e in yaml.safe_load(path.read_text())["accept"]] == ["8GiB", "4GiB"]
    run(*line)


def test_a_level_is_added_but_not_changed(tmp_path, accept):
    path = save(tmp_path, "count: 1\n")
    accept("--fail-on", "warning", "-o", path)
    text = 'count: 1\nfail_on: "warning"\naccept:\n' + PARTS["BLOCK2"]
    assert path.read_text() == text
    assert "fail_on stays 'warning'" in accept("--fail-on", "regression", "-o", path).err
    assert path.read_text() == text


@pytest.mark.parametrize(
    "text, message",
    [
        ("My notes\n", ":1:1: not a policy"),
        ("requre: [cl_khr_fp64]\n", "did you mean 'require'"),
        ("require: [cl_khr_fp64\n", "invalid YAML"),
        ('{"schema": "clreport"}', "clreport-policy"),
        ("devices: type=cpu\n", "devices"),
        ("accept: &none []\nseverities: *none\n", ":1:1: the entries cannot be added"),
        ("severities: &none []\naccept: *none\n", ":2:1: the entries cannot be added"),
    ],
)
def test_a_file_that_cannot_take_entries_is_left_alone(tmp_path, accept, text, message):
    path = save(tmp_path, text)
    said = accept("-o", path, code=2).err
    assert f"{path}:" in said and message in said and path.read_text() == text


@pytest.mark.parametrize("name", ["block", "flow", "JSON"])
def test_a_reason_stays_text(tmp_path, accept, name):
    reason = HOSTILE + " \u2028\x85\U0001f600"
    text = accept("--policy", save(tmp_path, before_and_after(name)[0]), reason=reason).out
    read = json.loads if name == "JSON" else yaml.safe_load
    assert read(text)["accept"][-1]["reason"] == reason
    assert not re.search("[\x1b\u202e\x9b\r]|##\\[", text)


def test_a_new_policy_keeps_its_letters_and_a_report_its_escapes(sides, accept):
    assert accept().out.endswith("accept:\n" + BLOCK)
    assert '"Zo\\xEB"' in run("convert", sides[0], "--host", "Zoë", "-f", "yaml").out


@pytest.mark.parametrize("command", ["diff", "convert", "schema"])
@pytest.mark.parametrize(
    "name, text",
    [
        ("policy.yaml", "require: [cl_khr_fp64]\n"),
        ("policy.yaml", 'require: ["name!~A,B"]\n'),
        ("policy.json", '{"requires": ["cl_khr_fp64"]}\n'),
        (".clpolicy", "count: 8\n"),
    ],
)
def test_no_other_output_replaces_a_policy(tmp_path, sides, command, name, text):
    operands = {"diff": sides, "convert": sides[:1], "schema": ["policy"]}[command]
    for _ in range(2):
        run(command, *operands, "-o", tmp_path / name, code=(0, 1))
    path = save(tmp_path, text, name)
    assert "would overwrite a policy" in run(command, *operands, "-o", path, code=2).err
    assert path.read_text() == text


@pytest.mark.parametrize("name", ["clinfo.txt", "clinfo-raw.txt", "clinfo.json"])
@pytest.mark.parametrize("rest", ["in -o in", "in -o link", "hard -o in", "- -o in < in"])
def test_a_dump_is_not_converted_in_place(tmp_path, name, rest):
    dump = (RECORDINGS / "nvidia-h100" / name).read_bytes()
    path = save(tmp_path, dump, "in")
    (tmp_path / "link").symlink_to("in")
    os.link(path, tmp_path / "hard")
    said = run("-c", f"{PROGRAM} convert {rest}", program=["sh"], cwd=tmp_path, code=2).err
    assert "would overwrite the input" in said and path.read_bytes() == dump


@pytest.mark.parametrize(
    "old, new, message",
    [
        ("---\n", "---\n# Zoë's\n", ":2:1: this comment"),
        ('source: "live"\n', 'source: "live" # last', "this comment"),
        ('name: "node"', "name: >- # mine\n    node", "this comment"),
        ("T00:00:00Z", "T01:00:00+01:00", "'collected_at' would be lost or changed"),
        ("---\n", "The runner:\n```yaml\n", "a dump or a paste"),
    ],
)
def test_nor_a_report_that_would_lose_something(tmp_path, old, new, message):
    text = run("convert", save(tmp_path, recorded()), "-f", "yaml").out.replace(old, new, 1)
    text += "```\n" if "```" in new else ""
    path = save(tmp_path, text, "report.yaml")
    assert message in run("convert", path, "-o", path, code=2).err
    assert path.read_text() == text


@pytest.mark.parametrize("ending", ["json", "yaml"])
def test_a_report_that_loses_nothing_is_converted_in_place(tmp_path, ending):
    report = recorded() | {"note": "see #12"}
    properties(report)["mine"] = [1, {"a": None}]
    properties(report)["extensions"].reverse()
    dump = json.dumps if ending == "json" else yaml.safe_dump
    path = save(tmp_path, dump(report), f"report.{ending}")
    run("convert", path, "--host", "renamed", "-o", path)
    now = yaml.safe_load(path.read_text())
    assert (now["host"]["name"], now["note"]) == ("renamed", "see #12")
    assert properties(now)["mine"] == [1, {"a": None}]


@pytest.mark.parametrize("name", ["h100.json", "mixed.yaml"])
@pytest.mark.parametrize("release", FROZEN, ids=lambda folder: folder.name)
def test_so_is_a_report_of_an_earlier_release(tmp_path, release, name):
    path = save(tmp_path, (release / name).read_bytes(), name)
    run("convert", path, "--host", "renamed", "-o", path)
    assert yaml.safe_load(path.read_text())["host"]["name"] == "renamed"
