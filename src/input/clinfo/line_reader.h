/* Reads a dump in one of the dialects that put one property on a line. */
#ifndef CLREPORT_INPUT_CLINFO_LINE_READER_H
#define CLREPORT_INPUT_CLINFO_LINE_READER_H

#include "input/clinfo/dialect.h"
#include "input/clinfo/dump.h"

/* The dialect that knows the most lines, if it knows one that no other program prints; or NULL. */
const Dialect *dump_choose_dialect(const Lines *lines);

bool dump_read_lines(Dump *dump, const Dialect *dialect, Lines *lines);

#endif
