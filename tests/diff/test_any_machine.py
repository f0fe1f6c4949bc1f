"""--any-machine, and the limits that follow a tolerated one."""

import copy

import pytest
from support.program import DRIVERS, RECORDINGS, run
from support.reports import (
    GIB,
    diff,
    drop_extension,
    drop_fp64,
    found,
    properties,
    recorded,
    save,
    set_bytes,
)

ANY = "--any-machine"


def set_pixels(values, **sizes):
    values.update({key: {"value": size, "unit": "pixels"} for key, size in sizes.items()})


def runner(memory, allocation, name="pocl-6.0", **changes):
    report = recorded(name)
    set_bytes(properties(report), "global_mem_size", int(memory * GIB))
    set_bytes(properties(report), "max_mem_alloc_size", int(allocation * GIB))
    properties(report).update(changes)
    return report


def other_runner():
    """PoCL 6.0 on a smaller machine with another processor."""
    report = runner(5, 2, name="pocl-6.0", max_compute_units=1, partition_max_sub_devices=1)
    values = properties(report)
    values.update(name="cpu-sandybridge-Example Xeon", vendor_id=0x8086, native_vector_width_int=4)
    for key in "local_mem_size", "max_constant_buffer_size", "global_mem_cache_size":
        set_bytes(values, key, 256 << 10)
    set_pixels(
        values, image2d_max_width=8192, image2d_max_height=8192, image_max_buffer_size=2**27
    )
    return report


def test_another_runner_fails_with_the_advice_and_passes_with_the_option(tmp_path):
    old, new = recorded("pocl-6.0"), other_runner()
    (hint,) = diff(tmp_path, old, new, code=1)["hints"]
    assert ANY in hint
    for sides in (old, new), (new, old):
        result = diff(tmp_path, *sides, ANY, "--fail-on", "warning", code=0)
        assert {finding["severity"] for finding in result["findings"]} == {"info"}
        assert result["hints"] == []
    diff(tmp_path, old, new, "--policy", save(tmp_path, "any_machine: true", "p.yaml"), code=0)
    diff(tmp_path, old, new, "--policy", save(tmp_path, "any_machine: false", "p.yaml"), code=1)


@pytest.mark.parametrize(
    "harm, expected",
    [
        (drop_fp64, ("extension-lost", "cl_khr_fp64")),
        (lambda v: v.update(max_work_group_size=256), ("limit-reduced", "max_work_group_size")),
        (lambda v: set_pixels(v, image2d_max_width=2048), ("limit-reduced", "image2d_max_width")),
        (lambda v: v.update(compiler_available=False), ("feature-lost", "compiler_available")),
    ],
)
def test_what_the_driver_decides_still_fails_and_gets_no_advice(tmp_path, harm, expected):
    old, new = recorded("pocl-6.0"), other_runner()
    harm(properties(new))
    assert found(diff(tmp_path, old, new, ANY, code=1)) == [expected]
    assert diff(tmp_path, old, new, code=1)["hints"] == []


@pytest.mark.parametrize(
    "old, new, release, fails",
    [
        ((16.1, 8), (16, 4), "6.0", False),  # rounded up to a power of two
        ((16, 4), (8.1, 4), "6.1", False),
        ((16, 8), (8, 2), "6.0", True),  # from a half to a quarter
        ((16, 8), (16, 4), "6.0", True),
        ((16, 8), (17, 5), "6.0", True),  # no rounding lowers it as memory grows
        ((20, 20), (10, 7), "6.1", True),  # neither is rounded
        ((20, 20), (7, 7), "6.1", False),
        ((3, 3), (21, 8), "6.1", True),  # a larger runner must not hide it
        ((4, 1), (64, 2), "6.0", False),  # a ceiling
        ((8, 2), (64, 2), "6.1", False),
        ((16.1, 8), (16, 4.5), "6.1", True),  # nearly the same memory explains nothing
        ((16, 8), (12, 3.3), "6.0", True),  # this driver does not round
    ],
)
def test_the_allocation_limit_is_judged_as_a_share(tmp_path, old, new, release, fails):
    result = diff(
        tmp_path, runner(*old), runner(*new, driver_version=release), ANY, code=int(fails)
    )
    assert found(result) == [("limit-reduced", "max_mem_alloc_size")] * fails


