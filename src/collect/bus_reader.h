/* The errand that reads the cards on the PCI bus. It tells these lines, where CARD is a position
 * among the cards:
 *
 *     card ADDRESS           for each card, in order
 *     listed                 that was all of them; or else
 *     unlisted               the bus cannot be looked at
 *     fact CARD KEY VALUE
 *     done CARD SOURCE       with a position in card_sources
 *     refused PATH           no regular file */
#ifndef CLREPORT_COLLECT_BUS_READER_H
#define CLREPORT_COLLECT_BUS_READER_H

#include "os/child.h"

#define BUS_READER_ROLE CHILD_ROLE("bus")

/* The orders are a root as in os/root.h, or empty. */
void bus_reader_run(const Text *orders, int descriptor);

#endif
