/* Converts between a report and its document. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "format/internal.h"
#include "model/device.h"
#include "model/privacy.h"
#include "os/clock.h"

#define REPORT_SCHEMA_NAME "clreport"

/* A report is written in the format that it was read in, and 1.0 differs from the later ones. */
static bool is_format_1_0(const Report *report)
{
    return report_format_minor(report) == 0;
}

/* The property as the report's format defines it: 1.0 gave every version OpenCL's layout. The
 * result may be a copy, and so has no id. */
static const Property *property_in_format(Arena *arena, const Report *report,
                                          const Property *property)
{
    if (property->layout == LAYOUT_OPENCL || !is_format_1_0(report))
        return property;
    Property *plain = arena_copy(arena, property, sizeof *property);
    plain->layout = LAYOUT_OPENCL;
    return plain;
}

/* The probe during which a driver failed, or NULL. Format 1.0 names it only in the text of the
 * detail. */
static const Property *probe_from_detail(const char *detail)
{
    static const char marker[] = ", during ";
    const char *found = strstr(str_or(detail, ""), marker);
    if (!found)
        return NULL;
    /* In that format the marker means a probe, whatever follows it. */
    const Property *probe = property_by_key(SCOPE_DEEP, found + strlen(marker));
    return probe ? probe : &property_table[DEEP_probe_kernel];
}

/* Reading. Members that this release does not know are kept in `extra`, to be written back. */

typedef struct {
    Arena *arena;
    const Report *report;
    const JsonCache *cache;
    Error *error;

} Reader;

/* Reads the map "properties" or "errors". */
static bool read_section(Reader *reader, const Node *section, Scope scope, Answers *answers,
                         Node **extra)
{
    if (!node_first(section) || section->kind != NODE_MAP)
        return shape_expect(section, NODE_MAP, reader->error);
    bool is_error = str_equal(section->key, "errors");
    /* A cached value can be reused only in the same scope, section and format. */
    uint32_t context = scope * 4 + is_error * 2U + is_format_1_0(reader->report);
    CachedMember *found = NULL;
    FOR_EACH_CHILD (member, section) {
        found = json_cache_find(reader->cache, member, found);
        CachedMember *cached = found ? found : &(CachedMember){.node = member};
        if (!cached->value || cached->context != context)
            *cached = (CachedMember){cached->node, cached->next, context,
                                     property_by_key(scope, member->key), NULL};
        if (!cached->property) {
            *extra = *extra ? *extra : node_new(reader->arena, NODE_MAP);
            node_add_copy(*extra, member->key, member);
            continue;
        }
        const Value **slot = &answers->of[property_id(cached->property)];
        if (*slot)
            return FAIL_AT(reader->error, member->place, "%s is both a property and an error",
                           member->key);
        Arena *arena = cached->node->arena; /* a cached value must outlive this report */
        if (!cached->value && is_error)
            cached->value = value_read_error(arena, cached->node, reader->error);
        else if (!cached->value)
            cached->value =
                value_read(arena, property_in_format(arena, reader->report, cached->property),
                           cached->node, reader->error);
        if (!(*slot = cached->value))
            return false;
    }
    return true;
}

static bool read_answers(Reader *reader, const Node *owner, Scope scope, Answers *answers,
                         ExtraAnswers *extra)
{
    const Node *properties;
    return shape_require(owner, "properties", &properties, reader->error) &&
           read_section(reader, properties, scope, answers, &extra->properties) &&
           read_section(reader, node_get(owner, "errors"), scope, answers, &extra->errors);
}

static bool read_device(Reader *reader, const Node *node, Device *device)
{
    const Node *deep = node_get(node, "deep");
    if (!read_answers(reader, node, SCOPE_DEVICE, &device->answers, &device->extra_answers) ||
        (deep &&
         !read_answers(reader, deep, SCOPE_DEEP, &device->answers, &device->extra_deep_answers)))
        return false;
    device->extra = shape_other_members(node, KEYS("fingerprint", "properties", "errors", "deep"));
    device->extra_deep = shape_other_members(deep, KEYS("properties", "errors"));
    return true;
}

