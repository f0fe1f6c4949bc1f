/* The language in which the tables of the specification's rules are written. A clause says one
 * thing about one answer; a rule says that where some clauses hold, others must. */
#ifndef CLREPORT_DOCTOR_SPEC_CLAUSE_H
#define CLREPORT_DOCTOR_SPEC_CLAUSE_H

#include "doctor/spec_breach.h"

typedef enum {
    CLAUSE_AT_LEAST, /* a number, or each number of a list */
    CLAUSE_SOME,     /* not zero, false or empty */
    CLAUSE_NONE,
    CLAUSE_FLAG,  /* any of the flags in `words` */
    CLAUSE_LISTS, /* the name in `words` */
    CLAUSE_LACKS,
    CLAUSE_IS, /* the text in `words` */
} ClauseKind;

typedef struct {
    ClauseKind kind;
    PropertyId id;
    const char *words;
    uint64_t full, embedded, full_in_1_0; /* the least, by profile */
} Clause;

typedef struct {
    const Clause *items;
    size_t count;
} Clauses;

typedef struct {
    uint32_t since, until; /* versions of OpenCL; `until` is the first without the rule, or 0 */
    Clauses given, demands;
} SpecRule;

/* clang-format off */
#define AT_LEAST_BY_VERSION(key, full, embedded, full_in_1_0)                                      \
    {CLAUSE_AT_LEAST, DEVICE_##key, NULL, full, embedded, full_in_1_0}
#define AT_LEAST(key, full, embedded) AT_LEAST_BY_VERSION(key, full, embedded, full)
#define SOME(key) {.kind = CLAUSE_SOME, .id = DEVICE_##key}
#define NONE(key) {.kind = CLAUSE_NONE, .id = DEVICE_##key}
#define FLAG(key, names) {.kind = CLAUSE_FLAG, .id = DEVICE_##key, .words = (names)}
#define LISTS(key, name) {.kind = CLAUSE_LISTS, .id = DEVICE_##key, .words = (name)}
#define WITH(name) LISTS(extensions, name)
#define WITHOUT(name) {.kind = CLAUSE_LACKS, .id = DEVICE_extensions, .words = (name)}
#define PROFILE(name) {.kind = CLAUSE_IS, .id = DEVICE_profile, .words = #name "_PROFILE"}

#define SINCE(major, minor) .since = VERSION_OF(major, minor, 0)
#define UNTIL(major, minor) .until = VERSION_OF(major, minor, 0)
#define CLAUSES(...) {(const Clause[]){__VA_ARGS__}, COUNT_OF(((const Clause[]){__VA_ARGS__}))}
#define GIVEN(...) .given = CLAUSES(__VA_ARGS__)
#define DEMAND(...) .demands = CLAUSES(__VA_ARGS__)
/* clang-format on */

/* Adds a breach for each rule that is surely broken, however many of its demands are unmet. */
void spec_apply_rules(Breaches *breaches, const SpecRule *rules, size_t count);

#endif
