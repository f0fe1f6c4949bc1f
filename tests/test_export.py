"""Rows, metrics and labels, and how export and fleet take their inputs."""

import csv
import io
import json
import os
import pty
import re
import subprocess
import time

import pytest
from support.program import DRIVERS, PROGRAM, RECORDINGS, run
from support.reports import (
    HOSTILE,
    break_driver,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
    with_gpus,
)


def rows(*arguments, **options):
    return [
        json.loads(line)
        for line in run("export", "-f", "ndjson", *arguments, **options).out.splitlines()
    ]


def hosts(*arguments, **options):
    return [row["host"] for row in rows(*arguments, **options)]


def written(host, notation="json"):
    return run("convert", "-", "-f", notation, stdin=json.dumps(recorded(host=host))).out


def test_ndjson_has_a_row_for_each_device_and_for_a_host_with_none(tmp_path):
    save(tmp_path, with_gpus(2, host="a"), "a.json")
    save(tmp_path, break_driver(recorded(host="b")), "b.json")
    first, second, empty = rows(tmp_path)
    assert list(first) == list(empty) and not any(
        isinstance(value, (dict, list)) for value in first.values()
    )
    assert (
        second["device_index"],
        second["global_mem_size"],
        second["fp64"],
        second["fp16"],
        second["type"],
    ) == (1, 85017493504, True, False, "gpu")
    assert (
        empty["host"],
        empty["name"],
        empty["fp64"],
        empty["complete"],
        empty["failed_drivers"],
    ) == ("b", None, None, False, 1)


def test_csv_has_the_same_cells(tmp_path):
    report = recorded()
    properties(report)["vendor"] = 'a,"b"\nc'
    set_bytes(properties(report), "global_mem_size", 2**64 - 1)
    path = save(tmp_path, report)
    text = run("export", path, "-f", "csv").out
    (row,) = csv.DictReader(io.StringIO(text, newline=""), strict=True)
    spelt = {None: "", True: "true", False: "false"}
    assert row == {
        k: spelt[v] if v is None or isinstance(v, bool) else str(v)
        for k, v in rows(path)[0].items()
    }
    assert text.endswith("\r\n") and row["global_mem_size"] == "18446744073709551615"


@pytest.mark.parametrize("name", ["=1+1", "+1", "-1", "@SUM(A1)", "\t=1", " =1"])
def test_a_formula_stays_text(tmp_path, name):
    text = run("export", save(tmp_path, recorded(host=name)), "-f", "csv").out
    assert next(csv.DictReader(io.StringIO(text)))["host"] == f"'{name}"


def test_without_input_it_exports_this_machine():
    (row,) = rows("--label", "rack=b4", "--host", "here", env=DRIVERS["pocl"])
    assert (row["host"], row["platform"], json.loads(row["labels"])) == (
        "here",
        "Portable Computing Language",
        {"rack": "b4"},
    )


def test_a_bad_file_is_named_and_the_rest_is_done(tmp_path):
    for name, content in [
        ("a/x.json", written("a")),
        ("b.json", "{"),
        ("c/d/e.yaml", written("c", "yaml")),
        (".hidden", "junk"),
    ]:
        save(tmp_path, content, name)
    (tmp_path / "c/loop").symlink_to(tmp_path)
    os.mkfifo(tmp_path / "fifo")
    assert hosts(tmp_path, code=2) == ["a", "c"]
    err = run("fleet", tmp_path, code=2).err
    assert (
        err.startswith(f"clreport: {tmp_path}/b.json:1:2: the JSON is cut off")
        and err.count("\n") == 1
    )


def test_with_nothing_to_read_the_old_export_stays(tmp_path):
    (tmp_path / "empty").mkdir()
    old = save(tmp_path, "old", "old.csv")
    assert "no report in it" in run("export", tmp_path / "empty", "-o", old, code=2).err
    assert old.read_text() == "old"


def test_a_dump_takes_its_host_from_its_file(tmp_path):
    for name in ("gpu.example.com", "one/clinfo.txt", "two/clinfo.txt", "web.log"):
        save(tmp_path, (RECORDINGS / "oclgrind/clinfo.txt").read_text(), name)
    assert hosts(tmp_path) == ["gpu.example.com", "one/clinfo", "two/clinfo", "web"]


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_stream_in_every_format(encoding):
    dumps = [
        (RECORDINGS / "oclgrind" / name).read_text()
        for name in ("clinfo.json", "clinfo.txt", "clinfo-raw.txt")
    ]
    parts = [
        written("a"),
        json.dumps(recorded(host='"b}')),
        written("c", "yaml"),
        written("d", "yaml"),
        *dumps,
        written("e"),
    ]
    assert hosts("-", stdin="".join(parts * 3).encode(encoding)) == [
        host
        for n in (0, 8, 16)
        for host in (
            "a",
            '"b}',
            "c",
            "d",
            f"stdin-{n + 5}",
            f"stdin-{n + 6}",
            f"stdin-{n + 7}",
            "e",
        )
    ]


@pytest.mark.parametrize("notation", ["json", "yaml"])
@pytest.mark.parametrize("cut", [3000, 3017, 5000])
def test_a_cut_report_in_a_stream_costs_only_itself(notation, cut):
    stream = (
        written("a", notation)
        + written("b", notation)[:cut]
        + "\n"
        + written("c", notation)
        + written("d", notation)
    )
    assert hosts("-", stdin=stream, code=2) == ["a", "c", "d"]


