/* Finds out what model/facts.h lists about this machine. */
#ifndef CLREPORT_COLLECT_HOST_FACTS_H
#define CLREPORT_COLLECT_HOST_FACTS_H

#include "base/node.h"

/* Adds the facts to an empty map. `root` is as in os/root.h, and `labels` is a map of strings. */
void host_facts_gather(Node *host, const char *root, const Node *labels);

#endif
