/* Reads a dump in one of the dialects that put one property on a line. */
#include <string.h>

#include "base/str.h"
#include "input/clinfo/internal.h"
#include "model/device.h"

typedef enum { UNDERSTOOD, NOT_UNDERSTOOD, FAILED } Outcome;

typedef struct {
    Dump *dump;
    Arena *arena;
    const Dialect *dialect;
    Owner owner;
    const char *tag;         /* of the current device, in the raw dialect */
    bool device_has_heading; /* the current device began with the label that opens a device */
    size_t name_indent;      /* of the latest device name */
    bool in_trailer, in_offline_devices;
    const Property *checklist; /* the flags whose lines of Yes and No are being read, or NULL */
    uint64_t checked;          /* the flags that those lines have named so far */
    const Value **last_set;    /* the answer that the latest line gave */
    const Value *placeholder;  /* stands in for damaged values, so that repeats are still noticed */
} Reader;

static Outcome understood_if(bool condition)
{
    return condition ? UNDERSTOOD : NOT_UNDERSTOOD;
}

/* A label may come twice, but must then have the same value. */
static Outcome store(Reader *reader, Answers *answers, PropertyId id, const Value *value)
{
    if (answers->of[id])
        return understood_if(value && value->hash == answers->of[id]->hash);
    answers->of[id] = value;
    reader->last_set = &answers->of[id];
    return UNDERSTOOD;
}

static Outcome store_number(Reader *reader, Answers *answers, PropertyId id, uint64_t number)
{
    return store(reader, answers, id,
                 value_finish(reader->arena, &property_table[id], (Value){.number = number}));
}

/* Whether a tag such as "NV/1" names a later device of the same platform. Two platforms may share
 * the suffix "NV", so the device's number must rise too. */
static bool is_later_in_platform(const char *tag, const char *previous)
{
    size_t suffix = strcspn(tag, "/") + 1;
    uint64_t number, previous_number;
    if (strncmp(tag, previous, suffix) != 0)
        return false;
    return !tag[suffix - 1] || !str_to_uint(tag + suffix, &number) ||
           !str_to_uint(previous + suffix, &previous_number) || number > previous_number;
}

/* The device that a line is about, which may be a new one. */
static Answers *device_for(Reader *reader, const Field *field)
{
    Owner *owner = &reader->owner;
    Answers *current = owner_device(owner);
    bool tag_changed = field->tag && reader->tag && !str_equal(field->tag, reader->tag);
    /* If a filter removed the label that opens a device, a repeated property opens one. */
    bool repeats = current && !reader->device_has_heading && field->label.form != FORM_ELEMENT &&
                   current->of[field->label.ids[0]];
    if (current && !field->label.opens_device && !tag_changed && !repeats)
        return current;
    if (current && field->tag && reader->tag && !is_later_in_platform(field->tag, reader->tag) &&
        !owner_begin_devices(owner))
        return NULL;
    reader->tag = field->tag;
    reader->device_has_heading = field->label.opens_device;
    return owner_new_device(owner);
}

static Answers *owner_of(Reader *reader, const Field *field)
{
    PropertyId id = field->label.ids[0];
    return property_table[id].scope == SCOPE_PLATFORM ? owner_platform_for(&reader->owner, id)
                                                      : device_for(reader, field);
}

/* Values */

static Outcome read_damaged_value(Reader *reader, const LogicalLine *logical)
{
    dump_mark_incomplete(reader->dump, "the value in line %u is cut, or has a message in it",
                         logical->line->number);
    Answers *answers = owner_of(reader, &logical->field);
    if (!answers)
        return FAILED;
    store(reader, answers, logical->field.label.ids[0], reader->placeholder);
    return UNDERSTOOD;
}

static void remove_placeholders(const Reader *reader)
{
    FOR_EACH (Platform, platform, reader->dump->report->platforms) {
        for (size_t id = 0; id < PROPERTY_COUNT; id++) {
            if (platform->answers.of[id] == reader->placeholder)
                platform->answers.of[id] = NULL;
            FOR_EACH (Device, device, platform->devices)
                if (device->answers.of[id] == reader->placeholder)
                    device->answers.of[id] = NULL;
        }
    }
}

static Outcome read_value(Reader *reader, const Field *field)
{
    PropertyId id = field->label.ids[0];
    const Value *value;
    if (!parse_value(reader->arena, &property_table[id], field->value, &value))
        return NOT_UNDERSTOOD;
    Answers *answers = owner_of(reader, field);
    return answers ? store(reader, answers, id, value) : FAILED;
}

