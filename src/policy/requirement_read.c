#include "policy/requirement.h"

#include "format/shape.h"

static RequirementScope subject_of(const Requirement *part)
{
    return part->host_key                            ? ABOUT_HOST
           : part->property->scope == SCOPE_CARD     ? ABOUT_CARD
           : part->property->scope == SCOPE_PLATFORM ? ABOUT_PLATFORM
                                                     : ABOUT_DEVICE;
}

static bool read_requirement(Arena *arena, const Node *node, RequirementScope subject,
                             Requirement *requirement, Error *error)
{
    static const char *const expected[ABOUT_ANYTHING + 1] = {
        [ABOUT_DEVICE] = "a requirement on the device's own properties, such as name~H100",
        [ABOUT_PLATFORM] = "a requirement on platform.KEY",
        [ABOUT_CARD] = "a requirement on card.KEY",
        [ABOUT_HOST] = "a requirement on label.KEY or host.KEY",
        [ABOUT_LISTING] = "a requirement on a device, not on its host",
    };
    const char *text = node_string(node);
    if (!text)
        return shape_refuse(node, "a requirement", error);
    if (!requirement_parse(arena, text, requirement, error))
        return FAIL_AT(error, node->place, "%s", error->cause);
    Requirements parts = requirement_parts(requirement);
    FOR_EACH (const Requirement, part, parts) {
        if (!(subject & subject_of(part)))
            return shape_refuse(node, expected[subject], error);
        /* Only `require` fails where nothing fits. The others would leave hosts or devices out. */
        if (part->misspelling && subject != ABOUT_ANYTHING)
            return FAIL_AT(error, node->place, "%s", part->misspelling);
    }
    return true;
}

bool requirements_read(Arena *arena, const Node *node, RequirementScope subject,
                       Requirements *requirements, Error *error)
{
    if (node && node->kind != NODE_LIST)
        return read_requirement(arena, node, subject, VECTOR_PUSH(arena, *requirements), error);
    FOR_EACH_CHILD (element, node)
        if (!read_requirement(arena, element, subject, VECTOR_PUSH(arena, *requirements), error))
            return false;
    return true;
}
