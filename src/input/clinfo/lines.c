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
    const char *tag;       /* of the current device, in the raw dialect */
    bool device_is_headed; /* by the label that opens a device */
    size_t name_indent;
    bool in_trailer, in_offline_devices;
    const Property *checklist;
    uint64_t checked;       /* the checklist's bits seen so far */
    const Value **last_set; /* the answer that the latest line gave */
    /* Holds the place of a damaged value, so that later lines find their owner. */
    const Value *torn;
} Reader;

static Outcome understood_if(bool condition)
{
    return condition ? UNDERSTOOD : NOT_UNDERSTOOD;
}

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

/* In "NV/1", the platform's suffix and the device's number. Two platforms may share a suffix. */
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
static Answers *device_for(Reader *reader, const Reading *reading)
{
    Owner *owner = &reader->owner;
    Answers *current = owner_device(owner);
    bool tag_changed = reading->tag && reader->tag && !str_equal(reading->tag, reader->tag);
    /* Where a filter took away the label that opens a device, a repeated property opens one. */
    bool repeats = current && !reader->device_is_headed && reading->label.form != FORM_ELEMENT &&
                   current->of[reading->label.ids[0]];
    if (current && !reading->label.opens_device && !tag_changed && !repeats)
        return current;
    if (current && reading->tag && reader->tag &&
        !is_later_in_platform(reading->tag, reader->tag) && !owner_begin_devices(owner))
        return NULL;
    reader->tag = reading->tag;
    reader->device_is_headed = reading->label.opens_device;
    return owner_new_device(owner);
}

static Answers *owner_of(Reader *reader, const Reading *reading)
{
    PropertyId id = reading->label.ids[0];
    return property_table[id].scope == SCOPE_PLATFORM ? owner_platform_for(&reader->owner, id)
                                                      : device_for(reader, reading);
}

static Outcome read_torn_value(Reader *reader, const JoinedLine *joined)
{
    dump_mark_incomplete(reader->dump, "the value in line %u is cut, or has a message in it",
                         joined->line->number);
    Answers *answers = owner_of(reader, &joined->reading);
    if (!answers)
        return FAILED;
    store(reader, answers, joined->reading.label.ids[0], reader->torn);
    return UNDERSTOOD;
}

static void forget_torn_values(const Reader *reader)
{
    FOR_EACH (Platform, platform, reader->dump->report->platforms) {
        for (size_t id = 0; id < PROPERTY_COUNT; id++) {
            if (platform->answers.of[id] == reader->torn)
                platform->answers.of[id] = NULL;
            FOR_EACH (Device, device, platform->devices)
                if (device->answers.of[id] == reader->torn)
                    device->answers.of[id] = NULL;
        }
    }
}

static Outcome read_value(Reader *reader, const Reading *reading)
{
    PropertyId id = reading->label.ids[0];
    const Value *value;
    if (!parse_value(reader->arena, &property_table[id], reading->value, &value))
        return NOT_UNDERSTOOD;
    Answers *answers = owner_of(reader, reading);
    return answers ? store(reader, answers, id, value) : FAILED;
}

static Outcome read_kernel_value(Reader *reader, const JoinedLine *joined)
{
    const Reading *reading = &joined->reading;
    Outcome outcome = read_value(reader, reading);
    Answers *device = owner_device(&reader->owner);
    if (outcome == FAILED || !device)
        return outcome;
    if (probe_record_printed(reader->arena, device, reading->value, joined->line->build_log))
        return UNDERSTOOD;
    if (outcome == NOT_UNDERSTOOD)
        dump_mark_incomplete(reader->dump, "line %u does not say whether clinfo's kernel was built",
                             joined->line->number);
    return outcome;
}

static Outcome read_numbers(Reader *reader, Answers *answers, const Reading *reading)
{
    const PropertyId *ids = reading->label.ids;
    size_t count = reading->label.id_count;
    const Value *error = parse_query_error(reader->arena, reading->value);
    Value numbers = {0};
    if (!error &&
        (!parse_numbers(reader->arena, reading->value, &numbers) || numbers.count != count))
        return NOT_UNDERSTOOD;
    for (size_t i = 0; i < count; i++)
        (void)(error ? store(reader, answers, ids[i], error)
                     : store_number(reader, answers, ids[i], numbers.items[i].number));
    return UNDERSTOOD;
}

