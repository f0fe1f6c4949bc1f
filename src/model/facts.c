#include "model/facts.h"

#include "base/str.h"

const Fact host_facts[] = {
    {"name", FACT_TEXT, false, .meaning = "The host name."},
    {"machine_id", FACT_TEXT, false,
     .meaning = "The contents of /etc/machine-id, with --machine-id."},
    {"machine_key", FACT_TEXT, false,
     .meaning = "A one-way digest of the machine id that is particular to clreport."},
    {"product", FACT_TEXT, false, .meaning = "What the firmware calls the machine."},
    {"os", FACT_TEXT, true, .meaning = "The distribution and its release.", .holds_version = true},
    {"kernel", FACT_TEXT, true, .meaning = "The kernel release.", .holds_version = true},
    {"arch", FACT_TEXT, true, .meaning = "The processor architecture."},
    {"cpus", FACT_COUNT, true, .meaning = "Processors that the process may run on."},
    {"memory", FACT_BYTES, true, .meaning = "Installed memory, as the kernel counts it."},
    {"limits", FACT_BYTES_BY_NAME, true,
     .meaning = "Memory limits in force: address_space, data, cgroup."},
    {"modules", FACT_TEXT_BY_NAME, true, .meaning = "Versions of the loaded GPU kernel modules.",
     .holds_version = true},
    {"libraries", FACT_TEXT_BY_NAME, false,
     .meaning = "The usual OpenCL libraries of its cards that are installed but not registered, "
                "each with its real file."},
    {"labels", FACT_TEXT_BY_NAME, false, .meaning = "What was given with --label."},
    {"environment", FACT_TEXT_BY_NAME, true,
     .meaning = "The variables that loaders and drivers read. A value that could hold a secret is "
                "a digest."},
    {0},
};

const Fact loader_facts[] = {
    {"name", FACT_TEXT, true, .meaning = "What the loader calls itself.", .query = 3,
     "CL_ICDL_NAME", "ICD loader Name"},
    {"vendor", FACT_TEXT, false, .meaning = "Who made the loader.", .query = 4, "CL_ICDL_VENDOR",
     "ICD loader Vendor"},
    {"version", FACT_TEXT, true, .meaning = "The loader's own version.", .query = 2,
     "CL_ICDL_VERSION", "ICD loader Version"},
    {"opencl_version", FACT_TEXT, false,
     .meaning = "The newest OpenCL that the loader can dispatch.", .query = 1,
     "CL_ICDL_OCL_VERSION", "ICD loader Profile"},
    {"error", FACT_TEXT, true, .meaning = "Why no loader could be opened.",
     .query = NO_LOADER_QUERY},
    {"vendors", FACT_TEXT, false, .meaning = "Where it looks for drivers.",
     .query = NO_LOADER_QUERY},
    {"layers", FACT_TEXT, true, .meaning = "The libraries that are set up as layers.",
     .query = NO_LOADER_QUERY},
    {0},
};

const Fact *loader_fact_by_query(uint32_t query)
{
    for (const Fact *fact = loader_facts; fact->key; fact++)
        if (fact->query == query)
            return fact;
    return NULL;
}

const Fact *loader_fact_by_opencl_name(const char *name)
{
    for (const Fact *fact = loader_facts; fact->key; fact++)
        if (str_equal_nocase(fact->opencl_name, name))
            return fact;
    return NULL;
}
