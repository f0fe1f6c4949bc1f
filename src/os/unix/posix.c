/* Any Unix with an ICD loader, such as FreeBSD. plain.c has the rest. */
#include "os/process.h"
#include "os/system.h"
#include "os/unix/internal.h"

const OsFamily os_family = {"POSIX", "libOpenCL.so.1", .has_icd_files = true, .has_sysfs = true};

const char *process_own_path(Arena *arena)
{
    return invocation_path(arena);
}
