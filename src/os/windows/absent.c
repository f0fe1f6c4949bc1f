/* What only .icd files and replay need. os_family says that Windows has neither, so these are
 * linked but not reached. */
#include <errno.h>

#include "os/command.h"
#include "os/scratch.h"

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

const char *scratch_make(Arena *arena)
{
    errno = ENOSYS;
    return NULL;
}

bool scratch_write(const char *path, const void *bytes, size_t size)
{
    errno = ENOSYS;
    return false;
}

void scratch_remove(Arena *arena, const char *folder)
{
}

const char *scratch_share(Arena *arena, const Text *contents, Error *error)
{
    error_set(error, (Place){0}, "on Windows");
    return NULL;
}

void scratch_unshare(Arena *arena, const char *path)
{
}

bool command_run(char *const *command, int output, Ending *ending)
{
    errno = ENOSYS;
    return false;
}

int command_end_alike(Ending ending)
{
    return ending.code;
}

/* NOLINTEND(misc-unused-parameters) */
