/* The result of `history` as a document. */
#include "history/internal.h"

static void add_report(Node *parent, const char *key, const Chronicle *host, const Record *record)
{
    if (!record)
        return;
    Node *node = node_add(parent, key, NODE_MAP);
    node_add_string(node, "time", record_time(parent->arena, record));
    node_add_uint(node, "number", (uint64_t)(record - host->records.items) + 1);
    node_add_string(node, "file", record->file);
}

static void add_dates(Node *node, Dates dates)
{
    if (!dates.first)
        return;
    node_add_string(node, "first", record_time(node->arena, dates.first));
    node_add_string(node, "last", record_time(node->arena, dates.last));
}

static void add_episode(Node *node, const Episode *episode)
{
    const Chronicle *host = episode->host;
    const PreviousSlot *from = &episode->from;
    node_add_string(node, "host", host->name);
    add_report(node, "before", host, episode->began ? episode_began(episode) - 1 : NULL);
    add_report(node, "began", host, episode_began(episode));
    add_report(node, "ended", host, episode_ended(episode));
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
    Finding finding = event->finding;
    finding.places = event_hosts(list->arena, event);
    result_add_finding(list, &finding, severity_names[finding.severity], "hosts");
    Node *node = list->last;
    node->one_line = false;
    node_remove(node, "count");
    node_add_string(node, "course", event_status_names[event_status(event)]);
    add_dates(node, event_dates(event));
    Node *context = node_add(node, "context", NODE_LIST),
         *episodes = node_add(node, "episodes", NODE_LIST);
    FOR_EACH (const Circumstance, circumstance, event->circumstances)
        node_add_strings(host_change_write(context, &circumstance->change), "hosts",
                         &circumstance->hosts);
    FOR_EACH (const Episode, episode, event->episodes)
        add_episode(node_add_one_line(episodes, NULL, NODE_MAP), episode);
}

Node *history_document(Arena *arena, const History *history)
{
    Node *root = result_new(arena, "clreport-history", true);
    node_remove(root, "passed");
    node_add_uint(root, "hosts", history->hosts.count);
    node_add_uint(root, "reports", history->report_count);
    add_dates(root, history->dates);
    Node *events = node_add(root, "events", NODE_LIST);
    for (size_t i = 0; i < history->events.list.count; i++)
        add_event(events, history->events.list.items[i]);
    node_add_uint(root, "info_left_out", history->info_count);
    Node *silent = node_add(root, "silent_hosts", NODE_LIST);
    for (size_t i = 0; i < history->silent_hosts.count; i++) {
        const Chronicle *host = history->silent_hosts.items[i];
        Node *node = node_add_one_line(silent, NULL, NODE_MAP);
        node_add_string(node, "host", host->name);
        add_report(node, "last_seen", host, chronicle_last(host));
    }
    node_add_strings(root, "skipped_inputs", &history->gaps.of[GAP_INPUT_UNREADABLE].items);
    result_add_gaps(root, &history->gaps);
    result_add_unused_acceptances(root, history->query.policy);
    return root;
}
