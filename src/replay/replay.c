/* Turns a report into a script for the replay driver, and runs a command on that driver. */
#include <errno.h>
#include <string.h>

#include "base/str.h"
#include "model/device.h"
#include "model/wire.h"
#include "os/file.h"
#include "replay/replay.h"
#include "replay/script.h"

enum { INVALID_VALUE = -30 };

static void add_integer(Text *bytes, uint64_t number, size_t size)
{
    uint32_t narrow = (uint32_t)number;
    text_add_bytes(bytes, size == sizeof narrow ? (const void *)&narrow : &number, size);
}

static bool add_term(Text *bytes, const Property *property, const char *name)
{
    uint64_t number;
    if (!vocabulary_value(property->vocabulary, name, &number))
        return false;
    add_integer(bytes, number, wire_integer_size(property->wire));
    return true;
}

static bool add_integers(Text *bytes, const Property *property, const Value *value)
{
    size_t size = value->odd_size ? value->odd_size : wire_integer_size(property->wire);
    if (property->type == TYPE_TEXT)
        return add_term(bytes, property, value->text);
    if (!property_has_items(property) || (value->count == 0 && property->wire == WIRE_ZERO_ENDED))
        add_integer(bytes, value->number,
                    property->any_width && value->number > UINT32_MAX ? sizeof(uint64_t) : size);
    FOR_EACH_ITEM (item, value) {
        if (!item->name)
            add_integer(bytes, item->number, size);
        else if (!add_term(bytes, property, item->name))
            return false;
    }
    return true;
}

static void add_names(Text *bytes, const Value *value, char separator)
{
    FOR_EACH_ITEM (item, value) {
        if (item != value->items)
            text_add_char(bytes, separator);
        text_add(bytes, item->name);
    }
    if (separator || value->count)
        text_add_char(bytes, '\0');
}

static void copy_name(char field[WIRE_NAME_SIZE], const char *name)
{
    memcpy(field, name, strnlen(name, WIRE_NAME_SIZE - 1));
}

static void add_structs(Text *bytes, const Property *property, const Value *value)
{
    for (size_t i = 0; property->type == TYPE_SWITCHES && i < property->vocabulary->count; i++)
        add_integer(bytes, (value->number & property->vocabulary->terms[i].value) != 0,
                    sizeof(uint32_t));
    FOR_EACH_ITEM (item, value) {
        if (property->type == TYPE_VERSIONED_NAMES) {
            WireNameVersion entry = {.version = (uint32_t)item->number};
            copy_name(entry.name, item->name);
            text_add_bytes(bytes, &entry, sizeof entry);
            continue;
        }
        WireQueueFamily family;
        memset(&family, 0, sizeof family);
        family.properties = item->queue_properties;
        family.capabilities =
            item->queue_capabilities == QUEUE_CAPABILITIES_UNKNOWN ? 0 : item->queue_capabilities;
        family.count = (uint32_t)item->number;
        copy_name(family.name, item->name);
        text_add_bytes(bytes, &family, sizeof family);
    }
}

static bool add_uuid(Text *bytes, const char *text, size_t size)
{
    uint8_t uuid[UUID_SIZE] = {0};
    bool is_valid = uuid_parse(text, uuid, size);
    text_add_bytes(bytes, uuid, size);
    return is_valid;
}

static bool add_pci_address(Text *bytes, Wire wire, const char *text)
{
    PciAddress address;
    if (!pci_parse(text, &address))
        return false;
    WireAmdTopology topology = {AMD_TOPOLOGY_PCIE,
                                {0},
                                (uint8_t)address.bus,
                                (uint8_t)address.device,
                                (uint8_t)address.function};
    if (wire == WIRE_PCI_AMD)
        text_add_bytes(bytes, &topology, sizeof topology);
    else
        text_add_bytes(bytes, &address, sizeof address);
    return true;
}

/* A report's texts are trimmed. A driver puts a blank after its version even if no words follow,
 * and programs such as PyOpenCL insist on it. */
static void add_string(Text *bytes, const Property *property, const char *text)
{
    const char *rest = text;
    bool ends_with_version = property->judgement == JUDGE_VERSION &&
                             (scan_literal(&rest, "OpenCL C ") || scan_literal(&rest, "OpenCL ")) &&
                             !rest[strspn(rest, DIGITS ".")];
    text_printf(bytes, "%s%s%c", text, ends_with_version ? " " : "", '\0');
}

/* Returns false for a value that cannot be encoded, such as an enum name from a later release. */
static bool add_value(Text *bytes, const Property *property, const Value *value)
{
    switch (property->wire) {
    case WIRE_STRING:
        add_string(bytes, property, value->text);
        return true;
    case WIRE_SPACED:
        add_names(bytes, value, ' ');
        return true;
    case WIRE_SEMICOLONS:
        add_names(bytes, value, ';');
        return true;
    case WIRE_POINTERS:
        add_names(bytes, value, '\0');
        return true;
    case WIRE_UUID:
    case WIRE_LUID:
        return add_uuid(bytes, value->text, property->wire == WIRE_UUID ? UUID_SIZE : LUID_SIZE);
    case WIRE_PCI_KHR:
    case WIRE_PCI_AMD:
        return add_pci_address(bytes, property->wire, value->text);
    case WIRE_STRUCT:
        add_structs(bytes, property, value);
        return true;
    default:
        return add_integers(bytes, property, value);
    }
}

