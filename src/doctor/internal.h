/* What the files of this folder share. */
#ifndef CLREPORT_DOCTOR_INTERNAL_H
#define CLREPORT_DOCTOR_INTERNAL_H

#include <inttypes.h>

#include "doctor/doctor.h"

/* generations.c: which driver supports a card. */

typedef enum {
    PACKAGE_NONE,
    PACKAGE_NVIDIA,
    PACKAGE_ROCM,
    PACKAGE_INTEL,
    PACKAGE_INTEL_LEGACY,
    PACKAGE_MESA,
    PACKAGE_POCL,
    PACKAGE_LOADER,
    PACKAGE_COUNT
} Package;

/* What the vendor's own OpenCL driver does for a generation. */
typedef enum {
    SUPPORT_FULL, /* for NVIDIA, in the generation's branches */
    SUPPORT_ENDED,
    SUPPORT_MESA_ONLY,
    SUPPORT_NONE,
} Support;

typedef struct {
    uint64_t vendor;
    const char *name;
    const char *ids; /* ranges in hex, separated by blanks */
    Support support;
    Package package;                    /* which goes with the advice */
    uint32_t first_branch, last_branch; /* of NVIDIA's driver; 0 for no limit */
    const char *last_release;           /* with SUPPORT_ENDED */
    const char *advice;  /* a sentence on the driver to install, if it is not the usual one */
    const char *module;  /* if it is not the first of its runtime */
    const char *gallium; /* likewise, its name in RUSTICL_ENABLE */
    const char *module_settings; /* with which the kernel gives it to amdgpu, and not to radeon */
    bool needs_open_module;      /* which in turn lacks the generations with a last branch */
} Generation;

/* A card that the table lacks, or NULL, gets a generation with only SUPPORT_FULL. */
const Generation *card_generation(const Card *card);
bool card_is_integrated(const Card *card);
bool card_is_of_wsl(const Card *card); /* whichever GPU Windows shares */

/* vendors.c: the OpenCL drivers. */

enum { MAX_RUNTIME_NAMES = 2 };

/* Vivante has no PCI id, so the letters "VIV" stand for it. */
enum { NO_CARD_VENDOR = 0, VENDOR_VIVANTE = 0x564956 };

/* An OpenCL driver, as a row of the table in vendors.c. */
typedef struct {
    const char *name;
    /* Shell patterns, for a file's name without its folder and for a platform's name. */
    const char *library, *icd_file, *platform;
    uint64_t vendor;                          /* NO_CARD_VENDOR if it is for the processor */
    const char *modules[MAX_RUNTIME_NAMES];   /* the kernel drivers that it works with */
    const char *variables[MAX_RUNTIME_NAMES]; /* those that are meant to hide cards from it */
    const char *other_variables;              /* patterns for the others that it reads */
    const char *shared_nodes;       /* a pattern for what it opens beside a card's own node */
    const char *optional_libraries; /* patterns for those that it looks for and does without */
    const char *log_settings;       /* these turn on its log */
    const char *last_resort;        /* a sentence for when no cause is found */
    const char *gallium;            /* what RUSTICL_ENABLE must name */
    Package package;
    bool empty_variable_hides; /* the first variable, set to nothing, hides every card */
    bool is_tied_to_module;    /* library and kernel module must be of one release */
    bool is_in_wsl;            /* it may be installed there */
    bool has_own_ids;          /* its devices lack the vendor id of their cards */
} Runtime;

/* What a report shows of one runtime. */
typedef struct {
    const Runtime *runtime;   /* NULL for a vendor that has none in the table */
    const Driver *driver;     /* its registration with the best status, or NULL */
    const Platform *platform; /* or NULL */
    const Node *unregistered; /* the name and the file of its library, if nothing registers it */
    bool has_devices;         /* it lists a device of the runtime's vendor */
} Installation;
typedef VECTOR(Installation) Installations;

bool installation_exists(const Installation *installation);

/* The library that a loader has or should be given, or NULL. */
const char *installation_library(const Installation *installation);

/* The installed runtime that supports the card, or else the one to install. */
Installation installation_for_card(const Report *report, const Card *card);
/* The vendor's own runtime for the card, if that supports it. */
Installation installation_of_vendor(const Report *report, const Card *card);
/* The runtime that a platform comes from. The platform may be of another report. */
Installation installation_for_platform(const Report *report, const Platform *platform,
                                       uint64_t vendor);
