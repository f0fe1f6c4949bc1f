#include "replay/launch.h"

#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "os/file.h"
#include "os/scratch.h"
#include "replay/encode.h"
#include "replay/script.h"

#define DRIVER_FILE "libclreport-replay.so"

/* The driver is beside the program in a build tree, or under its prefix wherever that was moved. */
static const char *find_driver(Arena *arena)
{
    const char *program = str_or(process_own_path(arena), "");
    int folder = (int)(str_basename(program) - program);
    const char *candidates[] = {
        arena_printf(arena, "%.*s" DRIVER_FILE, folder, program),
        arena_printf(arena, "%.*s../lib/clreport/" DRIVER_FILE, folder, program),
        PKGLIBDIR "/" DRIVER_FILE,
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (*candidates[i] == '/' && file_is_readable(candidates[i]))
            return candidates[i];
    return NULL;
}

static const char *share_script(Arena *arena, const Report *report, Error *error)
{
    Text script = {0};
    replay_encode(&script, report);
    const char *path = scratch_share(arena, &script, error);
    text_free(&script);
    return path;
}

static void select_driver(const char *driver, const char *script)
{
    process_set_variable(SCRIPT_VARIABLE, script);
    process_set_variable("OCL_ICD_VENDORS", driver);
    process_set_variable("OCL_ICD_FILENAMES", driver);
    /* ocl-icd must keep the report's order, and take a platform that lacks cl_khr_icd. */
    process_set_variable("OCL_ICD_PLATFORM_SORT", "none");
    process_set_variable("OCL_ICD_ASSUME_ICD_EXTENSION", "1");
}

bool replay_run(Arena *arena, const Report *report, char *const *command, int output,
                Ending *ending, Error *error)
{
    const char *driver = find_driver(arena);
    if (!driver)
        return FAIL(error,
                    "the replay driver " DRIVER_FILE
                    " is neither in ../lib/clreport, seen from this program, nor in " PKGLIBDIR);
    Error cause;
    const char *script = share_script(arena, report, &cause);
    if (!script)
        return FAIL(error, "cannot hand the report to the replay driver %s", cause.cause);
    select_driver(driver, script);
    bool has_run = command_run(command, output, ending) ||
                   FAIL(error, "cannot start %s: %s", command[0], strerror(errno));
    scratch_unshare(arena, script);
    return has_run;
}
