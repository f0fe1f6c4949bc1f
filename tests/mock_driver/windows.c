/* What the mock needs of Windows, where it stands in for OpenCL.dll. */
#include "mock.h"

#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <windows.h>

FILE *open_configuration(void)
{
    static const wchar_t ending[] = L".conf";
    wchar_t path[MAX_PATH + sizeof ending];
    DWORD length = GetModuleFileNameW(GetModuleHandleW(L"OpenCL.dll"), path, MAX_PATH);
    memcpy(path + length, ending, sizeof ending);
    return _wfopen(path, L"r");
}

void set_variable(const char *name, const char *value)
{
    _putenv_s(name, value);
}

void misbehave_through_system(const char *what)
{
    if (strcmp(what, "crash") == 0)
        RaiseException(EXCEPTION_ACCESS_VIOLATION, EXCEPTION_NONCONTINUABLE, 0, NULL);
    if (strcmp(what, "hang") == 0)
        Sleep(INFINITE);
}
