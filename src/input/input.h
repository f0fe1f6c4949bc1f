/* Reads anything that clreport takes for a report, recognising it by its contents. */
#ifndef CLREPORT_INPUT_INPUT_H
#define CLREPORT_INPUT_INPUT_H

#include "base/text.h"
#include "format/json_memo.h"
#include "input/clinfo/repair/paste.h"
#include "model/report.h"

/* Rewrites `bytes` in place; the report does not refer to them. `not_understood` receives the
 * lines of a dump that were left out. NULL with the error set if this is no report or dump. */
Report *input_parse(Arena *arena, Text *bytes, Lines *not_understood, Error *error);

/* The same for one input of many, and faster. The report lasts until the memo's next use. */
Report *input_parse_next(JsonMemo *memo, Arena *arena, Text *bytes, Lines *not_understood,
                         Error *error);

#endif
