/* Rules, and findings: making, sorting, joining and copying them. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "policy/internal.h"

const char *const severity_names[SEVERITY_COUNT] = {
    [SEVERITY_REGRESSION] = "regression",
    [SEVERITY_WARNING] = "warning",
    [SEVERITY_IMPROVEMENT] = "improvement",
    [SEVERITY_INFO] = "info",
};

uint32_t severity_weight(Severity severity)
{
    static const uint32_t weights[SEVERITY_COUNT] = {
        [SEVERITY_REGRESSION] = 4,
        [SEVERITY_WARNING] = 3,
        [SEVERITY_IMPROVEMENT] = 2,
        [SEVERITY_INFO] = 1,
    };
    return weights[severity];
}

bool severity_exceeds(Severity severity, Severity other)
{
    return severity_weight(severity) > severity_weight(other);
}

const char *const rule_names[RULE_COUNT] = {
#define RULE(id, name, ...) (name),
#include "policy/rules.def"
#undef RULE
};

const RuleHelp rule_help[RULE_COUNT] = {
#define RULE(id, name, severity, ...) {__VA_ARGS__},
#include "policy/rules.def"
#undef RULE
};

Severity rule_severity(Rule rule)
{
    static const Severity severities[RULE_COUNT] = {
#define RULE(id, name, severity, ...) SEVERITY_##severity,
#include "policy/rules.def"
#undef RULE
    };
    return severities[rule];
}

Rule rule_for(const Property *property, Direction direction)
{
    static const struct {
        Rule worse, better;
    } rules[] = {
        [JUDGE_LIMIT] = {RULE_LIMIT_REDUCED, RULE_LIMIT_RAISED},
        [JUDGE_CAPABILITY] = {RULE_FEATURE_LOST, RULE_FEATURE_GAINED},
        [JUDGE_LANGUAGES] = {RULE_FEATURE_LOST, RULE_FEATURE_GAINED},
        [JUDGE_EXTENSIONS] = {RULE_EXTENSION_LOST, RULE_EXTENSION_GAINED},
        [JUDGE_VERSION] = {RULE_VERSION_REDUCED, RULE_VERSION_RAISED},
        [JUDGE_ALIGNMENT] = {RULE_ALIGNMENT_RAISED, RULE_ALIGNMENT_RELAXED},
        [JUDGE_PROBE] = {RULE_PROBE_FAILED, RULE_PROBE_PASSED},
        [JUDGE_BUILDS] = {RULE_KERNEL_FAILED, RULE_PROBE_PASSED},
        [JUDGE_MEASURED] = {RULE_SPEED_REDUCED, RULE_PERFORMANCE_RAISED},
        [JUDGE_SPEED] = {RULE_PERFORMANCE_REDUCED, RULE_PERFORMANCE_RAISED},
        [JUDGE_LANES] = {RULE_LINK_NARROWED, RULE_PERFORMANCE_RAISED},
        [JUDGE_RESTRICTION] = {RULE_RESTRICTION_ADDED, RULE_RESTRICTION_LIFTED},
        [JUDGE_FIXED] = {RULE_TRAIT_CHANGED, RULE_TRAIT_CHANGED},
        [JUDGE_INFO] = {RULE_VALUE_CHANGED, RULE_VALUE_CHANGED},
        [JUDGE_IDENTITY] = {RULE_VALUE_CHANGED, RULE_VALUE_CHANGED},
        [JUDGE_VOLATILE] = {RULE_VALUE_CHANGED, RULE_VALUE_CHANGED},
    };
    bool is_worse = direction == DIRECTION_WORSE;
    if (direction == DIRECTION_NEITHER)
        return RULE_VALUE_CHANGED;
    if (property->type == TYPE_IMAGE_FORMATS)
        return is_worse ? RULE_IMAGE_FORMAT_LOST : RULE_IMAGE_FORMAT_GAINED;
    return is_worse ? rules[property->judgement].worse : rules[property->judgement].better;
}

const Part whole_host = {.kind = PART_HOST};

Part *part_new(Arena *arena, Part part)
{
    return arena_copy(arena, &part, sizeof part);
}

Part *part_of_platform(Arena *arena, const Platform *platform)
{
    return part_new(arena,
                    (Part){PART_PLATFORM, platform_name(platform), .after = &platform->answers});
}

Part *part_of_device(Arena *arena, const Listing *listing)
{
    const Device *device = listing->device;
    return part_new(arena, (Part){PART_DEVICE, platform_name(listing->platform),
                                  device_name(device), .address = listing->address,
                                  .uuid = device_uuid(device), .after = &device->answers});
}

Part *part_of_card(Arena *arena, const Card *card, const Listing *listing)
{
    Part *part = listing ? part_of_device(arena, listing) : ARENA_NEW(arena, Part);
    if (!listing) {
        part->card = card_describe(arena, card);
        part->card_key = hash_string(hash_string(card_model_key(card), card_address(card)),
                                     answers_text(&card->answers, CARD_kernel_driver));
    }
    part->kind = PART_CARD;
    /* A driver's version of the address may lack the domain. */
    part->address = card_address(card);
    part->after = &card->answers;
    return part;
}

