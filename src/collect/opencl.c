#include "collect/opencl.h"

#include <dlfcn.h>
#include <string.h>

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
    /* Global, as it is in an application that links the loader. */
    void *library = dlopen(LOADER_LIBRARY, RTLD_LAZY | RTLD_GLOBAL);
    if (!library)
        return FAIL(error, "%s", dlerror());
    for (size_t i = 0; i < COUNT_OF(functions); i++)
        if (!opencl_bind((char *)cl + functions[i].offset, dlsym(library, functions[i].name)))
            return FAIL(error, LOADER_LIBRARY " has no %s", functions[i].name);
    return true;
}
