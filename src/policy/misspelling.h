/* Finds lists, patterns and wrong quotes in the text of a requirement. It is compared as it stands,
 * so "name!~H100,H200" would exclude neither card. */
#ifndef CLREPORT_POLICY_MISSPELLING_H
#define CLREPORT_POLICY_MISSPELLING_H

#include <stdbool.h>

#include "base/arena.h"

typedef struct {
    const char *key;
    const char *text; /* as it was typed, with any quotes */
    bool is_negated, is_substring;
} TextComparison;

/* What is wrong with the text and how to write it, or NULL. */
const char *find_misspelling(Arena *arena, TextComparison comparison);

/* The text inside one pair of straight quotes, or NULL if it is not quoted so. */
const char *quoted_text(Arena *arena, const char *text);

#endif
