"""Holds a report against `clinfo --raw`, without any of clreport's own importing."""

import re
from typing import Any

from .reports import Report

LINE = re.compile(r"(?:\[[^/]*/(\S+)\])? +(CL_\w+) *(.*)")
# Handles, what needs a context, and what the design leaves out of a report.
NOT_IN_A_REPORT = re.compile(r"CL_ICDL_|CL_KERNEL_|CL_DEVICE_LUID_KHR")
RENAMED = {"queue_properties": "queue_on_host_properties"}


def _key(symbol: str, known: dict[str, Any]) -> str:
    key = re.sub(r"^CL_(DEVICE_|PLATFORM_)?", "", symbol).lower()
    return RENAMED.get(key, key if key in known else key.removesuffix("_khr"))


def _packed(version: str) -> int:
    major, minor, patch = map(int, version.split("."))
    return major << 22 | minor << 12 | patch


def _flags_agree(key: str, value: dict[str, Any], text: str) -> bool:
    printed = [name for name in text.split(" | ") if name]
    if key.endswith("fp_atomic_capabilities_ext"):  # clinfo garbles these names
        return len(printed) == len(value["flags"])
    unnamed = {"CL_FP_CORRECTLY_ROUNDED_DIVIDE_SQRT"} if key != "single_fp_config" else set()
    in_hex = {"0x10": "CL_COMMAND_BUFFER_CAPABILITY_MULTIPLE_QUEUE_KHR"}
    return {in_hex.get(name, name) for name in printed} == set(value["flags"]) - unnamed


def _list_agrees(value: list[Any], text: str) -> bool:
    if value and isinstance(value[0], dict):
        pairs = re.findall(r" ?(.+?):(0x\w+|0)", text)
        return {(e["name"], _packed(e["version"])) for e in value} == {
            (n, int(v, 16)) for n, v in pairs
        }
    words = [word for word in re.split(r"[ |;]+", text) if word not in ("", "CL_NONE")]
    if value and isinstance(value[0], int):
        return value == [int(word) for word in words]
    return value == sorted(set(words))


def _agrees(key: str, value: Any, text: str) -> bool:
    if isinstance(value, dict) and "flags" in value:
        return _flags_agree(key, value, text)
    if isinstance(value, list):
        return _list_agrees(value, text)
    if isinstance(value, bool):
        return text == ("CL_TRUE" if value else "CL_FALSE")
    if isinstance(value, (dict, int)):
        return int(value["value"] if isinstance(value, dict) else value) == int(text, 0)
    if "numeric_version" in key:
        return _packed(value) == int(text, 16)
    return bool(value == text.removeprefix("PCI-E, "))


def disagreements(report: Report, raw: str) -> tuple[int, list[str]]:
    """For a report with one platform: how many values were compared, and those that differ."""
    (platform,) = report["platforms"]
    compared, wrong = 0, []
    for line in raw.splitlines():
        match = LINE.fullmatch(line)
        if not match or NOT_IN_A_REPORT.match(match[2]):
            continue
        owner = (
            platform if match[2].startswith("CL_PLATFORM") else platform["devices"][int(match[1])]
        )
        key, text = _key(match[2], owner["properties"] | owner["errors"]), match[3].strip()
        error = re.search(r": error (-\d+)>$", text)
        if error:
            # clinfo turns one empty list into an error, by asking for it with no room.
            agrees = (
                owner["errors"].get(key, {}).get("code") == int(error[1])
                or owner["properties"].get(key) == []
            )
        else:
            agrees = key in owner["properties"] and _agrees(key, owner["properties"][key], text)
        compared += 1
        wrong += [] if agrees else [f"{line} != {owner['properties'].get(key)}"]
    return compared, wrong
