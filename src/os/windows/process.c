#include "os/process.h"

#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <stdlib.h>

#include "os/draft.h"
#include "os/family.h"
#include "os/file.h"
#include "os/windows/win32.h"

#include <shellapi.h> /* after windows.h */

const Family os_family = {.name = "Windows",
                          .loader = "OpenCL.dll",
                          .paths_ignore_case = true,
                          .variables_ignore_case = true};

static BOOL WINAPI discard_draft_and_die(DWORD event)
{
    (void)event;
    draft_discard();
    return FALSE;
}

void process_prepare(Arena *arena, int *count, char ***arguments)
{
    /* main gets only what fits the code page. */
    wchar_t **wide = CommandLineToArgvW(GetCommandLineW(), count);
    *arguments = ARENA_ARRAY(arena, char *, (size_t)*count + 1);
    for (int i = 0; i < *count; i++)
        (*arguments)[i] = from_wide(arena, wide[i]);
    LocalFree(wide);
    for (int descriptor = STANDARD_INPUT; descriptor <= STANDARD_ERROR; descriptor++)
        _setmode(descriptor, _O_BINARY);
    SetConsoleCtrlHandler(discard_draft_and_die, TRUE);
}

/* Windows has no SIGPIPE: such a write always fails like any other. */
void process_defer_broken_pipe(void)
{
}

bool process_has_broken_pipe(void)
{
    return false;
}

const char *process_own_path(Arena *arena)
{
    return path_from_wide(arena, module_file(arena, NULL));
}

/* A process may have millions of handles. */
bool process_can_open(uint32_t count)
{
    (void)count;
    return true;
}

Strings process_environment(Arena *arena)
{
    Strings settings = {0};
    wchar_t *block = GetEnvironmentStringsW();
    for (const wchar_t *setting = block; setting && *setting; setting += wcslen(setting) + 1)
        strings_add(arena, &settings, from_wide(arena, setting));
    FreeEnvironmentStringsW(block);
    return settings;
}

void process_set_variable(const char *name, const char *value)
{
    Arena arena = {0};
    /* A driver that shares our C library reads that library's copy of the environment. */
    _wputenv(to_wide(&arena, arena_printf(&arena, "%s=%s", name, value ? value : "")));
    SetEnvironmentVariableW(to_wide(&arena, name), value ? to_wide(&arena, value) : NULL);
    arena_free(&arena);
}

/* A process that an exception ends has that exception as its exit code. */
const char *ending_describe(Arena *arena, Ending ending)
{
    static const struct {
        DWORD code;
        const char *name;
    } exceptions[] = {
#define NAMED(code) {code, #code}
        NAMED(STATUS_ACCESS_VIOLATION),       NAMED(STATUS_ILLEGAL_INSTRUCTION),
        NAMED(STATUS_INTEGER_DIVIDE_BY_ZERO), NAMED(STATUS_STACK_OVERFLOW),
        NAMED(STATUS_STACK_BUFFER_OVERRUN),   NAMED(STATUS_BREAKPOINT),
#undef NAMED
    };
    for (size_t i = 0; i < COUNT_OF(exceptions); i++)
        if (exceptions[i].code == (DWORD)ending.code)
            return exceptions[i].name;
    return ending.code < 0 ? arena_printf(arena, "exception 0x%08" PRIX32, (uint32_t)ending.code)
                           : arena_printf(arena, "exit(%d)", ending.code);
}
