/* The reports of many hosts: which are the same, and in which order they were taken. */
#include "model/store.h"
#include "base/hash.h"
#include "base/str.h"
#include "os/clock.h"

bool report_names_host(const Report *report)
{
    return *str_or(report_host_name(report), "") != '\0';
}

const char *host_name_of(const Report *report, const Origin *origin)
{
    return report_names_host(report) ? report_host_name(report) : origin->host;
}

/* How much of a report its hash covers. Each level includes the one before it. */
typedef enum {
    HASH_FACTS,   /* what a verdict can rest on, less the volatile values */
    HASH_DETAILS, /* and what explains a finding, such as paths and messages */
    HASH_ALL,     /* and volatile values and logs */
} HashLevel;

static uint64_t hash_answers(const Answers *answers, HashLevel level)
{
    uint64_t sum = 0;
    FOR_EACH_PROPERTY (property) {
        const Value *value = answers->of[property_id(property)];
        if (!value || (level < HASH_ALL && answers_is_volatile(answers, property)))
            continue;
        bool is_whole = level > (value->log ? HASH_DETAILS : HASH_FACTS);
        sum += hash_number(property->query, (is_whole ? value->hash : value->core_hash) +
                                                (level > HASH_FACTS ? (uint32_t)value->code : 0));
    }
    return hash_number(0, sum);
}

static uint64_t hash_driver(const Driver *driver, HashLevel level)
{
    uint64_t hash =
        hash_string(hash_number(driver->status, driver->during != NULL), driver->library);
    if (level == HASH_FACTS)
        return hash;
    hash =
        hash_string(hash_string(hash_string(hash, driver->origin), driver->path), driver->detail);
    /* What a working driver prints explains no finding. */
    return driver->status == DRIVER_OK ? hash : strings_hash(hash, &driver->messages);
}

static uint64_t hash_card(const Card *card, HashLevel level)
{
    uint64_t sum = hash_answers(&card->answers, level);
    FOR_EACH (const DeviceNode, node, card->nodes)
        sum += hash_string(node->access, node->path);
    return hash_number(level == HASH_FACTS ? 0 : node_hash(card->extra_answers.properties), sum);
}

static uint64_t hash_platform(const Platform *platform, HashLevel level)
{
    uint64_t sum =
        hash_answers(&platform->answers, level) + node_hash(platform->extra_answers.properties);
    FOR_EACH (const Device, device, platform->devices)
        sum += hash_number(
            hash_answers(&device->answers, level),
            node_hash(device->extra_answers.properties) +
                (level == HASH_FACTS ? 0 : node_hash(device->extra_deep_answers.properties)));
    return hash_number(level == HASH_FACTS ? 0 : hash_string(0, platform->driver), sum);
}

/* The parts are summed, since their order is no difference. The host's name is left out, since one
 * report may have it and another take it from its file. The machine id has its key in its place. */
static uint64_t report_hash(const Report *report, HashLevel level)
{
    const Together *together = &report->together;
    uint64_t sum = node_hash(report->loader) + (report->incomplete.count > 0) +
                   hash_number(together->status, together->detail != NULL);
    FOR_EACH_CHILD (fact, report->host)
        if (!str_equal(fact->key, "name") && !str_equal(fact->key, "machine_id"))
            sum += hash_string(node_hash(fact), fact->key);
    FOR_EACH (const Driver, driver, report->drivers)
        sum += hash_driver(driver, level);
    FOR_EACH (const Card, card, report->cards)
        sum += hash_card(card, level);
    FOR_EACH (const Platform, platform, report->platforms)
        sum += hash_platform(platform, level);
    if (level == HASH_FACTS)
        return sum;

    sum += evidence_hash(&report->evidence);
    sum = hash_string(hash_string(sum + report->source, report->generator), report->schema_version);
    sum =
        hash_string(hash_number(sum + together->was_tried, report->knows_cards), together->detail);
    return strings_hash(strings_hash(sum, &report->incomplete), &report->messages);
}

static uint64_t record_hash(const Record *record, HashLevel level)
{
    Arena scratch = {0};
    uint64_t hash = report_hash(report_unpack(&scratch, record->contents, NULL), level);
    arena_free(&scratch);
    return hash;
}

static const PackedReport *store_contents(ReportStore *store, const Report *report)
{
    if (store->purpose == FIND_LATEST)
        return report_pack(&store->pool, report);
    Key key = number_key(report_hash(report, store->keeps_volatile ? HASH_ALL : HASH_DETAILS));
    if (!map_get(&store->contents_by_hash, key))
        map_put(store->pool.arena, &store->contents_by_hash, key,
                report_pack(&store->pool, report));
    return map_get(&store->contents_by_hash, key);
}

