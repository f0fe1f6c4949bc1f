/* Parses requirements. */
#include <string.h>
#include <strings.h>

#include "base/str.h"
#include "format/format.h"
#include "model/display.h"
#include "model/extension.h"
#include "policy/internal.h"

typedef struct {
    const char *symbol, *words;
    uint32_t orders;
    bool negates, is_substring;
} Operator;

/* Longer symbols come first, so that ">=" is not read as ">". */
static const Operator operators[] = {
    {">=", "at least ", ORDER_ABOVE | ORDER_EQUAL, false, false},
    {"<=", "at most ", ORDER_BELOW | ORDER_EQUAL, false, false},
    {"==", "", ORDER_EQUAL, false, false},
    {"!=", "", ORDER_EQUAL, true, false},
    {"!~", "", ORDER_EQUAL, true, true},
    {">", "more than ", ORDER_ABOVE, false, false},
    {"<", "less than ", ORDER_BELOW, false, false},
    {"=", "", ORDER_EQUAL, false, false},
    {"~", "", ORDER_EQUAL, false, true},
};

typedef struct {
    Arena *arena;
    Error *error;
    Requirement *result;
    const Operator *operation;
    const char *typed, *operand; /* with and without its quotes */
} Parser;

/* A name may be abbreviated to its last words, with or without a suffix such as the vendor's: "gpu"
 * for CL_DEVICE_TYPE_GPU. */
static bool is_abbreviation(const char *typed, const char *name)
{
    static const char *const suffixes[] = {"",     "_KHR", "_EXT",     "_INTEL",
                                           "_ARM", "_IMG", "_PROFILE", "_CACHE"};
    size_t length = strlen(typed);
    for (const char *start = name; start; start = strchr(start, '_')) {
        start += *start == '_';
        if (strncasecmp(start, typed, length) == 0 &&
            str_index(start + length, suffixes, COUNT_OF(suffixes)) >= 0)
            return true;
    }
    return false;
}

static const Term *resolve_term(Parser *parser)
{
    const Property *property = parser->result->property;
    const Vocabulary *vocabulary = property->vocabulary;
    const Term *term = vocabulary_find(vocabulary, parser->operand);
    if (term)
        return term;
    Strings all = {0}, matching = {0};
    for (const Term *each = vocabulary->terms; each < vocabulary->terms + vocabulary->count;
         each++) {
        strings_add(parser->arena, &all, each->name);
        if (is_abbreviation(parser->operand, each->name)) {
            strings_add(parser->arena, &matching, each->name);
            term = each;
        }
    }
    if (matching.count == 1)
        return term;
    if (matching.count)
        error_set(parser->error, (Place){0}, "'%s' could be any of %s", parser->operand,
                  strings_join(parser->arena, &matching, SIZE_MAX));
    else
        error_set(parser->error, (Place){0}, "%s has no '%s'%s", property->key, parser->operand,
                  suggest_among(parser->arena, parser->operand, all.items, all.count));
    return NULL;
}

static bool parse_term(Parser *parser)
{
    Requirement *result = parser->result;
    const Term *term = resolve_term(parser);
    if (!term)
        return false;
    result->test = result->property->type == TYPE_TEXT || result->property->type == TYPE_NAMES
                       ? TEST_NAME
                       : TEST_FLAG;
    result->amount.whole = term->value;
    result->wanted = result->word = term->name;
    return true;
}

static bool parse_choice(Parser *parser, const char *const *names, size_t count)
{
    int index = str_index(parser->operand, names, count);
    if (index < 0)
        return FAIL(parser->error, "%s cannot be '%s'%s", parser->result->property->key,
                    parser->operand, suggest_among(parser->arena, parser->operand, names, count));
    parser->result->amount.whole = (uint64_t)index;
    return true;
}

static bool parse_number(Parser *parser)
{
    Requirement *result = parser->result;
    if (parser->operation->is_substring)
        return FAIL(parser->error, "%s is a number; compare it with an operator such as = or >=",
                    result->property->key);
    if (!amount_parse(result->property, parser->operand, &result->amount, parser->error))
        return false;
    if (!result->amount.has_fraction)
        result->wanted = display_number(parser->arena, result->property, result->amount.whole);
    return true;
}

static bool holds_versions(const Property *property)
{
    return property->type == TYPE_VERSION || property->judgement == JUDGE_VERSION ||
           property->judgement == JUDGE_LANGUAGES || property->holds_version;
}

