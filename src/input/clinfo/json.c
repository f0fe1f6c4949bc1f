/* Reads what `clinfo --json` printed. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "input/internal.h"
#include "model/device.h"

#define PARTIAL_RUN ", as after `clinfo -l`, `-d` or `--prop`"

typedef struct {
    Text out;
    char closers[MAX_NESTING + 1]; /* the closing bracket of each open collection */
    size_t depth;
    size_t property_depth; /* the depth of the "CL_" key whose value is being copied, or 0 */
    size_t closable_length, closable_depth; /* the last place that is between whole properties */
    char last;                              /* the last punctuation, or '"' after a value */
    bool may_be_wrapped; /* if not, a newline inside a string is the end of a driver's message */
} Repairer;

const char *dump_find_json_start(const Lines *lines, size_t index)
{
    const char *brace = strchr(lines->items[index].text, '{');
    if (!brace)
        return NULL;
    const char *key = str_skip_blanks(brace + 1);
    if (!*key && index + 1 < lines->count)
        key = str_skip_blanks(lines->items[index + 1].text);
    bool is_first_key = str_starts(key, "\"platforms\"") || str_starts(key, "\"devices\"") ||
                        str_starts(key, "\"icd_loader\"");
    return is_first_key ? brace : NULL;
}

/* The document is one long line, so a terminal that wrapped it leaves lines of equal length. Those
 * are joined without a newline. */
static const char *join_lines(Arena *arena, const Line *first, const Line *end, const char *start)
{
    bool is_hard_wrapped =
        first + 1 < end && first[1].length == first->length && first->length >= MIN_WRAP_WIDTH;
    Text joined = {0};
    for (const Line *line = first; line < end; line++) {
        text_add(&joined, line == first ? start : line->text);
        if (!is_hard_wrapped || line->length != first->length)
            text_add_char(&joined, '\n');
    }
    return text_finish(&joined, arena);
}

/* Notes that the document could be closed here, unless this is inside the value of a property. */
static void mark_closable(Repairer *repairer)
{
    if (repairer->depth <= repairer->property_depth)
        repairer->property_depth = 0;
    if (!repairer->property_depth) {
        repairer->closable_length = repairer->out.length;
        repairer->closable_depth = repairer->depth;
    }
}

/* A line break inside a string replaced a space, except in the built-in kernels, which are one long
 * word with semicolons. */
static bool break_replaced_space(const char *newline)
{
    for (const char *at = newline - 1; !is_blank(*at) && *at != '"'; at--)
        if (*at == ';')
            return false;
    return newline[-1] != ' ';
}

/* Returns NULL if the text ends first, or if a message was written into the string. */
static const char *copy_string(Repairer *repairer, const char *at)
{
    if (!repairer->property_depth && str_starts(at, "\"CL_"))
        repairer->property_depth = repairer->depth;
    text_add_char(&repairer->out, *at++);
    for (; *at != '"'; at++) {
        if (!*at || (*at == '\\' && !at[1]) || (*at == '\n' && !repairer->may_be_wrapped))
            return NULL;
        if (*at == '\n') {
            text_add(&repairer->out, break_replaced_space(at) ? " " : "");
            at = str_skip_blanks(at) - 1;
        } else if ((uint8_t)*at < ' ') {
            text_printf(&repairer->out, "\\u%04x", (uint8_t)*at);
        } else {
            size_t length = *at == '\\' ? 2 : 1;
            text_add_bytes(&repairer->out, at, length);
            at += length - 1;
        }
    }
    text_add_char(&repairer->out, '"');
    repairer->last = '"';
    return at + 1;
}

