"""Requirements with `or`, `--count all`, and tolerances for some devices."""

import pytest
from support.cards import deny_card, with_cards
from support.fleets import fleet, healthy
from support.program import run, validated
from support.reports import break_driver, diff, properties, recorded, save, with_gpus


def check(tmp_path, report, *options, code):
    return validated(
        run("check", save(tmp_path, report), *options, "-f", "json", code=code).json, "check"
    )


@pytest.mark.parametrize(
    "requirement, status",
    [
        ("cl_amd_fp64 or cl_khr_fp64", "met"),
        ("cl_amd_fp64  OR cl_khr_fp16", "unmet"),
        ("name~T4 or name~'A 10' or name ~ H100", "met"),
        ("!cl_khr_fp64 or cl_khr_fp16", "unmet"),
        ("cl_khr_fp16 or not type=cpu", "met"),
        ("label.lab=yes or host.name=node", "met"),
        ("probe_kernel or cl_khr_fp64", "met"),
        ("probe_kernel or cl_khr_fp16", "unknown"),
        ("name~'T4 or cl_khr_fp64'", "unmet"),
        ("vendor~Corporation", "met"),
    ],
)
def test_alternatives(tmp_path, requirement, status):
    result = check(tmp_path, recorded(), "--require", requirement, code=int(status != "met"))
    assert result["devices"][0]["results"][0]["status"] == status


def test_a_failure_says_what_each_alternative_found(tmp_path):
    text = run(
        "check", save(tmp_path, recorded()), "--require", "cl_khr_fp61 or type=cpu", code=1
    ).out
    assert "found cl_khr_fp61 absent, type CL_DEVICE_TYPE_GPU" in text and "did you mean" in text


@pytest.mark.parametrize("text", ["H100|H200", "H100 or H200"])
def test_one_text_stays_one_text_with_a_hint(tmp_path, text):
    report = recorded()
    (hint,) = check(tmp_path, report, "--require", f"name~{text}", code=1)["hints"]
    assert "'name~H100 or name~H200'" in hint
    properties(report)["name"] = text
    assert check(tmp_path, report, "--require", f"name~{text}", code=0)["hints"] == []


@pytest.mark.parametrize(
    "requirement, message",
    [
        ("cl_khr_fp64 or", "expected an extension"),
        ("or cl_khr_fp64", "expected an extension"),
        ("name~H100 or nmae~H200", "did you mean 'name'"),
        ("cl_khr_fp64 || cl_amd_fp64", "join them with 'or'"),
        ("(cl_khr_fp64 or cl_amd_fp64)", "expected an extension"),
        (" or ".join(["type=gpu"] * 65), "more than 64 alternatives"),
    ],
    ids=lambda text: text[:30],
)
def test_bad_alternatives(requirement, message):
    assert message in run("check", "--require", requirement, code=2).err


@pytest.mark.parametrize(
    "typed, spelling",
    [
        ("name!~T4 and global_mem_size>=200GB", ["name!~T4", "global_mem_size>=200GB"]),
        ("name!~T4 && cl_khr_fp16", ["name!~T4", "cl_khr_fp16"]),
        ("name!~T4 and not image_support", ["name!~T4", "not image_support"]),
        ("name!~T4 type=cpu", ["name!~T4", "type=cpu"]),
        ("name!~T4 global_mem_size >= 200GB", ["name!~T4", "global_mem_size >= 200GB"]),
        ("name!~T4 !cl_khr_fp64", ["name!~T4", "!cl_khr_fp64"]),
        ("name!~T4 cl_khr_fp16", ["name!~T4", "cl_khr_fp16"]),
        ("name!~H100 H200", ["name!~H100", "name!~H200"]),
        ("name!~H100/H200", ["name!~H100", "name!~H200"]),
        ("name!~H100&H200", ["name!~H100", "name!~H200"]),
        ("name!~{H100,H200}", ["name!~H100", "name!~H200"]),
        ("name!~/H100/", ["name!~H100"]),
        ("name!~%H100%", ["name!~H100"]),
        ("name!~(H100)", ["name!~H100"]),
        ("name!~H100 # too new", ["name!~H100"]),
        ("name!~H100,H200", ["name!~H100", "name!~H200"]),
        ("name!~H100, H200", ["name!~H100", "name!~H200"]),
        ("name!~H100|H200", ["name!~H100", "name!~H200"]),
        ("name!~(H100|H200)", ["name!~H100", "name!~H200"]),
        ("name!~H100 or H200", ["name!~H100", "name!~H200"]),
        ('name!~"H100","H200"', ["name!~H100", "name!~H200"]),
        ("name!~H100*", ["name!~H100"]),
        ("name!=*H100*", ["name!~H100"]),
        ("!name~^NVIDIA.*$", ["name!~NVIDIA"]),
        ("name!~“H100”", ["name!~H100"]),
        ("name!~'H100", ["name!~H100"]),
        ("name!~H100\u00a080GB", ["name!~H100 80GB"]),
        ("driver_version!=580.*", ["driver_version!=580"]),
        (
            "extensions!=cl_khr_fp16,cl_khr_fp64",
            ["extensions!=cl_khr_fp16", "extensions!=cl_khr_fp64"],
        ),
        ("host.name!=login;node", ["host.name!=login", "host.name!=node"]),
    ],
)
def test_a_slip_that_would_pass_is_refused_with_a_spelling_that_fails(tmp_path, typed, spelling):
    path = save(tmp_path, recorded())
    error = run("check", path, "--require", typed, code=2).err
    assert "; require " + " and ".join(f"'{part}'" for part in spelling) + ", or" in error
    run("check", path, *(f"--require={part}" for part in spelling), code=1)


