/* The result of `check` in words. */
#include "base/str.h"
#include "check/check.h"
#include "model/display.h"

const Tone requirement_tones[] = {
    [ANSWER_NO] = TONE_BAD, [ANSWER_YES] = TONE_GOOD, [ANSWER_UNKNOWN] = TONE_WARNING};

static const char *describe_listing(Arena *arena, const Listing *listing)
{
    const char *address = listing->address;
    return arena_printf(arena, "%s [%s]%s%s", device_name(listing->device),
                        platform_name(listing->platform), address ? " at " : "",
                        str_or(address, ""));
}

static void add_results(Arena *arena, Section *section, const Check *check,
                        const DeviceResult *device, const char *role)
{
    const char *subject =
        arena_printf(arena, "%s%s", role, describe_listing(arena, &device->listing));
    FOR_EACH (const RequirementResult, result, device->results)
        *VECTOR_PUSH(arena, section->entries) = (Entry){
            .label = requirement_status_names[result->met],
            .tone = requirement_tones[result->met],
            .fails = result->met != ANSWER_YES && check->verdict == VERDICT_FAILED,
            .subject = subject,
            .name = result->requirement->text,
            .message =
                arena_printf(arena, "%s: wanted %s, found %s", result->requirement->text,
                             result->requirement->wanted,
                             requirement_found(arena, result->requirement, device->candidate)),
        };
}

static void add_failing_devices(Arena *arena, Section *section, const Check *check)
{
    FOR_EACH (const DeviceResult, device, check->devices)
        if (device->fails_on_every_platform)
            add_results(arena, section, check, device, "");
}

static const DeviceResult *first_matching(const Check *check)
{
    FOR_EACH (const DeviceResult, device, check->devices)
        if (!device->unmet)
            return device;
    return NULL;
}

static void describe_devices(Arena *arena, Page *page, const Check *check, const Policy *policy)
{
    Strings matching = {0};
    FOR_EACH (const DeviceResult, device, check->devices)
        if (!device->unmet)
            strings_add(arena, &matching, describe_listing(arena, &device->listing));
    if (policy->groups.count)
        strings_add(arena, &page->preamble,
                    check->required.group
                        ? arena_printf(arena, "Group: %s", check->required.group->title)
                        : "None of the policy's groups fits this host.");
    if (matching.count > 1 || (matching.count && check->matched < check->wanted && check->closest))
        strings_add(arena, &page->preamble,
                    arena_printf(arena, "Matching: %s", strings_join(arena, &matching, 8)));
    if (check->devices.count == 0 && !check->gaps.of[GAP_DUMP_CUT].is_present)
        strings_add(arena, &page->preamble,
                    policy->device_filter.count
                        ? "None of the devices is one that the policy covers."
                        : "There is no OpenCL device.");
}

static Section section_of_requirements(Arena *arena, const Check *check)
{
    Section section = {0};
    if (check->matched < check->wanted && check->required.count == COUNT_ALL)
        add_failing_devices(arena, &section, check);
    else if (check->matched < check->wanted && check->closest)
        add_results(arena, &section, check, check->closest, "Closest device: ");
    else if (first_matching(check))
        add_results(arena, &section, check, first_matching(check), "");
    return section;
}

static void put_first(Arena *arena, Page *page, Section first)
{
    Page own = {0};
    page_add_section(arena, &own, first);
    FOR_EACH (const Section, section, page->sections)
        page_add_section(arena, &own, *section);
    page->sections = own.sections;
}

Section section_of_problems(Arena *arena, const Check *check, const Policy *policy)
{
    Section section = {0};
    FOR_EACH (const Finding, problem, check->problems)
        section_add_finding(arena, &section, problem,
                            entry_of_finding(arena, problem, policy, FOR_OPERATOR));
    return section;
}

Page check_page(Arena *arena, const Check *check, const Policy *policy, const char *title)
{
    Page page = {.command = "check",
                 .title = title,
                 .has_verdict = true,
                 .verdict = check->verdict,
                 .conclusion = check_conclusion(arena, check),
                 .notes = check->hints};
    describe_devices(arena, &page, check, policy);
    page_add_section(arena, &page, section_of_requirements(arena, check));
    page_add_section(arena, &page, section_of_problems(arena, check, policy));
    note_gaps(arena, &page.notes, "Not compared", &check->gaps, 8);
    return page;
}

void check_add_to_page(Arena *arena, Page *page, const Check *check, const Policy *policy)
{
    describe_devices(arena, page, check, policy);
    /* Too few devices fail without any result that does, and must not get lost among many findings.
     */
    if (check->matched < check->wanted && !check->closest && check->verdict == VERDICT_FAILED)
        *VECTOR_PUSH(arena, page->cases) =
            (Entry){"unmet", TONE_BAD, .fails = true, .name = "count",
                    .message = check_conclusion(arena, check)};
    put_first(arena, page, section_of_requirements(arena, check));
    strings_append(arena, &page->notes, &check->hints);
    page->conclusion =
        arena_printf(arena, "%s; %s", page->conclusion, check_conclusion(arena, check));
}