def test_progress_shows_on_a_terminal():
    screen, terminal = pty.openpty()
    process = subprocess.Popen(
        [PROGRAM, "fleet", "-"], stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, stderr=terminal
    )
    process.stdin.write(b" " * 10**6)  # more than a pipe holds, so it has started
    time.sleep(0.5)
    process.communicate(written("a").encode())
    assert b"read 1 reports" in os.read(screen, 4096)


def test_prometheus(tmp_path):
    newer = with_gpus(2, host=HOSTILE) | {"collected_at": "2026-12-02T00:00:00Z"}
    properties(newer)["name"] = HOSTILE
    for report in (
        newer,
        with_gpus(3, host=HOSTILE),
        break_driver(recorded(host="b")),
        run("--deep", env=DRIVERS["pocl"]).json,
    ):
        save(tmp_path, report)
    text = run("export", tmp_path, "-f", "prometheus").out
    series = [line.rsplit(" ", 1)[0] for line in text.splitlines() if not line.startswith("#")]
    assert len(series) == len(set(series)) and text.endswith("\n") and "\x1b" not in text
    assert len(re.findall(r"^clreport_device_global_memory_bytes.* 85017493504$", text, re.M)) == 2
    assert (
        'clreport_driver_up{host="b",driver="0",library="libnvidia.so.1",status="crashed"} 0\n'
        in text
    )
    assert 'probe="probe_kernel"} 1\n' in text


def test_nfd(tmp_path):
    report = with_gpus(2)
    drop_fp64(properties(report, 1))
    set_bytes(properties(report, 1), "global_mem_size", 2**33)
    for index in 0, 1:
        properties(report, index)["name"] = HOSTILE * 3
        properties(report, index)["extensions"] += [
            HOSTILE,
            "cl_" + "long" * 20,
            *(f"cl_z_{i}" for i in range(5000)),
        ]
    text = run("export", save(tmp_path, report), "-f", "nfd").out
    part = "[A-Za-z0-9](?:[A-Za-z0-9_.-]{0,61}[A-Za-z0-9])?"
    labels = dict(
        re.fullmatch(f"feature.node.kubernetes.io/({part})=({part})", line).groups()
        for line in text.splitlines()
    )
    assert [
        labels[f"opencl.gpu.{key}"] for key in ("count", "memory-mib", "version", "cl_khr_icd")
    ] == ["2", "8192", "3.0", "true"]
    assert "opencl.gpu.cl_khr_fp64" not in labels and len(text) <= 65536
    assert (
        "one node"
        in run(
            "export",
            save(tmp_path, recorded(host="other")),
            save(tmp_path, report),
            "-f",
            "nfd",
            code=2,
        ).err
    )


def test_a_pci_address_cannot_be_taken_for_a_time_of_day():
    row = run("export", "-", "-f", "ndjson", stdin=json.dumps(recorded())).json
    assert row["pci_address"] == "pci-0000:00:06.0"


def test_a_label_is_applied_to_every_input(tmp_path):
    report = recorded(host="a")
    report["host"]["labels"] = {"rack": "a1", "room": "2"}
    inputs = save(tmp_path, report), RECORDINGS / "oclgrind/clinfo.txt", "-"
    found = rows(*inputs, "--label", "rack=b4", stdin=written("c"))
    assert [json.loads(row["labels"]) for row in found] == [
        {"rack": "b4", "room": "2"},
        {"rack": "b4"},
        {"rack": "b4"},
    ]


@pytest.mark.parametrize(
    "options, said",
    [
        ("-f csv --deep", "--deep has no effect"),
        ("-f csv --together", "--together has no effect"),
        ("-f csv --timeout 5", "--timeout has no effect"),
        ("-f csv --host other", "--host was not applied to 1 report "),
        ("-f prometheus --label a=b", "--label has no effect"),
        ("-f nfd --label a=b", "--label has no effect"),
    ],
)
def test_an_option_without_effect_is_mentioned(options, said):
    assert said in run("export", "-", *options.split(), stdin=written("a")).err


def test_options_with_effect_are_not_mentioned():
    options = "-f", "csv", "--host", "a", "--label", "a=b"
    assert run("export", "-", *options, stdin=written("a")).err == ""
    assert run("export", *options, "--timeout", "60", env=DRIVERS["pocl"]).err == ""


@pytest.mark.parametrize(
    "age, expiry",
    [("90m", "2026-12-01T01:30"), ("36h", "2026-12-02T12:00"), ("365d", "2027-12-01T00:00")],
)
def test_nfd_labels_expire_by_the_report_s_time(age, expiry):
    lasting = run("export", "-", "-f", "nfd", stdin=written("a")).out
    expiring = run("export", "-", "-f", "nfd", "--max-age", age, stdin=written("a")).out
    assert expiring == f"# +expiry-time={expiry}:00Z\n{lasting}"


@pytest.mark.parametrize("age", ["3", "0h", "366d", "-1h", "1.5h", "h", "2w", "9" * 30 + "d"])
def test_a_bad_age(age):
    assert "from 1m to 365d" in run("export", "-f", "nfd", "--max-age", age, code=2).err


def test_what_cannot_expire_is_refused():
    dump = RECORDINGS / "oclgrind/clinfo.txt"
    assert "has no time" in run("export", dump, "-f", "nfd", "--max-age", "1h", code=2).err
    assert "cannot expire" in run("export", dump, "-f", "csv", "--max-age", "1h", code=2).err
