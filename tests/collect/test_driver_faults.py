"""Whatever one driver does, the report is valid and the other driver's device is whole."""

import ctypes
import os
import signal
import subprocess
import sys

import pytest
from support import mock
from support.program import DRIVERS, PROGRAM, environment, run, validated
from support.reports import devices
from support.unshared import run_unshared
from support.waiting import eventually, processes_with, survivors

PLACES = {
    "load": "in clGetPlatformIDs",
    "clGetPlatformIDs": "in clGetPlatformIDs",
    "clGetDeviceIDs": "in clGet",  # ocl-icd counts the devices itself, to sort the platforms
    "0x1010": "in clGetDeviceInfo(CL_DEVICE_MAX_MEM_ALLOC_SIZE)",
    "unload": "at unload",
}
CAUSES = {"crash": "SIGSEGV", "abort": "SIGABRT", "exit": "exit(0)", "hang": "timed out after 3 s"}


def collect(folder, *faults, code, timeout=30, **answers):
    """Returns the faulty driver, its devices and the messages, having checked the healthy one."""
    mock.install(folder, "good")
    healthy = devices(run(env={"OCL_ICD_VENDORS": str(folder)}).json)
    result = run(
        "--timeout", timeout, env=mock.install(folder, "bad", *faults, **answers), code=code
    )
    report = validated(result.json)
    bad, good = report["drivers"]
    assert good["status"] == "ok"
    assert report["platforms"].pop()["devices"] == healthy
    assert survivors(folder) == []
    return bad, devices(report), result.err


@pytest.mark.parametrize(
    "place, kind",
    [
        pytest.param(place, kind, marks=[pytest.mark.slow] if kind == "hang" else [])
        for place in PLACES
        for kind in CAUSES
        if (place, kind) != ("unload", "exit")
    ],
)
def test_a_driver_that_aborts(tmp_path, place, kind):
    bad, listed, err = collect(
        tmp_path, f"{place} {kind}", code=3, timeout=3 if kind == "hang" else 30
    )
    assert bad["status"] == ("timed_out" if kind == "hang" else "crashed")
    assert bad["detail"].startswith(f"{CAUSES[kind]} {PLACES[place]}")
    assert bad["detail"] in err
    if place in ("0x1010", "unload"):
        kept = listed[0]["properties"]
        assert kept["global_mem_size"]["value"] == 85017493504
        assert ("max_mem_alloc_size" in kept) == (place == "unload")


@pytest.mark.parametrize("kind", ["crash", "flush"])
def test_the_last_worker_is_watched_until_its_driver_is_unloaded(tmp_path, kind):
    (driver,) = run(env=mock.install(tmp_path, "only", f"unload {kind}"), code=3).json["drivers"]
    assert driver["detail"].endswith(" at unload")


def test_what_the_last_worker_prints_at_unload_is_kept(tmp_path):
    (driver,) = run(env=mock.install(tmp_path, "only", "unload print")).json["drivers"]
    assert driver["messages"][0].startswith("mock chatter")


def test_no_orphan_is_left_to_a_container_s_first_process(tmp_path):
    """That process is Python here, which reaps only its own child."""
    script = "import os, subprocess, sys; subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL); "
    script += "print([name for name in os.listdir('/proc') if name.isdigit()])"
    prefix = f'unshare --pid --fork --mount-proc {sys.executable} -c "{script}"'
    assert run_unshared("true", env=mock.install(tmp_path), prefix=prefix).out == "['1']\n"


def test_a_clean_exit_at_unload_loses_nothing(tmp_path):
    bad, listed, _ = collect(tmp_path, "unload exit", code=0)
    assert bad["status"] == "ok" and len(listed) == 1


@pytest.mark.parametrize("place", PLACES)
def test_a_driver_that_prints(tmp_path, place):
    bad, listed, err = collect(tmp_path, f"{place} print", code=0)
    assert bad["status"] == "ok" and len(listed) == 1
    assert "says: mock chatter \\x1b[31m" in err
    assert "\x1b" not in err and "\n::" not in err


def test_a_real_driver_beside_a_crashing_one(tmp_path):
    (tmp_path / "pocl.icd").symlink_to(DRIVERS["pocl"]["OCL_ICD_VENDORS"])
    report = run(env=mock.install(tmp_path, "bad", "load abort"), code=3).json
    assert report["platforms"] == run(env=DRIVERS["pocl"]).json["platforms"]


@pytest.mark.slow
def test_endless_printing_does_not_delay_the_timeout(tmp_path):
    bad, _, err = collect(tmp_path, "0x1010 flood", code=3, timeout=3)
    assert bad["status"] == "timed_out" and len(err) < 200_000


@pytest.mark.parametrize("kind, cause", [("scribble", "corrupted"), ("close", "exit(1)")])
def test_a_driver_that_misuses_descriptors(tmp_path, kind, cause):
    bad, listed, _ = collect(tmp_path, f"0x1010 {kind}", code=3)
    assert cause in bad["detail"] and "CL_DEVICE_MAX_MEM_ALLOC_SIZE" in bad["detail"]
    assert listed[0]["properties"]["name"] == "NVIDIA H100 80GB HBM3"


