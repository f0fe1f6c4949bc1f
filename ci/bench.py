"""Measures clreport against its baselines, as ratios within one run. Start it with ci/bench."""

import argparse
import ctypes
import json
import os
import shutil
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path

from support import cards, databases, fleets, hosts as machines, nights, pages
from support.program import ALL_DRIVERS, DRIVERS, PROGRAM, ROOT, environment, run
from support.reports import Report, devices, properties, recorded, save, with_gpus

Command = list[str]
Arguments = dict[str, list[object]]  # of clreport, for each row of a table

CLREPORT = str(PROGRAM)
NIGHTS, SQL_NIGHTS = 30, 100
JQ_FIELDS = "[.host.name, (.platforms[].devices[].properties | .name, .global_mem_size.value)]"


def seconds(command: Command, env: dict[str, str]) -> float:
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(command[0], command, env, file_actions=quiet), 0)
    elapsed = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
        raise SystemExit(f"{command[0]} failed with wait status {status}")
    return elapsed


@contextmanager
def adopting_orphans() -> Iterator[None]:
    set_child_subreaper = partial(ctypes.CDLL(None).prctl, 36)
    set_child_subreaper(1)
    try:
        yield
    finally:
        set_child_subreaper(0)


def peak_megabytes(command: Command, env: dict[str, str]) -> str:
    """Through GNU time: a child of Python would count Python's own pages."""
    if not os.path.exists("/usr/bin/time"):
        return "?"
    with adopting_orphans():
        done = subprocess.run(
            ["/usr/bin/time", "-f", "%M", *command],
            env=env,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.PIPE,
        )
    peak = int(done.stderr.split()[-1])
    with suppress(ChildProcessError):  # clreport's last worker outlives it
        while True:
            peak = max(peak, os.wait3(0)[2].ru_maxrss)
    return f"{peak * 1024 / 1e6:.0f}"


def compare(
    title: str, commands: dict[str, Command], runs: int, env: dict[str, str], pause: float = 0
) -> dict[str, float]:
    """Alternates the commands, so that drift hits all alike. The first is the baseline."""
    samples: dict[str, list[float]] = {name: [] for name in commands}
    peaks = {
        name: peak_megabytes(command, env) for name, command in commands.items()
    }  # and warms up
    for _ in range(runs):
        for name, command in commands.items():
            time.sleep(pause)
            samples[name].append(seconds(command, env))
    medians = {name: statistics.median(times) for name, times in samples.items()}
    baseline = next(iter(medians.values()))
    print(f"\n{title} (median of {runs})")
    for name, median in medians.items():
        ratios = f"{median / baseline:7.3f} x the time {baseline / median:7.2f} x the speed"
        print(f"  {name:20}{median * 1000:10.1f} ms{ratios}{peaks[name]:>6} MB", flush=True)
    return medians


def bench_collection(scratch: Path, title: str, env: dict[str, str], runs: int) -> None:
    floor = str(scratch / "floor")
    subprocess.run(["cc", "-O2", "-o", floor, ROOT / "ci/floor.c", "-lOpenCL"], check=True)
    commands = {
        "floor": [floor],
        "clreport": [CLREPORT],
        "clinfo --json": ["clinfo", "--json"],
        "clreport --deep": [CLREPORT, "--deep"],
    }
    # clreport ends before its last worker is freed, which must not slow the next command.
    medians = compare(f"Collection, {title}", commands, runs, env, pause=0.15)
    print(f"  {medians['clinfo --json'] / medians['clreport']:.2f} times as fast as clinfo")


def bench_diff(scratch: Path, runs: int) -> None:
    old, new = (str(save(scratch, recorded(name))) for name in ("pocl-6.0", "pocl-7.1"))
    with_jq = ["bash", "-c", 'diff <(jq -S . "$0") <(jq -S . "$1")', old, new]
    compare(
        "Diff, PoCL 6.0 to 7.1",
        {"jq -S and diff": with_jq, "clreport diff": [CLREPORT, "diff", old, new]},
        runs,
        environment(),
    )


def jq_over(folders: list[Path]) -> Command:
    return ["find", *map(str, folders), "-type", "f", "-exec", "jq", "-c", JQ_FIELDS, "{}", "+"]


