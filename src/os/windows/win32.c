/* Conversions between this program's UTF-8 and errno, and the UTF-16 and error codes of Windows. */
#include <errno.h>
#include <io.h>
#include <wchar.h>

#include "base/str.h"
#include "os/file.h"
#include "os/windows/internal.h"

enum { MAX_LONG_PATH = 32767 };

wchar_t *to_wide(Arena *arena, const char *text)
{
    int length = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = ARENA_ARRAY(arena, wchar_t, (size_t)length);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, length);
    return wide;
}

char *from_wide(Arena *arena, const wchar_t *text)
{
    int size = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *narrow = ARENA_ARRAY(arena, char, (size_t)size);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, narrow, size, NULL, NULL);
    return narrow;
}

/* Windows takes a path of more than about 250 characters only in full, and behind "\\?\". */
wchar_t *path_to_wide(Arena *arena, const char *path)
{
    enum { MAX_PLAIN_PATH = 240 };
    wchar_t *wide = to_wide(arena, path);
    DWORD length = GetFullPathNameW(wide, 0, NULL, NULL);
    wchar_t *full = ARENA_ARRAY(arena, wchar_t, length + 1);
    if (!GetFullPathNameW(wide, length, full, NULL))
        return wide;
    if (length <= MAX_PLAIN_PATH || wcsncmp(full, L"\\\\?\\", 4) == 0)
        return full;
    const char *rest = from_wide(arena, full);
    bool is_remote = scan_literal(&rest, "\\\\");
    return to_wide(arena, arena_printf(arena, "\\\\?\\%s%s", is_remote ? "UNC\\" : "", rest));
}

const char *path_from_wide(Arena *arena, const wchar_t *path)
{
    const char *plain = path_from_user(arena, from_wide(arena, path));
    if (scan_literal(&plain, "//?/UNC/"))
        return arena_printf(arena, "//%s", plain);
    scan_literal(&plain, "//?/");
    return plain;
}

const wchar_t *module_file(Arena *arena, HMODULE module)
{
    wchar_t *file = ARENA_ARRAY(arena, wchar_t, MAX_LONG_PATH + 1);
    GetModuleFileNameW(module, file, MAX_LONG_PATH);
    return file;
}

HANDLE open_shared(const char *path, DWORD access, DWORD disposition)
{
    Arena arena = {0};
    HANDLE handle = CreateFileW(path_to_wide(&arena, path), access,
                                FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE, NULL,
                                disposition, FILE_FLAG_BACKUP_SEMANTICS, NULL);
    if (handle == INVALID_HANDLE_VALUE)
        fail_with_errno();
    arena_free(&arena);
    return handle;
}

int descriptor_of(HANDLE handle, int flags)
{
    return handle == INVALID_HANDLE_VALUE ? -1 : _open_osfhandle((intptr_t)handle, flags);
}

HANDLE handle_of(int descriptor)
{
    return (HANDLE)_get_osfhandle(descriptor);
}

bool fail_with_errno(void)
{
    static const struct {
        DWORD code;
        int number;
    } errors[] = {
        {ERROR_FILE_NOT_FOUND, ENOENT},
        {ERROR_PATH_NOT_FOUND, ENOENT},
        {ERROR_INVALID_NAME, ENOENT},
        {ERROR_INVALID_DRIVE, ENOENT},
        {ERROR_BAD_NETPATH, ENOENT},
        {ERROR_BAD_NET_NAME, ENOENT},
        {ERROR_DIRECTORY, ENOTDIR},
        {ERROR_ACCESS_DENIED, EACCES},
        {ERROR_WRITE_PROTECT, EROFS},
        {ERROR_SHARING_VIOLATION, EBUSY},
        {ERROR_LOCK_VIOLATION, EBUSY},
        {ERROR_FILE_EXISTS, EEXIST},
        {ERROR_DISK_FULL, ENOSPC},
        {ERROR_HANDLE_DISK_FULL, ENOSPC},
        {ERROR_BROKEN_PIPE, EPIPE},
        {ERROR_NO_DATA, EPIPE},
        {ERROR_NOT_ENOUGH_MEMORY, ENOMEM},
        {ERROR_OUTOFMEMORY, ENOMEM},
        {ERROR_INVALID_HANDLE, EBADF},
        {ERROR_TOO_MANY_OPEN_FILES, EMFILE},
        {ERROR_FILENAME_EXCED_RANGE, ENAMETOOLONG},
    };
    DWORD code = GetLastError();
    errno = EIO;
    for (size_t i = 0; i < COUNT_OF(errors); i++)
        if (errors[i].code == code)
            errno = errors[i].number;
    return false;
}
