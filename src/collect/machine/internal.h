/* What the files of this folder share. */
#ifndef CLREPORT_COLLECT_MACHINE_INTERNAL_H
#define CLREPORT_COLLECT_MACHINE_INTERNAL_H

#include "base/node.h"

/* A device on the PCI bus, as sysfs shows it. Any of these reads can block on a card that hangs. */

typedef struct {
    Arena *arena;
    const char *root; /* see os/root.h */
    const char *folder;
    Strings *refused; /* receives the paths that are no regular files; may be NULL */
} PciDevice;

bool pci_is_card(PciDevice device); /* a GPU or an accelerator that could compute */
bool pci_is_asleep(PciDevice device);

/* Where the system keeps each fact of a card, and how it spells it. */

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
