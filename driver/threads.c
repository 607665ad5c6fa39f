#include "driver/threads.h"

#include "support/bits.h"

#include <signal.h>

enum { LEAST_STACK_BYTES = 8 << 20, MOST_STACK_BYTES = 512 << 20, STACK_PER_INPUT_BYTE = 64 };
enum { SIGNAL_STACK_BYTES = 64 << 10 };

/* The top of the stack is set aside, so that a handler can still report that the rest has overflowed. */
static void *run(void *started) {
    const Thread *thread = started;
    char spare[SIGNAL_STACK_BYTES];
    stack_t earlier;
    sigaltstack(&(stack_t){.ss_sp = spare, .ss_size = sizeof spare}, &earlier);
    thread->work(thread->argument);
    sigaltstack(&earlier, NULL);
    return NULL;
}

bool thread_start(Thread *thread, size_t input_bytes, void (*work)(void *argument), void *argument) {
    *thread = (Thread){.work = work, .argument = argument};
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    pthread_attr_setstacksize(&attributes,
                              LEAST_STACK_BYTES +
                                  STACK_PER_INPUT_BYTE * MIN(input_bytes, MOST_STACK_BYTES / STACK_PER_INPUT_BYTE));
    bool has_started = !pthread_create(&thread->id, &attributes, run, thread);
    pthread_attr_destroy(&attributes);
    return has_started;
}

void thread_join(const Thread *thread) { pthread_join(thread->id, NULL); }
