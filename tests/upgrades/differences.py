"""What a program that read an earlier release's output would notice in this one's."""

import csv
import io
import json
import re
from collections import Counter
from xml.etree import ElementTree

import yaml
from support.program import ROOT

# Words for people, and the writer's own version. These keys must stay, but their values may change.
NOT_PROMISED = set("generator schema_version message cause remedy hints notes".split())
# What tells the entries of a list apart, so that their order does not matter.
ENTRY_KEYS = "rule kind property item".split()

# A pattern for differences that are intended, and words of their upgrade step in CHANGELOG.md.
INTENDED = {
    r"\.host\.machine_id is gone|host_info\[#0\]\.machine_id was": "Are absent from new reports",
    r"(pocl-|^\.files\.).*\.fingerprint was": "The `fingerprint` of a CPU under PoCL",
    r"^\.files\.report\.json\.(collected_at|host\.name) is gone": "Treats this machine alike",
    r"\.host was 'clinfo', is '[\w.-]+/clinfo'": "The host of a file such as",
    r"^diff (recordings/none/|cases/amd-no-)\S+ .*: \.(code was 0, is 3|out\.(passed|complete) )"
    r"|(none/|amd-no-|small-bar).*gaps\[nothing-compared#0\] is new": "a baseline without devices",
    r"^check cases/(amd-build-failed|backticks|kernel-failed|list|prop-two-mesa|twins-d00).*"
    r"(code was 1, is 3|fails was True|\[(dump-cut|input-incomplete)#0)": "`check` on a cut dump",
    r"^check (cases/(amd-build-failed|kernel-failed|twins)|format-1.\d/mixed)"
    r".*: \.out\.(matched|devices)": "A device whose first probe failed",
    r"\[(spec-violated|feature-gained) sub_group_sizes_intel[^\]]*\] is (new|gone)"
    r"|pocl-7\.1.*(\.related was .*'sub_group_sizes_intel'|rows\[sub_group_sizes_intel#0\]\.cells)"
    r"|\[spec-violated max_num_sub_groups#": "A sub-group size of 0",
    r"\[value-unreadable semaphore_\w+#\d\] is new": "A new extension whose query fails",
    r"^diff .*\[platform-duplicated#\d\] is new": "What `doctor` finds only in the new report",
    r"gaps\[card-health-unknown#0\] is new": "the gap `card-health-unknown`",
    r"gaps\[counts-differ#0\] is new": "the gap `counts-differ`",
    r"clreport_findings\[card-not-offered#0\]\.value": "Cards that are missing for one cause",
    r"\[card-replaced#\d\]( is new|\.severity was 'warning', is 'info')": "`card-replaced` | Is",
    r"^fleet .*\.context\[#\d\] is new": "`context` of `fleet --baseline`",
    r"^history .*\.info_left_out was": "each counts in `info_left_out`",
}
# The same for what release 0.2.0 changed.
INTENDED_SINCE_0_1_0 = {
    r"\[limit-r\w+ image(2d_max_\w+|_max_buffer_size)#0\] is gone": "Are in the `related` of its",
    r"\[not-compared#0\] is new": "Are the warning `not-compared`",
    r"mixed.*\[(limit-raised|spec-violated) max_mem_alloc_size#0": "An answer that breaks a rule",
    r"pocl-.*\[performance-\w+ max_clock_frequency#0\] is gone": "The clock of a CPU under PoCL",
    r"^fleet .*\[within-tolerance \w+#\d\] is new": "Has the info findings of `diff` too",
    r"^export .*--label.*\.labels was": "`export --label` with inputs",
    r"opencl\.cpu\.model was": "The label `cpu.model`",
}


def parse_samples(text, separator):
    return [line.rsplit(separator, 1) for line in text.splitlines() if line and line[0] != "#"]


def parse_metrics(text):
    metrics = {}
    for series, value in parse_samples(text, " "):
        labels = dict(re.findall(r'(\w+)="((?:[^"\\]|\\.)*)"', series))
        metrics.setdefault(series.split("{")[0], []).append(labels | {"value": value})
    return metrics


def parse_csv(text):
    rows = csv.DictReader(io.StringIO(text))
    return {"columns": dict(enumerate(rows.fieldnames)), "rows": list(rows)}


def parse_junit(text):
    suites = ElementTree.fromstring(text).iter("testsuite")
    return {"fails": any(suite.get("failures") != "0" for suite in suites)}


PARSERS = {
    "json": json.loads,
    "yaml": yaml.safe_load,
    "policy": yaml.safe_load,
    "ndjson": lambda text: {"rows": list(map(json.loads, text.splitlines()))},
    "csv": parse_csv,
    "prometheus": parse_metrics,
    "nfd": lambda text: dict(parse_samples(text, "=")),
    "junit": parse_junit,
}


def by_name(entries):
    seen, named = Counter(), {}
    for entry in entries:
        name = " ".join(str(entry[key]) for key in ENTRY_KEYS if key in entry)
        named[f"[{name}#{seen[name]}]"] = entry
        seen[name] += 1
    return named


def differences(old, new, path=""):
    """A new key is no difference, but a new entry of a list is one."""
    if isinstance(old, dict) and isinstance(new, dict):
        # A summary counts the findings, so it must stay only where they do.
        recounted = "findings" in old and any(differences(old["findings"], new.get("findings")))
        for key in old:
            if key not in new:
                yield f"{path}.{key} is gone"
            elif key not in NOT_PROMISED and not (key == "summary" and recounted):
                yield from differences(old[key], new[key], f"{path}.{key}")
    elif type(old) is type(new) is list and all(isinstance(e, dict) for e in old + new):
        old, new = by_name(old), by_name(new)
        yield from (f"{path}{name} is gone" for name in old.keys() - new.keys())
        yield from (f"{path}{name} is new" for name in new.keys() - old.keys())
        for name in old.keys() & new.keys():
            yield from differences(old[name], new[name], path + name)
    elif old != new:
        yield f"{path} was {old!r}, is {new!r}"


def unintended(release, found):
    patterns = INTENDED | (INTENDED_SINCE_0_1_0 if release.version == "0.1.0" else {})
    return sorted(line for line in found if not any(re.search(p, line) for p in patterns))


def steps_missing_from_the_changelog():
    changelog = " ".join((ROOT / "CHANGELOG.md").read_text().split())
    return [words for words in (INTENDED | INTENDED_SINCE_0_1_0).values() if words not in changelog]