/* The page for a recipient */

const char *requirement_plain_name(Arena *arena, const Requirement *requirement)
{
    const Property *property = requirement->property;
    const char *name = property && !requirement->host_key ? property_plain_name(property) : NULL;
    return name && !property_lists_features(property)
               ? arena_printf(arena, "%s (%s)", name, requirement->wanted)
               : display_extension(arena, requirement->text);
}

static void add_shortfalls(Arena *arena, Section *section, const DeviceResult *device)
{
    const Listing *listing = &device->listing;
    const char *subject = arena_printf(arena, "%s%s%s, under %s", device_name(listing->device),
                                       listing->address ? " at " : "", str_or(listing->address, ""),
                                       platform_name(listing->platform));
    FOR_EACH (const RequirementResult, result, device->results) {
        if (result->met == ANSWER_YES)
            continue;
        Entry entry = {.subject = subject,
                       .device = device_name(listing->device),
                       .gist = requirement_plain_name(arena, result->requirement)};
        entry.message =
            arena_printf(arena, "Needed: %s. Found: %s", entry.gist,
                         requirement_found(arena, result->requirement, device->candidate));
        entry_set_health(&entry, result->met == ANSWER_NO ? HEALTH_UNMET : HEALTH_UNCERTAIN);
        entry.label = result->met == ANSWER_NO ? "Not met" : "Not known";
        *VECTOR_PUSH(arena, section->entries) = entry;
    }
}

static Section section_of_shortfalls(Arena *arena, const Check *check)
{
    bool needs_all = check->required.count == COUNT_ALL;
    Section section = {"What is not met", .lead = !needs_all && check->devices.count > 1
                                                      ? "This is the device that comes closest."
                                                      : NULL};
    FOR_EACH (const DeviceResult, device, check->devices)
        if (check->matched < check->wanted &&
            (needs_all ? device->fails_on_every_platform : device == check->closest))
            add_shortfalls(arena, &section, device);
    return section;
}

/* Every requirement on every device. */
static Section section_of_results(Arena *arena, const Check *check)
{
    static const char *const words[] = {
        [ANSWER_NO] = "Not met", [ANSWER_YES] = "Met", [ANSWER_UNKNOWN] = "Not known"};
    Section section = section_of_table(arena, "Requirements, device by device",
                                       STRING_LIST("Requirement", "Result", "Found", "Device"));
    FOR_EACH (const DeviceResult, device, check->devices)
        FOR_EACH (const RequirementResult, result, device->results)
            section_add_row(
                arena, &section,
                STRING_LIST(requirement_plain_name(arena, result->requirement), words[result->met],
                            requirement_found(arena, result->requirement, device->candidate),
                            describe_listing(arena, &device->listing)))
                ->cells.items[1]
                .tone = requirement_tones[result->met];
    return section;
}

static const char *headline_of(Arena *arena, const Check *check)
{
    return arena_printf(arena, "%s.", capitalise(arena, check_conclusion(arena, check)));
}

Page check_recipient_page(Arena *arena, const Check *check, const Policy *policy,
                          const Report *report, const char *name)
{
    Page page = {
        "check",
        arena_printf(arena, "Does %s have what is needed?", str_or(report_host_name(report), name)),
        .has_verdict = true, .verdict = check->verdict};
    GradedSections problems = {0};
    FOR_EACH (const Finding, problem, check->problems)
        graded_add(arena, &problems, problem,
                   entry_of_finding(arena, problem, policy, FOR_RECIPIENT));
    strings_add(arena, &page.answer, headline_of(arena, check));
    page_date_by_report(arena, &page, report);
    describe_devices(arena, &page, check, policy);
    page_add_section(arena, &page, section_of_shortfalls(arena, check));
    page_add_graded(arena, &page, problems);
    page_add_section(arena, &page,
                     section_of_lines(arena, "Also noticed", "Remark", &check->hints));
    page_add_section(arena, &page, section_of_results(arena, check));
    page_add_section(arena, &page, section_of_gaps(arena, &check->gaps, FOR_RECIPIENT));
    return page;
}

void check_add_to_recipient_page(Arena *arena, Page *page, const Check *check, const Policy *policy)
{
    describe_devices(arena, page, check, policy);
    put_first(arena, page, section_of_shortfalls(arena, check));
    page_add_section(arena, page, section_of_lines(arena, "Also noticed", "Remark", &check->hints));
    page_add_section(arena, page, section_of_results(arena, check));
    /* The first sentence is in the colour of the verdict, so it must be one that fails. */
    Strings answer = {0};
    bool leads = check->verdict == VERDICT_FAILED;
    if (leads)
        strings_add(arena, &answer, headline_of(arena, check));
    strings_append(arena, &answer, &page->answer);
    if (!leads)
        strings_add(arena, &answer, headline_of(arena, check));
    page->answer = answer;
}
