#include "collect/caches.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "base/hash.h"
#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/scratch.h"

#define NO_FOLDER "/dev/null/none"

static const struct {
    const char *name, *value;
} switches[] = {
    {"POCL_KERNEL_CACHE", "0"},
    {"MESA_SHADER_CACHE_DISABLE", "true"},
    {"MESA_GLSL_CACHE_DISABLE", "true"}, /* older releases of Mesa */
    {"CUDA_CACHE_DISABLE", "1"},
    {"__GL_SHADER_DISK_CACHE", "0"}, /* NVIDIA's Vulkan driver, under clvk or rusticl */
    {"NEO_CACHE_PERSISTENT", "0"},
    {"cl_cache_dir", NO_FOLDER}, /* Intel's older cache, which the row above falls back to */
    {"AMD_COMGR_CACHE", "0"},
    {"OCL_CODE_CACHE_ENABLE", "0"}, /* ROCm before comgr had a cache */
    {"CLVK_CACHE_DIR", NO_FOLDER},
};

static const char *unless_empty(const char *variable)
{
    const char *value = getenv(variable);
    return value && *value ? value : NULL;
}

static const char *cache_folder(Arena *arena)
{
    const char *home = unless_empty("HOME");
    return str_or(unless_empty("XDG_CACHE_HOME"),
                  home ? arena_printf(arena, "%s/.cache", home) : NULL);
}

/* PoCL writes here, and loads libraries from here, even with its cache turned off. */
static const char *pocl_folder(Arena *arena)
{
    bool is_cached = *str_or(getenv("POCL_KERNEL_CACHE"), "1") == '1';
    return str_or(getenv("POCL_CACHE_DIR"),
                  arena_printf(arena, "%s/pocl/%s", str_or(cache_folder(arena), "/tmp"),
                               is_cached ? "kcache" : "uncached"));
}

static const char *temporary_folder(Arena *arena)
{
    (void)arena;
    return str_or(unless_empty("TMPDIR"), "/tmp");
}

static const struct {
    const char *variable;
    const char *(*find)(Arena *arena); /* the folder that an application's driver uses, or NULL */
    bool is_made_by_driver;
} usual_folders[CACHE_FOLDER_COUNT] = {
    [FOLDER_POCL] = {"POCL_CACHE_DIR", pocl_folder, true},
    [FOLDER_CACHE] = {"XDG_CACHE_HOME", cache_folder, true},
    [FOLDER_TEMPORARY] = {"TMPDIR", temporary_folder, false},
};

/* A link that leads nowhere counts as existing, since no folder can be made in its place. */
static const char *nearest_existing(Arena *arena, const char *path)
{
    while (file_kind(path) == FILE_ABSENT && !file_link_target(arena, path)) {
        const char *slash = strrchr(path, '/');
        if (!slash || slash == path)
            return slash ? "/" : ".";
        path = arena_substring(arena, path, (size_t)(slash - path));
    }
    return path;
}

/* Each private folder lies inside the usual one, so it has the same mount options, permissions and
 * quota. Where it cannot be made, the driver gets the usual one, and fails as for an application.
 */
CacheFolders caches_make_folders(Arena *arena, Strings *made)
{
    CacheFolders folders = {0};
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++) {
        const char *usual = usual_folders[i].find(arena);
        if (!usual || !*usual)
            continue;
        const char *own = scratch_make_in(
            arena, usual_folders[i].is_made_by_driver ? nearest_existing(arena, usual) : usual);
        folders.paths[i] = own               ? arena_substring(arena, own, strlen(own) - 1)
                           : errno == ENOSYS ? NULL
                                             : usual;
        if (own)
            strings_add(arena, made, own);
    }
    return folders;
}

void caches_bypass(const CacheFolders *folders)
{
    for (size_t i = 0; i < COUNT_OF(switches); i++)
        process_set_variable(switches[i].name, switches[i].value);
    for (size_t i = 0; i < CACHE_FOLDER_COUNT; i++)
        if (folders->paths[i])
            process_set_variable(usual_folders[i].variable, folders->paths[i]);
}

/* The comment comes last, so that it moves no line of the file. */
const char *caches_make_unique(Arena *arena, const char *source)
{
    return arena_printf(arena, "%s\n// %016" PRIx64 "\n", source,
                        hash_number((uint64_t)time(NULL), (uint64_t)monotonic_ns()));
}
