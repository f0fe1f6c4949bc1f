/* The shapes of the policy file, and of the documents of diff, check, doctor and fleet. */
#include "schema/notation.h"

#include "diff/pairing.h"
#include "policy/policy.h"

#define HEADING(name)                                                                              \
    FIELD("schema", "=clreport-" name, NULL), FIELD("schema_version", "#schema_version", NULL),    \
        FIELD("passed", "boolean", "True exactly when the exit code is 0.")

#define DEVICE_FIELDS                                                                              \
    FIELD("platform", "string", NULL), FIELD("device", "string", NULL),                            \
        FIELD("driver_version?", "string", NULL),                                                  \
        FIELD("location?", "string", "The PCI address, or else the UUID.")

#define GAPS FIELD("gaps?", "[#gap", "What was not compared. Format 1.0 lacks it.")
#define HEADCOUNT FIELD("hosts", "integer", NULL), FIELD("devices", "integer", NULL)

#define SELECTOR                                                                                   \
    CHOICE("rule?", rule_names, NULL),                                                             \
        FIELD("property?", "string", "A key, an OpenCL name or an alias."),                        \
        FIELD("item?", "string", "An extension, flag or driver; * and ? are wildcards."),          \
        FIELD("device?", "string", "A part of the name, a PCI address or a UUID; likewise.")

