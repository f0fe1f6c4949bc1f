/* Reads many JSON reports without parsing again what they repeat. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "format/internal.h"

/* Each section is cut out of the text, and a mark is left in its place. Its members are looked up
 * by their spelling, and json_read parses those that are new, and the outline that is left. Since
 * every piece is valid JSON, and every mark turns up as a value, the whole means the same. */

#define MARK "\xff" /* no UTF-8 has it */

enum {
    MEMO_SIZE = 2 << 20,    /* past this it starts afresh, since each host adds its own UUIDs */
    LONGEST_TEXT = 1 << 20, /* too short for MAX_DOCUMENT_VALUES, which no piece could tell */
    MAX_SPELLINGS = 16,     /* that are tried for one key */
    HALF_NESTING = MAX_NESTING / 2, /* for the outline, and as much for a member */
};

_Static_assert(LONGEST_TEXT / 2 < MAX_DOCUMENT_VALUES, "the memo does not count values");

typedef struct Spelling Spelling;
struct Spelling {
    Spelling *next;
    const char *text; /* all that follows a '{' or a ',', up to and with the next ',' or '}' */
    size_t length;
    KnownMember member;
};

typedef struct {
    Spelling *spellings; /* the one used last comes first */
    size_t last_section;
} MemberKey;

typedef struct {
    JsonMemo *memo;
    Arena *arena;
    const char *at, *end;
    Node *sections; /* a list of those that were cut out, and are not yet put back */
} Cutter;

/* Copies of a node share the very string of its key. */
static Key identity_of(const Node *member)
{
    return pointer_key(member->key);
}

static Spelling *recall(const Cutter *cutter, MemberKey *key)
{
    Spelling **link = &key->spellings;
    for (size_t tried = 0; *link && tried < MAX_SPELLINGS; tried++, link = &(*link)->next) {
        Spelling *spelling = *link;
        if (spelling->length <= (size_t)(cutter->end - cutter->at) &&
            memcmp(spelling->text, cutter->at, spelling->length) == 0) {
            *link = spelling->next;
            return spelling;
        }
    }
    return NULL;
}

/* With the ',' or '}' that ends it, or 0. */
static size_t measure_member(const char *text)
{
    JsonScan scan = {.depth = HALF_NESTING};
    for (size_t length = 0; text[length += strcspn(text + length, ",}")]; length++) {
        if (json_scan(&scan, text, length) != JSON_UNFINISHED)
            return 0;
        if (!scan.in_string && scan.depth == HALF_NESTING)
            return length + 1;
    }
    return 0;
}

static Spelling *learn(const Cutter *cutter, uint64_t key_hash)
{
    size_t length = measure_member(cutter->at);
    if (length == 0)
        return NULL;
    char *alone = arena_substring(cutter->arena, cutter->at - 1, length + 1);
    alone[0] = '{';
    alone[length] = '}';
    Error ignored;
    const Node *parsed = node_first(json_read(cutter->arena, alone, KEYS_UNIQUE, &ignored));
    /* A key with an escape could be another's double unnoticed. */
    if (!parsed || hash_string(0, parsed->key) != key_hash)
        return NULL;

    Arena *kept = &cutter->memo->arena;
    Node *node = node_copy(kept, parsed);
    node->key = arena_string(kept, parsed->key);
    Spelling *spelling = ARENA_NEW(kept, Spelling);
    *spelling = (Spelling){
        .text = arena_copy(kept, cutter->at, length), .length = length, .member.node = node};
    map_put(kept, &cutter->memo->members, identity_of(node), &spelling->member);
    return spelling;
}

static bool cut_member(Cutter *cutter, Node *section)
{
    JsonMemo *memo = cutter->memo;
    const char *opening = strchr(cutter->at, '"');
    const char *closing = opening ? strchr(opening + 1, '"') : NULL;
    if (!closing)
        return false;
    uint64_t key_hash = hash_bytes(0, opening + 1, (size_t)(closing - opening - 1));
    MemberKey *key = map_get_or_add(&memo->arena, &memo->keys, number_key(key_hash), sizeof *key);
    if (key->last_section == memo->sections)
        return false;
    Spelling *spelling = recall(cutter, key);
    if (!spelling && !(spelling = learn(cutter, key_hash)))
        return false;
    spelling->next = key->spellings;
    *key = (MemberKey){spelling, memo->sections};
    node_add_copy(section, spelling->member.node->key, spelling->member.node);
    cutter->at += spelling->length;
    return true;
}

static bool cut_section(Cutter *cutter)
{
    Node *section = node_add(cutter->sections, NULL, NODE_MAP);
    cutter->memo->sections++;
    for (cutter->at++; cutter->at[-1] != '}';)
        if (!cut_member(cutter, section))
            return false;
    return true;
}

/* Whether the text from `start` to `*end` ends so, blanks aside. If it does, that is taken off. */
static bool scan_back(const char *start, const char **end, const char *literal)
{
    const char *at = *end;
    size_t length = strlen(literal);
    while (at > start && is_blank(at[-1]))
        at--;
    if ((size_t)(at - start) < length || memcmp(at - length, literal, length) != 0)
        return false;
    *end = at - length;
    return true;
}

/* The opening brace of the next section that has members, or NULL. */
static const char *find_section(const char *text)
{
    for (const char *brace = text; (brace = strchr(brace, '{')); brace++) {
        const char *before = brace;
        if (scan_back(text, &before, ":") && *str_skip_blanks(brace + 1) == '"' &&
            (scan_back(text, &before, "\"properties\"") || scan_back(text, &before, "\"errors\"")))
            return brace;
    }
    return NULL;
}

static bool cut_sections(Cutter *cutter, Text *outline)
{
    for (const char *brace; (brace = find_section(cutter->at));) {
        text_add_bytes(outline, cutter->at, (size_t)(brace - cutter->at));
        text_add(outline, "\"" MARK "\"");
        cutter->at = brace;
        if (!cut_section(cutter))
            return false;
    }
    text_add(outline, cutter->at);
    return true;
}

static void put_back(Node *sections, Node *parent, size_t depth)
{
    for (Node *node = parent->first; node && depth < HALF_NESTING; node = node->next) {
        const Node *section = sections->first;
        if (section && node->kind == NODE_STRING && str_equal(node->text, MARK)) {
            node->kind = NODE_MAP;
            node->text = NULL;
            node->first = section->first;
            node->last = section->last;
            sections->first = section->next;
        } else {
            put_back(sections, node, depth + 1);
        }
    }
}

const Node *json_memo_read(JsonMemo *memo, Arena *arena, const char *text)
{
    size_t length = strlen(text);
    if (length > LONGEST_TEXT)
        return NULL;
    if (arena_size(&memo->arena) > MEMO_SIZE) {
        arena_reset(&memo->arena);
        *memo = (JsonMemo){.arena = memo->arena};
    }
    Cutter cutter = {memo, arena, text, text + length, node_new(arena, NODE_LIST)};
    Text outline = {0};
    Error ignored;
    Node *root = cut_sections(&cutter, &outline)
                     ? json_read(arena, outline.data, KEYS_UNIQUE, &ignored)
                     : NULL;
    text_free(&outline);
    if (root)
        put_back(cutter.sections, root, 1);
    return cutter.sections->first ? NULL : root;
}

KnownMember *json_memo_find(const JsonMemo *memo, const Node *member)
{
    return memo ? map_get(&memo->members, identity_of(member)) : NULL;
}

void json_memo_free(JsonMemo *memo)
{
    arena_free(&memo->arena);
    *memo = (JsonMemo){0};
}
