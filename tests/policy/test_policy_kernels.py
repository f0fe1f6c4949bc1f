"""The policy's `kernels`, the patterns that name files, and one line for many kernels."""

import re

import pytest
from support import mock
from support.program import DRIVERS, run, validated
from support.reports import devices, save

SOURCE = "kernel void {}(global int *x) {{ }}\n"


@pytest.fixture
def project(tmp_path):
    for name in "a", "b", "deep/er/c", ".hidden/d":
        save(tmp_path, SOURCE.format(name[-1]), f"project/src/{name}.cl")
    save(tmp_path, "int helper;", "project/src/a.h")
    (tmp_path / "project/.git").mkdir()
    (tmp_path / "project/src/deep/loop").symlink_to("..")
    return tmp_path / "project"


def policy_with(project, kernels):
    return save(project, f"count: 1\nkernels:\n  - {kernels}\n", "ci/policy.yaml")


def builds(report):
    return devices(validated(report))[0]["deep"]["properties"]["user_kernels"]


@pytest.mark.parametrize(
    "kernels, names",
    [
        ("../src/a.cl", ["src/a.cl"]),
        ("../src/*.cl", ["src/a.cl", "src/b.cl"]),
        ("../s?c/*/er/*.cl", ["src/deep/er/c.cl"]),
        ("../src", ["src/a.cl", "src/b.cl", "src/deep/er/c.cl"]),
        ("../src/**/c.cl", ["src/deep/er/c.cl"]),
        ("{files: [../src/a.cl, ../src/?.cl]}", ["src/a.cl", "src/b.cl"]),
        (
            "../src/a.cl\n  - {files: ../src/a.cl, options: -DX, name: x}",
            ["src/a.cl", "src/a.cl (x)"],
        ),
    ],
)
def test_what_an_entry_names(tmp_path, project, kernels, names):
    report = run("--policy", policy_with(project, kernels), env=mock.install(tmp_path)).json
    assert [build["file"] for build in builds(report)] == names


def test_a_folder_outside_the_project_is_private(tmp_path, project):
    save(tmp_path, SOURCE.format("k"), "acme-secret/k.cl")
    options = ["--policy", policy_with(project, "../../acme-secret/k.cl\n  - ../src/a.cl")]
    report = run(*options, "--anonymous", env=mock.install(tmp_path)).out
    assert "acme" not in report and '/k.cl"' in report and '"src/a.cl"' in report


def test_a_copy_of_the_policy_in_another_folder_gets_a_warning(tmp_path, project):
    policy, env = policy_with(project, "../src/a.cl"), mock.install(tmp_path)
    report = save(tmp_path, run("--policy", policy, env=env).out)
    command = ["diff", report, report, "--policy", policy, "-f", "policy", "--reason", "x", "-o"]
    assert run(*command, project / "ci/copy.yaml").err == ""
    assert "found only from the folder of" in run(*command, project / "copy.yaml").err


@pytest.mark.parametrize(
    "given, names", [("src/", ["a", "b", "deep/er/c"]), ("src/*.cl", ["a", "b"])]
)
def test_the_option_takes_a_folder_or_a_pattern(tmp_path, project, given, names):
    report = run("--kernel", given, env=mock.install(tmp_path), cwd=project).json
    assert [build["file"] for build in builds(report)] == [f"src/{name}.cl" for name in names]


@pytest.mark.parametrize("command", ["check", "collect", "diff", "fleet"])
@pytest.mark.parametrize(
    "kernels, message",
    [
        ("../src/none.cl", ":3:5: ../src/none.cl: cannot open"),
        ("../src/*.ocl", ":3:5: ../src/*.ocl: no file fits this pattern"),
        ("../ci", ":3:5: ../ci: the folder holds no .cl file"),
        ("../src/a.cl\n  - {files: ../src, options: -DX}", ":4:6: ../src/a.cl: it is built with"),
        ("{files: []}", ":3:6: files names no file"),
        ("{file: a.cl}", "did you mean 'files'"),
        ("x" * 5000, "at most 4096 bytes"),
    ],
    ids=lambda text: text[:20],
)
def test_an_error_names_the_line(project, command, kernels, message):
    inputs = ["report.json"] * (command in ("diff", "fleet"))
    error = run(command, *inputs, "--policy", policy_with(project, kernels), code=2).err
    assert "policy.yaml:" in error and message in error


def test_a_kernel_is_never_overwritten(project):
    policy = policy_with(project, "../src")
    error = run("check", "--policy", policy, "-o", project / "src/a.cl", code=2).err
    assert "would overwrite it" in error and "kernel" in (project / "src/a.cl").read_text()


