#include "test/unit/Inputs/harness.h"

#include "ir/print.h"

// clang-format off
const char difference_source[] =
    "define i32 @subject(i32 %a, i32 %b) {\n"
    "  %difference = sub i32 %a, %b\n"
    "  ret i32 %difference\n"
    "}";

const char chase_source[] =
    "define ptr @subject(ptr %first) {\n"
    "  %second = load ptr, ptr %first\n"
    "  %third = load ptr, ptr %second\n"
    "  ret ptr %third\n"
    "}";

const char guarded_store_source[] =
    "define void @subject(ptr %to, i32 %a, i32 %b) {\n"
    "  %is_greater = icmp sgt i32 %a, %b\n"
    "  br i1 %is_greater, label %then, label %done\n"
    "then:\n"
    "  store i32 %a, ptr %to\n"
    "  br label %done\n"
    "done:\n"
    "  ret void\n"
    "}";

const char call_source[] =
    "declare i32 @other()\n"
    "define i32 @subject(i32 %kept) {\n"
    "  %result = call i32 @other()\n"
    "  %difference = sub i32 %result, %kept\n"
    "  ret i32 %difference\n"
    "}";

const char scale_loop_source[] =
    "define void @subject(ptr noalias %to, ptr noalias %from, i32 %count) {\n"
    "entry:\n"
    "  br label %loop\n"
    "loop:\n"
    "  %index = phi i32 [0, %entry], [%next, %loop]\n"
    "  %source = getelementptr inbounds i32, ptr %from, i32 %index\n"
    "  %value = load i32, ptr %source\n"
    "  %square = mul i32 %value, %value\n"
    "  %fourth = mul i32 %square, %square\n"
    "  %destination = getelementptr inbounds i32, ptr %to, i32 %index\n"
    "  store i32 %fourth, ptr %destination\n"
    "  %next = add nuw i32 %index, 1\n"
    "  %is_done = icmp eq i32 %next, %count\n"
    "  br i1 %is_done, label %done, label %loop\n"
    "done:\n"
    "  ret void\n"
    "}";
// clang-format on

Function *compile_subject(Compilation *compilation, const Target *target, const char *source, const char *last_pass) {
    compilation_start(compilation);
    compilation->options = (Options){.triple = target->default_triple, .code = {.level = 2, .hardware_loops = true}};
    compilation->options.cpu = strcmp(target->name, "thumb") == 0 ? "cortex-m55" : NULL;
    if (setjmp(compilation->diagnostics.escape)) {
        printf("%s\n", compilation->diagnostics.message);
        exit(1);
    }
    compilation_read(compilation, "source", (Bytes){source, strlen(source)});
    Function *function = compilation_import(compilation, compilation_workbench(compilation, &compilation->diagnostics),
                                            LLVMGetNamedFunction(compilation->source, "subject"));
    pipeline_run(function, &compilation->options, &compilation->stopwatch, last_pass);
    return function;
}

/* The message with which a step fails, or NULL. */
static const char *refusal_of(void (*step)(Function *), Function *function) {
    if (setjmp(function->diagnostics->escape)) return function->diagnostics->message;
    if (step) step(function);
    return NULL;
}

static bool is_refused_once_spoilt(Stage stage, const Breakage *breakage, Function *function) {
    const char *refusal = refusal_of(stage.prepare, function);
    if (!refusal) refusal = refusal_of(stage.check, function);
    if (!refusal) refusal = refusal_of(breakage->spoil, function);
    if (refusal) {
        printf("FAILED: refused too soon: %s\n", refusal);
        return false;
    }
    refusal = refusal_of(stage.check, function);
    bool is_expected = refusal && strstr(refusal, breakage->message);
    if (!is_expected) printf("FAILED: expected \"%s\", got: ", breakage->message);
    printf("%s\n", refusal ? refusal : "no refusal");
    return is_expected;
}

static bool try_breakage(Stage stage, const Breakage *breakage, const Target *target) {
    Compilation compilation;
    printf("%s on %s: ", breakage->name, target->name);
    fflush(stdout);
    Function *function = compile_subject(&compilation, target, breakage->source, stage.last_pass);
    bool passed = is_refused_once_spoilt(stage, breakage, function);
    if (!passed) print_function(stdout, function);
    compilation_free(&compilation);
    return passed;
}

unsigned try_breakages(Stage stage, const Breakage *breakages, size_t count) {
    unsigned failures = 0;
    for (const Breakage *breakage = breakages; breakage < breakages + count; breakage++)
        for (const Target *const *target = all_targets; *target; target++)
            if (!breakage->target || strcmp(breakage->target, (*target)->name) == 0)
                failures += !try_breakage(stage, breakage, *target);
    return failures;
}

void lacks(const Function *function, const char *what) { fail(function->diagnostics, "the code lacks %s", what); }

Insn *find_insn(const Function *function, InsnTest *test) {
    EACH_FUNCTION_INSN (insn, function)
        if (test(insn)) return insn;
    lacks(function, "the instruction to spoil");
}

Insn *find_from(const Function *function, Insn *start, InsnTest *test) {
    EACH_INSN_FROM(insn, start, next) if (test(insn)) return insn;
    lacks(function, "the instruction to spoil, in that block");
}

Insn *find_opcode(const Function *function, Opcode op) {
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == op) return insn;
    lacks(function, opcode_info(function, op)->name);
}

bool is_load(const Insn *insn) { return insn_is(insn, READS_MEMORY); }
bool is_store(const Insn *insn) { return insn_is(insn, WRITES_MEMORY); }
bool is_predicated(const Insn *insn) { return insn_guard(insn) && !insn_is(insn, IS_TERMINATOR); }

bool is_binary(const Insn *insn) {
    return insn->result_count == 1 && insn->count == 3 && operand_is_use(&insn->operands[1]) &&
           operand_is_use(&insn->operands[2]) && insn_input(insn, 0) != insn_input(insn, 1);
}

unsigned other_class(const Function *function) {
    const Target *target = target_of(function);
    return target->single_class != target->word_class && target->single_class ? target->single_class
                                                                              : target->predicate_class;
}

void drop(Insn *insn) {
    if (insn->next && !(insn->flags & INSN_JOINS)) insn->next->flags &= ~INSN_JOINS;
    insn->flags &= ~INSN_JOINS;
    insn_remove(insn);
}

void place_after(Insn *insn, Insn *other) {
    if (insn->block) drop(insn);
    if (other->next) other->next->flags &= ~INSN_JOINS;
    insn->flags &= ~INSN_JOINS;
    insn_insert(other->block, other->next, insn);
}

void place_beside(Insn *insn, Insn *other) {
    place_after(insn, other);
    insn->flags |= INSN_JOINS;
}
