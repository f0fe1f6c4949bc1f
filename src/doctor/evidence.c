/* Finds the observations that bear on a card or a driver, and puts them into words. */
#include <string.h>

#include "base/str.h"
#include "doctor/internal.h"
#include "os/text.h"

static bool is_about_input(const DoctorInput *input, const Observation *observation)
{
    EvidenceKind kind = observation->kind;
    bool may_be_general = kind == EVIDENCE_NOT_READ || kind == EVIDENCE_ENVIRONMENT ||
                          kind == EVIDENCE_TRIED_UNSET || kind == EVIDENCE_TRIED_SET;
    return (may_be_general && !*observation->subject) ||
           (input->card && str_equal(observation->subject, card_address(input->card))) ||
           str_equal(observation->subject, installation_library(&input->installation));
}

const Observation *find_matching(const DoctorInput *input, EvidenceKind kind, const char *pattern)
{
    FOR_EACH (const Observation, each, input->report->evidence)
        if (each->kind == kind && is_about_input(input, each) &&
            pattern_matches(pattern, each->text))
            return each;
    return NULL;
}

const Observation *find_observation(const DoctorInput *input, EvidenceKind kind)
{
    return find_matching(input, kind, "*");
}

static bool is_trial(const Observation *observation)
{
    return observation->kind == EVIDENCE_TRIED_UNSET || observation->kind == EVIDENCE_TRIED_SET ||
           observation->kind == EVIDENCE_TRIED_REGISTER;
}

/* A card on the bus must itself appear. Otherwise any new device of the input's driver will do, and
 * so it does for a driver whose devices cannot be matched with cards. */
static bool shows_success(const DoctorInput *input, const Observation *trial)
{
    const Runtime *runtime = input->installation.runtime;
    if (input->card && report_card_at(input->report, card_address(input->card)) &&
        !(runtime && runtime->has_own_ids))
        return str_equal(trial->text, card_address(input->card));
    return *trial->text && *trial->subject;
}

const Observation *find_successful_trial(const DoctorInput *input, EvidenceKind kind,
                                         const char *change)
{
    FOR_EACH (const Observation, each, input->report->evidence)
        if (each->kind == kind && is_about_input(input, each) &&
            (!change || str_equal(each->source, change)) && shows_success(input, each))
            return each;
    return NULL;
}

bool trial_has_failed(const DoctorInput *input, EvidenceKind kind, const char *change)
{
    FOR_EACH (const Observation, each, input->report->evidence)
        if (each->kind == kind && is_about_input(input, each) && str_equal(each->source, change))
            return !find_successful_trial(input, kind, change);
    return false;
}

static const char *describe_trial(const DoctorInput *input, const Observation *trial)
{
    const char *change = trial->kind == EVIDENCE_TRIED_UNSET ? FORMAT("without %s", trial->source)
                         : trial->kind == EVIDENCE_TRIED_SET
                             ? FORMAT("with %s", trial->source)
                             : FORMAT("with %s registered", trial->source);
    bool has_worked = find_successful_trial(input, trial->kind, trial->source);
    return FORMAT("tried %s: %s", change,
                  input->card  ? has_worked ? "the card appears" : "the card does not appear"
                  : has_worked ? "a device appears"
                               : "no device appears");
}

/* Only names from the tables go into the command, since a saved report may be anyone's. Several
 * cards get one command. */
static const char *command_to_read_log(const DoctorInput *input)
{
    const Runtime *runtime = input->installation.runtime;
    Strings words = {0};
    PciAddress address;
    size_t missing = 0;
    for (size_t i = 0; i < input->report->cards.count && missing < 2; i++)
        missing += input->report->cards.items[i].is_offered != ANSWER_YES;
    if ((missing < 2 || !runtime || !runtime->modules[0]) &&
        pci_parse(card_address(input->card), &address))
        strings_add(input->arena, &words,
                    FORMAT("%02" PRIx32 ":%02" PRIx32, address.bus, address.device));
    if (runtime && runtime->modules[0])
        strings_add(input->arena, &words,
                    str_or(card_generation(input->card)->module, runtime->modules[0]));
    if (card_vendor(input->card) == VENDOR_NVIDIA)
        strings_add(input->arena, &words, "NVRM");
    return FORMAT("%srun: sudo dmesg | grep -E '%s'",
                  runs_in_container(input->report) ? "on the host, " : "",
                  strings_join_with(input->arena, &words, "|"));
}

