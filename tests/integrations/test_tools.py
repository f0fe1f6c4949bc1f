"""What needs a large tool that no other test does. ci/test-integrations runs these."""

import json
import os
import shutil
import subprocess

import pytest
from support.inventories import with_bus
from support.program import BUILD, DRIVERS, EXAMPLES, ROOT, run, tool
from support.reports import HOSTILE, break_driver, properties, recorded, save, with_gpus

ENV = DRIVERS["pocl"] | {"PATH": f"{BUILD}:{os.environ['PATH']}"}


@pytest.mark.skipif(not shutil.which("actionlint"), reason="no actionlint")
def test_the_workflows_and_the_action_pass_actionlint(tmp_path):
    """actionlint reads an action through a workflow that uses it."""
    (tmp_path / ".git").mkdir()
    shutil.copytree(EXAMPLES.parent / "action", tmp_path / ".github/actions/clreport")
    shutil.copytree(EXAMPLES.parent / "action", tmp_path / "third_party/clreport/ci/action")
    workflow = tmp_path / ".github/workflows/opencl.yml"
    workflow.parent.mkdir()
    assert tool("actionlint", ROOT / ".github/workflows/release.yml") == ""
    for name in "github-workflow.yml", "github-hosted.yml", "github-action.yml":
        shutil.copy(EXAMPLES / name, workflow)
        assert tool("actionlint", workflow) == ""
    workflow.write_text(workflow.read_text().replace("baseline:", "base:"))
    with pytest.raises(AssertionError, match='input "base" is not defined'):
        tool("actionlint", workflow)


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
        "-e",
        "options=--label=site=lab",
        env=env,
    )
    assert "PASS: 1 host with 1 device" in run("fleet", tmp_path / "reports").out
    assert '"site": "lab"' in (tmp_path / "reports/localhost.json").read_text()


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
    carded = with_bus(2, offered=1)
    carded["cards"][0]["properties"]["vbios"] = HOSTILE
    for report in hostile, carded, break_driver(recorded(host="b")), run("--deep", env=ENV).json:
        save(tmp_path, report)
    metrics = run("export", tmp_path, "-f", "prometheus").out
    assert "clreport_device_probe_passed" in metrics
    tool("promtool", "check", "metrics", stdin=metrics)


def test_the_alerts_fire_on_real_metrics(tmp_path):
    """Host a loses a card, b has a narrower link and errors, c denied nodes, and d stays well."""
    before = [with_bus(2, 2, host) for host in "abcd"]
    after = [with_bus(1, 1, "a"), with_bus(2, 2, "b"), with_bus(2, 0, "c"), with_bus(2, 2, "d")]
    after[1]["cards"][0]["properties"].update(link_width=8, uncorrectable_errors=3)
    old, new = (
        dict(
            line.rsplit(" ", 1)
            for line in run("export", "-", "-f", "prometheus", stdin=stream).out.splitlines()
            if line[0] != "#"
        )
        for stream in ("".join(map(json.dumps, reports)) for reports in (before, after))
    )
    firing = [
        ("CardLeftTheBus", "a"),
        ("CardLinkNarrowed", "b"),
        ("CardHasNewErrors", "b"),
        ("OpenCLUnhealthy", "c"),
    ]
    series = [
        {"series": name, "values": f"{old.get(name, '_')} {new.get(name, 'stale')}"}
        for name in old | new
    ]
    expectation = {
        "expr": "count by (alertname, host) (ALERTS)",
        "eval_time": "1m",
        "exp_samples": [
            {"labels": f'{{alertname="{name}",host="{host}"}}', "value": 1} for name, host in firing
        ],
    }
    test = {"interval": "1m", "input_series": series, "promql_expr_test": [expectation]}
    plan = {"rule_files": [str(EXAMPLES / "alerts.yml")], "tests": [test]}
    tool("promtool", "test", "rules", save(tmp_path, plan))
