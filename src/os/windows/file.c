/* Files and paths on Windows. */
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <stdatomic.h>
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/process.h"
#include "os/windows/internal.h"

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

/* Only the system files of Linux are resolved link by link. */
const char *file_link_target(Arena *arena, const char *path)
{
    (void)arena;
    (void)path;
    return NULL;
}

/* This and examine() fill `facts` unless the file is absent or special. */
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

/* Some network drives give no file index, and there the real path identifies the file. */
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
    bool is_complete = GetLastError() == ERROR_NO_MORE_FILES || fail_with_errno();
    FindClose(search);
    strings_sort_unique(&names);
    FOR_EACH (const char *, name, names)
        if (!str_equal(*name, ".") && !str_equal(*name, ".."))
            strings_add(arena, paths, arena_printf(arena, "%s%s", start, *name));
    return is_complete;
}

const char *path_from_user(Arena *arena, const char *typed)
{
    /* "E:" is the current folder of that drive, but "E:/name" would be in its root. */
    bool is_drive = is_letter(*typed) && str_equal(typed + 1, ":");
    char *path = arena_printf(arena, "%s%s", typed, is_drive ? "." : "");
    for (char *backslash = path; (backslash = strchr(backslash, '\\'));)
        *backslash = '/';
    return path;
}

bool path_is_absolute(const char *path)
{
    return *path == '/' || (is_letter(*path) && path[1] == ':');
}

/* The names are global so that the thread that handles Ctrl+C can remove the temporary file. */
static Arena names;
static const wchar_t *temporary, *target;
static atomic_bool has_temporary;

void sink_discard(void)
{
    if (atomic_exchange(&has_temporary, false))
        DeleteFileW(temporary);
}

/* The temporary file is a dotfile, which metrics collectors that watch the folder ignore. */
static int open_temporary(const char *path)
{
    const char *name =
        arena_printf(&names, "%.*s.clreport-%lx-%" PRIx64, (int)(str_basename(path) - path), path,
                     GetCurrentProcessId(), (uint64_t)monotonic_ns());
    target = path_to_wide(&names, path);
    temporary = path_to_wide(&names, name);
    int descriptor = descriptor_of(open_shared(name, GENERIC_WRITE, CREATE_NEW), _O_WRONLY);
    has_temporary = descriptor >= 0;
    return descriptor;
}

bool sink_would_replace(const char *path)
{
    return !str_equal(path, "-") && file_kind(path) == FILE_REGULAR;
}

static int open_output(const char *path)
{
    if (str_equal(path, "-"))
        return _dup(STANDARD_OUTPUT);
    switch (file_kind(path)) {
    case FILE_FOLDER:
        errno = EISDIR;
        return -1;
    case FILE_SPECIAL:
        return descriptor_of(open_shared(path, GENERIC_WRITE, OPEN_EXISTING), _O_WRONLY);
    case FILE_REGULAR:
        return file_may_read_and_write(path)
                   ? open_temporary(str_or(file_real_path(&names, path), path))
                   : -1;
    default:
        return open_temporary(path);
    }
}

bool sink_open(Sink *sink, const char *path, Error *error)
{
    *sink = (Sink){.descriptor = open_output(path)};
    return sink->descriptor >= 0 || FAIL(error, "cannot write: %s", strerror(errno));
}

/* ReplaceFileW keeps the target's permissions, but needs an existing target. It can fail after it
 * has removed the target, and then the temporary file must still be renamed. */
static bool move_temporary(void)
{
    if (ReplaceFileW(target, temporary, NULL, 0, NULL, NULL))
        return true;
    DWORD cause = GetLastError();
    if (GetFileAttributesW(target) == INVALID_FILE_ATTRIBUTES)
        return MoveFileExW(temporary, target, MOVEFILE_WRITE_THROUGH);
    bool is_held =
        cause == ERROR_UNABLE_TO_REMOVE_REPLACED || cause == ERROR_UNABLE_TO_MOVE_REPLACEMENT;
    SetLastError(is_held ? ERROR_SHARING_VIOLATION : cause);
    return false;
}

/* A file cannot be replaced while it is open, and virus scanners and indexers open new files. */
static bool replace_target(void)
{
    enum { ATTEMPTS = 20, PAUSE_MS = 50 };
    for (int attempt = 1; !move_temporary(); attempt++) {
        fail_with_errno();
        if (attempt == ATTEMPTS || (errno != EACCES && errno != EBUSY))
            return false;
        Sleep(PAUSE_MS);
    }
    has_temporary = false;
    return true;
}

static bool close_output(int descriptor, bool is_complete)
{
    bool is_synced = !has_temporary || FlushFileBuffers(handle_of(descriptor)) || fail_with_errno();
    return _close(descriptor) == 0 && is_synced &&
           (!has_temporary || !is_complete || replace_target());
}

bool sink_close(Sink *sink, Error *error)
{
    if (!close_output(sink->descriptor, !sink->write_error) && !sink->write_error)
        sink->write_error = errno;
    sink_discard();
    return !sink->write_error || FAIL(error, "cannot write: %s", strerror(sink->write_error));
}

/* Stubs. Windows has neither .icd files nor replay. It has no scratch folders either, since nothing
 * would remove them after Ctrl+C. */

#pragma GCC diagnostic ignored "-Wunused-parameter"
/* NOLINTBEGIN(misc-unused-parameters) */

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

bool command_run(char *const *command, int output, ExitStatus *ending)
{
    errno = ENOSYS;
    return false;
}

int command_propagate_status(ExitStatus ending)
{
    return ending.code;
}

/* NOLINTEND(misc-unused-parameters) */
