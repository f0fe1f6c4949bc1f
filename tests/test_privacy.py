"""What must stay out of a report that gets committed or pasted in public."""

import pytest
from support import mock
from support.program import ALL_DRIVERS, run, validated
from support.reports import devices, properties, save
from support.unshared import run_unshared


def anonymous_on(host, env, *options):
    return run_unshared(f"hostname {host}", "--anonymous", *options, env=env)


@pytest.mark.parametrize("prefix", "OPENCL OCL_ICD POCL RUSTICL CL_CONFIG OCLGRIND".split())
def test_a_variable_that_nobody_reads_is_not_recorded(tmp_path, prefix):
    env = mock.install(tmp_path) | {f"{prefix}_DB_PWD": "s3cret", "OPENCL_VERSION": "3"}
    assert set(run(env=env).json["host"]["environment"]) == {"OCL_ICD_VENDORS", "OPENCL_VERSION"}


@pytest.mark.parametrize(
    "given, kept",
    [
        ("tcp://me:s3cret@far:7000/0", "tcp://(removed)@far:7000/0"),
        ("-I https://me:s3/cr@t@far/x -w", "-I https://(removed)@far/x -w"),
        ("https://s3cret@far", "https://(removed)@far"),
        ("me:s3cret@far:7000", "(removed)@far:7000"),
        ("https://far/?a=1&api_key=s3cret&b=2", "https://far/?a=1&api_key=(removed)&b=2"),
        ("https://far/@scope/x", "https://far/@scope/x"),
        ("/opt/pocl@3.1/lib:/opt/b@2", "/opt/pocl@3.1/lib:/opt/b@2"),
    ],
)
def test_no_report_has_the_password_of_a_url(tmp_path, given, kept):
    env = mock.install(tmp_path) | {"POCL_REMOTE0_PARAMETERS": given}
    assert run(env=env).json["host"]["environment"]["POCL_REMOTE0_PARAMETERS"] == kept


def test_nor_has_a_label_a_name_or_a_detail(tmp_path):
    url = "https://me:s3cret@far/x"
    env = mock.install(tmp_path, device={mock.NAME: f"Remote {url}\0".encode()})
    save(tmp_path, f"{url}\n", "other.icd")
    result = run("--label", f"ci={url}", env=env)
    assert result.out.count("@far/x") == 4 and "s3cret" not in result.out + result.err


def test_names_and_homes_go_from_every_string(tmp_path):
    home = tmp_path / "volume7"
    home.mkdir()
    (tmp_path / "link").symlink_to(home)
    answers = {mock.NAME: b"H100 on zaphod\0", 0x102D: b"1.0 (mallory@zaphod.corp.example)\0"}
    env = mock.install(home, "mock", "clBuildProgram error", device=answers) | {
        "HOME": str(tmp_path / "link"),
        "USER": "mallory",
        "POCL_CACHE_DIR": "/scratch/pocl-mallory2/ZAPHOD_cache",
        "POCL_REMOTE0_PARAMETERS": "trillian:7000/0",
    }
    save(home, "/srv/mallory/libgone.so\n", "zaphod.icd")
    run_unshared("hostname zaphod.corp.example", "--deep", "-o", tmp_path / "live", env=env)
    result = anonymous_on("zaphod.corp.example", env, "--deep")
    for secret in "mallory", "zaphod", "corp.", "volume7", "trillian", "someone":
        assert secret in (tmp_path / "live").read_text() and secret not in result.out.lower()
    assert properties(validated(result.json))["name"] == "H100 on (host)"
    run("diff", save(tmp_path, result.out), tmp_path / "live")


@pytest.mark.parametrize(
    "user, host", [("gpu", "nvidia"), ("pocl", "debian"), ("cpu", "mesa"), ("mali", "h100")]
)
def test_ordinary_words_stay(tmp_path, user, host):
    mock.install(tmp_path, "nvidia")
    for drivers in ALL_DRIVERS, {"OCL_ICD_VENDORS": str(tmp_path)}:
        env = drivers | {"USER": user, "RUSTICL_DEVICE_TYPE": "gpu"}
        baseline, live = anonymous_on(host, env).json, run(env=env).json
        assert baseline["drivers"] == live["drivers"]
        assert baseline["host"]["environment"] == live["host"]["environment"]
        assert [properties(baseline, i)["name"] for i in range(len(devices(live)))] == [
            device["properties"]["name"] for device in devices(live)
        ]
        run("diff", save(tmp_path, baseline), "--fail-on", "change", env=env)


def test_an_ordinary_word_goes_where_it_stands_for_someone(tmp_path):
    env = mock.install(tmp_path) | {
        "USER": "gpu",
        "POCL_EXTRA_BUILD_FLAGS": "/scratch/gpu/nvidia gpu@nvidia nvidia:7000 /usr/lib/nvidia gpu",
    }
    assert anonymous_on("nvidia", env).json["host"]["environment"]["POCL_EXTRA_BUILD_FLAGS"] == (
        "/scratch/(user)/(host) (user)@(host) (host):7000 /usr/lib/nvidia gpu"
    )
