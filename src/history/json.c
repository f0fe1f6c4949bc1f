/* The result of `history` as a document. */
#include "history/internal.h"

static void add_report(Node *parent, const char *key, const Host *host, const Record *record)
{
    if (!record)
        return;
    Node *node = node_add(parent, key, NODE_MAP);
    node_add_string(node, "time", record_time(parent->arena, record));
    node_add_uint(node, "number", (uint64_t)(record - host->records.items) + 1);
    node_add_string(node, "file", record->file);
}

static void add_episode(Node *node, const Episode *episode)
{
    const Host *host = episode->host;
    const PreviousSlot *from = &episode->from;
    node_add_string(node, "host", host->name);
    add_report(node, "before", host, episode->began ? episode_began(episode) - 1 : NULL);
    add_report(node, "began", host, episode_began(episode));
    add_report(node, "ended", host, episode_ended(episode));
    if (episode->ended_with_loss)
        node_add_bool(node, "ended_with_loss", true);
    if (episode->of_model) {
        node_add_uint(node, "lost", episode->devices);
        node_add_uint(node, "of", episode->of_model);
    }
    if (episode->places.count)
        node_add_strings(node, "locations", &episode->places);
    if (episode->ids.count)
        node_add_strings(node, "ids", &episode->ids);
    node_add_string(node, "former_id", episode->former_id);
    if (from->host) {
        Node *origin = node_add(node, "from", NODE_MAP);
        node_add_string(origin, "host", from->host->name);
        node_add_string(origin, "location", from->place);
        add_report(origin, "last_seen", from->host, &from->host->records.items[from->position]);
    }
}

/* An event is a finding with more members. */
static void add_event(Node *list, const Event *event)
{
    static const char *const courses[EVENT_STATUS_COUNT] = {[EVENT_OPEN] = "standing",
                                                            [EVENT_FLAPPING] = "flapping",
                                                            [EVENT_RESOLVED] = "over",
                                                            [EVENT_OTHER] = "other"};
    const Finding *finding = &event->finding;
    Strings hosts = event_hosts(list->arena, event);
    Node *node = result_add_finding(list, finding, severity_names[finding->severity], &hosts);
    node->one_line = false;
    node_remove(node, "count");
    node_add_string(node, "course", courses[event->status]);
    result_add_period(node, event_period(event));
    shared_changes_write(node, &event->context);
    Node *episodes = node_add(node, "episodes", NODE_LIST);
    FOR_EACH (const Episode, episode, event->episodes)
        add_episode(node_add_one_line(episodes, NULL, NODE_MAP), episode);
}

Node *history_document(Arena *arena, const History *history)
{
    Node *root = result_new(arena, "clreport-history");
    node_add_uint(root, "hosts", history->hosts.count);
    node_add_uint(root, "reports", history->period.dated + history->period.undated);
    result_add_period(root, history->period);
    Node *events = node_add(root, "events", NODE_LIST);
    for (size_t i = 0; i < history->events.list.count; i++)
        add_event(events, history->events.list.items[i]);
    node_add_uint(root, "info_left_out", history_count_left_out(history));
    Node *silent = node_add(root, "silent_hosts", NODE_LIST);
    for (size_t i = 0; i < history->silent_hosts.count; i++) {
        const Host *host = history->silent_hosts.items[i];
        Node *node = node_add_one_line(silent, NULL, NODE_MAP);
        node_add_string(node, "host", host->name);
        add_report(node, "last_seen", host, host_latest(host));
    }
    result_add_renames(root, &history->renames);
    node_add_strings(root, "retired_hosts", &history->retired_hosts);
    node_add_strings(root, "skipped_inputs", &history->gaps->of[GAP_INPUT_UNREADABLE].items);
    result_add_gaps(root, history->gaps);
    result_add_unused_acceptances(root, history->query.policy);
    return root;
}
