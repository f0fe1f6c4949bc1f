/* The facts of this host, and the driver libraries on it. */
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "collect/internal.h"
#include "format/format.h"
#include "model/device.h"
#include "model/privacy.h"
#include "os/file.h"

static void add_text(Node *parent, const char *key, const char *bytes)
{
    if (bytes) {
        const char *text = utf8_repair_string(parent->arena, bytes);
        node_add_string(parent, key, str_trim(parent->arena, text, strlen(text)));
    }
}

static void add_limit(Node *limits, const char *key, uint64_t bytes)
{
    if (bytes != NO_MEMORY_LIMIT)
        quantity_write(limits, key, UNIT_CAPACITY, bytes);
}

static void add_limits(Node *limits, const char *root)
{
    MemoryLimits in_force = system_memory_limits(limits->arena, root);
    add_limit(limits, "address_space", in_force.address_space);
    add_limit(limits, "data", in_force.data);
    add_limit(limits, "cgroup", in_force.control_group);
}

static void add_modules(Node *modules, const char *root)
{
    static const char *const names[] = {"amdgpu", "i915",   "mali_kbase", "nouveau",
                                        "nvidia", "radeon", "xe"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        add_text(modules, names[i], system_module_version(modules->arena, root, names[i]));
}

static void add_environment(Node *variables)
{
    Arena *arena = variables->arena;
    Strings settings = process_environment(arena);
    strings_sort_unique(&settings);
    for (size_t i = 0; i < settings.count; i++) {
        const char *setting = settings.items[i], *equals = strchr(setting, '=');
        const char *name =
            equals ? arena_substring(arena, setting, (size_t)(equals - setting)) : "";
        VariableKind kind = str_is_word(name) ? variable_kind(name) : VARIABLE_UNKNOWN;
        if (kind != VARIABLE_UNKNOWN && !node_get(variables, name))
            node_add_string(variables, name,
                            variable_recorded(arena, kind, utf8_repair_string(arena, equals + 1)));
    }
}

void host_facts_gather(Node *host, const char *root, const Node *labels)
{
    SystemNames names = system_names(host->arena, root);
    uint64_t memory = system_memory();
    add_text(host, "name", names.host);
    add_text(host, "machine_id", names.machine_id);
    add_machine_key(host, node_string(node_get(host, "machine_id")));
    add_text(host, "product", names.output);
    add_text(host, "os", names.os);
    add_text(host, "kernel", names.kernel);
    add_text(host, "arch", names.architecture);
    node_add_uint(host, "cpus", system_usable_cpus());
    if (memory)
        quantity_write(host, "memory", UNIT_CAPACITY, memory);
    add_limits(node_add(host, "limits", NODE_MAP), root);
    add_modules(node_add(host, "modules", NODE_MAP), root);
    node_add_members(node_add(host, "labels", NODE_MAP), labels);
    add_environment(node_add(host, "environment", NODE_MAP));
}

typedef struct {
    PciVendor vendor;
    const char *name;
    const char *signs;     /* of its hardware where the bus does not show it, as under WSL */
    const char *subfolder; /* of a library folder, where its packages put it; or NULL */
    const char *folders;   /* other places that are not on the search path */
} UsualLibrary;

static const UsualLibrary usual_libraries[] = {
    {VENDOR_AMD, "libamdocl64.so", "/sys/module/amdgpu:/dev/kfd:/dev/dxg", NULL,
     "/opt/rocm/lib:/opt/rocm/opencl/lib"},
    {VENDOR_INTEL, "libigdrcl.so", "/sys/module/i915:/sys/module/xe:/dev/dxg", "intel-opencl",
     "/usr/lib/x86_64-linux-gnu:/usr/lib64:/usr/lib:/usr/local/lib64:/usr/local/lib"},
    {VENDOR_NVIDIA, "libnvidia-opencl.so.1", "/sys/module/nvidia:/dev/nvidiactl:/dev/dxg", NULL,
     ""},
};

/* Only the dynamic linker knows its search path, and asking it runs the library's code. */
void library_finder_run(const Text *orders, int descriptor)
{
    const char *name = orders->data;
    Arena arena = {0};
    if (library_open(name, LIBRARY_PRIVATE))
        errand_tell(descriptor, "%s", str_or(library_path(&arena, name, COMMON_ENTRY), ""));
    arena_free(&arena);
}

const char *library_find(Arena *arena, const char *name)
{
    const char *path;
    if (strchr(name, '/')) {
        path = file_real_path(arena, name);
    } else {
        Helper errand = errand_start(LIBRARY_FINDER_ROLE, name);
        Strings told = errand_finish(arena, &errand);
        path = told.count ? told.items[0] : NULL;
    }
    return path ? utf8_repair_string(arena, path) : NULL;
}

static bool is_registered(const UsualLibrary *usual, const Report *report, Registrations registered)
{
    uint64_t family = driver_family(usual->name);
    FOR_EACH (const Registration, registration, registered)
        if (registration->driver.status != DRIVER_IGNORED &&
            driver_family(registration->library) == family)
            return true;
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver->path && driver_family(driver->path) == family)
            return true;
    return false;
}

static bool has_hardware(Arena *arena, const UsualLibrary *usual, const Report *report,
                         const char *root)
{
    FOR_EACH (const Card, card, report->cards)
        if (card_vendor(card) == usual->vendor)
            return true;
    Strings signs = str_split(arena, usual->signs, ":");
    for (size_t i = 0; i < signs.count; i++)
        if (root_kind(arena, root, signs.items[i]) != FILE_ABSENT)
            return true;
    return false;
}

static const char *find_in(Arena *arena, const UsualLibrary *usual, const char *root,
                           const char *folder_list)
{
    Strings folders = str_split(arena, folder_list, ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = arena_printf(arena, "%s/%s/%s", folders.items[i],
                                        str_or(usual->subfolder, "."), usual->name);
        if (root_kind(arena, root, path) != FILE_REGULAR)
            continue;
        path = root ? root_real_path(arena, root, path) : file_real_path(arena, path);
        return path ? utf8_repair_string(arena, path) : NULL;
    }
    return NULL;
}

static const char *find_usual(Arena *arena, const UsualLibrary *usual, const char *root)
{
    const char *path = find_in(arena, usual, NULL, str_or(getenv("LD_LIBRARY_PATH"), ""));
    path = path ? path : find_in(arena, usual, root, usual->folders);
    return path ? path : library_find(arena, usual->name);
}

void libraries_record(Arena *arena, Report *report, const char *root, Registrations registered)
{
    Node *found = node_new(arena, NODE_MAP);
    for (size_t i = 0; i < COUNT_OF(usual_libraries); i++) {
        const UsualLibrary *usual = &usual_libraries[i];
        if (!is_registered(usual, report, registered) && has_hardware(arena, usual, report, root))
            node_add_string(found, usual->name, find_usual(arena, usual, root));
    }
    if (found->first)
        node_append(report->host, "libraries", found);
}
