/* The reports of a history: which host each is of, and how often hosts report. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "history/internal.h"
#include "os/clock.h"

/* Guesses from their paths which hosts the reports are of that name none, such as dumps. A history
 * needs several reports of a host, so what repeats among the paths is a host and the rest is time.
 */

typedef struct {
    Strings hosts;          /* one for each path */
    const char *assumption; /* in words */
} HostGuess;

#define SEPARATORS "/-_. "
#define UNNAMED "unnamed"

static Strings without_common_folder(Arena *arena, const Strings *paths)
{
    const char *first = paths->items[0];
    size_t shared = (size_t)(str_basename(first) - first);
    for (size_t i = 1; i < paths->count; i++)
        while (shared && (first[shared - 1] != '/' || strncmp(first, paths->items[i], shared) != 0))
            shared--;
    Strings rest = {ARENA_ARRAY(arena, const char *, paths->count), paths->count, paths->count};
    for (size_t i = 0; i < paths->count; i++)
        rest.items[i] = paths->items[i] + shared;
    return rest;
}

/* If all lie in folders and have one name, as in a/clinfo and b/clinfo, cuts it off and returns it.
 */
static const char *cut_common_name(Arena *arena, Strings *paths)
{
    const char *name = str_basename(paths->items[0]);
    for (size_t i = 0; i < paths->count; i++)
        if (!strchr(paths->items[i], '/') || !str_equal(str_basename(paths->items[i]), name))
            return NULL;
    for (size_t i = 0; i < paths->count; i++)
        paths->items[i] =
            arena_substring(arena, paths->items[i], strlen(paths->items[i]) - strlen(name) - 1);
    return name;
}

/* The length of the 2026-12-01 or 20261201 that starts here, with any time after a T; or 0. */
static size_t date_length(Arena *arena, const char *text)
{
    enum { UNDASHED_LENGTH = 8 };
    size_t length = strspn(text, DIGITS) == UNDASHED_LENGTH ? UNDASHED_LENGTH : DATE_LENGTH;
    if (!str_starts(text, "20") ||
        !timestamp_is_date(length == DATE_LENGTH
                               ? arena_printf(arena, "%.10s", text)
                               : arena_printf(arena, "%.4s-%.2s-%.2s", text, text + 4, text + 6)))
        return 0;
    bool has_time = text[length] == 'T' && is_digit(text[length + 1]);
    return length + (has_time ? strspn(text + length, DIGITS "T:Z") : 0);
}

/* "gpu-1" of "gpu-1/2026-12-01" or of "20261201_gpu-1". NULL if the path holds no date. */
static const char *without_date(Arena *arena, const char *path)
{
    for (const char *at = path; *at; at++) {
        size_t length = at > path && is_digit(at[-1]) ? 0 : date_length(arena, at);
        if (!length)
            continue;
        const char *tail = at + length + strspn(at + length, SEPARATORS);
        while (!*tail && at > path && strchr(SEPARATORS, at[-1]))
            at--;
        return arena_printf(arena, "%.*s%s", (int)(at - path), path, tail);
    }
    return NULL;
}

static Strings names_in(Arena *arena, const Strings *paths)
{
    Strings undated = {0}, last_parts = {ARENA_ARRAY(arena, const char *, paths->count),
                                         paths->count, paths->count};
    for (size_t i = 0; i < paths->count; i++) {
        const char *name = without_date(arena, paths->items[i]);
        if (name && *name)
            strings_add(arena, &undated, name);
        last_parts.items[i] = str_basename(paths->items[i]);
    }
    return undated.count && undated.count == paths->count ? undated : last_parts;
}

/* Whether a name is that of a known host, or comes from two paths. */
static bool any_repeats(Arena *arena, const Strings *names, const Strings *paths,
                        const Strings *named)
{
    Map names_seen = {0}, paths_seen = {0};
    for (size_t i = 0; i < named->count; i++)
        map_mark(arena, &names_seen, text_key(named->items[i]));
    for (size_t i = 0; i < names->count; i++)
        if (map_mark(arena, &paths_seen, text_key(paths->items[i])) &&
            !map_mark(arena, &names_seen, text_key(names->items[i])))
            return true;
    return false;
}

/* There is at least one path, and none has an ending. `named` holds the hosts that other reports
 * name, and `asked` is the name that the user gave, or NULL. */
