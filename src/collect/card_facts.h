/* Where the system keeps each fact of a card, and how it spells it. */
#ifndef CLREPORT_COLLECT_CARD_FACTS_H
#define CLREPORT_COLLECT_CARD_FACTS_H

#include "base/node.h"
#include "collect/pci_device.h"

enum { MAX_FACT_BYTES = 256 };

#define OWN_NODE "node" /* the key of a device node that belongs to this card alone */

typedef struct CardSource CardSource;
struct CardSource {
    const char *key; /* of its fact in model/table/card.def, or words for several */
    /* Adds strings to a map, under their keys. A number is in decimal. */
    void (*read)(const CardSource *source, PciDevice card, Node *facts);
    const char *file;
    uint64_t largest; /* of a number */
    bool wakes_card;
};

/* Those that the kernel answers from memory come before those that ask the card. */
extern const CardSource card_sources[];
extern const size_t card_source_count;

#endif
