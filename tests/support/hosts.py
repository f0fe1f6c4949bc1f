"""Makes the reports of machines that have a key and card ids, night by night."""

from collections.abc import Iterable
from datetime import timedelta
from pathlib import Path
from typing import Any

from .cards import card_at
from .nights import FIRST_NIGHT, OLD_DRIVER, address_of
from .reports import Report, recorded, save, set_bytes

KIB = 1024
LIBRARY = "libnvidia-opencl.so.1"


def uuid_of(card: int) -> str:
    return f"{card + 1:08x}-0000-4000-8000-000000000001"


def cards_of(number: int, count: int = 4) -> list[int | None]:
    return [100 * number + slot for slot in range(count)]


def host(
    number: int,
    cards: Iterable[int | None] | int = 4,
    name: str = "",
    key: int | None = None,
    driver: str = OLD_DRIVER,
    **kib: int,
) -> Report:
    """`cards` is a count, or the card in each slot with None for an empty one. Sizes are in KiB."""
    report = recorded(host=name or f"gpu-{number}")
    report.update(schema_version="1.2", cards=[])
    report["host"].update(machine_key=f"{number if key is None else key:08x}" * 4, kernel="6.8")
    platform = report["platforms"][0]
    report["drivers"][0]["library"] = platform["driver"] = LIBRARY
    values = platform["devices"].pop()["properties"] | {"driver_version": driver}
    for size, amount in kib.items():
        set_bytes(values, size, amount * KIB)
    for slot, card in enumerate(cards_of(number, cards) if isinstance(cards, int) else cards):
        if card is not None:
            ids = {"uuid": uuid_of(card), "pci_bus_info_khr": address_of(slot)}
            platform["devices"].append({"properties": values | ids | {"pci_bus_id_nv": slot + 1}})
            nodes = dict.fromkeys((f"/dev/nvidia{slot}", "/dev/nvidiactl", "/dev/nvidia-uvm"), "ok")
            report["cards"].append(card_at(address_of(slot), nodes, uuid=uuid_of(card)))
    return report


def listing_only(report: Report, count: int) -> Report:
    """The other cards stay on the bus."""
    del report["platforms"][0]["devices"][count:]
    return report


def day(night: int) -> str:
    return (FIRST_NIGHT + timedelta(days=night)).strftime("%Y-%m-%d")


def on_night(report: Report, night: int, minutes: int = 0) -> Report:
    moment = FIRST_NIGHT + timedelta(days=night, minutes=minutes)
    return report | {"collected_at": moment.strftime("%Y-%m-%dT%H:%M:%SZ")}


def save_night(folder: Path, night: int, reports: Iterable[Report]) -> Path:
    """The hosts report a minute apart, in the order given."""
    for number, report in enumerate(reports):
        save(folder / day(night), on_night(report, night, number), f"{number}.json")
    return folder / day(night)


def save_nights(folder: Path, *nights: Iterable[Report]) -> Path:
    for night, reports in enumerate(nights):
        save_night(folder, night, reports)
    return folder


def statuses(result: Any) -> list[tuple[str, str, list[str]]]:
    """Status, rule and hosts of the regressions and warnings of `fleet --since`."""
    return [
        (group["status"], group["rule"], group["hosts"])
        for group in result["groups"]
        if group["severity"] in ("regression", "warning")
    ]