void part_move_to_old_side(Part *part)
{
    part->before = part->after;
    part->after = NULL;
}

const char *part_location(const Part *part)
{
    return str_or(part->address, part->uuid);
}

Finding *findings_add(Arena *arena, Findings *findings, Rule rule, Message message,
                      const Part *part)
{
    Severity severity = rule_severity(rule);
    Finding *finding = VECTOR_PUSH(arena, *findings);
    *finding = (Finding){.rule = rule,
                         .severity = severity,
                         .message = message,
                         .part = part,
                         .count = 1,
                         .listings = 1};
    finding->direction = severity == SEVERITY_INFO          ? DIRECTION_NEITHER
                         : severity == SEVERITY_IMPROVEMENT ? DIRECTION_BETTER
                                                            : DIRECTION_WORSE;
    if (part_location(part))
        strings_add(arena, &finding->places, part_location(part));
    return finding;
}

Finding *findings_add_driver(Arena *arena, Findings *findings, Rule rule, Message message,
                             const Driver *driver)
{
    Finding *finding = findings_add(arena, findings, rule, message, &whole_host);
    finding->driver = driver;
    finding->item = driver->library;
    return finding;
}

Finding *findings_add_aborted_driver(Arena *arena, Findings *findings, const Driver *driver,
                                     const char *side)
{
    Finding *finding =
        findings_add_driver(arena, findings, RULE_INPUT_INCOMPLETE, MESSAGE_DRIVER_ABORTED, driver);
    finding->details[0] = side;
    return finding;
}

void findings_add_cut_dump(Arena *arena, Findings *findings, const Report *report, const char *side)
{
    if (report->incomplete.count == 0)
        return;
    Finding *finding =
        findings_add(arena, findings, RULE_INPUT_INCOMPLETE, MESSAGE_DUMP_CUT, &whole_host);
    finding->details[0] = side;
    finding->names = report->incomplete;
}

void findings_append(Arena *arena, Findings *findings, Findings more)
{
    FOR_EACH (const Finding, finding, more)
        *VECTOR_PUSH(arena, *findings) = *finding;
}

const Finding *findings_find(const Findings *findings, Rule rule, const char *item)
{
    FOR_EACH (const Finding, finding, *findings)
        if (finding->rule == rule && str_equal(finding->item, item))
            return finding;
    return NULL;
}

void findings_take_card_uuids(Arena *arena, Findings *findings, const Report *report)
{
    FOR_EACH (Finding, finding, *findings) {
        const Strings *places = &finding->places;
        const Card *card = places->count == 1 ? report_card_at(report, places->items[0]) : NULL;
        if (card && !finding->part->uuid) {
            Part *part = part_new(arena, *finding->part);
            part->uuid = answers_text(&card->answers, CARD_uuid);
            finding->part = part;
        }
    }
}

