/* Tests a requirement on a device or a host. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "model/display.h"
#include "model/privacy.h"
#include "os/text.h"
#include "policy/internal.h"

bool is_host_key(const char *text)
{
    return str_starts(text, "host.") || str_starts(text, "label.");
}

static const Fact *find_fact(Arena *arena, const char *name, Error *error)
{
    Strings names = {0};
    for (const Fact *fact = host_facts; fact->key; fact++) {
        if (str_equal_nocase(fact->key, name))
            return fact;
        strings_add(arena, &names, fact->key);
    }
    error_set(error, (Place){0}, "a host has no fact '%.100s'%s", name,
              suggest_among(arena, name, names.items, names.count));
    return NULL;
}

const HostKey *host_key_parse(Arena *arena, const char *name, Error *error)
{
    const char *path = name;
    if (scan_literal(&path, "label."))
        path = arena_printf(arena, "labels.%s", path);
    else
        scan_literal(&path, "host.");
    const char *dot = str_find_or_end(path, '.'), *member = *dot && dot[1] ? dot + 1 : NULL;
    const Fact *fact = find_fact(arena, arena_substring(arena, path, (size_t)(dot - path)), error);
    if (!fact)
        return NULL;
    bool is_map = fact->shape == FACT_TEXT_BY_NAME || fact->shape == FACT_BYTES_BY_NAME,
         is_size = fact->shape == FACT_BYTES || fact->shape == FACT_BYTES_BY_NAME;
    if (is_map != (member != NULL)) {
        error_set(error, (Place){0}, "host.%s %s", fact->key,
                  is_map ? "needs a name after a dot" : "has no members");
        return NULL;
    }
    HostKey key = {{.key = name,
                    .type = is_size || fact->shape == FACT_COUNT ? TYPE_NUMBER : TYPE_TEXT,
                    .unit = is_size ? UNIT_CAPACITY : UNIT_NONE,
                    .judgement = JUDGE_INFO,
                    .holds_version = fact->holds_version},
                   fact->key,
                   member};
    return arena_copy(arena, &key, sizeof key);
}

const char *host_key_label(const HostKey *key)
{
    return str_equal(key->fact, "labels") ? key->member : NULL;
}

/* STATE_UNSUPPORTED means that the fact is not set. The value borrows from the report. */
static State host_key_read(const HostKey *key, const Report *report, Value *value)
{
    const Node *fact = node_get(report->host, key->fact),
               *node = key->member ? node_get(fact, key->member) : fact;
    /* A report without labels is known to have none. */
    if (!node)
        return fact || host_key_label(key) ? STATE_UNSUPPORTED : STATE_UNKNOWN;
    *value = (Value){.text = node_string(node)};
    if (key->property.type == TYPE_TEXT)
        return value->text && !is_digest(value->text) ? STATE_VALUE : STATE_UNKNOWN;
    const Node *number = node->kind == NODE_MAP ? node_get(node, "value") : node;
    value->text = NULL;
    return node_to_uint(number, &value->number) ? STATE_VALUE : STATE_UNKNOWN;
}

const char *report_label(const Report *report, const char *name)
{
    return node_string(node_get(node_get(report->host, "labels"), name));
}

static bool order_passes(const Requirement *requirement, int order)
{
    return requirement->orders & (order < 0 ? ORDER_BELOW : order == 0 ? ORDER_EQUAL : ORDER_ABOVE);
}

static Tristate test_version(const Requirement *requirement, const char *text, uint64_t packed)
{
    Version parts = version_unpack_as(requirement->property->layout, packed);
    DottedNumber found = {{parts.major, parts.minor, parts.patch}, 3};
    if (text && !dotted_find(text, &found))
        return ANSWER_UNKNOWN;
    /* "535" means every release of that series, so 535.104 is not greater than it. */
    size_t count = requirement->version.count;
    return to_tristate(
        order_passes(requirement, dotted_compare(&found, &requirement->version, count)));
}

static Tristate test_scalar(const Requirement *requirement, const char *text, uint64_t number)
{
    switch (requirement->test) {
    case TEST_NUMBER:
        return to_tristate(order_passes(requirement, amount_compare(number, requirement->amount)));
    case TEST_FLAG:
        return to_tristate(number & requirement->amount.whole);
    case TEST_VERSION:
        return test_version(
            requirement, requirement->property->type == TYPE_VERSIONED_NAMES ? NULL : text, number);
    case TEST_NAME:
        return to_tristate(str_equal_nocase(text, requirement->word));
    default:
        return to_tristate(text && search_nocase(text, requirement->word));
    }
}

