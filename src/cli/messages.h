/* Standard error. Whatever a message quotes is shown as text. */
#ifndef CLREPORT_CLI_MESSAGES_H
#define CLREPORT_CLI_MESSAGES_H

#include "base/error.h"
#include "base/vector.h"

void print_message(const char *pattern, ...) PRINTF_LIKE(1, 2);

/* "old.json:3:7: cause". The path may be NULL. */
const char *error_describe(Arena *arena, const char *path, const Error *error);
void print_error(const char *path, const Error *error);

const char *input_name(const char *path); /* "-" in words */

#endif
