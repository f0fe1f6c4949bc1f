"""The facts of NVIDIA's management library, from a mock of it, on a captured H200 host."""

import json
import shutil

import pytest
from support import machines, mock
from support.program import BUILD, run, validated
from support.reports import diff, found, save
from support.unshared import run_unshared
from support.waiting import survivors

FIRST, SECOND = "0000:00:06.0", "0000:00:07.0"
ANSWERS = {
    "serial": "1650000000001",
    "part": "692-2G520-0282-001",
    "temperature": 41,
    "requested": 650000,
    "enforced": 599600,
    "default": 700000,
    "corrected": 2**40,
    "uncorrected": 2,
    "rows": "3 4 0 0",
    "mig": "0 1",
    "compute": 0,
}
FACTS = {
    "serial": "1650000000001",
    "part_number": "692-2G520-0282-001",
    "temperature": {"value": 41, "unit": "celsius"},
    "power_limit": {"value": 600, "unit": "W"},
    "default_power_limit": {"value": 700, "unit": "W"},
    "correctable_errors": 2**40,
    "uncorrectable_errors": 2,
    "remapped_rows": 7,
    "row_remap_pending": False,
    "row_remap_failed": False,
    "mig_mode": "disabled",
    "compute_mode": "default",
}
VOLATILE = {"temperature", "correctable_errors", "uncorrectable_errors", "remapped_rows"}
VOLATILE |= {"row_remap_pending", "row_remap_failed"}


class Machine:
    """Its /sys is the captured one, and the mock driver lists the first card."""

    def __init__(self, folder):
        self.folder, self.root = folder, machines.unpack("nvidia-h200", folder)
        self.library = folder / "libnvidia-ml.so.1"
        shutil.copy(BUILD / "tests/libmock-nvml.so", self.library)
        self.env = mock.install(folder, "mock", device={0x410F: mock.u32(0, 0, 6, 0)})
        self.env |= {"LD_LIBRARY_PATH": str(folder), "MOCK_NVML": str(folder)}
        self.answer()

    def answer(self, address=FIRST, **changes):
        shutil.rmtree(self.folder / address, ignore_errors=True)
        for name, answer in (ANSWERS | changes).items():
            if answer is not None:
                save(self.folder / address, str(answer), name)

    def add_card(self, status="active"):
        first = (self.root / "sys/bus/pci/devices" / FIRST).resolve()
        shutil.copytree(first, first.with_name(SECOND), symlinks=True)
        save(first.with_name(SECOND), status, "power/runtime_status")
        (self.root / "sys/bus/pci/devices" / SECOND).symlink_to(first.with_name(SECOND))

    def run(self, *arguments, code=0):
        mount = f"mount --bind {self.root}/sys /sys"
        return run_unshared(mount, *arguments, env=self.env, code=code)

    def report(self, *options):
        return validated(self.run(*options).json)

    def was_started(self):
        return (self.folder / "started").exists()


@pytest.fixture
def machine(tmp_path):
    return Machine(tmp_path)


def of_nvml(report, card=0):
    facts = report["cards"][card]["properties"]
    return {key: value for key, value in facts.items() if key in FACTS}


def test_every_fact_is_recorded(machine):
    assert of_nvml(machine.report()) == FACTS


def test_each_card_gets_the_facts_of_its_address(machine):
    machine.add_card()
    machine.answer(SECOND, serial="1650000000002")
    report = machine.report()
    assert [of_nvml(report, card)["serial"] for card in (0, 1)] == [
        FACTS["serial"],
        "1650000000002",
    ]
    shutil.rmtree(machine.folder / FIRST)
    report = machine.report()
    assert (of_nvml(report, 0), len(of_nvml(report, 1))) == ({}, len(FACTS))


@pytest.mark.parametrize(
    "change, lost",
    [
        ({"serial": None}, {"serial"}),
        ({"serial": "0"}, {"serial"}),
        ({"serial": "a\n0000:00:06.0 temperature 99"}, {"serial"}),
        ({"part": "x" * 200}, {"part_number"}),
        ({"temperature": 4000}, {"temperature"}),
        ({"compute": 9, "mig": "error"}, {"compute_mode", "mig_mode"}),
        ({"rows": "error"}, {"remapped_rows", "row_remap_pending", "row_remap_failed"}),
        ({"requested": None}, {"power_limit", "default_power_limit"}),
    ],
)
def test_what_is_no_answer_is_unknown(machine, change, lost):
    machine.answer(**change)
    assert of_nvml(machine.report()) == {k: v for k, v in FACTS.items() if k not in lost}


@pytest.mark.parametrize("fault", ["absent", "no library", "error", "crash", "hang"])
def test_a_faulty_library_costs_only_its_own_facts(machine, fault):
    healthy = machine.run("--reproducible")
    if fault == "absent":
        machine.library.unlink()
    elif fault == "no library":
        machine.library.write_text("text")
    else:
        save(machine.folder, fault, "init")
    result = machine.run("--reproducible")
    expected = healthy.json
    for key in of_nvml(expected):
        del expected["cards"][0]["properties"][key]
    assert result.json == expected
    assert ("libnvidia-ml.so.1" in result.err) == (fault in ("crash", "hang"))
    assert not survivors(machine.folder)
    assert not found(diff(machine.folder, healthy.json, result.json, "--fail-on=change", code=0))