def duckdb_over(folder: Path) -> Command:
    """Its fastest form: with the columns and the format given, it guesses nothing."""
    properties = "STRUCT(name VARCHAR, global_mem_size STRUCT(value UBIGINT))"
    platforms = f"STRUCT(devices STRUCT(properties {properties})[])[]"
    query = f"""
        SELECT host.name, d.properties.name, d.properties.global_mem_size.value FROM (
          SELECT host, unnest(flatten(list_transform(platforms, lambda p: p.devices))) AS d
          FROM read_json('{folder}/**/*.json', format = 'unstructured',
                         columns = {{host: 'STRUCT(name VARCHAR)', platforms: '{platforms}'}}))"""
    command = ["duckdb", "-csv", "-c", query]
    rows = subprocess.run(command, check=True, capture_output=True).stdout.count(b"\n")
    if rows < sum(1 for _ in folder.glob("**/*.json")):
        raise SystemExit(f"DuckDB gave only {rows} rows")
    return command


def bench_fleet(scratch: Path, hosts: int) -> dict[str, float]:
    folder, earlier = scratch / f"fleet-{hosts}", scratch / f"earlier-{hosts}"
    fleets.generate(folder, hosts, faults=hosts // 250)
    fleets.generate(earlier, hosts, faults=0, day="2026-11-30")
    fleet = [CLREPORT, "fleet", str(folder)]
    commands = {
        "jq, three fields": jq_over([folder]),
        "fleet": fleet,
        "export -f ndjson": [CLREPORT, "export", "-f", "ndjson", str(folder)],
        "fleet --baseline": [*fleet, "--baseline", str(earlier)],
    }
    title = f"Fleet, {hosts} hosts of {fleets.GPUS} GPUs"
    medians = compare(title, commands, 5, environment())
    if shutil.which("duckdb"):
        cat = ["find", str(folder), "-type", "f", "-exec", "cat", "{}", "+"]
        peers = {"DuckDB, three fields": duckdb_over(folder), "fleet": fleet, "cat": cat}
        compare(f"{title}, against the fastest peer", peers, 31, environment())
    else:
        print("  DuckDB is not installed, so it is left out")
    return medians


def bench_history(scratch: Path, hosts: int, count: int) -> None:
    """The nights take much room, so they go as soon as they are measured."""
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folders = nights.write_nights(Path(name), hosts, count)
        times = []
        for some in (folders[: count // 10], folders):
            commands = {
                "jq, three fields": jq_over(some),
                "history": [CLREPORT, "history", *map(str, some)],
                "fleet --since": [CLREPORT, "fleet", *map(str, some), "--since", some[-1].name],
            }
            title = f"History, {hosts} hosts over {len(some)} nights"
            times.append(compare(title, commands, 5, environment()))
    few, many = times
    for command in ("history", "fleet --since"):
        growth = many[command] / few[command]
        print(f"  {command}: ten times the nights take {growth:.1f} times as long")
    print(
        f"  fleet --since takes {many['fleet --since'] / many['history']:.2f} times history's time"
    )


def copy_nights(later: str) -> str:
    """Loading many nights takes long, so this copies the rows that the view reads."""
    numbers = ", ".join(f"({night})" for night in range(1, SQL_NIGHTS))
    return f"""
        CREATE TEMP TABLE n AS WITH nights (night) AS (VALUES {numbers})
          SELECT {later} AS collected_at, id AS old, id || '-' || night AS id,
          load_order + night * 100000 AS load_order, host FROM snapshots, nights;
        INSERT INTO snapshots (id, load_order, host, collected_at)
          SELECT id, load_order, host, collected_at FROM n;
        INSERT INTO snapshot_facts
          SELECT id, fact_index, kind, name, value FROM n JOIN snapshot_facts ON snapshot_id = old;
        INSERT INTO machines (snapshot_id) SELECT id FROM n;
        INSERT INTO cards (snapshot_id, card_index, uuid)
          SELECT id, card_index, uuid FROM n JOIN cards ON snapshot_id = old;"""


def bench_size(scratch: Path, hosts: int) -> None:
    numbers = [number for number in range(hosts) if nights.kind_of(number) == ("h100", 4)]
    reports = [nights.report_of(number, night) for night in range(14) for number in numbers]
    (scratch / "size").mkdir()
    database = databases.SQLite(scratch / "size")
    database.load(run("export", "-f", "sql", "-", stdin="".join(map(json.dumps, reports))).out)
    size = database.path.stat().st_size / len(reports) / 1024
    print(f"\nSQLite, {len(reports)} snapshots of four cards: {size:.1f} KiB each")


def bench_sql(scratch: Path, hosts: int) -> None:
    """The view against the plain query that knows hosts by name alone."""
    by_name = """SELECT count(*) FROM (SELECT row_number() OVER (PARTITION BY host
        ORDER BY collected_at DESC) AS age FROM snapshots) AS ranked WHERE age = 1"""
    queries = {"by name": by_name, "latest_snapshots": "SELECT count(*) FROM latest_snapshots"}
    script = run("export", nights.write_night(scratch / "sql", hosts, 0), "-f", "sql").out
    with databases.postgresql_server() as server:
        lite, postgres = databases.SQLite(scratch), databases.PostgreSQL(server)
        lite.load(
            script + copy_nights("strftime('%Y-%m-%dT%H:%M:%SZ', collected_at, night || ' days')")
        )
        postgres.load(script + copy_nights("collected_at + night * interval '1 day'") + "ANALYZE;")
        for title, shell in ("SQLite", lite.shell), ("PostgreSQL", [*postgres.shell, "-c"]):
            commands = {row: [*shell, query] for row, query in queries.items()}
            compare(f"{title}, {hosts} hosts over {SQL_NIGHTS} nights", commands, 5, environment())


def cpu_seconds(arguments: list[object]) -> float:
    """User and system time of all threads and children, which other load hardly changes."""
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    command = [CLREPORT, *map(str, arguments)]
    child = os.posix_spawn(CLREPORT, command, environment(DRIVERS["pocl"]), file_actions=quiet)
    _, status, usage = os.wait4(child, 0)
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
        raise SystemExit(f"{' '.join(command)} failed with wait status {status}")
    return float(usage.ru_utime + usage.ru_stime)


def write_hosts(folder: Path, report: Report, count: int) -> Path:
    """Each host has its own number wherever the report has @N@."""
    template = json.dumps(report)
    for number in range(count):
        save(folder, template.replace("@N@", str(number)), f"{number}.json")
    return folder


def many_requirements(folder: Path, count: int) -> Arguments:
    policy = save(folder, {"require": [f"global_mem_size>={n + 1}" for n in range(count)]})
    hosts = write_hosts(folder / "hosts", recorded(host="gpu-@N@"), 500)
    return {"fleet": ["fleet", hosts, "--policy", policy]}


def unlike_hosts(factor: str, folder: Path, count: int) -> Arguments:
    """Each host has a driver, a kernel or a --kernel file of its own, and then the next one."""
    sides = []
    for night in (1, 2):
        report = recorded(host="gpu-@N@")
        report["collected_at"] = f"2026-12-0{night}T00:00:00Z"
        if factor == "driver":
            properties(report)["driver_version"] = f"580.@N@.{night}"
        elif factor == "kernel":
            report["host"]["kernel"] = f"6.{night}.0-@N@-generic"
        else:
            kernels = [{"name": "blur", "kernel_work_group_size": 1024 // night}]
            build = {"file": "blur-@N@.cl", "digest": "0" * 16, "status": "passed"}
            builds = {"user_kernels": [build | {"kernels": kernels}]}
            devices(report)[0]["deep"] = {"properties": builds}
        sides.append(write_hosts(folder / str(night), report, count))
    old, new = sides
    return {
        "fleet": ["fleet", new],
        "fleet --baseline": ["fleet", new, "--baseline", old],
        "fleet --since": ["fleet", old, new, "--since", "2026-12-02"],
        "history": ["history", old, new],
    }


def one_name(folder: Path, count: int) -> Arguments:
    """Machines that differ in key and card, and are all called localhost."""
    for night in (1, 2):
        report = cards.with_cards(1, "localhost")
        report["collected_at"] = f"2026-12-0{night}T00:00:00Z"
        report["host"]["machine_key"] = "@N@-key"
        cards.facts(report)["serial"] = "S@N@"
        del cards.facts(report)["uuid"], properties(report)["uuid"]
        write_hosts(folder / str(night), report, count)
    return {"fleet": ["fleet", folder], "fleet --since": ["fleet", folder, "--since", "2026-12-02"]}


def passing_hosts(folder: Path, count: int) -> Arguments:
    """Ten are added each night, and each reports on three."""
    reports = [machines.host(number) for number in range(count)]
    machines.save_nights(folder, *(reports[max(n - 20, 0) : n + 10] for n in range(0, count, 10)))
    return {"fleet --since": ["fleet", folder, "--since", machines.day(0)]}


def many_devices(folder: Path, count: int) -> Arguments:
    """Each device has its card. In the second report, every other card has left the bus."""
    report = cards.with_cards(count)
    old = save(folder, report)
    del report["cards"][::2], report["platforms"][0]["devices"][::2]
    new = save(folder, report | {"collected_at": "2026-12-02T00:00:00Z"})
    rows: Arguments = {name: [name, old] for name in ("check", "show", "doctor", "fleet")}
    rows["export"] = ["export", "-f", "ndjson", old]
    rows["fleet --since"] = ["fleet", old, new, "--since", "2026-12-02"]
    return rows | {name: [name, old, new] for name in ("diff", "compare", "history")}


def many_extensions(folder: Path, count: int) -> Arguments:
    """All are lost, and every other one has an acceptance of its own."""
    report = with_gpus(1)
    new = save(folder, report)
    names = [f"cl_vendor_extension_{n}" for n in range(count)]
    properties(report)["extensions"] += names
    old = save(folder, report)
    policy = save(folder, {"accept": [{"item": name, "reason": "unused"} for name in names[::2]]})
    return {"diff": ["diff", old, new, "--policy", policy]}


def many_values(folder: Path, count: int) -> Arguments:
    report = save(folder, recorded() | {"unknown": [0] * count})
    return {"export": ["export", "-f", "ndjson", report]}


def large_kernel_file(folder: Path, size: int) -> Arguments:
    source = "kernel void clear(global int *out) { *out = 0; }\n" + f"// {'x' * 96}\n" * (
        size // 100
    )
    return {"--kernel": ["--kernel", save(folder, source, "large.cl")]}


GROWTH: list[tuple[str, int, Callable[[Path, int], Arguments]]] = [
    ("requirements on 500 hosts", 100, many_requirements),
    ("hosts with a driver version each", 500, partial(unlike_hosts, "driver")),
    ("hosts with a kernel release each", 300, partial(unlike_hosts, "kernel")),
    ("hosts with a --kernel file each", 300, partial(unlike_hosts, "build")),
    ("machines with one host name", 500, one_name),
    ("hosts that come and go", 500, passing_hosts),
    ("devices and cards in a report", 400, many_devices),
    ("extensions, half of them accepted", 2000, many_extensions),
    ("values in a report", 100_000, many_values),
    ("bytes in a kernel file, on PoCL", 400_000, large_kernel_file),
]


def bench_growth(scratch: Path, runs: int) -> None:
    print(f"\nGrowth: CPU time at the size N and at 10 N (median of {runs})")
    for title, size, make in GROWTH:
        with tempfile.TemporaryDirectory(dir=scratch) as name:
            small, large = (make(Path(name, str(n)), n) for n in (size, 10 * size))
            print(f"  N = {size} {title}")
            for row in small:
                samples = [(cpu_seconds(small[row]), cpu_seconds(large[row])) for _ in range(runs)]
                less, more = (statistics.median(times) for times in zip(*samples))
                times = f"{less * 1000:8.0f} ms{more * 1000:8.0f} ms"
                print(f"    {row:18}{times}{more / less:7.1f} times as long", flush=True)


def bench_pages(scratch: Path) -> None:
    for title, all_differ in ("a rollout and 70 losses", False), ("every host different", True):
        folder = scratch / title
        folder.mkdir()
        pages.large(folder, all_differ)
        print(f"\nPages of 3,000 hosts, {title} (median of 5)")
        for arguments in ["fleet", str(folder), "--since", "2026-12-02"], ["history", str(folder)]:
            command = [CLREPORT, *arguments, "-f", "html"]
            median = statistics.median(seconds(command, environment()) for _ in range(5))
            size = len(pages.html_of(arguments).encode())
            print(f"  {arguments[0]:20}{median * 1000:10.1f} ms{size / 1e6:7.2f} MB of HTML")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        help="collect, diff, fleet, history, pages and growth (the default), of which history "
        "needs 1.6 GB in TMPDIR; sql; or here, to collect in this environment",
    )
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--hosts", type=int, default=10000, help="history has a tenth as many")
    options = parser.parse_args()
    parts = options.parts or ["collect", "diff", "fleet", "history", "pages", "growth"]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if "here" in parts:
            bench_collection(scratch, "as configured here", dict(os.environ), options.runs)
        if "collect" in parts:
            bench_collection(scratch, "PoCL", environment(DRIVERS["pocl"]), options.runs)
            bench_collection(
                scratch, "every registered driver", environment(ALL_DRIVERS), options.runs
            )
        if "diff" in parts:
            bench_diff(scratch, options.runs)
        if "fleet" in parts:
            small, large = bench_fleet(scratch, options.hosts // 10), bench_fleet(
                scratch, options.hosts
            )
            for command in ("fleet", "export -f ndjson"):
                print(
                    f"  {command}: ten times the hosts take "
                    f"{large[command] / small[command]:.1f} times as long"
                )
        if "history" in parts:
            bench_history(scratch, options.hosts // 10, NIGHTS)
        if "pages" in parts:
            bench_pages(scratch)
        if "sql" in parts:
            bench_size(scratch, options.hosts // 10)
            bench_sql(scratch, options.hosts // 10)
        if "growth" in parts:
            bench_growth(scratch, 5)


if __name__ == "__main__":
    main()
