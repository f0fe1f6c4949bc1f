/* What tells one machine from another, whatever its host name. The views in export/tables.sql have
 * the same rules. */
#ifndef CLREPORT_MODEL_IDENTITY_H
#define CLREPORT_MODEL_IDENTITY_H

#include "model/report.h"

typedef struct {
    const char *key;        /* the report's machine_key, or NULL */
    VECTOR(uint64_t) cards; /* a hash of each card's hardware id, sorted */
} Identity;

Identity report_identity(Arena *arena, const Report *report); /* it borrows the key */

/* The facts that identify a card, the best first. */
enum { CARD_ID_COUNT = 3 };
extern const PropertyId card_id_facts[CARD_ID_COUNT];

/* Firmware leaves zeros or ones where no id was written. The id may be NULL. */
bool is_blank_id(const char *id);

bool identities_share_card(const Identity *a, const Identity *b);

/* The same key and a card in common. Clones of one disk image share only the key. */
bool is_same_machine(const Identity *a, const Identity *b);

/* The key and all cards differ. A reinstall changes only the key, and a repair only cards. */
bool is_other_hardware(const Identity *a, const Identity *b);

/* Reports that are no further apart than this are of one round. */
enum { ROUND_SECONDS = 12 * 60 * 60 };

#endif
