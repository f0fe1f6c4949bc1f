/* "host.kernel" or "label.partition" in a requirement: a fact of the host, dressed as a property so
 * that it is parsed and tested like one. That property is not in the table, and has no id. */
#ifndef CLREPORT_POLICY_HOST_KEY_H
#define CLREPORT_POLICY_HOST_KEY_H

#include "model/report.h"

typedef struct {
    Property property;
    const char *fact, *member; /* the second is NULL unless the fact is a map */
} HostKey;

bool is_host_key(const char *text); /* by how it starts */
const HostKey *host_key_parse(Arena *arena, const char *name, Error *error);
const char *host_key_label(const HostKey *key); /* NULL unless it is a label */

/* STATE_UNSUPPORTED stands for "not set". With STATE_VALUE, the value borrows from the report. */
State host_key_read(const HostKey *key, const Report *report, Value *value);

const char *report_label(const Report *report, const char *name); /* or NULL */

#endif
