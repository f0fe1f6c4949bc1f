/* The identity and the model of a device. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "base/text.h"
#include "model/device.h"
#include "model/privacy.h"
#include "model/size_groups.h"
#include "os/text.h"

const char *pci_format(Arena *arena, PciAddress address)
{
    return arena_printf(arena, "%04x:%02x:%02x.%x", address.domain, address.bus, address.device,
                        address.function);
}

bool pci_parse(const char *text, PciAddress *address)
{
    uint64_t parts[4] = {0};
    size_t count = 0;
    do {
        if (count == 3 || !scan_digits(&text, 16, &parts[++count]))
            return false;
    } while (scan_literal(&text, ":"));
    uint64_t function;
    if (count < 2 || !scan_literal(&text, ".") || !scan_digits(&text, 16, &function) || *text ||
        (parts[1] | parts[2] | parts[3] | function) > UINT32_MAX)
        return false;
    *address = (PciAddress){(uint32_t)parts[count - 2], (uint32_t)parts[count - 1],
                            (uint32_t)parts[count], (uint32_t)function};
    return true;
}

const char *card_address(const Card *card)
{
    return str_or(answers_text(&card->answers, CARD_address), "");
}

const char *uuid_format(Arena *arena, const uint8_t *bytes, size_t size)
{
    Text text = {0};
    for (size_t i = 0; i < size; i++) {
        bool starts_group = size == UUID_SIZE && i >= 4 && i <= 10 && i % 2 == 0;
        text_printf(&text, "%s%02x", starts_group ? "-" : "", bytes[i]);
    }
    return text_finish(&text, arena);
}

bool uuid_parse(const char *text, uint8_t *bytes, size_t size)
{
    for (size_t i = 0; i < size; i++, text += 2) {
        text += *text == '-';
        if (!text[0] || !text[1])
            return false;
        const char pair[] = {text[0], text[1], '\0'}, *end = pair;
        uint64_t byte;
        if (!scan_digits(&end, 16, &byte) || *end)
            return false;
        bytes[i] = (uint8_t)byte;
    }
    return !*text;
}

const char *device_name(const Device *device)
{
    return str_or(answers_text(&device->answers, DEVICE_name), "(unnamed device)");
}

const char *platform_name(const Platform *platform)
{
    return str_or(answers_text(&platform->answers, PLATFORM_name), "(unnamed platform)");
}

const char *device_kind(const Device *device)
{
    static const Term kinds[] = {{"gpu", DEVICE_TYPE_GPU_BIT},
                                 {"cpu", DEVICE_TYPE_CPU_BIT},
                                 {"accelerator", DEVICE_TYPE_ACCELERATOR_BIT},
                                 {"custom", DEVICE_TYPE_CUSTOM_BIT}};
    uint64_t type = answers_number(&device->answers, DEVICE_type, 0);
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (type & kinds[i].value)
            return kinds[i].name;
    return "unknown";
}

const char *null_if_zeros(const char *text)
{
    return text && text[strspn(text, "0-:.")] ? text : NULL;
}

const char *device_uuid(const Device *device)
{
    return null_if_zeros(answers_text(&device->answers, DEVICE_uuid));
}

bool device_is_mig_slice(const Device *device)
{
    return strstr(device_name(device), " MIG ");
}

bool device_is_emulated(const Device *device)
{
    const char *name = device_name(device);
    return search_nocase(name, "emulation") || str_starts(name, "Oclgrind") ||
           str_starts(name, "llvmpipe");
}

static bool is_in_fingerprint(const Property *property)
{
    return property->scope == SCOPE_DEVICE && property_is_comparable(property);
}

uint64_t device_fingerprint(const Device *device)
{
    return answers_stable_hash(&device->answers, is_in_fingerprint);
}

bool property_is_individual(const Property *property)
{
    return !property_is_comparable(property) || property_is_memory_size(property) ||
           property->judgement == JUDGE_MEASURED;
}

static bool is_shared(const Property *property)
{
    return !property_is_individual(property);
}

uint64_t device_shared_hash(const Device *device)
{
    return answers_hash(&device->answers, is_shared);
}

bool devices_have_equal_speed(const Device *one, const Device *other)
{
    FOR_EACH_PROPERTY (property)
        if (property->judgement == JUDGE_MEASURED &&
            !numbers_are_close(answers_number(&one->answers, property_id(property), 0),
                               answers_number(&other->answers, property_id(property), 0),
                               property_closeness(property)))
            return false;
    return true;
}

uint64_t capability_hash(const Answers *answers)
{
    uint64_t sum = 0;
    FOR_EACH_PROPERTY (property) {
        const Value *value = answers->of[property_id(property)];
        if (!value || property->judgement == JUDGE_INFO || property->scope == SCOPE_DEEP ||
            property_is_individual(property))
            continue;
        /* The rank of a version ignores the vendor's text, which names the driver's release. */
        bool is_version = property->judgement == JUDGE_VERSION && !value->is_error;
        sum += hash_number(property->query,
                           is_version ? value_rank(property, value) : value->core_hash);
    }
    return hash_number(0, sum);
}

