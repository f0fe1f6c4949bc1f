/* Reads what `clinfo --json` printed. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "model/device.h"

typedef struct {
    const char *json; /* NULL if the lines hold no start of such a document */
    bool was_cut;

} MendedJson;

enum { WIDEST_WRAP = 500 };

typedef struct {
    Text out;
    char closers[MAX_NESTING + 1];
    size_t depth;
    size_t property_depth;          /* of the key whose value is being copied, or 0 */
    size_t safe_length, safe_depth; /* where the document could be closed */
    char last;                      /* the last punctuation, or '"' after a value */
    bool may_be_wrapped;            /* or else a newline in a string ends a message */
} Mender;

const char *json_dump_start(const char *line, const char *next)
{
    static const char *const first_keys[] = {"\"platforms\"", "\"devices\"", "\"icd_loader\""};
    const char *brace = strchr(line, '{');
    if (!brace)
        return NULL;
    const char *key = str_skip_blanks(brace + 1);
    key = *key ? key : str_skip_blanks(next);
    for (size_t i = 0; i < COUNT_OF(first_keys); i++)
        if (str_starts(key, first_keys[i]))
            return brace;
    return NULL;
}

/* The document is one long line, so a terminal leaves nearly every line at the same length. */
static uint32_t hard_wrap_length(const Line *first, const Line *end)
{
    size_t equal = 0;
    for (const Line *line = first; line < end && line->length == first->length; line++)
        equal++;
    return equal >= 2 && first->length >= 40 ? first->length : 0;
}

static const char *join_lines(Arena *arena, const Line *first, const Line *end, const char *start)
{
    uint32_t wrap = hard_wrap_length(first, end);
    Text joined = {0};
    for (const Line *line = first; line < end; line++) {
        text_add(&joined, line == first ? start : line->text);
        if (!wrap || line->length != wrap)
            text_add_char(&joined, '\n');
    }
    return text_finish(&joined, arena);
}

static void mark_safe(Mender *mender)
{
    if (mender->depth <= mender->property_depth)
        mender->property_depth = 0;
    if (!mender->property_depth) {
        mender->safe_length = mender->out.length;
        mender->safe_depth = mender->depth;
    }
}

/* A break between words stands for a space. The list of built-in kernels is one long word. */
static bool break_took_a_space(const char *newline)
{
    for (const char *at = newline - 1; !is_blank(*at) && *at != '"'; at--)
        if (*at == ';')
            return false;
    return newline[-1] != ' ';
}

/* Returns NULL if the text ends first, or if a message was written into the string. */
static const char *copy_string(Mender *mender, const char *at)
{
    if (!mender->property_depth && str_starts(at, "\"CL_"))
        mender->property_depth = mender->depth;
    text_add_char(&mender->out, *at++);
    for (; *at != '"'; at++) {
        if (!*at || (*at == '\\' && !at[1]) || (*at == '\n' && !mender->may_be_wrapped))
            return NULL;
        if (*at == '\n') {
            text_add(&mender->out, break_took_a_space(at) ? " " : "");
            at = str_skip_blanks(at) - 1;
        } else if ((uint8_t)*at < ' ') {
            text_printf(&mender->out, "\\u%04x", (uint8_t)*at);
        } else {
            size_t length = *at == '\\' ? 2 : 1;
            text_add_bytes(&mender->out, at, length);
            at += length - 1;
        }
    }
    text_add_char(&mender->out, '"');
    mender->last = '"';
    return at + 1;
}

static void copy_punctuation(Mender *mender, char mark)
{
    /* With -d, clinfo still prints the comma after what it left out. */
    if (mark == ',' && mender->last == '[')
        return;
    bool ends_value = mark == ',' || mark == '}' || mark == ']';
    if (ends_value && mender->last == ':')
        text_add(&mender->out, "null");
    if (mark == ',')
        mark_safe(mender);
    text_add_char(&mender->out, mark);
    if (mark == '{' || mark == '[')
        mender->closers[mender->depth++] = mark == '{' ? '}' : ']';
    else if (ends_value && mark != ',')
        mender->depth--;
    if (mark != ',' && mark != ':')
        mark_safe(mender);
    mender->last = mark;
}

/* A number, a literal or a pointer, where a value is due. Returns NULL for anything else. */
static const char *copy_bare_word(Arena *arena, Mender *mender, const char *at)
{
    size_t length = strcspn(at, BLANKS ",]}=");
    const char *word = arena_substring(arena, at, length);
    uint64_t ignored;
    bool is_due =
        mender->last == ':' || (mender->closers[mender->depth - 1] == ']' && mender->last != '"');
    bool is_json = is_json_number(word) || str_equal(word, "true") || str_equal(word, "false") ||
                   str_equal(word, "null");
    if (!is_due || (!is_json && !str_to_uint(word, &ignored) && !str_equal(word, "(nil)")))
        return NULL;
    text_printf(&mender->out, is_json ? "%s" : "\"%s\"", word);
    mender->last = '"';
    return at + length;
}

