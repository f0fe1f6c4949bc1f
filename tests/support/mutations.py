"""Real reports, changed at random in the ways that machines change, and random policies."""

import copy
import json
import random
import re
from collections.abc import Callable
from functools import cache
from typing import Any

from .program import CASES, RECORDINGS, SHARED, run
from .reports import Report, devices, recorded, with_gpus

Mutation = Callable[[random.Random, Report], None]


@cache
def _public() -> dict[str, str]:
    dumps = {path.name: run("convert", path).out for path in SHARED.glob("public-dumps/*-[0-9].*")}
    return dict(sorted(dumps.items()))


@cache
def _own() -> list[str]:
    names = sorted(path.name for path in RECORDINGS.iterdir() if path.name != "none")
    reports = [json.dumps(recorded(name)) for name in names] + [json.dumps(with_gpus(4))] * 3
    return reports + [path.read_text() for path in sorted(CASES.glob("[ios]*.json"))]


def is_whole(report: Report) -> bool:
    has_failed = '"status": "failed"' in json.dumps(report)
    return "incomplete" not in report and bool(devices(report)) and not has_failed


def real_report(chance: random.Random) -> Report:
    """One of the recordings, the cases or, where they are at hand, the public dumps."""
    while True:
        report: Report = json.loads(chance.choice(_own() + list(_public().values())))
        if is_whole(report):
            return report


def _some_properties(chance: random.Random, report: Report) -> dict[str, Any]:
    found: dict[str, Any] = chance.choice(devices(report) or [{"properties": {}}])["properties"]
    return found


def scale_a_limit(chance: random.Random, report: Report) -> None:
    values = _some_properties(chance, report)
    key = chance.choice(["global_mem_size", "max_mem_alloc_size", "max_clock_frequency"])
    if key in values:
        values[key]["value"] = int(values[key]["value"] * chance.choice([0.5, 0.97, 0.999, 2]))


def change_compute_units(chance: random.Random, report: Report) -> None:
    _some_properties(chance, report)["max_compute_units"] = chance.randrange(1, 200)


def drop_an_extension(chance: random.Random, report: Report) -> None:
    names = _some_properties(chance, report).get("extensions")
    if names:
        names.pop(chance.randrange(len(names)))


def add_a_card(chance: random.Random, report: Report) -> None:
    cards = chance.choice(report["platforms"])["devices"]
    if cards:
        cards.append(copy.deepcopy(chance.choice(cards)))
        for key in "uuid", "pci_bus_info_khr", "pci_bus_id_nv", "topology_amd":
            cards[-1]["properties"].pop(key, None)


def repeat_a_platform(chance: random.Random, report: Report) -> None:
    report["platforms"].append(copy.deepcopy(chance.choice(report["platforms"])))


def add_another_driver(chance: random.Random, report: Report) -> None:
    other = real_report(chance)
    # Beside a whole listing of its model, a case's few properties are a report that was cut down.
    if "example" in (report["generator"], other["generator"]):
        return
    report["platforms"] += other["platforms"]
    report["drivers"] += other["drivers"]


def shuffle(chance: random.Random, report: Report) -> None:
    chance.shuffle(report["platforms"])
    for platform in report["platforms"]:
        chance.shuffle(platform["devices"])


def lose_a_card(chance: random.Random, report: Report) -> None:
    cards = chance.choice(report["platforms"])["devices"]
    if cards:
        cards.pop(chance.randrange(len(cards)))


def forget_a_property(chance: random.Random, report: Report) -> None:
    values = _some_properties(chance, report)
    if values:
        del values[chance.choice(sorted(values))]


def crash_a_driver(chance: random.Random, report: Report) -> None:
    if report["drivers"]:
        chance.choice(report["drivers"]).update(status="crashed", detail="SIGSEGV at unload")


def fail_a_probe(chance: random.Random, report: Report) -> None:
    key = chance.choice(["probe_kernel", "probe_fp64"])
    chance.choice(devices(report) or [{}])["deep"] = {"properties": {key: {"status": "failed"}}}


def add_a_crashed_driver(chance: random.Random, report: Report) -> None:
    status = chance.choice(["crashed", "timed_out"])
    report["drivers"].append({"library": "libother.so", "status": status})


def mark_as_cut(_: random.Random, report: Report) -> None:
    report["incomplete"] = ["it ends early"]


def add_an_unknown_key(chance: random.Random, report: Report) -> None:
    _some_properties(chance, report)["from_the_future"] = chance.randrange(3)


