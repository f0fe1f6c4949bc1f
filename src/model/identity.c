/* What tells one machine from another. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "model/identity.h"

const PropertyId card_id_facts[CARD_ID_COUNT] = {CARD_uuid, CARD_unique_id, CARD_serial};

bool is_blank_id(const char *id)
{
    return !id || !id[strspn(id, "0fF-:.")];
}

/* Only the best id counts, since the chips of one board share its serial. */
static const char *hardware_id(const Card *card)
{
    for (size_t i = 0; i < CARD_ID_COUNT; i++)
        if (!is_blank_id(answers_text(&card->answers, card_id_facts[i])))
            return answers_text(&card->answers, card_id_facts[i]);
    return NULL;
}

static int ascending(const void *left, const void *right)
{
    return ORDER_OF(*(const uint64_t *)left, *(const uint64_t *)right);
}

Identity report_identity(Arena *arena, const Report *report)
{
    Identity identity = {.key = node_string(node_get(report->host, "machine_key"))};
    FOR_EACH (const Card, card, report->cards) {
        const char *id = hardware_id(card);
        if (id)
            *VECTOR_PUSH(arena, identity.cards) = hash_string(0, id);
    }
    VECTOR_SORT(identity.cards, ascending);
    return identity;
}

bool identities_share_card(const Identity *a, const Identity *b)
{
    for (size_t i = 0, j = 0; i < a->cards.count && j < b->cards.count;) {
        int order = ORDER_OF(a->cards.items[i], b->cards.items[j]);
        if (order == 0)
            return true;
        i += order < 0;
        j += order > 0;
    }
    return false;
}

bool is_same_machine(const Identity *a, const Identity *b)
{
    return a->key && str_equal(a->key, b->key) && identities_share_card(a, b);
}

bool is_other_hardware(const Identity *a, const Identity *b)
{
    return a->key && b->key && !str_equal(a->key, b->key) && a->cards.count && b->cards.count &&
           !identities_share_card(a, b);
}
