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
    summary = repository / "summary"
    summary.write_text("Written earlier\n")
    assert shell(repository, steps, GITHUB_STEP_SUMMARY="summary").count("::PASS") == 1
    with pytest.raises(AssertionError, match="::error title=clreport limit-reduced"):
        shell(repository, steps, POCL_MEMORY_LIMIT="1")
    shell(repository, steps[1:], GITHUB_STEP_SUMMARY="summary")
    assert re.match("Written earlier\n.*diff: PASS.*diff: FAIL", summary.read_text(), re.S)


@pytest.mark.parametrize("name", ["github-workflow.yml", "github-action.yml"])
def test_no_stranger_starts_a_workflow(name):
    triggers = example(name)[True]  # as YAML 1.1 reads "on"
    assert set(triggers) == {"push", "schedule", "workflow_dispatch"}


def run_action(repository, env=None, action_path=ROOT / "ci/action", **inputs):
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
            "GITHUB_ACTION_PATH": str(action_path),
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
    assert (code, log.count("::PASS")) == (0, 1)
    assert kept["report.json"].read_text() == (repository / INPUTS["baseline"]).read_text()

    smaller = {"POCL_MEMORY_LIMIT": "1"}
    code, log, kept = run_action(repository, smaller, **INPUTS)
    assert code == 1 and "::error title=clreport limit-reduced" in log
    assert re.findall(
        r"^Written earlier|(?<=### clreport ).*", (repository / "summary").read_text()
    ) == ["Written earlier", "diff: PASS", "diff: FAIL"]
    assert run_action(repository, smaller, **INPUTS | {"policy": str(kept["policy.yaml"])})[0] == 0
    assert run_action(repository, smaller, baseline=str(kept["report.json"]))[0] == 0


@pytest.mark.slow
def test_the_action_fails_on_a_requirement(repository):
    name = "-a $(touch run) b.yaml"
    save(repository, "require: type=gpu", name)
    for baseline in INPUTS["baseline"], "":
        code, log, kept = run_action(repository, baseline=baseline, policy=name)
        assert code == 1 and "::error title=clreport type=gpu" in log and "report.json" in kept
    assert not (repository / "run").exists()


@pytest.mark.slow
def test_the_hosted_example_passes_on_another_runner_and_fails_on_another_driver(repository):
    given = example("github-hosted.yml")["jobs"]["opencl"]["steps"][-1]["with"]
    inputs = {key: str(value) for key, value in given.items()}
    smaller = {"POCL_MEMORY_LIMIT": "2", "POCL_MAX_PTHREAD_COUNT": "1"}
    worse = smaller | {"POCL_MAX_WORK_GROUP_SIZE": "256"}
    assert run_action(repository, smaller, **inputs)[0] == 0
    assert run_action(repository, worse, **inputs)[0] == 1
    assert run_action(repository, worse, **inputs | {"fail-on": "never"})[0] == 0
    code, log, _ = run_action(repository, **inputs | {"any-machine": "yes"})
    assert code == 2 and "must be true or false" in log


@pytest.mark.slow
def test_the_action_goes_on_with_options_and_no_kernels(repository):
    code, log, kept = run_action(repository, **INPUTS | {"build-options": "-DX", "kernels": " \n"})
    assert code == 0 and "::warning" in log and "report.json" in kept


@pytest.mark.slow
def test_the_action_builds_the_program_that_is_missing(repository):
    """ci/bare-root does so with the real build, on a system that has no compiler."""
    checkout = repository / "clreport"
    shutil.copytree(ROOT / "ci/action", checkout / "ci/action")
    save(checkout, f"echo {BUILD}/clreport", "ci/action/build")
    without = {"PATH": "/usr/bin:/bin"}
    code, log, _ = run_action(repository, without, checkout / "ci/action", **INPUTS)
    assert code == 2 and "Install it" in log
    save(checkout, "", "configure.ac")
    assert run_action(repository, without, checkout / "ci/action", **INPUTS)[0] == 0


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
@pytest.mark.parametrize("baseline", [INPUTS["baseline"], ""])
def test_the_action_fails_on_a_new_kernel_and_says_why(repository, baseline):
    save(repository, "kernel void a() { nothing; }", "new.cl")
    code, log, _ = run_action(repository, baseline=baseline, kernels="new.cl")
    assert code == 1 and re.search("::error .*undeclared identifier 'nothing'", log)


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
