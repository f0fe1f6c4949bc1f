/* What the fuzzers run, and what the unit tests run again on the inputs in findings/. Each target
 * aborts when something that must hold for any input does not. */
#ifndef CLREPORT_TESTS_FUZZ_TARGETS_H
#define CLREPORT_TESTS_FUZZ_TARGETS_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const char *name; /* NULL ends the list */
    void (*run)(const uint8_t *bytes, size_t size);
} FuzzTarget;

extern const FuzzTarget fuzz_targets[];

#endif