def _shrink(values: dict[str, Any], key: str) -> None:
    if isinstance(values.get(key), dict):
        values[key]["value"] = int(values[key]["value"]) // 2
    elif isinstance(values.get(key), int):
        values[key] //= 2


def halve_the_allocation(chance: random.Random, report: Report) -> None:
    values = _some_properties(chance, report)
    _shrink(values, "max_mem_alloc_size")
    for key in "image_max_buffer_size", "max_constant_buffer_size", "image2d_max_width":
        if chance.random() < 0.5:
            _shrink(values, key)


def halve_a_limit(chance: random.Random, report: Report) -> None:
    keys = ["global_mem_size", "image2d_max_width", "image_max_buffer_size", "max_work_group_size"]
    _shrink(_some_properties(chance, report), chance.choice(keys))


def narrow_a_dimension(chance: random.Random, report: Report) -> None:
    sizes = _some_properties(chance, report).get("max_work_item_sizes")
    if sizes:
        sizes[chance.randrange(len(sizes))] //= 2


def lower_the_version(chance: random.Random, report: Report) -> None:
    _some_properties(chance, report)["version"] = f"OpenCL {chance.choice([1.0, 1.1, 1.2, 2.0])} x"


def raise_the_alignment(chance: random.Random, report: Report) -> None:
    _some_properties(chance, report).get("mem_base_addr_align", {"value": 0})["value"] *= 2


def drop_many_kernels(chance: random.Random, report: Report) -> None:
    del _some_properties(chance, report).get("built_in_kernels", [])[: chance.choice([1, 13])]


WORSENINGS: list[Mutation] = [
    halve_the_allocation,
    halve_a_limit,
    narrow_a_dimension,
    lower_the_version,
    raise_the_alignment,
    drop_many_kernels,
    drop_an_extension,
    lose_a_card,
]
HARMLESS: list[Mutation] = [
    scale_a_limit,
    change_compute_units,
    drop_an_extension,
    add_a_card,
    repeat_a_platform,
    add_another_driver,
    shuffle,
    add_an_unknown_key,
]
ANY = HARMLESS + [lose_a_card, forget_a_property, crash_a_driver]
FAILURES: list[Mutation] = [fail_a_probe, add_a_crashed_driver, mark_as_cut]


def mutated(chance: random.Random, report: Report, mutations: list[Mutation]) -> Report:
    """With HARMLESS, the result is still the report of a machine that works."""
    report = copy.deepcopy(report)
    for _ in range(chance.randrange(6)):
        chance.choice(mutations)(chance, report)
    return report


def _driver_release(platform: dict[str, Any]) -> list[int]:
    versions = [device["properties"].get("driver_version", "") for device in platform["devices"]]
    return [int(number) for number in re.findall(r"\d+", " ".join(versions[:1]))]


def with_other_versions(chance: random.Random, report: Report) -> Report:
    """Each platform gets new numbers for its driver, its compiler and its kernel.

    Of two releases of one driver, the newer stays the newer, since that pairs them.
    """
    report = copy.deepcopy(report)
    platforms = sorted(report["platforms"], key=_driver_release)
    majors = sorted(chance.sample(range(1, 5000), len(platforms)))
    for platform, major in zip(platforms, majors):
        release = f"{major}.{chance.randrange(100)}"
        for values in [platform["properties"], *(d["properties"] for d in platform["devices"])]:
            if "driver_version" in values:
                values["driver_version"] = release
            if "version" in values:
                values["version"] = " ".join([*values["version"].split()[:2], release])
            if "name" in values:
                values["name"] = re.sub(
                    r"(?<=LLVM )[\d.]+|(?<=DRM )[\d.]+", release, values["name"]
                )
    return report


def random_policy(chance: random.Random) -> dict[str, Any]:
    """It has no requirements, which `diff` does not judge."""
    options: dict[str, Any] = {
        "fail_on": chance.choice(["regression", "warning", "change"]),
        "devices": chance.choice(["type=gpu", "type=cpu", "max_compute_units>=8", "name~H1OO"]),
        "tolerances": {"global_mem_size": chance.choice(["0%", "5%", "1GiB"])},
        "severities": [
            {"rule": chance.choice(["limit-reduced", "device-added"]), "severity": "warning"}
        ],
        "accept": [{"rule": chance.choice(["extension-lost", "device-lost"]), "reason": "known"}],
    }
    return {key: value for key, value in options.items() if chance.random() < 0.4}