static const Identity *store_identity(ReportStore *store, const Report *report)
{
    Arena *arena = store->pool.arena;
    Identity own = report_identity(report->host->arena, report);
    uint64_t hash = hash_string(0, own.key);
    FOR_EACH (const uint64_t, card, own.cards)
        hash = hash_number(hash, *card);
    if (!map_get(&store->identities, number_key(hash))) {
        own.key = arena_string(arena, own.key);
        VECTOR_CLONE(arena, own.cards);
        map_put(arena, &store->identities, number_key(hash), arena_copy(arena, &own, sizeof own));
    }
    return map_get(&store->identities, number_key(hash));
}

static void date_record(Record *record, const Report *report)
{
    record->is_dated =
        report->collected_at && timestamp_parse(report->collected_at, &record->seconds);
}

void store_add(ReportStore *store, const char *host_name, const Report *report,
               const Origin *origin)
{
    Arena *arena = store->pool.arena;
    Record record = {.contents = store_contents(store, report),
                     .identity = store_identity(store, report),
                     .name = arena_string(arena, host_name),
                     .file = arena_string(arena, origin->file),
                     .stem =
                         store->purpose == FIND_LATEST ? arena_string(arena, origin->stem) : NULL,
                     .path = hash_string(0, str_or(origin->stem, origin->host)),
                     .serial = (uint32_t)store->records.count,
                     .is_streamed = !origin->stem,
                     .is_named = report_names_host(report)};
    date_record(&record, report);
    *VECTOR_PUSH(arena, store->records) = record;
}

static bool have_same_time(const Record *a, const Record *b)
{
    return a->is_dated == b->is_dated && a->seconds == b->seconds;
}

bool is_same_report(const Record *a, const Record *b)
{
    return have_same_time(a, b) && (a->is_dated || a->path == b->path) &&
           record_hash(a, HASH_FACTS) == record_hash(b, HASH_FACTS);
}

/* Among reports of one time the choice is arbitrary, but it must not depend on their order. */
static bool wins_tie(const Record *record, const Record *other)
{
    for (HashLevel level = HASH_FACTS; level <= HASH_ALL; level++) {
        uint64_t own = record_hash(record, level), others = record_hash(other, level);
        if (own != others)
            return own > others;
    }
    return str_compare(record->file, other->file) < 0;
}

