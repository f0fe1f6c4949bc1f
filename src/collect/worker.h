/* What runs in a child: the only place where a driver is ever asked. */
#ifndef CLREPORT_COLLECT_WORKER_H
#define CLREPORT_COLLECT_WORKER_H

#include "os/child.h"

#define WORKER_ROLE CHILD_ROLE("worker")

/* The orders are a packed Assignment. */
void worker_run(const Text *orders, int records);

#endif
