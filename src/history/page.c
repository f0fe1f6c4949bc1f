/* The result of `history` in words. */
#include "base/str.h"
#include "history/internal.h"
#include "os/clock.h"

/* --all removes the first two limits. */
enum { MAX_LINES = 8, MAX_EPISODES = 4, MAX_NAMED = 3 };

typedef struct {
    Arena *arena;
    const History *history;
    const Event *event;
    size_t max_lines, max_episodes;
} Writer;

/* The hosts that had an event at the same times. */
typedef struct {
    const char *when;
    const Episode *example;
    Strings hosts;
    int64_t start;
    size_t serial;
} TimeGroup;
typedef VECTOR(TimeGroup *) TimeGroups;

const char *describe_moment(Arena *arena, const History *history, Audience audience,
                            const Host *host, const Record *record)
{
    int64_t interval = history->timing.interval;
    if (!record->is_dated)
        return history->hosts.count == 1
                   ? record->file
                   : arena_printf(arena, "report %td", record - host->records.items + 1);
    bool is_daily = !interval || interval >= SECONDS_PER_DAY * 3 / 4;
    return describe_time_for(arena, audience, record->seconds,
                             is_daily                         ? TO_DAY
                             : interval <= SECONDS_PER_MINUTE ? TO_SECOND
                                                              : TO_MINUTE);
}

static const char *describe_span(const Writer *writer, const Episode *episode)
{
    Arena *arena = writer->arena;
    const Record *end = episode_ended(episode);
    const char *began = describe_moment(arena, writer->history, FOR_OPERATOR, episode->host,
                                        episode_began(episode));
    if (episode->of_model)
        began =
            arena_printf(arena, "%s, %zu of %zu %s%s", began, episode->devices, episode->of_model,
                         writer->event->finding.part->address ? "card" : "device",
                         str_plural(episode->of_model));
    if (end)
        return arena_printf(
            arena, "%s, %s %s", began,
            episode->ended_with_loss ? "until the device was lost" : "undone",
            describe_moment(arena, writer->history, FOR_OPERATOR, episode->host, end));
    if (!episode->is_lasting || !finding_is_negative(&writer->event->finding))
        return began;
    return host_is_retired(writer->history->query.policy, episode->host)
               ? arena_printf(arena, "%s, until the host was retired", began)
               : arena_printf(arena, "since %s", began);
}

static bool is_same_subject(const Episode *a, const Episode *b)
{
    bool is_same = a->host == b->host && a->is_lasting && a->places.count == b->places.count;
    for (size_t i = 0; is_same && i < a->places.count; i++)
        is_same = str_equal(a->places.items[i], b->places.items[i]);
    return is_same;
}

/* Describes the episode at `first` and later ones on the same devices, and marks them as taken. */
static const char *describe_run(const Writer *writer, size_t first, bool *is_taken)
{
    const Episode *episodes = writer->event->episodes.items;
    Strings spans = {0};
    for (size_t i = first;
         i < writer->event->episodes.count && episodes[i].host == episodes[first].host; i++) {
        if (i == first || is_same_subject(&episodes[first], &episodes[i])) {
            strings_add(writer->arena, &spans, describe_span(writer, &episodes[i]));
            is_taken[i] = true;
        }
    }
    size_t count = spans.count;
    if (count == 1)
        return spans.items[0];
    /* A long list keeps its first episodes and its latest one. */
    if (count > writer->max_episodes) {
        spans.count = writer->max_episodes;
        spans.items[spans.count - 2] = "...";
        spans.items[spans.count - 1] = spans.items[count - 1];
    }
    return arena_printf(writer->arena, "%zu times (%s)", count,
                        strings_join_with(writer->arena, &spans, "; "));
}

static int by_start(const void *left, const void *right)
{
    const TimeGroup *a = *(TimeGroup *const *)left, *b = *(TimeGroup *const *)right;
    return FIRST_DIFFERENCE(ORDER_OF(a->start, b->start), ORDER_OF(a->serial, b->serial));
}

/* Each group becomes one line. An episode with card ids gets its own group if the hosts are few,
 * and a move always does. */
