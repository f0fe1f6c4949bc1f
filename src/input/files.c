/* Turns the inputs on a command line into a list of files. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "input/input.h"
#include "os/clock.h"
#include "os/file.h"

typedef struct {
    Arena *arena;
    InputFiles files;
    Map folders_seen; /* so that a symbolic link cannot lead in a circle */
} Walk;

/* Only known endings are cut off, since ".com" may be the last part of a host name. */
static size_t length_without_ending(const char *name)
{
    static const char *const endings[] = {".json", ".yaml", ".yml",    ".txt", ".log",
                                          ".out",  ".raw",  ".clinfo", ".md"};
    const char *dot = strrchr(name, '.');
    return dot && dot != name && str_index(dot, endings, COUNT_OF(endings)) >= 0
               ? (size_t)(dot - name)
               : strlen(name);
}

typedef struct {
    const char *path, *stem;
} SortedPath;

static int compare_paths(const void *left, const void *right)
{
    const SortedPath *a = left, *b = right;
    int order = str_compare_natural(a->stem, b->stem);
    return order ? order : strcmp(a->path, b->path);
}

/* Undated reports are taken in this order. It ignores endings, so that pocl-7.json comes before
 * pocl-7.1.json. */
static void sort_paths(Arena *arena, Strings *paths)
{
    SortedPath *sorted = ARENA_ARRAY(arena, SortedPath, paths->count);
    for (size_t i = 0; i < paths->count; i++) {
        const char *path = paths->items[i], *name = str_basename(path);
        size_t length = (size_t)(name - path) + length_without_ending(name);
        sorted[i] = (SortedPath){path, arena_substring(arena, path, length)};
    }
    vector_sort(sorted, paths->count, sizeof *sorted, compare_paths);
    for (size_t i = 0; i < paths->count; i++)
        paths->items[i] = sorted[i].path;
}

static void add_folder(Walk *walk, const char *folder)
{
    Strings paths = {0};
    if (!map_mark(walk->arena, &walk->folders_seen, number_key(file_identity(folder))))
        return;
    bool is_listed = file_list_folder(walk->arena, folder, &paths);
    int cause = errno;
    if (!is_listed)
        *VECTOR_PUSH(walk->arena, walk->files) =
            (InputFile){.path = folder, .listing_error = cause};
    sort_paths(walk->arena, &paths);
    size_t earlier = walk->files.count;
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (*str_basename(path) == '.')
            continue;
        /* A broken link is listed, so that reading it gives an error. */
        FileKind kind = file_kind(path);
        if (kind == FILE_FOLDER)
            add_folder(walk, path);
        else if (kind != FILE_SPECIAL)
            *VECTOR_PUSH(walk->arena, walk->files) = (InputFile){.path = path};
    }
    if (walk->files.count == earlier && is_listed)
        *VECTOR_PUSH(walk->arena, walk->files) =
            (InputFile){.path = folder, .is_empty_folder = true};
}

/* The absolute path without its ending. Links are not resolved, since the user named them. */
static const char *absolute_stem(Arena *arena, const char *working_folder, const char *path)
{
    Arena scratch = {0};
    Strings parts = str_split(
        &scratch,
        arena_printf(&scratch, "%s/%s", path_is_absolute(path) ? "" : working_folder, path), "/");
    Text whole = {0};
    text_add(&whole, "");
    for (size_t i = 0; i < parts.count; i++) {
        if (str_equal(parts.items[i], ".."))
            text_truncate(&whole,
                          whole.length ? (size_t)(strrchr(whole.data, '/') - whole.data) : 0);
        else if (!str_equal(parts.items[i], "."))
            text_printf(&whole, "/%s", parts.items[i]);
    }
    const char *name = str_basename(whole.data);
    const char *stem =
        utf8_repair(arena, whole.data, (size_t)(name - whole.data) + length_without_ending(name));
    text_free(&whole);
    arena_free(&scratch);
    return stem;
}

/* The files that share one name: the first, and the length of the folder that holds them all. */
typedef struct {
    const char *first;
    size_t shared;
} SameName;

