/* What doctor warns of in the new report and not in the old one, where the diff has not said it. */
#include "base/str.h"
#include "diff/internal.h"
#include "doctor/doctor.h"

static bool is_about_cards(Rule rule)
{
    return rule == RULE_CARD_NOT_OFFERED || rule == RULE_BAR_TOO_SMALL ||
           rule == RULE_ROW_REMAP_FAILED || rule == RULE_ROW_REMAP_PENDING;
}

/* With an update, a driver's file and its devices may get other names. */
static Key diagnosis_key(const Finding *finding, const char *card)
{
    if (is_about_cards(finding->rule))
        return (Key){{finding->rule}, {card}};
    if (finding->property)
        return (Key){.numbers = {finding->rule, property_id(finding->property)}};
    return finding->item ? (Key){.numbers = {finding->rule, driver_family(finding->item)}}
                         : (Key){{finding->rule}, {finding->part->platform}};
}

/* The old report's card that is now at this address, or NULL. */
static const Card *former_card(const Diff *diff, const char *address)
{
    FOR_EACH (const CardPair, pair, diff->cards)
        if (pair->after && str_equal(card_address(pair->after), address))
            return pair->before;
    return NULL;
}

/* Whether a finding of the diff reports the same fault. A breach of the specification is added
 * only on a device that has not got worse otherwise. */
static bool accounts_for(const Finding *own, const Finding *diagnosis, const Card *former)
{
    bool is_loss = own->rule == RULE_DEVICE_LOST || own->rule == RULE_DRIVER_FAILED;
    switch (diagnosis->rule) {
    case RULE_CARD_NOT_OFFERED:
        return is_loss && (!former || former->is_offered != ANSWER_NO);
    case RULE_PLATFORM_EMPTY:
        return is_loss;
    case RULE_DRIVER_FAILED:
        return own->driver == diagnosis->driver && finding_is_negative(own);
    case RULE_BAR_TOO_SMALL:
        return own->property == &property_table[CARD_bar_size] && finding_is_negative(own);
    case RULE_SPEC_VIOLATED:
        return own->part->after == diagnosis->part->after && finding_is_negative(own);
    default:
        return false;
    }
}

/* Only what the old report could have shown can be new. */
static bool could_have_shown(const Diff *diff, const Finding *diagnosis)
{
    const Report *before = diff->before;
    if (is_about_cards(diagnosis->rule))
        return before->knows_cards && !report_only_driver(before);
    if (diagnosis->rule == RULE_SPEC_VIOLATED)
        return diagnosis->part->kind != PART_DEVICE ||
               report_has_answer(before, property_id(diagnosis->property));
    return diagnosis->rule == RULE_PLATFORM_DUPLICATED || report_lists_drivers(before);
}

static bool is_new(const Diff *diff, const Map *known, const Finding *diagnosis)
{
    const Card *former =
        is_about_cards(diagnosis->rule) ? former_card(diff, diagnosis->item) : NULL;
    if (map_get(known, diagnosis_key(diagnosis, former ? card_address(former) : diagnosis->item)) ||
        !could_have_shown(diff, diagnosis))
        return false;
    FOR_EACH (const Finding, own, diff->raw_findings)
        if (accounts_for(own, diagnosis, former))
            return false;
    return true;
}

/* Where cards are divided anew, there may be as many devices as before, and fewer cards. */
static bool is_lost_card(const Diff *diff, const Finding *diagnosis)
{
    const Card *former =
        diagnosis->rule == RULE_CARD_NOT_OFFERED ? former_card(diff, diagnosis->item) : NULL;
    return former && former->is_offered == ANSWER_YES;
}

/* The specification's rules take longer than the diff, which counts in a large fleet. */
static bool may_break_new_rule(const Diff *diff)
{
    FOR_EACH (const Finding, finding, diff->raw_findings)
        if (finding->rule != RULE_WITHIN_TOLERANCE &&
            finding->property != &property_table[DEVICE_driver_version])
            return true;
    return false;
}

void diff_add_diagnoses(Arena *arena, Diff *diff, Policy *policy)
{
    bool with_answers = may_break_new_rule(diff);
    Findings later = doctor_find_warnings(arena, diff->after, policy, with_answers);
    if (later.count == 0 || diff->before->incomplete.count)
        return;
    Findings earlier = doctor_find_warnings(arena, diff->before, policy, with_answers);
    Map known = {0};
    FOR_EACH (const Finding, finding, earlier)
        map_mark(arena, &known, diagnosis_key(finding, finding->item));
    VECTOR_FILTER(const Finding, finding, later,
                  !(policy->any_machine && is_about_cards(finding->rule)) &&
                      is_new(diff, &known, finding));
    if (later.count == 0)
        return;
    FOR_EACH (Finding, finding, later)
        if (!is_lost_card(diff, finding))
            finding->severity = SEVERITY_WARNING;
    size_t first = diff->raw_findings.count;
    findings_append(arena, &diff->raw_findings, later);
    policy_apply(arena, policy, &diff->raw_findings, first);
    diff->findings = findings_in_reading_order(arena, &diff->raw_findings);
    join_missing_cards(arena, &diff->findings, diff->after);
    diff->verdict = verdict_of(policy, &diff->findings, 0, &diff->gaps);
}