Strings finding_related_names(Arena *arena, const Finding *finding)
{
    Strings names = {0};
    FOR_EACH (const char *, name, finding->related) {
        const Property *property = property_by_key(SCOPE_DEVICE, *name);
        if (!property || !property->twin)
            strings_add(arena, &names, *name);
    }
    return names;
}

const char *finding_property_key(Arena *arena, const Finding *finding)
{
    const Property *property = finding->property;
    return !property                       ? NULL
           : property->scope == SCOPE_CARD ? property_full_key(arena, property)
                                           : property->key;
}

bool finding_is_negative(const Finding *finding)
{
    return !severity_exceeds(SEVERITY_WARNING, finding->severity) ||
           !severity_exceeds(SEVERITY_WARNING, rule_severity(finding->rule));
}

/* A new driver is the cause of most other findings, and hosts and cards are assets. */
bool finding_is_unaccepted_problem(const Finding *finding)
{
    return !finding->accepted_by && !severity_exceeds(SEVERITY_WARNING, finding->severity);
}

bool finding_is_notable(const Finding *finding)
{
    switch (finding->rule) {
    case RULE_CARD_DIVIDED:
    case RULE_CARD_MOVED:
    case RULE_CARD_REPLACED:
    case RULE_CARDS_RENUMBERED:
    case RULE_FUNCTIONS_OFF:
    case RULE_HOST_RENAMED:
    case RULE_HOST_REPLACED:
    case RULE_NOT_YET_UPGRADED:
        return true;
    default:
        return finding->severity != SEVERITY_INFO ||
               finding->property == &property_table[DEVICE_driver_version];
    }
}

uint32_t finding_weight(const Finding *finding)
{
    return finding->accepted_by ? 0 : severity_weight(finding->severity);
}

static size_t table_position(const Finding *finding)
{
    return finding->property ? property_id(finding->property) + 1U : 0;
}

static uint64_t number_of(const Value *value)
{
    return value ? value->number : 0;
}

int findings_compare_alphabetically(const Finding *a, const Finding *b)
{
    Arena scratch = {0};
    int order = strcmp(finding_message(&scratch, a, false), finding_message(&scratch, b, false));
    if (!order)
        order = str_compare(finding_cause(&scratch, a), finding_cause(&scratch, b));
    arena_free(&scratch);
    return order;
}

/* A platform's own findings matter less than those of its devices. */
static int order_by_weight(const Finding *a, const Finding *b)
{
    return FIRST_DIFFERENCE(
        ORDER_OF(a->accepted_by != NULL, b->accepted_by != NULL),
        ORDER_OF(severity_weight(b->severity), severity_weight(a->severity)),
        ORDER_OF(a->part->platform && !a->part->device, b->part->platform && !b->part->device));
}

/* Double precision is the extension that most programs cannot do without. */
static bool is_gravest_item(const Finding *finding)
{
    return str_equal(finding->item, "cl_khr_fp64");
}

static int worst_first(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    int order = FIRST_DIFFERENCE(
        order_by_weight(a, b), str_compare(a->part->platform, b->part->platform),
        str_compare(a->part->device, b->part->device), ORDER_OF(a->rule, b->rule),
        ORDER_OF(table_position(a), table_position(b)),
        ORDER_OF(is_gravest_item(b), is_gravest_item(a)), str_compare(a->item, b->item),
        ORDER_OF(number_of(a->before), number_of(b->before)),
        ORDER_OF(number_of(a->after), number_of(b->after)));
    return order ? order : findings_compare_alphabetically(a, b);
}

void findings_sort(Findings *findings)
{
    VECTOR_SORT(*findings, worst_first);
}

void finding_forget_location(Finding *finding)
{
    if (finding->message == MESSAGE_DEVICE_GONE)
        finding->message = MESSAGE_A_DEVICE_GONE;
    else if (finding->message == MESSAGE_DEVICE_NEW)
        finding->message = MESSAGE_A_DEVICE_NEW;
}

