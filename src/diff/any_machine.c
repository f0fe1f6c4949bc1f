/* Tells what the machine decides of a processor from what its driver does, for --any-machine. */
#include "base/str.h"
#include "diff/internal.h"

bool ignores_machine(const Policy *policy, const Part *part)
{
    return policy->any_machine &&
           answers_are_of_host_processor(part->after ? part->after : part->before);
}

static bool differs(const Part *part, PropertyId id)
{
    const Value *before = answers_value(part->before, id), *after = answers_value(part->after, id);
    return before && after && before->core_hash != after->core_hash;
}

static bool has_other_model(const Part *part)
{
    Arena scratch = {0};
    const char *before = answers_text(part->before, DEVICE_name),
               *after = answers_text(part->after, DEVICE_name);
    bool has_other_name = !before || !after ||
                          !str_equal(without_driver_affixes(&scratch, before),
                                     without_driver_affixes(&scratch, after));
    arena_free(&scratch);
    return has_other_name || differs(part, DEVICE_global_mem_cache_size) ||
           differs(part, DEVICE_native_vector_width_float);
}

bool is_due_to_machine(const Policy *policy, const Part *part, const Property *property)
{
    if (property->decider == DECIDED_BY_DRIVER || !ignores_machine(policy, part))
        return false;
    if (property->decider == DECIDED_BY_MACHINE || !differs(part, DEVICE_driver_version))
        return true;
    return property->decider == DECIDED_FROM_CORES ? differs(part, DEVICE_max_compute_units)
                                                   : has_other_model(part);
}

static uint64_t memory_of(const Answers *answers)
{
    return answers_number(answers, DEVICE_global_mem_size, 0);
}

bool scales_with_memory(const Policy *policy, const Part *part, const Property *property)
{
    return property == &property_table[DEVICE_max_mem_alloc_size] &&
           ignores_machine(policy, part) && answers_allocation_share(part->after) > 0;
}

/* A little more or less memory does not explain what a new driver does. */
bool is_judged_as_share(const Policy *policy, const Part *part, const Property *property)
{
    uint64_t before = memory_of(part->before), after = memory_of(part->after);
    return scales_with_memory(policy, part, property) &&
           answers_allocation_share(part->before) > 0 && before != after &&
           !(differs(part, DEVICE_driver_version) && sizes_nearly_equal(before, after));
}

static bool is_rounded(const Answers *answers)
{
    return IS_POWER_OF_TWO(answers_number(answers, DEVICE_max_mem_alloc_size, 0));
}

/* The factor by which the share may differ between machines. */
static double share_slack(bool may_be_rounded)
{
    return may_be_rounded ? 2 : 1.01;
}

/* Rounding explains anything above half the share, and half itself is one step further down. */
uint32_t least_share_percent(const Answers *answers)
{
    double percent = MIN(answers_allocation_share(answers), 1) * 100;
    uint32_t least = (uint32_t)(percent / share_slack(is_rounded(answers))) + is_rounded(answers);
    return least <= percent ? least : 0;
}

/* A driver allows a share of the memory, which it may round to a power of two. It may also have a
 * ceiling, so under one release a limit that merely failed to rise with the memory is no loss. */
Rule rule_for_share(const Part *part)
{
    const Answers *old = part->before, *new = part->after;
    bool has_new_driver = differs(part, DEVICE_driver_version),
         has_fallen = answers_number(new, DEVICE_max_mem_alloc_size, 0) <
                      answers_number(old, DEVICE_max_mem_alloc_size, 0);
    double change = answers_allocation_share(new) / answers_allocation_share(old),
           slack = share_slack(has_new_driver ? is_rounded(old) || is_rounded(new)
                                              : is_rounded(old) && is_rounded(new));
    if (has_fallen ? memory_of(new) > memory_of(old) || change * slack <= 1
                   : has_new_driver && change * slack <= 1)
        return RULE_LIMIT_REDUCED;
    return has_new_driver && !has_fallen && change >= slack ? RULE_LIMIT_RAISED
                                                            : RULE_MACHINE_CHANGED;
}
