/* Finds the drivers and layers that the installed loader would use, and driver libraries that are
 * installed but not registered. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "collect/internal.h"
#include "model/device.h"
#include "os/file.h"
#include "os/text.h"

#define FOLDER_ENDING "/OpenCL/vendors"

typedef struct {
    Arena *arena;
    const Loader *loader;
    Registrations found;
    const char *ignored_because; /* set while listing what this loader does not read */
    Error *error;
    bool has_failed;
} Discovery;

/* The folder is fixed when a loader is built, and no call reveals it. Conda's and Nix's are not in
 * /etc, so it is looked for among the strings in the loader's file. */
static const char *find_built_in_folder(Arena *arena, const char *path)
{
    Text file = {0};
    Error ignored;
    const char *folder = "/etc" FOLDER_ENDING;
    const char *ending = path && file_read(path, &file, &ignored)
                             ? search_bytes(file.data, file.length, FOLDER_ENDING)
                             : NULL;
    const char *previous_end =
        ending ? str_find_last(file.data, '\0', (size_t)(ending - file.data)) : NULL;
    if (previous_end && previous_end[1] == '/')
        folder = arena_string(arena, previous_end + 1);
    text_free(&file);
    return folder;
}

Loader loader_identify(Arena *arena, const Node *facts, const char *path)
{
    Loader loader = {.kind = loader_is_ocl_icd(facts) ? LOADER_OCL_ICD : LOADER_KHRONOS,
                     .is_unidentified = !node_get(facts, "vendor"),
                     .default_folder = find_built_in_folder(arena, path)};
    /* conda-forge patches ocl-icd to do so, and links the system's folder into its own. */
    loader.reads_subfolders =
        path && loader.kind == LOADER_OCL_ICD &&
        file_kind(arena_printf(arena, "%s/../conda-meta", str_folder(arena, path))) == FILE_FOLDER;
    return loader;
}

static void add_registration(Discovery *discovery, const char *library, const char *origin,
                             DriverStatus status, const char *detail)
{
    Arena *arena = discovery->arena;
    if (discovery->ignored_because) {
        /* Naming a library in both variables is how to select it under any loader. */
        FOR_EACH (const Registration, earlier, discovery->found)
            if (earlier->driver.status == DRIVER_OK && str_equal(earlier->library, library))
                return;
        status = DRIVER_IGNORED;
        detail = discovery->ignored_because;
    }
    *VECTOR_PUSH(arena, discovery->found) =
        (Registration){library,
                       {.library = utf8_repair_string(arena, library),
                        .origin = utf8_repair_string(arena, origin),
                        .status = status,
                        .detail = detail}};
}

/* Returns why a registered name cannot be a driver, or NULL. */
static const char *check_library_name(const char *library)
{
    if (!*library)
        return "the file names no library";
    if (str_starts(str_basename(library), "libOpenCL.so"))
        return "that is the loader, not a driver";
    if (strchr(library, '\n'))
        return "the file has more than one line, which this loader takes as part of the name";
    if (is_blank(library[strlen(library) - 1]))
        return "the name ends in white space or a Windows line end (CRLF), which loaders take as "
               "part of it";
    if (str_starts(library, "\xef\xbb\xbf"))
        return "the file starts with a byte-order mark, which loaders take as part of the name";
    return NULL;
}

static void add_library(Discovery *discovery, const char *library, const char *origin)
{
    const char *problem = check_library_name(library);
    add_registration(discovery, library, origin, problem ? DRIVER_LOAD_FAILED : DRIVER_OK, problem);
}

static void add_icd_file(Discovery *discovery, const char *path)
{
    FileKind kind = file_kind(path);
    if (kind != FILE_ABSENT && kind != FILE_REGULAR) {
        add_registration(discovery, "", path, DRIVER_IGNORED,
                         "not a regular file; some loaders hang on it");
        return;
    }
    Text contents = {0};
    Error error;
    bool was_read = file_read(path, &contents, &error);
    char *library = text_finish(&contents, discovery->arena);
    if (!was_read) {
        add_registration(discovery, "", path, DRIVER_LOAD_FAILED,
                         arena_string(discovery->arena, error.cause));
        return;
    }
    /* ocl-icd reads one line. The others read the whole file, and strip one newline. */
    if (discovery->loader->kind == LOADER_OCL_ICD)
        library[strcspn(library, "\n")] = '\0';
    else if (str_ends(library, "\n"))
        library[strlen(library) - 1] = '\0';
    add_library(discovery, library, path);
}

