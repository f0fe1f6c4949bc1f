"""Makes and alters stored reports."""

import copy
import itertools
import json
from functools import cache
from pathlib import Path
from typing import Any

from .program import RECORDINGS, run, validated

Report = dict[str, Any]
Device = dict[str, Any]

GIB = 2**30
HOSTILE = "A <b>&\"'\n::error::x ##[error]y \x1b[31m|`*_[l](http://x) @me %0A \\ \u202e\u009b\r;--"
_names = itertools.count()


@cache
def _converted(name: str) -> str:
    return run("convert", RECORDINGS / name / "clinfo.json").out


def recorded(name: str = "nvidia-h100", host: str = "node") -> Report:
    """A recording, dressed as a report that was collected live."""
    report: Report = json.loads(_converted(name))
    library = f"lib{name.split('-')[0]}.so.1"
    report.update(
        source="live",
        collected_at="2026-12-01T00:00:00Z",
        host={"name": host, "environment": {}},
        drivers=[{"library": library, "origin": "OCL_ICD_FILENAMES", "status": "ok"}],
    )
    for platform in report["platforms"]:
        platform["driver"] = library
    return report


def devices(report: Report) -> list[Device]:
    return [device for platform in report["platforms"] for device in platform["devices"]]


def properties(report: Report, index: int = 0) -> dict[str, Any]:
    found: dict[str, Any] = devices(report)[index]["properties"]
    return found


def with_gpus(count: int, name: str = "nvidia-h100", host: str = "node", serial: int = 0) -> Report:
    """That many equal cards, each with a UUID and an address of its own."""
    report = recorded(name, host)
    cards = report["platforms"][0]["devices"]
    cards[:] = [copy.deepcopy(cards[0]) for _ in range(count)]
    for slot, card in enumerate(cards):
        uuid = f"{serial:08x}-1111-2222-3333-{slot:012x}"
        card["properties"].update(
            uuid=uuid,
            driver_uuid=uuid,
            pci_bus_info_khr=f"{slot // 255:04x}:{slot % 255 + 1:02x}:00.0",
            pci_bus_id_nv=slot % 255 + 1,
        )
    return report


def forget_identity(report: Report) -> Report:
    for device in devices(report):
        for key in ("uuid", "pci_bus_info_khr", "pci_bus_id_nv"):
            device["properties"].pop(key, None)
    return report


def set_bytes(values: dict[str, Any], key: str, size: int) -> None:
    values[key] = {
        "value": size if size < 2**53 else str(size),
        "unit": "bytes",
        "gib": round(size / GIB, 6),
    }


def drop_extension(values: dict[str, Any], name: str) -> None:
    values["extensions"].remove(name)
    values["extensions_with_version"] = [
        e for e in values["extensions_with_version"] if e["name"] != name
    ]


def drop_fp64(values: dict[str, Any]) -> None:
    """All that changes when a driver loses double precision."""
    drop_extension(values, "cl_khr_fp64")
    values["opencl_c_features"] = [
        f for f in values["opencl_c_features"] if "fp64" not in f["name"]
    ]
    values.update(
        double_fp_config={"raw": 0, "flags": []},
        native_vector_width_double=0,
        preferred_vector_width_double=0,
    )


def break_driver(report: Report, status: str = "crashed") -> Report:
    report["drivers"][0].update(status=status, detail="SIGSEGV in clGetPlatformIDs")
    report["platforms"] = []
    return report


def save(folder: Path, content: Report | str | bytes, name: str = "") -> Path:
    path = folder / (name or f"input-{next(_names)}.json")
    path.parent.mkdir(parents=True, exist_ok=True)
    text = json.dumps(content) if isinstance(content, dict) else content
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def diff(folder: Path, old: Report | Path, new: Report | Path, *options: object, code: int) -> Any:
    paths = [side if isinstance(side, Path) else save(folder, side) for side in (old, new)]
    result = validated(run("diff", *paths, "-f", "json", *options, code=code).json, "diff")
    assert result["passed"] == (code == 0)
    return result


def found(result: Any, *severities: str) -> list[tuple[str, str | None]]:
    """Rule and subject of the findings with these severities; by default, those for the worse."""
    return [
        (finding["rule"], finding.get("item", finding.get("property")))
        for finding in result["findings"]
        if finding["severity"] in (severities or ("regression", "warning"))
    ]


def with_build(report: Report, private_bytes: int = 128, log: str | None = None) -> Report:
    """Each device has built blur.cl, or has failed to with this log."""
    size = {"value": private_bytes, "unit": "bytes"}
    built: Any = {
        "status": "passed",
        "kernels": [{"name": "blur", "kernel_private_mem_size": size}],
    }
    failed = {"status": "failed", "step": "clBuildProgram", "code": -11, "log": log}
    build: dict[str, object] = {"file": "blur.cl", "digest": "0123456789abcdef"}
    build.update(failed if log else built)
    for device in devices(report):
        device["deep"] = {"properties": {"user_kernels": [build]}}
    return report
