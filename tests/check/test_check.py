"""Requirements, and a gate that fails closed."""

import json

import pytest
from support import mock
from support.program import ALL_DRIVERS, DRIVERS, RECORDINGS, run, validated
from support.reports import (
    break_driver,
    devices,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
    with_gpus,
)


def check(report, *requirements, count=1, code):
    options = [word for requirement in requirements for word in ("--require", requirement)]
    return run("check", "-", "--count", count, *options, stdin=json.dumps(report), code=code)


@pytest.mark.parametrize(
    "met, unmet",
    [
        ("cl_khr_fp64", "cl_khr_fp16"),
        ("!cl_khr_fp16", "! CL_KHR_FP64"),
        ("__opencl_c_images", "__opencl_c_pipes"),
        ("image_support", "not image_support"),
        ("pipe_support=false", "pipe_support"),
        ("max_mem_alloc_size>=21254373376", "max_mem_alloc_size>21254373376"),
        ("max_mem_alloc_size >= 21 GB", "max_mem_alloc_size>=21GiB"),
        ("CL_DEVICE_MAX_MEM_ALLOC_SIZE>=19.7gib", "Max_Mem_Alloc_Size>=19.8gib"),
        ("local_mem_size=48KiB", "local_mem_size=48.0001KiB"),
        ("max_clock_frequency<2GHz", "max_clock_frequency<=1.9GHz"),
        ("max_compute_units!=1", "max_compute_units!=132"),
        ("max_work_item_sizes[0]>=1024", "max_work_item_sizes>=1024"),
        ("driver_version<=580", "driver_version>580"),
        ("type=gpu", "type=cpu"),
        ("CL_DEVICE_TYPE_GPU", "type!=GPU"),
        ("version>=1.2", "version>=3.1"),
        ("driver_version>=580.99", "driver_version>=580.1000"),
        ("driver_version=580", "driver_version=58"),
        ("opencl_c_all_versions>=3", "opencl_c_all_versions=2.0"),
        ("name~h100", "name!~H100"),
        ("name='NVIDIA H100 80GB HBM3'", "name=H100"),
        ("single_fp_config=fma", "svm_capabilities=CL_DEVICE_SVM_ATOMICS"),
        ("CL_DEVICE_QUEUE_PROPERTIES~profiling_enable", "half_fp_config=fma"),
        ("local_mem_type=local", "profile=embedded"),
        ("platform.name~CUDA", "CL_PLATFORM_VERSION<3.0"),
        ("!thread_trace_supported_amd", "wavefront_width_amd>=0"),
    ],
)
def test_requirements(met, unmet):
    assert check(recorded(), met, code=0).out.endswith("PASS: 1 device meets every requirement\n")
    assert f"unmet        {unmet}: wanted" in check(recorded(), unmet, code=1).out


@pytest.mark.parametrize(
    "requirement, message",
    [
        ("max_mem_aloc_size>=1", "did you mean 'max_mem_alloc_size'"),
        ("CL_DEVICE_IMAGE_SUPORT", "did you mean 'CL_DEVICE_IMAGE_SUPPORT'"),
        ("fp64", "did you mean 'cl_khr_fp64'"),
        ("global_mem_size>=2GiBs", "did you mean 'GiB'"),
        ("global_mem_size>=2G", "unknown unit 'G'"),
        ("global_mem_size>=1,5GiB", "ambiguous"),
        ("global_mem_size>=99999999TiB", "too large"),
        ("global_mem_size=>1", "expected one of >="),
        ("global_mem_size", "needs something to be compared with"),
        ("max_compute_units>=2GiB", "plain number"),
        ("type=gpo", "has no 'gpo'"),
        ("name>=A", "has no order"),
        ("version>=new", "a version such as 1.2"),
        ("name~", "nothing to compare"),
        ("CL_FP_FMA", "say which"),
        ("cl_khr_fp64 && cl_khr_fp16", "each requirement by itself"),
    ],
)
def test_a_mistyped_requirement_is_bad_usage(requirement, message):
    assert message in check(recorded(), requirement, code=2).err


def test_an_extension_that_nobody_has_gets_a_suggestion():
    assert "did you mean cl_khr_fp64?" in check(recorded(), "cl_khr_fp46", code=1).out
    assert "did you mean" not in check(recorded(), "cl_khr_fp16", code=1).out


@pytest.mark.parametrize("requirement", ["max_mem_alloc_size>=2GiB", "!max_mem_alloc_size>=2GiB"])
@pytest.mark.parametrize(
    "errors, why",
    [
        ({}, "not in the report"),
        ({"max_mem_alloc_size": {"code": -30, "message": "CL_INVALID_VALUE"}}, "the query failed"),
    ],
)
def test_an_unknown_or_errored_value_is_not_met(requirement, errors, why):
    report = recorded()
    del properties(report)["max_mem_alloc_size"]
    devices(report)[0]["errors"] = errors
    assert f"found unknown ({why}" in check(report, requirement, code=1).out


