/* Lindy with one instruction changed after one pass, and with no check but -validate. test/campaigns/mutations drives it.
 *
 *   mutate PASS KIND FUNCTION SITE FLAGS...   changes the SITE-th instruction, from 0, that this kind of change suits
 *   mutate count - - 0 FLAGS...               prints how many sites there are after each pass that changes a function */
#include "driver/passes.h"
#include "ir/builder.h"
#include "regalloc/form_record.h"
#include "test/unit/Inputs/intercept.h"

#include <stdio.h>

INTERCEPT(main);
INTERCEPT(run_pass);
INTERCEPT(require_form);

/* The intercepted steps have no argument that could carry this. */
static struct {
    const char *pass, *kind, *function;
    uint32_t site;
} plan;

/* It says whether it suits the instruction, and changes that only if it `acts`. */
typedef bool Mutation(Function *function, Insn *insn, bool acts);

static bool is_arithmetic(const Insn *insn) {
    return insn_is_generic(insn) ? insn->op >= OP_ADD && insn->op <= OP_FMA : !insn_is(insn, HAS_EFFECTS);
}

static bool become(const Function *function, Insn *insn, Opcode op, bool acts) {
    if (op && acts) insn_set_opcode(function, insn, op);
    return op;
}

static bool xor_to_or(Function *function, Insn *insn, bool acts) {
    static const char *const names[][2] = {{"XOR", "OR"},          {"A2_xor", "A2_or"},    {"V6_vxor", "V6_vor"},
                                           {"t2EORrr", "t2ORRrr"}, {"t2EORrs", "t2ORRrs"}, {"MVE_VEOR", "MVE_VORR"}};
    for (uint32_t at = 0; at < COUNT_OF(names); at++)
        for (Opcode op = 0; !strcmp(insn->info->name, names[at][0]); op++)
            if (!strcmp(opcode_info(function, op)->name, names[at][1])) return become(function, insn, op, acts);
    return false;
}

static bool is_like(const OpcodeInfo *one, const OpcodeInfo *other) {
    return one->flags == other->flags && one->operand_count == other->operand_count && one->traits == other->traits &&
           one->features == other->features && one->lane_span == other->lane_span &&
           !strcmp(one->layout, other->layout) &&
           !memcmp(one->implicit_results, other->implicit_results, sizeof one->implicit_results) &&
           (!one->operand_count || !memcmp(one->operands, other->operands, one->operand_count * sizeof *one->operands));
}

static bool other_opcode(Function *function, Insn *insn, bool acts) {
    static const Opcode twins[][2] = {{OP_ADD, OP_SUB},   {OP_AND, OP_OR},           {OP_LSHR, OP_ASHR},
                                      {OP_SGT, OP_UGT},   {OP_SLE, OP_ULE},          {OP_EQ, OP_NE},
                                      {OP_SMIN, OP_SMAX}, {OP_FADD, OP_FSUB},        {OP_LOAD_U8, OP_LOAD_S8},
                                      {OP_SEXT, OP_ZEXT}, {OP_LOAD_U16, OP_LOAD_S16}};
    for (uint32_t at = 0; at < 2 * COUNT_OF(twins); at++)
        if (insn->op == twins[at / 2][at % 2]) return become(function, insn, twins[at / 2][!(at % 2)], acts);
    bool has_twin = insn->op > OP_FIRST_TARGET && is_arithmetic(insn) && is_like(insn->info, insn->info - 1);
    return become(function, insn, has_twin ? insn->op - 1 : 0, acts);
}

static bool other_offset(Function *function, Insn *insn, bool acts) {
    bool is_plain = insn->op >= OP_LOAD && insn->op <= OP_STORE_16;
    Operand *offset =
        insn->info->offset == NO_OPERAND || insn_is_generic(insn) ? NULL : &insn->operands[insn->info->offset];
    if (!is_plain && !(insn_accesses_memory(insn) && offset && offset->kind == OPERAND_IMMEDIATE)) return false;
    Builder builder = builder_before(function, insn);
    if (acts && is_plain)
        insn->operands[1].reg = build_with(&builder, OP_ADD, insn->operands[1].reg, insn->memory->size);
    else if (acts) offset->value += insn->memory->size;
    return true;
}

static bool other_constant(Function *function, Insn *insn, bool acts) {
    int64_t value;
    if (!is_arithmetic(insn) || insn_accesses_memory(insn)) return false;
    EACH_OPERAND (operand, insn) {
        uint32_t at = operand - insn->operands;
        if (operand_is_virtual(operand) && reg_is_constant(function, operand->reg, &value)) {
            if (acts) operand->reg = reg_constant(function, reg_type(function, operand->reg), value + 1);
            return true;
        }
        if (operand->kind == OPERAND_IMMEDIATE && at < insn->info->operand_count &&
            range_holds(&insn->info->operands[at].range, operand->value + 1)) {
            operand->value += acts;
            return true;
        }
    }
    return false;
}

