/* One thing that a device must have, such as "cl_khr_fp64" or "max_mem_alloc_size>=2GiB". */
#ifndef CLREPORT_POLICY_REQUIREMENT_H
#define CLREPORT_POLICY_REQUIREMENT_H

#include "model/report.h"
#include "model/version.h"
#include "policy/amount.h"
#include "policy/host_key.h"

/* As bits, so that ">=" is ORDER_ABOVE | ORDER_EQUAL. */
typedef enum { ORDER_BELOW = 1, ORDER_EQUAL = 2, ORDER_ABOVE = 4 } Order;

typedef enum {
    TEST_NUMBER,    /* against `amount`; also booleans and probes */
    TEST_FLAG,      /* the bit `amount.whole` is set */
    TEST_VERSION,   /* against `version` */
    TEST_NAME,      /* the text, or a member, is `word` */
    TEST_SUBSTRING, /* the text, or a member, holds `word` */
} Test;

#define EVERY_ELEMENT SIZE_MAX

typedef struct Requirement Requirement;
typedef VECTOR(Requirement) Requirements;

struct Requirement {
    const char *text;
    const char *wanted; /* in words, with the amount as `found` would show it */
    const Property *property;
    const HostKey *host_key; /* NULL unless the property is this key's */
    Test test;
    bool negated;
    uint32_t orders; /* those that pass */
    size_t element;  /* of a list */
    Amount amount;
    DottedNumber version;
    const char *word;
    const char *misspelling;   /* advice, if the word looks like a list or a pattern; else NULL */
    Requirements alternatives; /* of "A or B", which then has only its text and `wanted` */
};

bool requirement_parse(Arena *arena, const char *text, Requirement *requirement, Error *error);

/* Its alternatives, or else itself. */
Requirements requirement_parts(const Requirement *requirement);

/* As bits: what a requirement may be about. */
typedef enum {
    ABOUT_DEVICE = 1,
    ABOUT_PLATFORM = 2,
    ABOUT_CARD = 4,
    ABOUT_HOST = 8,
    ABOUT_LISTING = ABOUT_DEVICE | ABOUT_PLATFORM | ABOUT_CARD,
    ABOUT_ANYTHING = ABOUT_LISTING | ABOUT_HOST,
} RequirementScope;

/* One requirement, or a list of them. A node that is NULL gives none. */
bool requirements_read(Arena *arena, const Node *node, RequirementScope subject,
                       Requirements *requirements, Error *error);

/* What a requirement is tested on. The parts that it is not about may be NULL. */
typedef struct {
    const Report *report;
    const Platform *platform;
    const Device *device;
    const Answers *answers; /* in place of the above, where only these are at hand */
} Candidate;

/* ANSWER_UNKNOWN for an unknown or errored value, whether the requirement is negated or not. */
Tristate requirement_test(const Requirement *requirement, Candidate candidate);
/* Whether all of them hold. One that fails outweighs one that is unknown. */
Tristate requirements_test(const Requirements *requirements, Candidate candidate);

/* What the device has instead, in words. */
const char *requirement_found(Arena *arena, const Requirement *requirement, Candidate candidate);

/* As bits: what a collection must do beyond asking. */
typedef enum { NEEDS_PROBES = 1, NEEDS_MEASURING = 2 } CollectNeed;
uint32_t requirements_needs(const Requirements *requirements);

#endif
