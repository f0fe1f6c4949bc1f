"""What must stay out of a report that gets committed or pasted in public."""

import hashlib
import json
import re
from pathlib import Path

import pytest
from support import mock
from support.cards import with_cards
from support.inventories import MACHINE_ID
from support.program import ALL_DRIVERS, FROZEN, RECORDINGS, SANITIZED, run, validated
from support.reports import devices, diff, found, properties, recorded, save
from support.unshared import run_unshared


def anonymous_on(host, env, *options):
    return run_unshared(f"hostname {host}", "--anonymous", *options, env=env)


@pytest.mark.parametrize("prefix", "OPENCL OCL_ICD POCL RUSTICL CL_CONFIG OCLGRIND".split())
def test_a_variable_that_nobody_reads_is_not_recorded(tmp_path, prefix):
    env = mock.install(tmp_path) | {f"{prefix}_DB_PWD": "s3cret", "OPENCL_VERSION": "3"}
    assert set(run(env=env).json["host"]["environment"]) == {"OCL_ICD_VENDORS", "OPENCL_VERSION"}


def digest(text):
    return f"(digest {hashlib.sha256(f'clreport value {text}'.encode()).hexdigest()[:16]})"


HARMLESS = {
    "POCL_MEMORY_LIMIT": "2",
    "HSA_OVERRIDE_GFX_VERSION": "10.3.0",
    "CL_CONFIG_CPU_FORCE_MAX_MEM_ALLOC_SIZE": "16GB",
    "CL_CONFIG_USE_VECTORIZER": "False",
    "ZE_AFFINITY_MASK": "0.1,1",
    "POCL_DEVICES": "pthread cuda",
    "POCL_LLVM_CPU_NAME": "skylake-avx512",
    "RUSTICL_ENABLE": "radeonsi:0,iris",
    "CUDA_DEVICE_ORDER": "PCI_BUS_ID",
    "CUDA_VISIBLE_DEVICES": "GPU-5a1e0000-1111-2222-3333-000000000200,-1",
    "ROCR_VISIBLE_DEVICES": "NoDevFiles",
    "OCLGRIND_BUILD_OPTIONS": "",
    "POCL_CACHE_DIR": "/home/Jane Doe/pocl@3.1",
}
DOUBTFUL = {
    "POCL_EXTRA_BUILD_FLAGS": "-DAPI_TOKEN=tok_XYZ",
    "OCLGRIND_BUILD_OPTIONS": "123456",
    "CLVK_CLSPV_OPTIONS": "-I /opt/x",
    "POCL_REMOTE0_PARAMETERS": "me:s3cret@far:7000/0",
    "POCL_MEMORY_LIMIT": "hunter2",
    "RUSTICL_ENABLE": "tok_XYZ",
    "POCL_DEVICES": "0123456789abcdef0123456789abcdef",
    "CLVK_CONFIG_FILE": "https://far/?s=s3cret",
}


def test_a_variable_is_recorded_only_in_a_harmless_form(tmp_path):
    env = mock.install(tmp_path)
    assert run(env=env | HARMLESS).json["host"]["environment"] == env | HARMLESS
    for options in [], ["--anonymous"]:
        found = validated(run(*options, env=env | DOUBTFUL).json)["host"]["environment"]
        assert {name: found[name] for name in DOUBTFUL} == {
            name: digest(value) for name, value in DOUBTFUL.items()
        }


def test_a_digest_is_sha_256_at_every_length(tmp_path):
    values = {f"POCL_REMOTE{size}_PARAMETERS": "é" + "x" * size for size in range(140)}
    found = run(env=mock.install(tmp_path) | values).json["host"]["environment"]
    assert [found[name] for name in values] == [digest(value) for value in values.values()]


def changed_variables(tmp_path, old, env):
    result = run("diff", save(tmp_path, old), "-f", "json", env=env).json
    return [change["name"] for change in result["context"]]


