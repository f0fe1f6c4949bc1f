/* A history for a recipient. Each host's dates are notes of the events, from which the page draws
 * the timeline. */
#include "base/str.h"
#include "history/internal.h"

typedef struct {
    Arena *arena;
    const History *history;
    Timeline timeline;
    Map absent; /* the hosts that are silent or retired */
} Writer;

static const char *moment_of(const Writer *writer, const Host *host, size_t position)
{
    return describe_moment(writer->arena, writer->history, FOR_RECIPIENT, host,
                           &host->records.items[position]);
}

static bool is_state(const Event *event, const Episode *episode)
{
    return episode->is_lasting && finding_is_negative(&event->finding);
}

static const char *describe_when(const Writer *writer, const Event *event, const Episode *episode)
{
    const char *began = moment_of(writer, episode->host, episode->began);
    if (episode->ended == NEVER)
        return arena_printf(writer->arena, "%s%s", is_state(event, episode) ? "since " : "", began);
    return arena_printf(writer->arena, "from %s until %s%s", began,
                        episode->ended_with_loss ? "the device was lost, on " : "",
                        moment_of(writer, episode->host, episode->ended));
}

/* Hosts can share a lane if several devices are only counted. A card that is lost, moved or
 * replaced is always named. */
static const char *describe_devices(const Writer *writer, const Episode *episode)
{
    Arena *arena = writer->arena;
    const PreviousSlot *from = &episode->from;
    Text words = {0};
    if (episode->devices > 1 && !episode->of_model && !episode->former_id && !from->host)
        return episode->places.count ? describe_count(arena, episode->devices, "device") : "";
    if (episode->of_model)
        text_printf(&words, "%zu of %s", episode->devices,
                    describe_count(arena, episode->of_model, "device"));
    if (episode->places.count)
        text_printf(&words, "%sat %s", words.length ? ", " : "",
                    strings_join(arena, &episode->places, SIZE_MAX));
    if (episode->ids.count)
        text_printf(&words, "%sid %s", words.length ? ", " : "",
                    strings_join(arena, &episode->ids, SIZE_MAX));
    if (from->host)
        text_printf(&words, ", last seen %s on %s%s%s",
                    moment_of(writer, from->host, from->position), from->host->name,
                    from->place ? " at " : "", str_or(from->place, ""));
    else if (episode->former_id)
        text_printf(&words, " in place of %s", episode->former_id);
    return text_finish(&words, arena);
}

/* Of a host's episodes on the same devices, only the last names them. */
static const char *describe_episode(const Writer *writer, const Event *event,
                                    const Episode *episode)
{
    const char *when = describe_when(writer, event, episode),
               *devices = describe_devices(writer, episode);
    const Episode *next = episode + 1;
    bool is_repeated = next < event->episodes.items + event->episodes.count &&
                       next->host == episode->host &&
                       str_equal(devices, describe_devices(writer, next));
    return !*devices || is_repeated ? when : arena_printf(writer->arena, "%s (%s)", when, devices);
}

static void draw_episode(const Writer *writer, HostNote *note, const Event *event,
                         const Episode *episode, Tone tone)
{
    const Timeline *timeline = &writer->timeline;
    const Host *host = episode->host;
    if (!is_state(event, episode))
        timeline_add_span(writer->arena, timeline, note, host, episode->began, episode->began,
                          tone);
    else if (episode->ended != NEVER)
        timeline_add_span(
            writer->arena, timeline, note, host, episode->began, episode->ended,
            event->status == EVENT_RESOLVED && !episode->ended_with_loss ? TONE_GOOD : TONE_PLAIN);
    else
        timeline_add_lasting(writer->arena, timeline, note, host, episode->began,
                             !map_get(&writer->absent, pointer_key(host)), tone);
}

static bool is_new(const Writer *writer, const Episode *episode)
{
    return episode->began == episode->host->records.count - 1 &&
           !map_get(&writer->absent, pointer_key(episode->host));
}

