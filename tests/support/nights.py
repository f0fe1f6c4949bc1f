"""Makes a fleet that reports every night, with faults that begin on known nights."""

import copy
import json
import zlib
from dataclasses import dataclass
from datetime import datetime, timedelta, timezone
from functools import cache
from pathlib import Path

from .cards import card_at
from .reports import GIB, Report, break_driver, recorded, set_bytes

OLD_DRIVER, NEW_DRIVER = "580.178.04", "590.44.01"
NIGHTS = 14
FIRST_NIGHT = datetime(2026, 12, 1, 2, tzinfo=timezone.utc)

# Of every 25 hosts. H100 nodes come in two sizes.
MIX = [("h100", 4)] * 9 + [("h100", 8)] * 4 + [("h200", 8)] * 7 + [("mi100", 4)] * 5
NAMES = {"h100": "NVIDIA H100 80GB HBM3", "h200": "NVIDIA H200", "mi100": "gfx908:sramecc+:xnack-"}


def name_of(number: int) -> str:
    return f"gpu-{number:05}"


@dataclass(frozen=True)
class Plant:
    """A host's number, and the nights on which it shows its fault. The first night is 0."""

    number: int
    nights: range | tuple[int, ...]
    slot: int = 0

    @property
    def host(self) -> str:
        return name_of(self.number)

    def fits(self, number: int, night: int) -> bool:
        return number == self.number and night in self.nights


EVER = 10**6
LOST = Plant(9, range(4, EVER), slot=5)  # of 8 H100s, where most H100 nodes have 4
FLAPPING = Plant(1, (3, 6, 7, 10), slot=2)
SWAPPED = Plant(2, range(7, EVER), slot=1), Plant(3, range(7, EVER), slot=3)
REPLACED = Plant(4, range(9, EVER), slot=0)
ECC_OFF = Plant(20, range(6, EVER), slot=1)
SILENT = Plant(21, range(3, EVER))
DEAD_DRIVER = Plant(5, range(8, EVER))
PLANTS = (LOST, FLAPPING, *SWAPPED, REPLACED, ECC_OFF, SILENT, DEAD_DRIVER)

# The new driver halves the H200's allocation limit. On each of these nights a third of the H200
# hosts get it, but the last third never does.
ROLLOUT_NIGHTS = (5, 9)


def kind_of(number: int) -> tuple[str, int]:
    return MIX[number % len(MIX)]


def has_new_driver(number: int, night: int) -> bool:
    waves = sum(night >= start for start in ROLLOUT_NIGHTS)
    return kind_of(number)[0] == "h200" and number % 3 < waves


def uuid_of(number: int, slot: int, night: int = 0) -> str:
    """That of the card which is in this slot on this night."""
    for here, there in (SWAPPED, SWAPPED[::-1]):
        if here.fits(number, night) and slot == here.slot:
            return uuid_of(there.number, there.slot)
    is_new = REPLACED.fits(number, night) and slot == REPLACED.slot
    return f"{number:08x}-{'9999' if is_new else '1111'}-2222-3333-{slot:012x}"


def address_of(slot: int) -> str:
    return f"0000:{slot + 1:02x}:00.0"


@cache
def _one_card(model: str) -> Report:
    """There is no recording of an MI100, so it is the H100's with AMD's names and sizes."""
    report = recorded("nvidia-h200" if model == "h200" else "nvidia-h100")
    platform = report["platforms"][0]
    values = platform["devices"][0]["properties"]
    library = "libnvidia-opencl.so.1"
    if model == "mi100":
        library = "libamdocl64.so"
        vendor = "Advanced Micro Devices, Inc."
        platform["properties"].update(name="AMD Accelerated Parallel Processing", vendor=vendor)
        values.update(name=NAMES[model], vendor=vendor, vendor_id=0x1002, max_compute_units=120)
        values.update(driver_version="3649.0 (HSA1.1,LC)", error_correction_support=True)
        set_bytes(values, "global_mem_size", 32 * GIB)
        set_bytes(values, "max_mem_alloc_size", 27 * GIB)
        for key in [key for key in values if key.endswith("_nv")]:
            del values[key]
        values["extensions"] = [e for e in values["extensions"] if "_nv_" not in e]
        values["extensions_with_version"] = [
            e for e in values["extensions_with_version"] if "_nv_" not in e["name"]
        ]
    report["drivers"][0]["library"] = platform["driver"] = library
    return report


