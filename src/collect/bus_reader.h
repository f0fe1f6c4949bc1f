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

/* `root` is a string, as in os/root.h. */
void bus_reader_run(const void *root, int descriptor);

#endif
