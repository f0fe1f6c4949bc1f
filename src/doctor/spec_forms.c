#include "doctor/spec_forms.h"

#include <inttypes.h>

#include "base/str.h"
#include "os/search.h"

/* White space at the end of a text is lost in a dump, so the one after a version may be missing. */
static bool is_banner(const char *text, const char *opening)
{
    uint64_t number;
    return scan_literal(&text, opening) && scan_digits(&text, 10, &number) &&
           scan_literal(&text, ".") && scan_digits(&text, 10, &number) && (!*text || *text == ' ');
}

static void check_banners(Breaches *breaches)
{
    static const struct {
        PropertyId id;
        const char *opening;
    } banners[] = {
        {PLATFORM_version, "OpenCL "},
        {DEVICE_version, "OpenCL "},
        {DEVICE_opencl_c_version, "OpenCL C "},
    };
    for (size_t i = 0; i < COUNT_OF(banners); i++) {
        PropertyId id = banners[i].id;
        const Value *value = breaches_witness(breaches, id);
        bool is_moot = id == DEVICE_opencl_c_version &&
                       !answers_number(breaches->answers, DEVICE_compiler_available, false);
        if (value && !is_moot && !is_banner(value->text, banners[i].opening))
            breaches_add(breaches, id, "%s is \"%s\", not of the form \"%sMAJOR.MINOR ...\"",
                         property_table[id].key, value->text, banners[i].opening);
    }
}

static void check_conformance_version(Breaches *breaches)
{
    PropertyId id = DEVICE_latest_conformance_version_passed;
    const Value *value = breaches_witness(breaches, id);
    if (value &&
        !pattern_fits("v[0-9][0-9][0-9][0-9]-[0-9][0-9]-[0-9][0-9]-[0-9][0-9]", value->text))
        breaches_add(breaches, id, "%s is \"%s\", not of the form vYYYY-MM-DD-NN",
                     property_table[id].key, value->text);
}

static void check_node_mask(Breaches *breaches)
{
    const Value *mask = breaches_witness(breaches, DEVICE_node_mask);
    if (mask && answers_number(breaches->answers, DEVICE_luid_valid, false) &&
        (!mask->number || mask->number & (mask->number - 1)))
        breaches_add(breaches, DEVICE_node_mask,
                     "node_mask is 0x%" PRIx64 ", but with a valid LUID it must have one bit",
                     mask->number);
}

/* The name as the plain list has it. That of an IL holds its version, as in "SPIR-V_1.2". */
static const char *plain_name(Arena *arena, const Property *property, const Item *item)
{
    if (property_id(property) != DEVICE_ils_with_version)
        return item->name;
    Version version = version_unpack(item->number);
    return arena_printf(arena, "%s_%u.%u", item->name, version.major, version.minor);
}

static const char *names_only_in(Arena *arena, const char *key, const Value *own,
                                 const Value *other)
{
    enum { MAX_NAMED = 5 };
    Strings names = {0};
    FOR_EACH_ITEM (item, own)
        if (!value_find_name(other, item->name))
            strings_add(arena, &names, item->name);
    return names.count ? arena_printf(arena, "; only %s has %s", key,
                                      strings_join(arena, &names, MAX_NAMED))
                       : "";
}

static void compare_lists(Breaches *breaches, const Property *property, const Value *versioned,
                          const Property *twin, const Value *plain)
{
    Arena *arena = breaches->arena;
    Value draft = {0};
    FOR_EACH_ITEM (item, versioned)
        value_add_item(arena, &draft, plain_name(arena, property, item), 0);
    const Value *names = value_finish(arena, twin, draft);
    const char *only_plain = names_only_in(arena, twin->key, plain, names),
               *only_versioned = names_only_in(arena, property->key, names, plain);
    if (!*only_plain && !*only_versioned)
        return;
    breaches_add(breaches, property_id(property), "%s and %s differ%s%s", twin->key, property->key,
                 only_plain, only_versioned);
    /* Which of the two is right is not known, so no other rule can rest on either. */
    breaches->is_blamed[property_id(twin)] = true;
}

static void check_twin(Breaches *breaches, const Property *property, const Value *value)
{
    const Property *twin = property_by_key(property->scope, property->twin);
    const Value *older = breaches_witness(breaches, property_id(twin));
    uint64_t version;
    if (older && property->type == TYPE_VERSIONED_NAMES)
        compare_lists(breaches, property, value, twin, older);
    else if (older && property->type == TYPE_VERSION &&
             version_from_banner(older->text, &version) &&
             version != value->number - version_unpack(value->number).patch)
        breaches_add(breaches, property_id(property), "%s is %s, although %s is \"%s\"",
                     property->key, version_format(breaches->arena, value->number), twin->key,
                     older->text);
}

/* NVIDIA and PoCL give the capabilities of device queues in 4 bytes, and both are conformant. */
static bool has_wrong_size(const Property *property, const Value *value)
{
    return value->odd_size && property_id(property) != DEVICE_device_enqueue_capabilities;
}

void spec_check_forms(Breaches *breaches)
{
    check_banners(breaches);
    check_conformance_version(breaches);
    check_node_mask(breaches);
    FOR_EACH_PROPERTY (property) {
        const Value *value = breaches_witness(breaches, property_id(property));
        if (value && property->twin)
            check_twin(breaches, property, value);
        else if (value && has_wrong_size(property, value))
            breaches_add(breaches, property_id(property),
                         "%s comes in %u bytes, which is not the size of its type", property->key,
                         value->odd_size);
    }
}
