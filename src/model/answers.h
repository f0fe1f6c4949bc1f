/* The answers of one platform, device or card, and what follows from them. */
#ifndef CLREPORT_MODEL_ANSWERS_H
#define CLREPORT_MODEL_ANSWERS_H

#include "model/value.h"

typedef struct {
    const Value *of[PROPERTY_COUNT]; /* NULL where there is neither value nor error */
} Answers;

typedef enum {
    STATE_UNKNOWN,     /* nobody asked, or the answer was not recorded */
    STATE_UNSUPPORTED, /* the version and the extensions rule the query out */
    STATE_ERROR,
    STATE_VALUE,
} State;

typedef enum { ANSWER_NO, ANSWER_YES, ANSWER_UNKNOWN } Tristate;
enum { ANSWER_COUNT = ANSWER_UNKNOWN + 1 };

static inline Tristate to_tristate(bool truth)
{
    return truth ? ANSWER_YES : ANSWER_NO;
}

State answers_state(const Answers *answers, const Property *property);

/* Whether the version or an extension brings the query. */
Tristate answers_support(const Answers *answers, const Property *property);

/* NULL for an error too, so that an error is never mistaken for a value. */
static inline const Value *answers_value(const Answers *answers, PropertyId id)
{
    const Value *value = answers->of[id];
    return value && !value->is_error ? value : NULL;
}

static inline const char *answers_text(const Answers *answers, PropertyId id)
{
    const Value *value = answers_value(answers, id);
    return value ? value->text : NULL;
}

static inline uint64_t answers_number(const Answers *answers, PropertyId id, uint64_t fallback)
{
    const Value *value = answers_value(answers, id);
    return value ? value->number : fallback;
}

const Builds *answers_builds(const Answers *answers); /* empty where there are none */

/* Whether a list of names, such as the extensions, holds this one. */
Tristate answers_list_has(const Answers *answers, PropertyId list, const char *name);

bool answers_are_of_cpu(const Answers *answers);

/* Whether kernels run on the host's processor, as they also do on Intel's FPGA emulator. */
bool answers_are_of_host_processor(const Answers *answers);

/* The allocation limit as a share of the memory, or 0 if that is not known. */
double answers_allocation_share(const Answers *answers);

/* Whether the property changes by itself on this device, so that a change means nothing. */
bool answers_is_volatile(const Answers *answers, const Property *property);

/* Drops the LUID unless it is marked valid: drivers leave junk in it. */
void answers_drop_invalid(Answers *answers);

/* A hash of the chosen properties' answers. It does not depend on the order of the table. */
uint64_t answers_hash(const Answers *answers, bool (*chosen)(const Property *));
/* The same of the values' core hashes, for what is stored and so must never change. */
uint64_t answers_core_hash(const Answers *answers, bool (*chosen)(const Property *));
/* A core hash without the volatile answers. */
uint64_t answers_stable_hash(const Answers *answers, bool (*chosen)(const Property *));

/* AMD gives the allocation limit modulo 2^32 as its pipe packet size, which can then fall as the
 * limit rises. Such an answer says nothing of its own. */
bool answers_is_wrapped(const Answers *answers, const Property *property);

/* What such a driver would answer, given the other answers; NULL if that is not known. */
const Value *answers_wrapped_value(Arena *arena, const Answers *answers, const Property *property);

/* Whether the number is the card's PCI id, and so no limit. */
bool answers_is_pci_id(const Answers *answers, const Property *property);

/* The step at which a kernel fails if it builds but can never be launched on its device. */
#define STEP_LAUNCH_LIMITS "checking the device's limits"

enum { WORK_DIMENSIONS = 3 };

/* Names the kernel and a limit that it is over, or is NULL. `required` is its
 * reqd_work_group_size, with zeros where it has none or that is not known. */
const char *launch_limit_exceeded(Arena *arena, const char *platform, const Answers *device,
                                  const BuiltKernel *kernel,
                                  const size_t required[WORK_DIMENSIONS]);

#endif