def test_a_process_that_the_driver_starts_neither_delays_nor_survives(tmp_path):
    assert collect(tmp_path, "load spawn", code=0)[0]["status"] == "ok"


@pytest.mark.parametrize(
    "query, kind, cause",
    [
        *[
            (query, kind, cause)
            for query in ("0x1010", "0x102D")
            for kind, cause in [
                ("huge", "implausible size"),
                ("growing", "keeps outgrowing"),
                ("nosize", "gave no size"),
                ("nowrite", "wrote nothing"),
                ("overrun", "past the end"),
                ("error", "CL_OUT_OF_RESOURCES"),
            ]
        ],
        ("0x1010", "partial", "only a part"),
    ],
)
def test_an_unusable_answer_is_an_error_and_not_a_value(tmp_path, query, kind, cause):
    key = {"0x1010": "max_mem_alloc_size", "0x102D": "driver_version"}[query]
    bad, (device,), _ = collect(tmp_path, f"{query} {kind}", code=0)
    assert key not in device["properties"] and cause in device["errors"][key]["message"]
    assert bad["status"] == "ok" and device["properties"]["warp_size_nv"] == 32


def test_an_answer_that_grows_once_is_asked_for_again(tmp_path):
    _, (device,), _ = collect(tmp_path, "0x102B grows-once", code=0)
    assert device["properties"]["name"] == "NVIDIA H100 80GB HBM3"


@pytest.mark.parametrize(
    "query, key",
    [(mock.MAX_ALLOC, "max_mem_alloc_size"), (0x1005, "max_work_item_sizes"), (mock.UUID, "uuid")],
)
@pytest.mark.parametrize("size", [3, 4, 20])
def test_an_answer_of_the_wrong_size(tmp_path, query, key, size):
    _, (device,), _ = collect(tmp_path, code=0, device={query: b"\1" * size})
    assert device["errors"][key] == {
        "code": 0,
        "message": f"the driver gave {size} bytes, the wrong size for this query",
    }


@pytest.mark.parametrize(
    "given, text",
    [
        (b"no NUL", "no NUL"),
        (b"  padded \0junk\0", "padded"),
        (b'a\x01\x1b[31m"\\\n\xc2\x9bb\0', 'a\x01\x1b[31m"\\\n\x9bb'),
        (b"caf\xe9 \xa5 \xed\xa0\x80\0", "caf\ufffd \ufffd \ufffd\ufffd\ufffd"),
        (b"", ""),
    ],
)
def test_odd_strings(tmp_path, given, text):
    _, (device,), _ = collect(tmp_path, code=0, device={mock.NAME: given})
    assert device["properties"]["name"] == text


@pytest.mark.parametrize(
    "kind, cause",
    [("error", "CL_OUT_OF_HOST_MEMORY"), ("nowrite", "implausible"), ("huge", "implausible")],
)
def test_a_bad_count_of_devices(tmp_path, kind, cause):
    bad, listed, _ = collect(tmp_path, f"clGetDeviceIDs {kind}", code=0)
    assert listed == [] and cause in bad["detail"]


def test_a_platform_without_devices(tmp_path):
    bad, listed, _ = collect(tmp_path, code=0, count=0)
    assert (bad["status"], listed) == ("ok", [])


def test_the_end_of_a_worker_is_seen_though_the_caller_blocks_sigchld(tmp_path):
    """The driver's own child keeps the pipes open, so only the signal tells of the end."""
    env = mock.install(tmp_path, "mock", "load spawn")

    def block():
        signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGCHLD])

    assert devices(run("--timeout", 3600, env=env, preexec_fn=block).json)


def start_hanging(folder, *options):
    env = environment(mock.install(folder, "bad", "0x1010 hang"))
    process = subprocess.Popen(
        [PROGRAM, *options], env=env, stdout=subprocess.PIPE, stderr=subprocess.PIPE
    )
    (child,) = eventually(lambda: processes_with(folder))
    return process, child


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGKILL])
def test_no_child_outlives_an_interruption(tmp_path, number):
    if number != signal.SIGKILL:
        signal.signal(number, signal.SIG_DFL)  # a shell's background job starts with it ignored
    process, _ = start_hanging(tmp_path)
    process.send_signal(number)
    assert process.communicate()[0] == b""
    assert process.returncode == -number and survivors(tmp_path) == []


@pytest.mark.slow
def test_a_child_that_cannot_be_reaped_does_not_hold_up_the_report(tmp_path):
    """A tracer that never waits keeps a killed child from its parent, as a stuck kernel would."""
    seize = 0x4206
    process, child = start_hanging(tmp_path, "--timeout", "3")
    if ctypes.CDLL(None).ptrace(seize, child, None, None) != 0:
        process.kill()
        pytest.skip("ptrace is not allowed here")
    out, _ = process.communicate(timeout=120)
    os.waitpid(child, 0)
    assert process.returncode == 3 and b'"timed_out"' in out