def test_saved_reports_are_judged_by_their_builds(tmp_path, project):
    policy, env = policy_with(project, "../src/*.cl"), mock.install(tmp_path)
    plain, built = (save(tmp_path, run(*o, env=env).out) for o in ([], ["--policy", policy]))
    commands = [["check"], ["fleet"], ["diff", built]]
    for command in commands:
        run(*command, built, "--policy", policy)
        assert "src/a.cl as it is now" in run(*command, plain, "--policy", policy, code=3).out

    save(project, "kernel void fragile(global int *x) { }", "src/b.cl")
    env = mock.install(tmp_path, "mock", "fragile error")
    broken = save(tmp_path, run("--policy", policy, env=env).out)
    for command in commands:
        assert "src/b.cl as it is now" in run(*command, built, "--policy", policy, code=3).out
        assert "src/b.cl" in run(*command, broken, "--policy", policy, code=1).out


@pytest.mark.slow
@pytest.mark.parametrize("driver", ["pocl", "rusticl"])
def test_options_start_in_the_policy_s_folder_wherever_that_is(tmp_path, driver):
    project = tmp_path / "my project"
    save(project, "typedef REAL real;", "include/real.h")
    save(project, '#include "real.h"\nkernel void k(global real *x) { x[0] = 1; }', "k.cl")
    text = "kernels: {files: k.cl, options: -I include -DREAL=float}"
    policy, env = save(project, text, "policy.yaml"), DRIVERS[driver]
    outside = run("--policy", policy, "--reproducible", env=env).json
    inside = run("--policy", "policy.yaml", "--reproducible", env=env, cwd=project).json
    assert builds(outside) == builds(inside) and builds(inside)[0]["status"] == "passed"
    save(project, "typedef REAL other;", "include/real.h")
    run("check", save(tmp_path, inside), "--policy", policy, code=3)
    assert (
        "k.cl no longer builds"
        in run("diff", save(tmp_path, inside), "--policy", policy, env=env, code=1).out
    )


@pytest.mark.slow
def test_a_huge_build_log_keeps_its_start_and_first_error(tmp_path):
    warnings = "".join(f"#warning {n} {'x' * 600}\n" for n in range(2000))
    source = save(tmp_path, warnings + "kernel void k() { nothing; }", "noisy.cl")
    (build,) = builds(run("--kernel", source, env=DRIVERS["pocl"]).json)
    assert "undeclared identifier 'nothing'" in build["log"] and len(build["log"]) < 2100


@pytest.fixture
def spilled(tmp_path):
    """Reports of 40 kernels in 20 files, before and after all of them began to spill."""
    for n in range(20):
        save(tmp_path, SOURCE.format("fragile_a") + SOURCE.format("b"), f"k/{n}.cl")
    faults = [], ["registers spill"], ["fragile error"]
    return [
        save(
            tmp_path, run("--kernel", "k", env=mock.install(tmp_path, "mock", *f), cwd=tmp_path).out
        )
        for f in faults
    ]


def test_one_fact_is_one_line(tmp_path, spilled):
    old, new, broken = spilled
    text = run("diff", old, new, code=1).out
    assert "kernel_work_group_size fell from 1024 to 512 in 40 kernels: k/0.cl:b, " in text
    assert text.endswith("FAIL: 1 regression, 1 warning\n")
    assert len(run("diff", old, new, "-f", "json", code=1).json["findings"]) == 80
    assert run("diff", old, new, "--all", code=1).out.count("k/9.cl:b") == 2
    assert "20 files no longer build: k/0.cl, " in run("diff", old, broken, code=1).out
    assert "20 files do not build" in run("check", broken, code=1).out

    policy = tmp_path / "policy.yaml"
    run("diff", old, new, "-f", "policy", "--reason", "Slower", "-o", policy, code=1)
    assert ".cl" not in policy.read_text()
    for command, most in [
        (["diff", old, new, "--policy", policy], 10),
        (["diff", old, new, "--policy", policy, "-f", "github"], 3),
        (["diff", old, new, "--policy", policy, "-f", "markdown"], 12),
        (["compare", old, new], 20),
    ]:
        assert len(run(*command).out.splitlines()) <= most


def test_unequal_figures_name_the_largest_change(tmp_path, spilled):
    new = run("convert", spilled[1]).json
    builds(new)[3]["kernels"][0]["kernel_work_group_size"] = 32
    text = run("diff", spilled[0], save(tmp_path, new), code=1).out
    assert re.search(
        r"differs in 40 kernels, most in k/\d+.cl:b, where it fell from 1024 to 32", text
    )
