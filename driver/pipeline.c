#include "driver/pipeline.h"

#include "driver/passes.h"
#include "ir/print.h"
#include "targets/targets.h"

static bool is_listed(const char *list, const char *name) {
    size_t length = strlen(name);
    for (const char *at = list; at && (at = strstr(at, name)); at++)
        if ((at == list || at[-1] == ',') && (!at[length] || at[length] == ',')) return true;
    return false;
}

static void print_after(const Function *function, const char *name) {
    fprintf(stderr, "*** after %s ***\n", name);
    print_function(stderr, function);
}

static void end_pass(Function *function, const Options *options, Stopwatch *stopwatch, const char *name) {
    stopwatch_lap(stopwatch, name);
    if (options->print_after_all || (options->print_after && is_listed(options->print_after, name)))
        print_after(function, name);
    arena_reset(function->scratch);
}

/* Returns whether it has come to `last`. */
static bool run_step(const Step *step, Function *function, const Options *options, Stopwatch *stopwatch,
                     const char *last) {
    EACH_PASS (pass, step, target_of(function)) {
        if (function->options.level < pass->least_level) continue;
        function->diagnostics->pass = pass->name;
        pass->run(function);
        end_pass(function, options, stopwatch, pass->name);
        if (last && !strcmp(last, pass->name)) return true;
    }
    if (options->print_after && ends_phase(step) && is_listed(options->print_after, step->phase))
        print_after(function, step->phase);
    return false;
}

void pipeline_run(Function *function, const Options *options, Stopwatch *stopwatch, const char *last) {
    end_pass(function, options, stopwatch, "import");
    EACH_STEP (step)
        if (run_step(step, function, options, stopwatch, last)) break;
    function->diagnostics->pass = NULL;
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
