/* How a probe or a build came out. */
#ifndef CLREPORT_MODEL_PROBE_STATUS_H
#define CLREPORT_MODEL_PROBE_STATUS_H

/* Database keys are hashed from these numbers, so they never change. */
typedef enum {
    PROBE_SKIPPED = 0,
    PROBE_FAILED = 1,
    PROBE_PASSED = 2,
    PROBE_STATUS_COUNT
} ProbeStatus;

#endif
