/* macOS, whose OpenCL is a framework of the system. plain.c has the rest. */
#include <limits.h>
#include <mach-o/dyld.h>

#include "os/file.h"
#include "os/process.h"
#include "os/system.h"

const OsFamily os_family = {.name = "macOS",
                            .loader = "/System/Library/Frameworks/OpenCL.framework/OpenCL",
                            .paths_ignore_case = true};

const char *process_own_path(Arena *arena)
{
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 ? file_real_path(arena, path) : NULL;
}
