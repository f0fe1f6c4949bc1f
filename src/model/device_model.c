#include "model/device_model.h"

#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "model/identity.h"
#include "model/redaction.h"

enum { INTEL_VENDOR_ID = 0x8086 };

/* PoCL puts its back end, and often a code name, before the processor's name. AMD appends the
 * target's options: "gfx906+sram-ecc", "gfx902:xnack-". */
static const char *without_driver_affixes(Arena *arena, const char *name)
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

/* Brackets also hold trademark signs, and Mesa's driver, compiler and kernel. */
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
    bool is_intel = answers_number(answers, DEVICE_vendor_id, 0) == INTEL_VENDOR_ID;
    if (!str_starts(model.chip, "0x") || !str_to_uint(model.chip, &model.pci_id))
        model.pci_id = answers_number(answers, is_intel ? DEVICE_id_intel : DEVICE_pcie_id_amd, 0);
    return model;
}

const char *device_stable_name(Arena *arena, const Device *device)
{
    const char *name = without_driver_affixes(arena, device_name(device));
    const char *last_bracket = strrchr(name, '(');
    if (!last_bracket || last_bracket == name || !strchr(last_bracket, '.'))
        return name;
    /* Mesa ends a name with versions. Its word for the chip is needed only beside a bare brand. */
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
