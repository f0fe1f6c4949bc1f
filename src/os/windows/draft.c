#include "os/draft.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <io.h>
#include <stdatomic.h>

#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/windows/win32.h"

/* The names are global so that the thread that handles Ctrl+C can reach them. */
static Arena names;
static const wchar_t *draft, *target;
static atomic_bool has_draft;

void draft_discard(void)
{
    if (atomic_exchange(&has_draft, false))
        DeleteFileW(draft);
}

/* The draft is a dotfile, which collectors that watch the folder ignore. */
static int begin_draft(const char *path)
{
    const char *name =
        arena_printf(&names, "%.*s.clreport-%lx-%" PRIx64, (int)(str_basename(path) - path), path,
                     GetCurrentProcessId(), (uint64_t)monotonic_ns());
    target = path_to_wide(&names, path);
    draft = path_to_wide(&names, name);
    int descriptor = descriptor_of(open_shared(name, GENERIC_WRITE, CREATE_NEW), _O_WRONLY);
    has_draft = descriptor >= 0;
    return descriptor;
}

bool draft_would_replace(const char *path)
{
    return !str_equal(path, "-") && file_kind(path) == FILE_REGULAR;
}

int draft_open(const char *path)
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
                   ? begin_draft(str_or(file_real_path(&names, path), path))
                   : -1;
    default:
        return begin_draft(path);
    }
}

/* ReplaceFileW keeps the target's permissions, but needs a target. It can fail after it has removed
 * the target, and then the draft must still take the name. */
static bool move_draft(void)
{
    if (ReplaceFileW(target, draft, NULL, 0, NULL, NULL))
        return true;
    DWORD cause = GetLastError();
    if (GetFileAttributesW(target) == INVALID_FILE_ATTRIBUTES)
        return MoveFileExW(draft, target, MOVEFILE_WRITE_THROUGH);
    bool is_held =
        cause == ERROR_UNABLE_TO_REMOVE_REPLACED || cause == ERROR_UNABLE_TO_MOVE_REPLACEMENT;
    SetLastError(is_held ? ERROR_SHARING_VIOLATION : cause);
    return false;
}

/* A file cannot be replaced while it is open, and virus scanners and indexers open new files. */
static bool replace_target(void)
{
    enum { ATTEMPTS = 20, PAUSE_MS = 50 };
    for (int attempt = 1; !move_draft(); attempt++) {
        fail_with_errno();
        if (attempt == ATTEMPTS || (errno != EACCES && errno != EBUSY))
            return false;
        Sleep(PAUSE_MS);
    }
    has_draft = false;
    return true;
}

bool draft_close(int descriptor, bool is_whole)
{
    bool is_synced = !has_draft || FlushFileBuffers(handle_of(descriptor)) || fail_with_errno();
    return _close(descriptor) == 0 && is_synced && (!has_draft || !is_whole || replace_target());
}