static Outcome read_element(Reader *reader, Answers *answers, const Reading *reading)
{
    PropertyId id = reading->label.ids[0];
    Value list = answers->of[id] ? *answers->of[id] : (Value){0};
    uint64_t number;
    if (!str_to_uint(reading->value, &number) || list.count >= MAX_LABEL_IDS)
        return NOT_UNDERSTOOD;
    value_add_item(reader->arena, &list, NULL, number);
    answers->of[id] = value_finish(reader->arena, &property_table[id], list);
    return UNDERSTOOD;
}

static Outcome read_bit_positions(Reader *reader, Answers *answers, const Reading *reading)
{
    const Value *error = parse_query_error(reader->arena, reading->value);
    Value positions = {0};
    uint64_t bits = 0;
    if (error)
        return store(reader, answers, reading->label.ids[0], error);
    if (!parse_numbers(reader->arena, reading->value, &positions))
        return NOT_UNDERSTOOD;
    FOR_EACH_ITEM (position, &positions) {
        if (position->number >= 64)
            return NOT_UNDERSTOOD;
        bits |= UINT64_C(1) << position->number;
    }
    return store_number(reader, answers, reading->label.ids[0], bits);
}

static Outcome read_addressing(Reader *reader, Answers *answers, const char *text)
{
    uint64_t bits;
    if (!scan_digits(&text, 10, &bits) || !scan_literal(&text, ",") || !str_ends(text, "-Endian"))
        return NOT_UNDERSTOOD;
    store_number(reader, answers, DEVICE_address_bits, bits);
    return store_number(reader, answers, DEVICE_endian_little, str_ends(text, "Little-Endian"));
}

/* clinfo splits the slot number into a device and a function. Only newer releases ask the domain.
 */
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

static Outcome open_checklist(Reader *reader, Answers *answers, const Reading *reading)
{
    PropertyId id = reading->label.ids[0];
    const Value *error = parse_query_error(reader->arena, reading->value);
    if (error)
        return store(reader, answers, id, error);
    reader->checklist = &property_table[id];
    reader->checked = 0;
    return UNDERSTOOD;
}

/* The flags that a device may have. Those that its checklist has no line for stay unknown. */
static uint64_t checklist_bits(const Property *property)
{
    if (property->vocabulary == &queue_properties)
        return 0x3;

    uint64_t bits = 0;
    for (size_t i = 0; i < property->vocabulary->count; i++)
        bits |= property->vocabulary->terms[i].value;
    return bits;
}

static Outcome read_check(Reader *reader, const Reading *reading)
{
    const Property *property = reader->checklist;
    Answers *answers = owner_device(&reader->owner);
    uint64_t bit;
    if (!property || !answers || !flag_word_value(property->vocabulary, reading->label.text, &bit))
        return NOT_UNDERSTOOD;
    if (property->vocabulary == &fp_atomic_capabilities && (reader->checked & bit))
        bit <<= LOCAL_FP_ATOMICS_SHIFT;
    if (reader->checked & bit)
        return NOT_UNDERSTOOD;
    const Value **slot = &answers->of[property_id(property)];
    uint64_t earlier = reader->checked ? (*slot)->number : 0;
    reader->checked |= bit;
    *slot = value_finish(reader->arena, property,
                         (Value){.number = earlier | (*reading->value == 'Y' ? bit : 0),
                                 .unknown_bits = checklist_bits(property) & ~reader->checked});
    return UNDERSTOOD;
}

static Outcome read_compound(Reader *reader, const Reading *reading)
{
    Answers *answers = device_for(reader, reading);
    if (!answers)
        return FAILED;
    switch (reading->label.form) {
    case FORM_NUMBERS:
        return read_numbers(reader, answers, reading);
    case FORM_ELEMENT:
        return read_element(reader, answers, reading);
    case FORM_BIT_POSITIONS:
        return read_bit_positions(reader, answers, reading);
    case FORM_ADDRESSING:
        return read_addressing(reader, answers, reading->value);
    case FORM_NV_TOPOLOGY:
        return read_nv_topology(reader, answers, reading->value);
    default:
        return open_checklist(reader, answers, reading);
    }
}

static Outcome read_count(Reader *reader, const Reading *reading)
{
    Owner *owner = &reader->owner;
    uint64_t count;
    if (!str_to_uint(reading->value, &count) || count == UINT64_MAX)
        return NOT_UNDERSTOOD;
    if (reading->label.form == FORM_PLATFORM_COUNT) {
        owner->has_platform_count = true;
        owner->platform_count = count;
        return UNDERSTOOD;
    }
    if (!owner_begin_devices(owner))
        return FAILED;
    owner->device_counts[owner->platform] = count + 1;
    return UNDERSTOOD;
}

/* The trailer repeats names one level deeper, which shows even when its heading was filtered out.
 */
