#include "model/build.h"

#include <stdlib.h>

#include "base/hash.h"
#include "base/str.h"
#include "os/search.h"

const PropertyId kernel_figures[KERNEL_FIGURES] = {
    KERNEL_kernel_work_group_size, KERNEL_kernel_private_mem_size, KERNEL_kernel_local_mem_size};

static int by_file(const void *left, const void *right)
{
    return str_compare(((const Build *)left)->file, ((const Build *)right)->file);
}

static int by_name(const void *left, const void *right)
{
    return str_compare(((const BuiltKernel *)left)->name, ((const BuiltKernel *)right)->name);
}

static Build build_copy(Arena *arena, const Build *build)
{
    Build copy = {.status = build->status,
                  .code = build->code,
                  .file = arena_string(arena, build->file),
                  .digest = arena_string(arena, build->digest),
                  .source_digest = arena_string(arena, build->source_digest),
                  .step = arena_string(arena, build->step),
                  .message = arena_string(arena, build->message),
                  .log = arena_string(arena, build->log)};
    FOR_EACH (const BuiltKernel, kernel, build->kernels) {
        BuiltKernel *own = VECTOR_PUSH(arena, copy.kernels);
        *own = *kernel;
        own->name = arena_string(arena, kernel->name);
    }
    VECTOR_SORT(copy.kernels, by_name);
    return copy;
}

Builds *builds_copy(Arena *arena, const Builds *builds)
{
    Builds *copy = ARENA_NEW(arena, Builds);
    FOR_EACH (const Build, build, *builds)
        *VECTOR_PUSH(arena, *copy) = build_copy(arena, build);
    VECTOR_SORT(*copy, by_file);
    return copy;
}

uint64_t builds_hash(const Builds *builds, bool core_only)
{
    uint64_t hash = 0;
    FOR_EACH (const Build, build, *builds) {
        hash =
            hash_string(hash_string(hash_number(hash, build->status), build->file), build->digest);
        FOR_EACH (const BuiltKernel, kernel, build->kernels) {
            hash = hash_string(hash, kernel->name);
            for (size_t i = 0; i < KERNEL_FIGURES; i++)
                hash = hash_number(hash, kernel->figures[i]);
        }
        if (!core_only) {
            hash = hash_string(hash_number(hash, (uint32_t)build->code), build->step);
            hash = hash_string(hash_string(hash, build->message), build->log);
            hash = build->source_digest ? hash_string(hash, build->source_digest) : hash;
        }
    }
    return hash;
}

const Build *builds_find_path(const Builds *builds, const char *file)
{
    return builds->count ? bsearch(&(Build){.file = file}, builds->items, builds->count,
                                   sizeof(Build), by_file)
                         : NULL;
}

const Build *builds_find(const Builds *builds, const char *file, const Builds *rivals)
{
    const Build *found = builds_find_path(builds, file);
    if (found)
        return found;
    size_t count = 0;
    FOR_EACH (const Build, build, *builds) {
        if (str_equal(str_basename(build->file), str_basename(file)) &&
            !builds_find_path(rivals, build->file)) {
            found = build;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

bool build_source_differs(const Build *one, const Build *other)
{
    if (one->source_digest && other->source_digest)
        return !str_equal(one->digest, other->digest);
    return !str_equal(str_or(one->source_digest, one->digest),
                      str_or(other->source_digest, other->digest));
}

const BuiltKernel *build_find_kernel(const Build *build, const char *name)
{
    return build->kernels.count ? bsearch(&(BuiltKernel){.name = name}, build->kernels.items,
                                          build->kernels.count, sizeof(BuiltKernel), by_name)
                                : NULL;
}

/* A warning may quote a line of source that has the bare word. */
const char *build_log_find_error(const char *log)
{
    const char *at = search_nocase(log, "error:");
    at = at ? at : search_nocase(log, "error");
    while (at && at > log && at[-1] != '\n')
        at--;
    return str_skip_blanks(at ? at : log);
}

const char *build_log_first_error(Arena *arena, const char *log)
{
    Strings lines = str_split(arena, build_log_find_error(str_or(log, "")), "\n");
    if (lines.count > 1 && str_ends(lines.items[0], ":"))
        return arena_printf(arena, "%s %s", lines.items[0], lines.items[1]);
    return lines.count ? lines.items[0] : NULL;
}