@pytest.mark.parametrize(
    "stored, changes",
    [
        (digest("-DA=1"), False),
        (digest("-DA=2"), True),
        ("-DA=1", False),
        ("-DA=2", True),
        ("-DA=(removed)", False),
    ],
)
def test_a_digest_shows_a_change_and_is_none_itself(tmp_path, stored, changes):
    env = mock.install(tmp_path) | {"POCL_EXTRA_BUILD_FLAGS": "-DA=1"}
    old = run(env=env).json
    old["host"]["environment"]["POCL_EXTRA_BUILD_FLAGS"] = stored
    assert changed_variables(tmp_path, old, env) == ["POCL_EXTRA_BUILD_FLAGS"] * changes


def test_an_anonymous_baseline_of_0_2_0_shows_no_changed_path(tmp_path):
    (tmp_path / "drivers").mkdir()
    env = mock.install(tmp_path / "drivers")
    env |= {"HOME": str(tmp_path), "POCL_CACHE_DIR": f"{tmp_path}/cache"}
    plain = run(env=env).out
    old = json.loads(plain.replace(str(tmp_path), "~")) | {"schema_version": "1.1"}
    del old["host"]["name"]
    assert changed_variables(tmp_path, old, env) == []
    result = run("diff", save(tmp_path, old), save(tmp_path, plain), "-f", "json").json
    assert result["context"] == []
    assert changed_variables(tmp_path, old, env | {"LP_CL": "1"}) == ["LP_CL"]


def test_a_requirement_on_a_digest_is_unknown(tmp_path):
    report = recorded()
    report["host"]["environment"] = {"POCL_EXTRA_BUILD_FLAGS": digest("-w")}
    ban = "host.environment.POCL_EXTRA_BUILD_FLAGS!~-w"
    assert "found unknown" in run("check", save(tmp_path, report), "--require", ban, code=1).out


@pytest.mark.parametrize(
    "path",
    [
        "/mnt/c/Users/Jane Doe/cache",
        "/mnt/c/Users/Jane Doe",
        "/scratch/jdoecache",
        "/home/LAB/doe",
        "/Users/O'Brien, Jane Doe (work)/x",
        r"C:\Users\Jane Doe\AppData",
        r"\\files\home\jdoe",
        "~jdoe/cache",
    ],
)
def test_no_folder_names_a_person_in_an_anonymous_report(tmp_path, path):
    says = f"cannot open '{path}': no\ncc -I{path}/x.h:3: bad\nusing {path}"
    env = mock.install(tmp_path, "mock", "load say")
    env |= {"CLVK_CACHE_DIR": path, "OPENCL_LAYERS": f"{path}/layer.so", "MOCK_DRIVER_SAYS": says}
    report = run("--anonymous", env=env)
    assert "doe" in run(env=env).out.lower() and "doe" not in report.out.lower()
    assert report.json["host"]["environment"]["CLVK_CACHE_DIR"] == digest(path)
    assert report.json["drivers"][0]["messages"][1].endswith(")/x.h:3: bad")


def test_the_system_s_folders_stay(tmp_path):
    says = r"/usr/lib/a/b.so.1 and C:\Windows\System32\c.dll fail at 3 GB/s, see ./d/e.cl"
    env = mock.install(tmp_path, "mock", "load say")
    env |= {"OPENCL_LAYER_PATH": "/etc/OpenCL/layers", "MOCK_DRIVER_SAYS": says}
    report = run("--anonymous", env=env).json
    assert report["drivers"][0]["messages"] == [says]
    assert report["host"]["environment"]["OPENCL_LAYER_PATH"] == "/etc/OpenCL/layers"


def test_the_live_side_is_as_anonymous_as_its_baseline(tmp_path):
    env = mock.install(tmp_path) | {"POCL_CACHE_DIR": "/home/jdoe/cache"}
    baseline, saved = tmp_path / "baseline.json", tmp_path / "saved.json"
    host = run(env=env).json["host"]["name"]
    run("--anonymous", "-o", baseline, env=env)
    mock.install(tmp_path, device={mock.MAX_ALLOC: mock.u64(2**30)})
    text = run("diff", baseline, "--save", saved, env=env, code=1).out
    assert "POCL_CACHE_DIR" not in text and "jdoe" not in text + saved.read_text()
    kept = json.loads(saved.read_text())
    assert "collected_at" in kept and not {"name", "machine_key"} & set(kept["host"])
    policy = save(tmp_path, {"accept": [{"host": host, "reason": "known"}]})
    run("diff", baseline, "--policy", policy, env=env)
    assert "anonymous" in run("diff", baseline, "--machine-id", env=env, code=2).err


