#include "input/files.h"

#include <errno.h>
#include <string.h>

#include "base/hash.h"
#include "base/map.h"
#include "base/str.h"
#include "base/utf8.h"
#include "os/file.h"

typedef struct {
    Arena *arena;
    InputFiles files;
    Map folders_seen; /* so that a symbolic link cannot lead in a circle */
    size_t root_length;
} Walk;

static void add_folder(Walk *walk, const char *folder)
{
    Strings paths = {0};
    if (!map_mark(walk->arena, &walk->folders_seen, file_identity(folder)))
        return;
    if (!file_list_folder(walk->arena, folder, &paths)) {
        int cause = errno;
        *VECTOR_PUSH(walk->arena, walk->files) = (InputFile){folder, folder, cause};
    }
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        if (*str_basename(path) == '.')
            continue;
        /* A broken link is listed, so that reading it fails aloud. */
        FileKind kind = file_kind(path);
        if (kind == FILE_FOLDER)
            add_folder(walk, path);
        else if (kind != FILE_SPECIAL)
            *VECTOR_PUSH(walk->arena, walk->files) = (InputFile){path, path + walk->root_length, 0};
    }
}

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

/* The file's own name, unless another has it too, as with a/clinfo.txt and b/clinfo.txt. */
static void name_hosts(Arena *arena, InputFiles *files)
{
    Map uses = {0};
    FOR_EACH (const InputFile, file, *files) {
        const char *name = str_basename(file->path);
        ++*(size_t *)map_obtain(arena, &uses, hash_bytes(0, name, length_without_ending(name)),
                                sizeof(size_t));
    }
    FOR_EACH (InputFile, file, *files) {
        const char *name = str_basename(file->path);
        if (*(const size_t *)map_get(&uses, hash_bytes(0, name, length_without_ending(name))) > 1)
            name = file->host;
        file->host = utf8_repair(arena, name, length_without_ending(name));
    }
}

InputFiles list_input_files(Arena *arena, const Strings *inputs)
{
    Walk walk = {.arena = arena};
    for (size_t i = 0; i < inputs->count; i++) {
        const char *input = inputs->items[i];
        walk.root_length = strlen(input) + !str_ends(input, "/");
        if (!str_equal(input, "-") && file_kind(input) == FILE_FOLDER)
            add_folder(&walk, input);
        else
            *VECTOR_PUSH(arena, walk.files) = (InputFile){input, input, 0};
    }
    name_hosts(arena, &walk.files);
    return walk.files;
}