def test_a_flag_that_a_dump_does_not_print_is_unknown():
    result = run(
        "check",
        RECORDINGS / "pocl-3.1/clinfo.txt",
        "--require",
        "double_fp_config!=correctly_rounded_divide_sqrt",
        code=1,
    )
    assert "found unknown" in result.out


def test_an_unavailable_device_meets_nothing():
    report = recorded()
    properties(report)["available"] = False
    assert "available: wanted true, found false" in check(report, "cl_khr_fp64", code=1).out


def test_one_and_the_same_device_must_meet_all():
    report = with_gpus(3)
    drop_fp64(properties(report, 0))
    drop_fp64(properties(report, 1))
    set_bytes(properties(report, 0), "max_mem_alloc_size", 2**30)
    set_bytes(properties(report, 2), "max_mem_alloc_size", 1555496960)
    properties(report, 1)["max_compute_units"] = 1
    text = check(
        report, "cl_khr_fp64", "max_mem_alloc_size>=2GiB", "max_compute_units>1", code=1
    ).out
    assert "Closest device: NVIDIA H100 80GB HBM3 [NVIDIA CUDA] at 0000:03:00.0" in text
    assert "wanted at least 2 GiB, found 1.449 GiB (1555496960 bytes)" in text
    assert "met          cl_khr_fp64: wanted present, found present" in text


def test_count_is_of_distinct_devices():
    check(with_gpus(4), "type=gpu", count=4, code=0)
    check(with_gpus(4), "type=gpu", count=5, code=1)
    twice, other_driver = with_gpus(1), with_gpus(1)["platforms"][0]
    other_driver["properties"]["name"] = "rusticl"
    twice["platforms"] += [twice["platforms"][0], other_driver]
    assert (
        "1 device meets every requirement, but 2 are needed"
        in check(twice, "type=gpu", count=2, code=1).out
    )


def test_health():
    check(recorded(), code=0)
    assert "There is no OpenCL device" in check(recorded("none"), code=1).out
    ailing = recorded()
    ailing["drivers"] += break_driver(recorded("pocl-3.1"))["drivers"]
    assert "libpocl.so.1 crashed: SIGSEGV" in check(ailing, code=1).out
    assert "libpocl.so.1 crashed: SIGSEGV" in check(ailing, "cl_khr_fp64", code=1).out


@pytest.mark.parametrize("fault", ["load exit", "load abort"])
def test_a_requirement_does_not_excuse_a_driver_that_breaks_off(tmp_path, fault):
    mock.install(tmp_path, "good")
    env = mock.install(tmp_path, "bad", fault)
    text = run("check", "--require", "type=gpu", env=env, code=1).out
    assert "takes every OpenCL program down" in text and "1 device meets" in text


def test_a_device_on_which_no_kernel_runs_meets_nothing(tmp_path):
    report = with_gpus(2)
    devices(report)[0]["deep"] = {"properties": {"probe_kernel": {"status": "failed"}}}
    policy = save(tmp_path, {"accept": [{"rule": "probe-failed", "reason": "known"}]})
    options = save(tmp_path, report), "--policy", policy, "--require", "type=gpu"
    run("check", *options)
    assert (
        "probe_kernel: wanted passed, found failed"
        in run("check", *options, "--count", 2, code=1).out
    )


@pytest.mark.parametrize(
    "requirements", [[], ["type=gpu"], ["type=cpu"], ["!cl_khr_fp64"]], ids=str
)
def test_a_cut_dump_cannot_tell(requirements):
    dump = (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()
    options = [f"--require={requirement}" for requirement in requirements]
    text = run("check", "-", *options, stdin=dump[: dump.index("  Image support")], code=3).out
    assert "INCOMPLETE: " in text and "no device" not in text


@pytest.mark.slow
def test_on_real_drivers():
    run("check", "--require", "cl_khr_fp64", env=DRIVERS["clover"])
    run("check", "--require", "cl_khr_fp64", env=DRIVERS["rusticl"], code=1)
    run(
        "check",
        "--require",
        "max_mem_alloc_size>=1GiB",
        env=DRIVERS["pocl"] | {"POCL_MEMORY_LIMIT": "1"},
        code=1,
    )
    options = ("--require", "name~llvmpipe", "--count", 2, "-f", "json")
    result = validated(run("check", *options, env=ALL_DRIVERS, code=1).json, "check")
    # Clover and rusticl offer one and the same device, which has no address.
    assert (sum(device["passed"] for device in result["devices"]), result["matched"]) == (2, 1)


def test_an_element_that_is_not_there_is_unknown():
    assert "found unknown" in check(recorded(), "max_work_item_sizes[7]!=1", code=1).out


def test_a_driver_that_aborts_fails_the_gate(tmp_path):
    env = mock.install(tmp_path, "mock", "0x1010 abort")
    result = run(
        "check", "--require", "max_mem_alloc_size>=2GiB", "-f", "json", env=env, code=1
    ).json
    assert validated(result, "check")["devices"][0]["results"][0]["status"] == "unknown"
    assert result["problems"][0]["rule"] == "driver-failed"