static bool parse_version(Parser *parser)
{
    const char *text = parser->operand;
    text += *text == 'v';
    const char *end = is_digit(*text) ? dotted_find(text, &parser->result->version) : NULL;
    if (end && !*end)
        parser->result->test = TEST_VERSION;
    return end && !*end;
}

static bool parse_revision(Parser *parser)
{
    Requirement *result = parser->result;
    if (parser->operation->is_substring || !parse_version(parser))
        return FAIL(parser->error, "%s is compared with a revision, as in %s>=1.0", result->word,
                    result->word);
    result->test = TEST_REVISION;
    result->wanted = arena_printf(parser->arena, "revision %s", parser->operand);
    return true;
}

static bool parse_operand(Parser *parser)
{
    Requirement *result = parser->result;
    const Property *property = result->property;
    bool is_substring = parser->operation->is_substring;
    if (result->test == TEST_REVISION)
        return parse_revision(parser);
    if (property->type == TYPE_NUMBER || property->type == TYPE_NUMBERS ||
        property->type == TYPE_NUMBER_SET)
        return parse_number(parser);
    if (holds_versions(property) && !is_substring && parse_version(parser))
        return true;
    if (property->type == TYPE_VERSION ||
        (result->orders != ORDER_EQUAL && holds_versions(property)))
        return FAIL(parser->error, "%s is compared with a version such as 1.2, not '%s%s'",
                    property->key, is_substring ? "~" : "", parser->operand);
    if (result->orders != ORDER_EQUAL)
        return FAIL(parser->error, "%s (%s) has no order; use = or ~", property->key,
                    type_description(property));
    if (property->type == TYPE_BOOL)
        return parse_choice(parser, (const char *const[]){"false", "true"}, 2);
    if (property->type == TYPE_PROBE)
        return parse_choice(parser, probe_status_names, PROBE_STATUS_COUNT);
    if (property->vocabulary)
        return parse_term(parser);
    result->test = is_substring ? TEST_SUBSTRING : TEST_NAME;
    result->word = parser->operand;
    const char *key = result->host_key ? property->key : property_full_key(parser->arena, property);
    result->misspelling = find_misspelling(
        parser->arena, (TextComparison){key, parser->typed, result->negated, is_substring});
    if (is_substring)
        result->wanted = arena_printf(parser->arena, "text containing \"%s\"", parser->operand);
    return true;
}

static bool parse_comparison(Parser *parser, const char *rest)
{
    Requirement *result = parser->result;
    for (size_t i = 0; !parser->operation && i < COUNT_OF(operators); i++)
        if (scan_literal(&rest, operators[i].symbol))
            parser->operation = &operators[i];
    if (!parser->operation || (*rest && strchr(OPERATOR_CHARS, *rest)))
        return FAIL(parser->error, "expected one of >=, <=, >, <, =, !=, ~ and !~ after %s",
                    str_or(result->word, result->property->key));
    parser->typed = str_skip_blanks(rest);
    result->wanted = parser->operand =
        str_or(quoted_text(parser->arena, parser->typed), parser->typed);
    if (!*parser->operand)
        return FAIL(parser->error, "nothing to compare %s with",
                    str_or(result->word, result->property->key));
    result->orders = parser->operation->orders;
    result->negated ^= parser->operation->negates;
    if (!parse_operand(parser))
        return false;
    result->wanted = arena_printf(parser->arena, "%s%s", parser->operation->words, result->wanted);
    return true;
}

static bool parse_bare_property(Parser *parser)
{
    Requirement *result = parser->result;
    Type type = result->property->type;
    result->amount.whole = type == TYPE_PROBE ? PROBE_PASSED : true;
    result->wanted = type == TYPE_PROBE ? "passed" : "true";
    return type == TYPE_BOOL || type == TYPE_PROBE ||
           FAIL(parser->error, "%s (%s) needs something to be compared with, as in %s%s",
                result->property->key, type_description(result->property), result->property->key,
                type == TYPE_NUMBER ? ">=1" : "=...");
}

/* A flag needs no property name if only one property has it, as with CL_DEVICE_TYPE_GPU. */
static bool parse_bare_flag(Parser *parser, const char *name, Strings *owners)
{
    FOR_EACH_PROPERTY (property) {
        if (property->type == TYPE_FLAGS && vocabulary_find(property->vocabulary, name)) {
            parser->result->property = property;
            strings_add(parser->arena, owners, property->key);
        }
    }
    parser->operand = name;
    return owners->count == 1 && parse_term(parser);
}

