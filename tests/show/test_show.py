"""The output of `show`."""

import re

import pytest
from support.program import ALL_DRIVERS, RECORDINGS, run
from support.reports import (
    break_driver,
    devices,
    drop_fp64,
    properties,
    recorded,
    save,
    set_bytes,
    with_gpus,
)


SHOWN = """\
node: 8 devices on 1 platform (2026-12-01T00:00:00Z)

7 x NVIDIA H100 80GB HBM3 [NVIDIA CUDA]
  Type                 gpu
  At                   0000:01:00.0, 0000:02:00.0, 0000:03:00.0, 0000:04:00.0, 0000:05:00.0, \
0000:06:00.0, 0000:07:00.0
  Vendor               NVIDIA Corporation
  Driver               580.178.04
  Version              OpenCL 3.0 CUDA; OpenCL C 1.2
  Available            yes
  Global memory        79.178 GiB
  Largest allocation   19.795 GiB
  Local memory         48 KiB
  Constant buffer      64 KiB
  Compute units        132 at 1980 MHz
  Work group           up to 1024 items; by dimension 1024, 1024, 64
  FP64                 yes
  FP16                 no
  Images               2D up to 32768 by 32768 pixels
                       3D up to 16384 by 16384 by 16384 pixels
"""


def test_show_groups_identical_devices_and_names_failed_drivers(tmp_path):
    report = with_gpus(8)
    set_bytes(properties(report, 3), "global_mem_size", 85017493504 - 2**20)
    drop_fp64(properties(report, 7))
    report["drivers"] += break_driver(recorded("pocl-3.1"))["drivers"]
    text = run("show", save(tmp_path, report)).out
    assert text.startswith(SHOWN)
    first, last = (match.start() for match in re.finditer("Largest safe buffer", text))
    assert first < text.index("FP64                 no") < last < text.index("SIGSEGV")


@pytest.mark.parametrize(
    "memory, limit, group, multiple, buffer, size",
    [
        (1000, 250, 1024, 32, 250, "256"),
        (1001, 1001, 192, 64, 800, "128"),
        (2**64 - 1, 2**64 - 1, 12, 12, (2**64 - 1) * 4 // 5, "8"),
    ],
)
def test_suggested_sizes(tmp_path, memory, limit, group, multiple, buffer, size):
    report = recorded()
    set_bytes(properties(report), "global_mem_size", memory)
    set_bytes(properties(report), "max_mem_alloc_size", limit)
    properties(report).update(
        max_work_group_size=group, preferred_work_group_size_multiple=multiple
    )
    lines = run("show", save(tmp_path, report)).out.splitlines()[-4:]
    assert lines[0].endswith(f"({buffer} bytes)") and "80%" in lines[1]
    assert lines[2].split()[-1] == size and ("none is a multiple" in lines[3]) == (multiple == 12)


@pytest.mark.parametrize("limit", ["cgroup", "data", "address_space"])
def test_the_suggested_buffer_stays_within_a_memory_limit(tmp_path, limit):
    report = recorded()
    set_bytes(report["host"].setdefault("limits", {}), limit, 5 * 2**30)
    assert (
        f"4 GiB (4294967296 bytes)\n{' ' * 23}80% of the {limit} limit"
        in run("show", save(tmp_path, report)).out
    )
    set_bytes(report["host"]["limits"], limit, 2**40)
    assert "(21254373376 bytes)" in run("show", save(tmp_path, report)).out


def test_a_truncated_dump_gets_no_suggestions():
    whole = (RECORDINGS / "nvidia-h100/clinfo.txt").read_text()
    assert "Largest safe buffer" in run("show", "-", stdin=whole).out
    cut = run("show", "-", stdin=whole[: whole.index("Max size of kernel argument")]).out
    assert "Largest allocation" in cut and "safe buffer" not in cut and "Starting" not in cut


def test_show_all_has_every_property():
    path = RECORDINGS / "intel-2026/clinfo.json"
    text = run("show", "--all", path).out
    assert all(f"\n  {key} " in text for key in devices(run("convert", path).json)[0]["properties"])
    assert "\n Memory\n" in text and "platform.name" in text


@pytest.mark.slow
def test_show_on_real_drivers():
    assert run("show", env=ALL_DRIVERS).out.count("Largest safe buffer") >= 3
