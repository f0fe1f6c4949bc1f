/* The names that an inventory lists hardware under: manufacturer, model and board. */
#include <inttypes.h>
#include <string.h>

#include "base/str.h"
#include "base/text.h"
#include "model/device.h"

enum { MAX_MANUFACTURER_WORDS = 6 };

static const struct {
    const char *name;
    uint64_t vendor_id;                        /* 0 if its drivers give none that is constant */
    const char *words[MAX_MANUFACTURER_WORDS]; /* that drivers use for it, besides the name */
} manufacturers[] = {
    {"AMD", VENDOR_AMD, {"AuthenticAMD", "Advanced Micro Devices", "ATI", "Radeon", "FirePro"}},
    {"NVIDIA", VENDOR_NVIDIA, {"GeForce", "Quadro"}},
    {"Intel", VENDOR_INTEL, {"GenuineIntel"}},
    {"Apple", 0, {NULL}},
    {"Arm", VENDOR_ARM, {"Mali", "Cortex", "Neoverse"}},
    {"Qualcomm", VENDOR_QUALCOMM, {"Adreno"}},
    {"Imagination", VENDOR_IMAGINATION, {"PowerVR"}},
    {"Broadcom", VENDOR_BROADCOM, {"VideoCore"}},
    {"Xilinx", VENDOR_XILINX, {NULL}},
};

static bool has_word(const char *text, const char *word)
{
    for (const char *at = text; *at; at++)
        if ((at == text || !is_letter(at[-1])) && str_starts_nocase(at, word) &&
            !is_letter(at[strlen(word)]))
            return true;
    return false;
}

static const char *manufacturer_by_id(uint64_t vendor_id)
{
    for (size_t i = 0; vendor_id && i < COUNT_OF(manufacturers); i++)
        if (manufacturers[i].vendor_id == vendor_id)
            return manufacturers[i].name;
    return NULL;
}

static const char *manufacturer_named_in(const char *text)
{
    for (size_t i = 0; text && i < COUNT_OF(manufacturers); i++) {
        bool is_named = has_word(text, manufacturers[i].name);
        for (const char *const *word = manufacturers[i].words; *word; word++)
            is_named |= has_word(text, *word);
        if (is_named)
            return manufacturers[i].name;
    }
    return NULL;
}

/* For a processor, drivers give their own maker's id and often their maker's name, so the device's
 * name comes before its vendor. */
const char *device_manufacturer(const Device *device)
{
    const char *vendor = answers_text(&device->answers, DEVICE_vendor);
    const char *known = manufacturer_by_id(device_card_vendor(device));
    if (!known)
        known = manufacturer_named_in(answers_text(&device->answers, DEVICE_name));
    if (!known)
        known = manufacturer_named_in(vendor);
    return str_or(known, vendor && *vendor ? vendor : NULL);
}

const char *card_manufacturer(const Card *card)
{
    return manufacturer_by_id(card_vendor(card));
}

/* Since release 465, NVIDIA's driver puts its name before that of most cards. */
static const char *as_nvidia_names_it(Arena *arena, const char *name)
{
    scan_literal(&name, "NVIDIA ");
    return str_starts(name, "Tesla ") || str_starts(name, "Quadro ") || str_starts(name, "GRID ")
               ? name
               : arena_printf(arena, "NVIDIA %s", name);
}

const char *device_model_name(Arena *arena, const Device *device)
{
    const char *name = answers_text(&device->answers, DEVICE_name);
    if (!name || !*name)
        return NULL;
    name = device_stable_name(arena, device);
    return str_equal(answers_text(&device->answers, DEVICE_vendor), "NVIDIA Corporation")
               ? as_nvidia_names_it(arena, name)
               : name;
}

