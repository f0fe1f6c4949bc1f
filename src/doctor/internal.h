/* What the files of this folder share. */
#ifndef CLREPORT_DOCTOR_INTERNAL_H
#define CLREPORT_DOCTOR_INTERNAL_H

#include <inttypes.h>

#include "policy/policy.h"

/* Adds a finding for each driver that offers no device and has no other finding. */
void find_idle_drivers(Arena *arena, Findings *findings, const Report *report);

enum { MAX_RUNTIME_NAMES = 3 };

typedef struct {
    const char *name;
    /* Shell patterns, for a file's name without its folder and for a platform's name. */
    const char *library, *icd_file, *platform;
    const char *modules[MAX_RUNTIME_NAMES];   /* the kernel drivers that it works with */
    const char *variables[MAX_RUNTIME_NAMES]; /* those that hide cards from it */
    const char *shared_nodes;   /* a pattern for what it opens beside a card's own node */
    const char *package;        /* NULL for Mesa, which is installed for any card or none */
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
    bool has_devices;  /* it lists some of the vendor's */
} Installation;

bool installation_exists(const Installation *installation);

/* The one that ought to serve the card. If none is there, the one that is usually installed. */
Installation installation_for_card(const Report *report, const Card *card);
/* The one that a platform, of this report or another, comes from. */
Installation installation_for_platform(const Report *report, const Platform *platform,
                                       uint64_t vendor);

typedef VECTOR(Installation) Installations;

/* Those that are there and list no device at all, each once. */
Installations idle_installations(Arena *arena, const Report *report);

bool driver_has_runtime(const Driver *driver);
/* Whether it, or a row of its name for another vendor, is made for the card. */
bool runtime_serves(const Runtime *runtime, const Card *card);
bool runtime_takes_module(const Runtime *runtime, const char *module);

/* The question why a card, or any card, is not offered. Each cause is a row in diagnoses.c. */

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

/* Intel's discrete cards need a resizable BAR. Without one, their driver refuses them or offers
 * only the window as memory. Other vendors' cards do well with a small one. */

#define SMALL_BAR_REMEDY "Turn on Resizable BAR and Above 4G Decoding in the machine's firmware."

bool is_integrated_intel(const Card *card);

/* The evidence, from the card or from what its driver printed, or NULL. Without a card it takes a
 * message about any. */
const char *small_bar_evidence(Arena *arena, const Report *report, const Card *card);

/* "not known", with the last thing that the driver printed. The driver may be NULL. */
Cause unknown_cause(Arena *arena, const Driver *driver, const char *remedy);
Cause cause_of_failed_driver(Arena *arena, const Driver *driver);

/* A driver that aborted in a probe is left to find_failed_probes. */
void find_failed_drivers(Arena *arena, Findings *findings, const Report *report);

/* Breaches of the OpenCL specification that a report can show. See docs/specification.md. */

/* Looks at these listings and at their platforms. A dump that was cut is not judged, since what it
 * lacks would read as a breach. */
void find_spec_violations(Arena *arena, Findings *findings, const Report *report,
                          const Listings *listings);

/* What the answers of one device or platform do that the specification forbids. */

typedef struct {
    const Property *property;
    const char *message;
} Violation;

typedef struct {
    Arena *arena;
    const Answers *answers;
    VECTOR(Violation) found;
    bool is_reported[PROPERTY_COUNT]; /* so that one wrong answer is told once */
} SpecCheck;

/* NULL unless the answer can bear a finding: it is a value, is not yet blamed, and its query is not
 * ruled out, since drivers answer such queries with junk. */
const Value *spec_usable_value(const SpecCheck *check, PropertyId id);

void spec_add_violation(SpecCheck *check, PropertyId id, const char *pattern, ...)
    PRINTF_LIKE(3, 4);

/* The least that a device must offer, at the numbers of the conformance tests. Those are lower in
 * places than the numbers of the latest specification. Custom devices are exempt. */
void spec_check_minimums(SpecCheck *check);

/* Answers of a device that must agree with each other. */
void spec_check_consistency(SpecCheck *check);

#endif
