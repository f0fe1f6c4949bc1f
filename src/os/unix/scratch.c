#define _GNU_SOURCE 1
#include "os/scratch.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

#include "os/file.h"

const char *scratch_make(Arena *arena)
{
    const char *parent = getenv("TMPDIR");
    return scratch_make_in(arena, parent && *parent ? parent : "/tmp");
}

const char *scratch_make_in(Arena *arena, const char *parent)
{
    char *folder = arena_printf(arena, "%s/clreport-XXXXXX", parent);
    return mkdtemp(folder) ? arena_printf(arena, "%s/", folder) : NULL;
}

bool scratch_write(const char *path, const void *bytes, size_t size)
{
    FILE *file = fopen(path, "wx");
    if (!file)
        return false;
    bool was_written = size == 0 || fwrite(bytes, size, 1, file) == 1;
    return fclose(file) == 0 && was_written;
}

/* A link or a file goes at the first attempt, so only a real folder is entered. */
static bool remove_tree(Arena *arena, const char *path)
{
    Strings paths = {0};
    if (remove(path) == 0 || (errno != ENOTEMPTY && errno != EEXIST))
        return true;
    file_list_folder(arena, path, &paths);
    for (size_t i = 0; i < paths.count; i++)
        remove_tree(arena, paths.items[i]);
    return remove(path) == 0;
}

/* A compiler that was just killed may still add a file, or hold one open on NFS. */
void scratch_remove(Arena *arena, const char *folder)
{
    enum { ATTEMPTS = 10, PAUSE_NS = 20 * 1000 * 1000 };
    for (int i = 0; i < ATTEMPTS && !remove_tree(arena, folder); i++)
        nanosleep(&(struct timespec){.tv_nsec = PAUSE_NS}, NULL);
}
