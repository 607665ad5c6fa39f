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
static bool run_stretch(Run *run, const Stretch *stretch) {
    Function *function = run->function;
    EACH_PASS (pass, stretch, target_of(function)) {
        if (run->last_skipped) {
            if (!strcmp(run->last_skipped, pass->name)) run->last_skipped = NULL;
        } else if (function->options.level >= pass->least_level) {
            run_pass(pass, function);
            end_pass(run, pass->name);
            if (run->last && !strcmp(run->last, pass->name)) return false;
        }
    }
    if (is_listed(run->options->print_after, stretch->phase) && ends_phase(stretch))
        print_after(function, stretch->phase);
    return true;
}

static void run_stretches(Run run) {
    EACH_STRETCH (stretch)
        if (!run_stretch(&run, stretch)) break;
    run.function->diagnostics->pass = NULL;
}

void pipeline_run(Function *function, const Options *options, Stopwatch *stopwatch, const char *last) {
    Run run = {function, options, stopwatch, .last = last};
    end_pass(&run, "import");
    run_stretches(run);
}

void pipeline_resume(Function *function, const Options *options, const char *last) {
    run_stretches((Run){function, options, &(Stopwatch){0}, .last_skipped = last});
}

bool pipeline_has_pass(const char *name) {
    EACH_STRETCH (stretch) {
        if (!strcmp(stretch->phase, name)) return true;
        for (const Target *const *target = all_targets; *target; target++)
            EACH_PASS (pass, stretch, *target)
                if (!strcmp(pass->name, name)) return true;
    }
    return !strcmp(name, "import");
}

static int list_stretch(FILE *out, const Stretch *stretch, const Target *target, int column) {
    enum { WIDTH = 78 };
    EACH_PASS (pass, stretch, target) {
        const char *owner = stretch->is_targets ? target->name : "";
        if (column + strlen(pass->name) + strlen(owner) + 3 > WIDTH) column = fprintf(out, "\n   ");
        column += *owner ? fprintf(out, " %s (%s)", pass->name, owner) : fprintf(out, " %s", pass->name);
    }
    return column;
}

void pipeline_list_passes(FILE *out) {
    int column = fprintf(out, "\n  import");
    EACH_STRETCH (stretch) {
        if (stretch == stretches || ends_phase(stretch - 1)) column = fprintf(out, "\n  %s:", stretch->phase);
        for (const Target *const *target = all_targets; *target && (stretch->is_targets || target == all_targets);
             target++)
            column = list_stretch(out, stretch, *target, column);
    }
    fprintf(out, "\n");
}
