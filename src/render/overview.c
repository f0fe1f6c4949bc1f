/* What a recipient's page says as a whole: how each host is, and what goes on the first screen. */
#include "base/hash.h"
#include "base/str.h"
#include "render/internal.h"

const ConditionInfo condition_table[CONDITION_COUNT] = {
    [CONDITION_FINE] = {"Nothing wrong", TONE_GOOD},
    [CONDITION_OVER] = {"Over", TONE_GOOD},
    [CONDITION_UNCERTAIN] = {"Not fully checked", TONE_WARNING},
    [CONDITION_SILENT] = {"Not reporting", TONE_WARNING},
    [CONDITION_WARNING] = {"Warning", TONE_WARNING},
    [CONDITION_UNMET] = {"Requirements not met", TONE_BAD},
    [CONDITION_FLAPPING] = {"Comes and goes", TONE_BAD},
    [CONDITION_PROBLEM] = {"Problem", TONE_BAD},
    [CONDITION_NEW_PROBLEM] = {"New problem", TONE_BAD},
    [CONDITION_RETIRED] = {"Retired", TONE_FAINT},
};

const Condition conditions_gravest_first[CONDITION_COUNT] = {
    CONDITION_NEW_PROBLEM, CONDITION_PROBLEM, CONDITION_FLAPPING,  CONDITION_UNMET,
    CONDITION_WARNING,     CONDITION_SILENT,  CONDITION_UNCERTAIN, CONDITION_OVER,
    CONDITION_FINE,        CONDITION_RETIRED};

const char *overview_label(const Overview *overview, Condition condition)
{
    if (condition == CONDITION_PROBLEM && overview->page->tells_new_apart)
        return "Older problem";
    return condition == CONDITION_OVER ? "Problem is over" : condition_table[condition].label;
}

size_t overview_entry_number(const Overview *overview, const Entry *entry)
{
    size_t position = 0;
    map_find_position(&overview->entry_positions, pointer_key(entry), &position);
    return position + 1;
}

size_t overview_set_number(const Overview *overview, const char *host)
{
    return *(const size_t *)map_get(&overview->set_positions, text_key(host)) + 1;
}

/* The entries that share a line of the first screen. */
typedef struct {
    const Entry *first;
    size_t section, entries;
    Strings subjects, hosts;
    Map seen;
} LikeEntries;

typedef struct {
    Arena *arena;
    Overview *overview;
    VECTOR(HostSet) hosts; /* one host each */
    Map host_positions;
    VECTOR(LikeEntries) lines[CONDITION_COUNT];
    Map line_positions[CONDITION_COUNT];
    Strings affected[CONDITION_COUNT]; /* also the hosts that have something graver */
    Map is_affected;
} Reader;

static HostSet *host_named(Reader *reader, const char *name)
{
    HostSet *host =
        VECTOR_GET_OR_ADD(reader->arena, reader->hosts, &reader->host_positions, text_key(name));
    if (host->hosts.count == 0)
        strings_add(reader->arena, &host->hosts, name);
    return host;
}

/* `host` is NULL for an entry that is about no host in particular. */
static void add_to_line(Reader *reader, size_t section, HostEntry own, const char *host)
{
    Arena *arena = reader->arena;
    const Entry *entry = own.entry;
    LikeEntries *line = VECTOR_GET_OR_ADD(arena, reader->lines[own.condition],
                                          &reader->line_positions[own.condition],
                                          text_key(str_or(entry->gist, entry->message)));
    if (!line->first)
        *line = (LikeEntries){entry, .section = section};
    if (map_mark(arena, &line->seen, pointer_key(entry))) {
        line->entries++;
        if (entry->subject && map_mark(arena, &line->seen, (Key){{1}, {entry->subject}}))
            strings_add(arena, &line->subjects, entry->subject);
    }
    if (host && map_mark(arena, &line->seen, text_key(host)))
        strings_add(arena, &line->hosts, host);
}