static const Item *find_member(const Value *value, const char *name)
{
    FOR_EACH_ITEM (item, value)
        if (str_equal_nocase(item->name, name))
            return item;
    return NULL;
}

/* In a list every element must pass. In a set one member is enough. */
static Tristate test_value(const Requirement *requirement, const Value *value)
{
    Type type = requirement->property->type;
    if (requirement->test == TEST_FLAG && (value->unknown_bits & requirement->amount.whole))
        return ANSWER_UNKNOWN;
    if (requirement->test == TEST_REVISION) {
        const Item *member = find_member(value, requirement->word);
        return member ? test_version(requirement, NULL, member->number) : ANSWER_NO;
    }
    if (!property_has_items(requirement->property))
        return test_scalar(requirement, value->text, value->number);
    if (requirement->element != EVERY_ELEMENT) {
        if (requirement->element >= value->count)
            return ANSWER_UNKNOWN;
        const Item *item = &value->items[requirement->element];
        return test_scalar(requirement, item->name, item->number);
    }
    size_t passed = 0;
    FOR_EACH_ITEM (item, value)
        passed += test_scalar(requirement, item->name, item->number) == ANSWER_YES;
    return to_tristate(passed > 0 && (type != TYPE_NUMBERS || passed == value->count));
}

/* Sets `value` if the state is STATE_VALUE or STATE_ERROR. */
static State read_answer(const Requirement *requirement, Candidate candidate, Value *value)
{
    if (requirement->host_key)
        return host_key_read(requirement->host_key, candidate.report, value);
    const Property *property = requirement->property;
    const Device *device = candidate.device;
    if (candidate.part && property_id(property) == PLATFORM_name) {
        value->text = candidate.part->platform;
        return value->text ? STATE_VALUE : STATE_UNKNOWN;
    }
    const Answers *answers = candidate.part                      ? candidate.part->after
                             : property->scope == SCOPE_PLATFORM ? &candidate.platform->answers
                             : property->scope != SCOPE_CARD     ? &device->answers
                             : device->card                      ? &device->card->answers
                                                                 : NULL;
    if (!answers)
        return STATE_UNKNOWN;
    /* A driver that gives no revisions still says which extensions it lacks. */
    if (requirement->test == TEST_REVISION && property->twin &&
        !answers_value(answers, property_id(property))) {
        const Value *names = answers_value(answers, DEVICE_extensions);
        return names && !find_member(names, requirement->word) ? STATE_VALUE : STATE_UNKNOWN;
    }
    if (answers->of[property_id(property)])
        *value = *answers->of[property_id(property)];
    return answers_state(answers, property);
}

Requirements requirement_alternatives(const Requirement *requirement)
{
    return requirement->alternatives.count ? requirement->alternatives
                                           : (Requirements){(Requirement *)requirement, .count = 1};
}

static Tristate test_part(const Requirement *requirement, Candidate candidate)
{
    Value value = {0};
    State state = read_answer(requirement, candidate, &value);
    Tristate holds = ANSWER_UNKNOWN;
    if (state == STATE_VALUE)
        holds = test_value(requirement, &value);
    else if (state == STATE_UNSUPPORTED && requirement->property->type == TYPE_BOOL)
        holds = test_scalar(requirement, NULL, false);
    else if (state == STATE_UNSUPPORTED)
        holds = ANSWER_NO;
    return holds == ANSWER_UNKNOWN || !requirement->negated ? holds
                                                            : to_tristate(holds == ANSWER_NO);
}

Tristate requirement_test(const Requirement *requirement, Candidate candidate)
{
    Requirements parts = requirement_alternatives(requirement);
    Tristate any = ANSWER_NO;
    FOR_EACH (const Requirement, part, parts) {
        Tristate holds = test_part(part, candidate);
        if (holds == ANSWER_YES)
            return ANSWER_YES;
        if (holds == ANSWER_UNKNOWN)
            any = ANSWER_UNKNOWN;
    }
    return any;
}

