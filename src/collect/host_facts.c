#include "collect/host_facts.h"

#include <fnmatch.h>
#include <sched.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/sysinfo.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/str.h"
#include "base/utf8.h"
#include "format/value_node.h"
#include "os/file.h"

static void add_text(Node *parent, const char *key, const char *bytes)
{
    if (bytes) {
        const char *text = utf8_repair_string(parent->arena, bytes);
        node_add_string(parent, key, str_trim(parent->arena, text, strlen(text)));
    }
}

/* The rest of the first line that starts with `prefix`, or NULL. */
static const char *find_line(Arena *arena, const char *path, const char *prefix)
{
    Strings lines = str_split(arena, str_or(file_read_optional(arena, path), ""), "\n");
    for (size_t i = 0; i < lines.count; i++)
        if (scan_literal(&lines.items[i], prefix))
            return lines.items[i];
    return NULL;
}

static const char *distribution_name(Arena *arena)
{
    const char *name = find_line(arena, "/etc/os-release", "PRETTY_NAME=");
    if (!name || (*name != '"' && *name != '\''))
        return name;
    return arena_substring(arena, name + 1, strcspn(name + 1, (char[]){*name, '\0'}));
}

static uint64_t usable_cpus(void)
{
    cpu_set_t allowed;
    return (uint64_t)(sched_getaffinity(0, sizeof allowed, &allowed) == 0 ? CPU_COUNT(&allowed)
                                                                          : get_nprocs());
}

static uint64_t limit_in_file(Arena *arena, const char *path)
{
    const char *text = str_or(file_read_optional(arena, path), "");
    uint64_t limit;
    /* The first cgroup interface spells "no limit" as a number just under 2^63. */
    return scan_uint(&text, &limit) && limit < UINT64_C(1) << 62 ? limit : UINT64_MAX;
}

/* The tightest limit on this process's control group and those above it. */
static uint64_t cgroup_limit(Arena *arena)
{
    uint64_t limit = limit_in_file(arena, "/sys/fs/cgroup/memory/memory.limit_in_bytes");
    char *group = arena_string(arena, str_or(find_line(arena, "/proc/self/cgroup", "0::"), ""));
    for (char *end = group + strlen(group); end; end = strrchr(group, '/')) {
        *end = '\0';
        uint64_t own =
            limit_in_file(arena, arena_printf(arena, "/sys/fs/cgroup%s/memory.max", group));
        limit = SMALLER(limit, own);
    }
    return limit;
}

static void add_limits(Node *limits)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        quantity_write(limits, "address_space", UNIT_CAPACITY, limit.rlim_cur);
    if (getrlimit(RLIMIT_DATA, &limit) == 0 && limit.rlim_cur != RLIM_INFINITY)
        quantity_write(limits, "data", UNIT_CAPACITY, limit.rlim_cur);
    uint64_t cgroup = cgroup_limit(limits->arena);
    if (cgroup != UINT64_MAX)
        quantity_write(limits, "cgroup", UNIT_CAPACITY, cgroup);
}

static void add_modules(Node *modules)
{
    static const char *const names[] = {"amdgpu", "i915",   "mali_kbase", "nouveau",
                                        "nvidia", "radeon", "xe"};
    Arena *arena = modules->arena;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        const char *folder = arena_printf(arena, "/sys/module/%s", names[i]);
        /* A module that came with the kernel has no version of its own. */
        if (file_is_folder(folder))
            add_text(modules, names[i],
                     str_or(file_read_optional(arena, arena_printf(arena, "%s/version", folder)),
                            "in-tree"));
    }
}

/* A list of what to keep, never of what to drop: a CI job's environment holds secrets. */
static bool is_driver_variable(const char *name)
{
    static const char *const kept[] = {
        "OCL_ICD_*",
        "OPENCL_*",
        "POCL_*",
        "RUSTICL_*",
        "LP_CL",
        "CL_CONFIG_*",
        "OCLGRIND_*",
        "GPU_*_PERCENT",
        "GPU_MAX_HEAP_SIZE",
        "GPU_DEVICE_ORDINAL",
        "CUDA_VISIBLE_DEVICES",
        "ROCR_VISIBLE_DEVICES",
        "HIP_VISIBLE_DEVICES",
        "HSA_OVERRIDE_GFX_VERSION",
    };
    static const char *const secret_words[] = {"TOKEN", "SECRET",     "PASS",
                                               "KEY",   "CREDENTIAL", "AUTH"};
    for (size_t i = 0; i < COUNT_OF(secret_words); i++)
        if (strcasestr(name, secret_words[i]))
            return false;
    for (size_t i = 0; i < COUNT_OF(kept); i++)
        if (fnmatch(kept[i], name, 0) == 0)
            return true;
    return false;
}

static void add_environment(Node *variables)
{
    Arena *arena = variables->arena;
    Strings settings = {0};
    for (char **setting = environ; *setting; setting++)
        strings_add(arena, &settings, *setting);
    strings_sort_unique(&settings);
    for (size_t i = 0; i < settings.count; i++) {
        const char *setting = settings.items[i], *equals = strchr(setting, '=');
        const char *name =
            equals ? arena_substring(arena, setting, (size_t)(equals - setting)) : "";
        if (str_is_word(name) && is_driver_variable(name) && !node_get(variables, name))
            node_add_string(variables, name, utf8_repair_string(arena, equals + 1));
    }
}

void host_facts_gather(Node *host, const Node *labels)
{
    struct utsname system = {0};
    struct sysinfo memory;
    uname(&system);
    add_text(host, "name", system.nodename);
    add_text(host, "os", str_or(distribution_name(host->arena), system.sysname));
    add_text(host, "kernel", system.release);
    add_text(host, "arch", system.machine);
    node_add_uint(host, "cpus", usable_cpus());
    if (sysinfo(&memory) == 0)
        quantity_write(host, "memory", UNIT_CAPACITY, (uint64_t)memory.totalram * memory.mem_unit);
    add_limits(node_add(host, "limits", NODE_MAP));
    add_modules(node_add(host, "modules", NODE_MAP));
    node_add_members(node_add(host, "labels", NODE_MAP), labels);
    add_environment(node_add(host, "environment", NODE_MAP));
}
