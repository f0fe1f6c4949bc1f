/* The dialects that put one property on a line. A dialect only says what a line's label means;
 * reading the lines is the same for all. */
#ifndef CLREPORT_INPUT_CLINFO_DIALECT_H
#define CLREPORT_INPUT_CLINFO_DIALECT_H

#include "input/clinfo/failed_call.h"
#include "model/facts.h"
#include "model/report.h"

typedef enum {
    FORM_VALUE,         /* ids[0] */
    FORM_NUMBERS,       /* one number for each id, as in "4 / 4" or "16384x16384" */
    FORM_ELEMENT,       /* the next number of the list ids[0] */
    FORM_BIT_POSITIONS, /* "0, 2" for the number 5 in ids[0] */
    FORM_ADDRESSING,    /* "64, Little-Endian" */
    FORM_NV_TOPOLOGY,   /* NVIDIA's three PCI numbers as one address */
    FORM_CHECKLIST,     /* opens the lines of yes and no that make up the flags ids[0] */
    FORM_CHECK,         /* one of those lines */
    FORM_LOADER,        /* loader_fact */
    FORM_PLATFORM_COUNT,
    FORM_DEVICE_COUNT,
    FORM_OFFLINE_DEVICES, /* those that follow are compile targets, not hardware */
    FORM_TRAILER,         /* repeats names, but adds nothing */
    FORM_FAILED_CALL,     /* after which clinfo gave up */
    FORM_IGNORED,
} Form;

enum { MAX_LABEL_IDS = 3 };

typedef struct {
    const char *text; /* NULL ends a table */
    Form form;
    PropertyId ids[MAX_LABEL_IDS];
    size_t id_count; /* of FORM_NUMBERS */
    const Fact *loader_fact;
    bool opens_device;
    bool is_telling; /* other programs do not print it */
} Label;

typedef struct {
    Label label;
    const char *value;
    const char *tag; /* "NV/0" in the raw dialect, else NULL */
    FailedCall call; /* of FORM_FAILED_CALL */
} Reading;

typedef struct {
    Source source;
    bool (*recognise)(Arena *arena, const char *line, Reading *reading);
} Dialect;

extern const Dialect text_dialect, raw_dialect, amd_dialect;

/* What follows the label if it starts the line and ends at a gap or at `terminator`; else NULL. */
const char *label_value(const char *line, const char *label, char terminator);

/* Finds the longest label that starts the line and ends at a gap, or at `terminator` if given.
 * A line of yes or no becomes a FORM_CHECK with the phrase as its label. */
bool labels_match(Arena *arena, const Label *labels, char terminator, const char *line,
                  Reading *reading);

/* The line with which clinfo gives up, in its text and raw dialects. */
bool fatal_error_match(const char *line, Reading *reading);

/* Whether a value runs on into another label and its value, because a newline was lost. */
bool value_holds_a_line(const Dialect *dialect, const char *value);

#endif
