/* What `clinfo -l` prints, with or without `--raw`: the names of platforms and devices. */
#ifndef CLREPORT_INPUT_CLINFO_LIST_READER_H
#define CLREPORT_INPUT_CLINFO_LIST_READER_H

#include "input/clinfo/dump.h"

bool dump_is_list(const Lines *lines);
bool dump_read_list(Dump *dump, const Lines *lines);

#endif
