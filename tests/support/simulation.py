"""Simulates a fleet over several nights, and keeps the truth of what harmed which machine."""

import random
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from .hosts import LIBRARY, cards_of, host, on_night
from .reports import Report, break_driver, save

# What each driver gives, in KiB. The second is a good upgrade, and the third a bad one.
DRIVERS = {
    "580.1": {"local_mem_size": 48, "max_constant_buffer_size": 64},
    "585.1": {"local_mem_size": 48, "max_constant_buffer_size": 128},
    "590.1": {"local_mem_size": 32, "max_constant_buffer_size": 128},
}
FIRST_DRIVER, _, BAD_DRIVER = DRIVERS

Harm = tuple[str, str]  # a rule, and the property, driver or PCI slot that it is about
CRASH: Harm = ("driver-failed", LIBRARY)


@dataclass(frozen=True)
class State:
    name: str
    key: int
    slots: tuple[int | None, ...]
    driver: str = FIRST_DRIVER
    is_crashed: bool = False

    @property
    def is_harmed(self) -> bool:
        return self.is_crashed or None in self.slots or self.driver == BAD_DRIVER

    def report(self) -> Report:
        report = host(0, self.slots, self.name, self.key, self.driver, **DRIVERS[self.driver])
        report["host"]["labels"] = {"size": str(len(self.slots))}
        return break_driver(report) if self.is_crashed else report

    def levels(self) -> dict[Harm, int]:
        """How much it has of each thing that can be lost."""
        sizes = {("limit-reduced", key): size for key, size in DRIVERS[self.driver].items()}
        cards = {("device-lost", str(n)): int(c is not None) for n, c in enumerate(self.slots)}
        return sizes | cards


def harm_between(old: State, new: State) -> set[Harm]:
    """What two reports alone can show. A crashed driver hides everything but the bus."""
    if old.is_crashed:
        return set()
    harms = {harm for harm, level in new.levels().items() if level < old.levels()[harm]}
    return {CRASH} | {h for h in harms if h[0] == "device-lost"} if new.is_crashed else harms


@dataclass
class Episode:
    harm: Harm
    began: int
    ended: int | None = None


@dataclass
class Machine:
    state: State
    reports: dict[int, tuple[State, Path]] = field(default_factory=dict)  # by night
    episodes: list[Episode] = field(default_factory=list)
    # Since its last report:
    has_swapped: bool = False
    has_changed_identity: bool = False

    def last_state(self, before: int) -> State:
        return self.reports[max(night for night in self.reports if night < before)][0]

    def note(self, night: int) -> None:
        """Begins and ends episodes by tonight's report."""
        now, earlier = self.state, [state for state, _ in self.reports.values()]
        visible = [state for state in earlier if not state.is_crashed][-1]
        filled = {("device-lost", str(n)) for n, card in enumerate(now.slots) if card is not None}
        undone = set() if now.is_crashed else {CRASH} | filled | harm_between(now, visible)
        for episode in self.episodes:
            if episode.ended is None and episode.harm in undone:
                episode.ended = night
        # What a crash hides is judged when it ends, and then nothing begins twice.
        known = {e.harm for e in self.episodes if e.ended is None and e.harm[0] != "limit-reduced"}
        self.episodes += [Episode(harm, night) for harm in harm_between(visible, now) - known]


class Simulation:
    """Five hosts have two cards and five have three. Half of them are clones of one disk."""

    def __init__(self, chance: random.Random, folder: Path, nights: int) -> None:
        self.chance, self.folder, self.serial = chance, folder, 10**4
        self.machines = [
            Machine(State(f"gpu-{n}", n % 2 * n, tuple(cards_of(n, 2 + n // 5)))) for n in range(10)
        ]
        for night in range(nights):
            for _ in range(chance.randrange(5) if night else 0):
                chance.choice(EVENTS)(self, chance.choice(self.machines))
            self.collect(night)

    def collect(self, night: int) -> None:
        for minute, machine in enumerate(self.chance.sample(self.machines, len(self.machines))):
            # A card that left a silent host and came back would seem to be in two places at once.
            if night and not machine.has_swapped and self.chance.random() < 0.1:
                continue
            if night:
                machine.note(night)
            report = on_night(machine.state.report(), night, minute)
            machine.reports[night] = machine.state, save(self.folder / str(night), report)
            machine.has_swapped = machine.has_changed_identity = False

    def change(self, machine: Machine, **fields: Any) -> None:
        machine.state = replace(machine.state, **fields)

    def put(self, machine: Machine, slot: int, card: int | None) -> None:
        slots = machine.state.slots
        self.change(machine, slots=slots[:slot] + (card,) + slots[slot + 1 :])

    def any_slot(self, machine: Machine) -> int:
        """The first card stays, since a machine that keeps nothing at all cannot be recognised."""
        return self.chance.randrange(1, len(machine.state.slots))

    def new_serial(self) -> int:
        self.serial += 1
        return self.serial

    def lose_card(self, machine: Machine) -> None:
        self.put(machine, self.any_slot(machine), None)

    def fit_new_card(self, machine: Machine) -> None:
        slots = machine.state.slots
        slot = slots.index(None) if None in slots else self.any_slot(machine)
        self.put(machine, slot, self.new_serial())

    def swap_cards(self, machine: Machine) -> None:
        other = self.chance.choice([each for each in self.machines if each is not machine])
        here, there = self.any_slot(machine), self.any_slot(other)
        mine, theirs = machine.state.slots[here], other.state.slots[there]
        self.put(machine, here, theirs)
        self.put(other, there, mine)
        machine.has_swapped = other.has_swapped = True

    def roll_out(self, _: Machine) -> None:
        """An older driver makes it a rollback."""
        driver = self.chance.choice(list(DRIVERS))
        for machine in self.chance.sample(self.machines, self.chance.choice([2, 5, 9, 10])):
            self.change(machine, driver=driver)

    def crash_or_recover(self, machine: Machine) -> None:
        machine = next((each for each in self.machines if each.state.is_crashed), machine)
        self.change(machine, is_crashed=not machine.state.is_crashed)

    def change_identity(self, machine: Machine, **fields: Any) -> None:
        """A machine that changes both its name and its key cannot be recognised either."""
        if not machine.has_changed_identity:
            machine.has_changed_identity = True
            self.change(machine, **fields)

    def rename(self, machine: Machine) -> None:
        first = machine.reports[0][0].name
        is_back = machine.state.name != first and self.chance.random() < 0.5
        self.change_identity(machine, name=first if is_back else f"node-{self.new_serial()}")

    def reinstall(self, machine: Machine) -> None:
        self.change_identity(machine, key=self.new_serial())


EVENTS = [
    Simulation.lose_card,
    Simulation.fit_new_card,
    Simulation.swap_cards,
    Simulation.roll_out,
    Simulation.crash_or_recover,
    Simulation.rename,
    Simulation.reinstall,
]
