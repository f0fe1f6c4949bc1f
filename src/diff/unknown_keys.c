#include "diff/unknown_keys.h"

#include "base/hash.h"
#include "base/map.h"

/* Adds a finding for each key of `these` that `those` lacks or, if asked, has otherwise. */
static void note_unknown_keys(Arena *arena, Findings *findings, const Node *these,
                              const Node *those, const char *if_absent, bool compare_values)
{
    Map others = {0};
    for (Node *member = those ? those->first : NULL; member; member = member->next)
        map_put(arena, &others, hash_string(0, member->key), member);
    FOR_EACH_CHILD (member, these) {
        const Node *other = map_get(&others, hash_string(0, member->key));
        if (!other || (compare_values && node_hash(member) != node_hash(other)))
            findings_add(arena, findings, RULE_UNKNOWN_KEY_CHANGED,
                         "%s, which this release does not know, %s", member->key,
                         other ? "changed" : if_absent)
                ->item = member->key;
    }
}

void compare_unknown_keys(Arena *arena, Findings *findings, ExtraAnswers before, ExtraAnswers after)
{
    note_unknown_keys(arena, findings, before.properties, after.properties,
                      "is only in the old report", true);
    note_unknown_keys(arena, findings, after.properties, before.properties,
                      "is only in the new report", false);
}