static void copy_punctuation(Repairer *repairer, char mark)
{
    /* With -d, clinfo still prints the comma after what it left out. */
    if (mark == ',' && repairer->last == '[')
        return;
    bool ends_value = mark == ',' || mark == '}' || mark == ']';
    if (ends_value && repairer->last == ':')
        text_add(&repairer->out, "null");
    if (mark == ',')
        mark_closable(repairer);
    text_add_char(&repairer->out, mark);
    if (mark == '{' || mark == '[')
        repairer->closers[repairer->depth++] = mark == '{' ? '}' : ']';
    else if (ends_value && mark != ',')
        repairer->depth--;
    if (mark != ',' && mark != ':')
        mark_closable(repairer);
    repairer->last = mark;
}

/* Copies a number, a literal or a pointer where a value is expected, or returns NULL. */
static const char *copy_bare_word(Arena *arena, Repairer *repairer, const char *at)
{
    size_t length = strcspn(at, BLANKS ",]}=");
    const char *word = arena_substring(arena, at, length);
    uint64_t ignored;
    bool is_expected = repairer->last == ':' ||
                       (repairer->closers[repairer->depth - 1] == ']' && repairer->last != '"');
    bool is_json = is_json_number(word) || str_equal(word, "true") || str_equal(word, "false") ||
                   str_equal(word, "null");
    if (!is_expected || (!is_json && !str_to_uint(word, &ignored) && !str_equal(word, "(nil)")))
        return NULL;
    text_printf(&repairer->out, is_json ? "%s" : "\"%s\"", word);
    repairer->last = '"';
    return at + length;
}

/* Makes a build log a member of its device's object. Returns NULL if no log starts here. */
static const char *copy_build_log(Arena *arena, Repairer *repairer, const char *at)
{
    Node log = {.kind = NODE_STRING};
    const char *end = build_log_scan_json(arena, at, &log.text);
    if (!end)
        return NULL;
    if (!strchr(",{", repairer->last))
        copy_punctuation(repairer, ',');
    text_add(&repairer->out, "\"" BUILD_LOG_NAME "\":");
    json_write_inline(&repairer->out, &log);
    repairer->last = '"';
    copy_punctuation(repairer, ',');
    return end;
}

static bool is_expected_punctuation(const Repairer *repairer, char mark)
{
    if (mark == '{' || mark == '[')
        return repairer->depth == 0 || strchr(":,[", repairer->last);
    return mark == ',' || mark == ':' || mark == repairer->closers[repairer->depth - 1];
}

/* Makes valid JSON of what clinfo printed. It drops driver output, undoes wrapping, quotes what
 * clinfo leaves bare, and closes a document that was cut off after its last whole property. Line
 * numbers stay as they were, except after wrapping. */
static const char *repair_json(Dump *dump, bool *was_cut)
{
    Arena *arena = dump->arena;
    size_t index = 0;
    const char *at;
    while (!(at = dump_find_json_start(&dump->lines, index)))
        index++;
    const Line *first = dump->lines.items + index, *end = dump->lines.items + dump->lines.count;

    /* With only two lines, a break inside a string could be a wrap or the end of a message. */
    Repairer repairer = {.may_be_wrapped = first->length <= MAX_WRAP_WIDTH && end - first > 2};
    uint32_t number = first->number;
    text_add_repeated(&repairer.out, '\n', number - 1);
    at = join_lines(arena, first, end, at);
    do {
        const char *next;
        if (is_blank(*at)) {
            number += *at == '\n';
            text_add_char(&repairer.out, *at++);
        } else if (*at == '"') {
            at = copy_string(&repairer, at);
        } else if (is_expected_punctuation(&repairer, *at)) {
            copy_punctuation(&repairer, *at++);
        } else if ((next = copy_build_log(arena, &repairer, at))) {
            for (; at < next; at++) {
                number += *at == '\n';
                text_add(&repairer.out, *at == '\n' ? "\n" : "");
            }
        } else if ((next = copy_bare_word(arena, &repairer, at))) {
            at = next;
        } else if (is_digit(*at) && repairer.property_depth && repairer.last != '"') {
            /* A message split this number, and its second half would be read as the whole. */
            at = NULL;
        } else {
            next = str_find_or_end(at, '\n');
            *VECTOR_PUSH(arena, *dump->not_understood) =
                (Line){.text = arena_substring(arena, at, (size_t)(next - at)), .number = number};
            at = next;
        }
    } while (at && *at && repairer.depth > 0 && repairer.depth <= MAX_NESTING);

    *was_cut = repairer.depth > 0 && repairer.depth <= MAX_NESTING;
    if (*was_cut)
        text_truncate(&repairer.out, repairer.closable_length);
    while (*was_cut && repairer.closable_depth)
        text_add_char(&repairer.out, repairer.closers[--repairer.closable_depth]);
    return text_finish(&repairer.out, arena);
}

