"""What `explain` says of properties and rules."""


from support.program import run


def test_explain():
    assert run("explain", "cl_device_uuid_khr").out == run("explain", "UUID").out
    text = run("explain", "max_mem_alloc_size").out
    for fact in (
        "largest single buffer",
        "CL_DEVICE_MAX_MEM_ALLOC_SIZE (0x1010)",
        "bytes",
        "OpenCL 1.0",
        "within 1% is info",
        "limit-reduced",
    ):
        assert fact in text
    assert "OpenCL 1.2 or cl_khr_fp64" in run("explain", "double_fp_config").out
    assert run("explain", "device-lost").out == "device-lost (regression)\n  A device is gone.\n"
    assert "did you mean 'global_mem_size'" in run("explain", "global_memsize", code=2).err
