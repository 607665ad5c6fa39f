/* driver/threads.h: threads with stacks deep enough for an input.
 *
 * LLVM's reader and verifier recurse along chains of metadata and constants, which only the input's size limits. */
#ifndef LINDY_DRIVER_THREADS_H
#define LINDY_DRIVER_THREADS_H

#include <pthread.h>
#include <stdbool.h>

typedef struct {
    pthread_t id;
    void (*work)(void *argument);
    void *argument;
} Thread;

/* False if the system has no room for it. Otherwise *thread must stay where it is until it is joined. */
bool thread_start(Thread *thread, size_t input_bytes, void (*work)(void *argument), void *argument);
void thread_join(const Thread *thread);

#endif
