"""--kernel: the user's own OpenCL C, built on every device."""

import json
import os
import re
import shutil

import pytest
from support import mock
from support.fleets import copies, fleet, outliers
from support.program import DRIVERS, run, under_caps, validated
from support.reports import HOSTILE, devices, diff, found, save

SOURCES = {
    "blur.cl": """kernel void blur(global float *x)
{
    local float tile[64];
    tile[get_local_id(0)] = x[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    x[get_global_id(0)] = tile[63 - get_local_id(0)];
#ifdef BREAK
    no_such_name;
#endif
}
#ifndef WITHOUT_CLEAR
kernel void clear(global float *x) { x[0] = 0; }
#endif
""",
    "doubles.cl": """#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void scale(global double *x) { x[0] *= 2.5; }
""",
    "fragile.cl": "kernel void fragile(global int *x) { x[0] = 1; }\n",
    "last.cl": "kernel void last(global int *x) { x[0] = 1; }\n",
}
POCL = DRIVERS["pocl"]


@pytest.fixture(autouse=True)
def sources(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in SOURCES.items():
        save(tmp_path, text, name)


def given(*files):
    return [word for file in files for word in ("--kernel", file)]


def built(env, *files, options=()):
    return validated(run(*given(*files), *options, env=env).json)


def builds(report, index=0):
    return devices(report)[index]["deep"]["properties"]["user_kernels"]


def statuses(report, index=0):
    return [build["status"] for build in builds(report, index)]


@pytest.mark.slow
@pytest.mark.parametrize("driver", DRIVERS)
def test_real_compilers(driver):
    report = built(DRIVERS[driver], "blur.cl")
    (build,) = builds(report)
    assert (build["file"], build["status"]) == ("blur.cl", "passed")
    assert [kernel["name"] for kernel in build["kernels"]] == ["blur", "clear"]
    assert build["kernels"][0]["kernel_work_group_size"] >= 32
    # Clover counts only the arguments.
    assert driver == "clover" or build["kernels"][0]["kernel_local_mem_size"]["value"] >= 256
    assert (
        run(
            "convert", "-", stdin=run("convert", "-", "-f", "yaml", stdin=json.dumps(report)).out
        ).json
        == report
    )


@pytest.mark.slow
def test_a_kernel_that_breaks_while_the_probe_passes(tmp_path):
    old = built(POCL, "blur.cl", "last.cl")
    broken = POCL | {"POCL_EXTRA_BUILD_FLAGS": "-DBREAK"}
    new = built(broken, "blur.cl", "last.cl")
    assert devices(new)[0]["deep"]["properties"]["probe_kernel"]["status"] == "passed"
    result = diff(tmp_path, old, new, code=1)
    assert found(result) == [("kernel-failed", "blur.cl")]
    finding = result["findings"][0]
    assert finding["message"] == "blur.cl no longer builds"
    assert finding["cause"].endswith("use of undeclared identifier 'no_such_name'")
    assert found(diff(tmp_path, new, old, code=0), "improvement") == [("probe-passed", "blur.cl")]
    for command in ["check"], ["check", "--require", "type=cpu"], ["doctor"]:
        assert "no_such_name" in run(*command, "--kernel", "blur.cl", env=broken, code=1).out
        run(*command, "--kernel", "last.cl", env=broken)


@pytest.mark.slow
def test_doubles_from_clover_to_rusticl(tmp_path):
    old, new = (built(DRIVERS[name], "doubles.cl", "last.cl") for name in ("clover", "rusticl"))
    (finding,) = [
        each
        for each in diff(tmp_path, old, new, code=1)["findings"]
        if each["rule"] == "kernel-failed"
    ]
    assert (finding["severity"], finding["item"]) == ("regression", "doubles.cl")
    assert "requires cl_khr_fp64" in finding["cause"]


@pytest.mark.slow
def test_a_change_of_source_or_options_is_reported(tmp_path):
    old = built(POCL, "blur.cl")
    by_options = built(POCL, "blur.cl", options=["--build-options", "-DBREAK -cl-mad-enable"])
    save(tmp_path, "#define BREAK\n" + SOURCES["blur.cl"], "blur.cl")
    for new in by_options, built(POCL, "blur.cl"):
        assert (
            diff(tmp_path, old, new, code=1)["findings"][0]["message"]
            == "blur.cl no longer builds; its source or options changed too"
        )


@pytest.mark.slow
def test_a_kernel_that_disappears_without_an_error(tmp_path):
    old = built(POCL, "blur.cl")
    by_driver = built(POCL | {"POCL_EXTRA_BUILD_FLAGS": "-DWITHOUT_CLEAR"}, "blur.cl")
    assert found(diff(tmp_path, old, by_driver, code=1)) == [("kernel-failed", "blur.cl:clear")]
    by_author = built(POCL, "blur.cl", options=["--build-options", "-DWITHOUT_CLEAR"])
    assert found(diff(tmp_path, old, by_author, code=0)) == []


@pytest.mark.slow
def test_the_first_error_is_kept_behind_many_warnings(tmp_path):
    warnings = "".join(f"kernel void k{n}() {{ int error = 1.5; }}\n" for n in range(40))
    save(tmp_path, warnings + "kernel void last() { the_culprit; }\n", "long.cl")
    result = run("check", "--kernel", "long.cl", "-f", "json", env=DRIVERS["oclgrind"], code=1).json
    assert "undeclared identifier 'the_culprit'" in result["problems"][0]["cause"]
    log = builds(built(DRIVERS["oclgrind"], "long.cl"))[0]["log"]
    assert "warning" in log.splitlines()[0] and log.splitlines()[-2] == "[...]" and len(log) < 2100


def test_a_lower_work_group_limit_fails_and_more_private_memory_warns(tmp_path):
    old, new = (
        built(mock.install(tmp_path, "mock", *faults), "last.cl")
        for faults in ([], ["registers spill"])
    )
    assert [
        (each["severity"], each["message"]) for each in diff(tmp_path, old, new, code=1)["findings"]
    ] == [
        ("regression", "kernel_work_group_size of last.cl:last fell from 1024 to 512"),
        ("warning", "kernel_private_mem_size of last.cl:last rose from 0 bytes to 96 bytes"),
    ]


@pytest.mark.parametrize("fault", ["registers spill", "fragile error"])
def test_findings_can_be_accepted(tmp_path, fault):
    old, new = (
        save(tmp_path, built(mock.install(tmp_path, "mock", *faults), "fragile.cl"))
        for faults in ([], [fault])
    )
    policy = run(
        "diff", old, new, "-f", "policy", "--reason", "known", "--fail-on", "change", code=1
    ).out
    assert "Unused" not in run("diff", old, new, "--policy", save(tmp_path, policy)).out


@pytest.mark.parametrize(
    "fault, message",
    [
        ("crash", "SIGSEGV"),
        ("exit", "exit"),
        pytest.param("hang", "timed out after 3 s", marks=pytest.mark.slow),
    ],
)
def test_a_compiler_crash_fails_only_that_file(tmp_path, fault, message):
    env = mock.install(tmp_path, "mock", f"fragile {fault} 0", count=2)
    report = built(env, "blur.cl", "fragile.cl", "last.cl", options=["--timeout", 3])
    assert (
        statuses(report, 0) == ["passed", "failed", "passed"]
        and statuses(report, 1) == ["passed"] * 3
    )
    assert builds(report)[1]["step"] == "clBuildProgram" and message in builds(report)[1]["message"]
    assert report["drivers"][0]["status"] == "ok"


@pytest.mark.slow
def test_what_a_real_compiler_prints_as_it_dies_is_the_log(tmp_path):
    save(tmp_path, "#pragma clang __debug llvm_fatal_error\n", "fatal.cl")
    report = built(POCL, "blur.cl", "fatal.cl", "last.cl")
    assert statuses(report) == ["passed", "failed", "passed"]
    assert "LLVM ERROR" in builds(report)[1]["log"]


def test_nothing_is_built_where_the_smallest_kernel_fails(tmp_path):
    old = built(mock.install(tmp_path), "blur.cl", "last.cl")
    new = built(mock.install(tmp_path, "mock", "clBuildProgram error"), "blur.cl", "last.cl")
    assert statuses(new) == ["skipped"] * 2
    assert found(diff(tmp_path, old, new, code=1)) == [("probe-failed", "probe_kernel")]


def test_nothing_of_the_user_s_is_run(tmp_path):
    assert statuses(built(mock.install(tmp_path, "mock", "last crash"), "last.cl")) == ["passed"]


def test_a_file_that_is_left_out_or_new(tmp_path):
    env = mock.install(tmp_path, "mock", "fragile error")
    result = diff(
        tmp_path, built(env, "blur.cl", "last.cl"), built(env, "fragile.cl", "./last.cl"), code=0
    )
    assert sorted(each["message"] for each in result["findings"]) == [
        "blur.cl did not run here; collect with --kernel, or a policy that names the same files",
        "fragile.cl does not build",
    ]


def test_fleet_finds_the_host_that_cannot_build(tmp_path):
    hosts = copies(built(mock.install(tmp_path), "fragile.cl"), 4)
    assert outliers(fleet(hosts, code=0)) == {}
    devices(hosts[1])[0]["deep"] = devices(
        built(mock.install(tmp_path, "mock", "fragile error"), "fragile.cl")
    )[0]["deep"]
    assert outliers(fleet(hosts, code=1)) == {hosts[1]["host"]["name"]: ["kernel-failed"]}


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_as_windows_saves_it_is_the_same_source(tmp_path, encoding):
    text = "/* größer */\n" + SOURCES["last.cl"]
    save(tmp_path, text, "last.cl")
    env = mock.install(tmp_path)
    clean = builds(built(env, "last.cl"))
    save(tmp_path, text.replace("\n", "\r\n").encode(encoding), "last.cl")
    assert builds(built(env, "last.cl")) == clean


@pytest.mark.parametrize(
    "arguments, message",
    [
        (given("last.cl", "none.cl"), "none.cl: "),
        (given("."), "empty.cl: it is empty"),
        (given("none/*.cl"), "no file fits this pattern"),
        ([*given("last.cl"), "empty.cl"], "put the pattern in quotes"),
        (given("fifo.cl"), "fifo.cl: it is a pipe or a device"),
        (given("/dev/zero"), "it is a pipe or a device"),
        (given("empty.cl"), "empty.cl: it is empty"),
        (given("program.spv"), "program.spv"),
        (given(*(f"{n}.cl" for n in range(257))), "at most 256 files"),
        (["--build-options", "-DX"], "goes with --kernel"),
        ([*given("last.cl"), "-o", "last.cl"], "would overwrite the input"),
    ],
)
def test_bad_arguments_are_rejected_before_any_driver_loads(tmp_path, arguments, message):
    save(tmp_path, "\n", "empty.cl")
    os.mkfifo("fifo.cl")
    save(tmp_path, b"\x03\x02\x23\x07\x00\x00\x01\x00\x0e\x00\x06\x00", "program.spv")
    result = run(*arguments, env=mock.install(tmp_path, "mock", "load print"), code=2)
    assert message in result.err and "chatter" not in result.err and result.out == ""


@pytest.mark.slow
def test_private_and_volatile_text_can_be_left_out(tmp_path):
    env = mock.install(tmp_path, "mock", "fragile error") | {"HOME": "/home/someone"}
    assert "someone" in str(builds(built(env, "fragile.cl")))
    assert "someone" not in str(built(env, "fragile.cl", options=["--anonymous"]))
    broken = POCL | {"POCL_EXTRA_BUILD_FLAGS": "-DBREAK"}
    first, second = (built(broken, "blur.cl", options=["--reproducible"]) for _ in range(2))
    assert first == second and statuses(first) == ["failed"]


def test_a_file_s_name_stays_text(tmp_path):
    name = HOSTILE.replace("/", "")
    save(tmp_path, SOURCES["fragile.cl"], name)
    result = run("--kernel", name, env=mock.install(tmp_path, "mock", "fragile error"))
    assert builds(result.json)[0]["file"] == name
    for shown in result.err, run("show", "--all", "-", stdin=result.out).out:
        assert "\x1b" not in shown and "\n::error" not in shown


@pytest.mark.parametrize(
    "faults, answers, cause",
    [
        (["clBuildProgram error"], {}, "mock compiler"),
        ([], {0x1028: mock.u32(0)}, "has no compiler"),
    ],
)
def test_a_file_that_could_not_be_tried_fails_a_check(tmp_path, faults, answers, cause):
    env = mock.install(tmp_path, "mock", *faults, device=answers)
    run("check", "--require", "type=gpu", env=env)
    for command in ["check", "--require", "type=gpu"], ["doctor"]:
        assert cause in run(*command, "--kernel", "last.cl", env=env, code=1).out


@pytest.mark.slow
def test_the_cause_of_a_link_error_names_the_symbol(tmp_path):
    save(tmp_path, "int absent(void);\nkernel void k(global int *x) { *x = absent(); }", "link.cl")
    result = run("check", "--kernel", "link.cl", "-f", "json", env=POCL, code=1).json
    assert "Cannot find symbol absent" in result["problems"][0]["cause"]


def on_mock(folder, files, *faults):
    return built(mock.install(folder, "mock", *faults), *files.split())


def test_fleet_votes_on_each_file(tmp_path):
    reports = [on_mock(tmp_path, "last.cl")] * 3 + [on_mock(tmp_path, "last.cl fragile.cl")] * 2
    reports.append(on_mock(tmp_path, "last.cl fragile.cl", "fragile error"))
    hosts = [report | {"host": {"name": f"h{n}"}} for n, report in enumerate(reports)]
    assert outliers(fleet(hosts, code=1))["h5"] == ["kernel-failed"]


def test_a_rollout_that_broke_a_file_on_most_hosts(tmp_path):
    hosts = copies(on_mock(tmp_path, "fragile.cl", "fragile error"), 5)
    for host in hosts[:2]:
        devices(host)[0].update(deep=devices(on_mock(tmp_path, "fragile.cl"))[0]["deep"])
        devices(host)[0]["properties"]["driver_version"] = "500.1"
    assert outliers(fleet(hosts, code=1)) == {f"h{n}": ["kernel-failed"] for n in (2, 3, 4)}


def test_compare_has_rows_for_files_and_kernels(tmp_path):
    sides = [
        save(tmp_path, on_mock(tmp_path, "fragile.cl last.cl", *faults))
        for faults in ([], ["registers spill", "fragile error"])
    ]
    text = run("compare", *sides).out
    assert re.search("user_kernels: fragile.cl +passed +failed", text)
    assert re.search("kernel_work_group_size: last.cl:last +1024 +512", text)
    validated(run("compare", *sides, "--all", "-f", "json").json, "compare")


BOTH, BROKEN = "fragile.cl last.cl", "fragile error"


@pytest.mark.parametrize(
    "nights, message, lasts",
    [
        (
            [[BOTH], [BOTH, "registers spill"], ["last.cl", "registers spill"]],
            "fragile.cl:fragile fell",
            True,
        ),
        ([[BOTH], [BOTH, "registers spill"], [BOTH]], "fragile.cl:fragile fell", False),
        ([[BOTH], [BOTH, BROKEN], ["last.cl"], ["blur.cl"]], "no longer builds", True),
        ([[BOTH], ["last.cl"], ["blur.cl"], [BOTH, BROKEN]], "no longer builds", True),
        ([[BOTH], [BOTH, BROKEN], ["last.cl"], [BOTH]], "no longer builds", False),
    ],
)
def test_history_follows_each_file(tmp_path, nights, message, lasts):
    for day, night in enumerate(nights, 1):
        report = on_mock(tmp_path, *night) | {"collected_at": f"2026-12-0{day}T00:00:00Z"}
        save(tmp_path, report, f"nights/{day}.json")
    events = run("history", "nights", "-f", "json", code=(0, 1)).json["events"]
    (event,) = [each for each in events if message in each["message"]]
    assert event["severity"] == "regression"
    assert ("still so" in run("history", "nights", code=(0, 1)).out) == lasts


@pytest.mark.slow
def test_a_header_that_breaks_is_seen_whatever_mesa_has_cached(tmp_path):
    cache = tmp_path / "cache"
    cache.mkdir()
    env = DRIVERS["rusticl"] | {
        "MESA_SHADER_CACHE_DIR": str(cache),
        "MESA_SHADER_CACHE_DISABLE": "false",
    }
    save(tmp_path, '#include "a.h"\n' + SOURCES["last.cl"], "last.cl")
    save(tmp_path, "\n", "a.h")
    old = built(env, "last.cl")
    save(tmp_path, "#error broken\n", "a.h")
    (finding,) = diff(tmp_path, old, built(env, "last.cl"), code=1)["findings"]
    assert finding["message"] == "last.cl no longer builds; its source or options changed too"
    assert list(cache.iterdir()) == []


def build_of(folder, file, options=""):
    more = [f"--build-options={options}"] if options else []
    return builds(built(mock.install(folder), file, options=more))[0]


@pytest.mark.parametrize(
    "text, options, header, counts",
    [
        ('#include "a.h"', "", "a.h", True),
        ('#include "a.h"', "", "src/a.h", True),
        ("#include <a.h>", "-Iinc", "inc/a.h", True),
        ("#include <a.h>", '-DX -I "my inc"', "my inc/a.h", True),
        ('#include "lib/outer.h"', "", "lib/inner.h", True),
        (' /* c */ # inc\\\nlude/**/"a.h" // c', "", "a.h", True),
        ('constant char s[] = "/*";\n#include "a.h"', "", "a.h", True),
        ('#define NAME "a.h"\n#include NAME', "", "a.h", True),
        ("#include NAME", '-DNAME="a.h"', "a.h", True),
        ("", "-include a.h", "a.h", True),
        ('// #include "a.h"\n/*\n#include "a.h"\n*/', "", "a.h", False),
        ('#define NAME "a.h"', "", "a.h", False),
        ("#include <a.h>", "", "inc/a.h", False),
    ],
)
def test_included_files_are_in_the_digest(tmp_path, text, options, header, counts):
    save(tmp_path, f"{text}\n{SOURCES['last.cl']}", "src/k.cl")
    save(tmp_path, '#include "inner.h"\n#include "../lib/outer.h"\n', "lib/outer.h")
    digests = []
    for contents in "int a;\n", "int b;\n":
        save(tmp_path, contents, header)
        digests.append(build_of(tmp_path, "src/k.cl", options)["digest"])
    assert (digests[0] != digests[1]) == counts


def test_a_header_s_line_ends_and_a_pipe_do_not_count(tmp_path):
    save(tmp_path, '#include "a.h"\n#include "fifo.h"\n' + SOURCES["last.cl"], "k.cl")
    save(tmp_path, "int a;\n", "a.h")
    first = build_of(tmp_path, "k.cl")
    save(tmp_path, "int a;\r\n".encode("utf-8-sig"), "a.h")
    os.mkfifo("fifo.h")
    assert build_of(tmp_path, "k.cl") == first


def test_a_file_without_includes_keeps_the_digest_of_format_1_1(tmp_path):
    build = build_of(tmp_path, "last.cl", "-DX=1")
    assert build["digest"] == "55865e92dff47406" and "source_digest" not in build


def test_only_a_changed_header_explains_a_lost_kernel(tmp_path):
    save(tmp_path, '#include "a.h"\n' + SOURCES["blur.cl"], "blur.cl")
    save(tmp_path, "int a;\n", "a.h")
    old = on_mock(tmp_path, "blur.cl")
    save(tmp_path, "int b;\n", "a.h")
    new = on_mock(tmp_path, "blur.cl")
    builds(new)[0]["kernels"].pop()
    assert found(diff(tmp_path, old, new, code=0)) == []
    builds(old)[0]["digest"] = builds(old)[0].pop("source_digest")  # as in format 1.1
    assert found(diff(tmp_path, old, new, code=1)) == [("kernel-failed", "blur.cl:clear")]


def refusal(folder, *files):
    env = mock.install(folder, "mock", "load print")
    result = run(*given(*files), env=env, code=2, preexec_fn=under_caps)
    assert "chatter" not in result.err
    return result.err


def test_files_and_headers_have_one_limit(tmp_path):
    files = [f"{n}.cl" for n in range(40)]
    large = save(tmp_path, "// " + "x" * 60_000_000, "large.h")
    for file in files:
        os.link(large, file)
    save(tmp_path, '#include "large.h"\n', "small.cl")
    for chosen in files, [files[0], "small.cl"]:
        assert "together over the limit of 64 MiB" in refusal(tmp_path, *chosen)
    large.write_text("")


def test_the_search_for_headers_has_limits(tmp_path):
    save(tmp_path, '#include "none.h"\n' * 200_000, "many.cl")
    assert "limit of 500000 steps" in refusal(tmp_path, "many.cl")
    for n in range(210):
        save(tmp_path, f'#include "{n + 1}.h"\n', f"{n}.h")
    assert "deeper than the limit of 200" in refusal(tmp_path, "0.h")


def requiring(size):
    return f"__attribute__((reqd_work_group_size({size}))) kernel void k(global int *x) {{}}\n"


@pytest.mark.slow
def test_kernels_that_pocl_builds_and_cannot_launch(tmp_path):
    save(tmp_path, requiring("8192,1,1"), "wide.cl")
    save(tmp_path, requiring("4096,1,1"), "fits.cl")
    save(tmp_path, SOURCES["blur.cl"].replace("[64]", "[16 << 20]"), "greedy.cl")
    files = given("wide.cl", "fits.cl", "greedy.cl")
    problems = run("check", *files, "-f", "json", env=POCL, code=1).json["problems"]
    assert [each["item"] for each in problems] == ["greedy.cl", "wide.cl"]
    assert problems[0]["cause"].startswith("kernel blur needs 67108864 bytes of local memory")
    assert problems[1]["cause"].endswith("8192 x 1 x 1, and max_work_group_size is 4096")


AMD = {
    mock.EXTENSIONS: b"cl_amd_device_attribute_query\0",
    0x1004: mock.u64(256),
    0x4031: mock.u64(1024),
}


@pytest.mark.parametrize(
    "source, device, cause",
    [
        (requiring("32,32,1"), {}, None),
        (requiring("32,32,2"), {}, "32 x 32 x 2, and max_work_group_size is 1024"),
        (requiring("1,1,128"), {}, "max_work_item_sizes allows 64 in dimension 2"),
        (requiring("1024,1,1"), AMD, None),
        (requiring("1024,2,1"), AMD, "max_work_group_size_amd is 1024"),
        ("kernel void k() { local char[102400]; }", {}, None),  # a real H100 launches it
        ("kernel void k() { local char[49152]; }", AMD, None),
        ("kernel void k() { local char[49156]; }", AMD, "local_mem_size is 49152"),
        ("kernel void k() { local char[65536]; }", AMD, "needs 65536 bytes of local memory"),
    ],
)
def test_launch_limits_in_every_command(tmp_path, source, device, cause):
    env = mock.install(tmp_path, device=device)
    save(tmp_path, "kernel void k() {}", "k.cl")
    old = save(tmp_path, built(env, "k.cl"))
    save(tmp_path, source, "k.cl")
    report = built(env, "k.cl")
    assert statuses(report) == ["failed" if cause else "passed"]
    for command in (["check"], ["doctor"], ["diff", old]) if cause else []:
        text = " ".join(run(*command, save(tmp_path, report), code=1).out.split())
        assert "k.cl builds, but cannot be launched" in text
        assert "kernel k " in text and cause in text


def test_too_much_local_memory_in_a_report_of_format_1_1(tmp_path):
    report = built(mock.install(tmp_path, device=AMD), "last.cl")
    builds(report)[0]["kernels"][0]["kernel_local_mem_size"]["value"] = 64 << 20
    assert "cannot be launched" in run("check", save(tmp_path, report), code=1).out


@pytest.mark.slow
@pytest.mark.parametrize(
    "driver, variable",
    [("pocl", None), ("pocl", "POCL_EXTRA_BUILD_FLAGS"), ("oclgrind", "OCLGRIND_BUILD_OPTIONS")],
)
def test_a_secret_that_a_compiler_echoes_is_in_no_log(tmp_path, driver, variable):
    flags = "-DAPI_TOKEN=tok_XYZ -D KEY=9zq7w-hunter2 -DREAL=float"
    save(tmp_path, "kernel void k(global REAL *x) { *x = API_TOKEN; *x = KEY; no_name; }", "k.cl")
    report = (
        built(DRIVERS[driver] | {variable: flags}, "k.cl")
        if variable
        else built(DRIVERS[driver], "k.cl", options=["--build-options", flags])
    )
    assert "undeclared identifier '(removed)'" in builds(report)[0]["log"]
    del report["host"]
    assert not re.search("XYZ|zq7w|hunter2", json.dumps(report))


@pytest.mark.parametrize("more", [[], ["--anonymous"]])
def test_a_secret_that_a_dying_compiler_prints_is_in_no_report(tmp_path, more):
    env = mock.install(tmp_path, "mock", "options echo", "fragile crash")
    harmless = "-DN=65536 -DREAL=double4 -cl-std=CL2.0 -cl-mad-enable -I include"
    options = f"{harmless} -DA=tok_XYZ --key=k.XYZ '-DB=\"my XYZ\"' -xXYZ9"
    result = run(*given("fragile.cl"), "--build-options", options, *more, env=env)
    assert "XYZ" not in result.out + result.err
    assert more or harmless in builds(result.json)[0]["log"]


def test_what_a_driver_prints_of_its_variable_is_hidden(tmp_path):
    env = mock.install(tmp_path, "mock", "load say") | {
        "AMD_OCL_BUILD_OPTIONS_APPEND": "-DA=tok_XYZ",
        "MOCK_DRIVER_SAYS": "using -DA=tok_XYZ",
    }
    assert run(env=env).json["drivers"][0]["messages"] == ["using -DA=(removed)"]


@pytest.mark.parametrize("command", ["check", "doctor", "diff"])
def test_a_saved_report_is_judged_by_its_build_of_the_same_source(tmp_path, command):
    env = mock.install(tmp_path, "mock", "fragile error")
    save(tmp_path, '#include "a.h"\n' + SOURCES["last.cl"], "k.cl")
    save(tmp_path, "int a;\n", "a.h")
    old = save(tmp_path, built(env, "k.cl"))

    def judge(report, *options, code):
        result = run(
            command, *[old][: command == "diff"], report, *options, "-f", "json", code=code
        )
        assert result.err == ""
        return "not-recorded" in [gap["kind"] for gap in validated(result.json, command)["gaps"]]

    assert not judge(old, "--kernel", "k.cl", "--deep", code=0)
    assert not judge(old, "--kernel", shutil.copy("k.cl", "renamed.cl"), code=0)
    assert judge(old, *given("k.cl", "fragile.cl"), code=3)
    assert judge(old, "--kernel", "k.cl", "--build-options=-DX", code=3)
    assert judge(old, "--measure", code=3)
    assert judge(save(tmp_path, run(env=env).json), "--deep", code=3)
    save(tmp_path, "int b;\n", "a.h")
    assert judge(old, "--kernel", "k.cl", code=3)
    save(tmp_path, SOURCES["fragile.cl"], "k.cl")
    assert not judge(save(tmp_path, built(env, "k.cl")), "--kernel", "k.cl", code=1)
    assert (
        "none.cl" in run(command, *[old][: command == "diff"], old, "--kernel=none.cl", code=2).err
    )


@pytest.mark.slow
@pytest.mark.parametrize("words, code", [(8192, 0), (8200, 1)])
def test_rusticl_s_doubled_local_memory_is_no_alarm(tmp_path, words, code):
    save(tmp_path, SOURCES["blur.cl"].replace("[64]", f"[{words}]"), "tile.cl")
    run("check", save(tmp_path, built(DRIVERS["rusticl"], "tile.cl")), code=code)


def test_a_header_from_a_driver_s_variable_is_in_the_digest(tmp_path):
    env = mock.install(tmp_path) | {"POCL_EXTRA_BUILD_FLAGS": "-Iinc"}
    save(tmp_path, '#include "a.h"\n' + SOURCES["last.cl"], "k.cl")
    save(tmp_path, "int a;\n", "inc/a.h")
    report = save(tmp_path, built(env, "k.cl"))
    run("check", report, "--kernel", "k.cl", env=env)
    save(tmp_path, "#error broken\n", "inc/a.h")
    run("check", report, "--kernel", "k.cl", env=env, code=3)


@pytest.mark.parametrize("definition, code", [("", 0), ("#define EXTRA QUOTED(a.h)", 3)])
def test_only_a_macro_that_is_defined_can_hide_a_header(tmp_path, definition, code):
    text = f"{definition}\n#ifdef EXTRA\n#include EXTRA\n#endif\n{SOURCES['last.cl']}"
    save(tmp_path, text, "k.cl")
    run("check", save(tmp_path, on_mock(tmp_path, "k.cl")), "--kernel", "k.cl", code=code)


def test_no_message_has_the_value_of_a_digested_variable(tmp_path):
    value = "far:7777/0#tok_XYZ"
    env = {"POCL_REMOTE0_PARAMETERS": value, "MOCK_DRIVER_SAYS": f"no answer from {value}"}
    report = run(env=mock.install(tmp_path, "mock", "load say") | env).json
    assert report["drivers"][0]["messages"] == ["no answer from (removed)"]
