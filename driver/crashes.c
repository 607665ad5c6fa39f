#include "driver/crashes.h"

#include "import/llvm_bridge.h"
#include "support/bits.h"

#include <signal.h>
#include <string.h>
#include <unistd.h>

static _Thread_local const Diagnostics *followed;

void crashes_follow(const Diagnostics *diagnostics) { followed = diagnostics; }

static const struct {
    int number;
    const char *meaning;
} fatal_signals[] = {{SIGSEGV, "a stray access"},  {SIGBUS, "a bus error"}, {SIGILL, "an illegal instruction"},
                     {SIGFPE, "a division fault"}, {SIGABRT, "an abort"},   {SIGTRAP, "a trap"}};

/* Nothing is written until the compilation has ended, so no file needs tidying. */
static void on_crash(int number) {
    Diagnostics where = followed ? *followed : (Diagnostics){0};
    const char *meaning = "";
    for (size_t at = 0; at < COUNT_OF(fatal_signals); at++)
        if (fatal_signals[at].number == number) meaning = fatal_signals[at].meaning;
    describe_crash(&where, meaning);
    size_t length = strlen(where.message);
    where.message[length] = '\n';
    (void)!write(STDERR_FILENO, where.message, length + 1);
    _exit(1);
}

void report_crashes(void) {
    for (size_t at = 0; at < COUNT_OF(fatal_signals); at++) {
        struct sigaction action = {.sa_handler = on_crash, .sa_flags = SA_ONSTACK | SA_RESETHAND}, earlier;
        /* A sanitizer's own report says more. */
        if (sigaction(fatal_signals[at].number, NULL, &earlier) == 0 && earlier.sa_handler == SIG_DFL)
            sigaction(fatal_signals[at].number, &action, NULL);
    }
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    llvm_report_failed_new();
}
