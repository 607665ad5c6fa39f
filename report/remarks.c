/* What the remarks say. Where LLVM has the same remark, its name and first words are LLVM's. */
#include "report/remarks.h"

#include "report/facts.h"

#include <regex.h>

const char *remark_pass_name(RemarkPass pass) {
    static const char *const names[] = {[REMARKS_OF_VECTORISER] = "loop-vectorize",
                                        [REMARKS_OF_HARDWARE_LOOPS] = "hardware-loops",
                                        [REMARKS_OF_PIPELINER] = "pipeliner"};
    return names[pass];
}

const char *remark_passes_matching(Arena *arena, const char *pattern, RemarkPassSet *passes) {
    regex_t expression;
    int error = regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB);
    if (error) {
        char message[128];
        regerror(error, &expression, message, sizeof message);
        return arena_format(arena, "%s", message);
    }
    for (RemarkPass pass = 0; pass < REMARK_PASS_COUNT; pass++)
        passes->has[pass] = regexec(&expression, remark_pass_name(pass), 0, NULL, 0) == 0;
    regfree(&expression);
    return NULL;
}

typedef struct {
    Arena *arena;
    const LoopRecord *loop;
    RemarkPass pass;
    RemarkVector remarks;
} Speaker;

static void begin(Speaker *speaker, RemarkKind kind, const char *name) {
    PUSH(speaker->arena, speaker->remarks,
         (Remark){.loop = speaker->loop, .pass = speaker->pass, .kind = kind, .name = name});
}

/* Adds words, and the value that they lead up to, to the last remark; or neither if the value is NULL. */
static void say(Speaker *speaker, const char *words, const char *key, const char *value) {
    if (!value) return;
    Remark *remark = &LAST(speaker->remarks);
    PUSH(speaker->arena, remark->arguments, (RemarkArgument){"String", words});
    PUSH(speaker->arena, remark->arguments, (RemarkArgument){key, value});
}

static void say_count(Speaker *speaker, const char *words, const char *key, uint32_t count) {
    say(speaker, words, key, arena_format(speaker->arena, "%u", count));
}

static const char *or_unknown(const char *reason) { return reason ? reason : "the reason is not recorded"; }

static void tell_of_lanes(Speaker *speaker) {
    const LoopRecord *loop = speaker->loop;
    if (loop->lanes && !loop->is_remainder) {
        begin(speaker, REMARK_PASSED, "Vectorized");
        say_count(speaker,
                  loop->is_innermost ? "vectorized loop, vectorization width: "
                                     : "vectorized outer loop, vectorization width: ",
                  "VectorizationFactor", loop->lanes);
    }
    if (!loop->why_not_vectorised || loop->is_remainder || loop->hints.has_met_vectoriser) return;
    begin(speaker, REMARK_ANALYSIS, "MissedDetails");
    LAST(speaker->remarks).is_also_missed = true;
    say(speaker, "loop not vectorized: ", "Reason", loop->why_not_vectorised);
}

static void tell_of_form(Speaker *speaker) {
    const LoopRecord *loop = speaker->loop;
    if (loop->form) {
        begin(speaker, REMARK_PASSED, "HWLoopCreated");
        say(speaker, "hardware-loop created: ", "Form", loop->form);
        if (loop->count_kind == COUNT_CONSTANT) say_count(speaker, ", trip count: ", "TripCount", loop->trips);
        if (!loop->why_not_tail_masked) return;
        begin(speaker, REMARK_MISSED, "TailPredication");
        say(speaker, "loop not tail-predicated: ", "Reason", loop->why_not_tail_masked);
        return;
    }
    begin(speaker, REMARK_ANALYSIS, "HWLoopNotCreated");
    LAST(speaker->remarks).is_also_missed = true;
    say(speaker, "hardware-loop not created: ", "Reason", or_unknown(loop->why_no_form));
}

static void tell_of_pipelining(Speaker *speaker) {
    const LoopRecord *loop = speaker->loop;
    if (loop->stages <= 1) {
        begin(speaker, REMARK_MISSED, "canPipelineLoop");
        say(speaker, "Failed to pipeline loop: ", "Reason", or_unknown(loop->why_not_pipelined));
        return;
    }
    begin(speaker, REMARK_ANALYSIS, "schedule");
    say_count(speaker, "Schedule found with Initiation Interval: ", "II", loop->scheduled_interval);
    say_count(speaker, ", MaxStageCount: ", "MaxStageCount", loop->stages - 1);
    begin(speaker, REMARK_PASSED, "schedule");
    say_count(speaker, "Pipelined successfully with Initiation Interval: ", "II", loop->scheduled_interval);
    say_count(speaker, ", stages: ", "Stages", loop->stages);
}

static void tell_of_limit(Speaker *speaker) {
    const LoopRecord *loop = speaker->loop;
    begin(speaker, REMARK_ANALYSIS, "bounds");
    say_count(speaker, "Resource bound: ", "ResMII", loop->resource_bound);
    say_count(speaker, ", recurrence bound: ", "RecMII", loop->recurrence_bound);
    say(speaker, ", modelled interval: ", "Interval", figure_text(speaker->arena, loop->interval));
    say(speaker, ", limited by ", "Limit", loop->limit_text);
    EACH (advice, loop->advice) {
        begin(speaker, REMARK_ANALYSIS, "advice");
        say(speaker, "Advice: ", "Advice", advice.text);
    }
}

RemarkVector remarks_of_loop(Arena *arena, const LoopRecord *loop) {
    Speaker speaker = {.arena = arena, .loop = loop, .pass = REMARKS_OF_VECTORISER};
    if (loop->is_removed) return speaker.remarks;
    tell_of_lanes(&speaker);
    speaker.pass = REMARKS_OF_HARDWARE_LOOPS;
    tell_of_form(&speaker);
    speaker.pass = REMARKS_OF_PIPELINER;
    if (loop->is_innermost) tell_of_pipelining(&speaker);
    if (is_explained(loop)) tell_of_limit(&speaker);
    return speaker.remarks;
}
