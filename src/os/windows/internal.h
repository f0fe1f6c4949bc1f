/* Conversions between this program's UTF-8 and errno, and the UTF-16 and error codes of Windows. */
#ifndef CLREPORT_OS_WINDOWS_INTERNAL_H
#define CLREPORT_OS_WINDOWS_INTERNAL_H

#define WIN32_LEAN_AND_MEAN
#include <stdbool.h>
#include <windows.h>

#include <shellapi.h> /* after windows.h */

#include "base/arena.h"

wchar_t *to_wide(Arena *arena, const char *text);
char *from_wide(Arena *arena, const wchar_t *text);

/* These two convert paths, including their slashes. */
wchar_t *path_to_wide(Arena *arena, const char *path);
const char *path_from_wide(Arena *arena, const wchar_t *path);

/* The file of a loaded library, or of the program for NULL. */
const wchar_t *module_file(Arena *arena, HMODULE module);

/* Opens a file or a folder without keeping anybody from using, renaming or removing it. It sets
 * errno on failure. */
HANDLE open_shared(const char *path, DWORD access, DWORD disposition);

/* The C library's descriptor, which then owns the handle; -1 for INVALID_HANDLE_VALUE. */
int descriptor_of(HANDLE handle, int flags);
HANDLE handle_of(int descriptor);

/* Sets errno from GetLastError, and returns false. */
bool fail_with_errno(void);

#endif