def test_a_query_that_hangs_keeps_the_earlier_answers(machine):
    machine.add_card()
    machine.answer(SECOND)
    machine.answer(temperature="hang")
    report = machine.report()
    assert [FACTS.keys() - of_nvml(report, card).keys() for card in (0, 1)] == [{"temperature"}] * 2


def test_an_old_library_that_lacks_a_function(machine):
    machine.library.write_bytes(machine.library.read_bytes().replace(b"GetMigMode", b"GetMigXode"))
    assert FACTS.keys() - of_nvml(machine.report()).keys() == {"mig_mode"}


def test_the_library_is_not_started_while_any_card_sleeps(machine):
    machine.add_card("suspended")
    assert of_nvml(machine.report()) == {} and not machine.was_started()


def test_it_is_not_used_under_a_sysroot(machine):
    assert of_nvml(machine.report("--sysroot", machine.root)) == {} and not machine.was_started()
    assert of_nvml(machine.report()) and machine.was_started()


def test_anonymous_and_reproducible(machine):
    anonymous = machine.report("--anonymous")
    assert FACTS["serial"] not in json.dumps(anonymous)
    assert FACTS.keys() - of_nvml(anonymous).keys() == {"serial"}
    assert FACTS.keys() - of_nvml(machine.report("--reproducible")).keys() == VOLATILE


def test_diff_warns_of_a_lower_power_limit_and_of_nothing_volatile(machine):
    before = machine.report()
    machine.answer(enforced=400000, temperature=80, corrected=9, rows="9 9 0 0")
    (finding,) = diff(machine.folder, before, machine.report(), code=0)["findings"]
    assert (finding["severity"], finding["rule"]) == ("warning", "performance-reduced")
    assert "power_limit fell from 600 W to 400 W" in finding["message"]


@pytest.mark.parametrize(
    "change, name, new, cause",
    [
        ({"mig": "1 1"}, "card.mig_mode", "enabled", "MIG mode"),
        ({"compute": 2}, "card.compute_mode", "prohibited", "compute mode is prohibited"),
    ],
)
def test_diff_names_a_changed_mode_as_a_cause(machine, change, name, new, cause):
    before = machine.report()
    machine.answer(**change)
    after = machine.report()
    after["platforms"][0]["devices"] = []
    for report in before, after:
        report["cards"][0]["nodes"] = {"/dev/nvidia0": "ok"}
        report["drivers"][0]["library"] = report["platforms"][0]["driver"] = "libnvidia-opencl.so.1"
    result = diff(machine.folder, before, after, code=1)
    assert [(each["name"], each["new"]) for each in result["context"]] == [(name, new)]
    assert (
        result["findings"][0]["rule"] == "device-lost" and cause in result["findings"][0]["cause"]
    )


@pytest.mark.parametrize(
    "rows, code, expected",
    [
        ("3 4 0 0", 0, []),
        ("0 1 1 0", 0, [("warning", "row-remap-pending")]),
        ("0 8 0 1", 1, [("fault", "row-remap-failed")]),
    ],
)
def test_doctor_reports_a_row_remap(machine, rows, code, expected):
    machine.answer(rows=rows)
    path = save(machine.folder, machine.report())
    findings = validated(run("doctor", path, "-f", "json", code=code).json, "doctor")["findings"]
    assert [(f["severity"], f["rule"]) for f in findings if f["severity"] != "info"] == expected
    accept = {"accept": [{"rule": "row-remap-failed", "item": FIRST, "reason": "on order"}]}
    run("doctor", path, "--policy", save(machine.folder, accept))


@pytest.mark.parametrize("rows, is_gap", [(None, False), ("hang", True)])
def test_doctor_says_if_it_could_not_look_at_the_memory(machine, rows, is_gap):
    machine.answer(rows=rows)
    gaps = run("doctor", save(machine.folder, machine.report()), "-f", "json").json["gaps"]
    assert ("card-health-unknown" in [gap["kind"] for gap in gaps]) == is_gap


def test_show_check_and_the_exports_have_them(machine):
    path = save(machine.folder, machine.report())
    assert f"{FIRST}: 41 C, PCIe x16, serial 1650000000001\n" in run("show", path).out
    run("check", path, "--require", "card.power_limit>=0.6kW", "--require=card.mig_mode=disabled")
    run("check", path, "--require", "card.power_limit>=700W", code=1)
    row = run("export", path, "-f", "ndjson").json
    assert {key: row[f"card_{key}"] for key in FACTS} == {
        key: value["value"] if isinstance(value, dict) else value for key, value in FACTS.items()
    }
    metrics = run("export", path, "-f", "prometheus").out
    assert f'pci_slot="{FIRST}"}} 600\n' in metrics and 'part_number="692-2G520' in metrics
