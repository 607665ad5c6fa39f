/* The pipeline checker refuses an expansion that does not do what the plain loop does. */
#include "check/pipeline.h"
#include "ir/cfg.h"
#include "sched/bounds.h"
#include "test/unit/Inputs/harness.h"

enum { LONGEST_INTERVAL = 32 };

// clang-format off
/* Sums fourth powers, and first runs `store` in each trip. */
#define SUM_LOOP(store, trips) \
    "define i32 @subject(ptr %from, ptr %other, i32 %count) {\n" \
    "entry:\n" \
    "  br label %loop\n" \
    "loop:\n" \
    "  %index = phi i32 [0, %entry], [%next, %loop]\n" \
    "  %sum = phi i32 [0, %entry], [%total, %loop]\n" \
    "  %source = getelementptr inbounds i32, ptr %from, i32 %index\n" \
    "  %inside = getelementptr inbounds i8, ptr %source, i32 3\n" \
    "  " store "\n" \
    "  %value = load i32, ptr %source\n" \
    "  %square = mul i32 %value, %value\n" \
    "  %fourth = mul i32 %square, %square\n" \
    "  %total = add i32 %sum, %fourth\n" \
    "  %next = add nuw i32 %index, 1\n" \
    "  %is_done = icmp eq i32 %next, " trips "\n" \
    "  br i1 %is_done, label %done, label %loop\n" \
    "done:\n" \
    "  ret i32 %total\n" \
    "}"
// clang-format on

static const char sum_source[] = SUM_LOOP("", "%count");
static const char long_sum_source[] = SUM_LOOP("", "100");
static const char may_alias_source[] = SUM_LOOP("store i32 %count, ptr %other", "%count");
static const char overlap_source[] = SUM_LOOP("store i8 1, ptr %inside", "%count");

static Expansion expansion;

static bool *find_outliving(const Function *function) {
    bool *outlives = NEW_ARRAY(function->scratch, bool, function->registers.count);
    EACH_FUNCTION_INSN (insn, function) {
        EACH_VIRTUAL_USE (use, insn) outlives[use->reg] |= reg_def(function, use->reg)->block != insn->block;
    }
    return outlives;
}

static ModuloSchedule find_schedule(const DepGraph *graph) {
    ModuloProblem problem = modulo_prepare(graph);
    ModuloSchedule schedule;
    for (uint32_t interval = resource_bound(graph, true); interval <= LONGEST_INTERVAL; interval++)
        if (modulo_schedule(&problem, interval, 2, 0, &schedule)) return schedule;
    lacks(graph->function, "a modulo schedule");
}

static void expand(Function *function) {
    cfg_add_preheaders(function);
    Block *block = find_opcode(function, OP_LOOP_END)->block;
    HardwareLoop loop = find_hardware_loops(function)[0];
    const bool *outlives = find_outliving(function);
    DepGraph graph = graph_build(function, block_body(block), loop.end, GRAPH_PIPELINED);
    ModuloSchedule schedule = find_schedule(&graph);
    expansion = expand_schedule(&graph, &schedule, loop_preheader(block->loop), loop.start, outlives);
}

static void check(Function *function) { check_pipeline(function, &expansion); }

static Block *kernel_of(const Function *function) {
    EACH (block, function->blocks)
        if (block->kernel.stages) return block;
    lacks(function, "a kernel");
}

static Block *epilogue_of(const Function *function) { return kernel_of(function)->last->operands[0].block; }

/* A value that the kernel carries round, and that is no address, stays as the prologue left it. */
static void operand_from_another_iteration(Function *function) {
    Block *kernel = kernel_of(function);
    EACH_INSN_FROM(insn, block_body(kernel), next) EACH_VIRTUAL_USE (use, insn) {
        const Insn *phi = reg_def_if(function, use->reg, OP_PHI);
        if (!phi || phi->block != kernel || use - insn->operands == insn->info->base) continue;
        use->reg = insn_input(phi, phi->operands[2].block == kernel ? 2 : 0);
        return;
    }
    lacks(function, "a value that the kernel carries");
}

static void wrong_address_offset(Function *function) {
    Insn *store = find_from(function, kernel_of(function)->first, is_store);
    store->operands[store->info->offset].value += 4;
}

static void wrong_address_step(Function *function) {
    Insn *load = find_from(function, kernel_of(function)->first, is_load);
    load->operands[load->info->offset].value += 4;
}

static void load_above_store(Function *function) {
    Insn *store = find_from(function, expansion.entry->first, is_store);
    place_after(store, find_from(function, store, is_load));
}

static void missing_epilogue_store(Function *function) {
    drop(find_from(function, epilogue_of(function)->first, is_store));
}

static void missing_epilogue_arithmetic(Function *function) {
    drop(reg_def(function, phi_input(expansion.join->first, epilogue_of(function))->reg));
}

static void change_kernel_count(Function *function, int change) {
    EACH (insn, expansion.generic) {
        if (insn->op != OP_LOOP_START && insn->op != OP_LOOP_TEST) continue;
        Insn *sum = reg_def_if(function, insn_input(insn, 0), OP_ADD);
        Operand *constant = sum ? &sum->operands[2] : &insn->operands[0];
        constant->reg = reg_constant(function, TYPE_I32, reg_def(function, constant->reg)->operands[1].value + change);
    }
}

static void kernel_count_too_high(Function *function) { change_kernel_count(function, 1); }
static void kernel_count_too_low(Function *function) { change_kernel_count(function, -1); }

/* The sum leaves the loop as it was before the epilogue added to it. */
static void stale_live_out(Function *function) {
    Operand *result = phi_input(expansion.join->first, epilogue_of(function));
    result->reg = insn_input(reg_def(function, result->reg), 0);
}

static const Breakage breakages[] = {
    {NAMED(operand_from_another_iteration), scale_loop_source, "has a wrong address or value", NULL},
    {NAMED(operand_from_another_iteration), sum_source, "trips leave a wrong value", NULL},
    {NAMED(wrong_address_offset), overlap_source, "has a wrong address or value", NULL},
    {NAMED(wrong_address_step), scale_loop_source, "has a wrong address or value", NULL},
    {NAMED(load_above_store), may_alias_source, "overtakes", NULL},
    {NAMED(load_above_store), overlap_source, "overtakes", NULL},
    {NAMED(missing_epilogue_store), scale_loop_source, "accesses, not", NULL},
    {NAMED(missing_epilogue_arithmetic), sum_source, "trips leave a wrong value", NULL},
    {NAMED(kernel_count_too_high), scale_loop_source, "accesses, not", NULL},
    {NAMED(kernel_count_too_low), scale_loop_source, "the kernel's count is wrong", NULL},
    {NAMED(kernel_count_too_high), long_sum_source, "accesses, not", NULL},
    {NAMED(kernel_count_too_low), long_sum_source, "accesses, not", NULL},
    {NAMED(stale_live_out), sum_source, "trips leave a wrong value", NULL},
};

int main(void) { return try_breakages((Stage){"isolate-ties", expand, check}, breakages, COUNT_OF(breakages)) != 0; }
