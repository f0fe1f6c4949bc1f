/* What drivers printed into a dump, when standard error was saved or pasted with it. */
#ifndef CLREPORT_INPUT_CLINFO_MESSAGES_H
#define CLREPORT_INPUT_CLINFO_MESSAGES_H

#include "input/clinfo/dump.h"

enum { MAX_DUMP_MESSAGES = 64, MAX_DUMP_MESSAGE_BYTES = 512 };

bool line_is_message(const Line *line);

/* Adds a crashed driver, which has no name, if the dump is incomplete and the shell reports a fault
 * right after its last line. */
void dump_note_crash(Dump *dump, const Lines *lines, uint32_t last_line);

/* Gives the report each message once, and takes those off the lines that were not understood. */
void dump_keep_messages(Dump *dump, const Lines *lines);

/* Whether LLVM says that it ends the process, which it does before clinfo has printed a word. */
bool dump_died_in_llvm(const Lines *lines);

#endif
