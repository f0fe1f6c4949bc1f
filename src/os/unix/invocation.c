#include "os/unix/invocation.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/str.h"
#include "os/file.h"

static const char *name = "";
static size_t argument_count;

void invocation_remember(int count, char **arguments)
{
    if (count > 0) {
        name = arguments[0];
        argument_count = (size_t)count - 1;
    }
}

size_t invocation_argument_count(void)
{
    return argument_count;
}

const char *invocation_path(Arena *arena)
{
    if (strchr(name, '/'))
        return file_real_path(arena, name);
    Strings folders = str_split(arena, str_or(getenv("PATH"), "/usr/bin:/bin"), ":");
    FOR_EACH (const char *, folder, folders) {
        const char *path = arena_printf(arena, "%s/%s", *folder, name);
        if (file_kind(path) == FILE_REGULAR && access(path, X_OK) == 0)
            return file_real_path(arena, path);
    }
    return NULL;
}