/* Reading the repaired document */

/* Reads the "raw" number of an object, which is the one member that clinfo never misprints. */
static bool raw_number(const Node *object, uint64_t *number)
{
    const Node *raw = node_get(object, "raw");
    return node_to_uint(raw ? raw : node_get(object, " raw "), number);
}

static bool read_queue_family(Arena *arena, const Node *family, Value *draft)
{
    const Node *properties = node_get(family, "proprerties");
    Item item = {.name = family->key};
    if (!node_to_uint(node_get(family, "count"), &item.number) ||
        !raw_number(properties ? properties : node_get(family, "properties"),
                    &item.queue_properties))
        return false;
    /* clinfo may repeat a family's properties in place of its capabilities. */
    if (!raw_number(node_get(family, "capabilities"), &item.queue_capabilities) ||
        item.queue_capabilities == item.queue_properties)
        item.queue_capabilities = QUEUE_CAPABILITIES_UNKNOWN;
    *VECTOR_PUSH(arena, *draft) = item;
    return true;
}

static bool read_object(Arena *arena, const Property *property, const Node *object, Value *draft)
{
    if (property->type == TYPE_FLAGS || property->type == TYPE_NUMBER ||
        property->type == TYPE_VERSION)
        return raw_number(object, &draft->number) &&
               (property->type != TYPE_VERSION || draft->number <= UINT32_MAX);
    if (property->type != TYPE_VERSIONED_NAMES && property->type != TYPE_QUEUE_FAMILIES)
        return false;
    FOR_EACH_CHILD (member, object) {
        uint64_t version;
        if (property->type == TYPE_VERSIONED_NAMES && raw_number(member, &version) &&
            version <= UINT32_MAX)
            value_add_item(arena, draft, member->key, version);
        else if (property->type != TYPE_QUEUE_FAMILIES || !read_queue_family(arena, member, draft))
            return false;
    }
    return true;
}

static bool read_value(Arena *arena, const Property *property, const Node *node,
                       const Value **value)
{
    Value draft = {0};
    if (node->kind == NODE_MAP) {
        *value = read_object(arena, property, node, &draft) ? value_finish(arena, property, draft)
                                                            : NULL;
        return *value != NULL;
    }
    if (node->kind != NODE_LIST)
        return node->kind != NODE_NULL && parse_value(arena, property, node->text, value);
    Text joined = {0};
    FOR_EACH_CHILD (element, node)
        text_printf(&joined, "%s%s", joined.length ? ", " : "", str_or(element->text, "?"));
    return parse_value(arena, property, text_finish(&joined, arena), value);
}

static void read_answers(Dump *dump, const Node *object, bool of_platform, Answers *answers)
{
    FOR_EACH_CHILD (member, node_is(object, NODE_MAP) ? object : NULL) {
        const Property *property = property_by_opencl_name(member->key);
        const Value *value = NULL;
        if (str_equal(member->key, BUILD_LOG_NAME))
            continue;
        if (property && (property->scope == SCOPE_PLATFORM) == of_platform &&
            read_value(dump->arena, property, member, &value))
            answers->of[property_id(property)] = value;
        else
            *VECTOR_PUSH(dump->arena, *dump->not_understood) =
                (Line){.text = member->key, .number = member->place.line};
    }
}

/* clinfo repeats one key in these lists, and jq keeps only its last value, which would read as a
 * loss. */