static bool fail_unknown_name(Parser *parser, const char *name)
{
    return FAIL(parser->error, "unknown property '%s'; did you mean '%s'?", name,
                nearest_name(parser->arena, name));
}

static bool parse_bare_name(Parser *parser, const char *name)
{
    Requirement *result = parser->result;
    Strings owners = {0};
    if (parse_bare_flag(parser, name, &owners))
        return true;
    if (owners.count)
        return FAIL(parser->error, "several properties have this flag; say which, as in %s=%s",
                    owners.items[0], name);
    if (!is_extension_name(name) && !is_feature_name(name))
        return fail_unknown_name(parser, name);
    result->property =
        &property_table[is_feature_name(name) ? DEVICE_opencl_c_features : DEVICE_extensions];
    result->test = TEST_NAME;
    result->word = name;
    result->wanted = "present";
    return true;
}

static bool parse_about_revision(Parser *parser, const char *name, const char *rest)
{
    Requirement *result = parser->result;
    if (!strchr(OPERATOR_CHARS, rest[*rest == '!']) || !rest[*rest == '!'])
        return FAIL(
            parser->error,
            "only a revision such as >=1.0 can follow %s; give each requirement by itself, or "
            "join them with 'or'",
            name);
    result->property = &property_table[is_feature_name(name) ? DEVICE_opencl_c_features
                                                             : DEVICE_extensions_with_version];
    result->test = TEST_REVISION;
    result->word = name;
    return parse_comparison(parser, rest);
}

static bool parse_element(Parser *parser, const char **rest)
{
    uint64_t element;
    if (!scan_literal(rest, "["))
        return true;
    if (parser->result->property->type != TYPE_NUMBERS)
        return FAIL(parser->error, "%s has no numbered elements", parser->result->property->key);
    if (!scan_digits(rest, 10, &element) || !scan_literal(rest, "]") || element > UINT16_MAX)
        return FAIL(parser->error, "expected an element such as [0]");
    parser->result->element = (size_t)element;
    return true;
}

/* A label's name may contain any character but an operator's, as in "nvidia.com/gpu". */
static bool parse_about_host(Parser *parser, const char *text)
{
    Requirement *result = parser->result;
    size_t length = strcspn(text, OPERATOR_CHARS "!" BLANKS);
    result->host_key =
        host_key_parse(parser->arena, arena_substring(parser->arena, text, length), parser->error);
    if (!result->host_key)
        return false;
    result->property = &result->host_key->property;
    return text[length] ? parse_comparison(parser, str_skip_blanks(text + length))
                        : parse_bare_property(parser);
}

static bool parse(Parser *parser, const char *text)
{
    Requirement *result = parser->result;
    result->negated = scan_literal(&text, "!") || scan_literal(&text, "not ");
    const char *rest = text = str_skip_blanks(text);
    if (is_host_key(text))
        return parse_about_host(parser, text);
    while (is_word_char(*rest) || *rest == '.')
        rest++;
    const char *name = arena_substring(parser->arena, text, (size_t)(rest - text));
    if (!*name)
        return FAIL(parser->error, "expected an extension, a feature or a property");
    result->property =
        property_by_name(str_equal_nocase(name, "platform") ? "platform.name" : name);
    if (!result->property && *rest && (is_extension_name(name) || is_feature_name(name)))
        return parse_about_revision(parser, name, str_skip_blanks(rest));
    if (!result->property)
        return *rest ? fail_unknown_name(parser, name) : parse_bare_name(parser, name);
    if (result->property->topic == TOPIC_KERNELS)
        return FAIL(parser->error,
                    "%s takes no requirement; a build that fails is enough to fail a check",
                    result->property->key);
    if (!parse_element(parser, &rest))
        return false;
    return *rest ? parse_comparison(parser, str_skip_blanks(rest)) : parse_bare_property(parser);
}

static bool parse_single(Arena *arena, const char *text, Requirement *requirement, Error *error)
{
    *requirement = (Requirement){
        .text = text, .test = TEST_NUMBER, .orders = ORDER_EQUAL, .element = EVERY_ELEMENT};
    if (!parse(&(Parser){.arena = arena, .error = error, .result = requirement}, text))
        return false;
    if (requirement->negated)
        requirement->wanted = arena_printf(arena, "not %s", requirement->wanted);
    return true;
}

