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
    VECTOR(cl_kernel) kernels;
    VECTOR(cl_mem) buffers;
    cl_int code;
    const char *message, *log;
} Trial;

/* Announces a call and makes it. */
#define CALL(trial, function, ...)                                                                 \
    (channel_announce((trial)->channel, #function, NULL),                                          \
     (trial)->subject->cl->function(__VA_ARGS__))

/* The same for a call that returns a code, as a condition. */
#define SUCCEEDS(trial, function, ...) trial_succeeded(trial, CALL(trial, function, __VA_ARGS__))

/* Each notes the cause when it returns false or NULL. What they make belongs to the trial. */
bool trial_succeeded(Trial *trial, cl_int code);
bool trial_created(Trial *trial, const void *object);
bool trial_open_context(Trial *trial);
bool trial_open_queue(Trial *trial, cl_command_queue_properties properties);
bool trial_build(Trial *trial, const char *source, const char *options);
cl_kernel trial_make_kernel(Trial *trial, const char *name);
cl_mem trial_make_buffer(Trial *trial, cl_mem_flags flags, size_t size, void *contents);

/* A build that fails has its log already. */
void trial_fetch_log(Trial *trial, const char *options);

/* Sends the outcome and releases all but the context, ready for the next probe. */
void trial_conclude(Trial *trial, ProbeStatus status);
void trial_close_context(Trial *trial);

#endif