def _add_card(report: Report, number: int, night: int, slot: int) -> None:
    model = kind_of(number)[0]
    values = dict(_one_card(model)["platforms"][0]["devices"][0]["properties"])
    uuid, address = uuid_of(number, slot, night), address_of(slot)
    values.update(uuid=uuid, pci_bus_info_khr=address)
    # Equal cards differ a little in memory, and a card keeps its size wherever it is.
    wear = zlib.crc32(uuid.encode()) % 4096 * 4096
    set_bytes(values, "global_mem_size", values["global_mem_size"]["value"] - wear)
    if has_new_driver(number, night):
        values["driver_version"] = NEW_DRIVER
        set_bytes(values, "max_mem_alloc_size", values["max_mem_alloc_size"]["value"] // 2)
    if ECC_OFF.fits(number, night) and slot == ECC_OFF.slot:
        values["error_correction_support"] = False
    temperature = {"value": 30 + (number + 7 * night + slot) % 40, "unit": "celsius"}
    if model == "mi100":
        nodes = {"/dev/kfd": "ok", f"/dev/dri/renderD{128 + slot}": "ok"}
        card = card_at(address, nodes, vendor_id=0x1002, device_id=0x738C, kernel_driver="amdgpu")
    else:
        values["pci_bus_id_nv"] = slot + 1
        nodes = {f"/dev/nvidia{slot}": "ok", "/dev/nvidiactl": "ok", "/dev/nvidia-uvm": "ok"}
        card = card_at(address, nodes, uuid=uuid, device_id=0x2335 if model == "h200" else 0x2330)
    card["properties"]["temperature"] = temperature
    report["cards"].append(card)
    report["platforms"][0]["devices"].append({"properties": values, "errors": {}})


def time_of(number: int, night: int, start: datetime = FIRST_NIGHT) -> str:
    moment = start + timedelta(days=night, seconds=number * 37 % 1800)
    return moment.strftime("%Y-%m-%dT%H:%M:%SZ")


def report_of(number: int, night: int, start: datetime = FIRST_NIGHT) -> Report:
    model, cards = kind_of(number)
    example = _one_card(model)
    labels = {"partition": f"{model}x{cards}", "rack": f"r{number // 20:03}"}
    report = example | {
        "collected_at": time_of(number, night, start),
        "host": {
            "name": name_of(number),
            "machine_key": f"{number:032x}",
            "kernel": "6.8.0-52",
            "labels": labels,
        },
        "drivers": copy.deepcopy(example["drivers"]),
        "cards": [],
        "platforms": [example["platforms"][0] | {"devices": []}],
    }
    for slot in range(cards):
        if not any(p.fits(number, night) and slot == p.slot for p in (LOST, FLAPPING)):
            _add_card(report, number, night, slot)
    return break_driver(report) if DEAD_DRIVER.fits(number, night) else report


def write_night(folder: Path, hosts: int, night: int, start: datetime = FIRST_NIGHT) -> Path:
    """Each host that reports replaces its file, so a silent host's stays as it was."""
    folder.mkdir(parents=True, exist_ok=True)
    for number in range(hosts):
        if not SILENT.fits(number, night):
            text = json.dumps(report_of(number, night, start))
            (folder / f"{name_of(number)}.json").write_text(text)
    return folder


def write_nights(
    folder: Path, hosts: int, nights: int = NIGHTS, start: datetime = FIRST_NIGHT
) -> list[Path]:
    """A folder for each night, named by its date. It takes 22 hosts to hold every fault."""
    return [
        write_night(folder / time_of(0, night, start)[:10], hosts, night, start)
        for night in range(nights)
    ]
