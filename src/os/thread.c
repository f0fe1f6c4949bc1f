/* Threads, through POSIX threads. */
#include <stdbool.h>

#include "os/thread.h"

void run_once(Once *once, void (*function)(void))
{
    pthread_once(once, function);
}

void mutex_lock(Mutex *mutex)
{
    pthread_mutex_lock(mutex);
}

void mutex_unlock(Mutex *mutex)
{
    pthread_mutex_unlock(mutex);
}

void condition_wait(Condition *condition, Mutex *mutex)
{
    pthread_cond_wait(condition, mutex);
}

void condition_wake_all(Condition *condition)
{
    pthread_cond_broadcast(condition);
}

/* musl and macOS give a thread too little stack for a deeply nested document. */
static bool start(pthread_t *thread, void *(*function)(void *), void *shared)
{
    enum { STACK_SIZE = 4 << 20 };
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    bool has_started = pthread_create(thread, &attributes, function, shared) == 0;
    pthread_attr_destroy(&attributes);
    return has_started;
}

void run_in_threads(size_t count, void *(*function)(void *), void *shared)
{
    pthread_t helper;
    if (count > 1 && start(&helper, function, shared)) {
        run_in_threads(count - 1, function, shared);
        pthread_join(helper, NULL);
    } else {
        function(shared);
    }
}
