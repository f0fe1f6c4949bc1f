/* A report to and from its document. The two share strings, so keep them in one arena. */
#ifndef CLREPORT_FORMAT_REPORT_NODE_H
#define CLREPORT_FORMAT_REPORT_NODE_H

#include "format/json_memo.h"
#include "model/report.h"

#define REPORT_SCHEMA_NAME "clreport"

Node *report_write(Arena *arena, const Report *report);

/* NULL, with the place of the first thing that is wrong, unless the document is a report. The
 * memo is the one that made the document, or NULL. */
Report *report_read(Arena *arena, const Node *document, const JsonMemo *memo, Error *error);

const char *fingerprint_format(Arena *arena, uint64_t fingerprint);

#endif
