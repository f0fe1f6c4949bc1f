/* Finds the drivers and layers that the installed loader would use. */
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/str.h"
#include "collect/internal.h"
#include "os/file.h"
#include "os/text.h"

#define FOLDER_ENDING "/OpenCL/vendors"

typedef struct {
    Arena *arena;
    const Loader *loader;
    Registrations found;
    const char *ignored_because; /* while listing what this loader does not read */
    Error *error;
    bool has_failed;
} Search;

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
                     .is_nameless = !node_get(facts, "vendor"),
                     .default_folder = find_built_in_folder(arena, path)};
    /* conda-forge patches ocl-icd to do so, and links the system's folder into its own. */
    loader.reads_subfolders =
        path && loader.kind == LOADER_OCL_ICD &&
        file_kind(arena_printf(arena, "%.*s../conda-meta", (int)(str_basename(path) - path),
                               path)) == FILE_FOLDER;
    return loader;
}

static void add(Search *search, const char *library, const char *origin, DriverStatus status,
                const char *detail)
{
    Arena *arena = search->arena;
    if (search->ignored_because) {
        /* Naming a library in both variables is how to select it under any loader. */
        FOR_EACH (const Registration, earlier, search->found)
            if (earlier->driver.status == DRIVER_OK && str_equal(earlier->library, library))
                return;
        status = DRIVER_IGNORED;
        detail = search->ignored_because;
    }
    *VECTOR_PUSH(arena, search->found) =
        (Registration){library,
                       {.library = utf8_repair_string(arena, library),
                        .origin = utf8_repair_string(arena, origin),
                        .status = status,
                        .detail = detail}};
}

static void add_library(Search *search, const char *library, const char *origin)
{
    size_t length = strlen(library);
    if (length == 0)
        add(search, library, origin, DRIVER_LOAD_FAILED, "the file names no library");
    else if (str_starts(str_basename(library), "libOpenCL.so"))
        add(search, library, origin, DRIVER_LOAD_FAILED, "that is the loader, not a driver");
    else if (strchr(library, '\n'))
        add(search, library, origin, DRIVER_LOAD_FAILED,
            "the file has more than one line, which this loader takes as part of the name");
    else if (is_blank(library[length - 1]))
        add(search, library, origin, DRIVER_LOAD_FAILED,
            "the name ends in white space or a Windows line end (CRLF), which loaders take as part "
            "of it");
    else if (str_starts(library, "\xef\xbb\xbf"))
        add(search, library, origin, DRIVER_LOAD_FAILED,
            "the file starts with a byte-order mark, which loaders take as part of the name");
    else
        add(search, library, origin, DRIVER_OK, NULL);
}

static void add_icd_file(Search *search, const char *path)
{
    FileKind kind = file_kind(path);
    if (kind != FILE_ABSENT && kind != FILE_REGULAR) {
        add(search, "", path, DRIVER_IGNORED, "not a regular file; some loaders hang on it");
        return;
    }
    Text contents = {0};
    Error error;
    bool was_read = file_read(path, &contents, &error);
    char *library = text_finish(&contents, search->arena);
    if (!was_read) {
        add(search, "", path, DRIVER_LOAD_FAILED, arena_string(search->arena, error.cause));
        return;
    }
    /* ocl-icd reads one line. The others read the whole file, and strip one newline. */
    if (search->loader->kind == LOADER_OCL_ICD)
        library[strcspn(library, "\n")] = '\0';
    else if (str_ends(library, "\n"))
        library[strlen(library) - 1] = '\0';
    add_library(search, library, path);
}

/* Whether the path is or may be a folder. One that cannot be listed and entered ends the search. */
static bool try_folder(Search *search, const char *path)
{
    Strings unused = {0};
    if (*path &&
        file_list_folder(search->arena, arena_printf(search->arena, "%s/.", path), &unused))
        return true;
    int cause = errno;
    /* A bare name that is no folder here is a library's, whatever this folder permits. */
    if (cause == ENOENT || cause == ENOTDIR ||
        (!strchr(path, '/') && file_kind(path) != FILE_FOLDER))
        return false;
    search->has_failed = true;
    error_set(search->error, (Place){0}, "cannot read the drivers' registrations in '%s': %s", path,
              strerror(cause));
    return true;
}

static void add_tree(Search *search, const char *folder, int levels_below)
{
    Strings paths = {0};
    if (try_folder(search, folder))
        file_list_folder(search->arena, folder, &paths);
    for (size_t i = 0; i < paths.count; i++) {
        if (levels_below && file_kind(paths.items[i]) == FILE_FOLDER)
            add_tree(search, paths.items[i], levels_below - 1);
        else if (str_ends(paths.items[i], ".icd"))
            add_icd_file(search, paths.items[i]);
    }
}

static void add_folder(Search *search, const char *folder)
{
    enum { MAX_LEVELS = 3 };
    add_tree(search, folder, search->loader->reads_subfolders ? MAX_LEVELS : 0);
}

static const char *nonempty_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *ocl_icd_folder(const Loader *loader)
{
    return str_or(nonempty_variable("OPENCL_VENDOR_PATH"), loader->default_folder);
}

