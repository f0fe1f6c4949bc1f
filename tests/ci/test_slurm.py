"""ci/examples/slurm-health-check, with the program on the mock driver and a stand-in scontrol.

tests/integrations/test_slurm_cluster.py shows what a real Slurm does with the updates.
"""

import os
import subprocess

import pytest
from support import mock
from support.cards import facts, with_cards
from support.program import BUILD, EXAMPLES, environment, run
from support.reports import HOSTILE, save

# It shows the next of the prepared nodes, or the last one again, and writes down each update.
SCONTROL = """#!/bin/sh
cd "$(dirname "$0")"
case $1 in
--future) cat shown && if [ -e next ]; then mv next shown; fi ;;
update) printf '%s\\n' "$@" >>updates ;;
esac
"""
POLICY = "require: [cl_khr_fp64]\ngroups: [{hosts: label.partition=h100x2, count: 2}]\n"
SHORT = "[clreport] 1 of 2 devices qualify"


def shown(state, reason=None):
    """As Slurm 22.05 prints a node. A second word of `state` is the state after the reboot."""
    state, _, next_state = state.partition(" ")
    lines = [f"State={state} ThreadsPerCore=1 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A"]
    lines += [f"NextState={next_state}"] if next_state else []
    lines += ["Partitions=h100x2 "]
    if reason:
        first, *others = reason.split("\n")
        lines += [f"Reason={first} [root@2026-12-01T02:00:00]", *(" " * 7 + o for o in others)]
    lines += ["Comment=rack 4"]
    return "\n   ".join(["NodeName=n1 Arch=x86_64 CoresPerSocket=1 ", *lines]) + "\n"


@pytest.fixture
def node(tmp_path):
    for name, text in {"scontrol": SCONTROL, "logger": "#!/bin/sh\n"}.items():
        (tmp_path / name).write_text(text)
        (tmp_path / name).chmod(0o755)
    (tmp_path / "shown").write_text(shown("IDLE"))
    (tmp_path / "policy.yaml").write_text(POLICY)
    return tmp_path


def updates(node, *faults, code, count=2, patience="20", **answers):
    """The arguments of `scontrol update` that follow the node's name."""
    env = mock.install(node, "mock", *faults, count=count, **answers) | {
        "PATH": f"{node}:{BUILD}:{os.environ['PATH']}",
        "SLURMD_NODENAME": "n1",
        "CLREPORT_POLICY": str(node / "policy.yaml"),
        "CLREPORT_PATIENCE": patience,
    }
    done = subprocess.run(
        EXAMPLES / "slurm-health-check", env=environment(env), capture_output=True, text=True
    )
    assert done.returncode == code, done.stderr
    assert code != 2 or "n1 is left as it is: " in done.stderr
    if not (node / "updates").exists():
        return []
    verb, name, *rest = (node / "updates").read_text().splitlines()
    assert (verb, name) == ("update", "NodeName=n1")
    return rest


def drained_for(reason):
    return ["State=DRAIN", f"Reason={reason}"]


EARLIER = "[clreport] an earlier fault"
DRAIN, FAIL, RESUME = drained_for(SHORT), ["State=FAIL", f"Reason={SHORT}"], ["State=RESUME"]
ISSUED = "new kernel : reboot issued"


def added_to(reason, state="DRAIN"):
    return [f"State={state}", *f"Reason={reason} : {SHORT}".split("\n")]


