/* What each column gained and lost, in sentences that can go into release notes. */
#include "base/str.h"
#include "compare/internal.h"
#include "model/display.h"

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
    Audience audience;
    Section section;
    const char *subject; /* the device, if there are several; else NULL */
    Strings lost;        /* in brief */
    size_t gains;
} NotesWriter;

static Phrase *add_sentence(NotesWriter *writer, const char *owner, const char *words, Tone tone)
{
    const char *subject = writer->subject,
               *sentence = arena_printf(writer->arena, "%s%s%s%s.", str_or(subject, ""),
                                        subject ? ": " : "", owner, words);
    Phrase *phrase =
        section_add_row(writer->arena, &writer->section, STRING_LIST(sentence))->cells.items;
    phrase->tone = writer->audience == FOR_RECIPIENT ? tone : TONE_PLAIN;
    return phrase;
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
    bool is_gain = first->direction == DIRECTION_BETTER,
         is_plain = writer->audience == FOR_RECIPIENT;
    size_t step = is_plain ? SIZE_MAX : NAMES_IN_SENTENCE;
    Strings names = {0};
    FOR_EACH (const Finding, change, *changes)
        if (change->property == list && change->rule == first->rule)
            strings_add(arena, &names,
                        is_plain ? display_extension(arena, change->item) : change->item);
    for (size_t at = 0; at < names.count && at <= LAST_SENTENCE; at += step) {
        Strings part = {names.items + at, .count = names.count - at};
        if (at < LAST_SENTENCE)
            part.count = MIN(part.count, step);
        add_sentence(writer, "",
                     arena_printf(arena, "%s the %s%s %s", is_gain ? "Gained" : "Lost",
                                  list->judgement != JUDGE_EXTENSIONS ? "OpenCL C feature"
                                  : list->scope == SCOPE_PLATFORM     ? "platform extension"
                                                                      : "extension",
                                  str_plural(part.count), strings_join(arena, &part, step)),
                     is_gain ? TONE_GOOD : TONE_BAD);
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
                                entry_of_finding(arena, change, &default_policy, writer->audience));
        else if (map_mark(arena, &lists, pointer_key(change->property)))
            add_features(writer, changes, change);
    }
    FOR_EACH (const Entry, entry, others.condensed) {
        Phrase *sentence =
            add_sentence(writer, is_of_platform(changes->items) ? "In the platform, " : "",
                         entry->message, entry->tone);
        if (entry->in_full.count)
            sentence->in_full = strings_join_with(arena, &entry->in_full, "; ");
    }
}

/* A value that was not read is not lost, and neither is one that merely calls for caution. */
static bool is_loss(const Finding *change)
{
    return change->rule != RULE_NOT_COMPARED && change->rule != RULE_INPUT_INCOMPLETE &&
           cell_mark(&(GridCell){.finding = change}) == MARK_WORSE;
}

static const char *describe_loss(Arena *arena, const Finding *loss)
{
    return is_named_feature(loss)
               ? arena_printf(arena, "%s is gone", display_extension(arena, loss->item))
               : finding_words(arena, loss, (Wording){.is_plain = true, .omits_values = true});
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
    findings_append(writer->arena, &own, of_platform);
    writer->gains += are_gains ? own.count : 0;
    for (size_t i = 0; !are_gains && i < own.count; i++)
        if (is_loss(&own.items[i]))
            strings_add(writer->arena, &writer->lost, describe_loss(writer->arena, &own.items[i]));
}

/* Returns whether the two columns have a device in common. */
static bool add_direction(NotesWriter *writer, const ReportComparison *comparison, size_t from,
                          size_t to, bool are_gains)
{
    Arena *arena = writer->arena;
    bool has_common_device = false;
    writer->subject = NULL;
    if (from + 1 == to)
        add_changes(writer, findings_without_cells(arena, &comparison->columns.items[to]),
                    are_gains);
    FOR_EACH (const RowGroup, group, comparison->groups) {
        if (!group->columns[from].count || !group->columns[to].count ||
            column_before(comparison, group, to) != from)
            continue;
        has_common_device = true;
        writer->subject =
            comparison->groups.count > 1 ? name_group(arena, comparison, group) : NULL;
        add_changes(writer, group->columns[to].changes, are_gains);
    }
    return has_common_device;
}

const char *describe_losses(Arena *arena, size_t count)
{
    return arena_printf(arena, "%s loss%s", describe_number(arena, count), count == 1 ? "" : "es");
}

static Highlight highlight_of_step(const NotesWriter *writer, const Page *page)
{
    enum { MAX_NAMED = 2 };
    Arena *arena = writer->arena;
    const Strings *lost = &writer->lost;
    const char *gains = writer->gains ? describe_count(arena, writer->gains, "gain") : "no gain";
    if (lost->count == 0)
        return (Highlight){"No loss", TONE_GOOD, writer->section.heading, gains,
                           .section = page->sections.count};
    return (Highlight){describe_losses(arena, lost->count), TONE_BAD, writer->section.heading,
                       arena_printf(arena, "%s; %s", strings_join(arena, lost, MAX_NAMED), gains),
                       .section = page->sections.count};
}

/* Losses come first, since they break programs. */
static void add_step(NotesWriter *writer, Page *page, const ReportComparison *comparison,
                     size_t from, size_t to, StepCounts *counts)
{
    Arena *arena = writer->arena;
    const ReportColumn *columns = comparison->columns.items;
    writer->section = section_of_table(
        arena, arena_printf(arena, "From %s to %s", columns[from].heading, columns[to].heading),
        STRING_LIST("Change"));
    writer->section.is_list = true;
    add_direction(writer, comparison, from, to, false);
    bool is_step = add_direction(writer, comparison, from, to, true) ||
                   (!comparison->is_of_drivers && from + 1 == to);
    if (!is_step)
        return;
    if (writer->section.rows.count == 0)
        section_add_row(arena, &writer->section,
                        STRING_LIST("Nothing that could be compared was gained or lost."));
    else
        *VECTOR_PUSH(arena, page->highlights) = highlight_of_step(writer, page);
    page_add_section(arena, page, writer->section);
    counts->steps++;
    counts->losses += writer->lost.count;
    counts->gains += writer->gains;
}

StepCounts add_release_notes(Arena *arena, Page *page, const ReportComparison *comparison,
                             Audience audience)
{
    StepCounts counts = {0};
    for (size_t to = 1; to < comparison->columns.count; to++)
        for (size_t from = 0; from < to; from++)
            if (audience != FOR_RECIPIENT ||
                !column_is_other_hardware(&comparison->columns.items[to]))
                add_step(&(NotesWriter){arena, .audience = audience}, page, comparison, from, to,
                         &counts);
    return counts;
}