/* Logs are left out, since they name temporary files. */
static uint64_t hash_outcome(uint64_t hash, const Value *value)
{
    if (!value)
        return hash;
    return hash_string(hash_string(hash_number(hash, value->core_hash), value->step), value->text);
}

/* Covers every field that a message can name. */
static uint64_t hash_statement(const Finding *finding)
{
    const Part *part = finding->part;
    const Driver *driver = finding->driver;
    uint64_t hash = hash_number(hash_number(finding->message, finding->remark), finding->devices);
    hash = hash_string(hash_number(hash + finding->expected_devices, part->card_key),
                       finding->impossibility);
    hash = hash_string(hash_string(hash, finding->details[0]), finding->details[1]);
    hash = strings_hash(hash, &finding->names);
    if (finding->message == MESSAGE_DEVICE_GONE || finding->message == MESSAGE_DEVICE_NEW ||
        finding->message == MESSAGE_CARD_DIVIDED)
        hash = hash_string(hash_string(hash, part->address), part->uuid);
    if (driver)
        hash = hash_string(hash_string(hash + driver->status, driver->detail),
                           *driver->library ? driver->library : driver->origin);
    if (finding->message == MESSAGE_CHANGED)
        return hash_outcome(hash_outcome(hash, finding->before), finding->after);
    if (finding->message == MESSAGE_READABLE)
        return hash_outcome(hash, finding->after);
    if (finding->before && finding->after && finding->message != MESSAGE_PROBE_FIRST_FAILED)
        return hash_outcome(hash_number(hash, finding->before->core_hash), finding->after);
    return finding->now && finding->property->type == TYPE_PROBE ? hash_outcome(hash, finding->now)
                                                                 : hash;
}

static uint64_t hash_judgement(uint64_t hash, const Finding *finding)
{
    const Refusal *refusal = &finding->refusal;
    hash = hash_string(hash, finding->cause.text);
    hash = hash_string(hash, finding->accepted_by ? finding->accepted_by->reason : NULL);
    hash =
        hash_number(hash_number(hash, (uintptr_t)refusal->acceptance), (uintptr_t)refusal->bound);
    FOR_EACH (const Finding, limit, finding->derived)
        hash = hash_number(hash, table_position(limit));
    return hash_string(hash, refusal->related);
}

size_t finding_group(Arena *arena, SizeGroups *groups, const Finding *finding)
{
    /* Equal cards give sizes and speeds that are only close. */
    bool has_numbers = finding->before && finding->after && finding->property->type == TYPE_NUMBER;
    uint32_t closeness = has_numbers ? property_closeness(finding->property) : 0;
    uint64_t sizes[] = {number_of(finding->before), number_of(finding->after)},
             rest = hash_judgement(closeness ? 0 : hash_statement(finding), finding);
    Key key = {{(table_position(finding) * RULE_COUNT + finding->rule) * SEVERITY_COUNT +
                    finding->severity,
                rest},
               {finding->part->platform, finding->part->device, finding->item}};
    return size_group_for(arena, groups, key, sizes, closeness ? COUNT_OF(sizes) : 0, closeness)
        ->position;
}

void finding_join_cause(Finding *joined, const Finding *other, const char *first_host)
{
    joined->cause.is_verified &= other->cause.is_verified;
    if (strings_hash(0, &joined->cause.evidence) != strings_hash(0, &other->cause.evidence))
        joined->cause.evidence = (Strings){0};
    if (str_equal(joined->cause.text, other->cause.text))
        return;
    joined->cause.varies = true;
    joined->cause.first_host = str_or(joined->cause.first_host, first_host);
}