static SameName *files_named_like(Arena *arena, Map *by_name, const char *stem)
{
    SameName *same_name =
        map_get_or_add(arena, by_name, text_key(str_basename(stem)), sizeof *same_name);
    if (!same_name->first)
        *same_name = (SameName){stem, (size_t)(str_basename(stem) - stem)};
    return same_name;
}

/* Whether the name says only what the file is or when it was made, as "clinfo-raw" does. */
static bool is_generic_name(Arena *arena, const char *name)
{
    static const char *const generic[] = {
        "baseline", "cl",      "clinfo", "clreport", "current",   "devices", "dump",
        "dumps",    "gpuinfo", "gpus",   "info",     "inventory", "json",    "latest",
        "log",      "logs",    "ocl",    "opencl",   "out",       "output",  "raw",
        "report",   "reports", "result", "snapshot", "stdout",    "text",    "tmp"};
    Strings words = str_split(arena, name, "-_. ");
    bool has_generic_word = false;
    FOR_EACH (const char *, word, words) {
        bool is_generic = str_index(*word, generic, COUNT_OF(generic)) >= 0 ||
                          (strcmp(*word, "gpu") == 0 && !strpbrk(name, DIGITS));
        if (!is_generic && (*word)[strspn(*word, DIGITS "T:Z")])
            return false;
        has_generic_word |= is_generic;
    }
    return has_generic_word || timestamp_is_date(name);
}

/* The shortest end of the stem that has a name that is not generic. Otherwise every HOST/clinfo.txt
 * that is exported by itself would get the same host name, "clinfo". */
static const char *distinctive_end(Arena *arena, const char *stem)
{
    const char *start = str_basename(stem);
    while (start > stem + 1 &&
           is_generic_name(arena, arena_substring(arena, start, strcspn(start, "/"))))
        start = str_find_last(stem, '/', (size_t)(start - 1 - stem)) + 1;
    return start;
}

/* A host is named after its file, with as many folders as distinguish a/clinfo.txt from
 * b/clinfo.txt. */
static void name_hosts(Arena *arena, InputFiles *files)
{
    const char *working_folder = str_or(file_real_path(arena, "."), "");
    Arena scratch = {0};
    Map by_name = {0};
    FOR_EACH (InputFile, file, *files) {
        const char *stem = absolute_stem(arena, working_folder, file->path);
        SameName *same_name = files_named_like(&scratch, &by_name, stem);
        while (same_name->shared && (strncmp(stem, same_name->first, same_name->shared) != 0 ||
                                     stem[same_name->shared - 1] != '/'))
            same_name->shared--;
        file->origin = (Origin){.file = utf8_repair_string(arena, file->path), .stem = stem};
    }
    FOR_EACH (InputFile, file, *files) {
        const char *stem = file->origin.stem, *distinctive = distinctive_end(arena, stem),
                   *unique = stem + files_named_like(&scratch, &by_name, stem)->shared;
        file->origin.host = MIN(distinctive, unique);
    }
    arena_free(&scratch);
}

InputFiles list_input_files(Arena *arena, const Strings *inputs, Map *folders)
{
    Walk walk = {.arena = arena};
    for (size_t i = 0; i < inputs->count; i++) {
        const char *input = inputs->items[i];

        if (!str_equal(input, "-") && file_kind(input) == FILE_FOLDER)
            add_folder(&walk, input);
        else
            *VECTOR_PUSH(arena, walk.files) = (InputFile){.path = input};
    }
    name_hosts(arena, &walk.files);
    if (folders)
        *folders = walk.folders_seen;
    return walk.files;
}

bool would_list_input_file(Arena *arena, const Map *folders, const char *path)
{
    return *str_basename(path) != '.' &&
           map_get(folders, number_key(file_identity(str_folder(arena, path))));
}

Strings inputs_in_natural_order(Arena *arena, const Strings *inputs)
{
    Strings sorted = *inputs;
    for (size_t i = 1; i < inputs->count; i++)
        if (strcmp(inputs->items[i - 1], inputs->items[i]) >= 0)
            return sorted;
    VECTOR_CLONE(arena, sorted);
    sort_paths(arena, &sorted);
    return sorted;
}
