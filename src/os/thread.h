/* Threads. Neither macOS nor Windows has C11 threads, but MinGW provides POSIX threads. */
#ifndef CLREPORT_OS_THREAD_H
#define CLREPORT_OS_THREAD_H

#include <pthread.h>
#include <stddef.h>

typedef pthread_once_t Once;
typedef pthread_mutex_t Mutex;
typedef pthread_cond_t Condition;

#define ONCE_INIT PTHREAD_ONCE_INIT
#define MUTEX_INIT PTHREAD_MUTEX_INITIALIZER
#define CONDITION_INIT PTHREAD_COND_INITIALIZER

void run_once(Once *once, void (*function)(void));
void mutex_lock(Mutex *mutex);
void mutex_unlock(Mutex *mutex);
void condition_wait(Condition *condition, Mutex *mutex);
void condition_wake_all(Condition *condition);

/* Runs the function in up to `count` threads, this one among them, and waits for all. */
void run_in_threads(size_t count, void *(*function)(void *), void *shared);

#endif
