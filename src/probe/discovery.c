#include "probe/discovery.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "base/file.h"
#include "base/str.h"
#include "base/utf8.h"

#define DEFAULT_FOLDER "/etc/OpenCL/vendors"

typedef struct {
    Arena *arena;
    Registrations found;
    const char *ignored_because; /* while listing what this loader does not read */
} Search;

LoaderKind loader_kind(const Node *loader_facts)
{
    const char *vendor = str_or(node_string(node_get(loader_facts, "vendor")), "");
    return str_starts(vendor, "OCL Icd") ? LOADER_OCL_ICD : LOADER_KHRONOS;
}

static void add(Search *search, const char *library, const char *origin, DriverStatus status,
                const char *detail)
{
    Arena *arena = search->arena;
    if (search->ignored_because) {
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
    struct stat status;
    if (stat(path, &status) == 0 && !S_ISREG(status.st_mode)) {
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
    /* Loaders strip one newline and nothing else. */
    if (str_ends(library, "\n"))
        library[strlen(library) - 1] = '\0';
    add_library(search, library, path);
}

static void add_folder(Search *search, const char *folder)
{
    Strings paths = {0};
    file_list_folder(search->arena, folder, &paths);
    for (size_t i = 0; i < paths.count; i++)
        if (str_ends(paths.items[i], ".icd"))
            add_icd_file(search, paths.items[i]);
}

static const char *nonempty_variable(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? value : NULL;
}

static const char *ocl_icd_folder(void)
{
    return str_or(nonempty_variable("OPENCL_VENDOR_PATH"), DEFAULT_FOLDER);
}

/* OCL_ICD_VENDORS as ocl-icd reads it: a folder, an .icd file or a library. */
static void add_vendors(Search *search, const char *vendors)
{
    struct stat status;
    const char *in_folder = arena_printf(search->arena, "%s/%s", ocl_icd_folder(), vendors);
    if (file_is_folder(vendors))
        add_folder(search, vendors);
    else if (!str_ends(vendors, ".icd"))
        add_library(search, vendors, "OCL_ICD_VENDORS");
    else if (!strchr(vendors, '/') && stat(in_folder, &status) == 0)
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

const char *discovery_source(LoaderKind loader)
{
    if (loader == LOADER_KHRONOS)
        return str_or(getenv("OCL_ICD_VENDORS"), DEFAULT_FOLDER);
    return str_or(nonempty_variable("OCL_ICD_VENDORS"), ocl_icd_folder());
}

Registrations discover_drivers(Arena *arena, LoaderKind loader)
{
    Search search = {.arena = arena};
    const char *source = discovery_source(loader);
    bool is_chosen = nonempty_variable("OCL_ICD_VENDORS");
    if (loader == LOADER_OCL_ICD) {
        (is_chosen ? add_vendors : add_folder)(&search, source);
        search.ignored_because = "this loader (ocl-icd) does not read OCL_ICD_FILENAMES";
        add_filenames(&search);
        return search.found;
    }
    add_filenames(&search);
    add_folder(&search, source);
    if (is_chosen && !file_is_folder(source)) {
        search.ignored_because = "this loader takes only a folder in OCL_ICD_VENDORS";
        add_vendors(&search, source);
    }
    return search.found;
}
