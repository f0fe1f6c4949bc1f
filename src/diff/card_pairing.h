/* Decides which card on the new report's bus is which of the old. */
#ifndef CLREPORT_DIFF_CARD_PAIRING_H
#define CLREPORT_DIFF_CARD_PAIRING_H

#include "model/report.h"

typedef struct {
    const Card *before, *after; /* `after` is NULL for a card without a partner */
    bool is_guess;              /* they share only the model, so their facts are not compared */
} CardPair;

/* One for each card of the old report, in its order. */
typedef VECTOR(CardPair) CardPairs;

CardPairs pair_cards(Arena *arena, const Report *before, const Report *after);

/* Equal for cards with the same chip. */
uint64_t card_model_key(const Card *card);

#endif
