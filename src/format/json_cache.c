/* Reads many JSON reports without parsing again what they repeat.
 *
 * Nearly all of a report is its sections "properties" and "errors", and nearly all of their members
 * have the same spelling, byte for byte, as on the device or the host before. So each section is
 * replaced by a placeholder, and its members are looked up by their spelling. json_read parses only
 * the new members, and the outline that is left. Every piece is valid JSON, and every placeholder
 * must turn up as a value, so the result is the same as from parsing the whole. */
#include <string.h>

#include "base/hash.h"
#include "base/str.h"
#include "format/internal.h"

#define PLACEHOLDER "\xff" /* cannot occur in UTF-8 */

enum {
    MAX_CACHE_BYTES = 2 << 20, /* then it is emptied, since each host adds its own UUIDs */
    MAX_TEXT_BYTES = 1 << 20,  /* too short to exceed MAX_DOCUMENT_VALUES */
    MAX_SPELLINGS_TRIED = 16,
    MAX_MISSES = 256, /* then a key is taken to have a new value on each device, as a UUID has */
    HALF_NESTING = MAX_NESTING / 2, /* the outline and a member may each use half */
};

_Static_assert(MAX_TEXT_BYTES / 2 < MAX_DOCUMENT_VALUES, "the cache does not count values");

typedef struct Spelling Spelling;
struct Spelling {
    Spelling *next;
    const char *text; /* from after a '{' or ',' up to and including the next ',' or '}' */
    size_t length;
    CachedMember member;
};

typedef struct MemberKey MemberKey;
struct MemberKey {
    Spelling *spellings; /* the one used last comes first */
    MemberKey *next;     /* the key that came after it last time, which most likely does again */
    size_t last_section;
    size_t misses; /* members in a row that had none of its spellings */
};

typedef struct {
    JsonCache *cache;
    Arena *arena;
    const char *at, *end;
    MemberKey *last_key;
    Node *sections; /* a list of those that were extracted and are not yet restored */
} Splitter;

/* Whether the key's spellings are worth keeping and searching. One that was given up is tried again
 * now and then, since the next hosts may be of another kind. */
static bool is_worth_caching(const MemberKey *key)
{
    return key->misses < MAX_MISSES || key->misses % MAX_MISSES < MAX_SPELLINGS_TRIED;
}

/* Finds the spelling that is next in the text, and moves it to the front. */
static const Node *take_spelling(Splitter *splitter, MemberKey *key)
{
    Spelling **link = &key->spellings;
    size_t limit = is_worth_caching(key) ? MAX_SPELLINGS_TRIED : 0;
    for (size_t tried = 0; *link && tried < limit; tried++, link = &(*link)->next) {
        Spelling *spelling = *link;
        if (spelling->length <= (size_t)(splitter->end - splitter->at) &&
            memcmp(spelling->text, splitter->at, spelling->length) == 0) {
            *link = spelling->next;
            spelling->next = key->spellings;
            key->spellings = spelling;
            key->misses = 0;
            splitter->at += spelling->length;
            return spelling->member.node;
        }
    }
    return NULL;
}

/* The length of the member at `text`, with the ',' or '}' that ends it; or 0. */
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

static const Node *add_spelling(JsonCache *cache, MemberKey *key, const char *text, size_t length,
                                const Node *parsed)
{
    Arena *kept = &cache->arena;
    Node *node = node_copy(kept, parsed);
    node->key = arena_string(kept, parsed->key);
    Spelling *spelling = ARENA_NEW(kept, Spelling);
    *spelling =
        (Spelling){key->spellings, arena_copy(kept, text, length), length, .member.node = node};
    key->spellings = spelling;
    map_put(kept, &cache->members, pointer_key(node->key), &spelling->member);
    return node;
}

static const Node *parse_member(Splitter *splitter, MemberKey *key, uint64_t key_hash)
{
    const char *text = splitter->at;
    size_t length = measure_member(text);
    if (length == 0)
        return NULL;
    char *alone = arena_substring(splitter->arena, text - 1, length + 1);
    alone[0] = '{';
    alone[length] = '}';
    Error ignored;
    const Node *parsed = node_first(json_read(splitter->arena, alone, KEYS_UNIQUE, &ignored));
    /* A key with an escape is not cached, since it could be a duplicate of another key. */
    if (!parsed || hash_string(0, parsed->key) != key_hash)
        return NULL;
    splitter->at += length;
    key->misses++;
    return is_worth_caching(key) ? add_spelling(splitter->cache, key, text, length, parsed)
                                 : parsed;
}

