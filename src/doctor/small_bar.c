#include "doctor/small_bar.h"

#include <string.h>

#include "model/display.h"
#include "os/search.h"

enum { SMALL_BAR_BYTES = 256 << 20 };

/* A virtual machine hides the link, so the families are known by their ids too. */
static bool is_discrete_intel(const Card *card)
{
    uint64_t family = answers_number(&card->answers, CARD_device_id, 0) >> 8;
    bool is_arc = family == 0x56 || family == 0xe2;
    return card_vendor(card) == VENDOR_INTEL &&
           (is_arc || answers_value(&card->answers, CARD_link_width));
}

bool is_integrated_intel(const Card *card)
{
    return card_vendor(card) == VENDOR_INTEL && !is_discrete_intel(card);
}

static const char *find_warning(const Strings *messages, const Card *card)
{
    for (size_t i = 0; i < messages->count; i++) {
        const char *message = messages->items[i];
        if (search_nocase(message, "small BAR") && (!card || strstr(message, card_address(card))))
            return message;
    }
    return NULL;
}

const char *small_bar_evidence(Arena *arena, const Report *report, const Card *card)
{
    uint64_t size = card ? answers_number(&card->answers, CARD_bar_size, 0) : 0;
    if (size && size <= SMALL_BAR_BYTES && is_discrete_intel(card) &&
        !answers_number(&card->answers, CARD_virtual_function, false))
        return arena_printf(arena, "its BAR is only %s", display_bytes(arena, size));
    const char *warning = find_warning(&report->messages, card);
    FOR_EACH (const Driver, driver, report->drivers)
        warning = warning ? warning : find_warning(&driver->messages, card);
    return warning ? arena_printf(arena, "a driver says \"%s\"", warning) : NULL;
}
