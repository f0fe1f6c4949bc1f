#include "collect/opencl.h"

#include <string.h>

#include "os/family.h"
#include "os/library.h"

bool opencl_bind(void *function_pointer, void *address)
{
    memcpy(function_pointer, &address, sizeof address);
    return address != NULL;
}

bool opencl_open(OpenCL *cl, Error *error)
{
    static const struct {
        const char *name;
        size_t offset;
    } functions[] = {
#define ENTRY(name) {#name, offsetof(OpenCL, name)},
        OPENCL_FUNCTIONS(ENTRY)
#undef ENTRY
    };
    /* The loader is global, as it is in an application that links it. */
    void *library = library_open(os_family.loader, LIBRARY_GLOBAL);
    if (!library)
        return FAIL(error, "%s", library_failure());
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (!opencl_bind((char *)cl + functions[i].offset,
                         library_symbol(library, functions[i].name)))
            return FAIL(error, "%s has no %s", os_family.loader, functions[i].name);
    return true;
}