/* The value of this property also shows whether clinfo's test kernel was built. */
static Outcome read_kernel_value(Reader *reader, const LogicalLine *logical)
{
    const Field *field = &logical->field;
    Outcome outcome = read_value(reader, field);
    Answers *device = owner_device(&reader->owner);
    if (outcome == FAILED || !device)
        return outcome;
    if (probe_record_printed(reader->arena, device, field->value, logical->line->build_log))
        return UNDERSTOOD;
    if (outcome == NOT_UNDERSTOOD)
        dump_mark_incomplete(reader->dump, "line %u does not say whether clinfo's kernel was built",
                             logical->line->number);
    return outcome;
}

static Outcome read_numbers(Reader *reader, Answers *answers, const Field *field)
{
    Value numbers = {0};
    if (!parse_numbers(reader->arena, field->value, &numbers) ||
        numbers.count != field->label.id_count)
        return NOT_UNDERSTOOD;
    for (size_t i = 0; i < numbers.count; i++)
        store_number(reader, answers, field->label.ids[i], numbers.items[i].number);
    return UNDERSTOOD;
}

static Outcome read_element(Reader *reader, Answers *answers, const Field *field)
{
    PropertyId id = field->label.ids[0];
    Value list = answers->of[id] ? *answers->of[id] : (Value){0};
    uint64_t number;
    if (!str_to_uint(field->value, &number) || list.count >= MAX_LABEL_IDS)
        return NOT_UNDERSTOOD;
    value_add_item(reader->arena, &list, NULL, number);
    answers->of[id] = value_finish(reader->arena, &property_table[id], list);
    return UNDERSTOOD;
}

static Outcome read_bit_positions(Reader *reader, Answers *answers, const Field *field)
{
    Value positions = {0};
    uint64_t bits = 0;
    if (!parse_numbers(reader->arena, field->value, &positions))
        return NOT_UNDERSTOOD;
    FOR_EACH_ITEM (position, &positions) {
        if (position->number >= 64)
            return NOT_UNDERSTOOD;
        bits |= UINT64_C(1) << position->number;
    }
    return store_number(reader, answers, field->label.ids[0], bits);
}

static Outcome read_addressing(Reader *reader, Answers *answers, const char *text)
{
    uint64_t bits;
    if (!scan_digits(&text, 10, &bits) || !scan_literal(&text, ",") || !str_ends(text, "-Endian"))
        return NOT_UNDERSTOOD;
    store_number(reader, answers, DEVICE_address_bits, bits);
    return store_number(reader, answers, DEVICE_endian_little, str_ends(text, "Little-Endian"));
}

/* clinfo splits NVIDIA's slot into a device and a function. Only newer releases print a domain. */
static Outcome read_nv_topology(Reader *reader, Answers *answers, const char *text)
{
    PciAddress address;
    if (!scan_literal(&text, "PCI-E,") || !pci_parse(str_skip_blanks(text), &address))
        return NOT_UNDERSTOOD;
    if (strchr(text, ':') != strrchr(text, ':'))
        store_number(reader, answers, DEVICE_pci_domain_id_nv, address.domain);
    store_number(reader, answers, DEVICE_pci_bus_id_nv, address.bus);
    return store_number(reader, answers, DEVICE_pci_slot_id_nv,
                        (uint64_t)address.device << 3 | address.function);
}

/* The flags that a checklist can cover. Those that it has no line for stay unknown. */
static uint64_t checklist_bits(const Property *property)
{
    if (property->vocabulary == &queue_properties)
        return 0x3; /* out-of-order execution and profiling */

    uint64_t bits = 0;
    for (size_t i = 0; i < property->vocabulary->count; i++)
        bits |= property->vocabulary->terms[i].value;
    return bits;
}

static Outcome read_check(Reader *reader, const Field *field)
{
    const Property *property = reader->checklist;
    Answers *answers = owner_device(&reader->owner);
    uint64_t bit;
    if (!property || !answers || !flag_word_value(property->vocabulary, field->label.text, &bit))
        return NOT_UNDERSTOOD;
    if (property->vocabulary == &fp_atomic_capabilities && (reader->checked & bit))
        bit <<= LOCAL_FP_ATOMICS_SHIFT;
    if (reader->checked & bit)
        return NOT_UNDERSTOOD;
    const Value **slot = &answers->of[property_id(property)];
    uint64_t earlier = reader->checked ? (*slot)->number : 0;
    reader->checked |= bit;
    *slot = value_finish(reader->arena, property,
                         (Value){.number = earlier | (*field->value == 'Y' ? bit : 0),
                                 .unknown_bits = checklist_bits(property) & ~reader->checked});
    return UNDERSTOOD;
}