@pytest.mark.parametrize(
    "state, reason, if_well, if_short",
    [
        # In service, or about to be.
        ("IDLE", None, [], DRAIN),
        ("MIXED", None, [], DRAIN),
        ("UNKNOWN+NOT_RESPONDING", None, [], DRAIN),
        ("FUTURE", None, [], DRAIN),
        ("IDLE+MAINTENANCE+RESERVED", None, [], DRAIN),
        # Taken out by the script.
        ("IDLE+DRAIN", SHORT, RESUME, []),
        ("IDLE+DRAIN", f"{SHORT} : reboot issued", RESUME, DRAIN),
        ("ALLOCATED+DRAIN", EARLIER, RESUME, DRAIN),
        ("IDLE+COMPLETING+DRAIN", SHORT, RESUME, []),
        ("IDLE+FAIL", SHORT, RESUME, DRAIN),
        ("IDLE+DRAIN+INVALID_REG", SHORT, [], []),
        ("FUTURE+DRAIN", SHORT, [], []),
        # Taken out by another.
        ("IDLE+DRAIN", "new fans", [], []),
        ("IDLE+DRAIN", f"keep out, see {SHORT}", [], []),
        ("IDLE+DRAIN", f"new fans : {SHORT}", [], []),
        ("IDLE+DRAIN", None, [], []),
        ("IDLE+DRAIN", "reboot issued", [], []),  # what a second reboot leaves of any reason
        ("IDLE+DRAIN+INVALID_REG", "Low RealMemory", [], []),
        ("IDLE+FAIL", "new fans", [], []),
        # Down.
        ("DOWN+NOT_RESPONDING", "Not responding", [], DRAIN),
        ("DOWN", "Node unexpectedly rebooted", [], DRAIN),
        ("DOWN", "Reboot ASAP : reboot issued : reboot timed out", [], DRAIN),
        ("DOWN", "new fans", [], added_to("new fans")),
        ("DOWN", "new fans\nand a card", [], added_to("new fans\nand a card")),
        ("DOWN+DRAIN", "new fans", [], []),
        ("DOWN+DRAIN", EARLIER, [], DRAIN),
        # Before a reboot.
        ("MIXED+REBOOT_REQUESTED", "reboot requested", [], DRAIN),
        ("MIXED+REBOOT_REQUESTED RESUME", "new kernel", [], added_to("new kernel")),
        ("MIXED+DRAIN+REBOOT_REQUESTED", EARLIER, [], DRAIN),
        ("MIXED+DRAIN+REBOOT_REQUESTED RESUME", "Reboot ASAP", [], []),
        # After one.
        ("DOWN+REBOOT_ISSUED", "reboot requested : reboot issued", [], DRAIN),
        ("DOWN+REBOOT_ISSUED", ISSUED, [], added_to(ISSUED)),
        ("DOWN+DRAIN+REBOOT_ISSUED", f"{SHORT} : reboot issued", [], DRAIN),
        ("DOWN+DRAIN+REBOOT_ISSUED", ISSUED, [], []),
        ("DOWN+DRAIN+REBOOT_ISSUED RESUME", "Reboot ASAP : reboot issued", [], FAIL),
        ("DOWN+DRAIN+REBOOT_ISSUED RESUME", f"a : {EARLIER}", [], added_to("a", "FAIL")),
        ("DOWN+REBOOT_ISSUED RESUME", ISSUED, [], added_to(ISSUED, "FAIL")),
        ("DOWN+REBOOT_ISSUED DOWN", ISSUED, [], added_to(ISSUED, "FAIL")),
        ("DOWN+FAIL+REBOOT_ISSUED RESUME", SHORT, [], []),
        ("DOWN+FAIL+REBOOT_ISSUED RESUME", ISSUED, [], []),
        # Saving power.
        ("MIXED+POWER_DOWN", None, [], DRAIN),
        ("MIXED+DRAIN+POWER_DOWN", SHORT, [], []),
        ("MIXED+DRAIN+POWER_DOWN", "POWER_DOWN_ASAP", [], []),
        ("IDLE+POWERING_DOWN", None, [], []),
        ("IDLE+DRAIN+POWERING_DOWN", SHORT, [], []),
        ("IDLE+POWERED_DOWN", "POWER_DOWN_ASAP", [], DRAIN),
        ("MIXED+NOT_RESPONDING+POWERING_UP", SHORT, [], DRAIN),
    ],
)
def test_each_state(node, state, reason, if_well, if_short):
    (node / "shown").write_text(shown(state, reason))
    assert updates(node, code=0) == if_well
    (node / "updates").unlink(missing_ok=True)
    assert updates(node, count=1, code=1) == if_short


