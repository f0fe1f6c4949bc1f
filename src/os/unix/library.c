#include "os/library.h"

#include <dlfcn.h>

/* A static musl has no dlopen. A static glibc has one that gives drivers a second C library. */
bool library_can_be_opened(void)
{
    void *program = dlopen(NULL, RTLD_LAZY);
    return program && dlsym(program, "malloc");
}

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