Installation installation_for_driver(const Driver *driver);

/* The installed runtimes that list no device, each once. */
Installations installations_without_devices(Arena *arena, const Report *report);

/* Mesa comes with every desktop, so its presence does not say that OpenCL is wanted. */
bool runtime_is_mesa(const Runtime *runtime);
bool runtime_is_for_processor(const Runtime *runtime); /* which may be NULL */

/* Whether any row of the table with the runtime's name supports the card. */
bool runtime_supports_card(const Runtime *runtime, const Card *card);

/* What is to be explained: a card, or a driver, that offers no device. */
typedef struct {
    Arena *arena;
    const Report *report;
    const Card *card; /* NULL where the report does not have it */
    Installation installation;
} DoctorInput;

#define FORMAT(...) arena_printf(input->arena, __VA_ARGS__)

/* These return NULL for what the report does not have. */
const char *host_fact(const DoctorInput *input, const char *map, const char *name);
const char *bound_module(const DoctorInput *input);
const char *needed_module(const DoctorInput *input);
const char *gallium_driver(const DoctorInput *input);

/* An installed rusticl that could take a card which the input's driver has dropped, or nothing. */
Installation installation_instead(const DoctorInput *input);

/* evidence.c: the report's observations. */

/* The first of this kind about the input's card or driver, or NULL. */
const Observation *find_observation(const DoctorInput *input, EvidenceKind kind);
const Observation *find_matching(const DoctorInput *input, EvidenceKind kind, const char *pattern);

/* The trial of this kind in which the card appeared, or NULL. A NULL change stands for any. */
const Observation *find_successful_trial(const DoctorInput *input, EvidenceKind kind,
                                         const char *change);
bool trial_has_failed(const DoctorInput *input, EvidenceKind kind, const char *change);

bool library_is_optional(const DoctorInput *input, const char *library); /* to its driver */

/* A verified cause needs only its trial, and only an unknown one needs the trials that failed. */
Strings describe_evidence(const DoctorInput *input, const Cause *cause);

/* environments.c: remedies that work where the program runs. */

#define CONDA_REMEDY "Install conda-forge's ocl-icd-system, which links the system's drivers in."
#define WSL_REMEDY                                                                                 \
    "For an NVIDIA card, run the program on Windows. For an Intel GPU, install Intel's OpenCL "    \
    "driver inside WSL, and its current graphics driver on Windows."

bool runs_in(const Report *report, const char *environment);
bool runs_in_container(const Report *report);

const char *package_name(const Report *report, Package package); /* NULL unless it surely exists */
const char *remedy_to_install_package(Arena *arena, const Report *report, const char *what,
                                      Package package);
const char *remedy_to_install(const DoctorInput *input); /* the driver for the input's card */
const char *remedy_to_get_library(const DoctorInput *input, const char *library);
const char *remedy_to_register(const DoctorInput *input);
const char *remedy_to_pass_nodes(const DoctorInput *input, const Strings *nodes);
const char *remedy_to_join_group(const DoctorInput *input, const char *group);

/* Says where to apply a remedy that concerns the kernel. */
const char *remedy_for_kernel(const DoctorInput *input, const char *remedy);

/* The causes of a missing card, by subject. Each function is a row in diagnoses.c, and returns a
 * cause without a text unless it explains the input. */

#define NO_CAUSE ((Cause){0})
#define CAUSE(text_, remedy_) ((Cause){.text = (text_), .remedy = (remedy_)})

/* modules.c */
Cause is_passed_through(const DoctorInput *input);
Cause is_reserved(const DoctorInput *input);
Cause is_switched_off(const DoctorInput *input);
Cause has_no_modeset(const DoctorInput *input);
Cause module_is_absent(const DoctorInput *input);
Cause module_is_blocked(const DoctorInput *input);
Cause module_is_unsigned(const DoctorInput *input);
Cause lacks_its_module(const DoctorInput *input);
Cause has_no_module(const DoctorInput *input); /* where its name is not known */

/* logs.c */
Cause kernel_log_has_bind_error(const DoctorInput *input);
Cause kernel_log_has_card_error(const DoctorInput *input);
Cause kernel_log_has_api_error(const DoctorInput *input);
Cause driver_log_has_error(const DoctorInput *input);

