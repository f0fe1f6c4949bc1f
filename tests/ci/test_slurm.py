"""ci/examples/slurm-health-check, with the program on the mock driver and a stand-in scontrol."""

import os
import subprocess

import pytest
from support import mock
from support.program import BUILD, EXAMPLES, environment
from support.reports import HOSTILE

# It shows the next of the prepared nodes, or the last one again, and writes down each update.
SCONTROL = """#!/bin/sh
cd "$(dirname "$0")"
case $1 in
show) cat shown && if [ -e next ]; then mv next shown; fi ;;
update) printf '%s\\n' "$@" >>updates ;;
esac
"""
POLICY = "require: [cl_khr_fp64]\ngroups: [{hosts: label.partition=h100x2, count: 2}]\n"
SHORT = "[clreport] 1 of 2 devices qualify"


def shown(state, reason=None):
    """As Slurm 22.05 prints a node."""
    return (
        "NodeName=n1 Arch=x86_64 CoresPerSocket=1 \n"
        f"   State={state} ThreadsPerCore=1 TmpDisk=0 Weight=1 Owner=N/A MCS_label=N/A\n"
        "   Partitions=h100x2 \n"
    ) + (f"   Reason={reason} [root@2026-12-01T02:00:00]\n" if reason else "")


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


@pytest.mark.parametrize(
    "state, reason, if_well, if_short",
    [
        ("IDLE", None, [], drained_for(SHORT)),
        ("MIXED", None, [], drained_for(SHORT)),
        ("IDLE+DRAIN", SHORT, ["State=RESUME"], []),
        ("ALLOCATED+DRAIN", "[clreport] an earlier fault", ["State=RESUME"], drained_for(SHORT)),
        ("IDLE+DRAIN", "new fans", [], []),
        ("IDLE+DRAIN", f"keep out, see {SHORT}", [], []),
        ("IDLE+DRAIN", None, [], []),
        ("DOWN", "Not responding", [], []),
        ("DOWN+DRAIN", "[clreport] an earlier fault", [], []),
        ("MIXED+DRAIN+REBOOT_REQUESTED", "[clreport] an earlier fault", [], []),
    ],
)
@pytest.mark.parametrize("is_well", [True, False])
def test_it_changes_only_what_is_its_own(node, state, reason, if_well, if_short, is_well):
    (node / "shown").write_text(shown(state, reason))
    made = updates(node, count=2 if is_well else 1, code=0 if is_well else 1)
    assert made == (if_well if is_well else if_short)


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
