/* Reads many reports in JSON without parsing again what they repeat. Nearly all of a report is
 * the members of its "properties" and "errors", and nearly all of those are spelt, byte for byte,
 * as on the card or the host before. A zeroed JsonMemo is empty, and serves one thread. */
#ifndef CLREPORT_FORMAT_JSON_MEMO_H
#define CLREPORT_FORMAT_JSON_MEMO_H

#include "base/map.h"
#include "model/value.h"

/* A member that may come again, with room for what its reader made of it. */
typedef struct {
    const Node *node;
    uint32_t read_as; /* the reader's own word for the circumstances */
    const Property *property;
    const Value *value; /* in the node's arena; NULL until the reader sets it */
} KnownMember;

typedef struct {
    Arena arena;
    Map keys, members;
    size_t sections; /* seen so far */
} JsonMemo;

/* The tree that json_read makes with KEYS_UNIQUE, except that its places mean nothing. Part of it
 * is the memo's, and lasts until the next call. NULL if the text is wrong or unusual in any way:
 * json_read then has the last word. */
const Node *json_memo_read(JsonMemo *memo, Arena *arena, const char *text);

/* NULL unless this member of such a tree came from the memo, which may be NULL too. */
KnownMember *json_memo_find(const JsonMemo *memo, const Node *member);

void json_memo_free(JsonMemo *memo);

#endif