static void choose_latest(Host *host)
{
    Record *last = &host->records.items[host->records.count - 1];
    for (Record *record = host->records.items; record < last; record++) {
        if (have_same_time(record, last) && wins_tie(record, last)) {
            Record loser = *last;
            *last = *record;
            *record = loser;
        }
    }
    host->is_dated = last->is_dated;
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
static void sort_records(Arena *scratch, Host *host)
{
    VECTOR_SORT(host->records, as_given);
    Records dated = host->records;
    VECTOR_CLONE(scratch, dated);
    VECTOR_FILTER(const Record, record, dated, record->is_dated);
    VECTOR_SORT(dated, by_time);
    host->is_dated = dated.count == host->records.count;

    for (size_t i = 0, next = 0; next < dated.count; i++)
        if (host->records.items[i].is_dated)
            host->records.items[i] = dated.items[next++];
}

/* A repeat has the same contents and the same time or, if it is undated, the same file. */
static void drop_repeats(Arena *arena, Arena *scratch, Host *host)
{
    Map seen = {0};
    Record *records = host->records.items;
    size_t kept = 0;
    FOR_EACH (const Record, record, host->records) {
        uint64_t when = record->is_dated ? (uint64_t)record->seconds : record->path;
        if (!map_mark(scratch, &seen, (Key){.numbers = {when, (uintptr_t)record->contents}})) {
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
    return str_compare((*(const Host *const *)left)->name, (*(const Host *const *)right)->name);
}

static void index_hosts(ReportStore *store)
{
    Arena *arena = store->pool.arena;
    FOR_EACH (const Host *const, host, store->hosts)
        FOR_EACH (const Record, record, (*host)->records)
            if (!str_equal(record->name, (*host)->name))
                map_put(arena, &store->hosts_by_name, text_key(record->name), *host);
    FOR_EACH (const Host *const, host, store->hosts)
        map_put(arena, &store->hosts_by_name, text_key((*host)->name), *host);
}

void store_finish(ReportStore *store)
{
    Arena scratch = {0};
    store->hosts = hosts_of_records(store->pool.arena, &store->records);
    VECTOR_SORT(store->hosts, by_name);
    FOR_EACH (const Host *const, each, store->hosts) {
        Host *host = (Host *)*each;
        if (store->purpose == FIND_LATEST) {
            choose_latest(host);
        } else {
            sort_records(&scratch, host);
            drop_repeats(store->pool.arena, &scratch, host);
            arena_reset(&scratch);
        }
    }
    arena_free(&scratch);
    index_hosts(store);
}

const Host *store_find(const ReportStore *store, const char *host_name)
{
    return map_get(&store->hosts_by_name, text_key(host_name));
}

Strings hosts_names(Arena *arena, const Hosts *hosts)
{
    Strings names = {0};
    FOR_EACH (const Host *const, host, *hosts)
        strings_add(arena, &names, (*host)->name);
    return names;
}

Report *record_unpack(Arena *arena, const Record *record)
{
    return report_unpack(arena, record->contents, record->name);
}

Report *host_unpack(Arena *arena, const Host *host)
{
    return record_unpack(arena, host_latest(host));
}

void renames_add(Arena *arena, Renames *renames, const Host *host)
{
    Map positions = {0};
    for (const Record *record = host->records.items; record < host_latest(host); record++)
        if (!str_equal(record->name, record[1].name) &&
            !str_equal(record->name, host_latest(host)->name))
            *VECTOR_GET_OR_ADD(arena, *renames, &positions, text_key(record->name)) =
                (Rename){record->name, record[1].name};
}

static bool may_be_latest(const Host *host, const Record *record)
{
    return !record->is_dated || have_same_time(record, host_latest(host));
}

static bool has_conflict(const Host *host)
{
    const Record *latest = host_latest(host);
    for (const Record *record = host->records.items; record < latest; record++)
        if (may_be_latest(host, record) &&
            record_hash(record, HASH_FACTS) != record_hash(latest, HASH_FACTS))
            return true;
    return false;
}

Strings host_conflicting_files(Arena *arena, const Host *host)
{
    Strings files = {0};
    if (has_conflict(host))
        FOR_EACH (const Record, record, host->records)
            if (may_be_latest(host, record))
                strings_add(arena, &files, record->file);
    strings_sort_unique(&files);
    return files;
}

size_t hosts_count_superseded(const Hosts *hosts)
{
    size_t count = 0;
    FOR_EACH (const Host *const, host, *hosts) {
        bool is_undecided = has_conflict(*host);
        for (const Record *record = (*host)->records.items; record < host_latest(*host); record++)
            count += !is_undecided || !may_be_latest(*host, record);
    }
    return count;
}

const char *record_time(Arena *arena, const Record *record)
{
    return record->is_dated ? timestamp_format(arena, record->seconds) : NULL;
}

void period_add(Period *period, const Record *record)
{
    period->undated += !record->is_dated;
    if (!record->is_dated)
        return;
    period->first = period->dated ? MIN(period->first, record->seconds) : record->seconds;
    period->last = period->dated ? MAX(period->last, record->seconds) : record->seconds;
    period->dated++;
}

static int ascending(const void *left, const void *right)
{
    return ORDER_OF(*(const int64_t *)left, *(const int64_t *)right);
}

int64_t seconds_median(Seconds *all)
{
    VECTOR_SORT(*all, ascending);
    return all->count ? all->items[(all->count - 1) / 2] : 0;
}

bool is_misdated(LatestTimes times, int64_t seconds)
{
    return seconds - times.now > SECONDS_PER_HOUR &&
           seconds - times.median > 2 * (int64_t)SECONDS_PER_DAY;
}

void period_add_report(Period *period, const Report *report)
{
    Record record = {0};
    date_record(&record, report);
    period_add(period, &record);
}

LatestTimes hosts_latest_times(const Hosts *hosts, int64_t now)
{
    Arena scratch = {0};
    Seconds all = {0};
    FOR_EACH (const Host *const, host, *hosts)
        if ((*host)->is_dated)
            *VECTOR_PUSH(&scratch, all) = host_latest(*host)->seconds;
    LatestTimes times = {now, seconds_median(&all), INT64_MIN};
    FOR_EACH (const int64_t, seconds, all)
        if (!is_misdated(times, *seconds))
            times.newest = *seconds;
    arena_free(&scratch);
    return times;
}
