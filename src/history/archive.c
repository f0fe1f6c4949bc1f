#include "history/archive.h"

#include "base/hash.h"
#include "base/str.h"
#include "history/nameless.h"
#include "model/facts.h"
#include "os/clock.h"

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
    if (!map_get(&archive->contents, key))
        map_put(archive->store.arena, &archive->contents, key,
                (void *)host_store_keep(&archive->store, report));
    return map_get(&archive->contents, key);
}

static void file_under(Archive *archive, const char *name, Record record)
{
    Arena *arena = archive->store.arena;
    Chronicle *host = map_get_or_add(arena, &archive->by_name, hash_string(0, name), sizeof *host);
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
        if (!map_mark(scratch, &seen, hash_number(mark, (uintptr_t)record->contents))) {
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
    return map_get(&archive->by_name, hash_string(0, name));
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