/* `health` is that of a host on which the finding stands. */
static void note_episode(const Writer *writer, Entry *entry, const Event *event,
                         const Episode *episode, Health health)
{
    Arena *arena = writer->arena;
    const Host *host = episode->host, *former = episode->from.host;
    HostNote *note =
        entry_note_host(arena, entry, host->name, describe_episode(writer, event, episode));
    draw_episode(writer, note, event, episode, health ? health_tone(health) : entry->tone);
    if (episode->ended == NEVER && health)
        note->health =
            MAX(note->health,
                health == HEALTH_PROBLEM && is_new(writer, episode) ? HEALTH_NEW_PROBLEM : health);
    if (former && former != host)
        entry_note_host(arena, entry, former->name,
                        arena_printf(arena, "its card went to %s", host->name));
}

/* What changed with the finding on most hosts is a suspect. */
static void add_context(Arena *arena, Entry *entry, const Event *event)
{
    FOR_EACH (const SharedChange, shared, event->context.all) {
        entry_add_shared_change(arena, entry, shared, false);
        if (!entry->suspect &&
            quorum_reached(MORE_THAN_HALF, shared->hosts.count, entry->hosts.count))
            entry->suspect = host_change_as_suspect(arena, &shared->change);
    }
}

static Entry entry_of_event(const Writer *writer, const Event *event)
{
    Arena *arena = writer->arena;
    bool is_over = event_is_over(event);
    Entry entry = (is_over ? entry_of_past_finding : entry_of_finding)(
        arena, &event->finding, writer->history->query.policy, FOR_RECIPIENT);
    entry.hosts = event_hosts(arena, event);
    /* A card that moved is no state of its host, and a retired host or a lost device has none. */
    if (entry.health != HEALTH_FINE &&
        (event->status == EVENT_OTHER || (event->status == EVENT_RESOLVED && !is_over))) {
        entry.health = HEALTH_FINE;
        entry.label = "Note";
        entry.tone = TONE_FAINT;
    }
    Period began = {0};
    FOR_EACH (const Episode, episode, event->episodes)
        if (episode->ended == NEVER)
            period_add(&began, episode_began(episode));
    if (began.dated)
        entry.since = describe_time_for(arena, FOR_RECIPIENT, began.first, TO_DAY);
    add_context(arena, &entry, event);
    FOR_EACH (const Episode, episode, event->episodes)
        note_episode(writer, &entry, event, episode, entry.health);
    if (event->status == EVENT_FLAPPING)
        entry_set_health(&entry, HEALTH_FLAPPING);
    return entry;
}

static Section section_of_status(const Writer *writer, const EventList *events, EventStatus status,
                                 const char *heading)
{
    Section section = {.heading = heading};
    FOR_EACH (Event *const, event, *events)
        if ((*event)->status == status &&
            (status != EVENT_OTHER || finding_is_notable(&(*event)->finding)))
            section_add_finding(writer->arena, &section, &(*event)->finding,
                                entry_of_event(writer, *event));
    return section;
}

/* Sizes drift from night to night, so these are counted by their kind. */
static Section section_of_minor_events(Arena *arena, const History *history)
{
    typedef struct {
        const char *words;
        size_t times;
        Strings hosts;
    } Kind;
    VECTOR(Kind) kinds = {0};
    Map positions = {0};
    FOR_EACH (Event *const, event, history->all_events) {
        if ((*event)->status != EVENT_OTHER || finding_is_notable(&(*event)->finding))
            continue;
        const char *words = finding_words(arena, &(*event)->finding,
                                          (Wording){.is_plain = true, .omits_values = true});
        Kind *kind = VECTOR_GET_OR_ADD(arena, kinds, &positions, text_key(words));
        Strings hosts = event_hosts(arena, *event);
        kind->words = words;
        kind->times += (*event)->episodes.count;
        strings_append(arena, &kind->hosts, &hosts);
    }
    Section section = section_of_table(arena, "Minor changes", STRING_LIST("Change", "Times"));
    section.prominence = PROMINENCE_BACKGROUND;
    FOR_EACH (Kind, kind, kinds) {
        strings_sort_unique(&kind->hosts);
        section_add_row(arena, &section,
                        STRING_LIST(kind->words, describe_number(arena, kind->times)))
            ->hosts = kind->hosts;
    }
    return section;
}

