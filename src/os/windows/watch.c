/* Nothing need be held back here: the children's jobs end with this process. */
#include "os/watch.h"

#include "os/clock.h"
#include "os/windows/win32.h"

struct Watch {
    const Child *children;
    size_t count;
};

Watch *watch_begin(Arena *arena, const Child *children, size_t count)
{
    Watch *watch = ARENA_NEW(arena, Watch);
    *watch = (Watch){children, count};
    return watch;
}

/* The end of a process can be waited for, but a write to an anonymous pipe cannot. */
void watch_wait(Watch *watch, int64_t deadline)
{
    enum { POLL_MS = 10 };
    HANDLE running[MAXIMUM_WAIT_OBJECTS];
    DWORD count = 0;
    for (size_t i = 0; i < watch->count && count < COUNT_OF(running); i++)
        if (watch->children[i].id)
            running[count++] = (HANDLE)watch->children[i].id;
    int64_t wait_ms = deadline - monotonic_ms();
    WaitForMultipleObjects(count, running, FALSE, (DWORD)MIN(MAX(wait_ms, 0), POLL_MS));
}

bool watch_was_interrupted(void)
{
    return false;
}

void watch_end(const Watch *watch)
{
    (void)watch;
}
