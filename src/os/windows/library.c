#include "os/library.h"

#include <string.h>

#include "base/str.h"
#include "os/windows/win32.h"

static Arena failures;
static const char *failure;

bool library_can_be_opened(void)
{
    return true;
}

void *library_open(const char *name, LibraryReach reach)
{
    (void)reach;
    HMODULE library = LoadLibraryW(to_wide(&failures, name));
    if (library)
        return library;
    DWORD code = GetLastError();
    /* Windows catches a crash in a library that is starting, and passes it off as a refusal. */
    if (code == ERROR_NOACCESS)
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    wchar_t wide[256] = L"";
    FormatMessageW(FORMAT_MESSAGE_FROM_SYSTEM | FORMAT_MESSAGE_IGNORE_INSERTS, NULL, code, 0, wide,
                   COUNT_OF(wide), NULL);
    const char *words = from_wide(&failures, wide);
    failure = arena_printf(&failures, "%s: error %lu: %s", name, code,
                           str_trim(&failures, words, strlen(words)));
    return NULL;
}

const char *library_failure(void)
{
    return failure;
}

void *library_symbol(void *library, const char *name)
{
    return (void *)(uintptr_t)GetProcAddress(library, name);
}

const char *library_path(Arena *arena, const char *name, const char *symbol)
{
    (void)symbol;
    HMODULE library = GetModuleHandleW(to_wide(arena, name));
    return library ? path_from_wide(arena, module_file(arena, library)) : NULL;
}
