/* What a recipient's page says as a whole: how each host is, and what goes on the first screen. */
#include "base/hash.h"
#include "base/str.h"
#include "render/internal.h"

const Health health_gravest_first[HEALTH_COUNT] = {
    HEALTH_NEW_PROBLEM, HEALTH_PROBLEM,   HEALTH_UNMET, HEALTH_FLAPPING, HEALTH_WARNING,
    HEALTH_SILENT,      HEALTH_UNCERTAIN, HEALTH_OVER,  HEALTH_FINE,     HEALTH_RETIRED};

const char *overview_label(const Overview *overview, Health health)
{
    if (health == HEALTH_PROBLEM && overview->page->tells_new_apart)
        return "Older problem";
    return health == HEALTH_OVER ? "Problem is over" : health_label(health);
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
    Strings devices, suspects, hosts;
    Map seen;
} LikeEntries;

typedef struct {
    Arena *arena;
    Overview *overview;
    VECTOR(HostSet) hosts; /* one host each */
    Map host_positions;
    VECTOR(LikeEntries) lines[HEALTH_COUNT];
    Map line_positions[HEALTH_COUNT];
    Strings affected[HEALTH_COUNT]; /* also the hosts that have something graver */
    Map is_affected;
    size_t accepted;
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
    LikeEntries *line =
        VECTOR_GET_OR_ADD(arena, reader->lines[own.health], &reader->line_positions[own.health],
                          text_key(str_or(entry->gist, entry->message)));
    if (!line->first)
        *line = (LikeEntries){entry, .section = section};
    if (map_mark(arena, &line->seen, pointer_key(entry))) {
        line->entries++;
        if (entry->device && map_mark(arena, &line->seen, (Key){.texts = {NULL, entry->device}}))
            strings_add(arena, &line->devices, entry->device);
        if (entry->suspect &&
            map_mark(arena, &line->seen, (Key){.texts = {NULL, NULL, entry->suspect}}))
            strings_add(arena, &line->suspects, entry->suspect);
    }
    if (host && map_mark(arena, &line->seen, text_key(host)))
        strings_add(arena, &line->hosts, host);
}

/* What a retired host once had stays with that host, and off the first screen. */
static void mark_retired_hosts(Reader *reader, const Section *section)
{
    FOR_EACH (const Entry, entry, section->entries)
        for (size_t i = 0; entry->health == HEALTH_RETIRED && i < entry->hosts.count; i++)
            host_named(reader, entry->hosts.items[i])->health = HEALTH_RETIRED;
}

static void read_entry(Reader *reader, size_t section, const Entry *entry)
{
    Arena *arena = reader->arena;
    Map *positions = &reader->overview->entry_positions;
    map_position(arena, positions, pointer_key(entry), &(size_t){positions->count});
    reader->accepted += entry->is_accepted;
    if (entry->hosts.count == 0)
        add_to_line(reader, section, (HostEntry){entry, .health = entry->health}, NULL);
    FOR_EACH (const char *, name, entry->hosts) {
        const HostNote *note = map_get(&entry->host_notes, text_key(*name));
        HostEntry own = {entry, note, note && note->health ? note->health : entry->health};
        HostSet *host = host_named(reader, *name);
        if (host->entries.count && host->entries.items[host->entries.count - 1].entry == entry)
            continue;
        *VECTOR_PUSH(arena, host->entries) = own;
        if (host->health == HEALTH_RETIRED)
            continue;
        host->health = MAX(host->health, own.health);
        add_to_line(reader, section, own, *name);
        if (map_mark(arena, &reader->is_affected, (Key){{own.health}, {*name}}))
            strings_add(arena, &reader->affected[own.health], *name);
    }
}

