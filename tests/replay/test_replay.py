"""Replay: a report as an OpenCL platform, seen by real clients through the real loader."""

import copy
import json
import re
import signal

import pytest
from support import mock
from support.program import ALL_DRIVERS, BUILD, DATA, PROGRAM, RECORDINGS, SHARED, run, tool
from support.reports import devices, properties, recorded, save, with_gpus
from support.unshared import run_unshared

H100 = DATA / "format-1.0/h100.json"
CLIENT = BUILD / "tests/replay-client"
STORED = [H100, DATA / "amd-clinfo.txt", *sorted(RECORDINGS.glob("*/clinfo.json"))]


def values_of(report):
    """A driver cannot say that it does not know a flag, so those come back as not set."""
    owners = [owner["properties"] for owner in report["platforms"] + devices(report)]
    for values in owners:
        for key in "reference_count", "reference_count_ext":
            if values.get(key) == 1:
                del values[key]  # replay knows it without being told
        for value in values.values():
            if isinstance(value, dict):
                value.pop("unknown", None)
    return owners


@pytest.mark.parametrize("path", STORED, ids=lambda path: "/".join(path.parts[-2:]))
def test_collecting_gives_the_same_properties_back(path):
    assert values_of(run("replay", path, "--", PROGRAM).json) == values_of(
        run("convert", path).json
    )


def test_a_live_report_comes_back_whole_and_hides_the_real_drivers(tmp_path):
    report = run(env=ALL_DRIVERS).json
    replayed = run("replay", save(tmp_path, report), "--", PROGRAM, env=ALL_DRIVERS).json
    assert devices(replayed) == devices(report) and values_of(replayed) == values_of(report)


@pytest.mark.parametrize(
    "path", sorted(SHARED.glob("public-dumps/*-[0-9].*")), ids=lambda path: path.name
)
def test_a_public_dump_replays(path):
    """Collection asks only what a version or an extension brings, so it may ask for less."""
    stored, replayed = (
        values_of(run(*prefix, *rest).json)
        for prefix, rest in [(["convert"], [path]), (["replay", path], ["--", PROGRAM])]
    )
    for given, back in zip(stored, replayed, strict=True):
        given.pop("queue_family_properties_intel", None)
        back.pop("queue_family_properties_intel", None)
        assert back == {key: given[key] for key in back}
        assert {"name", "max_compute_units", "global_mem_size"} & given.keys() <= back.keys()


def raw_values(text):
    """clinfo --raw, with sets in order and without what needs a context or names the card."""
    lines = re.findall(r"^(?:\[NV/.\])? +(CL_(?:PLATFORM|DEVICE|DRIVER)\w+) *(.*)", text, re.M)
    return {
        name: sorted(re.sub("<.*:", "", value).split())
        for name, value in lines
        if not re.search("UUID|LUID_KHR|PCI", name)
    }


def test_clinfo_prints_what_it_printed_on_the_h100():
    replayed = raw_values(run("replay", H100, "--", "clinfo", "--raw").out)
    original = raw_values((RECORDINGS / "nvidia-h100/clinfo-raw.txt").read_text())
    # NVIDIA gives the size of this empty list, but refuses clinfo's call with no room for it.
    assert replayed.pop("CL_PLATFORM_SEMAPHORE_EXPORT_HANDLE_TYPES_KHR") == []
    assert len(replayed) > 125
    assert replayed == {name: original[name] for name in replayed}


def canonical(query, answer):
    if query in (0x0907, 0x1060, 0x1066, 0x106F):  # sets of names with versions
        return sorted(answer[at : at + 68] for at in range(0, len(answer), 68))
    if query in (0x0904, 0x1030, 0x103D):  # words
        return sorted(answer.rstrip(b"\0").split())
    return answer


@pytest.mark.parametrize("scope", ["platform", "device"])
def test_the_bytes_are_the_h100_s(scope):
    identity_and_handles = {0x106A, 0x106B, 0x106D, 0x410F, 0x4008, 0x4009, 0x400A, 0x1031, 0x4054}
    # NVIDIA answers these without the extension that brings them, or they are in no registry.
    never_collected = {0x105F, 0x2050, 0x400B}
    replayed, original = mock.parse_answers(
        run("replay", H100, "--", CLIENT).out, scope
    ), mock.h100(scope)
    assert {q: canonical(q, a) for q, a in replayed.items() if q not in identity_and_handles} == {
        q: canonical(q, a)
        for q, a in original.items()
        if q not in identity_and_handles | never_collected
    }


def test_calls_behave_as_specified(tmp_path):
    report = with_gpus(2)
    for kind in 2, 16:
        other = copy.deepcopy(devices(report)[0])
        other["properties"]["type"]["raw"] = kind
        report["platforms"][0]["devices"].append(other)
    out = run("replay", save(tmp_path, report), "--", CLIENT).out
    assert {name: int(result) for name, result in re.findall(r"^(\w+) (-?\d+)$", out, re.M)} == {
        "thread_disagreements": 0,
        "all": 4,
        "default": 1,
        "gpus": 2,
        "cpus": 1,
        "accelerators": -1,
        "custom": 1,
        "invalid_type": -31,
        "short_buffer": -30,
        "short_buffer_untouched": 1,
        "no_buffer_no_size": 0,
        "unknown_query": -30,
        "platform_as_device": -33,
        "no_room_for_devices": -30,
        "own_platform": 1,
        "retain": 0,
        "release": 0,
        "sub_devices": -59,
        "context": -2,
        "context_from_type": -2,
        "buffer_of_no_context": -34,
        "finish_of_no_queue": -59,
    }
    assert len(devices(run("replay", save(tmp_path, report), "--", PROGRAM).json)) == 4


