/* Environment variables that keep a card from its driver. A trial settles whether one does. Without
 * a trial, the variable's value has to. */
#include <string.h>

#include "base/str.h"
#include "doctor/internal.h"
#include "model/privacy.h"

static const char *describe_variable(const DoctorInput *input, const char *name)
{
    const char *value = host_fact(input, "environment", name);
    return !value   ? FORMAT("%s is set", name)
           : *value ? FORMAT("%s is '%s'", name, value)
                    : FORMAT("%s is empty", name);
}

static Cause hidden_by(const DoctorInput *input, const char *name, const char *effect)
{
    return CAUSE(FORMAT("%s, which %s", describe_variable(input, name), effect),
                 FORMAT("Unless that is meant, unset %s.", name));
}

static bool has_unusable_driver(const DoctorInput *input)
{
    const Driver *driver = input->installation.driver;
    return driver && driver_is_unusable_before_probes(driver);
}

static Cause verified(Cause cause)
{
    cause.is_verified = true;
    return cause;
}

/* The name of the trial without both of a runtime's variables, or NULL unless both are set. */
static const char *both_variables(const DoctorInput *input)
{
    const char *const *names = input->installation.runtime->variables;
    return names[1] && host_fact(input, "environment", names[0]) &&
                   host_fact(input, "environment", names[1])
               ? FORMAT("%s and %s", names[0], names[1])
               : NULL;
}

Cause variable_hides_in_trial(const DoctorInput *input)
{
    const char *const *names = input->installation.runtime->variables;
    const char *both = both_variables(input),
               *effect = input->installation.has_devices ? "hides the cards that it does not name"
                                                         : "hides every card";
    if (has_unusable_driver(input))
        return NO_CAUSE;
    for (size_t i = 0; i < MAX_RUNTIME_NAMES && names[i]; i++)
        if (find_successful_trial(input, EVIDENCE_TRIED_UNSET, names[i]))
            return verified(hidden_by(input, names[i], effect));
    if (!both || !find_successful_trial(input, EVIDENCE_TRIED_UNSET, both))
        return NO_CAUSE;
    return verified(CAUSE(FORMAT("%s and %s, and each %s", describe_variable(input, names[0]),
                                 describe_variable(input, names[1]), effect),
                          FORMAT("Unless that is meant, unset %s.", both)));
}

static Cause cause_of_setting(const DoctorInput *input, const char *setting)
{
    Cause of_rusticl = str_starts(setting, "RUSTICL_ENABLE=") ? rusticl_is_off(input) : NO_CAUSE;
    if (of_rusticl.text)
        return of_rusticl;
    if (scan_literal(&setting, "LD_LIBRARY_PATH="))
        return CAUSE(
            FORMAT("its driver needs a library in %s, where the dynamic linker does not look",
                   setting),
            FORMAT("Add %s to LD_LIBRARY_PATH. To make that last, name it in /etc/ld.so.conf, "
                   "and run ldconfig.",
                   setting));
    if (!str_starts(setting, "OCL_ICD_VENDORS="))
        return CAUSE(FORMAT("this release of its driver lists it only with %s", setting),
                     FORMAT("Set %s.", setting));
    const char *folder = str_or(report_vendors_folder(input->report), "");
    return CAUSE(
        FORMAT("its driver is registered in " SYSTEM_VENDORS ", and this loader reads %s", folder),
        FORMAT("Set %s.%s", setting,
               runs_in(input->report, "conda") ? " Or do this once: " CONDA_REMEDY : ""));
}

Cause variable_is_at_fault(const DoctorInput *input)
{
    const Observation *unset = find_successful_trial(input, EVIDENCE_TRIED_UNSET, NULL),
                      *set = find_successful_trial(input, EVIDENCE_TRIED_SET, NULL);
    if (!unset)
        return set ? verified(cause_of_setting(input, set->source)) : NO_CAUSE;
    const char *effect = !*unset->subject ? "leaves its driver out"
                         : str_starts(unset->source, "LD_")
                             ? "gives its driver a library that does not fit"
                         : has_unusable_driver(input) ? "makes its driver fail"
                                                      : "keeps its driver from listing it";
    return verified(CAUSE(FORMAT("%s, which %s", describe_variable(input, unset->source), effect),
                          FORMAT("Unset %s, or correct it.", unset->source)));
}

static size_t count_cards_of_vendor(const DoctorInput *input)
{
    size_t count = 0;
    FOR_EACH (const Card, card, input->report->cards)
        count += card_vendor(card) == input->installation.runtime->vendor;
    return count;
}