static bool read_platform(Reader *reader, const Node *node, Platform *platform)
{
    const Node *devices;
    if (!read_answers(reader, node, SCOPE_PLATFORM, &platform->answers, &platform->extra_answers) ||
        !shape_string(node_get(node, "driver"), &platform->driver, reader->error) ||
        !shape_require(node, "devices", &devices, reader->error) ||
        !shape_expect(devices, NODE_LIST, reader->error))
        return false;
    if (report_device_count(reader->report) + node_count(devices) > MAX_DEVICES)
        return FAIL_AT(reader->error, devices->place, "more devices than the limit of %d",
                       MAX_DEVICES);
    FOR_EACH_CHILD (device, devices)
        if (!read_device(reader, device, VECTOR_PUSH(reader->arena, platform->devices)))
            return false;
    platform->extra = shape_other_members(node, KEYS("driver", "properties", "errors", "devices"));
    return true;
}

static bool read_during(Reader *reader, const Node *node, Driver *driver)
{
    if (is_format_1_0(reader->report)) {
        driver->during = probe_from_detail(driver->detail);
        return true;
    }
    if (!node)
        return true;
    const Property *probe = property_by_key(SCOPE_DEEP, str_or(node_string(node), ""));
    if (probe && probe->type == TYPE_PROBE) {
        driver->during = probe;
        node_remove(driver->extra, node->key);
        return true;
    }
    /* A later release's probe is kept in `extra`, and probe_kernel takes its place. */
    driver->during = &property_table[DEEP_probe_kernel];
    return (node_string(node) && report_format_minor(reader->report) > FORMAT_MINOR) ||
           shape_refuse(node, "the key of a probe", reader->error);
}

static bool read_driver(Reader *reader, const Node *node, Driver *driver)
{
    Error *error = reader->error;
    int index = 0;
    if (!shape_require_string(node, "library", &driver->library, error) ||
        !shape_require_choice(node, "status", driver_status_names, DRIVER_STATUS_COUNT, &index,
                              error))
        return false;
    driver->status = (DriverStatus)index;
    driver->extra = shape_other_members(
        node, KEYS("library", "path", "origin", "status", "detail", "messages"));
    return shape_string(node_get(node, "path"), &driver->path, error) &&
           shape_strings(reader->arena, node_get(node, "messages"), &driver->messages, error) &&
           shape_string(node_get(node, "origin"), &driver->origin, error) &&
           shape_string(node_get(node, "detail"), &driver->detail, error) &&
           read_during(reader, node_get(node, "during"), driver);
}

static bool read_together(Reader *reader, const Node *node, Together *together)
{
    Error *error = reader->error;
    int index = 0;
    if (!node)
        return true;
    if (!shape_require_choice(node, "status", driver_status_names, DRIVER_STATUS_COUNT, &index,
                              error))
        return false;
    *together =
        (Together){.was_tried = true,
                   .status = (DriverStatus)index,
                   .extra = shape_other_members(node, KEYS("status", "detail", "messages"))};
    return shape_string(node_get(node, "detail"), &together->detail, error) &&
           shape_strings(reader->arena, node_get(node, "messages"), &together->messages, error);
}

static bool read_card(Reader *reader, const Node *node, Card *card)
{
    const Node *nodes = node_get(node, "nodes"), *address;
    if (!read_answers(reader, node, SCOPE_CARD, &card->answers, &card->extra_answers) ||
        !shape_require(node_get(node, "properties"), "address", &address, reader->error) ||
        !shape_expect(nodes, NODE_MAP, reader->error))
        return false;
    FOR_EACH_CHILD (member, nodes) {
        int index = 0;
        if (!shape_choice(member, access_names, ACCESS_COUNT, &index, reader->error))
            return false;
        *VECTOR_PUSH(reader->arena, card->nodes) = (DeviceNode){member->key, (Access)index};
    }
    card->extra = shape_other_members(node, KEYS("properties", "errors", "nodes"));
    return true;
}

static bool read_observed_string(const Node *node, const char **text, Error *error)
{
    *text = "";
    return shape_string(node, text, error) &&
           (strlen(*text) <= MAX_OBSERVATION_BYTES ||
            FAIL_AT(error, node->place, "%s: longer than the limit of %d bytes", node->key,
                    MAX_OBSERVATION_BYTES));
}

