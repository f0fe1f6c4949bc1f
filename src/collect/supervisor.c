#include "collect/supervisor.h"

#include <errno.h>
#include <poll.h>
#include <string.h>
#include <sys/signalfd.h>
#include <unistd.h>

#include "os/clock.h"

#include "base/utf8.h"

enum {
    /* How long a killed child gets to disappear. One that takes longer is stuck in the kernel. */
    GRACE_MS = 250,
    MOST_CHATTER_BYTES = 16 << 10,
    /* Enough to empty a pipe, yet bounded, so that a flood cannot keep a deadline from passing. */
    MOST_READS_AT_ONCE = 64,
};

typedef struct {
    Job *job;
    Child child;
    Text chatter;
    int64_t deadline;
    bool killed;
} Watch;

typedef struct {
    Arena *arena;
    Watch *watches;
    size_t count;
    uint32_t timeout_ms;
    int signals;
    sigset_t original_mask;
    int interruption; /* the signal, if one came */
    int start_error;
} Supervisor;

static void start(Supervisor *supervisor, Watch *watch)
{
    watch->deadline = monotonic_ms() + supervisor->timeout_ms;
    watch->killed = false;
    if (!child_start(&watch->child, &watch->job->assignment, &supervisor->original_mask))
        supervisor->start_error = errno;
}

static void drain(Watch *watch, int *descriptor)
{
    char bytes[16 << 10];
    for (int reads = 0; *descriptor >= 0 && reads < MOST_READS_AT_ONCE; reads++) {
        ssize_t result = read(*descriptor, bytes, sizeof bytes);
        if (result == 0) {
            close(*descriptor);
            *descriptor = -1;
        }
        if (result <= 0)
            return;
        size_t size = (size_t)result;
        if (descriptor == &watch->child.records)
            transcript_feed(&watch->job->transcript, bytes, size);
        else
            text_add_bytes(&watch->chatter, bytes,
                           SMALLER(size, MOST_CHATTER_BYTES - watch->chatter.length));
    }
}

static void begin_to_kill(Watch *watch)
{
    child_kill(&watch->child);
    watch->killed = true;
    watch->deadline = monotonic_ms() + GRACE_MS;
}

/* The child is gone or given up on. If that was in a probe, a new one takes the rest. */
static void conclude(Supervisor *supervisor, Watch *watch, const siginfo_t *how)
{
    Job *job = watch->job;
    Transcript *transcript = &job->transcript;
    bool was_probing = false;
    child_release(&watch->child);
    if (transcript->garbled)
        was_probing =
            transcript_break_off(transcript, DRIVER_CRASHED, "a corrupted stream of answers");
    else if (watch->killed)
        was_probing = transcript_break_off(transcript, DRIVER_TIMED_OUT,
                                           arena_printf(supervisor->arena, "timed out after %g s",
                                                        supervisor->timeout_ms / 1000.0));
    else if (!transcript->ended || how->si_code != CLD_EXITED || how->si_status != 0)
        was_probing = transcript_break_off(transcript, DRIVER_CRASHED,
                                           child_describe_end(supervisor->arena, how));
    if (was_probing && !supervisor->interruption) {
        job->assignment.resumes = true;
        job->assignment.resume_after = transcript->position;
        start(supervisor, watch);
    }
}

static void attend(Supervisor *supervisor, Watch *watch)
{
    const Transcript *transcript = &watch->job->transcript;
    size_t probes_before = transcript->probes_begun;
    siginfo_t how;
    /* Asked first, so that the pipes then hold everything that an ended child wrote. */
    bool ended = child_has_ended(&watch->child, &how);
    drain(watch, &watch->child.records);
    drain(watch, &watch->child.chatter);
    if (transcript->probes_begun != probes_before && !watch->killed)
        watch->deadline = monotonic_ms() + supervisor->timeout_ms;

    bool overdue = monotonic_ms() >= watch->deadline;
    if (ended || (watch->killed && overdue))
        conclude(supervisor, watch, &how);
    else if (!watch->killed && (overdue || transcript->garbled || supervisor->interruption))
        begin_to_kill(watch);
}

