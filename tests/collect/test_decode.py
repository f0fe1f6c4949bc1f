"""Every query in the table, answered by the mock, comes back with its real type."""

import csv
import json
import re
import struct

import pytest
import yaml
from support import clinfo, mock
from support.program import PROGRAM, RECORDINGS, SHARED, run, tool, validated
from support.reports import devices, properties, save
from support.mock import u32, u64


def name_version(name, version):
    return struct.pack("I64s", version, name)


def family(name, count, capabilities):
    return struct.pack("QQI64s4x", 3, capabilities, count, name)


GATES = (
    b"cl_amd_device_attribute_query cl_amd_copy_buffer_p2p cl_intel_command_queue_families "
    b"cl_khr_unified_svm cl_intel_unified_shared_memory_preview cl_ext_device_fission "
    b"cl_intel_required_subgroup_size cl_khr_semaphore cl_arm_core_id cl_intel_planar_yuv "
    b"cl_khr_device_uuid\0"
)
CASES = {
    "version": (mock.VERSION, b"OpenCL 3.1 \0", "OpenCL 3.1"),
    "global_mem_size": (
        mock.GLOBAL_MEMORY,
        u64(6221987840),
        {"value": 6221987840, "unit": "bytes", "gib": 5.794678},
    ),
    "max_mem_alloc_size": (
        mock.MAX_ALLOC,
        u64(2**64 - 1),
        {"value": "18446744073709551615", "unit": "bytes", "gib": 17179869184.0},
    ),
    "max_work_group_size": (0x1004, u64(0xA5A5), 0xA5A5),
    "image2d_max_width": (0x1011, u64(100), {"value": 100, "unit": "pixels"}),
    "image3d_max_height": (0x1014, u64(200), {"value": 200, "unit": "pixels"}),
    "planar_yuv_max_width_intel": (0x417E, u64(100), {"value": 100, "unit": "pixels"}),
    "planar_yuv_max_height_intel": (0x417F, u64(400), {"value": 400, "unit": "pixels"}),
    "type": (
        mock.TYPE,
        u64(4 | 1 << 40),
        {"raw": 4 | 1 << 40, "flags": ["CL_DEVICE_TYPE_GPU", "0x10000000000"]},
    ),
    "local_mem_type": (0x1022, u32(9), "0x9"),
    "luid_valid": (0x106C, u32(1), True),
    "luid": (0x106D, bytes(range(8)), "0001020304050607"),
    "built_in_kernels": (0x103F, b"b; a;;b\0", ["a", "b"]),
    "ils_with_version": (
        0x1061,
        name_version(b"SPIR-V", 0x401000) + name_version(b"SPIR-V", 0x400000),
        [{"name": "SPIR-V", "version": "1.0.0"}, {"name": "SPIR-V", "version": "1.1.0"}],
    ),
    "spirv_extensions": (0x12BA, b"SPV_b\0SPV_a\0", ["SPV_a", "SPV_b"]),
    "spirv_extended_instruction_sets": (0x12B9, b"", []),
    "spirv_capabilities": (0x12BB, u32(6, 4), [4, 6]),
    "sub_group_sizes_intel": (0x4108, u64(32, 8), [8, 32]),
    "semaphore_types_khr": (0x204C, u32(1, 7), ["0x7", "CL_SEMAPHORE_TYPE_BINARY_KHR"]),
    "partition_types_ext": (0x4055, u64(0x4050, 0), ["CL_DEVICE_PARTITION_EQUALLY_EXT"]),
    "topology_amd": (0x4037, u32(1) + bytes(17) + b"\xc3\x00\x01", "0000:c3:00.1"),
    "global_free_memory_amd": (
        0x4039,
        u64(2**20, 2**20),
        [{"value": 2**20, "unit": "KiB", "gib": 1.0}] * 2,
    ),
    "max_work_group_size_amd": (0x4031, u32(1024), 1024),
    "p2p_devices_amd": (0x4089, u32(1), [1]),
    "compute_units_bitfield_arm": (0x40BF, u64(0x50005), 0x50005),
    "host_mem_capabilities_intel": (
        0x4190,
        u64(1),
        {"raw": 1, "flags": ["CL_UNIFIED_SHARED_MEMORY_ACCESS_INTEL"]},
    ),
    "svm_type_capabilities_khr": (
        0x1077,
        u64(0, 4),
        [{"raw": 0, "flags": []}, {"raw": 4, "flags": ["CL_SVM_CAPABILITY_DEVICE_OWNED_KHR"]}],
    ),
    "integer_dot_product_acceleration_properties_8bit": (
        0x1074,
        u32(0, 1, 0, 0, 0, 1),
        {
            "signed_accelerated": False,
            "unsigned_accelerated": True,
            "mixed_signedness_accelerated": False,
            "accumulating_saturating_signed_accelerated": False,
            "accumulating_saturating_unsigned_accelerated": False,
            "accumulating_saturating_mixed_signedness_accelerated": True,
        },
    ),
    "queue_family_properties_intel": (
        0x418B,
        family(b"ccs", 4, 0) + family(b"bcs", 1, 1 << 8),
        [
            {
                "name": name,
                "count": count,
                "capabilities": capabilities,
                "properties": {
                    "raw": 3,
                    "flags": [
                        "CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE",
                        "CL_QUEUE_PROFILING_ENABLE",
                    ],
                },
            }
            for name, count, capabilities in [
                ("ccs", 4, {"raw": 0, "flags": []}),
                ("bcs", 1, {"raw": 256, "flags": ["CL_QUEUE_CAPABILITY_TRANSFER_BUFFER_INTEL"]}),
            ]
        ],
    ),
}