static uint64_t hash_of_host(const HostSet *host)
{
    uint64_t hash = 0;
    FOR_EACH (const HostEntry, own, host->entries) {
        hash = hash_number(hash + own->health, (uintptr_t)own->entry);
        if (!own->note)
            continue;
        hash = strings_hash(hash, &own->note->phrases);
        FOR_EACH (const Span, span, own->note->spans)
            hash = hash_number(hash_number(hash, span->first), span->end);
    }
    return hash;
}

/* Hosts that have nothing at all come last. */
static int by_name(const void *left, const void *right)
{
    const HostSet *a = left, *b = right;
    return FIRST_DIFFERENCE(ORDER_OF(a->entries.count == 0, b->entries.count == 0),
                            str_compare_natural(a->hosts.items[0], b->hosts.items[0]));
}

static void join_equal_hosts(Reader *reader)
{
    Arena *arena = reader->arena;
    Overview *overview = reader->overview;
    Map positions = {0};
    VECTOR_SORT(reader->hosts, by_name);
    for (size_t i = 0; i < HEALTH_COUNT; i++) {
        FOR_EACH (HostSet, host, reader->hosts) {
            if (host->health != health_gravest_first[i])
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
            strings_add(arena, &overview->hosts[host->health], name);
        }
    }
}

static const char *name_or_count(Arena *arena, const Strings *hosts)
{
    return hosts->count == 1 ? hosts->items[0] : describe_count(arena, hosts->count, "host");
}

static Highlight highlight_of(const Reader *reader, Health health, const LikeEntries *line)
{
    enum { MAX_NAMED = 2 };
    Arena *arena = reader->arena;
    const Entry *first = line->first;
    bool has_all_hosts = line->entries == 1 && line->hosts.count == first->hosts.count;
    Text text = {0};
    text_add(&text, has_all_hosts ? first->message : str_or(first->gist, first->message));
    if (line->devices.count > MAX_NAMED)
        text_printf(&text, ", on %zu models", line->devices.count);
    else if (line->devices.count)
        text_printf(&text, " \u2013 %s", strings_join_with(arena, &line->devices, " and "));
    if (has_all_hosts && first->since && !first->wording.is_past)
        text_printf(&text, ", since %s", first->since);
    if (line->suspects.count)
        text_printf(&text, ". Likely cause: %s", strings_join(arena, &line->suspects, MAX_NAMED));
    return (Highlight){line->hosts.count ? overview_label(reader->overview, health) : first->label,
                       health_tone(health),
                       line->hosts.count ? name_or_count(arena, &line->hosts) : NULL,
                       text_finish(&text, arena),
                       line->section,
                       first};
}

static void add_highlights(Reader *reader)
{
    for (Health health = HEALTH_NEW_PROBLEM; health > HEALTH_FINE; health--)
        FOR_EACH (const LikeEntries, line, reader->lines[health])
            *VECTOR_PUSH(reader->arena, reader->overview->highlights) =
                highlight_of(reader, health, line);
}

static const char *has_or_have(size_t count)
{
    return count == 1 ? "has" : "have";
}

static size_t count_in_service(const Reader *reader)
{
    return reader->hosts.count - reader->overview->hosts[HEALTH_RETIRED].count;
}