const Shape result_shapes[] = {
    {"diff", "How two reports differ.",
     FIELDS(HEADING("diff"), FIELD("complete", "boolean", "False if a gap may hide a regression."),
            FIELD("summary", "#summary", NULL),
            FIELD("accepted", "integer", "Findings that the policy accepts."),
            FIELD("findings", "[#finding", "Worst first, and accepted ones last."),
            FIELD("pairs", "[#pair", NULL),
            FIELD("devices_not_compared", "[string",
                  "Devices that may be hidden in the other report."),
            FIELD("context", "[#context_change", "What else changed, which is often the cause."),
            GAPS, FIELD("unused_acceptances", "[#unused_acceptance", NULL))},
    {"summary", "Findings by severity, less the accepted ones.",
     FIELDS(FIELD("regression", "integer", NULL), FIELD("warning", "integer", NULL),
            FIELD("improvement", "integer", NULL), FIELD("info", "integer", NULL))},
    {"finding", NULL,
     FIELDS(CHOICE("severity", severity_names, NULL), CHOICE("rule", rule_names, NULL),
            FIELD("platform?", "string", NULL), FIELD("device?", "string", NULL),
            FIELD("property?", "string", "The key."),
            FIELD("item?", "string", "The extension, flag, member or driver concerned."),
            FIELD("old?", "any", "The value or error, shaped as in a report."),
            FIELD("new?", "any", "Likewise."),
            FIELD("related?", "[string", "What else changed for the same cause."),
            FIELD("message", "string", "For people; its wording may change."),
            FIELD("cause?", "string", "Why, for people."),
            FIELD("remedy?", "string", "What to do about it."),
            FIELD("count?", "integer", "Devices that it stands for."),
            FIELD("locations?", "[string", "Their PCI addresses or UUIDs."),
            FIELD("hosts?", "[string", "In a fleet's group, the hosts that have it."),
            FIELD("accepted?", "#excuse", NULL))},
    {"gap", NULL,
     FIELDS(FIELD("kind", "string", "A stable name, such as report-incomplete."),
            FIELD("prevents_pass", "boolean", "Whether it keeps the exit code from being 0."),
            FIELD("message", "string", "For people; its wording may change."),
            FIELD("items", "[string", "The keys, devices or files concerned."),
            FIELD("hosts?", "[string", "In a fleet, the hosts that have it."))},
    {"excuse", NULL, FIELDS(FIELD("reason", "string", NULL), FIELD("expires?", "#date", NULL))},
    {"pair", NULL,
     FIELDS(FIELD("old", "#listing", NULL), FIELD("new", "#listing", NULL),
            CHOICE("basis", basis_names, "What the pair rests on."),
            FIELD("not_compared", "[string", "Keys that only one side knows."))},
    {"listing", NULL, FIELDS(DEVICE_FIELDS)},
    {"context_change", "A side is left out where it was not set.",
     FIELDS(FIELD("name", "string", NULL), FIELD("old?", "string", NULL),
            FIELD("new?", "string", NULL))},
    {"unused_acceptance", NULL,
     FIELDS(FIELD("line", "integer", "In the policy file."), FIELD("reason", "string", NULL),
            FIELD("expires?", "#date", NULL), FIELD("expired", "boolean", NULL))},
    {"date", NULL, .type = "/^[0-9]{4}-[0-9]{2}-[0-9]{2}$"},

    {"check", "Whether a machine meets its requirements.",
     FIELDS(HEADING("check"), FIELD("message", "string", NULL),
            FIELD("wanted", "integer", "Devices that must meet every requirement."),
            FIELD("matched", "integer", "Distinct devices that do."),
            FIELD("devices", "[#contender", NULL),
            FIELD("problems", "[#finding",
                  "Drivers that broke off, failed probes, and gaps in a dump."),
            FIELD("hints", "[string", NULL), GAPS)},
    {"contender", NULL,
     FIELDS(DEVICE_FIELDS, FIELD("passed", "boolean", NULL),
            FIELD("closest", "boolean", "Whether it came nearest in a check that failed."),
            FIELD("results", "[#result", NULL))},
    {"result", NULL,
     FIELDS(FIELD("requirement", "string", NULL), FIELD("status", "met|unmet|unknown", NULL),
            FIELD("wanted", "string", NULL), FIELD("found", "string", NULL))},

    {"doctor", "What is wrong with one machine.",
     FIELDS(HEADING("doctor"),
            FIELD("usable_devices", "integer",
                  "Distinct devices that are available and did not fail the kernel probe."),
            FIELD("findings", "[#diagnosis", "Worst first, and accepted ones last."),
            FIELD("messages", "[string", "What drivers printed into a dump."),
            FIELD("gaps", "[#gap", "What could not be looked at."),
            FIELD("unused_acceptances", "[#unused_acceptance", NULL))},
    {"diagnosis", NULL,
     FIELDS(FIELD("severity", "fault|warning|info", NULL), CHOICE("rule", rule_names, NULL),
            FIELD("platform?", "string", NULL), FIELD("device?", "string", NULL),
            FIELD("property?", "string", "The key."),
            FIELD("item?", "string", "The driver, or the card's PCI address."),
            FIELD("message", "string", "The evidence, for people."),
            FIELD("cause", "string", "Why. It starts with 'not known' where that is so."),
            FIELD("remedy", "string", "What to do about it."),
            FIELD("count?", "integer", "Devices that it stands for."),
            FIELD("locations?", "[string", "PCI addresses or UUIDs."),
            FIELD("accepted?", "#excuse", NULL))},

    {"fleet", "What a fleet is made of, and how its hosts differ.",
     FIELDS(HEADING("fleet"), HEADCOUNT,
            FIELD("failing_hosts", "integer", "Hosts that are worse, or that fail the policy."),
            FIELD("outliers", "[#outlier",
                  "Hosts that differ from their peers; empty with a baseline."),
            FIELD("groups", "[#finding", "Equal findings as one, each with its hosts."),
            FIELD("superseded_reports?", "integer", "Those that are not their host's latest."),
            FIELD("missing_hosts", "[string", "Only in the baseline."),
            FIELD("new_hosts", "[string", "Not in the baseline."),
            FIELD("policy_failures", "[#shortfall", NULL), FIELD("models", "[#model", NULL),
            FIELD("common", "object",
                  "The limits and capabilities that every device has, shaped as in a report."),
            FIELD("skipped_inputs", "[string", "Why each could not be read."), GAPS,
            FIELD("unused_acceptances", "[#unused_acceptance", NULL))},
    {"outlier", "The old side of each finding is the majority.",
     FIELDS(FIELD("host", "string", NULL), FIELD("findings", "[#finding", NULL))},
    {"shortfall", NULL, FIELDS(FIELD("host", "string", NULL), FIELD("reasons", "[string", NULL))},
    {"model", NULL,
     FIELDS(FIELD("name", "string", NULL), FIELD("platform", "string", NULL), HEADCOUNT,
            FIELD("driver_versions", "[#driver_version", NULL))},
    {"driver_version", NULL, FIELDS(FIELD("version", "string", NULL), HEADCOUNT)},

    {"policy", "What check, diff and fleet ask of a machine.",
     FIELDS(FIELD("$schema?", "string", "For editors."),
            FIELD("schema?", "=" POLICY_SCHEMA_NAME, NULL),
            FIELD("schema_version?", "#schema_version", NULL),
            FIELD("require?", "#requirements", "What one and the same device must meet."),
            FIELD("count?", "integer", "How many distinct devices must."),
            FIELD("devices?", "#requirements", "What a device must meet to matter at all."),
            CHOICE("fail_on?", fail_on_names, "The mildest finding that fails."),
            FIELD("tolerances?", "{string,integer",
                  "By property: a share such as 5%, or an amount such as 64MiB."),
            FIELD("severities?", "[#override", "Where several match, the last wins."),
            FIELD("accept?", "[#acceptance", NULL))},
    {"requirements", NULL, .type = "string,[string"},
    {"override", NULL, FIELDS(SELECTOR, CHOICE("severity", severity_names, NULL))},
    {"acceptance", NULL,
     FIELDS(SELECTOR, FIELD("reason", "string", NULL),
            FIELD("expires?", "#date", "The last day on which it holds, in UTC."))},
    {0},
};
