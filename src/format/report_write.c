#include "format/report_node.h"

#include <inttypes.h>

#include "format/first_format.h"
#include "format/value_node.h"
#include "model/identity.h"

const char *fingerprint_format(Arena *arena, uint64_t fingerprint)
{
    return arena_printf(arena, "%016" PRIx64, fingerprint);
}

/* Returns whether there was anything to write. */
static bool write_answers(Node *owner, const Report *report, const Answers *answers, Scope scope,
                          ExtraAnswers extra)
{
    Node *properties = node_add(owner, "properties", NODE_MAP);
    Node *errors = node_add(owner, "errors", NODE_MAP);
    FOR_EACH_PROPERTY (property) {
        const Value *value = answers->of[property_id(property)];
        if (value && property->scope == scope)
            value_write(value->is_error ? errors : properties, property->key,
                        property_as_spelt(owner->arena, report, property), value);
    }
    node_add_members(properties, extra.properties);
    node_add_members(errors, extra.errors);
    return properties->first || errors->first;
}

static void write_device(Node *node, const Report *report, const Device *device)
{
    node_add_string(node, "fingerprint",
                    fingerprint_format(node->arena, device_fingerprint(device)));
    write_answers(node, report, &device->answers, SCOPE_DEVICE, device->extra_answers);
    Node *deep = node_new(node->arena, NODE_MAP);
    if (write_answers(deep, report, &device->answers, SCOPE_DEEP, device->extra_deep_answers) ||
        device->extra_deep)
        node_add_members(node_append(node, "deep", deep), device->extra_deep);
    node_add_members(node, device->extra);
}

static void write_platform(Node *node, const Report *report, const Platform *platform)
{
    node_add_string(node, "driver", platform->driver);
    write_answers(node, report, &platform->answers, SCOPE_PLATFORM, platform->extra_answers);
    Node *devices = node_add(node, "devices", NODE_LIST);
    FOR_EACH (const Device, device, platform->devices)
        write_device(node_add(devices, NULL, NODE_MAP), report, device);
    node_add_members(node, platform->extra);
}

static void write_card(Node *node, const Report *report, const Card *card)
{
    write_answers(node, report, &card->answers, SCOPE_CARD, card->extra_answers);
    if (!node_first(node_get(node, "errors")))
        node_remove(node, "errors");
    Node *nodes = node_add_one_line(node, "nodes", NODE_MAP);
    FOR_EACH (const DeviceNode, device_node, card->nodes)
        node_add_string(nodes, device_node->path, access_names[device_node->access]);
    node_add_members(node, card->extra);
}

static void write_messages(Node *node, const Strings *messages)
{
    if (messages->count)
        node_add_strings(node, "messages", messages);
}

static void write_together(Node *node, const Together *together)
{
    node_add_string(node, "status", driver_status_names[together->status]);
    node_add_string(node, "detail", together->detail);
    write_messages(node, &together->messages);
    node_add_members(node, together->extra);
}

static void write_driver(Node *node, const Report *report, const Driver *driver)
{
    node_add_string(node, "library", driver->library);
    node_add_string(node, "path", driver->path);
    node_add_string(node, "origin", driver->origin);
    node_add_string(node, "status", driver_status_names[driver->status]);
    node_add_string(node, "detail", driver->detail);
    if (driver->during && !is_first_format(report) && !node_get(driver->extra, "during"))
        node_add_string(node, "during", driver->during->key);
    write_messages(node, &driver->messages);
    node_add_members(node, driver->extra);
}

Node *report_write(Arena *arena, const Report *report)
{
    Node *root = node_new(arena, NODE_MAP);
    node_add_string(root, "schema", REPORT_SCHEMA_NAME);
    node_add_string(root, "schema_version", report->schema_version);
    node_add_string(root, "generator", report->generator);
    node_add_string(root, "collected_at", report->collected_at);
    if (report->incomplete.count)
        node_add_strings(root, "incomplete", &report->incomplete);
    node_add_members(node_add(root, "host", NODE_MAP), report->host);
    node_add_copy(root, "loader", report->loader)->one_line = true;

    Node *drivers = node_add(root, "drivers", NODE_LIST);
    FOR_EACH (const Driver, driver, report->drivers)
        write_driver(node_add_one_line(drivers, NULL, NODE_MAP), report, driver);
    if (report->together.was_tried)
        write_together(node_add_one_line(root, "together", NODE_MAP), &report->together);
    write_messages(root, &report->messages);
    Node *cards = report->knows_cards ? node_add(root, "cards", NODE_LIST) : NULL;
    FOR_EACH (const Card, card, report->cards)
        write_card(node_add(cards, NULL, NODE_MAP), report, card);
    Node *platforms = node_add(root, "platforms", NODE_LIST);
    FOR_EACH (const Platform, platform, report->platforms)
        write_platform(node_add(platforms, NULL, NODE_MAP), report, platform);
    node_add_members(root, report->extra);

    /* YAML that was cut off is still YAML. A required key at the very end gives it away. */
    node_add_string(root, "source", source_names[report->source]);
    return root;
}