static HostGuess guess_hosts(Arena *arena, const Strings *paths, const Strings *named,
                             const char *asked)
{
    Strings own = without_common_folder(arena, paths);
    const char *common_name = NULL;
    for (const char *name; (name = cut_common_name(arena, &own));)
        common_name = name;
    HostGuess guess = {.hosts = names_in(arena, &own)};
    if (any_repeats(arena, &guess.hosts, &own, named) || (named->count > 1 && !common_name)) {
        guess.assumption =
            arena_printf(arena, "each is taken to be of the host in its path, such as '%s'",
                         guess.hosts.items[0]);
        return guess;
    }
    const char *host = str_or(common_name, named->count ? named->items[0] : str_or(asked, UNNAMED));
    for (size_t i = 0; i < guess.hosts.count; i++)
        guess.hosts.items[i] = host;
    guess.assumption = arena_printf(arena, "all of them are taken to be of one host, '%s'", host);
    return guess;
}

/* Temperatures and the logs of probes differ every night, and mean nothing to a diff. */
static uint64_t hash_answers(const Answers *answers, ExtraAnswers extra)
{
    uint64_t sum = node_hash(extra.properties);
    for (size_t id = 0; id < PROPERTY_COUNT; id++) {
        const Value *value = answers->of[id];
        if (value && !answers_is_volatile(answers, &property_table[id]))
            sum += hash_number(id, (value->log ? value->core_hash : value->hash) +
                                       (uint32_t)value->code);
    }
    return hash_number(0, sum);
}

static uint64_t hash_strings(uint64_t hash, const Strings *strings)
{
    for (size_t i = 0; i < strings->count; i++)
        hash = hash_string(hash, strings->items[i]);
    return hash;
}

/* What a working driver prints explains no finding. */
static uint64_t hash_driver(uint64_t hash, const Driver *driver)
{
    const char *texts[] = {driver->library, driver->origin, driver->path, driver->detail};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        hash = hash_string(hash, texts[i]);
    hash = hash_number(hash_number(hash, driver->status), driver->during != NULL);
    return driver->status == DRIVER_OK ? hash : hash_strings(hash, &driver->messages);
}

static uint64_t hash_surroundings(const Report *report)
{
    uint64_t hash = hash_number(node_hash(report->loader), report->source);
    hash = hash_string(hash_string(hash, report->generator), report->schema_version);
    hash = hash_strings(hash_strings(hash, &report->incomplete), &report->messages);
    hash = hash_number(hash_number(hash, report->together.was_tried), report->together.status);
    hash = hash_string(hash, report->together.detail);
    for (const Fact *fact = host_facts; fact->key; fact++)
        if (fact->affects_drivers || str_equal(fact->key, "libraries"))
            hash = hash_number(hash, node_hash(node_get(report->host, fact->key)));
    return hash_number(hash, report->knows_cards);
}

static uint64_t hash_report(const Report *report)
{
    uint64_t hash = hash_surroundings(report);
    FOR_EACH (const Driver, driver, report->drivers)
        hash = hash_driver(hash, driver);
    FOR_EACH (const Card, card, report->cards) {
        hash = hash_number(hash, hash_answers(&card->answers, card->extra_answers));
        FOR_EACH (const DeviceNode, node, card->nodes)
            hash = hash_string(hash + node->access, node->path);
    }
    FOR_EACH (const Platform, platform, report->platforms) {
        hash = hash_string(hash + hash_answers(&platform->answers, platform->extra_answers),
                           platform->driver);
        FOR_EACH (const Device, device, platform->devices)
            hash = hash_number(hash + node_hash(device->extra_deep_answers.properties),
                               hash_answers(&device->answers, device->extra_answers));
    }
    return hash;
}

static const Host *keep_contents(Archive *archive, const Report *report)
{
    uint64_t key = hash_report(report);
    if (!map_get(&archive->contents, number_key(key)))
        map_put(archive->store.arena, &archive->contents, number_key(key),
                host_store_keep(&archive->store, report));
    return map_get(&archive->contents, number_key(key));
}

static void file_under(Archive *archive, const char *name, Record record)
{
    Arena *arena = archive->store.arena;
    Chronicle *host = map_get_or_add(arena, &archive->by_name, text_key(name), sizeof *host);
    if (!host->name) {
        host->name = arena_string(arena, name);
        *VECTOR_PUSH(arena, archive->hosts) = host;
    }
    *VECTOR_PUSH(arena, host->records) = record;
}