/* "7 of 50 hosts have", or "gpu-01 has" if the page is about that host alone. */
static const char *describe_share(const Reader *reader, size_t count)
{
    Arena *arena = reader->arena;
    const Overview *overview = reader->overview;
    size_t all = count_in_service(reader);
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
    size_t recent = hosts[HEALTH_NEW_PROBLEM].count, other = hosts[HEALTH_PROBLEM].count;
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

static void add_sentence(const Reader *reader, const Strings *hosts, const char *of_one,
                         const char *of_many, const char *end)
{
    if (hosts->count)
        strings_add(reader->arena, &reader->overview->headline,
                    arena_printf(reader->arena, "%s %s %s.", name_or_count(reader->arena, hosts),
                                 hosts->count == 1 ? of_one : of_many, end));
}

/* The lines of the first screen add up to more than the headline if hosts are in several. */
static void mention_overlap(const Reader *reader)
{
    size_t hosts = 0;
    FOR_EACH (HostSet *const, set, reader->overview->sets) {
        size_t problems = 0;
        FOR_EACH (const HostEntry, own, (*set)->entries)
            problems += own->health == HEALTH_PROBLEM || own->health == HEALTH_NEW_PROBLEM;
        hosts += problems > 1 ? (*set)->hosts.count : 0;
    }
    if (hosts && count_in_service(reader) > 1)
        strings_add(reader->arena, &reader->overview->headline,
                    arena_printf(reader->arena, "%s of them %s more than one.",
                                 describe_number(reader->arena, hosts), has_or_have(hosts)));
}

static void describe_hosts(const Reader *reader)
{
    Arena *arena = reader->arena;
    const Overview *overview = reader->overview;
    Strings *headline = &reader->overview->headline;
    const char *problems = describe_problems(reader);
    size_t warned = overview->hosts[HEALTH_WARNING].count;
    if (problems)
        strings_add(arena, headline, problems);
    mention_overlap(reader);
    add_sentence(reader, &reader->affected[HEALTH_UNMET], "does", "do",
                 "not meet the requirements");
    add_sentence(reader, &overview->hosts[HEALTH_FLAPPING], "has", "have",
                 "a problem that comes and goes");
    if (headline->count == 0 && warned)
        strings_add(arena, headline,
                    arena_printf(arena, "%s a warning.", describe_share(reader, warned)));
    bool has_finding = headline->count;
    add_sentence(reader, &reader->affected[HEALTH_SILENT], "has not reported for",
                 "have not reported for", overview->page->silence);
    if (reader->lines[HEALTH_UNCERTAIN].count)
        strings_add(arena, headline,
                    overview->hosts[HEALTH_UNCERTAIN].count == count_in_service(reader) &&
                            !has_finding
                        ? "It cannot be told whether anything is wrong."
                        : "Not everything could be checked.");
    if (!has_finding && overview->hosts[HEALTH_FINE].count + overview->hosts[HEALTH_OVER].count)
        strings_add(arena, headline,
                    headline->count                      ? "No problem was found in the rest."
                    : overview->hosts[HEALTH_OVER].count ? "What went wrong is over."
                                                         : overview->page->all_clear);
    if (reader->accepted)
        strings_add(arena, headline,
                    arena_printf(arena, "%s %s known and accepted.",
                                 describe_count(arena, reader->accepted, "finding"),
                                 reader->accepted == 1 ? "is" : "are"));
}

static Tone tone_of(const Reader *reader)
{
    const Page *page = reader->overview->page;
    if (page->has_verdict && page->verdict == VERDICT_FAILED)
        return TONE_BAD;
    for (Health health = HEALTH_NEW_PROBLEM; health > HEALTH_OVER; health--)
        if (reader->lines[health].count)
            return health_tone(health);
    return page->has_verdict    ? verdict_tone(page->verdict)
           : page->answer.count ? TONE_PLAIN
                                : TONE_GOOD;
}

Overview overview_of(Arena *arena, const Page *page)
{
    Overview overview = {page, page->answer, .highlights = page->highlights};
    Reader reader = {arena, .overview = &overview};
    FOR_EACH (const char *, name, page->hosts)
        host_named(&reader, *name);
    FOR_EACH (const Section, section, page->sections)
        mark_retired_hosts(&reader, section);
    for (size_t i = 0; i < page->sections.count; i++)
        FOR_EACH (const Entry, entry, *section_shown_entries(&page->sections.items[i]))
            read_entry(&reader, i, entry);
    join_equal_hosts(&reader);
    if (page->highlights.count == 0)
        add_highlights(&reader);
    overview.tone = tone_of(&reader);
    if (page->answer.count == 0)
        describe_hosts(&reader);
    return overview;
}
