/* What the formats of `export` share. */
#include <inttypes.h>

#include "base/hash.h"
#include "export/export.h"

Text *export_draft_of(Export *run, const char *host)
{
    return map_get_or_add(run->arena, &run->drafts, text_key(host), sizeof(Text));
}

Text *export_begin_draft(Export *run, const Snapshot *snapshot)
{
    if (!store_add(&run->latest, snapshot->host, snapshot->report, snapshot->origin))
        return NULL;
    Text *draft = export_draft_of(run, snapshot->host);
    text_free(draft);
    return draft;
}

void export_free_drafts(Export *run)
{
    for (size_t i = 0; i < run->latest.hosts.count; i++)
        text_free(export_draft_of(run, run->latest.hosts.items[i]->name));
}

DoctorResult export_examine(Arena *arena, const Snapshot *snapshot)
{
    return doctor_examine(arena, snapshot->report, ARENA_NEW(arena, Policy));
}

static bool any_property(const Property *property)
{
    (void)property;
    return true;
}

/* Hashes the answers of one platform or device into those before it. */
typedef uint64_t (*AnswerHasher)(uint64_t hash, const Answers *answers, const ExtraAnswers *extra);

/* What release 0.1.0 made its ids of. */
static uint64_t hash_core(uint64_t hash, const Answers *answers, const ExtraAnswers *extra)
{
    (void)extra;
    return hash_number(hash, answers_core_hash(answers, any_property));
}

/* Equal to `hash_core` where the answers have no more to say. */
static uint64_t hash_whole(uint64_t hash, const Answers *answers, const ExtraAnswers *extra)
{
    return hash_number(hash, answers_hash(answers, any_property) + node_hash(extra->properties));
}

static uint64_t hash_messages(uint64_t hash, const Strings *messages)
{
    for (size_t i = 0; i < messages->count; i++)
        hash = hash_string(hash, messages->items[i]);
    return hash;
}

/* What format 1.1 added. Where a report has none of it, the hash stays as it is. What drivers
 * printed into a dump is left out, so that a dump keeps the id that it had. */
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
        hash = hash_whole(hash, &card->answers, &card->extra_answers);
        FOR_EACH (const DeviceNode, node, card->nodes) /* a map, so in any order */
            hash += hash_string(hash_string(0, node->path), access_names[node->access]);
    }
    return hash;
}

/* A report of format 1.1 gets its machine key when it is read, and must keep its id. */
static uint64_t hash_host(Arena *arena, const Node *host)
{
    Node *stored = node_new(arena, NODE_MAP);
    node_add_members(stored, host);
    if (node_get(host, "machine_id"))
        node_remove(stored, "machine_key");
    return node_hash(stored);
}

static const char *identify(Arena *arena, const Snapshot *snapshot, AnswerHasher hash_answers)
{
    const Report *report = snapshot->report;
    uint64_t occasion =
        hash_string(hash_string(report->source, snapshot->host), report->collected_at);
    uint64_t contents = hash_number(hash_host(arena, report->host), node_hash(report->loader)) +
                        report->incomplete.count;
    FOR_EACH (const Driver, driver, report->drivers)
        contents =
            hash_string(hash_string(contents + driver->status, driver->library), driver->detail);
    FOR_EACH (const Platform, platform, report->platforms) {
        contents = hash_answers(contents, &platform->answers, &platform->extra_answers);
        FOR_EACH (const Device, device, platform->devices)
            contents = hash_answers(contents, &device->answers, &device->extra_answers);
    }
    return arena_printf(arena, "'%016" PRIx64 "%016" PRIx64 "'", occasion,
                        hash_machine(contents, report));
}

const char *snapshot_id(Arena *arena, const Snapshot *snapshot)
{
    return identify(arena, snapshot, hash_whole);
}

const char *snapshot_core_id(Arena *arena, const Snapshot *snapshot)
{
    return identify(arena, snapshot, hash_core);
}

uint64_t capability_set_id(const Listing *listing)
{
    return hash_number(device_shared_hash(listing->device),
                       answers_hash(&listing->platform->answers, any_property));
}
