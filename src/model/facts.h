/* The facts that a report holds about its host and its loader. They stay document nodes, since
 * they are only shown and compared; these tables say which there are and what shape each has. */
#ifndef CLREPORT_MODEL_FACTS_H
#define CLREPORT_MODEL_FACTS_H

#include <stdbool.h>
#include <stddef.h>

typedef enum {
    FACT_TEXT,
    FACT_COUNT,
    FACT_BYTES,        /* {value, unit, gib} */
    FACT_TEXT_BY_NAME, /* a map of strings */
    FACT_BYTES_BY_NAME,
} FactShape;

typedef struct {
    const char *key; /* NULL ends a table */
    FactShape shape;
    bool sways_drivers; /* a change here can be the cause of a finding */
    const char *meaning;
} Fact;

extern const Fact host_facts[], loader_facts[];

enum { LOADER_FACT_ERROR = 4 }; /* the last row of loader_facts */

#endif
