"""Measures clreport against its baselines, as ratios within one run. Start it with ci/bench."""

import argparse
import os
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from support import fleets, nights
from support.program import ALL_DRIVERS, DRIVERS, PROGRAM, ROOT, environment
from support.reports import recorded, save

Command = list[str]

CLREPORT = str(PROGRAM)
NIGHTS = 30
JQ_FIELDS = "[.host.name, (.platforms[].devices[].properties | .name, .global_mem_size.value)]"


def seconds(command: Command, env: dict[str, str]) -> float:
    quiet = [(os.POSIX_SPAWN_OPEN, stream, os.devnull, os.O_WRONLY, 0) for stream in (1, 2)]
    start = time.perf_counter()
    _, status = os.waitpid(os.posix_spawnp(command[0], command, env, file_actions=quiet), 0)
    elapsed = time.perf_counter() - start
    if os.waitstatus_to_exitcode(status) not in (0, 1, 3):
        raise SystemExit(f"{command[0]} failed with wait status {status}")
    return elapsed


def peak_megabytes(command: Command, env: dict[str, str]) -> str:
    """Through GNU time: a child of Python would count Python's own pages."""
    if not os.path.exists("/usr/bin/time"):
        return "?"
    done = subprocess.run(
        ["/usr/bin/time", "-f", "%M", *command],
        env=env,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
    )
    return f"{int(done.stderr.split()[-1]) * 1024 / 1e6:.0f}"


def compare(
    title: str, commands: dict[str, Command], runs: int, env: dict[str, str]
) -> dict[str, float]:
    """Alternates the commands, so that drift hits all alike. The first is the baseline."""
    samples: dict[str, list[float]] = {name: [] for name in commands}
    peaks = {
        name: peak_megabytes(command, env) for name, command in commands.items()
    }  # and warms up
    for _ in range(runs):
        for name, command in commands.items():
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
    medians = compare(f"Collection, {title}", commands, runs, env)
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


def bench_fleet(scratch: Path, hosts: int) -> dict[str, float]:
    folder = scratch / f"fleet-{hosts}"
    fleets.generate(folder, hosts, faults=hosts // 250)
    commands = {
        "jq, three fields": jq_over([folder]),
        "fleet": [CLREPORT, "fleet", str(folder)],
        "export -f ndjson": [CLREPORT, "export", "-f", "ndjson", str(folder)],
        "fleet --baseline": [CLREPORT, "fleet", str(folder), "--baseline", str(folder)],
    }
    return compare(f"Fleet, {hosts} hosts of {fleets.GPUS} GPUs", commands, 5, environment())


def bench_history(scratch: Path, hosts: int, count: int) -> None:
    """The nights take much room, so they go as soon as they are measured."""
    with tempfile.TemporaryDirectory(dir=scratch) as name:
        folders = nights.write_nights(Path(name), hosts, count)
        times = []
        for some in (folders[: count // 10], folders):
            commands = {
                "jq, three fields": jq_over(some),
                "history": [CLREPORT, "history", *map(str, some)],
            }
            title = f"History, {hosts} hosts over {len(some)} nights"
            times.append(compare(title, commands, 3, environment())["history"])
    print(f"  history: ten times the nights take {times[1] / times[0]:.1f} times as long")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "parts",
        nargs="*",
        help="collect, diff, fleet and history (the default), of which history needs 1.6 GB in "
        "TMPDIR; or here, to collect in this environment",
    )
    parser.add_argument("--runs", type=int, default=30)
    parser.add_argument("--hosts", type=int, default=10000, help="history has a tenth as many")
    options = parser.parse_args()
    parts = options.parts or ["collect", "diff", "fleet", "history"]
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


if __name__ == "__main__":
    main()