/* OCL_ICD_VENDORS as ocl-icd reads it: a folder, an .icd file or a library. */
static void add_vendors(Search *search, const char *vendors)
{
    const char *in_folder =
        arena_printf(search->arena, "%s/%s", ocl_icd_folder(search->loader), vendors);
    if (try_folder(search, vendors))
        add_folder(search, vendors);
    else if (!str_ends(vendors, ".icd"))
        add_library(search, vendors, "OCL_ICD_VENDORS");
    else if (!strchr(vendors, '/') && file_kind(in_folder) != FILE_ABSENT)
        add_icd_file(search, in_folder);
    else
        add_icd_file(search, vendors);
}

static void add_filenames(Search *search)
{
    Strings libraries = str_split(search->arena, str_or(getenv("OCL_ICD_FILENAMES"), ""), ":");
    for (size_t i = 0; i < libraries.count; i++)
        add_library(search, libraries.items[i], "OCL_ICD_FILENAMES");
}

const char *discovery_source(const Loader *loader)
{
    if (loader->kind == LOADER_KHRONOS)
        return str_or(getenv("OCL_ICD_VENDORS"), loader->default_folder);
    return str_or(nonempty_variable("OCL_ICD_VENDORS"), ocl_icd_folder(loader));
}

bool discover_drivers(Arena *arena, const Loader *loader, Registrations *found, Error *error)
{
    Search search = {.arena = arena, .loader = loader, .error = error};
    const char *source = discovery_source(loader);
    bool is_chosen = nonempty_variable("OCL_ICD_VENDORS");
    if (loader->kind == LOADER_OCL_ICD) {
        (is_chosen ? add_vendors : add_folder)(&search, source);
        search.ignored_because = "this loader (ocl-icd) does not read OCL_ICD_FILENAMES";
        add_filenames(&search);
    } else {
        add_filenames(&search);
        add_folder(&search, source);
        search.ignored_because = "this loader takes only a folder in OCL_ICD_VENDORS";
        if (is_chosen && file_kind(source) != FILE_FOLDER)
            add_vendors(&search, source);
    }
    *found = search.found;
    return !search.has_failed;
}

static bool has_namesake(const Report *report, const Driver *driver)
{
    FOR_EACH (const Driver, other, report->drivers)
        if (other != driver && other->status == DRIVER_OK &&
            str_equal(str_basename(other->library), str_basename(driver->library)))
            return true;
    return false;
}

/* Why the loader might skip a working driver, or NULL. */
static const char *doubt_about(const Report *report, const Driver *driver)
{
    const char *folder = getenv("OCL_ICD_VENDORS");
    if (driver->status != DRIVER_OK)
        return NULL;
    if (folder && !str_ends(folder, "/") && str_ends(driver->origin, ".icd"))
        return has_namesake(report, driver) ? "this loader needs a final slash in OCL_ICD_VENDORS, "
                                              "or skips a second library of one name"
                                            : "this loader needs a final slash in OCL_ICD_VENDORS";
    return has_namesake(report, driver) ? "this loader skips a second library of one name" : NULL;
}

bool some_driver_may_be_skipped(const Report *report)
{
    FOR_EACH (const Driver, driver, report->drivers)
        if (doubt_about(report, driver))
            return true;
    return false;
}

static size_t *count_of(Arena *arena, Map *counts, const Platform *platform)
{
    uint64_t key = answers_core_hash(&platform->answers, property_is_comparable);
    return map_get_or_add(arena, counts, number_key(key), sizeof(size_t));
}

/* Takes the driver's platforms from those on offer, and returns whether any was there. */
static bool claim_platforms(Arena *arena, const Report *report, const Driver *driver, Map *offered)
{
    bool has_any = false;
    FOR_EACH (const Platform, platform, report->platforms) {
        size_t *left = count_of(arena, offered, platform);
        if (platform->driver == driver->library && *left) {
            --*left;
            has_any = true;
        }
    }
    return has_any;
}

static void ignore(Report *report, Driver *driver, const char *reason)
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
    Map offered = {0};
    FOR_EACH (const Platform, platform, together->platforms)
        ++*count_of(arena, &offered, platform);
    FOR_EACH (Driver, driver, report->drivers) {
        const char *doubt = doubt_about(report, driver);
        if (!claim_platforms(arena, report, driver, &offered) && doubt)
            ignore(report, driver, doubt);
    }
}

enum { MAX_LAYERS = 64 };

const char *layers_describe(Arena *arena)
{
    const char *folder = getenv("OPENCL_LAYER_PATH");
    Strings layers = str_split(arena, str_or(getenv("OPENCL_LAYERS"), ""), ":"), paths = {0};
    file_list_folder(arena, folder && *folder ? folder : "/etc/OpenCL/layers", &paths);
    for (size_t i = 0; i < paths.count; i++) {
        const char *text =
            str_ends(paths.items[i], ".lay") ? root_read(arena, NULL, paths.items[i]) : NULL;
        if (text)
            strings_add(arena, &layers, str_trim(arena, text, strcspn(text, "\n")));
    }
    return layers.count ? utf8_repair_string(arena, strings_join(arena, &layers, MAX_LAYERS))
                        : NULL;
}
