#include "driver/validation.h"

#include "driver/passes.h"
#include "ir/cfg.h"
#include "ir/compact.h"
#include "ir/copy.h"

void validation_begin(const ValidationSummary *summary, Function *function) {
    const Function *source = function_copy(function);
    function->validation = NEW(function->arena, ValidationRecord);
    *function->validation = (ValidationRecord){.atlas = summary->atlas, .source = source};
}

/* Compiles the function again. The pass at fault is the one after which the code is never right again. */
static const char *pass_at_fault(Validator *validator, const Function *source) {
    Function *function = function_copy(source);
    const char *culprit = NULL;
    cfg_analyse(function);
    EACH_STRETCH (stretch)
        EACH_PASS (pass, stretch, target_of(function)) {
            if (function->options.level < pass->least_level || pass->run == compact_code) continue;
            run_pass(pass, function);
            if (validator_accepts(validator, function)) culprit = NULL;
            else if (!culprit) culprit = pass->name;
            arena_reset(function->scratch);
        }
    return culprit ? culprit : "validate";
}

void validate_function(Function *function) {
    ValidationRecord *record = function->validation;
    if (!record) return;
    Validator *validator = validator_create(record->atlas, record->source, function);
    record->verdict = validator_judge(validator);
    if (!record->verdict.difference) return;
    function->diagnostics->pass = pass_at_fault(validator, record->source);
    fail_internally(function->diagnostics, "validation: %s", record->verdict.difference);
}

static void describe(Text *text, Arena *arena, const char *name, const Verdict *verdict) {
    enum { MOST_SHOWN = 12 };
    if (verdict->obstacle)
        text_append(arena, text, arena_format(arena, "not validated: '%s': %s\n", name, verdict->obstacle));
    if (verdict->obstacle || !verdict->unreached.count) return;
    text_append(arena, text, arena_format(arena, "partly run: '%s': no input that was tried reaches", name));
    EACH (block, verdict->unreached)
        if (block_at <= MOST_SHOWN)
            text_append(arena, text, block_at < MOST_SHOWN ? arena_format(arena, " b%u", block) : " ...");
    text_append(arena, text, arena_format(arena, " (%u of %u blocks)\n", verdict->unreached.count, verdict->blocks));
}

void validation_add(ValidationSummary *summary, Arena *arena, const Function *function) {
    const Verdict *verdict = &function->validation->verdict;
    summary->functions++;
    summary->validated += !verdict->obstacle;
    summary->blocks += verdict->blocks;
    summary->blocks_run += verdict->blocks_run;
    if (function->options.validation == VALIDATE_VERBOSELY)
        describe(&summary->details, arena, module_symbol(function->module, function->symbol)->name, verdict);
}

const char *validation_text(const ValidationSummary *summary, Arena *arena) {
    unsigned percent = summary->blocks ? 100 * summary->blocks_run / summary->blocks : 100;
    return arena_format(arena, "%.*svalidated %u of %u functions; %u%% of the final code's blocks ran (%llu of %llu)\n",
                        (int)summary->details.count, summary->details.count ? summary->details.items : "",
                        summary->validated, summary->functions, percent, (unsigned long long)summary->blocks_run,
                        (unsigned long long)summary->blocks);
}