def test_a_reason_given_during_the_check_stays(node):
    (node / "next").write_text(shown("IDLE+DRAIN", "new fans"))
    assert updates(node, count=1, code=1) == []


def test_the_reason_names_what_is_unmet(node):
    (node / "policy.yaml").write_text("require: [error_correction_support]")
    assert updates(node, device={0x1024: mock.u32(0)}, code=1) == drained_for(
        "[clreport] 0 of 1 devices qualify; error_correction_support: found false"
    )


def test_a_driver_s_text_becomes_one_short_line(node):
    (node / "policy.yaml").write_text("require: [name~H100]")
    _, reason = updates(node, device={mock.NAME: HOSTILE.encode() * 9 + b"\0"}, code=1)
    assert "name~H100: found " in reason and len(reason) == len("Reason=[clreport] ") + 100
    assert reason.isascii() and reason.isprintable() and '"' not in reason


@pytest.mark.parametrize(
    "fault, patience, words",
    [
        ("load abort", "20", "crashed"),
        pytest.param("0x1010 hang", "1", "timed out", marks=pytest.mark.slow),
    ],
)
def test_without_a_policy_doctor_judges(node, fault, patience, words):
    (node / "policy.yaml").unlink()
    assert updates(node, count=1, code=0) == []
    state, reason = updates(node, fault, patience=patience, code=1)
    assert state == "State=DRAIN" and f"libmock.so {words}" in reason


def test_a_node_of_which_it_cannot_tell_is_drained(node):
    """On a machine that does not name its product, a group that goes by it is in doubt."""
    (node / "clreport").write_text(f'#!/bin/sh\nexec {BUILD}/clreport "$@" --sysroot {node}\n')
    (node / "clreport").chmod(0o755)
    (node / "policy.yaml").write_text("groups: [{hosts: host.product~DGX, count: 8}]")
    state, reason = updates(node, code=1)
    assert state == "State=DRAIN" and reason.startswith("Reason=[clreport] cannot tell: ")


@pytest.mark.slow
def test_a_collection_that_never_ends_drains(node):
    (node / "clreport").write_text("#!/bin/sh\nexec sleep 600\n")
    (node / "clreport").chmod(0o755)
    assert updates(node, patience="1", code=1) == drained_for(
        "[clreport] collecting did not finish"
    )


@pytest.mark.parametrize(
    "now", [shown("IDLE"), shown("IDLE+DRAIN", SHORT)], ids=["idle", "drained"]
)
def test_a_bad_policy_neither_drains_nor_resumes(node, now):
    (node / "shown").write_text(now)
    (node / "policy.yaml").write_text("requier: [cl_khr_fp64]")
    assert updates(node, code=2) == []


def test_nothing_is_changed_unless_the_state_is_known(node):
    (node / "shown").unlink()
    assert updates(node, count=1, code=2) == []


@pytest.mark.parametrize("has_answered, code, expected", [(False, 2, []), (True, 0, RESUME)])
def test_faulty_memory_is_not_repaired_by_a_silent_nvml(node, has_answered, code, expected):
    """Doctor reads a saved report, since this machine has no card."""
    report = with_cards(2)
    if has_answered:
        for slot in 0, 1:
            facts(report, slot)["row_remap_failed"] = False
    report["host"]["labels"] = {"partition": "h100x2"}
    path = save(node, report, "saved.json")
    (node / "clreport").write_text(
        f'#!/bin/sh\n[ "$1" != --timeout ] || exec cat {path}\nexec {BUILD}/clreport "$@"\n'
    )
    (node / "clreport").chmod(0o755)
    facts(report)["row_remap_failed"] = True
    fault = run("doctor", save(node, report), "-f", "json", code=1).json["findings"][0]["message"]
    (node / "shown").write_text(shown("IDLE+DRAIN", f"[clreport] {fault}"))
    assert updates(node, code=code) == expected
