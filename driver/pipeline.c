#include "driver/pipeline.h"

#include "driver/passes.h"
#include "ir/print.h"
#include "targets/targets.h"

static bool is_listed(const char *list, const char *name) {
    for (const char *at = list; at && (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ',') && strcspn(at, ",") == strlen(name)) return true;
    return false;
}

static void print_after(const Function *function, const char *name) {
    fprintf(stderr, "*** after %s ***\n", name);
    print_function(stderr, function);
}

typedef struct {
    Function *function;
    const Options *options;
    Stopwatch *stopwatch;
    const char *last_skipped, *last; /* each may be NULL */
} Run;

static void end_pass(const Run *run, const char *name) {
    stopwatch_lap(run->stopwatch, name);
    if (run->options->print_after_all || is_listed(run->options->print_after, name)) print_after(run->function, name);
    arena_reset(run->function->scratch);
}

/* Returns whether there is more to run. */
static bool run_step(Run *run, const Step *step) {
    Function *function = run->function;
    EACH_PASS (pass, step, target_of(function)) {
        if (run->last_skipped) {
            if (!strcmp(run->last_skipped, pass->name)) run->last_skipped = NULL;
        } else if (function->options.level >= pass->least_level) {
            function->diagnostics->pass = pass->name;
            pass->run(function);
            end_pass(run, pass->name);
            if (run->last && !strcmp(run->last, pass->name)) return false;
        }
    }
    if (is_listed(run->options->print_after, step->phase) && ends_phase(step)) print_after(function, step->phase);
    return true;
}

static void run_steps(Run run) {
    EACH_STEP (step)
        if (!run_step(&run, step)) break;
    run.function->diagnostics->pass = NULL;
}

void pipeline_run(Function *function, const Options *options, Stopwatch *stopwatch, const char *last) {
    Run run = {function, options, stopwatch, .last = last};
    end_pass(&run, "import");
    run_steps(run);
}

void pipeline_resume(Function *function, const Options *options, const char *last) {
    run_steps((Run){function, options, &(Stopwatch){0}, .last_skipped = last});
}

bool pipeline_has_pass(const char *name) {
    EACH_STEP (step) {
        if (!strcmp(step->phase, name)) return true;
        for (const Target *const *target = all_targets; *target; target++)
            EACH_PASS (pass, step, *target)
                if (!strcmp(pass->name, name)) return true;
    }
    return !strcmp(name, "import");
}

static int list_step(FILE *out, const Step *step, const Target *target, int column) {
    enum { WIDTH = 78 };
    EACH_PASS (pass, step, target) {
        const char *owner = step->is_targets ? target->name : "";
        if (column + strlen(pass->name) + strlen(owner) + 3 > WIDTH) column = fprintf(out, "\n   ");
        column += *owner ? fprintf(out, " %s (%s)", pass->name, owner) : fprintf(out, " %s", pass->name);
    }
    return column;
}

void pipeline_list_passes(FILE *out) {
    int column = fprintf(out, "\n  import");
    EACH_STEP (step) {
        if (step == steps || ends_phase(step - 1)) column = fprintf(out, "\n  %s:", step->phase);
        for (const Target *const *target = all_targets; *target && (step->is_targets || target == all_targets);
             target++)
            column = list_step(out, step, *target, column);
    }
    fprintf(out, "\n");
}