static void read_entry(Reader *reader, size_t section, const Entry *entry)
{
    Arena *arena = reader->arena;
    Map *positions = &reader->overview->entry_positions;
    map_position(arena, positions, pointer_key(entry), &(size_t){positions->count});
    if (entry->hosts.count == 0)
        add_to_line(reader, section, (HostEntry){entry, .condition = entry->condition}, NULL);
    FOR_EACH (const char *, name, entry->hosts) {
        const HostNote *note = map_get(&entry->host_notes, text_key(*name));
        HostEntry own = {entry, note, note && note->condition ? note->condition : entry->condition};
        HostSet *host = host_named(reader, *name);
        if (host->entries.count && host->entries.items[host->entries.count - 1].entry == entry)
            continue;
        *VECTOR_PUSH(arena, host->entries) = own;
        host->condition = MAX(host->condition, own.condition);
        add_to_line(reader, section, own, *name);
        if (map_mark(arena, &reader->is_affected, (Key){{own.condition}, {*name}}))
            strings_add(arena, &reader->affected[own.condition], *name);
    }
}

static uint64_t hash_of_host(const HostSet *host)
{
    uint64_t hash = 0;
    FOR_EACH (const HostEntry, own, host->entries) {
        hash = hash_number(hash + own->condition, (uintptr_t)own->entry);
        if (!own->note)
            continue;
        hash = hash_string(hash, own->note->text);
        FOR_EACH (const Span, span, own->note->spans)
            hash = hash_number(hash_number(hash, span->first), span->end);
    }
    return hash;
}

static int by_name(const void *left, const void *right)
{
    return str_compare_natural(((const HostSet *)left)->hosts.items[0],
                               ((const HostSet *)right)->hosts.items[0]);
}

static void join_equal_hosts(Reader *reader)
{
    Arena *arena = reader->arena;
    Overview *overview = reader->overview;
    Map positions = {0};
    VECTOR_SORT(reader->hosts, by_name);
    for (size_t i = 0; i < CONDITION_COUNT; i++) {
        FOR_EACH (HostSet, host, reader->hosts) {
            if (host->condition != conditions_gravest_first[i])
                continue;
            const char *name = host->hosts.items[0];
            HostSet **set = VECTOR_GET_OR_ADD(arena, overview->sets, &positions,
                                              number_key(hash_of_host(host)));
            if (*set)
                strings_add(arena, &(*set)->hosts, name);
            else
                *set = host;
            *(size_t *)map_get_or_add(arena, &overview->set_positions, text_key(name),
                                      sizeof(size_t)) = (size_t)(set - overview->sets.items);
            strings_add(arena, &overview->hosts[host->condition], name);
        }
    }
}

static const char *name_or_count(Arena *arena, const Strings *hosts)
{
    return hosts->count == 1 ? hosts->items[0] : describe_count(arena, hosts->count, "host");
}

static Highlight highlight_of(const Reader *reader, Condition condition, const LikeEntries *line)
{
    enum { MAX_SUBJECTS = 2 };
    Arena *arena = reader->arena;
    const Entry *first = line->first;
    bool has_all_hosts = line->entries == 1 && line->hosts.count == first->hosts.count;
    Text text = {0};
    text_add(&text, has_all_hosts ? first->message : str_or(first->gist, first->message));
    if (line->subjects.count > MAX_SUBJECTS)
        text_printf(&text, " \u2013 %zu kinds of device", line->subjects.count);
    else if (line->subjects.count)
        text_printf(&text, " \u2013 %s", strings_join_with(arena, &line->subjects, "; "));
    return (Highlight){line->hosts.count ? overview_label(reader->overview, condition)
                                         : first->label,
                       condition_table[condition].tone,
                       line->hosts.count ? name_or_count(arena, &line->hosts) : NULL,
                       text_finish(&text, arena),
                       line->section,
                       first};
}

static void add_highlights(Reader *reader)
{
    for (Condition condition = CONDITION_NEW_PROBLEM; condition > CONDITION_FINE; condition--)
        FOR_EACH (const LikeEntries, line, reader->lines[condition])
            *VECTOR_PUSH(reader->arena, reader->overview->highlights) =
                highlight_of(reader, condition, line);
}

static const char *has_or_have(size_t count)
{
    return count == 1 ? "has" : "have";
}

