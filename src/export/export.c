/* Snapshots, and their database keys. */
#include <inttypes.h>

#include "base/hash.h"
#include "export/export.h"

Snapshot snapshot_of(Arena *arena, const char *host, const Report *report)
{
    Snapshot snapshot = {
        .host = host, .report = report, .listings = report_listings(arena, report)};
    snapshot.devices = listings_one_per_device(arena, &snapshot.listings);
    return snapshot;
}

void export_keep_latest(Export *run, Arena *scratch, const Snapshot *snapshot)
{
    (void)scratch;
    store_add(&run->latest, snapshot->host, snapshot->report, snapshot->origin);
}

void export_find_hosts(Export *run)
{
    store_finish(&run->latest);
    run->hosts =
        hosts_in_service(run->arena, run->policy ? run->policy : &(Policy){0}, &run->latest.hosts);
}

Snapshot snapshot_of_latest(Arena *arena, const Host *host)
{
    Report *report = host_unpack(arena, host);
    report->collected_at = record_time(arena, host_latest(host));
    return snapshot_of(arena, host->name, report);
}

DoctorResult export_run_doctor(Arena *arena, const Snapshot *snapshot)
{
    return doctor_examine(arena, snapshot->report, ARENA_NEW(arena, Policy));
}

/* Database keys. Stored databases depend on every step of these hashes. */

static bool any_property(const Property *property)
{
    (void)property;
    return true;
}

/* Both versions give the same hash for answers that have no details. */
static uint64_t hash_answers(uint64_t hash, const Answers *answers, const ExtraAnswers *extra,
                             IdVersion version)
{
    if (version == ID_0_1_0)
        return hash_number(hash, answers_core_hash(answers, any_property));
    return hash_number(hash, answers_hash(answers, any_property) + node_hash(extra->properties));
}

static uint64_t hash_messages(uint64_t hash, const Strings *messages)
{
    for (size_t i = 0; i < messages->count; i++)
        hash = hash_string(hash, messages->items[i]);
    return hash;
}

/* Adds the members that are new in format 1.1, and leaves the hash unchanged if the report has
 * none. Driver output in an imported dump is left out, so that dumps keep their ids. */
static uint64_t hash_machine(uint64_t hash, const Report *report)
{
    const Together *together = &report->together;
    FOR_EACH (const Driver, driver, report->drivers)
        if (driver->path || driver->messages.count)
            hash = hash_messages(hash_string(hash_string(hash, driver->library), driver->path),
                                 &driver->messages);
    if (together->was_tried)
        hash = hash_messages(hash_string(hash_number(hash, together->status), together->detail),
                             &together->messages);
    if (report->knows_cards)
        hash = hash_string(hash, "cards");
    FOR_EACH (const Card, card, report->cards) {
        hash = hash_answers(hash, &card->answers, &card->extra_answers, ID_CURRENT);
        FOR_EACH (const DeviceNode, node, card->nodes) /* a map, so in any order */
            hash += hash_string(hash_string(0, node->path), access_names[node->access]);
    }
    return hash;
}

/* Reading a format 1.1 report derives machine_key from machine_id, which must not change its id. */
static uint64_t hash_host(Arena *arena, const Node *host)
{
    Node *stored = node_new(arena, NODE_MAP);
    node_add_members(stored, host);
    if (node_get(host, "machine_id"))
        node_remove(stored, "machine_key");
    return node_hash(stored);
}

const char *snapshot_id(Arena *arena, const Snapshot *snapshot, IdVersion version)
{
    const Report *report = snapshot->report;
    uint64_t identity =
        hash_string(hash_string(report->source, snapshot->host), report->collected_at);
    uint64_t contents = hash_number(hash_host(arena, report->host), node_hash(report->loader)) +
                        report->incomplete.count;
    FOR_EACH (const Driver, driver, report->drivers)
        contents =
            hash_string(hash_string(contents + driver->status, driver->library), driver->detail);
    FOR_EACH (const Platform, platform, report->platforms) {
        contents = hash_answers(contents, &platform->answers, &platform->extra_answers, version);
        FOR_EACH (const Device, device, platform->devices)
            contents = hash_answers(contents, &device->answers, &device->extra_answers, version);
    }
    return arena_printf(arena, "'%016" PRIx64 "%016" PRIx64 "'", identity,
                        hash_machine(contents, report));
}

uint64_t capability_set_id(const Listing *listing)
{
    return hash_number(device_shared_hash(listing->device),
                       answers_hash(&listing->platform->answers, any_property));
}
