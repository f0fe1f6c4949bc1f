"""--deep: probes that prove a device works."""

import os
import signal
import subprocess

import pytest
from support import mock
from support.program import DRIVERS, PROGRAM, environment, run, validated
from support.reports import devices, diff, found, save
from support.waiting import eventually

PROBES = ["probe_kernel", "probe_fp64", "probe_fp16", "probe_images"]


def probed(env, *options, code=0):
    return validated(run("--deep", *options, env=env, code=code).json)


def results(report, index=0):
    return devices(report)[index]["deep"]["properties"]


def statuses(report, index=0):
    return [results(report, index)[probe]["status"] for probe in PROBES]


@pytest.mark.slow
def test_pocl_passes():
    report = probed(DRIVERS["pocl"])
    assert statuses(report) == ["passed", "passed", "skipped", "passed"]
    assert results(report)["probe_fp16"]["message"] == "cl_khr_fp16 is not advertised"
    assert results(report)["kernel_preferred_work_group_size_multiple"] >= 1
    assert "CL_RGBA/CL_FLOAT" in results(report)["image_formats"]["image2d"]["read_only"]


@pytest.mark.slow
def test_clover_passes_in_every_precision_and_has_a_multiple_before_opencl_3():
    report = probed(DRIVERS["clover"])
    assert statuses(report) == ["passed"] * 4
    assert "preferred_work_group_size_multiple" not in devices(report)[0]["properties"]
    assert results(report)["kernel_preferred_work_group_size_multiple"] >= 1
    assert set(results(report)["image_formats"]) == {"image2d", "image3d"}


@pytest.mark.slow
def test_a_real_compiler_that_fails():
    probe = results(probed(DRIVERS["oclgrind"] | {"OCLGRIND_BUILD_OPTIONS": "-Dget_global_id=("}))[
        "probe_kernel"
    ]
    assert (probe["status"], probe["step"], probe["code"]) == ("failed", "clBuildProgram", -11)
    assert "error" in probe["log"]


@pytest.mark.parametrize(
    "fault, step, message, code",
    [
        ("clBuildProgram error", "clBuildProgram", "CL_BUILD_PROGRAM_FAILURE", 0),
        ("clCreateBuffer error", "clCreateBuffer", "CL_OUT_OF_RESOURCES", 0),
        (
            "clEnqueueNDRangeKernel wrong",
            "checking the result",
            "wrong result: work item 7 gave 8388624 instead of 8388623",
            0,
        ),
        pytest.param(
            "clEnqueueReadBuffer hang",
            "clEnqueueReadBuffer",
            "timed out after 3 s",
            3,
            marks=pytest.mark.slow,
        ),
        ("clBuildProgram crash", "clBuildProgram", "SIGSEGV", 3),
        ("clReleaseKernel abort", "clReleaseKernel", "SIGABRT", 3),
    ],
)
def test_a_failure_is_reported_and_affects_nothing_else(tmp_path, fault, step, message, code):
    healthy = probed(mock.install(tmp_path, count=3))
    report = probed(
        mock.install(tmp_path, "mock", f"{fault} 1", count=3), "--timeout", 3, code=code
    )
    probe = results(report, 1)["probe_kernel"]
    assert (probe["status"], probe["step"], probe["message"]) == ("failed", step, message)
    assert statuses(report, 1)[1:] == ["skipped", "skipped", "passed"]
    assert devices(report)[::2] == devices(healthy)[::2]
    assert devices(report)[1]["properties"] == devices(healthy)[1]["properties"]
    assert found(diff(tmp_path, healthy, report, code=1), "regression") == [
        ("probe-failed", "probe_kernel")
    ]


def test_the_start_of_the_build_log_is_kept(tmp_path):
    log = results(probed(mock.install(tmp_path, "mock", "clBuildProgram error")))["probe_kernel"][
        "log"
    ]
    assert log.startswith("error: mock compiler") and "the end" not in log


def test_a_crash_in_one_precision_leaves_the_others(tmp_path):
    report = probed(mock.install(tmp_path, "mock", "double crash", count=2), code=3)
    assert statuses(report, 0) == statuses(report, 1) == ["passed", "failed", "skipped", "passed"]
    assert report["drivers"][0]["detail"] == "SIGSEGV in clBuildProgram, during probe_fp64"


def test_a_lost_image_format_is_a_regression(tmp_path):
    old = probed(mock.install(tmp_path))
    assert results(old)["image_formats"]["image2d"]["read_only"] == [
        "CL_R/CL_FLOAT",
        "CL_RGBA/CL_UNORM_INT8",
    ]
    new = probed(mock.install(tmp_path, "mock", "clGetSupportedImageFormats fewer"))
    assert found(diff(tmp_path, old, new, code=1)) == [("image-format-lost", "CL_R/CL_FLOAT")]


def test_a_plain_report_leaves_probes_unknown(tmp_path):
    env = mock.install(tmp_path)
    plain = run(env=env).json
    result = diff(tmp_path, probed(env), plain, code=0)
    assert "probe_kernel" in result["pairs"][0]["not_compared"]
    assert [finding["rule"] for finding in result["findings"]] == ["not-compared"]
    assert (
        "made without --deep"
        in run("check", save(tmp_path, plain), "--require", "probe_kernel", code=1).out
    )


