#define _GNU_SOURCE 1
#include "os/scratch.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "os/file.h"

const char *scratch_make(Arena *arena)
{
    const char *parent = getenv("TMPDIR");
    char *folder = arena_printf(arena, "%s/clreport-XXXXXX", parent && *parent ? parent : "/tmp");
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

void scratch_remove(Arena *arena, const char *folder)
{
    Strings paths = {0};
    file_list_folder(arena, folder, &paths);
    for (size_t i = 0; i < paths.count; i++)
        remove(paths.items[i]);
    remove(folder);
}