@pytest.mark.parametrize(
    "text",
    [
        "Advanced Micro Devices, Inc.",
        "llvmpipe (LLVM 15.0.6, 256 bits)",
        "Intel(R) Graphics [0x56a0]",
        "gfx90a:sramecc+:xnack-",
        "Moore's GPU",
        "Radeon RX 470/480",
        "Tesla T4",
        '"H100|H200 and *"',
    ],
)
def test_real_names_and_quoted_texts_are_no_slips(tmp_path, text):
    report = recorded()
    check(tmp_path, report, "--require", f"name!={text}", code=0)
    properties(report)["name"] = text.strip('"')
    check(tmp_path, report, "--require", f"name!={text}", code=1)


@pytest.mark.parametrize(
    "policy",
    [
        "require: name!~H100,H200",
        "devices: name~H100,H200 or type=cpu",
        "groups: [{hosts: 'label.size=x4,x8', count: 9}]",
        "tolerances: {global_mem_size: [9%, {within: 1%, devices: name~H100|H200}]}",
    ],
)
def test_a_slip_in_a_policy_is_refused_at_its_place(tmp_path, policy):
    path = save(tmp_path, f"fail_on: warning\n{policy}\n", "p.yaml")
    error = run("check", save(tmp_path, recorded()), "--policy", path, code=2).err
    assert "p.yaml:2:" in error and "exactly as it is written" in error


def test_all_tells_of_a_card_that_is_not_offered(tmp_path):
    (hint,) = check(tmp_path, deny_card(with_cards(4), 1), "--count", "all", code=0)["hints"]
    assert "is not available to OpenCL" in hint


ECC = "--require", "error_correction_support"


def test_one_card_of_four_fails_all(tmp_path):
    report = with_gpus(4)
    assert check(tmp_path, report, *ECC, "--count", "all", code=0)["wanted"] == 4
    properties(report, 2)["error_correction_support"] = False
    check(tmp_path, report, *ECC, code=0)
    text = run("check", save(tmp_path, report), *ECC, "--count", "all", code=1).out
    assert "\nNVIDIA H100 80GB HBM3 [NVIDIA CUDA] at 0000:03:00.0\n  unmet" in text
    assert text.endswith("3 devices meet every requirement, but all 4 must\n")


def test_all_means_those_that_matter_and_never_none(tmp_path):
    policy = "--policy", save(
        tmp_path, validated({"devices": "type=gpu", "count": "all"}, "policy")
    )
    report = with_gpus(2)
    report["platforms"] += recorded("pocl-3.1")["platforms"]
    check(tmp_path, report, *ECC, "--count", "all", code=1)
    check(tmp_path, report, *ECC, *policy, code=0)
    check(tmp_path, recorded("pocl-3.1"), *policy, code=1)
    check(tmp_path, recorded("none"), "--count", "all", code=1)
    report["drivers"] += break_driver(recorded("oclgrind"))["drivers"]
    check(tmp_path, report, *ECC, *policy, code=1)
    accepted = {"devices": "type=gpu", "accept": [{"rule": "driver-failed", "reason": "unused"}]}
    policy = "--policy", save(tmp_path, accepted)
    check(tmp_path, report, *ECC, *policy, code=0)
    check(tmp_path, report, *ECC, *policy, "--count", "all", code=3)


def test_all_in_a_fleet():
    hosts = healthy(3, gpus=4) + [with_gpus(8, host="big", serial=9)]
    assert fleet(hosts, *ECC, "--count", "all", code=0)["failing_hosts"] == 0
    for report in hosts:
        properties(report, 1)["error_correction_support"] = False
    assert fleet(hosts, *ECC, "--count", "all", code=1)["failing_hosts"] == 4


@pytest.mark.parametrize(
    "tolerance, code",
    [
        ({"within": "20%", "devices": "type=gpu"}, 0),
        ({"within": "20%", "devices": "type=cpu"}, 1),
        ({"within": "20%", "devices": ["type=gpu", "name~T4 or name~H100"]}, 0),
        ({"within": "20%", "devices": "max_work_group_size<1000"}, 1),
        ({"within": "20%", "devices": "probe_kernel"}, 1),
        (["20%", {"within": 1, "devices": "name~H100"}], 1),
        (["20%", {"within": 1, "devices": "name~T4"}], 0),
    ],
)
def test_a_tolerance_for_some_devices(tmp_path, tolerance, code):
    policy = "--policy", save(
        tmp_path, validated({"tolerances": {"max_work_group_size": tolerance}}, "policy")
    )
    hosts = healthy(4)
    properties(hosts[0])["max_work_group_size"] = 900
    diff(tmp_path, hosts[1], hosts[0], *policy, code=code)
    fleet(hosts, *policy, code=code)


@pytest.mark.parametrize(
    "tolerance, message",
    [
        ("{devices: type=cpu}", "within"),
        ("{within: 5%, device: H100}", "did you mean 'devices'"),
        ("{within: 5%, devices: platform.version>=3}", "the device's own properties"),
        ("[{within: 5%, devices: type=cpu}, 1%]", "must come first"),
        ("[]", "from 1 to 100"),
    ],
)
def test_bad_tolerances(tmp_path, tolerance, message):
    policy = save(tmp_path, f"tolerances:\n  global_mem_size: {tolerance}\n", "p.yaml")
    error = run("check", "--policy", policy, code=2).err
    assert "p.yaml:2:" in error and message in error
