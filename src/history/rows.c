/* The result of `history` as rows, with one for each host and finding. */
#include <inttypes.h>

#include "base/hash.h"
#include "format/format.h"
#include "history/internal.h"

/* A released column keeps its name and position. export/tables.sql has them too. */
static const char *columns[] = {
    "id",        "host",     "began_at",    "ended_at",  "status",   "severity",  "rule",
    "platform",  "device",   "devices",     "locations", "property", "item",      "old_value",
    "new_value", "message",  "cause",       "context",   "accepted", "before_at", "checked_at",
    "file",      "named_at", "subject_key", "loss_key",  "gain_key"};
enum { KEY_COLUMNS = 4 }; /* the last ones, which only export/events.sql reads */

typedef struct {
    const Event *event;
    const Episode *episode;
    size_t position; /* in the order in which they were found */
} Occurrence;

/* A change to the host has no property, and so has its values as text. */
static void add_values(Node *row, const Finding *finding)
{
    static const char *const keys[] = {"old_value", "new_value"};
    const Value *values[] = {finding->before, finding->after};
    bool is_of_host =
        finding->message == MESSAGE_HOST_CHANGED || finding->message == MESSAGE_HOST_RENAMED;
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        node_add_string(row, keys[i],
                        is_of_host  ? finding->details[i]
                        : values[i] ? value_plain_text(row->arena, finding->property, values[i])
                                    : NULL);
}

static const char *status_of(const Event *event, const Episode *episode)
{
    if (event->status == EVENT_OTHER)
        return "other";
    return episode->ended == NEVER ? "open" : episode->ended_with_loss ? "device-gone" : "resolved";
}

static void add_times(Node *row, const Episode *episode)
{
    Arena *arena = row->arena;
    const Record *began = episode_began(episode);
    node_add_string(row, "began_at", record_time(arena, began));
    if (episode->ended != NEVER)
        node_add_string(row, "ended_at", record_time(arena, episode_ended(episode)));
    node_add_string(row, "before_at", episode->began ? record_time(arena, began - 1) : NULL);
    node_add_string(row, "checked_at", record_time(arena, host_latest(episode->host)));
    node_add_string(row, "named_at", record_time(arena, host_latest(episode->host)));
    node_add_string(row, "file", began->file);
}

static void add_joined(Node *row, const char *key, Strings texts, const char *separator)
{
    if (texts.count)
        node_add_string(row, key, strings_join_with(row->arena, &texts, separator));
}

static void add_words(Node *row, const Event *event, const Episode *episode)
{
    Arena *arena = row->arena;
    const PreviousSlot *from = &episode->from;
    const char *message = finding_message(arena, &event->finding, true);
    const char *last_seen =
        from->host ? record_time(arena, &from->host->records.items[from->position]) : NULL;
    if (from->host || episode->former_id)
        message =
            arena_printf(arena, "%s%s", message,
                         episode_describe_place(arena, episode, str_or(last_seen, "earlier")));
    node_add_string(row, "message", message);
    node_add_string(row, "cause", finding_cause(arena, &event->finding));
    Strings changes = {0};
    FOR_EACH (const SharedChange, shared, event->context.all)
        strings_add(arena, &changes, host_change_describe(arena, &shared->change));
    add_joined(row, "context", changes, "; ");
}

static uint64_t hash_columns(uint64_t hash, const Node *row, const char *const *keys)
{
    for (; *keys; keys++)
        hash = hash_string(hash, node_string(node_get(row, *keys)));
    return hash;
}

static void add_key(Node *row, const char *key, uint64_t hash)
{
    node_add_string(row, key, arena_printf(row->arena, "%016" PRIx64, hash));
}

/* Stored databases depend on every step of these hashes. The id is the same in a later history, as
 * long as the same devices share the episode. A gain undoes a loss if it brings the same value back
 * to the same devices. */
