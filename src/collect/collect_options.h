/* How to collect. */
#ifndef CLREPORT_COLLECT_COLLECT_OPTIONS_H
#define CLREPORT_COLLECT_COLLECT_OPTIONS_H

#include "base/node.h"
#include "collect/kernel_source.h"

enum { DEFAULT_TIMEOUT_MS = 30000 };

typedef struct {
    uint32_t timeout_ms;
    bool together, deep;
    bool measure; /* this and `kernels` need `deep` */
    KernelSources kernels;
    const char *sysroot; /* a captured tree to read in place of /sys, /proc and /dev, or NULL */
    const Node *labels;  /* a map of strings, or NULL */
    void (*show_activity)(const char *activity); /* is given NULL when a long one is over */
} CollectOptions;

#endif
