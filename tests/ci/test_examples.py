"""The commands of the files in ci/examples. tests/integrations has what needs their tools."""

import os
import re
import shutil
import subprocess
from datetime import datetime, timedelta, timezone
from pathlib import Path
from xml.etree import ElementTree

import pytest
import yaml
from support.program import BUILD, DRIVERS, EXAMPLES, ROOT, environment, run, tool
from support.reports import save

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


@pytest.mark.slow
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


@pytest.mark.parametrize("name", ["github-workflow.yml", "github-action.yml"])
def test_no_stranger_starts_a_workflow(name):
    triggers = example(name)[True]  # as YAML 1.1 reads "on"
    assert set(triggers) == {"push", "schedule", "workflow_dispatch"}


def run_action(repository, env=None, **inputs):
    """Does what a runner does. Returns the exit code, the log and the artifact's files."""
    action = yaml.safe_load((ROOT / "ci/action/action.yml").read_text())
    values = {
        f"inputs.{key}": inputs.get(key, about.get("default"))
        for key, about in action["inputs"].items()
    }

    def expand(text):
        return re.sub(r"\$\{\{ (.*?) }}", lambda match: values[match[1]], text)

    step, upload = action["runs"]["steps"]
    output = save(repository, "")
    done = subprocess.run(
        ["bash", "--noprofile", "--norc", "-eo", "pipefail", "-c", step["run"]],
        cwd=repository,
        capture_output=True,
        text=True,
        env=environment(
            ENV | (env or {}) | {key: expand(text) for key, text in step["env"].items()}
        )
        | {
            "GITHUB_ACTION_PATH": str(ROOT / "ci/action"),
            "GITHUB_OUTPUT": str(output),
            "GITHUB_STEP_SUMMARY": "summary",
            "RUNNER_TEMP": str(repository),
        },
    )
    for key, value in re.findall("^(.*?)=(.*)", output.read_text(), re.M):
        values[f"steps.{step['id']}.outputs.{key}"] = value
    assert upload["if"] == "${{ !cancelled() && steps.compare.outputs.report != '' }}"
    kept = Path(expand(upload["with"]["path"])).iterdir() if output.read_text() else []
    return done.returncode, done.stdout, {path.name: path for path in kept}


INPUTS = {"baseline": "opencl/baseline.json", "policy": "opencl/policy.yaml"}


@pytest.mark.slow
def test_the_action_from_green_through_red_to_green(repository):
    (repository / "summary").write_text("Written earlier\n")
    code, log, kept = run_action(repository, **INPUTS)
    assert (code, log.count("::PASS")) == (0, 2)
    assert kept["report.json"].read_text() == (repository / INPUTS["baseline"]).read_text()

    smaller = {"POCL_MEMORY_LIMIT": "1"}
    code, log, kept = run_action(repository, smaller, **INPUTS)
    assert code == 1 and "::error title=clreport limit-reduced" in log
    assert re.findall(
        r"^Written earlier|(?<=### clreport ).*", (repository / "summary").read_text()
    ) == ["Written earlier", "diff: PASS", "check: PASS", "diff: FAIL", "check: PASS"]
    assert run_action(repository, smaller, **INPUTS | {"policy": str(kept["policy.yaml"])})[0] == 0
    assert run_action(repository, smaller, baseline=str(kept["report.json"]))[0] == 0


@pytest.mark.slow
def test_the_action_fails_on_a_requirement(repository):
    name = "-a $(touch run) b.yaml"
    save(repository, "require: type=gpu", name)
    code, log, _ = run_action(repository, **INPUTS | {"policy": name})
    assert code == 1 and "::error title=clreport type=gpu" in log
    assert not (repository / "run").exists()


@pytest.mark.slow
def test_the_action_builds_kernels_and_keeps_figures(repository):
    save(repository, "kernel void a(global int *x) { x[0] = VALUE; }", "my kernel.cl")
    save(repository, "require: measured_fp32>0", "speed.yaml")
    inputs = {"kernels": "my kernel.cl\n", "build-options": "-D VALUE=1", "policy": "speed.yaml"}
    code, _, kept = run_action(repository, **INPUTS | inputs)
    assert code == 0 and "measured_fp32" in kept["report.json"].read_text()
    inputs |= {"baseline": str(kept["report.json"]), "build-options": ""}
    code, log, _ = run_action(repository, **inputs)
    assert code == 1 and "::error title=clreport kernel-failed" in log


@pytest.mark.slow
def test_the_action_without_a_baseline_or_a_program(repository):
    code, log, kept = run_action(repository, baseline="none.json")
    assert code == 2 and "::error" in log
    run("check", kept["report.json"])
    code, log, kept = run_action(repository, **INPUTS, clreport="nowhere")
    assert (code, kept) == (2, {}) and "not on this runner" in log


@pytest.mark.slow
def test_the_gitlab_job_s_script(repository):
    job = example("gitlab-ci.yml")["opencl"]
    shell(repository, job["script"])
    for name in job["artifacts"]["reports"]["junit"]:
        assert ElementTree.parse(repository / name).getroot().get("failures") == "0"


@pytest.mark.slow
def test_the_systemd_service_s_commands(tmp_path):
    service = (EXAMPLES / "clreport.service").read_text()
    shell(tmp_path, re.findall("^ExecStart=(.*)", service, re.M), STATE_DIRECTORY=".")
    assert "clreport_device_info" in (tmp_path / "opencl.prom").read_text()


@pytest.mark.slow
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