void archive_add(Archive *archive, const Report *report, const Origin *origin)
{
    Arena *arena = archive->store.arena;
    const char *path = str_or(origin->stem, origin->host);
    Record record = {.contents = keep_contents(archive, report),
                     .file = arena_string(arena, origin->file),
                     .path = hash_string(0, path),
                     .serial = archive->count++,
                     .is_streamed = !origin->stem};
    record.is_dated =
        report->collected_at && timestamp_parse(report->collected_at, &record.seconds);
    if (report_names_host(report)) {
        file_under(archive, report_host_name(report), record);
        return;
    }
    *VECTOR_PUSH(arena, archive->nameless) = record;
    strings_add(arena, &archive->nameless_paths, arena_string(arena, path));
}

static void file_nameless(Archive *archive, const char *asked, Gaps *gaps)
{
    Arena scratch = {0};
    Strings named = {0};
    for (size_t i = 0; i < archive->hosts.count; i++)
        strings_add(&scratch, &named, archive->hosts.items[i]->name);
    HostGuess guess = guess_hosts(&scratch, &archive->nameless_paths, &named, asked);
    for (size_t i = 0; i < guess.hosts.count; i++)
        file_under(archive, guess.hosts.items[i], archive->nameless.items[i]);
    gaps_add(archive->store.arena, gaps, GAP_HOSTS_ASSUMED, guess.assumption);
    arena_free(&scratch);
}

static int as_given(const void *left, const void *right)
{
    return ORDER_OF(((const Record *)left)->serial, ((const Record *)right)->serial);
}

static int by_time(const void *left, const void *right)
{
    const Record *a = left, *b = right;
    if (a->seconds != b->seconds)
        return ORDER_OF(a->seconds, b->seconds);
    int by_name = str_compare_natural(a->is_streamed ? "" : a->file, b->is_streamed ? "" : b->file);
    return by_name ? by_name : as_given(a, b);
}

/* An undated report stays where it was given, and the dated ones are sorted around it. */
static void put_in_order(Arena *scratch, Chronicle *host)
{
    Records dated = {0};
    VECTOR_SORT(host->records, as_given);
    FOR_EACH (const Record, record, host->records)
        if (record->is_dated)
            *VECTOR_PUSH(scratch, dated) = *record;
    VECTOR_SORT(dated, by_time);
    host->is_dated = dated.count == host->records.count;
    Record *next = host->records.items;
    FOR_EACH (const Record, record, dated) {
        while (!next->is_dated)
            next++;
        *next++ = *record;
    }
}

/* A report is known again by its time, or failing that by its file. */
static void drop_repeats(Arena *arena, Arena *scratch, Chronicle *host)
{
    Map seen = {0};
    Record *records = host->records.items;
    size_t kept = 0;
    FOR_EACH (const Record, record, host->records) {
        uint64_t mark = record->is_dated ? (uint64_t)record->seconds : record->path;
        if (!map_mark(scratch, &seen, (Key){.numbers = {mark, (uintptr_t)record->contents}})) {
            strings_add(arena, &host->repeated_files, record->file);
            continue;
        }
        const Record *previous = kept ? &records[kept - 1] : NULL;
        if (previous && previous->is_dated && record->is_dated &&
            previous->seconds == record->seconds) {
            strings_add(arena, &host->simultaneous_files, previous->file);
            strings_add(arena, &host->simultaneous_files, record->file);
        }
        records[kept++] = *record;
    }
    host->records.count = kept;
}

static int by_name(const void *left, const void *right)
{
    return str_compare((*(Chronicle *const *)left)->name, (*(Chronicle *const *)right)->name);
}

void archive_close(Archive *archive, const char *asked, Gaps *gaps)
{
    Arena scratch = {0};
    if (archive->nameless.count)
        file_nameless(archive, asked, gaps);
    VECTOR_SORT(archive->hosts, by_name);
    for (size_t i = 0; i < archive->hosts.count; i++) {
        put_in_order(&scratch, archive->hosts.items[i]);
        drop_repeats(archive->store.arena, &scratch, archive->hosts.items[i]);
        arena_reset(&scratch);
    }
    arena_free(&scratch);
}

const Chronicle *archive_find(const Archive *archive, const char *name)
{
    return map_get(&archive->by_name, text_key(name));
}