/* nodes.c */
bool has_reachable_node(const DoctorInput *input);
Cause has_lost_all_nodes(const DoctorInput *input);
Cause is_blocked_by_cgroup(const DoctorInput *input);
Cause is_not_in_container(const DoctorInput *input);
Cause lacks_own_node(const DoctorInput *input);
Cause lacks_node_permission(const DoctorInput *input);
Cause lacks_shared_node(const DoctorInput *input);

/* variables.c */
Cause variable_hides_in_trial(const DoctorInput *input);
Cause variable_is_at_fault(const DoctorInput *input);
Cause variable_hides_all(const DoctorInput *input);
Cause variable_selects_others(const DoctorInput *input);
Cause rusticl_is_off(const DoctorInput *input);
bool rusticl_is_asked_for(const DoctorInput *input);

/* libraries.c */
Cause needs_only_registration(const DoctorInput *input);
Cause is_unregistered(const DoctorInput *input);
Cause is_also_unregistered(const DoctorInput *input);
Cause is_of_other_branch(const DoctorInput *input);
Cause is_unsupported(const DoctorInput *input);
Cause may_be_unsupported(const DoctorInput *input);
Cause module_and_library_differ(const DoctorInput *input);
Cause container_lacks_compute(const DoctorInput *input);
Cause misses_library(const DoctorInput *input);
Cause mesa_is_not_enough(const DoctorInput *input);
Cause has_no_runtime(const DoctorInput *input);

/* The library that the system could not find as it loaded the driver, or NULL. */
const char *library_not_found(Arena *arena, const Driver *driver);
bool driver_is_left_over(Arena *arena, const Driver *driver); /* that is its own library */

/* hardware.c */
Cause is_excluded(const DoctorInput *input);
Cause is_idle_function(const DoctorInput *input);
Cause is_in_other_mode(const DoctorInput *input); /* it needs only the input's card, or none */
Cause has_small_bar(const DoctorInput *input);
Cause lacks_fabric_manager(const DoctorInput *input);
void find_small_bars(Arena *arena, Findings *findings, const Report *report);
void find_row_remaps(Arena *arena, Findings *findings, const Report *report, const Policy *policy);

/* codes.c: what a signal or an error code usually means. These have no text for other ones. */

Cause cause_of_signal(Arena *arena, const char *detail, bool is_processor);
Cause cause_of_error_code(Arena *arena, const char *detail, bool is_processor);

#define SMALL_MEMORY_LIMIT (UINT64_C(4) << 30) /* under which a compiler may not fit */

/* A limit on the address space or the data that is at most `bytes`. */
Cause cause_in_memory_limit(Arena *arena, const Report *report, uint64_t bytes);

/* failures.c */

/* "not known", with the last thing that the driver printed. The driver may be NULL. */
Cause unknown_cause(Arena *arena, const Driver *driver, const char *remedy);
Cause cause_of_failed_driver(Arena *arena, const Report *report, const Driver *driver);
bool driver_has_other_word_size(const Driver *driver);

/* probes.c */

void find_failed_contexts(Arena *arena, Findings *findings, const Report *report); /* in a dump */

/* Gives the findings of a listing's probes a cause that lies in the machine, if there is one. */
void explain_failed_probes(Arena *arena, Findings *findings, size_t first, const Report *report,
                           const Listing *listing);

/* diagnoses.c */

typedef struct {
    Cause cause;
    Severity severity;
    bool has_match;     /* a row of the table applies */
    bool is_deliberate; /* someone probably meant it */
} Diagnosis;

Diagnosis diagnose(const DoctorInput *input);

/* missing_cards.c */

typedef struct {
    DoctorInput input;
    Diagnosis diagnosis;
    bool is_of_card; /* otherwise of a driver, whose input may have a card that another offers */
} MissingDevice;
typedef VECTOR(MissingDevice) MissingDevices;

/* Each card and each other GPU that is not offered, and then each driver that offers no device and
 * that no such card accounts for. */
MissingDevices find_missing_devices(Arena *arena, const Report *report);
void add_missing_devices(Arena *arena, Findings *findings, const Report *report,
                         const MissingDevices *missing);

/* A driver whose libraries are not there has the severity of the cards that it is for. */
Severity severity_of_failed_driver(Arena *arena, const Report *report,
                                   const MissingDevices *missing, const Driver *driver);

/* spec.c: violations of the OpenCL specification that a report can show. See clreport-doctor(7). */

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
