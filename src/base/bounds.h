/* The most that clreport reads. Each is far above real use, and is listed in clreport(1). */
#ifndef CLREPORT_BASE_BOUNDS_H
#define CLREPORT_BASE_BOUNDS_H

enum {
    MAX_INPUT_MIB = 64,
    MAX_INPUT_BYTES = MAX_INPUT_MIB << 20,
    MAX_NESTING = 64,
    /* A report takes 22 to 28 bytes for a value, so it reaches MAX_INPUT_BYTES first. */
    MAX_DOCUMENT_VALUES = 4000000,
    MAX_DEVICES = 4096,
    MAX_PLATFORMS = 4096,
    MAX_DRIVERS = 4096,
    MAX_CARDS = 4096,
    MAX_ANSWER_BYTES = 1 << 20,
};

#endif