void chronicle_note_gaps(Arena *arena, const Chronicle *host, Gaps *gaps)
{
    FOR_EACH (const Record, record, host->records)
        if (!record->is_dated)
            gaps_add(arena, gaps, GAP_REPORTS_UNDATED, record->file);
    for (size_t i = 0; i < host->simultaneous_files.count; i++)
        gaps_add(arena, gaps, GAP_REPORTS_SIMULTANEOUS, host->simultaneous_files.items[i]);
    for (size_t i = 0; i < host->repeated_files.count; i++)
        gaps_add(arena, gaps, GAP_REPORTS_REPEATED, host->repeated_files.items[i]);
    if (host->records.count == 1)
        gaps_add(arena, gaps, GAP_ONLY_REPORT, NULL);
}

const Record *chronicle_last(const Chronicle *host)
{
    return &host->records.items[host->records.count - 1];
}

const char *record_time(Arena *arena, const Record *record)
{
    return record->is_dated ? timestamp_format(arena, record->seconds) : NULL;
}

void dates_add(Dates *dates, const Record *record)
{
    if (record->is_dated && (!dates->first || record->seconds < dates->first->seconds))
        dates->first = record;
    if (record->is_dated && (!dates->last || record->seconds > dates->last->seconds))
        dates->last = record;
}

typedef VECTOR(int64_t) Seconds;

static int ascending(const void *left, const void *right)
{
    return ORDER_OF(*(const int64_t *)left, *(const int64_t *)right);
}

static void add_interval(Arena *arena, Seconds *intervals, int64_t seconds)
{
    if (seconds > 0)
        *VECTOR_PUSH(arena, *intervals) = seconds;
}

static int64_t median_of(Seconds *all)
{
    VECTOR_SORT(*all, ascending);
    return all->count ? all->items[(all->count - 1) / 2] : 0;
}

static int64_t usual_interval(const Chronicle *host)
{
    Arena scratch = {0};
    Seconds intervals = {0};
    const Record *records = host->records.items;
    for (size_t i = 1; i < host->records.count; i++)
        add_interval(&scratch, &intervals, records[i].seconds - records[i - 1].seconds);
    int64_t median = median_of(&intervals);
    arena_free(&scratch);
    return median;
}

ReportInterval report_interval_of(const Archive *archive, int64_t now)
{
    Arena scratch = {0};
    Seconds intervals = {0}, ends = {0};
    for (size_t i = 0; i < archive->hosts.count; i++) {
        const Chronicle *host = archive->hosts.items[i];
        if (!host->is_dated)
            continue;
        add_interval(&scratch, &intervals, usual_interval(host));
        *VECTOR_PUSH(&scratch, ends) = chronicle_last(host)->seconds;
    }
    ReportInterval timing = {.interval = median_of(&intervals),
                             .median = median_of(&ends),
                             .newest = INT64_MIN,
                             .now = now};
    FOR_EACH (const int64_t, end, ends)
        if (!is_misdated(*end, timing.median, now))
            timing.newest = *end;
    arena_free(&scratch);
    return timing;
}

/* Reports made by hand, minutes apart, promise no more. */
static int64_t expected_interval(ReportInterval timing, int64_t own)
{
    int64_t interval = MAX(own, timing.interval);
    return MAX(interval, SECONDS_PER_HOUR);
}

/* Half an interval is allowed on top, since the last round may still be under way. */
bool host_is_silent(ReportInterval timing, const Chronicle *host)
{
    return host->is_dated && timing.interval &&
           timing.newest - chronicle_last(host)->seconds >
               expected_interval(timing, usual_interval(host)) * 3 / 2;
}

/* A weekend without reports is no silence, and one or two long waits are no rhythm. */
void note_interval_gaps(Arena *arena, ReportInterval timing, const Chronicle *host, Gaps *gaps)
{
    int64_t patience =
        expected_interval(timing, host->records.count > 3 ? usual_interval(host) : 0) * 7 / 2;
    FOR_EACH (const Record, record, host->records) {
        if (!host->is_dated)
            break;
        if (is_misdated(record->seconds, timing.median, timing.now))
            gaps_add(arena, gaps, GAP_REPORT_MISDATED, record->file);
        else if (record > host->records.items && record->seconds - record[-1].seconds > patience)
            gaps_add(arena, gaps, GAP_REPORTS_MISSED,
                     arena_printf(arena, "%.*s to %.*s", DATE_LENGTH,
                                  record_time(arena, record - 1), DATE_LENGTH,
                                  record_time(arena, record)));
    }
}