def test_the_machine_id_is_recorded_only_on_request(tmp_path):
    key = hashlib.sha256(f"clreport machine {MACHINE_ID}".encode()).hexdigest()[:32]
    save(tmp_path, MACHINE_ID + "\n", "root/etc/machine-id")
    env, root = mock.install(tmp_path), ("--sysroot", tmp_path / "root")
    for command in [], ["show", "--all"], ["export", "-f", "sql"], ["export", "-f", "prometheus"]:
        assert MACHINE_ID not in run(*command, *root, env=env).out
    assert validated(run(*root, env=env).json)["host"]["machine_key"] == key
    host = run(*root, "--machine-id", env=env).json["host"]
    assert (host["machine_id"], host["machine_key"]) == (MACHINE_ID, key)
    assert MACHINE_ID in run("export", "-f", "csv", *root, "--machine-id", env=env).out
    assert key not in run(*root, "--anonymous", env=env).out
    run("--machine-id", "--anonymous", env=env, code=2)


def test_a_stored_report_gets_its_key_and_keeps_its_id_in_a_database(tmp_path):
    report = json.loads((FROZEN[1] / "h100.json").read_text())
    report["host"]["machine_id"] = MACHINE_ID
    path = save(tmp_path, report, "mid.json")
    key = hashlib.sha256(f"clreport machine {MACHINE_ID}".encode()).hexdigest()[:32]
    assert validated(run("convert", path).json)["host"]["machine_key"] == key
    id_from_0_2_0 = "a1dfc587ffb440511a2a680f11fe090b"
    assert id_from_0_2_0 in run("export", path, "-f", "sql").out


@pytest.mark.parametrize(
    "given, kept",
    [
        ("tcp://me:s3cret@far:7000/0", "tcp://(removed)@far:7000/0"),
        ("-I https://me:s3/cr@t@far/x -w", "-I https://(removed)@far/x -w"),
        ("https://s3cret@far", "https://(removed)@far"),
        ("https://far/?a=1&api_key=s3cret&b=2", "https://far/?a=1&api_key=(removed)&b=2"),
        ("https://far/@scope/x", "https://far/@scope/x"),
    ],
)
def test_no_label_has_the_password_of_a_url(tmp_path, given, kept):
    report = run("--label", f"ci={given}", env=mock.install(tmp_path)).json
    assert report["host"]["labels"] == {"ci": kept}


def test_nor_has_a_name_or_a_detail(tmp_path):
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
    }
    save(home, "/srv/mallory/libgone.so\n", "zaphod.icd")
    run_unshared("hostname zaphod.corp.example", "--deep", "-o", tmp_path / "live", env=env)
    result = anonymous_on("zaphod.corp.example", env, "--deep")
    for secret in "mallory", "zaphod", "corp.", "volume7", "someone":
        assert secret in (tmp_path / "live").read_text() and secret not in result.out.lower()
    assert properties(validated(result.json))["name"] == "H100 on (host)"
    run("diff", save(tmp_path, result.out), tmp_path / "live")


@pytest.mark.slow
@pytest.mark.parametrize(
    "user, host", [("gpu", "nvidia"), ("pocl", "debian"), ("cpu", "mesa"), ("mali", "h100")]
)
def test_ordinary_words_stay(tmp_path, user, host):
    mock.install(tmp_path, "nvidia")
    for drivers in ALL_DRIVERS, {"OCL_ICD_VENDORS": str(tmp_path)}:
        env = drivers | {"USER": user, "RUSTICL_DEVICE_TYPE": "gpu"}
        baseline, live = anonymous_on(host, env).json, run(env=env).json
        if drivers is ALL_DRIVERS and not SANITIZED:  # all their folders are the system's
            assert baseline["drivers"] == live["drivers"]
            assert baseline["host"]["environment"] == live["host"]["environment"]
        assert [Path(driver["library"]).name for driver in baseline["drivers"]] == [
            Path(driver["library"]).name for driver in live["drivers"]
        ]
        assert [properties(baseline, i)["name"] for i in range(len(devices(live)))] == [
            device["properties"]["name"] for device in devices(live)
        ]
        run("diff", save(tmp_path, baseline), "--fail-on", "change", env=env)