static void add_keys(Node *row, const Event *event, const Episode *episode, Tally *ids)
{
    const Record *began = episode_began(episode);
    uint64_t subject = hash_columns(0, row, STRING_LIST("platform", "device", "property", "item")),
             id = hash_columns(subject, row, STRING_LIST("rule", "began_at", "locations"));
    id = hash_string(hash_string(id, began->name), began->identity->key);
    id = hash_number(id, began->is_dated ? 0 : episode->began);
    /* Devices that have no address may have episodes that agree in all of that. */
    add_key(row, "id", hash_number(id, tally_add(row->arena, ids, number_key(id), 1)));
    add_key(row, "subject_key", subject);
    subject = hash_number(subject, episode->devices);
    if (episode->is_lasting && finding_is_negative(&event->finding))
        add_key(row, "loss_key", hash_columns(subject, row, STRING_LIST("locations", "old_value")));
    else if (rule_severity(event->finding.rule) == SEVERITY_IMPROVEMENT)
        add_key(row, "gain_key", hash_columns(subject, row, STRING_LIST("locations", "new_value")));
}

static void add_row(Node *list, const Event *event, const Episode *episode, Tally *ids)
{
    Arena *arena = list->arena;
    const Finding *finding = &event->finding;
    Node *row = node_add(list, NULL, NODE_MAP);
    Strings places = strings_copy(arena, &episode->places);
    strings_sort_unique(&places);
    node_add_string(row, "host", episode->host->name);
    node_add_string(row, "status", status_of(event, episode));
    node_add_string(row, "severity", severity_names[finding->severity]);
    node_add_string(row, "rule", rule_names[finding->rule]);
    node_add_string(row, "platform", finding->part->platform);
    node_add_string(row, "device", finding->part->device);
    if (finding->part->device)
        node_add_uint(row, "devices", episode->devices);
    add_joined(row, "locations", places, " ");
    node_add_string(row, "property", finding_property_key(arena, finding));
    node_add_string(row, "item", finding->item);
    node_add_bool(row, "accepted", finding->accepted_by);
    add_values(row, finding);
    add_times(row, episode);
    add_words(row, event, episode);
    add_keys(row, event, episode, ids);
}

static bool query_shows(const HistoryQuery *query, const Finding *finding, const Episode *episode)
{
    return (query->in_full || finding_is_notable(finding)) &&
           episode_is_since(episode, query->since);
}

static int by_host_and_time(const void *left, const void *right)
{
    const Occurrence *a = left, *b = right;
    return FIRST_DIFFERENCE(str_compare(a->episode->host->name, b->episode->host->name),
                            ORDER_OF(a->episode->began, b->episode->began),
                            ORDER_OF(a->position, b->position));
}

static Node *list_hosts(Arena *arena, const Hosts *hosts)
{
    Node *list = node_new(arena, NODE_LIST);
    FOR_EACH (const Host *const, host, *hosts) {
        Node *node = node_add(list, NULL, NODE_MAP);
        node_add_string(node, "host", (*host)->name);
        if ((*host)->is_dated) {
            node_add_string(node, "first", record_time(arena, (*host)->records.items));
            node_add_string(node, "last", record_time(arena, host_latest(*host)));
        }
    }
    return list;
}

Rows history_rows(Arena *arena, const History *history, RowsPurpose purpose)
{
    bool is_for_database = purpose == ROWS_FOR_DATABASE;
    VECTOR(Occurrence) all = {0};
    FOR_EACH (Event *const, event, history->host_events.list) {
        FOR_EACH (const Episode, episode, (*event)->episodes) {
            Occurrence occurrence = {*event, episode, all.count};
            if (is_for_database || query_shows(&history->query, &(*event)->finding, episode))
                *VECTOR_PUSH(arena, all) = occurrence;
        }
    }
    VECTOR_SORT(all, by_host_and_time);
    Node *list = node_new(arena, NODE_LIST);
    Tally ids = {0};
    FOR_EACH (const Occurrence, occurrence, all)
        add_row(list, occurrence->event, occurrence->episode, &ids);
    return (Rows){{columns, .count = COUNT_OF(columns) - (is_for_database ? 0 : KEY_COLUMNS)},
                  list,
                  is_for_database ? list_hosts(arena, &history->hosts) : NULL};
}