static Section section_of_silence(const Writer *writer, Page *page)
{
    Arena *arena = writer->arena;
    const History *history = writer->history;
    Section section =
        section_of_silent_hosts(arena, page, &history->silent_hosts, history->timing.latest.newest);
    Map notes = {0};
    FOR_EACH (Entry, entry, section.entries)
        FOR_EACH (const char *, name, entry->hosts)
            map_put(arena, &notes, text_key(*name), entry_note_host(arena, entry, *name, ""));
    FOR_EACH (const Host *const, host, history->silent_hosts)
        timeline_add_silence(arena, &writer->timeline, map_get(&notes, text_key((*host)->name)),
                             *host, (*host)->records.count - 1);
    return section;
}

static Entry entry_of_pauses(const Writer *writer)
{
    Arena *arena = writer->arena;
    Entry entry = {"Note", TONE_FAINT,
                   .message = "No report for a while, so a change may be older than its date"};
    FOR_EACH (const Host *const, each, writer->history->hosts) {
        const Host *host = *each;
        Positions pauses = find_pauses(arena, writer->history->timing, host);
        FOR_EACH (const size_t, position, pauses) {
            const char *when =
                arena_printf(arena, "between %s and %s", moment_of(writer, host, *position),
                             moment_of(writer, host, *position + 1));
            strings_add_unless_last(arena, &entry.hosts, host->name);
            timeline_add_silence(arena, &writer->timeline,
                                 entry_note_host(arena, &entry, host->name, when), host, *position);
        }
    }
    return entry;
}

/* A gap in an earlier report says nothing of how its host is now. */
static void keep_present_doubts(const Writer *writer, Entry *entry, GapKind kind)
{
    Arena scratch = {0};
    Map has_gap = {0};
    FOR_EACH (const char *, name, entry->hosts)
        map_mark(writer->arena, &has_gap, text_key(*name));
    FOR_EACH (const Host *const, host, writer->history->hosts) {
        Gaps latest = {0};
        if (!map_get(&has_gap, text_key((*host)->name)))
            continue;
        track_host(&scratch, *host, writer->history->query.policy, host_latest(*host)->seconds,
                   &latest);
        if (latest.of[kind].is_present)
            entry_note_host(writer->arena, entry, (*host)->name, "in its latest report")->health =
                HEALTH_UNCERTAIN;
        arena_reset(&scratch);
    }
    arena_free(&scratch);
    entry->health = HEALTH_FINE;
}

/* NULL if some host has two reports to compare, and a device. */
static const char *why_nothing_is_compared(const History *history, const Hosts *hosts)
{
    Arena scratch = {0};
    bool has_pair = false, has_device = false;
    FOR_EACH (const Host *const, each, *hosts) {
        const Host *host = *each;
        has_pair |= host->records.count > 1 && is_since(host_latest(host), history->query.since);
        for (size_t i = 0; !has_device && i < host->records.count; i++) {
            has_device = report_device_count(record_unpack(&scratch, &host->records.items[i]));
            arena_reset(&scratch);
        }
    }
    arena_free(&scratch);
    return !hosts->count ? "No host is in service"
           : !has_device ? "No host has a device, so nothing was compared"
           : !has_pair   ? "No host has a report in this period and one before it to compare with"
                         : NULL;
}