def test_live_commands_probe_when_they_need_to(tmp_path):
    env = mock.install(tmp_path)
    deep, plain = save(tmp_path, probed(env)), save(tmp_path, run(env=env).json)
    run("check", "--require", "probe_fp64", "--require", "image_formats=CL_R/CL_FLOAT", env=env)
    mock.install(tmp_path, "mock", "clBuildProgram crash")
    assert (
        "found failed in clBuildProgram"
        in run("check", "--require", "probe_kernel", env=env, code=1).out
    )
    assert "probe_kernel passed before, and now failed" in run("diff", deep, env=env, code=1).out
    run("diff", plain, env=env)


BROKEN_COMPILER = DRIVERS["pocl"] | {"POCL_EXTRA_BUILD_FLAGS": "-Dget_global_id=@"}


@pytest.mark.slow
def test_a_failed_probe_fails_the_health_check():
    result = validated(
        run("check", "--deep", "-f", "json", env=BROKEN_COMPILER, code=1).json, "check"
    )
    assert result["problems"][0]["property"] == "probe_kernel"


@pytest.mark.slow
def test_a_probe_that_fails_on_its_first_run_is_a_warning(tmp_path):
    result = diff(tmp_path, run(env=DRIVERS["pocl"]).json, probed(BROKEN_COMPILER), code=0)
    assert ("probe-failed", "probe_kernel") in found(result, "warning")


@pytest.mark.slow
def test_a_failed_build_is_reproducible():
    first, second = (probed(BROKEN_COMPILER, "--reproducible") for _ in range(2))
    assert first == second and statuses(first)[0] == "failed"


@pytest.fixture
def user(tmp_path):
    """The variables of a user whose folders are all in one."""
    folders = {"HOME": "home", "XDG_CACHE_HOME": "home/.cache", "TMPDIR": "tmp"}
    for folder in folders.values():
        (tmp_path / "user" / folder).mkdir(parents=True)
    return {name: str(tmp_path / "user" / folder) for name, folder in folders.items()}


def files_of_user(tmp_path):
    return {path: path.is_file() and path.read_bytes() for path in (tmp_path / "user").rglob("*")}


@pytest.mark.slow
def test_a_broken_linker_is_seen_whatever_pocl_has_cached(tmp_path, user):
    env = DRIVERS["pocl"] | user | {"POCL_KERNEL_CACHE": "1"}
    before = files_of_user(tmp_path)
    report = probed(env)
    assert statuses(report)[0] == "passed"
    assert (
        report["host"]["environment"]
        == run(env=env | {"XDG_CACHE_HOME": str(tmp_path)}).json["host"]["environment"]
    )
    linker = save(tmp_path, "#!/bin/sh\nexit 1\n", "bin/ld")
    linker.chmod(0o755)
    env |= {"PATH": f"{linker.parent}:{os.environ['PATH']}", "COMPILER_PATH": str(linker.parent)}
    assert "probe_kernel" in run("doctor", "--deep", "--together", env=env, code=1).out
    assert files_of_user(tmp_path) == before


@pytest.mark.slow
@pytest.mark.parametrize(
    "variables",
    [
        {"XDG_CACHE_HOME": "/dev/null/x", "HOME": "/dev/null"},
        {"POCL_CACHE_DIR": "/dev/null/x"},
        {"XDG_CACHE_HOME": "dangling"},
        {"XDG_CACHE_HOME": "blocked"},
    ],
)
def test_a_cache_folder_that_applications_cannot_use_still_fails(tmp_path, variables):
    (tmp_path / "dangling").symlink_to("nowhere/cache")
    save(tmp_path, "a file", "blocked/pocl/kcache")
    run("check", "--deep", env=DRIVERS["pocl"] | variables, cwd=tmp_path, code=1)


def test_no_folder_is_needed_to_probe(tmp_path):
    nowhere = dict.fromkeys(["HOME", "XDG_CACHE_HOME", "TMPDIR"], "/dev/null/x")
    assert statuses(probed(mock.install(tmp_path) | nowhere))[0] == "passed"


@pytest.mark.parametrize(
    "fault, code",
    [("idle", 0), ("crash", 3), pytest.param("hang", 3, marks=pytest.mark.slow)],
)
def test_what_an_unknown_driver_writes_is_removed(tmp_path, user, fault, code):
    before = files_of_user(tmp_path)
    for name in "first", "second":
        env = mock.install(tmp_path, name, "source litter")
    mock.install(tmp_path, "third", "source litter", f"clBuildProgram {fault}")
    assert probed(env | user, "--timeout", 3, code=code)["together"]["status"] == "ok"
    assert files_of_user(tmp_path) == before


@pytest.mark.parametrize("fault", ["hang", "+hang"], ids=["alone", "together"])
def test_an_interruption_leaves_no_files(tmp_path, user, fault):
    before = files_of_user(tmp_path)
    for name in "first", "second":
        env = mock.install(tmp_path, name, "source litter", f"clBuildProgram {fault}")
    mock.install(tmp_path, "third", "load crash")
    process = subprocess.Popen([PROGRAM, "--deep"], env=environment(env | user))

    def is_building():
        names = [name for _, _, files in os.walk(user["TMPDIR"]) for name in files]
        return "litter" in names and (fault == "hang" or "0000.icd" in names)

    assert eventually(is_building)
    process.terminate()
    assert process.wait(60) == -signal.SIGTERM
    assert files_of_user(tmp_path) == before


def test_an_unknown_driver_never_gets_the_same_source_twice(tmp_path):
    env = mock.install(tmp_path, "mock", "source keep")
    for _ in range(2):
        run("--kernel", "-", stdin="kernel void k() {}", env=env, cwd=tmp_path)
    sources = (tmp_path / "sources").read_text().split("\f")[:-1]
    assert len(set(sources)) == len(sources) == 6
