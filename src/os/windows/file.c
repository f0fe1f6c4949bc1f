#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "os/windows/win32.h"

int file_open(const char *path)
{
    if (file_kind(path) != FILE_FOLDER)
        return descriptor_of(open_shared(path, GENERIC_READ, OPEN_EXISTING), _O_RDONLY);
    errno = EISDIR;
    return -1;
}

/* A console would take the bytes to be in its own code page. */
static bool write_to_console(HANDLE console, const char *bytes, size_t size)
{
    Arena arena = {0};
    const wchar_t *text = to_wide(&arena, arena_substring(&arena, bytes, size));
    DWORD written;
    bool is_written =
        WriteConsoleW(console, text, (DWORD)wcslen(text), &written, NULL) || fail_with_errno();
    arena_free(&arena);
    return is_written;
}

bool file_write_all(int descriptor, const void *bytes, size_t size)
{
    enum { MAX_AT_ONCE = 1 << 20 };
    HANDLE handle = handle_of(descriptor);
    DWORD mode, written;
    if (size && GetConsoleMode(handle, &mode))
        return write_to_console(handle, bytes, size);
    for (const char *at = bytes; size; at += written, size -= written)
        if (!WriteFile(handle, at, (DWORD)MIN(size, MAX_AT_ONCE), &written, NULL))
            return fail_with_errno();
    return true;
}

/* A console counts only if it can be made to understand a terminal's escape sequences. */
bool file_is_terminal(int descriptor)
{
    DWORD mode;
    return GetConsoleMode(handle_of(descriptor), &mode) &&
           SetConsoleMode(handle_of(descriptor), mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING);
}

/* Only Linux's own files are read link by link. */
const char *file_link_target(Arena *arena, const char *path)
{
    (void)arena;
    (void)path;
    return NULL;
}

/* Both fill `facts` unless the file is absent or special. */
static FileKind examine_open(HANDLE handle, BY_HANDLE_FILE_INFORMATION *facts)
{
    if (GetFileType(handle) != FILE_TYPE_DISK || !GetFileInformationByHandle(handle, facts))
        return FILE_SPECIAL;
    return facts->dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? FILE_FOLDER : FILE_REGULAR;
}

static FileKind examine(const char *path, BY_HANDLE_FILE_INFORMATION *facts)
{
    /* Opening a pipe would use up its one connection. */
    if (str_starts_nocase(path, "//./pipe/"))
        return FILE_SPECIAL;
    HANDLE handle = open_shared(path, 0, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return FILE_ABSENT;
    FileKind kind = examine_open(handle, facts);
    CloseHandle(handle);
    return kind;
}

FileKind file_kind(const char *path)
{
    return examine(path, &(BY_HANDLE_FILE_INFORMATION){0});
}

static bool may_open(const char *path, DWORD access)
{
    HANDLE handle = open_shared(path, access, OPEN_EXISTING);
    return handle != INVALID_HANDLE_VALUE && CloseHandle(handle);
}

bool file_is_readable(const char *path)
{
    return may_open(path, GENERIC_READ);
}

bool file_may_read_and_write(const char *path)
{
    return may_open(path, GENERIC_READ | GENERIC_WRITE);
}

const char *file_real_path(Arena *arena, const char *path)
{
    HANDLE handle = open_shared(path, 0, OPEN_EXISTING);
    if (handle == INVALID_HANDLE_VALUE)
        return NULL;
    DWORD length = GetFinalPathNameByHandleW(handle, NULL, 0, FILE_NAME_NORMALIZED);
    wchar_t *real = ARENA_ARRAY(arena, wchar_t, length + 1);
    bool is_found = GetFinalPathNameByHandleW(handle, real, length + 1, FILE_NAME_NORMALIZED);
    CloseHandle(handle);
    return path_from_wide(arena, is_found ? real : path_to_wide(arena, path));
}

/* Some network drives number no file, and there its real path must do. */
uint64_t file_identity(const char *path)
{
    BY_HANDLE_FILE_INFORMATION facts;
    FileKind kind = str_equal(path, "-") ? examine_open(handle_of(STANDARD_INPUT), &facts)
                                         : examine(path, &facts);
    if (kind == FILE_ABSENT || kind == FILE_SPECIAL)
        return 0;
    uint64_t number = (uint64_t)facts.nFileIndexHigh << 32 | facts.nFileIndexLow;
    if (number)
        return hash_number(facts.dwVolumeSerialNumber, number);
    Arena arena = {0};
    number = hash_string(0, str_or(file_real_path(&arena, path), path));
    arena_free(&arena);
    return number;
}

bool file_list_folder(Arena *arena, const char *folder, Strings *paths)
{
    const char *start = arena_printf(arena, "%s%s", folder, str_ends(folder, "/") ? "" : "/");
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(path_to_wide(arena, arena_printf(arena, "%s*", start)), &entry);
    if (search == INVALID_HANDLE_VALUE)
        return fail_with_errno();
    Strings names = {0};
    do {
        if (!(entry.dwFileAttributes & FILE_ATTRIBUTE_HIDDEN))
            strings_add(arena, &names, from_wide(arena, entry.cFileName));
    } while (FindNextFileW(search, &entry));
    bool is_whole = GetLastError() == ERROR_NO_MORE_FILES || fail_with_errno();
    FindClose(search);
    strings_sort_unique(&names);
    FOR_EACH (const char *, name, names)
        if (!str_equal(*name, ".") && !str_equal(*name, ".."))
            strings_add(arena, paths, arena_printf(arena, "%s%s", start, *name));
    return is_whole;
}
