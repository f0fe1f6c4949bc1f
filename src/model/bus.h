/* Which card on the PCI bus is behind which device. */
#ifndef CLREPORT_MODEL_BUS_H
#define CLREPORT_MODEL_BUS_H

#include "model/listing.h"

typedef enum { VENDOR_AMD = 0x1002, VENDOR_NVIDIA = 0x10de, VENDOR_INTEL = 0x8086 } PciVendor;

/* Sets `card` in each device, `is_offered` in each card, and `cards_by_address`. Call it once a
 * report has all its devices and cards. They are matched by UUID or address, and failing that by
 * model and by count.
 */
void report_link_cards(Arena *arena, Report *report);

const Card *report_card_at(const Report *report, const char *address); /* or NULL */

/* Files listings under the card that is behind each, so that listings_of_card need not search. */
Map listings_by_card(Arena *arena, const Listings *listings);
const Listings *listings_of_card(const Map *by_card, const Card *card); /* may be empty */

/* By all of the address but the function, which the parts of a divided card make up. */
bool listing_is_in_slot(const Listing *listing, const Card *card);

const char *card_address(const Card *card); /* never NULL */
uint64_t card_vendor(const Card *card);     /* by its id, else by its module, else 0 */

/* Whether it is a GPU vendor's chip for something else, such as an NPU or a crypto engine. */
bool card_is_not_gpu(const Card *card);

/* "0000:03:00.0 (AMD, amdgpu)" */
const char *card_describe(Arena *arena, const Card *card);
const char *pci_vendor_name(Arena *arena, uint64_t vendor);

/* The PCI id of a GPU's or an accelerator's vendor. It is 0 for other devices and for emulators. */
uint64_t device_card_vendor(const Device *device);

#endif
