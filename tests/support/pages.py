"""The situations that the HTML pages are tried on, each as the arguments of a command."""

import json
from collections.abc import Callable, Iterable
from datetime import datetime, timedelta, timezone
from pathlib import Path
from typing import Any

from . import nights
from .program import DATA, RECORDINGS, run
from .reports import GIB, HOSTILE, Report, drop_fp64, properties, recorded, save, set_bytes

Arguments = list[Any]
ANY_VERDICT = (0, 1, 3)
PROBED = DATA / "format-1.2/h100.json"
LONG_NAME = "prod-eu-west-gpu-node-{:04}.example.org"
UNLIKE = "nvidia-h100 nvidia-h200 clover-22.3 intel-2022 oclgrind pocl-7.1".split()


def html_of(arguments: Arguments) -> str:
    return run(*arguments, "-f", "html", code=ANY_VERDICT).out


def host(
    number: int, night: int, cards: int = 4, is_harmed: bool = False, minutes: int = 120
) -> Report:
    """A host of H100s. The harm is a driver that halves the allocation limit."""
    report = nights.report_of(0, 0)
    platform, key = report["platforms"][0], f"{number:08x}"
    report |= {"cards": report["cards"][:cards]}
    platform["devices"] = platform["devices"][:cards]
    for device, card in zip(platform["devices"], report["cards"]):
        values = device["properties"]
        values["uuid"] = card["properties"]["uuid"] = key + values["uuid"][8:]
        if is_harmed:
            values["driver_version"] = nights.NEW_DRIVER
            set_bytes(values, "max_mem_alloc_size", 10 * GIB)
    report["host"] = {"name": f"gpu-{number:02}", "kernel": "6.8.0"}
    when = datetime(2026, 12, 1, tzinfo=timezone.utc) + timedelta(days=night, minutes=minutes)
    return report | {"collected_at": when.strftime("%Y-%m-%dT%H:%M:%SZ")}


def write(folder: Path, reports: Iterable[Report]) -> Path:
    for number, report in enumerate(reports):
        (folder / f"{number}.json").write_text(json.dumps(report))
    return folder


def renamed(report: Report, name: str) -> Report:
    return report | {"host": report["host"] | {"name": name}}


def rollout(folder: Path, rolled_back_on: int = 99) -> Path:
    """Four of eight hosts get a bad driver on 3 December, and gpu-01 loses a card on the 5th."""
    return write(
        folder,
        (
            host(n, night, 3 if n == 1 and night >= 4 else 4, n < 4 and 2 <= night < rolled_back_on)
            for night in range(8)
            for n in range(8)
        ),
    )


def midnight(folder: Path) -> Path:
    """Reports come up to ten minutes before or after midnight."""
    return write(
        folder,
        (
            host(n, night, 4, n < 4 and night >= 3, (n * 7 + night * 13) % 21 - 10)
            for night in range(1, 9)
            for n in range(8)
        ),
    )


def one_silent(folder: Path) -> Path:
    """All are healthy, but gpu-41 last reported 68 days before the others."""
    reports = [host(n, night) for n in range(38, 41) for night in (-1, 0)]
    return write(folder, reports + [host(41, -69), host(41, -68)])


def large(folder: Path, all_differ: bool = False) -> Path:
    """On the second night, 800 of 3,000 hosts have a bad driver and 70 lose a card. If all differ,
    each loses a card and an extension of its own."""

    def report(n: int, night: int) -> Report:
        loses = all_differ or n % 43 == 0
        made = host(n, night, 1 if night and loses else 2, night == 1 and n % 15 < 4)
        if all_differ and not night:
            properties(made)["extensions"] = properties(made)["extensions"] + [f"cl_x_{n}"]
        return renamed(made, LONG_NAME.format(n))

    return write(folder, (report(n, night) for night in (0, 1) for n in range(3000)))


def fortnight(folder: Path) -> Path:
    nights.write_nights(folder, 50)
    return folder


def hostile(folder: Path) -> Path:
    for number in range(6):
        report = recorded(host=f"{HOSTILE}<script>{number // 2}")
        report["collected_at"] = f"2026-12-0{number % 2 + 1}T00:00:00Z"
        report["platforms"][0]["properties"]["name"] = HOSTILE
        properties(report).update(name=HOSTILE, driver_version=f'"><img src=x>{number % 2}')
        if number != 5:
            properties(report)["extensions"].append("cl_<script>_x")
        save(folder, report, f"{number}.json")
    return folder