/* Drivers stop reading a list of visible devices at the first entry that names no card. */
static bool may_select_a_card(const DoctorInput *input, const char *list)
{
    uint64_t index, cards = count_cards_of_vendor(input);
    if (scan_digits(&list, 10, &index))
        return index < cards || cards == 0;
    return str_starts(list, "GPU-") || str_starts(list, "MIG-") || str_starts(list, REMOVED) ||
           is_digest(list);
}

/* Returns NULL if the variable is not set, or if its removal would change nothing. */
static const char *suspect_value(const DoctorInput *input, const char *name)
{
    bool lacks_module = !str_equal(bound_module(input), needed_module(input));
    return !name || lacks_module || input->installation.unregistered ||
                   has_unusable_driver(input) ||
                   trial_has_failed(input, EVIDENCE_TRIED_UNSET,
                                    str_or(both_variables(input), name))
               ? NULL
               : host_fact(input, "environment", name);
}

Cause variable_hides_all(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    for (size_t i = 0; i < MAX_RUNTIME_NAMES && !input->installation.has_devices; i++) {
        const char *value = suspect_value(input, runtime->variables[i]);
        if (value &&
            (*value ? !may_select_a_card(input, value) : i == 0 && runtime->empty_variable_hides))
            return hidden_by(input, runtime->variables[i], "hides every card");
    }
    return NO_CAUSE;
}

/* NVIDIA accepts a prefix of a UUID. */
static Tristate lists_card_id(const Strings *entries, const Card *card)
{
    const char *id = !card ? NULL
                           : str_or(answers_text(&card->answers, CARD_uuid),
                                    answers_text(&card->answers, CARD_unique_id));
    Tristate is_named = ANSWER_NO;
    for (size_t i = 0; i < entries->count; i++) {
        const char *entry = entries->items[i];
        if (!id || !scan_literal(&entry, "GPU-"))
            is_named = ANSWER_UNKNOWN;
        else if (str_starts_nocase(id, entry))
            return ANSWER_YES;
    }
    return is_named;
}

/* What the list does to the card, or NULL if it explains nothing. Drivers number cards in their own
 * order, so a list of numbers can explain only why some cards are missing, not which. */
static const char *effect_of_list(const DoctorInput *input, const char *list)
{
    Strings entries = str_split(input->arena, list, ",");
    Tristate is_named = lists_card_id(&entries, input->card);
    bool has_devices = input->installation.has_devices;
    if (entries.count == 0 || is_named == ANSWER_YES)
        return NULL;
    if (is_named == ANSWER_NO ||
        (has_devices && (!input->card || entries.count < count_cards_of_vendor(input))))
        return "hides the cards that it does not name";
    return has_devices || is_digit(*list)
               ? NULL
               : "may hide it; this report cannot tell which cards it names";
}

Cause variable_selects_others(const DoctorInput *input)
{
    const char *const *names = input->installation.runtime->variables;
    for (size_t i = 0; i < MAX_RUNTIME_NAMES; i++) {
        const char *effect = effect_of_list(input, str_or(suspect_value(input, names[i]), ""));
        if (effect)
            return hidden_by(input, names[i], effect);
    }
    return NO_CAUSE;
}

bool rusticl_is_asked_for(const DoctorInput *input)
{
    const char *needed = gallium_driver(input),
               *enabled = str_or(host_fact(input, "environment", "RUSTICL_ENABLE"), "");
    return needed && strstr(enabled, needed);
}

Cause rusticl_is_off(const DoctorInput *input)
{
    const char *needed = gallium_driver(input);
    const char *enabled = host_fact(input, "environment", "RUSTICL_ENABLE");
    if (!needed || rusticl_is_asked_for(input) ||
        (enabled && (!input->card || strstr(enabled, "zink"))) ||
        trial_has_failed(input, EVIDENCE_TRIED_SET, FORMAT("RUSTICL_ENABLE=%s", needed)))
        return NO_CAUSE;
    const char *state = enabled ? FORMAT("it is '%s'", enabled)
                        : node_get(input->report->host, "environment")
                            ? "it is not set"
                            : "this report does not say whether it is set";
    return CAUSE(
        FORMAT("rusticl lists only the drivers that RUSTICL_ENABLE or its build names, and %s",
               state),
        FORMAT("To use rusticl, set RUSTICL_ENABLE=%s.",
               input->card ? needed : "radeonsi, iris, nouveau or llvmpipe"));
}