/* One finding for each group of equal ones, with the parts, places and related names of all. */
static Findings join_equal(Arena *arena, const Findings *sorted)
{
    Findings all = {ARENA_ARRAY(arena, Finding, sorted->count), .capacity = sorted->count};
    SizeGroups groups = {0};
    FOR_EACH (const Finding, finding, *sorted) {
        size_t position = finding_group(arena, &groups, finding);
        if (position == all.count) {
            *VECTOR_PUSH(arena, all) = *finding;
            all.items[position].places = all.items[position].related = (Strings){0};
        } else {
            all.items[position].count += finding->part->device != NULL;
        }
        Finding *joined = &all.items[position];

        *VECTOR_PUSH(arena, joined->parts) = finding->part;
        strings_append(arena, &joined->places, &finding->places);
        strings_append(arena, &joined->related, &finding->related);
    }
    FOR_EACH (Finding, joined, all) {
        strings_sort_unique(&joined->places);
        strings_sort_unique(&joined->related);
    }
    return all;
}

static bool share_heading(const Finding *a, const Finding *b)
{
    return a->severity == b->severity && !a->accepted_by == !b->accepted_by &&
           str_equal(a->part->platform, b->part->platform) &&
           str_equal(a->part->device, b->part->device);
}

static int gravest_run_first(const void *left, const void *right)
{
    const Finding *a = ((const Findings *)left)->items, *b = ((const Findings *)right)->items;
    return FIRST_DIFFERENCE(order_by_weight(a, b), ORDER_OF(a->rule, b->rule),
                            ORDER_OF(is_gravest_item(b), is_gravest_item(a)), ORDER_OF(a, b));
}

Findings findings_in_reading_order(Arena *arena, Findings *raw)
{
    findings_sort(raw);
    Findings joined = join_equal(arena, raw), ordered = {0};
    VECTOR(Findings) runs = {0};
    FOR_EACH (Finding, finding, joined) {
        if (finding == joined.items || !share_heading(finding - 1, finding))
            VECTOR_PUSH(arena, runs)->items = finding;
        runs.items[runs.count - 1].count++;
    }
    VECTOR_SORT(runs, gravest_run_first);
    FOR_EACH (const Findings, run, runs)
        findings_append(arena, &ordered, *run);
    return ordered;
}

static void copy_texts(Arena *arena, const char **const *texts, size_t count)
{
    for (size_t i = 0; i < count; i++)
        *texts[i] = arena_string(arena, *texts[i]);
}

Finding finding_copy(Arena *arena, const Finding *finding)
{
    Finding copy = *finding;
    Part *part = part_new(arena, *finding->part);
    const char **const texts[] = {&part->platform,  &part->device,      &part->card,
                                  &part->address,   &part->uuid,        &copy.item,
                                  &copy.details[0], &copy.details[1],   &copy.impossibility,
                                  &copy.cause.text, &copy.cause.remedy, &copy.refusal.related};
    copy_texts(arena, texts, COUNT_OF(texts));
    part->before = part->after = NULL;
    copy.part = part;
    copy.parts = (Parts){0};
    copy.cause.driver = NULL;
    copy.cause.evidence = strings_copy(arena, &finding->cause.evidence);

    const Driver *driver = finding->driver;
    if (driver)
        copy.driver = arena_copy(
            arena,
            &(Driver){arena_string(arena, driver->library), arena_string(arena, driver->origin),
                      arena_string(arena, driver->detail), .status = driver->status},
            sizeof *driver);
    copy.before = finding->before ? value_copy(arena, finding->before) : NULL;
    copy.now = copy.after = finding->after ? value_copy(arena, finding->after) : NULL;
    if (!copy.now && finding->now && finding->property->type == TYPE_PROBE)
        copy.now = value_copy(arena, finding->now);
    copy.names = strings_copy(arena, &finding->names);
    copy.related = strings_copy(arena, &finding->related);
    copy.places = strings_copy(arena, &finding->places);
    VECTOR_CLONE(arena, copy.derived);
    FOR_EACH (Finding, limit, copy.derived)
        *limit = finding_copy(arena, limit);
    return copy;
}

SeverityCounts findings_count(const Findings *findings)
{
    SeverityCounts counts = {0};
    FOR_EACH (const Finding, finding, *findings)
        ++*(finding->accepted_by ? &counts.accepted : &counts.of[finding->severity]);
    return counts;
}