/* Returns NULL for what says nothing about the input. */
static const char *describe_observation(const DoctorInput *input, const Observation *seen)
{
    switch (seen->kind) {
    case EVIDENCE_NOT_READ:
        if (!str_equal(seen->source, KERNEL_LOG))
            return FORMAT("could not look at %s: %s", seen->source, seen->text);
        return input->card ? FORMAT("could not look at the kernel's log: %s; %s", seen->text,
                                    command_to_read_log(input))
                           : NULL;
    case EVIDENCE_ENVIRONMENT:
        return FORMAT("environment: %s, by %s", seen->text, seen->source);
    case EVIDENCE_KERNEL_LOG:
        return FORMAT("kernel: %s", seen->text);
    case EVIDENCE_DRIVER_LOG:
        return FORMAT("driver: %s", seen->text);
    case EVIDENCE_RESERVED:
        return FORMAT("%s reserves it for %s", seen->source, seen->text);
    case EVIDENCE_SWITCHED_OFF:
        return FORMAT("%s wrote %s", seen->text, seen->source);
    case EVIDENCE_MODULE_ABSENT:
        return FORMAT("%s has no module %s for this card", seen->source, seen->text);
    case EVIDENCE_DKMS_INSTALLED:
        return FORMAT("%s: installed for %s", seen->source, seen->text);
    case EVIDENCE_DKMS_FAILED:
        return FORMAT("%s: not installed for %s", seen->source, seen->text);
    case EVIDENCE_SIGNATURE_REQUIRED:
        return FORMAT("%s: %s is on", seen->source, seen->text);
    case EVIDENCE_MISSING_LIBRARY:
        return FORMAT("%s looked for %s, and did not find it", seen->source, seen->text);
    case EVIDENCE_MODULE_BLOCKED:
    case EVIDENCE_MODESET_OFF:
    case EVIDENCE_NO_FABRIC_MANAGER:
        return FORMAT("%s: %s", seen->source, seen->text);
    default:
        return is_trial(seen) ? describe_trial(input, seen) : NULL;
    }
}

/* Drivers look for WSL's library wherever they run. */
bool library_is_optional(const DoctorInput *input, const char *library)
{
    const Runtime *runtime = input->installation.runtime;
    if (str_starts(str_basename(library), "libdxcore."))
        return !runs_in(input->report, "wsl");
    return runtime && any_pattern_matches(runtime->optional_libraries, str_basename(library));
}

static bool is_of_interest(const DoctorInput *input, const Observation *seen, const Cause *cause)
{
    if (!is_about_input(input, seen))
        return false;
    if (seen->kind == EVIDENCE_MISSING_LIBRARY)
        return cause->is_unknown || !library_is_optional(input, seen->text);
    if (!is_trial(seen))
        return !cause->is_verified;
    return cause->is_verified ? shows_success(input, seen) : cause->is_unknown;
}

Strings describe_evidence(const DoctorInput *input, const Cause *cause)
{
    enum { MAX_OBSERVATIONS_SHOWN = 32, MAX_BYTES = 8 << 10 };
    Strings lines = {0}, not_read = {0};
    Map seen = {0};
    size_t count = 0, bytes = 0;
    FOR_EACH (const Observation, each, input->report->evidence) {
        if (!is_of_interest(input, each, cause))
            continue;
        if (count++ == MAX_OBSERVATIONS_SHOWN || bytes > MAX_BYTES) {
            strings_add(input->arena, &not_read, LEFT_OUT);
            break;
        }
        const char *line = describe_observation(input, each);
        if (line && map_mark(input->arena, &seen, text_key(line)))
            strings_add(input->arena, each->kind == EVIDENCE_NOT_READ ? &not_read : &lines, line);
        bytes += line ? strlen(line) : 0;
    }
    strings_append(input->arena, &lines, &not_read);
    return lines;
}