/* Reads the forms in which a line is not simply the value of one property. */
static Outcome read_compound(Reader *reader, const Field *field)
{
    const Label *label = &field->label;
    Answers *answers = device_for(reader, field);
    if (!answers)
        return FAILED;
    if (label->form == FORM_ELEMENT)
        return read_element(reader, answers, field);
    if (label->form == FORM_ADDRESSING)
        return read_addressing(reader, answers, field->value);
    if (label->form == FORM_NV_TOPOLOGY)
        return read_nv_topology(reader, answers, field->value);

    const Value *error = parse_query_error(reader->arena, field->value);
    if (error && label->form != FORM_NUMBERS)
        return store(reader, answers, label->ids[0], error);
    if (error) {
        for (size_t i = 0; i < label->id_count; i++)
            store(reader, answers, label->ids[i], error);
        return UNDERSTOOD;
    }
    if (label->form == FORM_NUMBERS)
        return read_numbers(reader, answers, field);
    if (label->form == FORM_BIT_POSITIONS)
        return read_bit_positions(reader, answers, field);
    reader->checklist = &property_table[label->ids[0]];
    reader->checked = 0;
    return UNDERSTOOD;
}

static Outcome read_count(Reader *reader, const Field *field)
{
    Owner *owner = &reader->owner;
    uint64_t count;
    if (!str_to_uint(field->value, &count) || count == UINT64_MAX)
        return NOT_UNDERSTOOD;
    if (field->label.form == FORM_PLATFORM_COUNT) {
        owner->has_platform_count = true;
        owner->platform_count = count;
        return UNDERSTOOD;
    }
    if (!owner_begin_devices(owner))
        return FAILED;
    owner->device_counts[owner->platform] = count + 1;
    return UNDERSTOOD;
}

/* Lines */

/* Notes when the trailer or the offline devices begin, whose lines are skipped. The trailer repeats
 * names with a deeper indent, which shows even if a filter removed its heading. */
static void track_section(Reader *reader, const LogicalLine *logical)
{
    enum { MIN_TRAILER_INDENT = 4 };
    const Label *label = &logical->field.label;
    bool is_device_name = label_is(label, DEVICE_name),
         is_platform_name = label_is(label, PLATFORM_name);
    size_t indent = strspn(logical->line->text, BLANKS);
    bool all_listed = reader->owner.platforms_listed >= reader->owner.platform_count;
    bool is_repeated_name = (is_device_name || is_platform_name) && all_listed &&
                            reader->dialect == &text_dialect && indent >= MIN_TRAILER_INDENT &&
                            indent > reader->name_indent;
    reader->in_trailer |= label->form == FORM_TRAILER || is_repeated_name;
    if (is_device_name)
        reader->name_indent = indent;
    if (label->form == FORM_OFFLINE_DEVICES || is_platform_name)
        reader->in_offline_devices = !is_platform_name;
}

/* Whether the lines so far are the start of clinfo's whole output, and not a selection by grep. */
static bool is_unfiltered(const Reader *reader)
{
    const Report *report = reader->dump->report;
    if (!reader->owner.has_platform_count || !report->platforms.count)
        return reader->owner.has_platform_count;
    const Answers *first = &report->platforms.items[0].answers;
    return !reader->owner.in_devices || (first->of[PLATFORM_vendor] && first->of[PLATFORM_profile]);
}

/* Whether clinfo's whole output can end with this line. A device ends with its extensions, unless
 * it has OpenCL 3.0 and so lists them again with versions. In the text dialect, an empty line
 * follows them. */
static bool may_end_dump(const Reader *reader, const LogicalLine *logical)
{
    const Answers *device = owner_device(&reader->owner);
    if (!device || device->of[DEVICE_numeric_version])
        return false;
    if (reader->dialect == &amd_dialect && device->of[DEVICE_extensions])
        return true;
    return label_is(&logical->field.label, DEVICE_extensions) &&
           (reader->dialect != &text_dialect || logical->precedes_blank);
}

/* A newline after the last value does not prove that the value is whole, since editors and code
 * fences add one after a cut. It is trusted only where clinfo may have stopped, as it does after a
 * build log, or in a filtered dump, which may end with any line. */
static bool may_be_cut(const Reader *reader, const LogicalLine *logical)
{
    if (logical->end != END_UNCERTAIN)
        return logical->end == END_CUT;
    return !logical->line->build_log && !may_end_dump(reader, logical) && is_unfiltered(reader);
}

/* Labels may rightly stand in a build log, and in the lines of a queue family. */
static bool has_lost_newline(const Reader *reader, const LogicalLine *logical)
{
    const Property *property = label_property(&logical->field.label);
    return !logical->line->build_log && !(property && property->type == TYPE_QUEUE_FAMILIES) &&
           value_contains_label(reader->dialect, logical->field.value);
}