/* Whether the path is or may be a folder. A folder that cannot be read fails the search. */
static bool try_folder(Discovery *discovery, const char *path)
{
    Strings unused = {0};
    if (*path &&
        file_list_folder(discovery->arena, arena_printf(discovery->arena, "%s/.", path), &unused))
        return true;
    int cause = errno;
    /* A bare name that is not a folder is a library name, even if the working folder is unreadable.
     */
    if (cause == ENOENT || cause == ENOTDIR ||
        (!strchr(path, '/') && file_kind(path) != FILE_FOLDER))
        return false;
    discovery->has_failed = true;
    error_set(discovery->error, (Place){0}, "cannot read the drivers' registrations in '%s': %s",
              path, strerror(cause));
    return true;
}

static void add_folder(Discovery *discovery, const char *folder, int depth)
{
    enum { MAX_DEPTH = 3 };
    Strings paths = {0};
    if (try_folder(discovery, folder))
        file_list_folder(discovery->arena, folder, &paths);
    FOR_EACH (const char *, path, paths) {
        if (discovery->loader->reads_subfolders && depth < MAX_DEPTH &&
            file_kind(*path) == FILE_FOLDER)
            add_folder(discovery, *path, depth + 1);
        else if (str_ends(*path, ".icd"))
            add_icd_file(discovery, *path);
    }
}

static const char *ocl_icd_folder(const Loader *loader)
{
    return str_or(environment_get("OPENCL_VENDOR_PATH"), loader->default_folder);
}

/* OCL_ICD_VENDORS as ocl-icd reads it: a folder, an .icd file or a library. */
static void add_vendors(Discovery *discovery, const char *vendors)
{
    const char *in_folder =
        arena_printf(discovery->arena, "%s/%s", ocl_icd_folder(discovery->loader), vendors);
    if (try_folder(discovery, vendors))
        add_folder(discovery, vendors, 0);
    else if (!str_ends(vendors, ".icd"))
        add_library(discovery, vendors, "OCL_ICD_VENDORS");
    else if (!strchr(vendors, '/') && file_kind(in_folder) != FILE_ABSENT)
        add_icd_file(discovery, in_folder);
    else
        add_icd_file(discovery, vendors);
}

static void add_filenames(Discovery *discovery)
{
    Strings libraries = str_split(discovery->arena, str_or(getenv("OCL_ICD_FILENAMES"), ""), ":");
    for (size_t i = 0; i < libraries.count; i++)
        add_library(discovery, libraries.items[i], "OCL_ICD_FILENAMES");
}

const char *discovery_source(const Loader *loader)
{
    if (loader->kind == LOADER_KHRONOS)
        return str_or(getenv("OCL_ICD_VENDORS"), loader->default_folder);
    return str_or(environment_get("OCL_ICD_VENDORS"), ocl_icd_folder(loader));
}

bool discover_drivers(Arena *arena, const Loader *loader, Registrations *found, Error *error)
{
    Discovery discovery = {.arena = arena, .loader = loader, .error = error};
    const char *source = discovery_source(loader);
    bool is_chosen = environment_get("OCL_ICD_VENDORS");
    if (loader->kind == LOADER_OCL_ICD) {
        if (is_chosen)
            add_vendors(&discovery, source);
        else
            add_folder(&discovery, source, 0);
        discovery.ignored_because = "this loader (ocl-icd) does not read OCL_ICD_FILENAMES";
        add_filenames(&discovery);
    } else {
        add_filenames(&discovery);
        add_folder(&discovery, source, 0);
        discovery.ignored_because = "this loader takes only a folder in OCL_ICD_VENDORS";
        if (is_chosen && file_kind(source) != FILE_FOLDER)
            add_vendors(&discovery, source);
    }
    *found = discovery.found;
    return !discovery.has_failed;
}

/* "pocl" for pocl.icd, or else the name of a library that a variable registers. */
static const char *short_name(Arena *arena, const Driver *driver)
{
    const char *file = str_basename(driver->origin);
    return str_ends(file, ".icd") ? arena_substring(arena, file, strlen(file) - strlen(".icd"))
                                  : str_basename(driver->library);
}

static const char *list_registrations(Arena *arena, const Registrations *registrations)
{
    Strings names = {0};
    FOR_EACH (const Registration, registration, *registrations) {
        const Driver *driver = &registration->driver;
        const char *name = short_name(arena, driver), *library = str_basename(driver->library);
        strings_add(arena, &names,
                    *library && !str_equal(name, library)
                        ? arena_printf(arena, "%s (%s)", name, library)
                        : name);
    }
    return names.count ? strings_join(arena, &names, SIZE_MAX) : "none";
}

