/* Reads what `clinfo --json` printed. */
#ifndef CLREPORT_INPUT_CLINFO_JSON_READER_H
#define CLREPORT_INPUT_CLINFO_JSON_READER_H

#include "input/clinfo/dump.h"

/* Fills the report, or fails with the error set. */
bool dump_read_json(Dump *dump, const Lines *lines);

#endif