static void add_entry(Text *script, ScriptEntry entry, const Text *bytes)
{
    entry.size = (uint32_t)bytes->length;
    text_add_bytes(script, &entry, sizeof entry);
    text_add_bytes(script, bytes->data, bytes->length);
    text_add_repeated(script, '\0', script_padded(entry.size) - entry.size);
}

static void add_answer(Text *script, const Property *property, const Value *value)
{
    ScriptEntry entry = {.kind = ENTRY_ERROR,
                         .query = property->query,
                         .code = value->code ? value->code : INVALID_VALUE};
    Text bytes = {0};
    if (!value->is_error && add_value(&bytes, property, value))
        entry.kind = property->wire == WIRE_POINTERS  ? ENTRY_STRINGS
                     : property->wire == WIRE_DEVICES ? ENTRY_DEVICES
                                                      : ENTRY_BYTES;
    add_entry(script, entry, &bytes);
    text_free(&bytes);
}

/* A size from a 64-bit machine may not fit the size_t of this one. */
static bool is_too_large(const Property *property, const Value *value)
{
    if (property->wire != WIRE_SIZE || property->any_width || value->is_error)
        return false;
    bool is_cut = (size_t)value->number != value->number;
    FOR_EACH_ITEM (item, value)
        is_cut |= (size_t)item->number != item->number;
    return is_cut;
}

static void add_refusal(Text *script, const Property *property, const char *reason)
{
    Text message = {0};
    text_printf(&message, "%s %s", reason, property->opencl_name);
    add_entry(script, (ScriptEntry){.kind = ENTRY_REFUSED, .query = property->query}, &message);
    text_free(&message);
}

/* Adds the entry for a query that the report does not answer, although the device may support it.
 */
static void add_missing(Text *script, const Property *property, const Answers *answers)
{
    PropertyId id = property_id(property);
    bool has_no_luid = !answers_number(answers, DEVICE_luid_valid, true);
    Text bytes = {0};
    if (id == DEVICE_reference_count || id == DEVICE_reference_count_ext) {
        /* A report holds only root devices, whose reference count is always 1. */
        add_answer(script, property, &(Value){.number = 1});
    } else if (id == DEVICE_luid && has_no_luid) {
        add_answer(script, property, &(Value){.text = "0000000000000000"});
    } else if (id == DEVICE_node_mask && has_no_luid) {
        add_integer(&bytes, 0, sizeof(uint32_t));
        add_entry(script, (ScriptEntry){.kind = ENTRY_UNWRITTEN, .query = property->query}, &bytes);
    } else {
        add_refusal(script, property, "the report lacks");
    }
    text_free(&bytes);
}

static void add_answers(Text *script, Scope scope, const Answers *answers)
{
    add_entry(script,
              (ScriptEntry){.kind = scope == SCOPE_PLATFORM ? ENTRY_PLATFORM : ENTRY_DEVICE},
              &(Text){0});
    FOR_EACH_PROPERTY (property) {
        if (property->scope != scope)
            continue;
        const Value *value = answers->of[property_id(property)];
        if (value && is_too_large(property, value))
            add_refusal(script, property, "a 32-bit size cannot hold the report's");
        else if (value)
            add_answer(script, property, value);
        else if (answers_state(answers, property) == STATE_UNKNOWN)
            add_missing(script, property, answers);
    }
}

void replay_encode(Text *script, const Report *report)
{
    FOR_EACH (const Platform, platform, report->platforms) {
        add_answers(script, SCOPE_PLATFORM, &platform->answers);
        FOR_EACH (const Device, device, platform->devices)
            add_answers(script, SCOPE_DEVICE, &device->answers);
    }
}

#define DRIVER_FILE "libclreport-replay.so"

/* The driver is beside the program in a build tree, or under its prefix wherever that was moved. */
static const char *find_driver(Arena *arena)
{
    const char *program = str_or(process_own_path(arena), "");
    int folder = (int)(str_basename(program) - program);
    const char *candidates[] = {
        arena_printf(arena, "%.*s" DRIVER_FILE, folder, program),
        arena_printf(arena, "%.*s../lib/clreport/" DRIVER_FILE, folder, program),
        PKGLIBDIR "/" DRIVER_FILE,
    };
    for (size_t i = 0; i < COUNT_OF(candidates); i++)
        if (*candidates[i] == '/' && file_is_readable(candidates[i]))
            return candidates[i];
    return NULL;
}

bool replay_run(Arena *arena, const Report *report, char *const *command, int output,
                ExitStatus *ending, Error *error)
{
    const char *driver = find_driver(arena);
    if (!driver)
        return FAIL(error,
                    "the replay driver " DRIVER_FILE
                    " is neither in ../lib/clreport, seen from this program, nor in " PKGLIBDIR);
    Error cause;
    Text bytes = {0};
    replay_encode(&bytes, report);
    const char *script = scratch_share(arena, &bytes, &cause);
    text_free(&bytes);
    if (!script)
        return FAIL(error, "cannot hand the report to the replay driver %s", cause.cause);

    process_set_variable(SCRIPT_VARIABLE, script);
    process_set_variable("OCL_ICD_VENDORS", driver);
    process_set_variable("OCL_ICD_FILENAMES", driver);
    /* ocl-icd must keep the report's order, and accept a platform that lacks cl_khr_icd. */
    process_set_variable("OCL_ICD_PLATFORM_SORT", "none");
    process_set_variable("OCL_ICD_ASSUME_ICD_EXTENSION", "1");
    bool has_run = command_run(command, output, ending) ||
                   FAIL(error, "cannot start %s: %s", command[0], strerror(errno));
    scratch_unshare(arena, script);
    return has_run;
}
