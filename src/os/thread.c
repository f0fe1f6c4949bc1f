/* Threads, through POSIX threads. */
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

void run_in_threads(size_t count, void *(*function)(void *), void *shared)
{
    /* musl and macOS give a thread too little stack for a deeply nested document. */
    enum { STACK_SIZE = 4 << 20 };
    pthread_t thread;
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes, STACK_SIZE);
    if (count > 1 && pthread_create(&thread, &attributes, function, shared) == 0) {
        run_in_threads(count - 1, function, shared);
        pthread_join(thread, NULL);
    } else {
        function(shared);
    }
    pthread_attr_destroy(&attributes);
}
