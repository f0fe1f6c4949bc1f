#include "history/history_page.h"

#include "base/hash.h"
#include "base/str.h"
#include "history/event_words.h"
#include "history/lanes.h"
#include "render/finding_words.h"

static const struct {
    const char *heading, *tally;
} status_words[EVENT_STATUS_COUNT] = {
    [EVENT_OPEN] = {"Got worse, and still so", "still worse"},
    [EVENT_FLAPPING] = {"Comes and goes", "flapping"},
    [EVENT_RESOLVED] = {"Got worse, and is over", "over"},
    [EVENT_OTHER] = {"Other changes", "other"},
};

static Section section_of_status(Arena *arena, const History *history, EventStatus status)
{
    Section section = {.heading = status_words[status].heading};
    for (size_t i = 0; i < history->events.list.count; i++) {
        const Event *event = history->events.list.items[i];
        if (event_status(event) == status)
            *VECTOR_PUSH(arena, section.entries) = entry_of_event(arena, history, event);
    }
    return section;
}

static int by_message(const void *left, const void *right)
{
    return str_compare(((const Entry *)left)->message, ((const Entry *)right)->message);
}

static Section section_of_silence(Arena *arena, const History *history)
{
    Section section = {.heading = "Stopped reporting"};
    Map positions = {0};
    for (size_t i = 0; i < history->silent_hosts.count; i++) {
        const Chronicle *host = history->silent_hosts.items[i];
        const char *message =
            arena_printf(arena, "no report after %s",
                         describe_moment(arena, history, host, chronicle_last(host)));
        Entry *entry =
            VECTOR_GET_OR_ADD(arena, section.entries, &positions, hash_string(0, message));
        if (!entry->message)
            *entry = (Entry){
                .label = "silent", .tone = TONE_WARNING, .name = "silent", .message = message};
        strings_add(arena, &entry->hosts, host->name);
    }
    VECTOR_SORT(section.entries, by_message);
    return section;
}

static Section section_of_notes(Arena *arena, const History *history)
{
    enum { MAX_NAMED = 3 };
    Strings notes = {0};
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Gap *gap = &history->gaps.of[kind];
        if (!gap->is_present)
            continue;
        size_t most =
            history->query.with_info || gap_table[kind].has_sentence_items ? SIZE_MAX : MAX_NAMED;
        const char *words = gap_describe(arena, &history->gaps, kind, most);
        if (gap->hosts.count && history->hosts.count > 1)
            words =
                arena_printf(arena, "%s (%s)", words, name_hosts(arena, &gap->hosts, MAX_NAMED));
        strings_add(arena, &notes, words);
    }
    note_unused_acceptances(arena, &notes, history->query.policy);
    return section_of_lines(arena, "Assumed, or not compared", "What", &notes);
}

static const char *describe_dates(Arena *arena, Dates dates)
{
    if (!dates.first)
        return NULL;
    if (dates.first->seconds == dates.last->seconds)
        return arena_printf(arena, "Reports of %s.", record_time(arena, dates.first));
    return arena_printf(arena, "Reports from %s to %s.", record_time(arena, dates.first),
                        record_time(arena, dates.last));
}

static const char *conclude(Arena *arena, const History *history)
{
    size_t counts[EVENT_STATUS_COUNT] = {0}, events = history->events.list.count,
           silent = history->silent_hosts.count;
    for (size_t i = 0; i < events; i++)
        counts[event_status(history->events.list.items[i])]++;
    Strings tallies = {0};
    for (EventStatus status = 0; status < EVENT_STATUS_COUNT; status++)
        if (counts[status])
            strings_add(arena, &tallies,
                        arena_printf(arena, "%zu %s", counts[status], status_words[status].tally));
    Text words = {0};
    text_printf(&words, "%zu report%s of ", history->report_count,
                str_plural(history->report_count));
    if (history->hosts.count == 1)
        text_add(&words, history->hosts.items[0]->name);
    else
        text_printf(&words, "%zu hosts", history->hosts.count);
    if (events)
        text_printf(&words, ": %zu event%s (%s)", events, str_plural(events),
                    strings_join(arena, &tallies, SIZE_MAX));
    else
        text_add(&words, ": no events");
    if (history->info_count)
        text_printf(&words, ", %zu info (shown by --all)", history->info_count);
    if (silent)
        text_printf(&words, "; %zu host%s stopped reporting", silent, str_plural(silent));
    size_t skipped = history->gaps.of[GAP_INPUT_UNREADABLE].items.count;
    if (skipped)
        text_printf(&words, "; %zu input%s skipped", skipped, str_plural(skipped));
    return text_finish(&words, arena);
}

Page history_page(Arena *arena, const History *history)
{
    Page page = {.command = "history",
                 .conclusion = conclude(arena, history),
                 .dates = describe_dates(arena, history->dates)};
    page_add_section(arena, &page, history_timeline(arena, history));
    page_add_section(arena, &page, section_of_status(arena, history, EVENT_OPEN));
    page_add_section(arena, &page, section_of_status(arena, history, EVENT_FLAPPING));
    page_add_section(arena, &page, section_of_silence(arena, history));
    page_add_section(arena, &page, section_of_status(arena, history, EVENT_RESOLVED));
    page_add_section(arena, &page, section_of_status(arena, history, EVENT_OTHER));
    page_add_section(arena, &page, section_of_notes(arena, history));
    return page;
}