static Outcome read_line(Reader *reader, const LogicalLine *logical)
{
    const Field *field = &logical->field;
    Form form = field->label.form;
    if (!logical->has_label)
        return understood_if(reader->in_trailer || reader->in_offline_devices);
    track_section(reader, logical);
    if (form != FORM_FAILED_CALL)
        reader->last_set = NULL;
    bool is_cut = may_be_cut(reader, logical);
    if (form == FORM_LOADER && !is_cut)
        dump_add_loader_fact(reader->dump, field->label.loader_fact, field->value);
    if (form == FORM_LOADER || form == FORM_IGNORED || reader->in_trailer ||
        reader->in_offline_devices)
        return UNDERSTOOD;
    if (form == FORM_FAILED_CALL)
        return understood_if(owner_record_failure(&reader->owner, field->call));

    if (has_lost_newline(reader, logical)) {
        error_set(reader->dump->error, (Place){0},
                  "the dump is damaged: two of its lines have become one here; save clinfo's "
                  "output to a file, and use that");
        return FAILED;
    }
    if (is_cut) {
        dump_mark_incomplete(reader->dump, "the dump may be cut inside the value in line %u%s",
                             logical->line->number,
                             logical->line->lacks_newline ? ", since no newline ends it" : "");
        return UNDERSTOOD;
    }
    if (form == FORM_VALUE && logical->is_damaged)
        return read_damaged_value(reader, logical);

    if (form == FORM_CHECK)
        return read_check(reader, field);
    reader->checklist = NULL;
    if (form == FORM_PLATFORM_COUNT || form == FORM_DEVICE_COUNT)
        return read_count(reader, field);
    if (label_is(&field->label, DEEP_kernel_preferred_work_group_size_multiple))
        return read_kernel_value(reader, logical);
    return form == FORM_VALUE ? read_value(reader, field) : read_compound(reader, field);
}

/* A dump begins with its count of platforms or, if it has none, with its first label. */
static void skip_preamble(LogicalLines *lines)
{
    size_t first = lines->count;
    for (size_t i = 0; i < lines->count; i++) {
        if (lines->items[i].has_label && lines->items[i].field.label.form == FORM_PLATFORM_COUNT) {
            first = i;
            break;
        }
        first = lines->items[i].has_label ? MIN(first, i) : first;
    }
    lines->items += first;
    lines->count -= first;
}

/* `clinfo --prop` prints raw lines, with a tag for a device and none for a platform. It prints no
 * counts, and does not repeat a platform's name above its devices. */
static bool is_prop_output(const Dialect *dialect, const LogicalLines *lines)
{
    FOR_EACH (const LogicalLine, logical, *lines) {
        const Label *label = &logical->field.label;
        if (!logical->has_label || label->form == FORM_LOADER || label->form == FORM_FAILED_CALL)
            continue;
        const Property *property = label_property(label);
        if (!property || (property->scope == SCOPE_PLATFORM) != !logical->field.tag)
            return false;
    }
    return dialect == &raw_dialect;
}

bool dump_read_lines(Dump *dump, const Dialect *dialect)
{
    Arena *arena = dump->arena;
    dump->report->source = dialect->source;
    build_logs_attach(arena, &dump->lines);
    LogicalLines lines = unwrap_lines(arena, dialect, &dump->lines);
    skip_preamble(&lines);
    Reader reader = {.dump = dump, .arena = arena, .dialect = dialect, .name_indent = SIZE_MAX};
    reader.placeholder = value_new_error(arena, 0, "damaged");
    reader.owner = (Owner){.dump = dump,
                           .lacks_headings = is_prop_output(dialect, &lines),
                           .device_counts = ARENA_ARRAY(arena, uint64_t, MAX_PLATFORMS)};

    /* The dump ends with the last line that is understood, and the labelled ones right after it.
     * What follows is the user's prose, and is not reported as not understood. */
    size_t unknown_in_dump = 0;
    uint32_t last_line = 0;
    FOR_EACH (const LogicalLine, logical, lines) {
        Outcome outcome = read_line(&reader, logical);
        if (outcome == FAILED) {
            dump->error->place.line = logical->line->number;
            return false;
        }
        bool is_adjacent_label = logical->has_label &&
                                 logical->field.label.form != FORM_FAILED_CALL &&
                                 unknown_in_dump == dump->not_understood->count;
        if (outcome == NOT_UNDERSTOOD)
            *VECTOR_PUSH(arena, *dump->not_understood) = *logical->line;
        if (outcome == UNDERSTOOD || is_adjacent_label) {
            unknown_in_dump = dump->not_understood->count;
            last_line = logical->line->number;
        }
    }
    dump->not_understood->count = unknown_in_dump;
    if (!owner_finish(&reader.owner))
        return false;
    remove_placeholders(&reader);
    dump_drop_partial_lists(dump, reader.last_set);
    return dump_finish(dump, last_line);
}
