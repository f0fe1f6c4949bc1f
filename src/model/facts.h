/* The facts that a report holds about its host and its loader. They stay document nodes, since
 * they are only shown and compared; these tables say which there are and what shape each has. */
#ifndef CLREPORT_MODEL_FACTS_H
#define CLREPORT_MODEL_FACTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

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
    bool affects_drivers; /* a change here can be the cause of a finding */
    bool holds_version;   /* a requirement can compare it as one */
    const char *meaning;
    /* For what a loader says of itself: the parameter of cl_loader_info, and clinfo's two labels.
     */
    uint32_t query;
    const char *opencl_name, *clinfo_label;
} Fact;

extern const Fact host_facts[], loader_facts[];

enum { NO_LOADER_QUERY = 0 }; /* that of the facts that no loader tells; it finds "error" */

/* Each is NULL if there is none. */
const Fact *loader_fact_by_query(uint32_t query);
const Fact *loader_fact_by_opencl_name(const char *name);

#endif