def test_an_ordinary_word_goes_where_it_stands_for_someone(tmp_path):
    env = mock.install(tmp_path, "mock", "load say") | {
        "USER": "gpu",
        "MOCK_DRIVER_SAYS": "gpu@nvidia nvidia:7000 /usr/lib/nvidia gpu",
    }
    assert anonymous_on("nvidia", env).json["drivers"][0]["messages"] == [
        "(user)@(host) (host):7000 /usr/lib/nvidia gpu"
    ]


@pytest.mark.parametrize(
    "path", ["/opt/rocm-jdoe/cache", "/usr/share/../../home/jdoe", "/usr/libjdoe", "jdoe.soares"]
)
def test_a_path_that_only_looks_like_the_system_s(tmp_path, path):
    env = mock.install(tmp_path) | {"CLVK_CACHE_DIR": path}
    assert "jdoe" not in run("--anonymous", env=env).out


def test_relative_paths_that_may_name_someone(tmp_path):
    save(tmp_path, "kernel void k() {}", "Jane Doe/k.cl")
    vendors = save(tmp_path, "", "work/of/jdoe/empty").parent
    mock.install(vendors)
    options = {"env": {"OCL_ICD_VENDORS": "of/jdoe"}, "cwd": tmp_path / "work"}
    kernel = "--kernel", "../Jane Doe/k.cl"
    baseline = run("--anonymous", *kernel, **options)
    assert devices(baseline.json) and "jdoe" not in baseline.out and "Jane" not in baseline.out
    path = save(tmp_path, baseline.out)
    assert "Likely" not in run("diff", path, *kernel, "--fail-on", "change", **options).out


def test_convert_makes_someone_else_s_report_fit_to_publish(tmp_path):
    report = with_cards(host="jdoe-workstation")
    uuid = properties(report)["uuid"]
    report["schema_version"] = "1.9"
    report["host"].update(machine_id="0123456789abcdef0123456789abcdef", asset_tag="SECRET-1")
    report["host"]["environment"] = {
        "POCL_EXTRA_BUILD_FLAGS": "-DTOKEN=SECRET-2",
        "POCL_LATER": "SECRET-3",
        "CUDA_VISIBLE_DEVICES": f"GPU-{uuid}",
        "POCL_MEMORY_LIMIT": "2",
    }
    report["drivers"][0]["path"] = "/home/mwalther/build/libnvidia-opencl.so.1"
    report["drivers"][0]["messages"] = ["mwalther may not open https://a:SECRET-4@example.org"]
    report["owner"] = report["cards"][0]["properties"]["tag"] = "SECRET-5"
    properties(report)["serial_later"] = devices(report)[0]["note"] = "SECRET-6"
    size = {"value": 0, "unit": "bytes", "gib": 0, "by": "SECRET-7"}
    report["host"].update(memory=size, limits={"memlock": size})
    path = save(tmp_path, report)
    text = run("convert", path, "--anonymous").out
    assert not re.search(f"SECRET|jdoe|mwalther|0123456789abcdef|{uuid}", text)
    assert validated(json.loads(text))["host"]["environment"]["POCL_MEMORY_LIMIT"] == "2"
    assert run("convert", "-", "--anonymous", stdin=text).out == text
    assert found(diff(tmp_path, path, save(tmp_path, text), code=0)) == []
    assert "would be lost" in run("convert", path, "--anonymous", "-o", path, code=2).err


def test_convert_makes_a_pasted_dump_fit_to_publish():
    dump = (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()
    paste = (
        f"mwalther@labpc7:~/thesis$ clinfo\nwarning: labpc7 cannot read /home/mwalther/x\n{dump}"
    )
    uuid = properties(run("convert", "-", stdin=paste).json)["uuid"]
    text = run("convert", "-", "--anonymous", "--host", "user-1", stdin=paste).out
    assert not re.search(f"mwalther|labpc7|thesis|{uuid}", text) and '"user-1"' in text