@pytest.fixture(scope="module")
def exotic(tmp_path_factory):
    """A report with a value of every type, as a file."""
    folder = tmp_path_factory.mktemp("exotic")
    answers = {query: given for query, given, _ in CASES.values()} | {mock.EXTENSIONS: GATES}
    return save(folder, run(env=mock.install(folder, count=2, device=answers)).out)


def test_each_type_is_decoded(exotic):
    values = properties(validated(yaml.safe_load(exotic.read_text())))
    assert {key: values.get(key) for key in CASES} == {key: case[2] for key, case in CASES.items()}


def test_each_type_survives_yaml(exotic):
    as_yaml = run("convert", exotic, "-f", "yaml").out
    assert run("convert", "-", stdin=as_yaml).out == exotic.read_text()
    assert yaml.safe_load(as_yaml) == run("convert", exotic).json


def test_each_type_survives_replay(exotic):
    replayed = devices(run("replay", exotic, "--", PROGRAM).json)
    assert replayed == devices(run("convert", exotic).json)


@pytest.mark.parametrize("flag", ["--human", "--raw", "--json"])
def test_clinfo_s_rendering_of_each_type_reads_back_the_same(exotic, flag):
    report = run("convert", exotic).json
    for device in devices(report):
        del device["properties"]["local_mem_type"]  # clinfo crashes on a value that it cannot name
    dump = run("replay", "-", "--", "clinfo", flag, stdin=json.dumps(report)).out
    imported, live = properties(run("convert", "-", stdin=dump).json), properties(
        run("convert", exotic).json
    )
    families = imported.pop("queue_family_properties_intel")
    assert [(f["name"], f["count"], f["properties"]["raw"]) for f in families] == [
        ("ccs", 4, 3),
        ("bcs", 1, 3),
    ]
    for key in CASES.keys() & imported.keys() - {"type"}:
        assert imported[key] == live[key], key
    assert {
        "image2d_max_width",
        "topology_amd",
        "luid",
        "compute_units_bitfield_arm",
    } <= imported.keys()


def test_the_h100_s_own_bytes_agree_with_clinfo_on_that_machine(tmp_path):
    report = run(env=mock.install(tmp_path, "NVIDIA CUDA", device=mock.h100())).json
    compared, wrong = clinfo.disagreements(
        report, (RECORDINGS / "nvidia-h100/clinfo-raw.txt").read_text()
    )
    assert wrong == [] and compared > 135
    assert "luid" not in properties(report)


def test_fingerprint_ignores_identity_but_not_capabilities(tmp_path):
    first, second = devices(run(env=mock.install(tmp_path, count=2)).json)
    (weaker,) = devices(run(env=mock.install(tmp_path, device={mock.COMPUTE_UNITS: u32(131)})).json)
    assert first["properties"]["uuid"] != second["properties"]["uuid"]
    # Fingerprints are keys in people's databases, so this one is pinned.
    assert (
        first["fingerprint"] == second["fingerprint"] == "6e3ba77aa9781616" != weaker["fingerprint"]
    )


@pytest.mark.skipif(not (SHARED / "reference").is_dir(), reason="no shared/reference")
def test_the_table_has_every_query_of_the_reference():
    with open(SHARED / "reference/queries.tsv") as file:
        rows = [row for row in csv.DictReader(file, delimiter="\t") if row["key"] != "-"]
    assert len(rows) == 236
    for row in rows:
        text = run("explain", row["name"]).out
        assert text.split()[0].removeprefix("platform.") == row["key"]
        assert f"{row['name']} ({row['value']})" in text
        gate = re.search("Comes with (.*)", text)[1]
        assert all(
            part in gate for part in row["introduced_by"].split(",") if not part[0].isdigit()
        )
        assert not row["introduced_by"][0].isdigit() or row["introduced_by"][:3] in gate


def test_plain_collection_creates_no_context(tmp_path):
    env = mock.install(tmp_path, "mock", "clCreateContext crash")
    assert "deep" not in devices(run(env=env).json)[0]
    assert "mock" in tool("clinfo", "-l", env=env)