/* The log becomes a member of its device. Returns NULL if none starts here. */
static const char *copy_build_log(Arena *arena, Mender *mender, const char *at)
{
    Node log = {.kind = NODE_STRING};
    const char *end = build_log_scan_json(arena, at, &log.text);
    if (!end)
        return NULL;
    if (!strchr(",{", mender->last))
        copy_punctuation(mender, ',');
    text_add(&mender->out, "\"" BUILD_LOG_NAME "\":");
    json_write_inline(&mender->out, &log);
    mender->last = '"';
    copy_punctuation(mender, ',');
    return end;
}

static bool is_expected_punctuation(const Mender *mender, char mark)
{
    if (mark == '{' || mark == '[')
        return mender->depth == 0 || strchr(":,[", mender->last);
    return mark == ',' || mark == ':' || mark == mender->closers[mender->depth - 1];
}

static MendedJson json_mend(Arena *arena, const Lines *lines, Lines *chatter)
{
    const Line *first = lines->items, *end = first + lines->count;
    const char *at = NULL;
    while (first < end &&
           !(at = json_dump_start(first->text, first + 1 < end ? first[1].text : "")))
        first++;
    if (!at)
        return (MendedJson){0};

    /* Two lines do not show whether a break between them took a space. */
    Mender mender = {.may_be_wrapped = first->length <= WIDEST_WRAP && end - first > 2};
    uint32_t number = first->number;
    text_add_repeated(&mender.out, '\n', number - 1);
    at = join_lines(arena, first, end, at);
    do {
        const char *next;
        if (is_blank(*at)) {
            number += *at == '\n';
            text_add_char(&mender.out, *at++);
        } else if (*at == '"') {
            at = copy_string(&mender, at);
        } else if (is_expected_punctuation(&mender, *at)) {
            copy_punctuation(&mender, *at++);
        } else if ((next = copy_build_log(arena, &mender, at))) {
            for (; at < next; at++) {
                number += *at == '\n';
                text_add(&mender.out, *at == '\n' ? "\n" : "");
            }
        } else if ((next = copy_bare_word(arena, &mender, at))) {
            at = next;
        } else if (is_digit(*at) && mender.property_depth && mender.last != '"') {
            /* A message split this number, and its other half would pass for the whole. */
            at = NULL;
        } else {
            next = str_find_or_end(at, '\n');
            *VECTOR_PUSH(arena, *chatter) =
                (Line){.text = arena_substring(arena, at, (size_t)(next - at)), .number = number};
            at = next;
        }
    } while (at && *at && mender.depth > 0 && mender.depth <= MAX_NESTING);

    bool was_cut = mender.depth > 0 && mender.depth <= MAX_NESTING;
    if (was_cut)
        text_truncate(&mender.out, mender.safe_length);
    while (was_cut && mender.safe_depth)
        text_add_char(&mender.out, mender.closers[--mender.safe_depth]);
    return (MendedJson){text_finish(&mender.out, arena), was_cut};
}

/* The number is the one thing in such an object that clinfo never garbles. */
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
    /* See queue_families.h. */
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

/* Lists of versions repeat one key. jq keeps only the last, which would read as a loss. */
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

/* No count in the JSON shows that an option left something out, but the platform's object does. */
static bool is_described(const Platform *platform)
{
    static const PropertyId always_printed[] = {PLATFORM_name, PLATFORM_vendor, PLATFORM_version,
                                                PLATFORM_profile, PLATFORM_extensions};
    for (size_t i = 0; i < COUNT_OF(always_printed); i++)
        if (!platform->answers.of[always_printed[i]])
            return false;
    return true;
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

bool dump_read_json(Dump *dump, const Lines *lines)
{
    MendedJson mended = json_mend(dump->arena, lines, dump->not_understood);
    const Node *root = json_read(dump->arena, mended.json, KEYS_MAY_REPEAT, dump->error);
    const Node *platforms = node_get(root, "platforms"), *devices = node_get(root, "devices");
    if (!root || !shape_expect(platforms, NODE_LIST, dump->error) ||
        !shape_expect(devices, NODE_LIST, dump->error))
        return false;
    dump->report->source = SOURCE_CLINFO_JSON;
    if (mended.was_cut)
        dump_mark_incomplete(dump, "the JSON is cut off, or has a message inside a value");
    else if (!platforms)
        dump_mark_incomplete(dump, "the dump lacks its list of platforms");
    /* The two lists run side by side. */
    for (const Node *platform = node_first(platforms), *group = node_first(devices);
         platform || group;) {
        if (!read_platform(dump, platform, group))
            return false;
        platform = platform ? platform->next : NULL;
        group = group ? group->next : NULL;
    }
    read_loader(dump, node_get(root, "icd_loader"));
    if (!dump_finish(dump))
        return false;
    uint32_t last_line = 0;
    FOR_EACH (const Line, line, *lines)
        last_line = strstr(line->text, "\"CL_") ? line->number : last_line;
    dump_note_crash(dump, lines, last_line);
    return true;
}