/* Finds the first word "or" outside quotes, or else the end of the text. */
static const char *find_or(const char *text)
{
    const char *at = text;
    for (; *at; at++) {
        bool starts_word = at == text || !is_word_char(at[-1]);
        const char *closing = starts_word && strchr("\"'", *at) ? strchr(at + 1, *at) : NULL;
        if (closing)
            at = closing;
        else if ((at == text || is_blank(at[-1])) && str_starts_nocase(at, "or") &&
                 (!at[2] || is_blank(at[2])))
            break;
    }
    return at;
}

static bool parse_alternatives(Arena *arena, const char *text, Requirement *requirement,
                               Error *error)
{
    enum { MAX_ALTERNATIVES = 64 };
    *requirement = (Requirement){.text = text, .wanted = "one of these"};
    for (;;) {
        const char *end = find_or(text);
        if (requirement->alternatives.count == MAX_ALTERNATIVES)
            return FAIL(error, "more than %d alternatives", MAX_ALTERNATIVES);
        if (!parse_single(arena, str_trim(arena, text, (size_t)(end - text)),
                          VECTOR_PUSH(arena, requirement->alternatives), error))
            return false;
        if (!*end)
            return true;
        text = end + strlen("or");
    }
}

/* A misspelt text matches nothing, so a negated requirement with one would always pass. */
static bool check_negations(const Requirement *requirement, Error *error)
{
    Requirements parts = requirement_alternatives(requirement);
    FOR_EACH (const Requirement, part, parts)
        if (part->negated && part->misspelling)
            return FAIL(error, "%s", part->misspelling);
    return true;
}

bool requirement_parse(Arena *arena, const char *text, Requirement *requirement, Error *error)
{
    text = str_trim(arena, text, strlen(text));
    const char *or_word = find_or(text);
    bool is_parsed =
        (*or_word ? parse_alternatives : parse_single)(arena, text, requirement, error);
    /* In "name~black or white", "white" is not a requirement, so the "or" is part of the text. That
     * cannot be what was meant if an operator follows the "or". */
    if (!is_parsed && *or_word && !strpbrk(or_word, OPERATOR_CHARS))
        is_parsed = parse_single(arena, text, requirement, &(Error){0});
    return (is_parsed && check_negations(requirement, error)) ||
           FAIL(error, "requirement '%.100s': %s", text, error->cause);
}

static RequirementScope subject_of(const Requirement *part)
{
    return part->host_key                                     ? ABOUT_HOST
           : part->property == &property_table[PLATFORM_name] ? ABOUT_PLATFORM_NAME
           : part->property->scope == SCOPE_CARD              ? ABOUT_CARD
           : part->property->scope == SCOPE_PLATFORM          ? ABOUT_PLATFORM
                                                              : ABOUT_DEVICE;
}

static bool read_requirement(Arena *arena, const Node *node, RequirementScope subject,
                             Requirement *requirement, Error *error)
{
    static const char *const expected[ABOUT_ANYTHING + 1] = {
        [ABOUT_DEVICE | ABOUT_PLATFORM_NAME] =
            "a requirement on platform.name or on the device's own properties, such as name~H100",
        [ABOUT_PLATFORM | ABOUT_PLATFORM_NAME] = "a requirement on platform.KEY",
        [ABOUT_CARD | ABOUT_PLATFORM_NAME] = "a requirement on card.KEY or platform.name",
        [ABOUT_HOST] = "a requirement on label.KEY or host.KEY",
        [ABOUT_LISTING] = "a requirement on a device, not on its host",
    };
    const char *text = node_string(node);
    if (!text)
        return shape_refuse(node, "a requirement", error);
    if (!requirement_parse(arena, text, requirement, error))
        return FAIL_AT(error, node->place, "%s", error->cause);
    Requirements parts = requirement_alternatives(requirement);
    FOR_EACH (const Requirement, part, parts) {
        if (!(subject & subject_of(part)))
            return shape_refuse(node, expected[subject], error);
        /* Under `require`, a misspelt text fails visibly. Elsewhere it would silently exclude hosts
         * or devices. */
        if (part->misspelling && subject != ABOUT_ANYTHING)
            return FAIL_AT(error, node->place, "%s", part->misspelling);
    }
    return true;
}

bool requirements_read(Arena *arena, const Node *node, RequirementScope subject,
                       Requirements *requirements, Error *error)
{
    if (node && node->kind != NODE_LIST)
        return read_requirement(arena, node, subject, VECTOR_PUSH(arena, *requirements), error);
    FOR_EACH_CHILD (element, node)
        if (!read_requirement(arena, element, subject, VECTOR_PUSH(arena, *requirements), error))
            return false;
    return true;
}