def test_pocl_7_to_6_loses_its_share_and_the_reverse_gains_it(tmp_path):
    six, seven = (RECORDINGS / f"pocl-{version}/clinfo.json" for version in ("6.0", "7.1"))
    text = run("diff", seven, six, ANY, code=1).out
    assert "as a share of global_mem_size, it went from 100% to 37%  [limit-reduced]" in text
    assert "image2d" not in text
    gains = found(diff(tmp_path, six, seven, ANY, code=1), "improvement")
    assert ("limit-raised", "max_mem_alloc_size") in gains


@pytest.mark.parametrize(
    "key, value, evidence",
    [
        ("local_mem_size", {"value": 4096, "unit": "bytes"}, {"name": "cpu-Example Xeon"}),
        ("partition_properties", [], {"max_compute_units": 1}),
    ],
)
def test_a_new_driver_on_the_same_processor_answers_for_what_it_derives(
    tmp_path, key, value, evidence
):
    old, new = recorded("pocl-6.0"), recorded("pocl-6.0")
    properties(new)[key] = value
    diff(tmp_path, old, new, ANY, code=0)
    properties(new)["driver_version"] = "6.1"
    diff(tmp_path, old, new, ANY, code=1)
    properties(new).update(evidence)
    diff(tmp_path, old, new, ANY, code=0)


def test_gains_that_only_a_larger_runner_gives_come_with_the_advice(tmp_path):
    assert ANY in diff(tmp_path, runner(8, 2), runner(16, 4), code=0)["hints"][1]
    faster = runner(16, 4, max_work_group_size=8192)
    assert len(diff(tmp_path, runner(8, 2), faster, code=0)["hints"]) == 1


def test_a_gpu_is_judged_as_always(tmp_path):
    new = runner(40, 10, name="nvidia-h100")
    result = diff(tmp_path, recorded(), new, ANY, code=1)
    assert result["findings"] == diff(tmp_path, recorded(), new, code=1)["findings"]


def test_intel_s_runtime_and_its_emulator_on_one_core(tmp_path):
    old = recorded("intel-2022")
    new = copy.deepcopy(old)
    for platform in new["platforms"]:
        values = platform["devices"][0]["properties"]
        values.update(max_compute_units=1, partition_max_sub_devices=1)
        values["pipe_max_active_reservations"] = 100
    diff(tmp_path, old, new, code=1)
    assert found(diff(tmp_path, old, new, ANY, code=0)) == []


def test_generated_acceptances_hold_on_the_next_runner(tmp_path):
    old, here, there = recorded("pocl-7.1"), recorded("pocl-6.0"), other_runner()
    policy = tmp_path / "policy.yaml"
    for text in "", "count: 1\n":
        policy.write_text(text)
        writing = ["-f", "policy", "--reason", "Older PoCL", "-o", policy]
        run("diff", save(tmp_path, old), save(tmp_path, here), ANY, *writing, code=1)
        assert "any_machine: true" in policy.read_text() and "EPYC" not in policy.read_text()
        diff(tmp_path, old, there, "--policy", policy, code=0)
    drop_extension(properties(there), "cl_khr_subgroups")
    diff(tmp_path, old, there, "--policy", policy, code=1)


@pytest.mark.parametrize("memory", [20, 16])
def test_an_accepted_share_cannot_fall_further(tmp_path, memory):
    old, policy = save(tmp_path, runner(20, 20)), tmp_path / "policy.yaml"
    here = save(tmp_path, runner(memory, 4, driver_version="6.1"))
    run("diff", old, here, ANY, "-f", "policy", "--reason", "Older", "-o", policy, code=1)
    share = f"{200 // memory + 1}%"
    assert f'down_to: "{share}"' in policy.read_text()
    diff(tmp_path, old, runner(7, 1, driver_version="6.1"), "--policy", policy, code=0)
    worse = save(tmp_path, runner(memory, 2, driver_version="6.1"))
    text = run("diff", old, worse, "--policy", policy, code=1).out
    assert f"accepts it only as far as {share} of global_mem_size" in text