/* PoCL puts its back end, and often a code name, before the processor's name. AMD appends the
 * target's options: "gfx906+sram-ecc", "gfx902:xnack-". */
const char *without_driver_affixes(Arena *arena, const char *name)
{
    if (scan_literal(&name, "pthread-") || scan_literal(&name, "cpu-") ||
        scan_literal(&name, "basic-") || scan_literal(&name, "cpu_minimal-")) {
        size_t length = strspn(name, "abcdefghijklmnopqrstuvwxyz" DIGITS "-");
        const char *dash = name[length] ? str_find_last(name, '-', length) : NULL;
        return dash ? dash + 1 : name;
    }
    return str_starts(name, "gfx") ? arena_substring(arena, name, strcspn(name, ":+-")) : name;
}

typedef struct {
    const char *outside, *inside; /* in lower case; each bracket inside is a comma */
} NameParts;

static NameParts split_at_brackets(Arena *arena, const char *name)
{
    char *outside = arena_alloc(arena, strlen(name) + 1),
         *inside = arena_alloc(arena, strlen(name) + 1);
    size_t out = 0, in = 0, depth = 0;
    for (; *name; name++) {
        bool opens = *name == '(' || *name == '[', closes = depth && (*name == ')' || *name == ']');
        depth = depth + opens - closes;
        if (opens || closes)
            inside[in++] = ',';
        else if (depth)
            inside[in++] = to_lower(*name);
        else if (*name != ' ' || (out && outside[out - 1] != ' '))
            outside[out++] = to_lower(*name);
    }
    return (NameParts){str_trim(arena, outside, out), inside};
}

/* Besides the chip, brackets hold trademark signs, and Mesa's driver, compiler and kernel. */
static bool names_a_chip(const char *words)
{
    static const char *const others[] = {"r", "tm", "c", "radeonsi", "aco"};
    return str_index(words, others, COUNT_OF(others)) < 0 && !strchr(words, '.') &&
           !str_starts(words, "llvm") && !str_starts(words, "drm") &&
           (!is_digit(*words) || str_starts(words, "0x"));
}

static const char *find_chip(Arena *arena, const char *bracketed)
{
    Strings pieces = str_split(arena, bracketed, ",");
    for (size_t i = 0; i < pieces.count; i++)
        if (names_a_chip(pieces.items[i]))
            return pieces.items[i];
    return "";
}

DeviceModel device_model(Arena *arena, const Device *device)
{
    const Answers *answers = &device->answers;
    const char *name =
        without_driver_affixes(arena, str_or(answers_text(answers, DEVICE_name), ""));
    const char *board = answers_text(answers, DEVICE_board_name_amd);
    scan_literal(&name, "NVIDIA "); /* older drivers leave it out */
    NameParts parts = split_at_brackets(arena, name);
    DeviceModel model = {.name = *parts.outside ? parts.outside : name,
                         .chip = find_chip(arena, parts.inside),
                         .board = board ? split_at_brackets(arena, board).outside : "",
                         .is_redacted = strstr(name, REDACTED_HOST) || strstr(name, REDACTED_USER)};
    bool is_intel = answers_number(answers, DEVICE_vendor_id, 0) == VENDOR_INTEL;
    if (!str_starts(model.chip, "0x") || !str_to_uint(model.chip, &model.pci_id))
        model.pci_id = answers_number(answers, is_intel ? DEVICE_id_intel : DEVICE_pcie_id_amd, 0);
    return model;
}

const char *device_stable_name(Arena *arena, const Device *device)
{
    const char *name = without_driver_affixes(arena, device_name(device));
    const char *last_bracket = strrchr(name, '(');
    if (!last_bracket || last_bracket == name || last_bracket[strcspn(last_bracket, ".)")] != '.')
        return name;
    /* Mesa ends a name with versions in brackets. The chip in them is kept only if the rest of the
     * name has no model number. */
    const char *bare = str_trim(arena, name, (size_t)(last_bracket - name));
    const char *chip = find_chip(arena, split_at_brackets(arena, last_bracket).inside);
    return *chip && !strpbrk(bare, DIGITS) ? arena_printf(arena, "%s (%s)", bare, chip) : bare;
}

bool counts_units_in_pairs(const Answers *answers)
{
    enum { FIRST_RDNA = 1000 }; /* gfx1010 */
    const char *name = str_or(answers_text(answers, DEVICE_name), "");
    uint64_t target;
    return scan_literal(&name, "gfx") && scan_digits(&name, 10, &target) && target >= FIRST_RDNA;
}