static void track_section(Reader *reader, const JoinedLine *joined)
{
    const Label *label = &joined->reading.label;
    bool is_name = label->form == FORM_VALUE &&
                   (label->ids[0] == DEVICE_name || label->ids[0] == PLATFORM_name);
    size_t indent = strspn(joined->line->text, BLANKS);
    bool may_be_over = reader->owner.platforms_listed >= reader->owner.platform_count;
    bool is_deeper = is_name && may_be_over && reader->dump->report->source == SOURCE_CLINFO_TEXT &&
                     indent >= 4 && indent > reader->name_indent;
    reader->in_trailer |= label->form == FORM_TRAILER || is_deeper;
    if (is_name && label->ids[0] == DEVICE_name)
        reader->name_indent = indent;
    if (label->form == FORM_OFFLINE_DEVICES || (is_name && label->ids[0] == PLATFORM_name))
        reader->in_offline_devices = !is_name;
}

/* Whether the lines so far are the start of all that clinfo printed, and not a selection. */
static bool is_unfiltered(const Reader *reader)
{
    const Report *report = reader->dump->report;
    if (!reader->owner.has_platform_count || !report->platforms.count)
        return reader->owner.has_platform_count;
    const Answers *first = &report->platforms.items[0].answers;
    return !reader->owner.in_devices || (first->of[PLATFORM_vendor] && first->of[PLATFORM_profile]);
}

/* A device ends with its extensions, unless OpenCL 3.0 brings their twin. In clinfo's text, an
 * empty line follows them. */
static bool may_end_a_run(const Reader *reader, const JoinedLine *joined)
{
    const Label *label = &joined->reading.label;
    const Answers *device = owner_device(&reader->owner);
    if (!device || device->of[DEVICE_numeric_version])
        return false;
    if (reader->dialect == &amd_dialect && device->of[DEVICE_extensions])
        return true;
    return label->form == FORM_VALUE && label->ids[0] == DEVICE_extensions &&
           (reader->dialect != &text_dialect || joined->precedes_blank);
}

/* Editors and code fences add a newline after a cut, so the last value is trusted only where clinfo
 * or a filter may have ended. */
static bool may_be_cut(const Reader *reader, const JoinedLine *joined)
{
    if (!joined->is_open_ended || joined->may_be_cut || joined->line->build_log)
        return joined->may_be_cut;
    return !may_end_a_run(reader, joined) && is_unfiltered(reader);
}

static Outcome read_line(Reader *reader, const JoinedLine *joined)
{
    const Reading *reading = &joined->reading;
    Form form = reading->label.form;
    if (!joined->has_label)
        return understood_if(reader->in_trailer || reader->in_offline_devices);
    track_section(reader, joined);
    if (form != FORM_FAILED_CALL)
        reader->last_set = NULL;
    bool is_cut = may_be_cut(reader, joined);
    if (form == FORM_LOADER && !is_cut)
        dump_add_loader_fact(reader->dump, reading->label.loader_fact, reading->value);
    if (form == FORM_LOADER || form == FORM_IGNORED || reader->in_trailer ||
        reader->in_offline_devices)
        return UNDERSTOOD;
    if (form == FORM_FAILED_CALL)
        return understood_if(owner_take_failure(&reader->owner, reading->call));
    /* A queue family's own lines have labels, one of which a device has too. */
    bool holds_lines =
        joined->line->build_log ||
        (form == FORM_VALUE && property_table[reading->label.ids[0]].type == TYPE_QUEUE_FAMILIES);
    if (!holds_lines && value_holds_a_line(reader->dialect, reading->value)) {
        error_set(reader->dump->error, (Place){0},
                  "the dump is damaged: two of its lines have become one here; save clinfo's "
                  "output to a file, and use that");
        return FAILED;
    }
    if (is_cut) {
        dump_mark_incomplete(reader->dump, "the dump may be cut inside the value in line %u%s",
                             joined->line->number,
                             joined->line->lacks_newline ? ", since no newline ends it" : "");
        return UNDERSTOOD;
    }
    if (form == FORM_VALUE &&
        (joined->is_torn || value_is_torn(&property_table[reading->label.ids[0]], reading->value)))
        return read_torn_value(reader, joined);
    if (form == FORM_CHECK)
        return read_check(reader, reading);
    reader->checklist = NULL;
    if (form == FORM_PLATFORM_COUNT || form == FORM_DEVICE_COUNT)
        return read_count(reader, reading);
    if (form != FORM_VALUE)
        return read_compound(reader, reading);
    return reading->label.ids[0] == DEEP_kernel_preferred_work_group_size_multiple
               ? read_kernel_value(reader, joined)
               : read_value(reader, reading);
}

