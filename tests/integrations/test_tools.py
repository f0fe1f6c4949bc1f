"""What needs a large tool that no other test does. ci/test-integrations runs these."""

import os
import shutil
import subprocess

import pytest
from support.program import BUILD, DRIVERS, EXAMPLES, run, tool
from support.reports import HOSTILE, break_driver, properties, recorded, save, with_gpus

ENV = DRIVERS["pocl"] | {"PATH": f"{BUILD}:{os.environ['PATH']}"}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="no actionlint")
def test_the_workflow_passes_actionlint():
    assert tool("actionlint", EXAMPLES / "github-workflow.yml") == ""


def test_the_playbook_against_localhost(tmp_path):
    env = ENV | {"LC_ALL": "C.UTF-8", "ANSIBLE_HOME": str(tmp_path / ".ansible")}
    variables = f"reports={tmp_path}/reports ansible_python_interpreter=/usr/bin/python3"
    tool(
        "ansible-playbook",
        "-i",
        "localhost,",
        "-c",
        "local",
        EXAMPLES / "gather-reports.yml",
        "-e",
        variables,
        env=env,
    )
    assert "PASS: 1 host with 1 device" in run("fleet", tmp_path / "reports").out


def complaints_of_systemd(folder, service):
    (folder / "clreport.service").write_text(service.replace("ExecStart=", f"ExecStart={BUILD}/"))
    shutil.copy(EXAMPLES / "clreport.timer", folder)
    command = ["systemd-analyze", "verify", "./clreport.timer", "./clreport.service"]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True)
    # It also complains of the machine's own units.
    return [line for line in (done.stdout + done.stderr).splitlines() if "clreport." in line]


def test_the_systemd_units(tmp_path):
    service = (EXAMPLES / "clreport.service").read_text()
    assert complaints_of_systemd(tmp_path, service) == []
    assert complaints_of_systemd(tmp_path, service.replace("Type=", "Typo=")) != []


def test_promtool_takes_the_metrics(tmp_path):
    hostile = with_gpus(2, host=HOSTILE)
    properties(hostile)["name"] = HOSTILE
    for report in hostile, break_driver(recorded(host="b")), run("--deep", env=ENV).json:
        save(tmp_path, report)
    metrics = run("export", tmp_path, "-f", "prometheus").out
    assert "clreport_device_probe_passed" in metrics
    tool("promtool", "check", "metrics", stdin=metrics)
