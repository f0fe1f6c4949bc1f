/* What .icd files and replay need, of which Windows has neither. It has no scratch folders either,
 * since nothing would remove them after Ctrl-C. */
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

const char *scratch_make_in(Arena *arena, const char *parent)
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
