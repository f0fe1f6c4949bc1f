/* Reads a dump in one of the dialects that put one property on a line. */
#ifndef CLREPORT_INPUT_CLINFO_LINE_READER_H
#define CLREPORT_INPUT_CLINFO_LINE_READER_H

#include "input/clinfo/dump.h"

/* Fills the report, or fails with the error set. */
bool dump_read_lines(Dump *dump, const Lines *lines, bool ends_with_newline);

#endif
