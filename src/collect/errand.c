#include "collect/errand.h"

#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"

/* The child may have waited for a lock that a driver held until now, or for room in the pipe. */
enum { LAST_CHANCE_MS = 100 };

Errand errand_start(Arena *arena, ChildMain run, const void *argument)
{
    Errand errand = {{.records = -1, .chatter = -1}, monotonic_ms() + ERRAND_MS};
    ChildWatch *watch = child_watch_begin(arena, &errand.child, 1);
    if (watch) {
        child_start(&errand.child, watch, run, argument);
        child_watch_end(watch);
    }
    return errand;
}

/* A pipe keeps a short write in one piece, so lines from several threads do not mix. */
void errand_tell(int descriptor, const char *pattern, ...)
{
    Text line = {0};
    va_list arguments;
    va_start(arguments, pattern);
    text_vprintf(&line, pattern, arguments);
    va_end(arguments);
    text_add_char(&line, '\n');
    file_write_all(descriptor, line.data, line.length);
    text_free(&line);
}

/* Whether there may be more to hear. */
static bool hear(Child *child, Text *told)
{
    char bytes[16 << 10];
    Ending ending;
    bool has_ended = child_has_ended(child, &ending);
    child_read(&child->chatter, bytes, sizeof bytes);
    size_t size = child_read(&child->records, bytes, sizeof bytes);
    text_add_bytes(told, bytes, size);
    return size || !has_ended;
}

Strings errand_finish(Arena *arena, Errand *errand)
{
    Child *child = &errand->child;
    Text told = {0};
    int64_t last_chance = monotonic_ms() + LAST_CHANCE_MS;
    int64_t deadline = LARGER(errand->deadline, last_chance);
    ChildWatch *watch = child->id ? child_watch_begin(arena, child, 1) : NULL;
    while (watch && hear(child, &told) && monotonic_ms() < deadline &&
           !child_watch_was_interrupted(watch))
        if (!child_has_ended(child, &(Ending){0}))
            child_watch_wait(watch, deadline);
    child_release(child);
    if (watch)
        child_watch_end(watch);
    return str_split(arena, text_finish(&told, arena), "\n");
}