static TimeGroups group_by_time(const Writer *writer, size_t host_count)
{
    Arena *arena = writer->arena;
    const Event *event = writer->event;
    bool *is_taken = ARENA_ARRAY(arena, bool, event->episodes.count);
    Map by_words = {0};
    TimeGroups groups = {0};
    for (size_t i = 0; i < event->episodes.count; i++) {
        const Episode *episode = &event->episodes.items[i];
        if (is_taken[i])
            continue;
        const char *when = describe_run(writer, i, is_taken);
        bool stands_alone =
            episode->from.host || (episode->ids.count && host_count <= writer->max_lines);
        TimeGroup *group = map_get_or_add(arena, &by_words,
                                          (Key){{stands_alone ? i + 1 : 0}, {when}}, sizeof *group);
        if (!group->when) {
            const Record *began = episode_began(episode);
            *group =
                (TimeGroup){.when = when,
                            .example = episode,
                            .start = began->is_dated ? began->seconds : (int64_t)episode->began,
                            .serial = i};
            *VECTOR_PUSH(arena, groups) = group;
        }
        strings_add_unless_last(arena, &group->hosts, episode->host->name);
    }
    VECTOR_SORT(groups, by_start);
    return groups;
}

static const char *describe_place(const Writer *writer, const Episode *episode)
{
    const PreviousSlot *from = &episode->from;
    return episode_describe_place(
        writer->arena, episode,
        from->host ? describe_moment(writer->arena, writer->history, FOR_OPERATOR, from->host,
                                     &from->host->records.items[from->position])
                   : NULL);
}

/* The entry names its hosts, so a line that is about all of them does not. */
static const char *describe_group(const Writer *writer, const TimeGroup *group, size_t host_count)
{
    Text text = {0};
    text_add(&text, group->when);
    if (group->hosts.count < host_count)
        text_printf(&text, " %s", name_hosts(writer->arena, &group->hosts, MAX_NAMED));
    if (group->hosts.count == 1)
        text_add(&text, describe_place(writer, group->example));
    return text_finish(&text, writer->arena);
}

static Entry entry_of_event(Arena *arena, const History *history, const Event *event)
{
    bool in_full = history->query.in_full;
    Writer writer = {arena, history, event, in_full ? SIZE_MAX : MAX_LINES,
                     in_full ? SIZE_MAX : MAX_EPISODES};
    Entry entry = (event->status == EVENT_RESOLVED && event_is_over(event) ? entry_of_past_finding
                                                                           : entry_of_finding)(
        arena, &event->finding, history->query.policy, for_operator(in_full));
    Strings explanation = entry.details, times = {0}, context = {0};
    entry.fails = false;
    entry.hosts = event_hosts(arena, event);
    entry.details = (Strings){0};
    TimeGroups groups = group_by_time(&writer, entry.hosts.count);
    for (size_t i = 0; i < groups.count; i++)
        strings_add(arena, &times, describe_group(&writer, groups.items[i], entry.hosts.count));
    FOR_EACH (const SharedChange, shared, event->context.all)
        strings_add(arena, &context, shared_change_describe(arena, shared, entry.hosts.count));
    add_limited_lines(arena, &entry.details, &times, writer.max_lines);
    add_limited_lines(arena, &entry.details, &context, writer.max_lines);
    strings_append(arena, &entry.details, &explanation);
    /* If there is only one host, the conclusion names it. */
    if (history->hosts.count == 1 && entry.hosts.count == 1)
        entry.hosts = (Strings){0};
    return entry;
}

static const struct {
    const char *heading, *short_name;
} status_words[EVENT_STATUS_COUNT] = {
    [EVENT_OPEN] = {"Got worse, and still so", "still worse"},
    [EVENT_FLAPPING] = {"Comes and goes", "flapping"},
    [EVENT_RESOLVED] = {"Got worse, and is over", "over"},
    [EVENT_OTHER] = {"Other changes", "other"},
};

static Section section_of_status(Arena *arena, const History *history, EventStatus status)
{
    Section section = {.heading = status_words[status].heading};
    FOR_EACH (Event *const, event, history->events.list)
        if ((*event)->status == status)
            *VECTOR_PUSH(arena, section.entries) = entry_of_event(arena, history, *event);
    return section;
}