/* Many programs print "Max compute units: 8". AMD's puts the values in a column, and a device's
 * name after its limits. */
static bool is_telling(const Dialect *dialect, const Line *line, const Label *label, bool is_named)
{
    if (!label->is_telling || dialect != &amd_dialect || label->form == FORM_FAILED_CALL ||
        label->ids[0] == DEVICE_max_work_item_dimensions)
        return label->is_telling;
    const char *gap = str_find_or_end(line->text, ':');
    return !is_named && (str_starts(gap, ":\t") || str_starts(gap, ":  "));
}

const Dialect *dump_choose_dialect(const Lines *lines)
{
    static const Dialect *const dialects[] = {&text_dialect, &amd_dialect, &raw_dialect};
    const Dialect *best = NULL;
    size_t best_score = 0;
    Arena scratch = {0};
    for (size_t i = 0; i < COUNT_OF(dialects); i++) {
        size_t score = 0;
        bool is_clinfo = false, is_named = false;
        Reading reading;
        FOR_EACH (const Line, line, *lines) {
            if (dialects[i]->recognise(&scratch, line->text, &reading)) {
                score++;
                is_clinfo |= is_telling(dialects[i], line, &reading.label, is_named);
                is_named |= reading.label.form == FORM_VALUE && reading.label.ids[0] == DEVICE_name;
            }
            arena_reset(&scratch);
        }
        if (is_clinfo && score > best_score) {
            best = dialects[i];
            best_score = score;
        }
    }
    arena_free(&scratch);
    return best;
}

static void skip_what_precedes(JoinedLines *joined_lines)
{
    size_t first = 0;
    while (first < joined_lines->count &&
           !(joined_lines->items[first].has_label &&
             joined_lines->items[first].reading.label.form == FORM_PLATFORM_COUNT))
        first++;
    if (first == joined_lines->count)
        for (first = 0; first < joined_lines->count && !joined_lines->items[first].has_label;)
            first++;
    joined_lines->items += first;
    joined_lines->count -= first;
}

/* `clinfo --prop` prints raw lines. It tags those of devices and none of a platform's, and has no
 * counts, and no platform's name above its devices. */
static bool fits_prop_output(const Reading *reading)
{
    const Label *label = &reading->label;
    if (label->form != FORM_VALUE)
        return label->form == FORM_LOADER || label->form == FORM_FAILED_CALL;
    return (property_table[label->ids[0]].scope == SCOPE_PLATFORM) == !reading->tag;
}

static bool lacks_headings(const Dialect *dialect, const JoinedLines *joined_lines)
{
    FOR_EACH (const JoinedLine, joined, *joined_lines)
        if (joined->has_label && !fits_prop_output(&joined->reading))
            return false;
    return dialect->source == SOURCE_CLINFO_RAW;
}

bool dump_read_lines(Dump *dump, const Dialect *dialect, Lines *lines)
{
    Reader reader = {
        .dump = dump, .arena = dump->arena, .dialect = dialect, .name_indent = SIZE_MAX};
    reader.torn = value_new_error(dump->arena, 0, "torn");
    build_logs_gather(dump->arena, lines);
    JoinedLines joined_lines = unwrap_lines(dump->arena, dialect, lines);
    dump->report->source = dialect->source;
    owner_init(&reader.owner, dump);
    skip_what_precedes(&joined_lines);
    reader.owner.lacks_headings = lacks_headings(dialect, &joined_lines);
    /* The dump ends with the last line that is understood, and the labelled ones right after it. */
    size_t inside_the_dump = 0;
    uint32_t last_line = 0;
    FOR_EACH (const JoinedLine, joined, joined_lines) {
        Outcome outcome = read_line(&reader, joined);
        if (outcome == FAILED) {
            dump->error->place.line = joined->line->number;
            return false;
        }
        bool goes_on = joined->has_label && joined->reading.label.form != FORM_FAILED_CALL &&
                       inside_the_dump == dump->not_understood->count;
        if (outcome == NOT_UNDERSTOOD)
            *VECTOR_PUSH(dump->arena, *dump->not_understood) = *joined->line;
        if (outcome == UNDERSTOOD || goes_on) {
            inside_the_dump = dump->not_understood->count;
            last_line = joined->line->number;
        }
    }
    dump->not_understood->count = inside_the_dump;
    if (!owner_finish(&reader.owner))
        return false;
    forget_torn_values(&reader);
    drop_partial_lists(dump, reader.last_set);
    if (!dump_finish(dump))
        return false;
    dump_note_crash(dump, lines, last_line);
    return true;
}
