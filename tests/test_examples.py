"""The commands of the files in ci/examples. tests/integrations has what needs their tools."""

import os
import re
import shutil
from datetime import datetime, timedelta, timezone
from xml.etree import ElementTree

import pytest
import yaml
from support.program import BUILD, DRIVERS, EXAMPLES, run, tool

ENV = DRIVERS["pocl"] | {"PATH": f"{BUILD}:{os.environ['PATH']}"}


def example(name):
    return yaml.safe_load((EXAMPLES / name).read_text())


def shell(folder, commands, **env):
    return tool("bash", "-ec", "\n".join([f"cd {folder}", *commands]), env=ENV | env)


@pytest.fixture
def repository(tmp_path):
    (tmp_path / "opencl").mkdir()
    shutil.copy(EXAMPLES / "policy.yaml", tmp_path / "opencl")
    run("--reproducible", "--anonymous", "-o", tmp_path / "opencl/baseline.json", env=ENV)
    return tmp_path


def test_the_workflow_s_steps(repository):
    steps = [
        step["run"]
        for step in example("github-workflow.yml")["jobs"]["snapshot"]["steps"]
        if "run" in step
    ]
    (repository / "summary").write_text("Written earlier\n")
    assert shell(repository, steps, GITHUB_STEP_SUMMARY="summary").count("::PASS") == 2
    with pytest.raises(AssertionError, match="::error title=clreport limit-reduced"):
        shell(repository, steps, GITHUB_STEP_SUMMARY="summary", POCL_MEMORY_LIMIT="1")
    summary = (repository / "summary").read_text()
    assert re.match("Written earlier\n.*clreport diff: PASS.*clreport diff: FAIL", summary, re.S)


def test_the_gitlab_job_s_script(repository):
    job = example("gitlab-ci.yml")["opencl"]
    shell(repository, job["script"])
    for name in job["artifacts"]["reports"]["junit"]:
        assert ElementTree.parse(repository / name).getroot().get("failures") == "0"


def test_the_systemd_service_s_commands(tmp_path):
    service = (EXAMPLES / "clreport.service").read_text()
    shell(tmp_path, re.findall("^ExecStart=(.*)", service, re.M), STATE_DIRECTORY=".")
    assert "clreport_device_info" in (tmp_path / "opencl.prom").read_text()


def test_the_daemonset_s_labels_outlast_a_round_and_then_expire(tmp_path):
    pod = example("daemonset.yaml")["spec"]["template"]["spec"]
    (container,) = pod["containers"]
    pause = shell(tmp_path, ["sleep() { echo $1; exit; }", *container["args"]], FEATURES=".")
    directive, *labels = (tmp_path / "opencl").read_text().splitlines()
    left = datetime.strptime(directive, "# +expiry-time=%Y-%m-%dT%H:%M:%S%z") - datetime.now(
        timezone.utc
    )
    assert 2 < left / timedelta(seconds=int(pause)) < 4
    assert "feature.node.kubernetes.io/opencl.cpu.cl_khr_fp64=true" in labels
    assert pod["runtimeClassName"] == "nvidia"