static int by_message(const void *left, const void *right)
{
    return str_compare(((const Entry *)left)->message, ((const Entry *)right)->message);
}

static Section section_of_stopped_hosts(Arena *arena, const History *history)
{
    Section section = {.heading = "Stopped reporting"};
    Map positions = {0};
    for (size_t i = 0; i < history->silent_hosts.count; i++) {
        const Host *host = history->silent_hosts.items[i];
        const char *message =
            arena_printf(arena, "no report after %s",
                         describe_moment(arena, history, FOR_OPERATOR, host, host_latest(host)));
        Entry *entry = VECTOR_GET_OR_ADD(arena, section.entries, &positions, text_key(message));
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
    Strings notes = {0};
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        const Gap *gap = &history->gaps->of[kind];
        if (!gap->is_present)
            continue;
        size_t limit =
            history->query.in_full || gap_table[kind].has_sentence_items ? SIZE_MAX : MAX_NAMED;
        const char *words = gap_describe(arena, history->gaps, kind, limit);
        if (gap->hosts.count && history->hosts.count > 1)
            words =
                arena_printf(arena, "%s (%s)", words, name_hosts(arena, &gap->hosts, MAX_NAMED));
        strings_add(arena, &notes, words);
    }
    note_unused_acceptances(arena, &notes, history->query.policy);
    return section_of_lines(arena, "Assumed, or not compared", "What", &notes);
}

static const char *describe_dates(Arena *arena, Period period)
{
    if (!period.dated)
        return NULL;
    const char *first = timestamp_format(arena, period.first),
               *last = timestamp_format(arena, period.last);
    return period.first == period.last ? arena_printf(arena, "Reports of %s.", first)
                                       : arena_printf(arena, "Reports from %s to %s.", first, last);
}

static const char *conclude(Arena *arena, const History *history)
{
    size_t counts[EVENT_STATUS_COUNT] = {0}, events = history->events.list.count,
           reports = history->period.dated + history->period.undated,
           silent = history->silent_hosts.count;
    for (size_t i = 0; i < events; i++)
        counts[history->events.list.items[i]->status]++;
    Strings parts = {0};
    for (EventStatus status = 0; status < EVENT_STATUS_COUNT; status++)
        if (counts[status])
            strings_add(
                arena, &parts,
                arena_printf(arena, "%zu %s", counts[status], status_words[status].short_name));
    Text words = {0};
    text_printf(&words, "%zu report%s of ", reports, str_plural(reports));
    if (history->hosts.count == 1)
        text_add(&words, history->hosts.items[0]->name);
    else
        text_printf(&words, "%zu hosts", history->hosts.count);
    if (events)
        text_printf(&words, ": %zu event%s (%s)", events, str_plural(events),
                    strings_join(arena, &parts, SIZE_MAX));
    else
        text_add(&words, ": no events");
    if (history_count_left_out(history))
        text_printf(&words, ", %zu info (shown by --all)", history_count_left_out(history));
    if (silent)
        text_printf(&words, "; %zu host%s stopped reporting", silent, str_plural(silent));
    if (history->retired_hosts.count)
        text_printf(&words, "; %zu retired", history->retired_hosts.count);
    size_t skipped = history->gaps->of[GAP_INPUT_UNREADABLE].items.count;
    if (skipped)
        text_printf(&words, "; %zu input%s skipped", skipped, str_plural(skipped));
    return text_finish(&words, arena);
}

Page history_page(Arena *arena, const History *history)
{
    Page page = {.command = "history",
                 .conclusion = conclude(arena, history),
                 .dates = describe_dates(arena, history->period)};
    page_add_section(arena, &page, section_of_status(arena, history, EVENT_OPEN));
    page_add_section(arena, &page, section_of_status(arena, history, EVENT_FLAPPING));
    page_add_section(arena, &page, section_of_stopped_hosts(arena, history));
    page_add_section(arena, &page, section_of_status(arena, history, EVENT_RESOLVED));
    page_add_section(arena, &page, section_of_status(arena, history, EVENT_OTHER));
    page_add_section(arena, &page, section_of_notes(arena, history));
    return page;
}