/* False when no child is left to wait for. */
static bool wait_for_news(Supervisor *supervisor, struct pollfd *sources)
{
    nfds_t count = 0;
    int64_t deadline = INT64_MAX;
    for (const Watch *watch = supervisor->watches; watch < supervisor->watches + supervisor->count;
         watch++) {
        if (!watch->child.pid)
            continue;
        deadline = SMALLER(deadline, watch->deadline);
        sources[count++] = (struct pollfd){.fd = watch->child.records, .events = POLLIN};
        sources[count++] = (struct pollfd){.fd = watch->child.chatter, .events = POLLIN};
    }
    if (count == 0)
        return false;
    sources[count] = (struct pollfd){.fd = supervisor->signals, .events = POLLIN};
    int64_t wait_ms = deadline - monotonic_ms();
    poll(sources, count + 1, (int)LARGER(wait_ms, 0));
    struct signalfd_siginfo signal;
    while (sources[count].revents && read(supervisor->signals, &signal, sizeof signal) > 0)
        if (signal.ssi_signo != SIGCHLD)
            supervisor->interruption = (int)signal.ssi_signo;
    return true;
}

static void catch_signals(Supervisor *supervisor)
{
    static const int interruptions[] = {SIGINT, SIGTERM, SIGHUP, SIGQUIT};
    sigset_t caught;
    sigemptyset(&caught);
    sigaddset(&caught, SIGCHLD);
    /* Inherited as ignored, it would make the kernel discard how each child ended. */
    signal(SIGCHLD, SIG_DFL);
    for (size_t i = 0; i < COUNT_OF(interruptions); i++) {
        struct sigaction action;
        if (sigaction(interruptions[i], NULL, &action) == 0 && action.sa_handler != SIG_IGN)
            sigaddset(&caught, interruptions[i]);
    }
    sigprocmask(SIG_BLOCK, &caught, &supervisor->original_mask);
    supervisor->signals = signalfd(-1, &caught, SFD_NONBLOCK | SFD_CLOEXEC);
    if (supervisor->signals < 0)
        supervisor->start_error = errno;
}

static bool release_signals(const Supervisor *supervisor, Error *error)
{
    if (supervisor->signals >= 0)
        close(supervisor->signals);
    sigprocmask(SIG_SETMASK, &supervisor->original_mask, NULL);
    if (supervisor->interruption) {
        raise(supervisor->interruption);
        return FAIL(error, "interrupted");
    }
    return !supervisor->start_error || FAIL(error, "cannot start a process for a driver: %s",
                                            strerror(supervisor->start_error));
}

bool supervise(Arena *arena, Job *jobs, size_t count, uint32_t timeout_ms, Error *error)
{
    Supervisor supervisor = {.arena = arena,
                             .watches = ARENA_ARRAY(arena, Watch, count),
                             .count = count,
                             .timeout_ms = timeout_ms};
    struct pollfd *sources = ARENA_ARRAY(arena, struct pollfd, 2 * count + 1);
    catch_signals(&supervisor);
    for (size_t i = 0; i < count; i++) {
        transcript_init(&jobs[i].transcript, arena);
        supervisor.watches[i].job = &jobs[i];
        if (!supervisor.start_error)
            start(&supervisor, &supervisor.watches[i]);
    }
    while (wait_for_news(&supervisor, sources))
        for (size_t i = 0; i < count; i++)
            if (supervisor.watches[i].child.pid)
                attend(&supervisor, &supervisor.watches[i]);
    for (size_t i = 0; i < count; i++) {
        Text *chatter = &supervisor.watches[i].chatter;
        jobs[i].chatter = utf8_repair(arena, chatter->data, chatter->length);
        text_free(chatter);
        transcript_finish(&jobs[i].transcript);
    }
    return release_signals(&supervisor, error);
}
