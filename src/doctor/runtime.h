/* The OpenCL drivers that serve cards, what each needs, and how a report shows one. */
#ifndef CLREPORT_DOCTOR_RUNTIME_H
#define CLREPORT_DOCTOR_RUNTIME_H

#include "model/bus.h"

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

/* A runtime on one machine. */
typedef struct {
    const Runtime *runtime;   /* NULL for a vendor that has none in the table */
    const Driver *driver;     /* its most hopeful registration, or NULL */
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

#endif
