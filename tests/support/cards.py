"""Makes reports that have cards on the bus."""

from typing import Any

from .reports import Report, devices, set_bytes, with_gpus

Card = dict[str, Any]

LIBRARY = "/usr/lib/libnvidia-opencl.so.580.178.04"


def card_at(address: str, nodes: dict[str, str] | None = None, **facts: object) -> Card:
    values: dict[str, Any] = {"address": address, "vendor_id": 0x10DE, "device_id": 0x2330}
    values |= {"kernel_driver": "nvidia", "vbios": "96.00.a5.00.1a", "link_width": 16}
    set_bytes(values, "bar_size", 2**37)
    return {"properties": values | facts, "nodes": nodes or {}}


def idle_amd_card(address: str = "0000:80:00.0") -> Card:
    return card_at(address, vendor_id=0x1002, device_id=0x73FF, kernel_driver="amdgpu")


def with_cards(count: int = 2, host: str = "node", serial: int = 0) -> Report:
    """That many H100s, each with its card."""
    report = with_gpus(count, host=host, serial=serial)
    report["host"]["modules"] = {"nvidia": "580.178.04"}
    report["drivers"][0].update(library="libnvidia-opencl.so.1", path=LIBRARY)
    report["platforms"][0]["driver"] = "libnvidia-opencl.so.1"
    report["cards"] = [
        card_at(
            device["properties"]["pci_bus_info_khr"],
            {f"/dev/nvidia{slot}": "ok", "/dev/nvidiactl": "ok", "/dev/nvidia-uvm": "ok"},
            uuid=device["properties"]["uuid"],
        )
        for slot, device in enumerate(devices(report))
    ]
    return report


def hosts_with_cards(count: int, cards: int = 2) -> list[Report]:
    return [with_cards(cards, f"h{number}", number) for number in range(count)]


def facts(report: Report, slot: int = 0) -> dict[str, Any]:
    found: dict[str, Any] = report["cards"][slot]["properties"]
    return found


def pull_card(report: Report, slot: int) -> Report:
    del report["cards"][slot], report["platforms"][0]["devices"][slot]
    return report


def deny_card(report: Report, slot: int, access: str = "denied") -> Report:
    report["cards"][slot]["nodes"][f"/dev/nvidia{slot}"] = access
    del report["platforms"][0]["devices"][slot]
    return report


def lose_platform(report: Report, module: str = "575.57.08") -> Report:
    """As after an update without a restart."""
    report["host"]["modules"]["nvidia"] = module
    report["drivers"][0]["status"] = "no_platforms"
    report["platforms"] = []
    return report


def as_first_format(report: Report) -> Report:
    del report["cards"], report["drivers"][0]["path"]
    return report | {"schema_version": "1.0"}


def with_probe(report: Report, log: str | None = None) -> Report:
    """Its kernel probes passed, or failed with this log."""
    failure = {"status": "failed", "step": "clBuildProgram", "code": -11, "log": log}
    for device in devices(report):
        device["deep"] = {"properties": {"probe_kernel": failure if log else {"status": "passed"}}}
    return report