static Section section_of_unchecked(const Writer *writer)
{
    Arena *arena = writer->arena;
    const History *history = writer->history;
    Section section = {.heading = "Not checked"};
    Hosts in_service = hosts_in_service(arena, history->query.policy, &history->hosts);
    Entry nothing = entry_of_hosts(HEALTH_UNCERTAIN, why_nothing_is_compared(history, &in_service),
                                   hosts_names(arena, &in_service));
    if (nothing.message)
        *VECTOR_PUSH(arena, section.entries) = nothing;
    for (GapKind kind = 0; kind < GAP_KIND_COUNT; kind++) {
        if (!history->gaps->of[kind].is_present || kind == GAP_REPORTS_MISSED ||
            kind == GAP_BEGAN_EARLIER)
            continue;
        Entry *entry = VECTOR_PUSH(arena, section.entries);
        *entry = plain_entry_of_gap(arena, history->gaps, kind);
        if (entry->health && entry->hosts.count)
            keep_present_doubts(writer, entry, kind);
        else if (kind == GAP_ONLY_REPORT && !nothing.message)
            entry_set_health(entry, HEALTH_UNCERTAIN);
    }
    Entry pauses = entry_of_pauses(writer),
          retired = entry_of_hosts(HEALTH_RETIRED, "Out of service, and not counted",
                                   history->retired_hosts);
    if (pauses.hosts.count)
        *VECTOR_PUSH(arena, section.entries) = pauses;
    if (retired.hosts.count)
        *VECTOR_PUSH(arena, section.entries) = retired;
    return section;
}

static Page begin_page(Arena *arena, const History *history)
{
    Period period = history->period;
    size_t reports = period.dated + period.undated;
    Page page = {.command = "history",
                 .period = period,
                 .hosts = hosts_names(arena, &history->hosts),
                 .tells_new_apart = true,
                 .all_clear = "Nothing got worse."};
    page.title = arena_printf(
        arena, "History of %s",
        page.hosts.count == 1
            ? page.hosts.items[0]
            : describe_count(arena, page.hosts.count - history->retired_hosts.count, "host"));
    page.dates =
        reports ? arena_printf(arena, "%s, taken %s.", describe_count(arena, reports, "report"),
                               describe_period(arena, FOR_RECIPIENT, period))
                : "No report was taken in the time that was asked about.";
    strings_add(arena, &page.preamble,
                "Each host reports what its devices offer to programs, and each report is compared "
                "with the one before. A problem is new if it began with the host's latest report.");
    return page;
}

Page history_recipient_page(Arena *arena, const History *history)
{
    Writer writer = {arena, history, .timeline = timeline_of(arena, history)};
    FOR_EACH (const Host *const, host, history->hosts)
        if (host_is_retired(history->query.policy, *host) || host_is_silent(history->timing, *host))
            map_mark(arena, &writer.absent, pointer_key(*host));
    const EventList *events = &history->all_events;
    Page page = begin_page(arena, history);
    page.axis = writer.timeline.axis;
    page_add_host_grid(arena, &page);
    page_add_section(arena, &page,
                     (Section){"Timeline",
                               "Hosts with the same history stand together. A filled bar is a "
                               "problem, a hollow one is over, a dashed one has no reports, and a "
                               "diamond is a single change.",
                               .host_view = HOST_VIEW_FINDINGS});
    page_add_section(arena, &page, section_of_status(&writer, events, EVENT_OPEN, "Still there"));
    page_add_section(arena, &page,
                     section_of_status(&writer, &history->earlier_events.list, EVENT_OPEN,
                                       "Began before this period, and still there"));
    page_add_section(arena, &page,
                     section_of_status(&writer, events, EVENT_FLAPPING, "Comes and goes"));
    page_add_section(arena, &page, section_of_silence(&writer, &page));
    page_add_section(arena, &page, section_of_status(&writer, events, EVENT_RESOLVED, "Over"));
    page_add_section(arena, &page,
                     section_of_status(&writer, events, EVENT_OTHER, "Other changes"));
    page_add_section(arena, &page, section_of_minor_events(arena, history));
    page_add_section(arena, &page, section_of_unchecked(&writer));
    note_unused_acceptances(arena, &page.notes, history->query.policy);
    return page;
}
