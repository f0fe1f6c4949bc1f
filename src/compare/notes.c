/* What each column gained and lost, in sentences that can go into release notes. */
#include "base/str.h"
#include "compare/internal.h"

/* A device that was only renamed is shown under its last name. */
const char *name_group(Arena *arena, const ReportComparison *comparison, const RowGroup *group)
{
    enum { MAX_NAMED = 3 };
    Strings names = {0};
    const DeviceColumn *last = NULL;
    bool is_count_constant = true;
    for (const DeviceColumn *own = group->columns; own < group->columns + comparison->columns.count;
         own++) {
        is_count_constant &=
            own->count ? !last || own->count == last->count : comparison->is_of_drivers;
        if (!own->count)
            continue;
        if (!last || listings_differ_in_model(last->listing, own->listing))
            strings_add(arena, &names, NULL);
        names.items[names.count - 1] = device_stable_name(arena, own->listing->device);
        last = own;
    }
    const char *name = strings_join(arena, &names, MAX_NAMED);
    return is_count_constant && last && last->count > 1
               ? arena_printf(arena, "%zu x %s", last->count, name)
               : name;
}

typedef struct {
    Arena *arena;
    Strings sentences;
    const char *subject; /* the device, if there are several; else NULL */
} NotesWriter;

static void add_sentence(NotesWriter *writer, const char *owner, const char *words)
{
    const char *subject = writer->subject;
    strings_add(writer->arena, &writer->sentences,
                arena_printf(writer->arena, "%s%s%s%s.", str_or(subject, ""), subject ? ": " : "",
                             owner, words));
}

static bool is_named_feature(const Finding *finding)
{
    return finding->item && finding->property && property_lists_features(finding->property) &&
           (finding->rule == rule_for(finding->property, DIRECTION_WORSE) ||
            finding->rule == rule_for(finding->property, DIRECTION_BETTER));
}

/* Names the features of one list that went the same way as the first. */
static void add_features(NotesWriter *writer, const Findings *changes, const Finding *first)
{
    /* Markdown cuts a line that is much longer. The tables have every name. */
    enum { NAMES_IN_SENTENCE = 20, LAST_SENTENCE = 2 * NAMES_IN_SENTENCE };
    Arena *arena = writer->arena;
    const Property *list = first->property;
    Strings names = {0};
    FOR_EACH (const Finding, change, *changes)
        if (change->property == list && change->rule == first->rule)
            strings_add(arena, &names, change->item);
    for (size_t at = 0; at < names.count && at <= LAST_SENTENCE; at += NAMES_IN_SENTENCE) {
        Strings part = {names.items + at, .count = names.count - at};
        if (at < LAST_SENTENCE)
            part.count = MIN(part.count, NAMES_IN_SENTENCE);
        add_sentence(writer, "",
                     arena_printf(arena, "%s the %s%s %s",
                                  first->direction == DIRECTION_BETTER ? "Gained" : "Lost",
                                  list->judgement != JUDGE_EXTENSIONS ? "OpenCL C feature"
                                  : list->scope == SCOPE_PLATFORM     ? "platform extension"
                                                                      : "extension",
                                  str_plural(part.count),
                                  strings_join(arena, &part, NAMES_IN_SENTENCE)));
    }
}

static bool is_of_platform(const Finding *finding)
{
    return finding->property && finding->property->scope == SCOPE_PLATFORM;
}

/* `changes` all go one way, and are all of a platform or all not. */
static void add_sentences(NotesWriter *writer, const Findings *changes)
{
    static const Policy default_policy = {0};
    Arena *arena = writer->arena;
    Map lists = {0};
    Section others = {0};
    FOR_EACH (const Finding, change, *changes) {
        if (!is_named_feature(change))
            section_add_finding(arena, &others, change,
                                entry_of_finding(arena, change, &default_policy, false));
        else if (map_mark(arena, &lists, pointer_key(change->property)))
            add_features(writer, changes, change);
    }
    FOR_EACH (const Entry, entry, others.condensed)
        add_sentence(writer, is_of_platform(changes->items) ? "In the platform, " : "",
                     entry->message);
}

static void add_changes(NotesWriter *writer, Findings changes, bool are_gains)
{
    Findings own = {0}, of_platform = {0};
    FOR_EACH (const Finding, change, changes) {
        Findings *list = is_of_platform(change) ? &of_platform : &own;
        if (change->severity != SEVERITY_INFO &&
            (change->severity == SEVERITY_IMPROVEMENT) == are_gains)
            *VECTOR_PUSH(writer->arena, *list) = *change;
    }
    findings_sort(&own);
    add_sentences(writer, &own);
    add_sentences(writer, &of_platform);
}

/* Losses come first, since they break programs. */
static void add_step(Arena *arena, Page *page, const ReportComparison *comparison, size_t from,
                     size_t to)
{
    const ReportColumn *columns = comparison->columns.items;
    NotesWriter writer = {.arena = arena};
    bool is_step = !comparison->is_of_drivers && from + 1 == to;
    for (int are_gains = false; are_gains <= true; are_gains++) {
        writer.subject = NULL;
        if (from + 1 == to)
            add_changes(&writer, findings_without_cells(arena, &columns[to]), are_gains);
        FOR_EACH (const RowGroup, group, comparison->groups) {
            if (!group->columns[from].count || !group->columns[to].count ||
                column_before(comparison, group, to) != from)
                continue;
            is_step = true;
            writer.subject =
                comparison->groups.count > 1 ? name_group(arena, comparison, group) : NULL;
            add_changes(&writer, group->columns[to].changes, are_gains);
        }
    }
    if (is_step && writer.sentences.count == 0)
        strings_add(arena, &writer.sentences, "Nothing that could be compared was gained or lost.");
    Section section = section_of_lines(
        arena, arena_printf(arena, "From %s to %s", columns[from].heading, columns[to].heading),
        "Change", &writer.sentences);
    section.is_list = true;
    page_add_section(arena, page, section);
}

void add_release_notes(Arena *arena, Page *page, const ReportComparison *comparison)
{
    for (size_t to = 1; to < comparison->columns.count; to++)
        for (size_t from = 0; from < to; from++)
            add_step(arena, page, comparison, from, to);
}