/* Reads a member that has no spelling of the expected key, and gives its real key. */
static const Node *take_unexpected(Splitter *splitter, MemberKey **key)
{
    JsonCache *cache = splitter->cache;
    const MemberKey *tried = *key;
    const char *opening = strchr(splitter->at, '"');
    const char *closing = opening ? strchr(opening + 1, '"') : NULL;
    if (!closing)
        return NULL;
    /* A hash saves copying the key, and a collision is harmless since spellings are compared. */
    uint64_t key_hash = hash_bytes(0, opening + 1, (size_t)(closing - opening - 1));
    *key = map_get_or_add(&cache->arena, &cache->keys, number_key(key_hash), sizeof **key);
    const Node *member = *key == tried ? NULL : take_spelling(splitter, *key);
    return member ? member : parse_member(splitter, *key, key_hash);
}

static bool extract_member(Splitter *splitter, Node *section)
{
    MemberKey *key = splitter->last_key->next;
    const Node *member = key ? take_spelling(splitter, key) : NULL;
    if (!member)
        member = take_unexpected(splitter, &key);
    /* A key that is repeated in its section is an error. */
    if (!member || key->last_section == splitter->cache->sections)
        return false;
    key->last_section = splitter->cache->sections;
    splitter->last_key->next = key;
    splitter->last_key = key;
    node_add_copy(section, member->key, member);
    return true;
}

static bool extract_section(Splitter *splitter)
{
    Node *section = node_add(splitter->sections, NULL, NODE_MAP);
    splitter->cache->sections++;
    for (splitter->at++; splitter->at[-1] != '}';)
        if (!extract_member(splitter, section))
            return false;
    return true;
}

/* If the text from `start` to `*end` ends with the literal and any blanks, moves `*end` before
 * them. */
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

static bool extract_sections(Splitter *splitter, Text *outline)
{
    for (const char *brace; (brace = find_section(splitter->at));) {
        text_add_bytes(outline, splitter->at, (size_t)(brace - splitter->at));
        text_add(outline, "\"" PLACEHOLDER "\"");
        splitter->at = brace;
        if (!extract_section(splitter))
            return false;
    }
    text_add(outline, splitter->at);
    return true;
}

static void restore_sections(Node *sections, Node *parent, size_t depth)
{
    for (Node *node = parent->first; node && depth < HALF_NESTING; node = node->next) {
        const Node *section = sections->first;
        if (section && node->kind == NODE_STRING && str_equal(node->text, PLACEHOLDER)) {
            node->kind = NODE_MAP;
            node->text = NULL;
            node->first = section->first;
            node->last = section->last;
            sections->first = section->next;
        } else {
            restore_sections(sections, node, depth + 1);
        }
    }
}

const Node *json_cache_read(JsonCache *cache, Arena *arena, const char *text)
{
    size_t length = strlen(text);
    if (length > MAX_TEXT_BYTES)
        return NULL;
    if (arena_size(&cache->arena) > MAX_CACHE_BYTES) {
        arena_reset(&cache->arena);
        *cache = (JsonCache){.arena = cache->arena};
    }
    Splitter splitter = {cache,         arena,           text,
                         text + length, &(MemberKey){0}, node_new(arena, NODE_LIST)};
    Text outline = {0};
    Error ignored;
    Node *root = extract_sections(&splitter, &outline)
                     ? json_read(arena, outline.data, KEYS_UNIQUE, &ignored)
                     : NULL;
    text_free(&outline);
    if (root)
        restore_sections(splitter.sections, root, 1);
    return splitter.sections->first ? NULL : root;
}

/* Copies of a node share the pointer to its key, which therefore identifies the original. */
CachedMember *json_cache_find(const JsonCache *cache, const Node *member, CachedMember *previous)
{
    if (previous && previous->next && previous->next->node->key == member->key)
        return previous->next;
    CachedMember *found = cache ? map_get(&cache->members, pointer_key(member->key)) : NULL;
    if (previous)
        previous->next = found;
    return found;
}

void json_cache_free(JsonCache *cache)
{
    arena_free(&cache->arena);
    *cache = (JsonCache){0};
}
