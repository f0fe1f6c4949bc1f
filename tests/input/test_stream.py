"""Where one input ends on standard input, and the next begins."""

import fcntl
import json
import struct
import subprocess
import termios
import time

import pytest
import yaml
from support.program import DATA, PROGRAM, run
from support.reports import recorded, with_gpus
from test_dump_errors import failing
from test_clinfo import FILES

LABELS = {
    "schema": "clreport",
    "schema_version": '{"schema": "clreport", "schema_version": "1.0"}',
    "note": "Number of platforms 1",
    "log": "=== CL_PROGRAM_BUILD_LOG ===\n}\n---\nschema: clreport\n```\n#PLATFORMS 1",
}
WRITERS = {
    "json": lambda report: run("convert", "-", stdin=json.dumps(report)).out,
    "yaml": lambda report: run("convert", "-", "-f", "yaml", stdin=json.dumps(report)).out,
    "one line": json.dumps,
    "not indented": lambda report: json.dumps(report, indent=0),
    "sorted json": lambda report: json.dumps(report, sort_keys=True),
    "sorted yaml": lambda report: yaml.safe_dump(report, explicit_start=True),
}


def hosts(ndjson):
    return list(dict.fromkeys(json.loads(line)["host"] for line in ndjson.splitlines()))


def exported(stream, code=0):
    return hosts(run("export", "-", "-f", "ndjson", stdin=stream, code=code).out)


def labelled(report):
    report["host"]["labels"] = LABELS
    return report


@pytest.mark.parametrize("writer", WRITERS)
def test_what_a_report_holds_does_not_split_it(writer):
    parts = [WRITERS[writer](labelled(with_gpus(12, host=host))) for host in "ab"]
    assert len(parts[0]) > 2**16
    assert exported("".join(parts)) == ["a", "b"]


def test_a_stream_that_comes_byte_by_byte():
    def small(host):
        report = labelled(recorded(host=host))
        report["platforms"][0].update(properties={}, devices=[{"properties": {"name": "x"}}])
        return report

    a, b, c, d, e = (small(host) for host in "abcde")
    cut = json.dumps(b).partition('"devices": [')
    stream = json.dumps(a) + cut[0] + cut[1] + json.dumps(c) + WRITERS["yaml"](d) + json.dumps(e)
    command = [PROGRAM, "export", "-", "-f", "ndjson"]
    process = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, bufsize=0)
    for byte in stream.encode():
        process.stdin.write(bytes([byte]))
        while fcntl.ioctl(process.stdin, termios.FIONREAD, bytes(4)) != struct.pack("i", 0):
            assert process.poll() is None
            time.sleep(0)
    assert hosts(process.communicate()[0]) == exported(stream, code=2) == ["a", "c", "d", "e"]


def test_a_cut_report_does_not_affect_the_next():
    cut = json.dumps(labelled(recorded(host="cut")))
    small = recorded() | {"platforms": [{"properties": {}, "devices": [{"properties": {}}]}]}
    lengths = range(1, cut.index('"loader"'))
    stream = "".join(cut[:n] + json.dumps(small | {"host": {"name": f"h{n}"}}) for n in lengths)
    assert exported(stream, code=2) == [f"h{n}" for n in lengths]


@pytest.mark.parametrize("name", FILES)
def test_a_build_log_does_not_split_a_dump(name):
    result = run("export", "-", "-f", "ndjson", stdin=failing(name) * 2)
    assert (hosts(result.out), result.err) == (["stdin-1", "stdin-2"], "")


def test_short_runs_are_hosts_too():
    names = ["amd-no-platform.txt", "list.txt", "amd-no-device.txt", "amd-no-platform.txt"]
    stream = "".join((DATA / "cases" / name).read_text() for name in names)
    assert exported(stream) == [f"stdin-{n}" for n in (1, 2, 3, 4)]