Tristate requirements_test(const Requirements *requirements, Candidate candidate)
{
    Tristate all = ANSWER_YES;
    FOR_EACH (const Requirement, requirement, *requirements) {
        Tristate holds = requirement_test(requirement, candidate);
        if (holds == ANSWER_NO)
            return ANSWER_NO;
        if (holds == ANSWER_UNKNOWN)
            all = ANSWER_UNKNOWN;
    }
    return all;
}

static const char *describe_value(Arena *arena, const Requirement *requirement, const Value *value)
{
    const Property *property = requirement->property;
    Tristate holds = test_value(requirement, value);
    const Item *member =
        requirement->test == TEST_REVISION ? find_member(value, requirement->word) : NULL;
    if (member)
        return arena_printf(arena, "revision %s", version_format(arena, member->number));
    if (property_lists_features(property) || property->type == TYPE_IMAGE_FORMATS)
        return holds == ANSWER_YES ? "present" : "absent";
    const char *shown = display_value(arena, property, value, 8);
    if (holds == ANSWER_UNKNOWN)
        return arena_printf(arena, "unknown (cannot be determined from: %s)", shown);
    /* The exact size avoids "wanted at least 5.795 GiB, found 5.795 GiB". */
    if (property->unit == UNIT_CAPACITY && value->number >= 1024 && strchr(shown, '.'))
        return arena_printf(arena, "%s (%" PRIu64 " bytes)", shown, value->number);
    return shown;
}

static const char *describe_unprobed(Arena *arena, const Property *property, const Device *device)
{
    const Value *speed_probe = answers_value(&device->answers, DEEP_probe_speed);
    if (property->judgement != JUDGE_MEASURED || !speed_probe)
        return arena_printf(arena, "unknown (the report was made without %s)",
                            probing_option(property));
    return speed_probe->number == PROBE_PASSED
               ? "unknown (the device does not support it)"
               : arena_printf(
                     arena, "unknown (probe_speed %s)",
                     display_value(arena, &property_table[DEEP_probe_speed], speed_probe, 1));
}

static const char *describe_answer(Arena *arena, const Requirement *requirement,
                                   Candidate candidate)
{
    const Property *property = requirement->property;
    Value value = {0};
    switch (read_answer(requirement, candidate, &value)) {
    case STATE_VALUE:
        return describe_value(arena, requirement, &value);
    case STATE_ERROR:
        return arena_printf(arena, "unknown (the query failed: %s)", value.text);
    case STATE_UNSUPPORTED:
        return requirement->host_key ? "none"
                                     : arena_printf(arena, "unsupported (needs %s)",
                                                    gate_description(arena, property));
    default:
        if (requirement->test == TEST_REVISION)
            return "unknown (the report has no revisions)";
        if (property->scope == SCOPE_CARD && !candidate.device->card)
            return "unknown (no card on the PCI bus is known to be this device)";
        return property->scope == SCOPE_DEEP ? describe_unprobed(arena, property, candidate.device)
                                             : "unknown (not in the report)";
    }
}

const char *requirement_found(Arena *arena, const Requirement *requirement, Candidate candidate)
{
    if (requirement->alternatives.count == 0)
        return describe_answer(arena, requirement, candidate);
    Strings phrases = {0};
    Map seen = {0};
    FOR_EACH (const Requirement, part, requirement->alternatives) {
        const char *phrase = arena_printf(arena, "%s %s",
                                          part->word && part->test != TEST_SUBSTRING &&
                                                  property_lists_features(part->property)
                                              ? part->word
                                              : part->property->key,
                                          describe_answer(arena, part, candidate));
        if (map_mark(arena, &seen, text_key(phrase)))
            strings_add(arena, &phrases, phrase);
    }
    return strings_join_with(arena, &phrases, ", ");
}

uint32_t requirements_needs(const Requirements *requirements)
{
    uint32_t needs = 0;
    FOR_EACH (const Requirement, requirement, *requirements) {
        Requirements parts = requirement_alternatives(requirement);
        FOR_EACH (const Requirement, part, parts)
            if (part->property->scope == SCOPE_DEEP)
                needs |= part->property->topic == TOPIC_SPEED ? NEEDS_MEASURING : NEEDS_PROBES;
    }
    return needs;
}