static void drop_collapsed_lists(Answers *answers)
{
    const Value *languages = answers_value(answers, DEVICE_opencl_c_all_versions);
    const Value *versioned = answers_value(answers, DEVICE_ils_with_version),
                *plain = answers_value(answers, DEVICE_il_version);
    /* Every driver with this query must list OpenCL C 1.0 and at least one more. */
    if (languages && languages->count == 1)
        answers->of[DEVICE_opencl_c_all_versions] = NULL;
    if (versioned && versioned->count && (!plain || versioned->count < plain->count))
        answers->of[DEVICE_ils_with_version] = NULL;
}

static bool read_device(Dump *dump, Platform *platform, const Node *object)
{
    Device *device = dump_add_device(dump, platform);
    if (!device)
        return false;
    read_answers(dump, object, false, &device->answers);
    drop_collapsed_lists(&device->answers);
    const char *printed = node_string(node_get(object, KERNEL_SYMBOL));
    if (printed)
        probe_record_printed(dump->arena, &device->answers, printed,
                             node_string(node_get(object, BUILD_LOG_NAME)));
    return true;
}

/* clinfo's JSON has no counts, so only missing properties show that an option left things out. */
static bool is_described(const Platform *platform)
{
    const Value *const *of = platform->answers.of;
    return of[PLATFORM_name] && of[PLATFORM_vendor] && of[PLATFORM_version] &&
           of[PLATFORM_profile] && of[PLATFORM_extensions];
}

static bool read_platform(Dump *dump, const Node *properties, const Node *devices)
{
    Platform *platform = dump_add_platform(dump);
    if (!platform)
        return false;
    read_answers(dump, properties, true, &platform->answers);
    const Node *online = node_get(devices, "online");
    if (!shape_expect(online, NODE_LIST, dump->error))
        return false;
    if (!online)
        dump_mark_incomplete(dump, "the dump does not list the devices of %s",
                             platform_name(platform));
    else if (!is_described(platform))
        dump_mark_incomplete(dump, "the dump does not describe every platform" PARTIAL_RUN);
    FOR_EACH_CHILD (object, online) {
        if (!object->first)
            dump_mark_incomplete(dump, "the dump does not describe every device" PARTIAL_RUN);
        else if (!read_device(dump, platform, object))
            return false;
    }
    return true;
}

static void read_loader(Dump *dump, const Node *object)
{
    FOR_EACH_CHILD (member, node_is(object, NODE_MAP) ? object : NULL) {
        const Fact *fact = loader_fact_by_opencl_name(member->key);
        if (fact)
            dump_add_loader_fact(dump, fact, node_string(member));
    }
}

bool dump_read_json(Dump *dump)
{
    bool was_cut;
    const Node *root =
        json_read(dump->arena, repair_json(dump, &was_cut), KEYS_MAY_REPEAT, dump->error);
    const Node *platforms = node_get(root, "platforms"), *devices = node_get(root, "devices");
    if (!root || !shape_expect(platforms, NODE_LIST, dump->error) ||
        !shape_expect(devices, NODE_LIST, dump->error))
        return false;
    dump->report->source = SOURCE_CLINFO_JSON;
    if (was_cut)
        dump_mark_incomplete(dump, "the JSON is cut off, or has a message inside a value");
    else if (!platforms)
        dump_mark_incomplete(dump, "the dump lacks its list of platforms");
    /* The lists are parallel: the devices at an index belong to the platform at that index. */
    for (const Node *platform = node_first(platforms), *group = node_first(devices);
         platform || group;) {
        if (!read_platform(dump, platform, group))
            return false;
        platform = platform ? platform->next : NULL;
        group = group ? group->next : NULL;
    }
    read_loader(dump, node_get(root, "icd_loader"));
    uint32_t last_line = 0;
    FOR_EACH (const Line, line, dump->lines)
        last_line = strstr(line->text, "\"CL_") ? line->number : last_line;
    return dump_finish(dump, last_line);
}