static bool read_observation(const Node *node, Observation *observation, Error *error)
{
    const char *kind = NULL;
    if (!shape_require_string(node, "kind", &kind, error))
        return false;
    int index = str_index(kind, evidence_names, EVIDENCE_KIND_COUNT);
    observation->kind = index < 0 ? EVIDENCE_KIND_COUNT : (EvidenceKind)index;
    observation->extra = shape_other_members(node, KEYS("subject", "source", "text"));
    if (index >= 0)
        node_remove(observation->extra, "kind");
    return read_observed_string(node_get(node, "subject"), &observation->subject, error) &&
           read_observed_string(node_get(node, "source"), &observation->source, error) &&
           read_observed_string(node_get(node, "text"), &observation->text, error);
}

static bool read_evidence(Reader *reader, const Node *list, Evidence *evidence)
{
    if (!shape_list(list, MAX_OBSERVATIONS, reader->error))
        return false;
    FOR_EACH_CHILD (node, list)
        if (!read_observation(node, VECTOR_PUSH(reader->arena, *evidence), reader->error))
            return false;
    return true;
}

static bool check_fact(Node *node, FactShape shape, Error *error)
{
    uint64_t number;
    if (shape == FACT_COUNT || shape == FACT_BYTES)
        return quantity_read(node, shape == FACT_BYTES ? UNIT_CAPACITY : UNIT_NONE, &number, error);
    if (shape == FACT_TEXT) {
        /* A YAML editor may have dropped the quotes from "6.8". */
        if (node_string(node))
            node->kind = NODE_STRING;
        return shape_expect(node, NODE_STRING, error);
    }
    if (!shape_expect(node, NODE_MAP, error))
        return false;
    for (Node *member = node->first; member; member = member->next)
        if (!check_fact(member, shape == FACT_TEXT_BY_NAME ? FACT_TEXT : FACT_BYTES, error))
            return false;
    return true;
}

static bool read_facts(const Node *map, const Fact *facts, Node *kept, Error *error)
{
    if (!shape_expect(map, NODE_MAP, error))
        return false;
    FOR_EACH_CHILD (member, map) {
        Node *copy = node_add_copy(kept, member->key, member);
        for (const Fact *fact = facts; fact->key; fact++)
            if (str_equal(fact->key, member->key) && !check_fact(copy, fact->shape, error))
                return false;
    }
    return true;
}

static bool read_time(Arena *arena, const Node *node, const char **text, Error *error)
{
    int64_t seconds;
    if (!node)
        return true;
    if (!timestamp_parse(str_or(node_string(node), ""), &seconds))
        return shape_refuse(node, "a time such as \"2026-12-25T11:30:00Z\"", error);
    *text = timestamp_format(arena, seconds);
    return true;
}

static bool read_heading(const Node *root, Report *report, Error *error)
{
    const Node *schema = node_get(root, "schema"), *source = node_get(root, "source"), *version;
    int index = 0;
    if (!schema)
        return FAIL_AT(error, root->place, "not a clreport report: it has no \"schema\" key");
    if (!str_equal(node_string(schema), REPORT_SCHEMA_NAME))
        return FAIL_AT(error, schema->place, "not a clreport report: its schema is \"%.60s\"",
                       str_or(node_string(schema), ""));
    if (!shape_require(root, "schema_version", &version, error) ||
        !document_check_version(version, error))
        return false;
    report->schema_version = node_string(version);
    if (!source) {
        while (root->last)
            root = root->last;
        return FAIL_AT(error, root->place,
                       "the report is cut off: its last key, 'source', is missing");
    }
    if (!shape_choice(source, source_names, SOURCE_COUNT, &index, error))
        return false;
    report->source = (Source)index;
    return true;
}

