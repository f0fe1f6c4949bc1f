#include "model/facts.h"

const Fact host_facts[] = {
    {"name", FACT_TEXT, false, "The host name."},
    {"os", FACT_TEXT, true, "The distribution and its release."},
    {"kernel", FACT_TEXT, true, "The kernel release."},
    {"arch", FACT_TEXT, true, "The processor architecture."},
    {"cpus", FACT_COUNT, true, "Processors that the process may run on."},
    {"memory", FACT_BYTES, true, "Installed memory, as the kernel counts it."},
    {"limits", FACT_BYTES_BY_NAME, true, "Memory limits in force: address_space, data, cgroup."},
    {"modules", FACT_TEXT_BY_NAME, true, "Versions of the loaded GPU kernel modules."},
    {"labels", FACT_TEXT_BY_NAME, false, "What was given with --label."},
    {"environment", FACT_TEXT_BY_NAME, true, "The variables that loaders and drivers read."},
    {0},
};

const Fact loader_facts[] = {
    {"name", FACT_TEXT, true, "What the loader calls itself."},
    {"vendor", FACT_TEXT, false, "Who made the loader."},
    {"version", FACT_TEXT, true, "The loader's own version."},
    {"opencl_version", FACT_TEXT, false, "The newest OpenCL that the loader can dispatch."},
    [LOADER_FACT_ERROR] = {"error", FACT_TEXT, true, "Why no loader could be opened."},
    {0},
};
