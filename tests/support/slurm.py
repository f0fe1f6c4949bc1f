"""A real Slurm cluster of one node, n1, whose devices are the mock driver's.

It lives in namespaces of its own. Their only network is a loopback that nothing else can reach, so
every port is free and no authentication is needed, and all their processes end with the first.
"""

import os
import subprocess
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

import pytest

from . import mock
from .program import BUILD, EXAMPLES, tool
from .waiting import eventually

UNSHARE = "unshare --net --uts --pid --fork --kill-child --mount-proc".split()
# Slurm resolves no address, not even a numeric one, while 127.0.0.1 is the only one.
SETUP = "ip link set lo up && ip address add 127.0.0.2/8 dev lo && hostname localhost"

CONFIGURATION = """
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
AuthType=auth/none
CredType=cred/none
StateSaveLocation={folder}/state
SlurmdSpoolDir={folder}/spool
SlurmctldPidFile={folder}/slurmctld.pid
SlurmdPidFile={folder}/slurmd.pid
SlurmctldLogFile={folder}/slurmctld.log
SlurmdLogFile={folder}/slurmd.log
MailProg=/bin/true
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
HealthCheckProgram={folder}/check
HealthCheckInterval=1
RebootProgram={folder}/reboot
SuspendProgram={folder}/halt
ResumeProgram={folder}/boot
SuspendTime=3600
SuspendTimeout=2
ResumeTimeout=600
SlurmctldParameters=power_save_interval=1
NodeName=n1 NodeHostname=localhost NodeAddr=127.0.0.1 CPUs=2 State={state}
PartitionName=h100x2 Nodes=n1 Default=YES
ReturnToService={return_to_service}
"""
PROGRAMS = {
    # Each run takes a ticket, so that no later run can make up for the one under test.
    "check": """rm ticket 2>/dev/null || exit 0
        {script} 2>>check.log
        echo $? >code.new && mv code.new code""",
    # After a SIGTERM in the middle of a check, slurmd can take minutes to end.
    "halt": """pid=$(cat slurmd.pid) && kill -KILL "$pid"
        while kill -0 "$pid" 2>/dev/null; do sleep 0.1; done""",
    # Slurm knows a reboot by a later boot time, in whole seconds.
    "boot": "sleep 2 && touch ticket && slurmd -b",
    "reboot": "setsid -f sh -c './halt; ./boot' >/dev/null 2>&1",
    "logger": "",
}


class Cluster:
    def __init__(self, folder: Path, enter: list[str]) -> None:
        self.folder, self.enter = folder, enter
        self.env = {
            "PATH": f"{folder}:{BUILD}:/usr/sbin:/usr/bin:/sbin:/bin",
            "SLURM_CONF": f"{folder}/slurm.conf",
            "CLREPORT_POLICY": f"{folder}/policy.yaml",
        } | mock.install(folder, count=2)
        (folder / "policy.yaml").write_text("groups: [{hosts: label.partition=h100x2, count: 2}]")
        # Unlike the plugin for version 2, this one leaves the machine's cgroups alone.
        (folder / "cgroup.conf").write_text("CgroupPlugin=cgroup/v1\n")
        exports = "".join(f"export {name}='{value}'\n" for name, value in self.env.items())
        for name, text in PROGRAMS.items():
            body = text.format(script=f"'{EXAMPLES}/slurm-health-check'")
            (folder / name).write_text(f"#!/bin/sh\n{exports}cd '{folder}'\n{body}\n")
            (folder / name).chmod(0o755)

    def run(self, *command: object) -> str:
        """With none of the caller's variables, which may name a real cluster."""
        variables = [f"{name}={value}" for name, value in self.env.items()]
        return tool(*self.enter, "env", "-i", *variables, *command).strip()

    def start_controller(self, return_to_service: int = 0, state: str = "UNKNOWN") -> None:
        (self.folder / "slurm.conf").write_text(
            CONFIGURATION.format(
                folder=self.folder, return_to_service=return_to_service, state=state
            )
        )
        self.run("slurmctld")

    def start(self, return_to_service: int = 0) -> None:
        self.start_controller(return_to_service)
        self.run("slurmd")
        self.wait_for("IDLE")

    def halt(self) -> None:
        self.run(self.folder / "halt")

    def boot(self) -> None:
        self.run(self.folder / "boot")

    def set_cards(self, count: int) -> None:
        """The policy wants two."""
        mock.install(self.folder, count=count)

    def update(self, *settings: str) -> None:
        self.run("scontrol", "update", "NodeName=n1", *settings)

    def reboot(self, *options: str) -> None:
        self.run("scontrol", "reboot", *options, "n1")

    def check(self) -> int:
        """Lets slurmd's next periodic check through, and returns its exit code."""
        (self.folder / "ticket").touch()
        return self.exit_code()

    def exit_code(self) -> int:
        """Waits for a check to end. Each boot runs one."""
        path = self.folder / "code"
        self.wait_until(path.exists)
        code = int(path.read_text())
        path.unlink()
        return code

    @property
    def state(self) -> str:
        shown = self.run("scontrol", "--future", "show", "node", "n1")
        return shown.split(" State=")[1].split()[0]

    @property
    def reason(self) -> str:
        return self.run("sinfo", "--noheader", "--format=%E").removeprefix("none")

    def wait_until(self, probe: Callable[[], object]) -> None:
        assert eventually(probe), f"n1 is {self.state} ({self.reason})"

    def wait_for(self, state: str) -> None:
        self.wait_until(lambda: self.state == state)

    def submit(self, command: str = "true") -> str:
        options = ["--parsable", f"--chdir={self.folder}", "--output=/dev/null"]
        return self.run("sbatch", *options, "--wrap", command)

    def occupy(self) -> str:
        """Starts a job that holds one of the two processors until it is cancelled."""
        job = self.submit("touch occupied; exec sleep 600")
        self.wait_until((self.folder / "occupied").exists)
        return job

    def job(self, job: str, field: str = "%T") -> str:
        return self.run("squeue", "--noheader", "--states=all", "--jobs", job, "--format", field)

    def wait_for_end(self, job: str) -> None:
        self.wait_until(lambda: self.job(job) == "COMPLETED")

    def holds(self, job: str) -> bool:
        """Whether the scheduler, once it has looked at the job, keeps it waiting."""
        self.wait_until(lambda: self.job(job, "%T %r") != "PENDING None")
        return self.job(job) == "PENDING"


@contextmanager
def cluster_in(folder: Path) -> Iterator[Cluster]:
    if os.geteuid() != 0:
        pytest.skip("Slurm needs root: it calls setgroups, which a user namespace refuses")
    if subprocess.run([*UNSHARE, "true"], capture_output=True).returncode:
        pytest.skip("namespaces are not allowed")
    # The first process ends when its input closes, which it does even if pytest is killed.
    with subprocess.Popen(
        [*UNSHARE, "sh", "-c", f"{SETUP} && echo ready && cat; exit"],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
    ) as first:
        assert first.stdout and first.stdout.readline() == b"ready\n"
        enter = ["nsenter", f"--target={first.pid}", "--net", "--uts", "--mount"]
        enter += [f"--pid=/proc/{first.pid}/ns/pid_for_children"]
        try:
            yield Cluster(folder, enter)
        finally:
            for log in sorted(folder.glob("*.log")):  # pytest shows them if the test failed
                print(f"{log.name}:\n{log.read_text()}")