static bool read_body(Reader *reader, const Node *root, Report *report)
{
    Arena *arena = reader->arena;
    Error *error = reader->error;
    const Node *cards = node_get(root, "cards"), *drivers, *platforms;
    if (!shape_string(node_get(root, "generator"), &report->generator, error) ||
        !read_time(arena, node_get(root, "collected_at"), &report->collected_at, error) ||
        !shape_strings(arena, node_get(root, "incomplete"), &report->incomplete, error) ||
        !read_facts(node_get(root, "host"), host_facts, report->host, error) ||
        !read_facts(node_get(root, "loader"), loader_facts, report->loader, error) ||
        !shape_strings(arena, node_get(root, "messages"), &report->messages, error) ||
        !read_together(reader, node_get(root, "together"), &report->together) ||
        !read_evidence(reader, node_get(root, "evidence"), &report->evidence) ||
        !shape_list(cards, MAX_CARDS, error) || !shape_require(root, "drivers", &drivers, error) ||
        !shape_list(drivers, MAX_DRIVERS, error) ||
        !shape_require(root, "platforms", &platforms, error) ||
        !shape_list(platforms, MAX_PLATFORMS, error))
        return false;

    report->knows_cards = cards;
    FOR_EACH_CHILD (card, cards)
        if (!read_card(reader, card, VECTOR_PUSH(arena, report->cards)))
            return false;
    FOR_EACH_CHILD (driver, drivers)
        if (!read_driver(reader, driver, VECTOR_PUSH(arena, report->drivers)))
            return false;
    FOR_EACH_CHILD (platform, platforms)
        if (!read_platform(reader, platform, VECTOR_PUSH(arena, report->platforms)))
            return false;
    report->extra =
        shape_other_members(root, KEYS("schema", "schema_version", "generator", "source",
                                       "collected_at", "incomplete", "host", "loader", "drivers",
                                       "together", "messages", "cards", "platforms", "evidence"));
    if (!node_get(report->host, "machine_key"))
        add_machine_key(report->host, node_string(node_get(report->host, "machine_id")));
    report_link_cards(arena, report);
    return true;
}

/* `cache` is the one that made the document, or NULL. */
static Report *report_read(Arena *arena, const Node *document, const JsonCache *cache, Error *error)
{
    Report *report = report_new(arena, SOURCE_LIVE);
    Reader reader = {.arena = arena, .report = report, .cache = cache, .error = error};
    return read_heading(document, report, error) && read_body(&reader, document, report) ? report
                                                                                         : NULL;
}

Report *report_parse(Arena *arena, const char *text, JsonCache *cache, Error *error)
{
    /* A tree from the cache has no places, so after any failure the text is parsed without it. */
    const Node *document =
        cache && document_is_json(text) ? json_cache_read(cache, arena, text) : NULL;
    Report *report = document ? report_read(arena, document, cache, error) : NULL;
    if (report)
        return report;
    document = document_read(arena, text, error);
    return document ? report_read(arena, document, NULL, error) : NULL;
}

/* Writing */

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
                        property_in_format(owner->arena, report, property), value);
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
    if (driver->during && !is_format_1_0(report) && !node_get(driver->extra, "during"))
        node_add_string(node, "during", driver->during->key);
    write_messages(node, &driver->messages);
    node_add_members(node, driver->extra);
}

static void write_observation(Node *node, const Observation *observation)
{
    if (observation->kind < EVIDENCE_KIND_COUNT)
        node_add_string(node, "kind", evidence_names[observation->kind]);
    node_add_string(node, "subject", *observation->subject ? observation->subject : NULL);
    node_add_string(node, "source", observation->source);
    node_add_string(node, "text", observation->text);
    node_add_members(node, observation->extra);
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
    Node *evidence = report->evidence.count ? node_add(root, "evidence", NODE_LIST) : NULL;
    FOR_EACH (const Observation, observation, report->evidence)
        write_observation(node_add_one_line(evidence, NULL, NODE_MAP), observation);
    node_add_members(root, report->extra);

    /* Truncated YAML still parses, so a required key comes last to show that nothing is missing. */
    node_add_string(root, "source", source_names[report->source]);
    return root;
}

Report *report_copy(Arena *arena, const Report *report)
{
    Arena scratch = {0};
    Error cannot_happen; /* what was written can be read */
    const Node *document = node_copy(arena, report_write(&scratch, report));
    arena_free(&scratch);
    return report_read(arena, document, NULL, &cannot_happen);
}