def test_a_share_under_a_percent_is_bounded_by_its_size(tmp_path):
    paths = save(tmp_path, runner(20, 20)), save(tmp_path, runner(16, 0.125, driver_version="6.1"))
    text = run("diff", *paths, ANY, "-f", "policy", "--reason", "Older", code=1).out
    assert 'down_to: "128MiB"' in text
    run("diff", *paths, "--policy", save(tmp_path, text))


@pytest.mark.parametrize("share", ["101%", "2.5%", "%", "-1%"])
def test_a_share_is_a_whole_percentage(tmp_path, share):
    text = f"accept: [{{property: max_mem_alloc_size, down_to: '{share}', reason: x}}]"
    assert "from 0% to 100%" in run("check", "--policy", save(tmp_path, text), code=2).err


def test_acceptances_that_pin_a_machine_come_with_the_advice(tmp_path):
    paths = save(tmp_path, recorded("pocl-6.0")), save(tmp_path, other_runner())
    assert ANY in run("diff", *paths, "-f", "policy", "--reason", "Smaller", code=1).err


TOLERANT = "tolerances: {global_mem_size: 100%, max_mem_alloc_size: 100%"


@pytest.mark.slow
def test_what_follows_a_tolerated_limit_is_tolerated(tmp_path):
    old, new = (run(env=DRIVERS["pocl"] | {"POCL_MEMORY_LIMIT": n}).json for n in ("16", "1"))
    assert len(diff(tmp_path, old, new, code=1)["findings"][1]["derived"]) >= 1
    assert found(diff(tmp_path, old, new, "--policy", save(tmp_path, TOLERANT + "}"), code=0)) == []
    own = save(tmp_path, TOLERANT + ", image_max_buffer_size: 0%}")
    assert found(diff(tmp_path, old, new, "--policy", own, code=1)) == [
        ("limit-reduced", "image_max_buffer_size")
    ]


def test_a_side_that_never_followed_the_allocation_is_not_excused_by_it(tmp_path):
    old, new = runner(8, 2, name="nvidia-h100"), runner(8, 1.999, name="nvidia-h100")
    set_pixels(properties(new), image2d_max_width=16384)
    assert found(diff(tmp_path, old, new, code=1)) == [("limit-reduced", "image2d_max_width")]


@pytest.mark.parametrize("platform, code", [("platform~CUDA", 0), ("platform.name~AMD", 1)])
@pytest.mark.parametrize("command", ["diff", "fleet"])
def test_a_tolerance_for_one_platform(tmp_path, command, platform, code):
    old, new = recorded(), recorded()
    properties(new)["max_compute_units"] -= 2
    new["collected_at"] = "2026-12-02T00:00:00Z"
    text = f"tolerances: {{max_compute_units: {{within: 5%, devices: {platform}}}}}"
    options = ["--policy", save(tmp_path, text, "policy.yaml")]
    options += ["--since", "2026-12-02"] if command == "fleet" else []
    run(command, save(tmp_path, old), save(tmp_path, new), *options, code=code)


@pytest.mark.slow
@pytest.mark.parametrize("memory", ["1", "2", "3", "4", "5"])
def test_real_pocl_on_other_machines(tmp_path, memory):
    env = DRIVERS["pocl"]
    other = env | {"POCL_MEMORY_LIMIT": memory, "POCL_MAX_PTHREAD_COUNT": "1"}
    here, there = (run(env=e).json for e in (env, other | {"POCL_LLVM_CPU_NAME": "x86-64"}))
    for sides in (here, there), (there, here):
        result = diff(tmp_path, *sides, ANY, code=0)
        assert found(result, "regression", "warning", "improvement") == []
