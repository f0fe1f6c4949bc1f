/* What the files of this folder share. */
#ifndef CLREPORT_DOCTOR_INTERNAL_H
#define CLREPORT_DOCTOR_INTERNAL_H

#include <inttypes.h>

#include "policy/policy.h"

/* Adds a finding for each driver that offers no device and has no other finding. */
void find_drivers_without_devices(Arena *arena, Findings *findings, const Report *report);

enum { MAX_RUNTIME_NAMES = 3 };

/* A vendor's OpenCL driver, as a row of the table in vendors.c. */
typedef struct {
    const char *name;
    /* Shell patterns, for a file's name without its folder and for a platform's name. */
    const char *library, *icd_file, *platform;
    const char *modules[MAX_RUNTIME_NAMES];   /* the kernel drivers that it works with */
    const char *variables[MAX_RUNTIME_NAMES]; /* those that hide cards from it */
    const char *shared_nodes;   /* a pattern for what it opens beside a card's own node */
    const char *package;        /* NULL for Mesa, which comes with every desktop */
    const char *gallium_driver; /* what RUSTICL_ENABLE must name */
    PciVendor vendor;
    bool empty_variable_hides; /* the first variable, set to nothing, hides every card */
    bool is_tied_to_module;    /* library and kernel module must be of one release */
} Runtime;

/* What a report shows of one runtime. */
typedef struct {
    const Runtime *runtime;   /* NULL for a vendor that has none in the table */
    const Driver *driver;     /* its registration with the best status, or NULL */
    const Platform *platform; /* or NULL */
    const Node
        *unregistered; /* the name and the file of its library, if it is there unregistered */
    bool has_devices;  /* it lists a device of the runtime's vendor */
} Installation;

bool installation_exists(const Installation *installation);

/* The installed runtime that supports the card, or else the vendor's own runtime. */
Installation installation_for_card(const Report *report, const Card *card);
/* The runtime that a platform comes from. The platform may be of another report. */
Installation installation_for_platform(const Report *report, const Platform *platform,
                                       uint64_t vendor);

typedef VECTOR(Installation) Installations;

/* The installed runtimes that list no device, each once. */
Installations installations_without_devices(Arena *arena, const Report *report);

bool driver_has_runtime(const Driver *driver);
/* Whether any row of the table with the runtime's name supports the card. */
bool runtime_supports_card(const Runtime *runtime, const Card *card);
bool runtime_supports_module(const Runtime *runtime, const char *module);

/* `diagnose` finds why a card is not available to OpenCL. Each cause is a row in diagnoses.c. */

typedef struct {
    Arena *arena;
    const Report *report;
    const Card *card; /* NULL where the report does not have it */
    Installation installation;
} DoctorInput;

typedef struct {
    Cause cause;
    Severity severity;
    bool has_match; /* a row of the table applies */
} Diagnosis;

Diagnosis diagnose(const DoctorInput *input);

/* The mode that keeps OpenCL from an NVIDIA card. Without one, or without a card, it has no text.
 */
Cause cause_in_card_mode(const Card *card);

/* Intel's discrete cards need a resizable BAR. Without one, their driver refuses them or reports
 * only the BAR's size as memory. Other vendors' cards work with a small BAR. */

#define SMALL_BAR_REMEDY "Turn on Resizable BAR and Above 4G Decoding in the machine's firmware."

bool is_integrated_intel(const Card *card);

/* The evidence for a small BAR, from the card's facts or a driver's output, or NULL. If `card` is
 * NULL, a message about any card counts. */
const char *small_bar_evidence(Arena *arena, const Report *report, const Card *card);

/* "not known", with the last thing that the driver printed. The driver may be NULL. */
Cause unknown_cause(Arena *arena, const Driver *driver, const char *remedy);
Cause cause_of_failed_driver(Arena *arena, const Driver *driver);

/* A driver that aborted in a probe is left to find_failed_probes. */
void find_failed_drivers(Arena *arena, Findings *findings, const Report *report);

/* Violations of the OpenCL specification that a report can show. See docs/specification.md. */

/* Checks these listings and their platforms. A truncated dump is not checked, since its missing
 * answers would look like violations. */
void find_spec_violations(Arena *arena, Findings *findings, const Report *report,
                          const Listings *listings);

/* One answer of a device or platform that the specification forbids. */

typedef struct {
    const Property *property;
    const char *message;
} Violation;

typedef struct {
    Arena *arena;
    const Answers *answers;
    VECTOR(Violation) found;
    bool is_reported[PROPERTY_COUNT]; /* each wrong answer is reported once */
} SpecCheck;

/* NULL if the answer is not a value or is already reported. It is NULL too if the query is
 * unsupported, since drivers answer such queries with junk. */
const Value *spec_checkable_value(const SpecCheck *check, PropertyId id);

void spec_add_violation(SpecCheck *check, PropertyId id, const char *pattern, ...)
    PRINTF_LIKE(3, 4);

/* Checks the minimum limits that the conformance tests require. Some are lower than those of the
 * latest specification. Custom devices are exempt. */
void spec_check_minimums(SpecCheck *check);

/* Checks the answers of a device that must agree with each other. */
void spec_check_consistency(SpecCheck *check);

#endif
