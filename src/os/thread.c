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
    pthread_t helper;
    if (count > 1 && pthread_create(&helper, NULL, function, shared) == 0) {
        run_in_threads(count - 1, function, shared);
        pthread_join(helper, NULL);
    } else {
        function(shared);
    }
}