static bool other_sense(Function *function, Insn *insn, bool acts) {
    (void)function;
    if (insn_guard(insn)) insn_guard(insn)->condition ^= acts;
    return insn_guard(insn);
}

static bool are_of_a_kind(const Function *function, const Operand *one, const Operand *other) {
    if (one->kind != OPERAND_REG || other->kind != OPERAND_REG || one->reg == other->reg || one->part || other->part ||
        reg_is_virtual(one->reg) != reg_is_virtual(other->reg))
        return false;
    return function->is_selected ? reg_class(function, one->reg) == reg_class(function, other->reg)
                                 : reg_type(function, one->reg) == reg_type(function, other->reg);
}

static bool other_order(Function *function, Insn *insn, bool acts) {
    Operand *first = &insn->operands[insn->result_count], *second = first + 1;
    bool subtracts = insn->op == OP_SUB || strstr(insn->info->name, "sub") || strstr(insn->info->name, "SUB");
    bool is_ordered = subtracts || insn_is(insn, IS_COMPARISON) || strstr(insn->info->name, "cmpgt") ||
                      strstr(insn->info->name, "CMP");
    if (!is_ordered || insn->count < insn->result_count + 2 || first->tied || second->flags != first->flags ||
        !are_of_a_kind(function, first, second))
        return false;
    if (acts) SWAP(*first, *second);
    return true;
}

static bool other_input(Function *function, Insn *insn, bool acts) {
    if (!is_arithmetic(insn) && !insn_accesses_memory(insn)) return false;
    EACH_WHERE (use, insn, operand_is_use(use) && !use->tied && !use->flags && !use->condition)
        for (const Insn *earlier = insn->previous; earlier; earlier = earlier->previous)
            if (earlier->result_count && are_of_a_kind(function, use, earlier->operands)) {
                if (acts) use->reg = insn_result(earlier);
                return true;
            }
    return false;
}

static bool dropped(Function *function, Insn *insn, bool acts) {
    if (!insn_is(insn, WRITES_MEMORY) && !(function->is_allocated && (is_arithmetic(insn) || insn->op == OP_COPY)))
        return false;
    if (insn_is(insn, IS_TERMINATOR) || (insn->result_count && !function->is_allocated)) return false;
    if (acts && insn->next && !(insn->flags & INSN_JOINS)) insn->next->flags &= ~INSN_JOINS;
    if (acts) insn_remove(insn);
    return true;
}

static const struct {
    const char *name;
    Mutation *apply;
} mutations[] = {{"xor-to-or", xor_to_or},     {"opcode", other_opcode}, {"offset", other_offset},
                 {"constant", other_constant}, {"sense", other_sense},   {"order", other_order},
                 {"input", other_input},       {"dropped", dropped}};

static uint64_t digest_of(const Function *function) {
    uint64_t digest = 0;
    EACH_FUNCTION_INSN (insn, function) {
        digest = hash_mix(digest, key_of_pair(insn->op, insn->flags));
        EACH_OPERAND (operand, insn)
            digest = hash_mix(digest, operand->kind == OPERAND_REG     ? operand->reg
                                      : operand->kind == OPERAND_BLOCK ? operand->block->id
                                                                       : (uint64_t)operand->value);
    }
    return digest;
}

static uint32_t visit_sites(Function *function, Mutation *mutation, uint32_t chosen) {
    uint32_t count = 0;
    EACH_FUNCTION_INSN (insn, function) count += mutation(function, insn, count == chosen);
    return count;
}

static bool is_check(const char *pass) {
    return !strncmp(pass, "check-", strlen("check-")) || !strncmp(pass, "verify", strlen("verify"));
}

void intercepted_require_form(const Function *function, const Insn *insn) { (void)function, (void)insn; }

void intercepted_run_pass(const Pass *pass, Function *function) {
    const char *name = module_symbol(function->module, function->symbol)->name;
    bool counts = !strcmp(plan.pass, "count");
    uint64_t before = counts ? digest_of(function) : 0;
    if (!is_check(pass->name)) real_run_pass(pass, function);
    counts = counts && digest_of(function) != before && strncmp(pass->name, "compact", strlen("compact")) != 0;
    bool is_chosen = !strcmp(plan.pass, pass->name) && !strcmp(plan.function, name);
    for (uint32_t at = 0; at < COUNT_OF(mutations); at++)
        if (counts)
            printf("%s %s %s %u\n", pass->name, mutations[at].name, name,
                   visit_sites(function, mutations[at].apply, UINT32_MAX));
        else if (is_chosen && !strcmp(plan.kind, mutations[at].name))
            visit_sites(function, mutations[at].apply, plan.site);
}

int intercepted_main(int argc, char **argv) {
    if (argc < 5) return fprintf(stderr, "usage: mutate PASS KIND FUNCTION SITE FLAGS...\n"), 2;
    plan.pass = argv[1], plan.kind = argv[2], plan.function = argv[3];
    plan.site = strtoul(argv[4], NULL, 10);
    argv[4] = argv[0];
    return real_main(argc - 4, argv + 4);
}