/* A whole name counts before a part of one. Registrations of one library are one driver. */
static Registrations find_by_name(Arena *arena, const Registrations *registrations,
                                  const char *name)
{
    Registrations whole = {0}, partial = {0};
    Map seen = {0};
    FOR_EACH (const Registration, registration, *registrations) {
        const Driver *driver = &registration->driver;
        const char *own = short_name(arena, driver), *library = str_basename(driver->library);
        bool is_whole = str_equal_nocase(own, name) || str_equal_nocase(library, name) ||
                        str_equal_nocase(str_basename(driver->origin), name);
        Registrations *found = is_whole ? &whole : &partial;
        if ((is_whole || search_nocase(own, name) || search_nocase(library, name)) &&
            map_mark(arena, &seen, (Key){{is_whole}, {driver->library}}))
            *VECTOR_PUSH(arena, *found) = *registration;
    }
    return whole.count ? whole : partial;
}

/* The path is made absolute, since a worker may change its folder. */
static void add_chosen_file(Discovery *discovery, const char *path)
{
    path = path_made_absolute(discovery->arena, path);
    if (str_ends(path, ".icd"))
        add_icd_file(discovery, path);
    else
        add_library(discovery, path, "--driver");
}

bool choose_driver(Arena *arena, const Loader *loader, const char *name,
                   Registrations *registrations, Error *error)
{
    Discovery discovery = {.arena = arena, .loader = loader, .error = error};
    bool is_path = strchr(name, '/'), is_library = strstr(name, ".so");
    if ((is_path || is_library || str_ends(name, ".icd")) && file_kind(name) == FILE_REGULAR)
        add_chosen_file(&discovery, name);
    else if (!is_path)
        discovery.found = find_by_name(arena, registrations, name);
    if (!discovery.found.count && is_library && !is_path && library_find(arena, name))
        add_library(&discovery, name, "--driver");
    if (discovery.found.count > 1)
        return FAIL(error, "--driver '%s' fits several drivers: %s", name,
                    list_registrations(arena, &discovery.found));
    if (discovery.found.count == 0)
        return FAIL(error, "--driver '%s' is %s; registered are: %s", name,
                    is_path ? "not the path of a file" : "no part of a driver's name",
                    list_registrations(arena, registrations));
    *registrations = discovery.found;
    return true;
}

static bool shares_base_name(const Report *report, const Driver *driver)
{
    FOR_EACH (const Driver, other, report->drivers)
        if (other != driver && other->status == DRIVER_OK &&
            str_equal(str_basename(other->library), str_basename(driver->library)))
            return true;
    return false;
}

/* Returns why the loader might skip a working driver, or NULL. */
static const char *possible_skip_reason(const Report *report, const Driver *driver)
{
    const char *folder = getenv("OCL_ICD_VENDORS");
    if (driver->status != DRIVER_OK)
        return NULL;
    if (folder && !str_ends(folder, "/") && str_ends(driver->origin, ".icd"))
        return shares_base_name(report, driver)
                   ? "this loader needs a final slash in OCL_ICD_VENDORS, "
                     "or skips a second library of one name"
                   : "this loader needs a final slash in OCL_ICD_VENDORS";
    return shares_base_name(report, driver) ? "this loader skips a second library of one name"
                                            : NULL;
}

bool some_driver_may_be_skipped(const Report *report)
{
    FOR_EACH (const Driver, driver, report->drivers)
        if (possible_skip_reason(report, driver))
            return true;
    return false;
}

static Key platform_key(const Platform *platform)
{
    return number_key(answers_core_hash(&platform->answers, property_is_comparable));
}

static void ignore_driver(Report *report, Driver *driver, const char *reason)
{
    size_t kept = 0;
    FOR_EACH (const Platform, platform, report->platforms)
        if (platform->driver != driver->library)
            report->platforms.items[kept++] = *platform;
    report->platforms.count = kept;
    driver->status = DRIVER_IGNORED;
    driver->detail = reason;
}

void drop_skipped_drivers(Arena *arena, Report *report, const Transcript *together)
{
    /* Equal platforms are counted, so that each listed one accounts for only one driver's. */
    Tally listed = {0}, claimed = {0};
    FOR_EACH (const Platform, platform, together->platforms)
        tally_add(arena, &listed, platform_key(platform), 1);
    FOR_EACH (Driver, driver, report->drivers) {
        bool is_listed = false;
        FOR_EACH (const Platform, platform, report->platforms) {
            Key key = platform_key(platform);
            if (platform->driver == driver->library)
                is_listed |= tally_add(arena, &claimed, key, 1) <= tally_of(&listed, key);
        }
        const char *reason = possible_skip_reason(report, driver);
        if (reason && !is_listed)
            ignore_driver(report, driver, reason);
    }
}

