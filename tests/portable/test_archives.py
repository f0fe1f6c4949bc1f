"""What ci/portable packs, unpacked somewhere else and run on the system that it is for."""

import hashlib
import re
import shutil

import pytest
from support import manual, sameness
from support.ports import ARCHIVES, ARM64, LAUNCHERS, OLD, OLD_LIBRARIES, archive_of, unpack
from support.program import DATA, DRIVERS, run, tool, validated
from support.reports import devices, properties

LINUX = [system for system in LAUNCHERS if system.startswith("linux")]
POCL = {
    "linux-x86_64": {"OCL_ICD_VENDORS": f"{OLD}/etc/OpenCL/vendors"},
    # PoCL links each kernel with the system's linker, which here is a cross linker.
    "linux-aarch64": {
        "OCL_ICD_VENDORS": f"{ARM64}/etc/OpenCL/vendors",
        "COMPILER_PATH": "/usr/aarch64-linux-gnu/bin",
        "LIBRARY_PATH": "/usr/lib/gcc-cross/aarch64-linux-gnu/12:/usr/aarch64-linux-gnu/lib",
    },
}


@pytest.fixture
def port(system, tmp_path_factory):
    return unpack(system, tmp_path_factory.mktemp("unpacked") / "any pläce")


def test_the_checksums_are_those_of_the_archives():
    archives = sorted(map(archive_of, LAUNCHERS))
    assert (ARCHIVES / "SHA256SUMS").read_text().splitlines() == [
        f"{hashlib.sha256(path.read_bytes()).hexdigest()}  {path.name}" for path in archives
    ]


def test_the_readme_s_commands(tmp_path):
    for path in ARCHIVES / "SHA256SUMS", archive_of("linux-x86_64"):
        shutil.copy(path, tmp_path)
    bash = ["bash", "-ec"]
    result = run(manual.archive_commands(), program=bash, cwd=tmp_path, env=DRIVERS["pocl"])
    assert "tar.gz: OK\n" in result.out and "\nPASS: " in result.out


@pytest.mark.parametrize("system", LAUNCHERS)
def test_it_has_its_version_its_manual_and_the_licences(system, port):
    top = port.program.parents[1]
    assert top.name == f"{port.run('--version').out.strip().replace(' ', '-')}-{system}"
    assert (top / "share/doc/clreport/docs/ci.md").exists()
    assert len(list(top.glob("share/**/clreport*.[157]*"))) == len(manual.MAN_PAGES)
    for name in "clreport", "cJSON", "libyaml":
        assert "Permission is hereby granted" in (top / f"licences/{name}.txt").read_text()


@pytest.mark.parametrize("system", LINUX)
def test_it_needs_only_glibc_2_28(port):
    (driver,) = port.program.parents[1].glob("lib/clreport/*.so")
    needs = tool("readelf", "--dynamic", "--version-info", port.program, driver)
    assert max(map(int, re.findall(r"GLIBC_2\.(\d+)", needs))) <= 28
    for library in re.findall(r"NEEDED.*\[(.+)\]", needs):
        assert re.match(r"lib(c|m|dl|pthread)\.so|ld-linux", library)


@pytest.mark.parametrize("system", LINUX)
def test_kernels_run_on_a_real_pocl(system, port, tmp_path):
    env = POCL[system] | {"POCL_CACHE_DIR": str(tmp_path)}
    report = validated(port.run("--deep", "--timeout", 280, env=env).json)
    (device,) = devices(report)
    assert report["host"]["arch"] == system.split("-")[1]
    assert device["deep"]["properties"]["probe_kernel"] == {"status": "passed"}


@pytest.mark.parametrize("system", ["linux-x86_64"])
def test_a_worker_runs_on_the_glibc_that_the_program_was_started_with(port):
    trace = port.run(env=POCL["linux-x86_64"] | {"LD_DEBUG": "libs"}).err
    assert set(re.findall(r"says:.*calling init: (\S+)/libc\.so", trace)) == {str(OLD_LIBRARIES)}


@pytest.mark.parametrize("system", LINUX)
def test_replay_finds_its_driver(port):
    h100 = DATA / "format-1.0/h100.json"
    report = port.run("replay", h100, "--", *port.command).json
    assert report["drivers"][0]["path"].startswith(str(port.program.parents[1]))
    assert properties(run("convert", h100).json).items() <= properties(report).items()


@pytest.mark.parametrize("system", ["linux-x86_64"])
def test_replay_works_through_a_link_on_the_path(port, tmp_path):
    (tmp_path / "clreport").symlink_to(port.program)
    command = ["replay", DATA / "format-1.0/h100.json", "--", shutil.which("clinfo"), "-l"]
    assert "H100" in run(*command, program=["clreport"], env={"PATH": str(tmp_path)}).out


@pytest.mark.parametrize("system", LAUNCHERS)
@pytest.mark.parametrize("command", sameness.NAMES)
def test_it_writes_the_bytes_of_the_native_build(port, command, tmp_path):
    sameness.assert_same_as_native(port, command, tmp_path)