def test_a_recorded_error_is_given_again(tmp_path):
    report = recorded()
    del properties(report)["local_mem_size"]
    devices(report)[0]["errors"]["local_mem_size"] = {"code": -5, "message": "CL_OUT_OF_RESOURCES"}
    assert (
        devices(run("replay", save(tmp_path, report), "--", PROGRAM).json)[0]["errors"][
            "local_mem_size"
        ]["code"]
        == -5
    )


def test_pyopencl_lists_the_devices(tmp_path):
    script = (
        "import pyopencl as cl, json\n"
        "ds = [d for p in cl.get_platforms() for d in p.get_devices()]\n"
        "print(json.dumps([(d.name, d.max_mem_alloc_size, d.max_work_item_sizes) for d in ds]))"
    )
    out = run("replay", save(tmp_path, with_gpus(2)), "--", "/usr/bin/python3", "-c", script).out
    assert json.loads(out) == [["NVIDIA H100 80GB HBM3", 21254373376, [1024, 1024, 64]]] * 2


def test_no_kernel_runs():
    probe = devices(run("replay", H100, "--", PROGRAM, "--deep").json)[0]["deep"]["properties"][
        "probe_kernel"
    ]
    assert (probe["step"], probe["message"]) == ("clCreateContext", "CL_DEVICE_NOT_AVAILABLE")


def test_the_command_s_exit_status_is_passed_on(tmp_path):
    assert (
        run("replay", H100, "--", "sh", "-c", "cat; exit 42", stdin="input", code=42).out == "input"
    )
    run("replay", H100, "--", "sh", "-c", "kill -TERM $$", code=-signal.SIGTERM)
    run(
        "replay",
        H100,
        "--",
        "sh",
        "-c",
        "trap 'exit 7' TERM; kill $PPID; while sleep 0.1; do :; done",
        code=7,
    )
    assert (
        "cannot run no-such-program" in run("replay", H100, "--", "no-such-program", code=127).err
    )
    run("replay", H100, "-o", tmp_path / "list", "--", "sh", "-c", "clinfo -l")
    assert "H100" in (tmp_path / "list").read_text()


def test_platforms_come_in_the_order_that_ocl_icd_gives(tmp_path):
    mock.install(tmp_path, "a-empty", count=0)
    mock.install(tmp_path, "b-cpus", count=2, device={mock.TYPE: mock.u64(2)})
    env = mock.install(tmp_path, "c-gpu")
    real = tool("clinfo", "-l", env=env)
    report = run(env=env).json
    assert real.startswith("Platform #0: c-gpu")
    assert run("replay", save(tmp_path, report), "--", "clinfo", "-l").out == real
    report["host"]["environment"]["OCL_ICD_PLATFORM_SORT"] = "none"
    unsorted = run("replay", save(tmp_path, report), "--", "clinfo", "-l").out
    assert unsorted.startswith("Platform #0: a-empty")


@pytest.mark.parametrize("extensions", [None, ["cl_khr_icd", "cl_khr_icd_unloadable"]])
@pytest.mark.parametrize("is_strict", [False, True])
def test_fallback_answers_go_to_the_loader_and_not_to_the_program(tmp_path, extensions, is_strict):
    report = recorded()
    given = report["platforms"][0]["properties"]
    del given["extensions"]
    given.update({"extensions": extensions} if extensions else {})
    env = mock.install_loader(tmp_path) if is_strict else {}
    (platform,) = run("replay", save(tmp_path, report), "--", PROGRAM, env=env).json["platforms"]
    assert len(platform["devices"]) == 1
    assert platform["properties"].get("extensions") == extensions
    assert "unloadable_khr" not in platform["properties"]


def test_a_root_device_has_one_reference():
    dump = DATA / "amd-clinfo.txt"
    assert "reference_count" not in properties(run("convert", dump).json)
    assert properties(run("replay", dump, "--", PROGRAM).json)["reference_count"] == 1


def test_each_query_that_the_report_lacks_is_named_once(tmp_path):
    report = run(env=mock.install(tmp_path, count=2)).json
    assert run("replay", save(tmp_path, report), "--", CLIENT).err == ""
    assert run("replay", save(tmp_path, report), "--", PROGRAM).err == ""
    for device in devices(report):
        del device["properties"]["local_mem_size"]
    assert run("replay", save(tmp_path, report), "--", "clinfo").err == (
        "clreport: the report lacks CL_DEVICE_LOCAL_MEM_SIZE, so that query fails\n"
    )


def test_without_proc_the_command_is_not_run():
    result = run_unshared("mount -t tmpfs none /proc", "replay", H100, "--", "echo", "ran", code=2)
    assert "/proc" in result.err and result.out == ""


def test_a_version_keeps_the_blank_that_its_format_has():
    dump = RECORDINGS / "rusticl-22.3/clinfo.json"
    replayed = run("replay", dump, "--", "clinfo", "--raw").out
    for text in "PLATFORM_VERSION +OpenCL 3.0 ", "DEVICE_VERSION +OpenCL 3.0 ", "OpenCL C 1.2 ":
        assert re.search(text + "$", replayed, re.M)