def broken_host(folder: Path) -> Path:
    report = host(7, 1, is_harmed=True)
    del report["platforms"][0]["devices"][3]
    for slot in range(3):
        values = report["platforms"][0]["devices"][slot]["properties"]
        values.update(json.loads(json.dumps(values)))
        drop_fp64(values)
    report["cards"][3]["nodes"]["/dev/nvidia3"] = "missing"
    report["host"]["kernel"] = "6.11.0"
    return save(folder, report, "after.json")


def long_names(folder: Path) -> Path:
    return write(folder, (renamed(host(n, 0, 4, n == 2), LONG_NAME.format(n)) for n in range(4)))


def with_policy(folder: Path) -> Arguments:
    accepted = {
        "rule": "limit-reduced",
        "reason": "Until the next driver.",
        "expires": "2099-06-30",
    }
    policy = save(folder, {"accept": [accepted], "retired": ["gpu-01"]}, ".policy.json")
    return [rollout(folder), "--policy", policy]


def dumps(*names: str) -> list[Path]:
    return [RECORDINGS / name / "clinfo.json" for name in names]


NEEDS = ["--require", "cl_khr_fp64", "--require", "max_mem_alloc_size>=16GiB"]
SCENES: dict[str, Callable[[Path], Arguments]] = {
    "fleet": lambda at: ["fleet", fortnight(at)],
    "fleet-since": lambda at: ["fleet", fortnight(at), "--since", "2026-12-10"],
    "fleet-baseline": lambda at: [
        "fleet",
        fortnight(at) / "2026-12-14",
        "--baseline",
        at / "2026-12-01",
        *NEEDS,
    ],
    "fleet-one": lambda at: ["fleet", save(at, host(1, 0))],
    "fleet-silent": lambda at: ["fleet", one_silent(at)],
    "fleet-policy": lambda at: ["fleet", *with_policy(at)],
    "fleet-stale": lambda at: ["fleet", one_silent(at), "--max-age", "2d"],
    "fleet-hostile": lambda at: ["fleet", hostile(at)],
    "history": lambda at: ["history", fortnight(at)],
    "history-rollout": lambda at: ["history", rollout(at)],
    "history-rolled-back": lambda at: ["history", rollout(at, rolled_back_on=6)],
    "history-midnight": lambda at: ["history", midnight(at)],
    "history-policy": lambda at: ["history", *with_policy(at)],
    "history-since": lambda at: ["history", rollout(at), "--since", "2026-12-07"],
    "history-hostile": lambda at: ["history", hostile(at)],
    "compare-versions": lambda at: [
        "compare",
        *dumps("pocl-3.1", "pocl-5.0", "pocl-6.0", "pocl-7.1"),
    ],
    "compare-unlike": lambda at: ["compare", *dumps(*UNLIKE)],
    "compare-hosts": lambda at: ["compare", long_names(at)],
    "compare-probed": lambda at: ["compare", PROBED, *dumps("nvidia-h100")],
    "compare-days": lambda at: ["compare", write(at, [host(0, 0), host(0, 1, cards=3)])],
    "compare-hostile": lambda at: ["compare", hostile(at)],
    "census": lambda at: ["show", fortnight(at)],
    "census-hostile": lambda at: ["show", hostile(at)],
    "check": lambda at: ["check", broken_host(at), *NEEDS],
    "check-many": lambda at: ["check", *dumps(*UNLIKE, "none"), *NEEDS],
    "check-hostile": lambda at: ["check", hostile(at), "--require", "cl_khr_spir"],
    "diff": lambda at: ["diff", save(at, host(7, 0), "before.json"), broken_host(at)],
    "diff-check": lambda at: ["diff", *dumps("clover-22.3", "rusticl-22.3"), "--check", *NEEDS],
    "diff-probed": lambda at: ["diff", PROBED, *dumps("nvidia-h100")],
    "diff-hostile": lambda at: ["diff", hostile(at) / "4.json", at / "5.json"],
    "doctor": lambda at: ["doctor", broken_host(at)],
    "doctor-hostile": lambda at: ["doctor", hostile(at) / "0.json"],
}
LARGE_SCENES: dict[str, Callable[[Path], Arguments]] = {
    "fleet-large": lambda at: ["fleet", large(at), "--since", "2026-12-02"],
    "history-large": lambda at: ["history", large(at)],
}