/* "Intel(R) Arc(TM) A580 Graphics" becomes "Arc A580 Graphics". */
static const char *without_brand(Arena *arena, const char *name, const char *manufacturer)
{
    Text text = {0};
    while (*name) {
        if (scan_literal(&name, "(R)") || scan_literal(&name, "(TM)") ||
            scan_literal(&name, "(tm)"))
            text_add_char(&text, ' ');
        else
            text_add_char(&text, *name++);
    }
    Strings words = str_split(arena, text_finish(&text, arena), " ");
    if (words.count > 1 && manufacturer && str_equal_nocase(words.items[0], manufacturer))
        words = (Strings){words.items + 1, .count = words.count - 1};
    return strings_join_with(arena, &words, " ");
}

/* pci.ids, which older releases of ROCm quote, has names such as "Vega 20 [Radeon VII]". Intel's
 * driver has a PCI id in those brackets. */
static const char *product_in(Arena *arena, const char *name)
{
    const char *open = strchr(name, '['), *close = open ? strchr(open, ']') : NULL;
    if (!close)
        return name;
    return str_starts(open, "[0x") ? str_trim(arena, name, (size_t)(open - name))
                                   : str_trim(arena, open + 1, (size_t)(close - open) - 1);
}

const char *card_board(Arena *arena, const Card *card)
{
    const char *name = answers_text(&card->answers, CARD_name);
    const char *board =
        name ? without_brand(arena, product_in(arena, name), card_manufacturer(card)) : "";
    return *board ? board : NULL;
}

/* Where they know no product, AMD's drivers name the chip, as in "Vega 20" or "Device 738c", and
 * Mesa names NVIDIA's, as in "NV167". */
static bool names_a_product(const char *name, const char *manufacturer)
{
    if (str_equal(manufacturer, "AMD"))
        return has_word(name, "Radeon") || has_word(name, "Instinct") || has_word(name, "FirePro");
    return *name && manufacturer &&
           !(str_equal(manufacturer, "NVIDIA") && str_starts(name, "NV") && !strchr(name, ' '));
}

const char *driver_board(Arena *arena, const Device *device)
{
    if (str_equal(device_kind(device), "cpu") || device_is_emulated(device))
        return NULL;
    const char *manufacturer = device_manufacturer(device);
    const char *given = str_or(answers_text(&device->answers, DEVICE_board_name_amd), "");
    given = *given ? given : str_or(device_model_name(arena, device), "");
    given = without_brand(arena, product_in(arena, given), manufacturer);
    given = str_before(arena, given, " MIG ");
    given = str_before(arena, given, " Compute Engine"); /* Apple's */
    return names_a_product(given, manufacturer) ? given : NULL;
}

/* pci.ids has only a code name, such as "Raphael", for some chips. */
static const char *card_product(Arena *arena, const Card *card)
{
    const char *name = str_or(answers_text(&card->answers, CARD_name), "");
    return strchr(name, '[') || has_word(name, "Graphics") || names_a_product(name, "AMD")
               ? card_board(arena, card)
               : NULL;
}

const char *device_board(Arena *arena, const Device *device)
{
    const char *product = driver_board(arena, device);
    /* "Radeon Graphics" and "UHD Graphics" stand for many products. */
    bool is_vague = !product || (str_ends(product, "Graphics") && !strpbrk(product, DIGITS));
    return is_vague && device->card ? str_or(card_product(arena, device->card), product) : product;
}

const char *card_describe(Arena *arena, const Card *card)
{
    const char *board = card_board(arena, card), *manufacturer = card_manufacturer(card),
               *module = answers_text(&card->answers, CARD_kernel_driver);
    if (board)
        return arena_printf(arena, "the %s%s%s at %s", str_or(manufacturer, ""),
                            manufacturer ? " " : "", board, card_address(card));
    if (!manufacturer)
        manufacturer = arena_printf(arena, "vendor %04" PRIx64, card_vendor(card));
    return arena_printf(arena, "the card at %s (%s%s%s)", card_address(card), manufacturer,
                        module ? ", " : "", str_or(module, ""));
}
