#include "input/files.h"

#include <errno.h>
#include <string.h>
#include <sys/stat.h>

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
} Listing;

static void add_folder(Listing *listing, const char *folder, const struct stat *status)
{
    Strings paths = {0};
    if (!map_mark(listing->arena, &listing->folders_seen,
                  hash_number(status->st_dev, status->st_ino)))
        return;
    if (!file_list_folder(listing->arena, folder, &paths)) {
        int cause = errno;
        *VECTOR_PUSH(listing->arena, listing->files) = (InputFile){folder, folder, cause};
    }
    for (size_t i = 0; i < paths.count; i++) {
        const char *path = paths.items[i];
        struct stat entry;
        if (*str_basename(path) == '.')
            continue;
        /* A broken link is listed, so that reading it fails aloud. */
        bool exists = stat(path, &entry) == 0;
        if (exists && S_ISDIR(entry.st_mode))
            add_folder(listing, path, &entry);
        else if (!exists || S_ISREG(entry.st_mode))
            *VECTOR_PUSH(listing->arena, listing->files) =
                (InputFile){path, path + listing->root_length, 0};
    }
}

/* Only endings that are not the last part of a host name, as ".com" is. */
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
    Listing listing = {.arena = arena};
    for (size_t i = 0; i < inputs->count; i++) {
        const char *input = inputs->items[i];
        struct stat status;
        listing.root_length = strlen(input) + !str_ends(input, "/");
        if (!str_equal(input, "-") && stat(input, &status) == 0 && S_ISDIR(status.st_mode))
            add_folder(&listing, input, &status);
        else
            *VECTOR_PUSH(arena, listing.files) = (InputFile){input, input, 0};
    }
    name_hosts(arena, &listing.files);
    return listing.files;
}
