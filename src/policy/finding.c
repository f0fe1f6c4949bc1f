/* Rules and findings. */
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
#define RULE(id, name, severity, meaning) (name),
#include "policy/rules.def"
#undef RULE
};

const char *const rule_meanings[RULE_COUNT] = {
#define RULE(id, name, severity, meaning) (meaning),
#include "policy/rules.def"
#undef RULE
};

Severity rule_severity(Rule rule)
{
    static const Severity severities[RULE_COUNT] = {
#define RULE(id, name, severity, meaning) SEVERITY_##severity,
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

Finding *findings_add(Arena *arena, Findings *findings, Rule rule, const char *pattern, ...)
{
    Severity severity = rule_severity(rule);
    Finding *finding = VECTOR_PUSH(arena, *findings);
    *finding = (Finding){.rule = rule, .severity = severity, .count = 1, .listings = 1};
    finding->direction = severity == SEVERITY_INFO          ? DIRECTION_NEITHER
                         : severity == SEVERITY_IMPROVEMENT ? DIRECTION_BETTER
                                                            : DIRECTION_WORSE;
    va_list arguments;
    va_start(arguments, pattern);
    finding->message = arena_vprintf(arena, pattern, arguments);
    va_end(arguments);
    return finding;
}

void finding_set_device(Arena *arena, Finding *finding, const Listing *listing)
{
    const char *location = listing_location(listing);
    finding->platform = platform_name(listing->platform);
    finding->device = device_name(listing->device);
    finding->uuid = device_uuid(listing->device);
    if (location)
        strings_add(arena, &finding->places, location);
}

void finding_take_card_uuid(Finding *finding, const Report *report)
{
    const Card *card =
        finding->places.count == 1 ? report_card_at(report, finding->places.items[0]) : NULL;
    if (card && !finding->uuid)
        finding->uuid = answers_text(&card->answers, CARD_uuid);
}

Strings finding_related_names(Arena *arena, const Finding *finding)
{
    Strings company = {0};
    FOR_EACH (const char *, name, finding->related) {
        const Property *property = property_by_key(SCOPE_DEVICE, *name);
        if (!property || !property->twin)
            strings_add(arena, &company, *name);
    }
    return company;
}

const char *finding_key(Arena *arena, const Finding *finding)
{
    const Property *property = finding->property;
    return !property                       ? NULL
           : property->scope == SCOPE_CARD ? property_full_key(arena, property)
                                           : property->key;
}

void findings_note_cut_dump(Arena *arena, Findings *findings, const Report *report,
                            const char *subject)
{
    if (report->incomplete.count)
        findings_add(arena, findings, RULE_INPUT_INCOMPLETE, "%s is incomplete: %s", subject,
                     strings_join(arena, &report->incomplete, 3));
}

static size_t table_position(const Finding *finding)
{
    return finding->property ? property_id(finding->property) + 1U : 0;
}

static uint64_t number_of(const Value *value)
{
    return value ? value->number : 0;
}

static int compare_findings(const void *left, const void *right)
{
    const Finding *a = left, *b = right;
    int keys[] = {
        ORDER_OF(a->accepted_because != NULL, b->accepted_because != NULL),
        ORDER_OF(severity_weight(b->severity), severity_weight(a->severity)),
        ORDER_OF(a->platform && !a->device, b->platform && !b->device),
        str_compare(a->platform, b->platform),
        str_compare(a->device, b->device),
        ORDER_OF(a->rule, b->rule),
        ORDER_OF(table_position(a), table_position(b)),
        str_compare(a->item, b->item),
        ORDER_OF(number_of(a->before), number_of(b->before)),
        ORDER_OF(number_of(a->after), number_of(b->after)),
        str_compare(a->message, b->message),
        str_compare(a->cause, b->cause),
    };
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i])
            return keys[i];
    return 0;
}

void findings_sort(Findings *findings)
{
    VECTOR_SORT(*findings, compare_findings);
}

/* Other than 0 where equal cards give numbers that are only close. */
static uint32_t closeness_of(const Finding *finding)
{
    return finding->before && finding->after && finding->property->type == TYPE_NUMBER
               ? property_closeness(finding->property)
               : 0;
}

size_t finding_group(Arena *arena, SizeGroups *index, const Finding *finding)
{
    uint32_t closeness = closeness_of(finding);
    uint64_t key =
        hash_number(hash_number(finding->rule, finding->severity), table_position(finding));
    const char *words[] = {finding->platform,
                           finding->device,
                           finding->item,
                           finding->accepted_because,
                           finding->cause,
                           finding->beyond,
                           closeness ? NULL : finding->message};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        key = hash_string(key, words[i]);
    FOR_EACH (const Finding, derived_limit, finding->derived)
        key = hash_number(key, table_position(derived_limit));
    uint64_t sizes[] = {number_of(finding->before), number_of(finding->after)};
    return size_group_for(arena, index, key, sizes, closeness ? COUNT_OF(sizes) : 0, closeness)
        ->position;
}

Finding *findings_find_equal(Arena *arena, Findings *merged, SizeGroups *index,
                             const Finding *finding)
{
    size_t position = finding_group(arena, index, finding);
    return position < merged->count ? &merged->items[position] : NULL;
}

static Finding copy_without_followers(Arena *arena, const Finding *finding)
{
    Finding copy = *finding;
    const char **texts[] = {&copy.platform, &copy.device, &copy.uuid,   &copy.item,  &copy.message,
                            &copy.lead,     &copy.cause,  &copy.remedy, &copy.beyond};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = arena_string(arena, *texts[i]);
    copy.before = finding->before ? value_copy(arena, finding->before) : NULL;
    copy.now = copy.after = finding->after ? value_copy(arena, finding->after) : NULL;
    copy.places = copy.related = (Strings){0};
    copy.derived = (Findings){0};
    for (size_t i = 0; i < finding->related.count; i++)
        strings_add(arena, &copy.related, arena_string(arena, finding->related.items[i]));
    return copy;
}

Finding finding_copy(Arena *arena, const Finding *finding)
{
    Finding copy = copy_without_followers(arena, finding);
    FOR_EACH (const Finding, derived_limit, finding->derived)
        *VECTOR_PUSH(arena, copy.derived) = copy_without_followers(arena, derived_limit);
    return copy;
}

SeverityCounts findings_count(const Findings *findings)
{
    SeverityCounts counts = {0};
    FOR_EACH (const Finding, finding, *findings)
        ++*(finding->accepted_because ? &counts.accepted : &counts.of[finding->severity]);
    return counts;
}
