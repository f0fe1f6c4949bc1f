#include "collect/errand.h"

#include "base/str.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/watch.h"

/* The child may have waited for a lock that a driver held until now, or for room in the pipe. */
enum { LAST_CHANCE_MS = 100 };

Helper errand_start(const char *role, const char *orders)
{
    Helper errand = {.deadline = monotonic_ms() + HELPER_TIMEOUT_MS};
    Text text = {0};
    text_add(&text, str_or(orders, ""));
    if (child_start(&errand.child, role))
        child_give_orders(&errand.child, &text);
    text_free(&text);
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

Strings errand_finish(Arena *arena, Helper *errand)
{
    Child *child = &errand->child;
    Text told = {0};
    int64_t last_chance = monotonic_ms() + LAST_CHANCE_MS;
    int64_t deadline = MAX(errand->deadline, last_chance);
    Watch *watch = child->id ? watch_begin(arena, child, 1) : NULL;
    while (watch && hear(child, &told) && monotonic_ms() < deadline && !watch_was_interrupted())
        if (!child_has_ended(child, &(Ending){0}))
            watch_wait(watch, deadline);
    child_release(child);
    if (watch)
        watch_end(watch);
    return str_split(arena, text_finish(&told, arena), "\n");
}
