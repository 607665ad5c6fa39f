#include "driver/feedback.h"

#include "driver/cc/words.h"
#include "driver/files.h"
#include "ir/measurements.h"
#include "report/profile.h"

typedef struct {
    VECTOR(const ProfileFunction *) namesakes;
    Measurements *measurements;
    bool is_stale;
} Subject;

struct Feedback {
    Arena *arena;
    Profile profile;
    Map subjects; /* by the hash of a name */
    bool is_matched;
};

static Subject *subject_of(const struct Feedback *feedback, const Function *function) {
    return (Subject *)(uintptr_t)map_get(&feedback->subjects,
                                         hash_string(module_symbol(function->module, function->symbol)->name));
}

static bool has_same_branches(const ProfileFunction *profiled, FinalBranches branches) {
    if (profiled->branches.count != branches.count) return false;
    EACH (branch, branches)
        if (branch.goes_back != profiled->branches.items[branch_at].goes_back) return false;
    return true;
}

static bool may_be_from(const ProfileFunction *profiled, const char *source) {
    return !profiled->unit || !strcmp(profiled->unit, file_name_of(source));
}

void match_profile(const Compilation *compilation, const Function *function) {
    struct Feedback *feedback = compilation->feedback;
    Subject *subject = feedback->is_matched ? NULL : subject_of(feedback, function);
    if (!subject) return;
    FinalBranches branches = find_final_branches(feedback->arena, function);
    EACH (profiled, subject->namesakes) {
        if (!may_be_from(profiled, compilation->module->source_name)) continue;
        subject->is_stale = !has_same_branches(profiled, branches);
        if (subject->is_stale) continue;
        Measurements *measured = subject->measurements = NEW(feedback->arena, Measurements);
        measured->share = (float)profiled->cost.cycles / (float)MAX(feedback->profile.cost.cycles, 1);
        EACH (counts, profiled->branches)
            count_final_branch(feedback->arena, measured, branches.items[counts_at].jump, counts.taken, counts.passed);
        return;
    }
}

void feed_back(const Compilation *compilation, Function *function) {
    const Subject *subject = compilation->feedback->is_matched ? subject_of(compilation->feedback, function) : NULL;
    if (!subject) return;
    function->measurements = subject->measurements;
    if (subject->is_stale)
        module_warn(function->module, WARNING_STALE_PROFILE, function->symbol, function->location,
                    "the profile is of other code, and is not used here; profile a build of this source and these "
                    "flags, without -profile");
}

static struct Feedback *read_feedback(Arena *arena, const char *path) {
    struct Feedback *feedback = NEW(arena, struct Feedback);
    *feedback =
        (struct Feedback){.arena = arena, .profile = profile_from_json(arena, path, read_file(arena, path).bytes)};
    EACH_POINTER (function, feedback->profile.functions) {
        uint64_t *subject = map_at(arena, &feedback->subjects, hash_string(function->name));
        if (!*subject) *subject = (uintptr_t)NEW(arena, Subject);
        PUSH(arena, ((Subject *)(uintptr_t)*subject)->namesakes, function);
    }
    return feedback;
}

static bool try_to_compile(Compilation *compilation, const char *name, Bytes input) {
    if (setjmp(compilation->diagnostics.escape)) return false;
    compile(compilation, name, input);
    return true;
}

void prepare_feedback(Compilation *compilation, const char *name, Bytes input) {
    Arena *arena = &compilation->module_arena;
    Compilation *plain = NEW(arena, Compilation);
    compilation_start(plain);
    plain->feedback = compilation->feedback = read_feedback(arena, compilation->options.profile);
    plain->options = compilation->options;
    plain->options.print_after = NULL, plain->options.code.validation = 0;
    plain->options.print_after_all = plain->options.code.prints_rules = plain->options.code.explains_loops = false;
    compilation_enter(plain);
    bool succeeded = try_to_compile(plain, name, input);
    compilation_free(plain);
    compilation_enter(compilation);
    if (!succeeded) fail_verbatim(&compilation->diagnostics, plain->diagnostics.message);
    compilation->feedback->is_matched = true;
}