const char *layers_describe(Arena *arena)
{
    enum { MAX_LAYERS = 64 };
    const char *folder = str_or(environment_get("OPENCL_LAYER_PATH"), "/etc/OpenCL/layers");
    Strings layers = str_split(arena, str_or(getenv("OPENCL_LAYERS"), ""), ":"), paths = {0};
    file_list_folder(arena, folder, &paths);
    FOR_EACH (const char *, path, paths) {
        const char *text = str_ends(*path, ".lay") ? root_read(arena, NULL, *path) : NULL;
        if (text)
            strings_add(arena, &layers, str_trim(arena, text, strcspn(text, "\n")));
    }
    return layers.count ? utf8_repair_string(arena, strings_join(arena, &layers, MAX_LAYERS))
                        : NULL;
}

/* Only the dynamic linker knows its search path, and using it runs the library's code, so this is a
 * helper process. */
void library_finder_run(const Text *input, int descriptor)
{
    const char *name = input->data;
    Arena arena = {0};
    if (library_open(name, LIBRARY_PRIVATE))
        helper_send(descriptor, "%s", str_or(library_path(&arena, name, COMMON_ENTRY), ""));
    arena_free(&arena);
}

const char *library_find(Arena *arena, const char *name)
{
    const char *path;
    if (strchr(name, '/')) {
        path = file_real_path(arena, name);
    } else {
        Helper helper = helper_start(LIBRARY_FINDER_ROLE, name, HELPER_TIMEOUT_MS);
        Strings lines = helper_finish(arena, &helper);
        path = lines.count ? lines.items[0] : NULL;
    }
    return path ? utf8_repair_string(arena, path) : NULL;
}

typedef struct {
    PciVendor vendor;
    const char *name;
    const char *indicators; /* paths that indicate the hardware where the bus does not, as in WSL */
    const char *subfolder;  /* of a library folder, where its packages put it; or NULL */
    const char *folders;    /* other places that are not on the search path */
} VendorLibrary;

static const VendorLibrary vendor_libraries[] = {
    {VENDOR_AMD, "libamdocl64.so", "/sys/module/amdgpu:/dev/kfd:/dev/dxg", NULL,
     "/opt/rocm/lib:/opt/rocm/opencl/lib"},
    {VENDOR_INTEL, "libigdrcl.so", "/sys/module/i915:/sys/module/xe:/dev/dxg", "intel-opencl",
     "/usr/lib/x86_64-linux-gnu:/usr/lib64:/usr/lib:/usr/local/lib64:/usr/local/lib"},
    {VENDOR_NVIDIA, "libnvidia-opencl.so.1", "/sys/module/nvidia:/dev/nvidiactl:/dev/dxg", NULL,
     ""},
};

static bool is_registered(const VendorLibrary *library, const Report *report,
                          Registrations registered)
{
    uint64_t family = driver_family(library->name);
    FOR_EACH (const Registration, registration, registered)
        if (registration->driver.status != DRIVER_IGNORED &&
            driver_family(registration->library) == family)
            return true;
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver->path && driver_family(driver->path) == family)
            return true;
    return false;
}

static bool has_hardware(Arena *arena, const VendorLibrary *library, const Report *report,
                         const char *root)
{
    FOR_EACH (const Card, card, report->cards)
        if (card_vendor(card) == library->vendor)
            return true;
    Strings indicators = str_split(arena, library->indicators, ":");
    for (size_t i = 0; i < indicators.count; i++)
        if (root_kind(arena, root, indicators.items[i]) != FILE_ABSENT)
            return true;
    return false;
}

static const char *find_in(Arena *arena, const VendorLibrary *library, const char *root,
                           const char *folder_list)
{
    Strings folders = str_split(arena, folder_list, ":");
    for (size_t i = 0; i < folders.count; i++) {
        const char *path = arena_printf(arena, "%s/%s/%s", folders.items[i],
                                        str_or(library->subfolder, "."), library->name);
        if (root_kind(arena, root, path) != FILE_REGULAR)
            continue;
        path = root ? root_real_path(arena, root, path) : file_real_path(arena, path);
        return path ? utf8_repair_string(arena, path) : NULL;
    }
    return NULL;
}

static const char *find_vendor_library(Arena *arena, const VendorLibrary *library, const char *root)
{
    const char *path = find_in(arena, library, NULL, str_or(getenv("LD_LIBRARY_PATH"), ""));
    path = path ? path : find_in(arena, library, root, library->folders);
    return path ? path : library_find(arena, library->name);
}

void libraries_record(Arena *arena, Report *report, const char *root, Registrations registered)
{
    Node *found = node_new(arena, NODE_MAP);
    for (size_t i = 0; i < COUNT_OF(vendor_libraries); i++) {
        const VendorLibrary *library = &vendor_libraries[i];
        if (!is_registered(library, report, registered) &&
            has_hardware(arena, library, report, root))
            node_add_string(found, library->name, find_vendor_library(arena, library, root));
    }
    if (found->first)
        node_append(report->host, "libraries", found);
}
