#define _GNU_SOURCE 1
#include "os/library.h"

#include <dlfcn.h>
#include <link.h>

#include "os/file.h"

void *library_open(const char *name, LibraryReach reach)
{
    return dlopen(name, RTLD_LAZY | (reach == LIBRARY_GLOBAL ? RTLD_GLOBAL : RTLD_LOCAL));
}

const char *library_failure(void)
{
    return dlerror();
}

void *library_symbol(void *library, const char *name)
{
    return dlsym(library, name);
}

const char *library_path(Arena *arena, const char *name)
{
    void *library = dlopen(name, RTLD_LAZY | RTLD_NOLOAD);
    const struct link_map *map;
    if (!library)
        return NULL;
    const char *path =
        dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 ? file_real_path(arena, map->l_name) : NULL;
    dlclose(library);
    return path;
}
