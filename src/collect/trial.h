/* What every probe works with: one device, a context on it, and how the current probe is going. */
#ifndef CLREPORT_COLLECT_TRIAL_H
#define CLREPORT_COLLECT_TRIAL_H

#include "collect/channel.h"
#include "collect/query.h"

typedef struct {
    Arena *arena;
    Channel *channel;
    const Subject *subject;
    const Answers *answers;
    cl_context context; /* kept from probe to probe: on a GPU, making one takes most of the time */
    /* The rest is of one probe. */
    cl_command_queue queue;
    cl_program program;
    cl_kernel kernel;
    cl_mem buffer;
    cl_int code;
    const char *message, *log;
} Trial;

/* Announces a call and makes it. */
#define CALL(trial, function, ...)                                                                 \
    (channel_announce((trial)->channel, #function, NULL),                                          \
     (trial)->subject->cl->function(__VA_ARGS__))

/* Each notes the cause when it returns false. */
bool trial_succeeded(Trial *trial, cl_int code);
bool trial_created(Trial *trial, const void *object);
bool trial_open_context(Trial *trial);

/* Releases all but the context, ready for the next probe. */
void trial_reset(Trial *trial);

#endif