/* "7 of 50 hosts have", or "gpu-01 has" if the page is about that host alone. */
static const char *describe_share(const Reader *reader, size_t count)
{
    Arena *arena = reader->arena;
    const Overview *overview = reader->overview;
    size_t all = reader->hosts.count - overview->hosts[CONDITION_RETIRED].count;
    if (all == 1)
        return arena_printf(arena, "%s has", overview->sets.items[0]->hosts.items[0]);
    return arena_printf(arena, "%s of %s %s", describe_number(arena, count),
                        describe_count(arena, all, "host"), has_or_have(count));
}

/* NULL if no host has a problem. */
static const char *describe_problems(const Reader *reader)
{
    Arena *arena = reader->arena;
    const Strings *hosts = reader->overview->hosts;
    size_t recent = hosts[CONDITION_NEW_PROBLEM].count,
           other = hosts[CONDITION_PROBLEM].count + hosts[CONDITION_FLAPPING].count;
    if (recent && other)
        return arena_printf(arena, "%s a new problem, and %s more %s an older one.",
                            describe_share(reader, recent), describe_number(arena, other),
                            has_or_have(other));
    if (recent)
        return arena_printf(arena, "%s a new problem.", describe_share(reader, recent));
    return other ? arena_printf(arena, "%s a problem.%s", describe_share(reader, other),
                                reader->overview->page->tells_new_apart ? " None is new." : "")
                 : NULL;
}

static const char *describe_health(const Reader *reader)
{
    const Overview *overview = reader->overview;
    size_t warned = overview->hosts[CONDITION_WARNING].count;
    if (warned)
        return arena_printf(reader->arena, "%s a warning, and nothing worse.",
                            describe_share(reader, warned));
    if (overview->tone != TONE_GOOD)
        return "The reports show no problem.";
    return overview->hosts[CONDITION_OVER].count ? "Nothing is wrong any more."
                                                 : "Nothing is wrong.";
}

static const char *describe_hosts(const Reader *reader)
{
    Arena *arena = reader->arena;
    const Strings *silent = &reader->affected[CONDITION_SILENT],
                  *unmet = &reader->affected[CONDITION_UNMET];
    const char *problems = describe_problems(reader);
    Strings sentences = {0};
    if (problems || !unmet->count)
        strings_add(arena, &sentences, problems ? problems : describe_health(reader));
    if (unmet->count)
        strings_add(arena, &sentences,
                    arena_printf(arena, "%s %s not meet the requirements.",
                                 name_or_count(arena, unmet), unmet->count == 1 ? "does" : "do"));
    if (silent->count)
        strings_add(arena, &sentences,
                    arena_printf(arena, "%s %s not reported for %s.", name_or_count(arena, silent),
                                 has_or_have(silent->count), reader->overview->page->silence));
    if (reader->lines[CONDITION_UNCERTAIN].count)
        strings_add(arena, &sentences, "Not everything could be checked.");
    return strings_join_with(arena, &sentences, " ");
}

static Tone tone_of(const Reader *reader)
{
    const Page *page = reader->overview->page;
    if (page->has_verdict && page->verdict == VERDICT_FAILED)
        return TONE_BAD;
    for (Condition condition = CONDITION_NEW_PROBLEM; condition > CONDITION_OVER; condition--)
        if (reader->lines[condition].count)
            return condition_table[condition].tone;
    return page->has_verdict  ? verdict_tone(page->verdict)
           : page->conclusion ? TONE_PLAIN
                              : TONE_GOOD;
}

Overview overview_of(Arena *arena, const Page *page)
{
    Overview overview = {page, .highlights = page->highlights};
    Reader reader = {arena, .overview = &overview};
    FOR_EACH (const char *, name, page->hosts)
        host_named(&reader, *name);
    for (size_t i = 0; i < page->sections.count; i++)
        FOR_EACH (const Entry, entry, *section_shown_entries(&page->sections.items[i]))
            read_entry(&reader, i, entry);
    join_equal_hosts(&reader);
    if (page->highlights.count == 0)
        add_highlights(&reader);
    overview.tone = tone_of(&reader);
    overview.headline = page->conclusion ? page->conclusion : describe_hosts(&reader);
    return overview;
}
