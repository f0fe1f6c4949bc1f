"""Collection from Debian's real drivers, through the real loader."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
import yaml
from support import clinfo, mock
from support.program import ALL_DRIVERS, DRIVERS, PROGRAM, VENDORS, run, tool, validated
from support.reports import devices, diff, found, properties, save

POCL = DRIVERS["pocl"]


def collect(folder, env):
    return save(folder, run(env=env).out)


def platform_names(env):
    return sorted(p["properties"]["name"] for p in run(env=env).json["platforms"])


def names_that_clinfo_sees(env):
    return sorted(re.findall(r"^Platform #\d+: (.*)", tool("clinfo", "-l", env=env), re.M))


@pytest.mark.slow
@pytest.mark.parametrize("driver", DRIVERS)
def test_every_value_agrees_with_clinfo(driver):
    report = validated(run(env=DRIVERS[driver]).json)
    compared, wrong = clinfo.disagreements(report, tool("clinfo", "--raw", env=DRIVERS[driver]))
    assert wrong == []
    assert compared > 65


@pytest.mark.slow
@pytest.mark.parametrize("driver", DRIVERS)
def test_yaml_holds_the_same_data(driver):
    env = DRIVERS[driver] | {"SOURCE_DATE_EPOCH": "0"}
    assert yaml.safe_load(run("-f", "yaml", env=env).out) == run(env=env).json


@pytest.mark.slow
def test_a_driver_that_answers_too_much_is_not_asked():
    clover = properties(run(env=DRIVERS["clover"]).json)
    assert not {"svm_capabilities", "svm_capabilities_arm", "opencl_c_all_versions"} & set(clover)


@pytest.mark.slow
@pytest.mark.parametrize(
    "env",
    [
        ALL_DRIVERS,
        ALL_DRIVERS | {"OCL_ICD_VENDORS": ""},
        {"OCL_ICD_VENDORS": "pocl.icd"},
        {"OCL_ICD_VENDORS": "libMesaOpenCL.so.1"},
        {"OPENCL_VENDOR_PATH": "/nowhere"},
        POCL | {"OCL_ICD_FILENAMES": "libMesaOpenCL.so.1"},
    ],
)
def test_lists_the_platforms_that_an_application_gets(env):
    assert platform_names(env) == names_that_clinfo_sees(env)


@pytest.mark.slow
def test_a_registration_that_the_loader_does_not_read_is_ignored():
    drivers = run(env=POCL | {"OCL_ICD_FILENAMES": "libMesaOpenCL.so.1"}).json["drivers"]
    assert [(d["origin"], d["status"]) for d in drivers] == [
        (f"{VENDORS}/pocl.icd", "ok"),
        ("OCL_ICD_FILENAMES", "ignored"),
    ]


def test_a_loader_that_was_built_for_another_folder(tmp_path):
    """As conda's is. Here it is Debian's, with the path in it changed to one of equal length."""
    loader = Path(re.search(r"libOpenCL\S* => (\S+)", tool("ldd", shutil.which("clinfo")))[1])
    save(
        tmp_path,
        loader.read_bytes().replace(VENDORS.encode(), b"/dev/OpenCL/vendors"),
        "libOpenCL.so.1",
    )
    env = {"LD_LIBRARY_PATH": str(tmp_path)}
    assert platform_names(env) == names_that_clinfo_sees(env) == []
    assert "no OpenCL driver is registered in '/dev/OpenCL/vendors'" in run(env=env).err


def test_one_library_registered_twice(tmp_path):
    env = mock.install(tmp_path)
    (tmp_path / "link.so").symlink_to(tmp_path / "libmock.so")
    (tmp_path / "link.so.conf").symlink_to(tmp_path / "libmock.so.conf")
    save(tmp_path, f"{tmp_path}/link.so\n", "second.icd")
    report = run(env=env).json
    assert [d["status"] for d in report["drivers"]] == ["ok", "duplicate"]
    assert platform_names(env) == names_that_clinfo_sees(env) == ["mock", "mock"]
    assert run("check", "--count", 2, env=env, code=1).out.endswith("but 2 are needed\n")


@pytest.mark.parametrize(
    "contents, status, cause",
    [
        ("libnowhere.so\n", "load_failed", "No such file"),
        ("libMesaOpenCL.so.1\r\n", "load_failed", "CRLF"),
        ("libMesaOpenCL.so.1 \n", "load_failed", "white space"),
        ("", "load_failed", "names no library"),
        ("libOpenCL.so.1\n", "load_failed", "the loader, not a driver"),
        ("libm.so.6\n", "load_failed", "not an OpenCL driver"),
        (None, "ignored", "not a regular file"),
    ],
)
def test_a_broken_registration_is_explained(tmp_path, contents, status, cause):
    env = mock.install(tmp_path)
    if contents is None:
        os.mkfifo(tmp_path / "bad.icd")
    else:
        save(tmp_path, contents, "bad.icd")
    result = run(env=env)
    bad, good = validated(result.json)["drivers"]
    assert (bad["status"], good["status"]) == (status, "ok")
    assert cause in bad["detail"] and cause in result.err


def test_no_driver(tmp_path):
    result = run(env={"OCL_ICD_VENDORS": str(tmp_path)})
    assert validated(result.json)["platforms"] == []
    assert "no OpenCL driver is registered" in result.err and "pocl-opencl-icd" in result.err


def test_no_platform(tmp_path):
    result = run(env=mock.install(tmp_path, "mock", "clGetPlatformIDs none"))
    assert result.json["drivers"][0]["status"] == "no_platforms"
    assert "no usable OpenCL device" in result.err


@pytest.mark.slow
def test_no_device():
    result = run(env=POCL | {"XDG_CACHE_HOME": "/dev/null/x", "HOME": "/dev/null"})
    assert devices(validated(result.json)) == []
    assert "POCL_CACHE_DIR" in result.err


def test_no_loader(tmp_path):
    save(tmp_path, "", "libOpenCL.so.1")
    result = run(env={"LD_LIBRARY_PATH": str(tmp_path)})
    assert "libOpenCL.so.1" in validated(result.json)["loader"]["error"]
    assert "ocl-icd-libopencl1" in result.err


def test_a_library_without_the_icd_mechanism_gets_one_child(tmp_path):
    mock.install(tmp_path, count=2)
    for suffix in ("", ".conf"):
        (tmp_path / f"libmock.so{suffix}").rename(tmp_path / f"libOpenCL.so.1{suffix}")
    report = validated(run(env={"LD_LIBRARY_PATH": str(tmp_path)}).json)
    assert [d["origin"] for d in report["drivers"]] == ["no ICD mechanism"]
    assert len(devices(report)) == 2


@pytest.mark.slow
def test_together_gives_the_same_devices(tmp_path):
    apart, together = (run(*flag, env=ALL_DRIVERS).json for flag in ([], ["--together"]))
    assert len(devices(together)) >= 3
    assert found(diff(tmp_path, apart, together, code=0)) == []


def test_together_shares_one_process(tmp_path):
    mock.install(tmp_path, "good")
    report = run("--together", env=mock.install(tmp_path, "bad", "load crash"), code=3).json
    assert report["platforms"] == []
    checkup = run("doctor", "-", stdin=json.dumps(report), code=1).out
    assert "Update the drivers: one of them" in checkup and "remove" not in checkup


def test_drivers_that_were_asked_together_are_not_called_unregistered(tmp_path):
    env = mock.install(tmp_path)
    apart, together = (run(*flag, env=env).json for flag in ([], ["--together"]))
    assert diff(tmp_path, apart, together, code=0)["findings"] == []
    assert diff(tmp_path, together, apart, code=0)["findings"] == []


def test_workers_start_after_an_update_has_removed_the_program(tmp_path):
    copy = shutil.copy(PROGRAM, tmp_path)
    with open(copy, "rb") as opened:
        os.remove(copy)
        program, kept = [f"/proc/self/fd/{opened.fileno()}"], [opened.fileno()]
        assert devices(run(env=mock.install(tmp_path), program=program, pass_fds=kept).json)


@pytest.mark.slow
def test_what_a_driver_prints_stays_out_of_the_report():
    result = run(env=DRIVERS["rusticl"] | {"GALLIUM_DUMP_CPU": "1"})
    assert len(devices(validated(result.json))) == 1
    assert "says: util_cpu_caps" in result.err


def test_reproducible_leaves_out_time_and_volatile_values(tmp_path):
    def collect_with(free):
        answers = {mock.EXTENSIONS: b"cl_amd_device_attribute_query\0", 0x4039: mock.u64(free)}
        return run("--reproducible", env=mock.install(tmp_path, device=answers)).out

    assert collect_with(1) == collect_with(2)
    assert "collected_at" not in collect_with(1)
    assert run("--reproducible", env=ALL_DRIVERS).out == run("--reproducible", env=ALL_DRIVERS).out


def test_source_date_epoch():
    assert (
        run(env=POCL | {"SOURCE_DATE_EPOCH": "1798198200"}).json["collected_at"]
        == "2026-12-25T11:30:00Z"
    )
    assert "SOURCE_DATE_EPOCH" in run(env={"SOURCE_DATE_EPOCH": "soon"}, code=2).err


def test_labels_and_the_allowed_environment(tmp_path):
    secrets = {"CI_JOB_TOKEN": "s3cret", "POCL_API_KEY": "s3cret"}
    result = run(
        "--label",
        "rack=b4",
        "--label",
        "NO=a=b",
        "-f",
        "yaml",
        env=mock.install(tmp_path) | secrets | {"GPU_MAX_ALLOC_PERCENT": "50"},
    )
    host = yaml.safe_load(result.out)["host"]
    assert host["labels"] == {"rack": "b4", "NO": "a=b"}
    assert host["environment"]["GPU_MAX_ALLOC_PERCENT"] == "50"
    assert "s3cret" not in result.out


def test_anonymous(tmp_path):
    env = mock.install(tmp_path, "mock", "clBuildProgram error") | {
        "HOME": str(tmp_path),
        "CUDA_VISIBLE_DEVICES": "GPU-01020304-0506",
    }
    named, anonymous = (run("--deep", *flag, env=env) for flag in ([], ["--anonymous"]))
    for secret in (str(tmp_path), "/home/someone", "01020304", '"uuid"', '"driver_uuid"'):
        assert secret in named.out and secret not in anonymous.out
    assert "name" not in validated(anonymous.json)["host"]
    assert anonymous.json["drivers"][0]["library"] == "~/libmock.so"
    assert devices(anonymous.json)[0]["fingerprint"] == devices(named.json)[0]["fingerprint"]


@pytest.mark.slow
def test_a_reproducible_report_has_the_same_fingerprints():
    plain, reproducible = (run(*flag, env=ALL_DRIVERS).json for flag in ([], ["--reproducible"]))
    fingerprints = [device["fingerprint"] for device in devices(plain)]
    assert fingerprints and fingerprints == [d["fingerprint"] for d in devices(reproducible)]


@pytest.mark.slow
def test_clover_to_rusticl(tmp_path):
    result = diff(
        tmp_path,
        collect(tmp_path, DRIVERS["clover"]),
        collect(tmp_path, DRIVERS["rusticl"]),
        code=1,
    )
    assert [pair["basis"] for pair in result["pairs"]] == ["name"]
    (finding,) = [f for f in result["findings"] if re.search("fp64|double", json.dumps(f))]
    assert (finding["rule"], finding["item"]) == ("extension-lost", "cl_khr_fp64")
    assert {"double_fp_config", "native_vector_width_double"} <= set(finding["related"])


@pytest.mark.slow
def test_a_memory_limit_is_named_as_the_cause(tmp_path):
    result = run("diff", collect(tmp_path, POCL), env=POCL | {"POCL_MEMORY_LIMIT": "1"}, code=1)
    assert re.search(r"regression +max_mem_alloc_size fell from .* to 256 MiB", result.out)
    assert "Likely cause: POCL_MEMORY_LIMIT was unset, and is now 1" in result.out


@pytest.mark.slow
def test_two_runs_do_not_differ(tmp_path):
    result = run("diff", collect(tmp_path, ALL_DRIVERS), "--fail-on", "change", env=ALL_DRIVERS)
    assert result.out.endswith("PASS: 0 regressions\n")


@pytest.mark.slow
def test_one_of_two_identical_devices_disappears(tmp_path):
    twins = collect(tmp_path, POCL | {"POCL_DEVICES": "pthread pthread"})
    assert found(diff(tmp_path, twins, collect(tmp_path, POCL), code=1)) == [("device-lost", None)]
