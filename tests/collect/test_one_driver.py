"""--driver."""

import pytest
from support import machines, mock
from support.program import VENDORS, run, validated
from support.reports import diff, found, save


@pytest.fixture
def env(tmp_path):
    mock.install(tmp_path, "acme", "load crash")
    mock.install(tmp_path, "vendor-cpu", device={mock.NAME: b"Other\0", mock.UUID: b"\7" * 16})
    return mock.install(tmp_path, "vendor")


def platforms(report):
    return [platform["properties"]["name"] for platform in validated(report)["platforms"]]


@pytest.mark.parametrize(
    "name, chosen",
    [
        ("vendor", "vendor"),
        ("CPU", "vendor-cpu"),
        ("libvendor.so", "vendor"),
        ("./vendor-cpu.icd", "vendor-cpu"),
    ],
)
def test_only_that_driver_is_loaded(tmp_path, env, name, chosen):
    report = run("--driver", name, env=env, cwd=tmp_path).json
    assert platforms(report) == [chosen] and len(report["drivers"]) == 1
    assert report["loader"]["only_driver"] == str(tmp_path / f"lib{chosen}.so")


@pytest.mark.parametrize("command", ["check", "doctor", "show", "export -f csv"])
def test_every_command_that_collects_takes_it(env, command):
    run(*command.split(), env=env, code=(1, 3))
    run(*command.split(), "--driver", "vendor", env=env)


@pytest.mark.parametrize(
    "name, message",
    [
        ("nvidia", "registered are: acme (libacme.so), vendor-cpu (libvendor-cpu.so), vendor ("),
        ("build/libnew.so", "is not the path of a file; registered are: acme"),
        ("vend", "fits several drivers: vendor-cpu (libvendor-cpu.so), vendor (libvendor.so)"),
    ],
)
def test_a_name_must_fit_one(env, name, message):
    result = run("--driver", name, env=env, code=2)
    assert message in result.err and result.out == ""


def test_a_library_that_was_just_built(tmp_path, env):
    (tmp_path / "acme.icd").unlink()
    baseline = save(tmp_path, run(env=env).out)
    (tmp_path / "build").mkdir()
    smaller = {mock.COMPUTE_UNITS: mock.u32(8)}
    mock.install(tmp_path / "build", "dev", device=smaller, platform={0x0902: b"vendor\0"})
    built = run("--driver", "build/libdev.so", env=env, cwd=tmp_path).json
    result = diff(tmp_path, baseline, built, code=1)
    assert found(result) == [("limit-reduced", "max_compute_units")]
    assert [(gap["kind"], gap["items"]) for gap in result["gaps"]] == [
        ("drivers-left-out", ["vendor-cpu"])
    ]
    diff(tmp_path, baseline, built, "--update", code=3)

    mock.install(tmp_path / "build", "dev", count=0, platform={0x0902: b"vendor\0"})
    empty = run("--driver", "build/libdev.so", env=env, cwd=tmp_path).json
    assert found(diff(tmp_path, baseline, empty, code=1)) == [("device-lost", None)]
    save(tmp_path, "not a library", "build/libdev.so")
    broken = run("--driver", "build/libdev.so", cwd=tmp_path, code=3).json
    assert diff(tmp_path, baseline, broken, code=3)["gaps"][0]["kind"] == "no-common-driver"


def test_no_command_takes_one_driver_for_the_whole_machine(tmp_path, env):
    (tmp_path / "acme.icd").unlink()
    whole, one = (save(tmp_path, run(*o, env=env).out) for o in ([], ["--driver", "vendor"]))
    for sides in (whole, one), (one, whole):
        text = run("compare", *sides).out
        assert "(worse)" not in text and "(better)" not in text and "--driver leaves out" in text
        assert "with the same --driver" in run("diff", *sides, "--update", code=3).out
    for command in "check", "fleet":
        assert "--driver leaves out: every other driver" in run(command, one).out


def test_the_cards_of_other_drivers_raise_no_alarm(tmp_path):
    cpu = {mock.TYPE: mock.u64(2)}
    env, root = mock.install(tmp_path, device=cpu), machines.unpack("nvidia-h200", tmp_path)
    command = ["doctor", "--sysroot", root, "--fail-on", "warning", "--all"]
    run(*command, env=env, code=1)
    assert "was asked" in run(*command, "--driver", "mock", env=env).out


@pytest.mark.slow
def test_real_drivers_by_name_and_by_file():
    for name in "pocl", f"{VENDORS}/pocl.icd":
        report = run("--driver", name, env={"LP_CL": "1"}).json
        assert platforms(report) == ["Portable Computing Language"]
