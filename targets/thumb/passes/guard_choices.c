/* An instruction in an IT block does the work of the `csel` that would read it. The `it` is shorter, and pairs with the
 * comparison. */
#include "opt/machine/choices.h"
#include "opt/passes.h"
#include "targets/thumb/thumb.h"

enum { SEARCH_LIMIT = 8 };

/* One instruction on core registers, whatever its operands turn out to be. */
static bool suits_it_block(const Function *function, const Insn *insn) {
    if (insn_is_generic(insn) || insn->result_count != 1 || builds_word(insn->op) || insn_is(insn, IS_STICKY))
        return false;
    for (const Operand *operand = insn->operands; operand < insn->operands + insn->info->operand_count; operand++)
        if (operand->kind != OPERAND_IMMEDIATE &&
            (!operand_is_virtual(operand) || operand->tied || operand_class(function, operand) != CLASS_WORD))
            return false;
    return true;
}

/* A load that has the choice's own guard already, and can move down to it. */
static bool is_guarded_load(const Insn *load, const Insn *choice, unsigned condition) {
    if (!insn_is(load, READS_MEMORY) || insn_must_stay(load) || !insn_guard(load) ||
        insn_guard(load)->condition != condition || load->count != load->info->operand_count + 1u)
        return false;
    const Insn *insn = load->next;
    for (unsigned steps = 0; insn != choice && steps < SEARCH_LIMIT; steps++, insn = insn->next)
        if (insn_is(insn, WRITES_MEMORY | HAS_EFFECTS) || may_set_flags(insn, FLAGS)) return false;
    return insn == choice;
}

static bool guard_producer(Function *function, const uint32_t *uses, Insn *choice, unsigned side) {
    Insn *producer = private_producer(function, uses, choice, &choice->operands[1 + side]);
    Operand kept = choice->operands[2 - side], guard = operand_guard(FLAGS, choice->operands[3].condition ^ side);
    if (!producer || !suits_it_block(function, producer) || !dies_at_choice(function, uses, choice, &kept) ||
        !(insn_is_pure(producer) || is_guarded_load(producer, choice, guard.condition)))
        return false;
    producer->operands[0] = choice->operands[0];
    Insn *guarded = target_insn(function, producer->op, producer->operands, producer->info->operand_count);
    if (insn_accesses_memory(producer)) guarded->memory = producer->memory;
    replace_choice(function, choice, guarded, kept, guard);
    insn_remove(producer);
    return true;
}

void thumb_guard_choices(Function *function) {
    const uint32_t *uses = count_uses(function);
    EACH_FUNCTION_INSN (insn, function)
        if (insn->op == t2CSEL && !guard_producer(function, uses, insn, 0)) guard_producer(function, uses, insn, 1);
}

/* ---- For a CPU with no `csel` ---- */

/* An instruction that makes one side of a choice, with its inputs. */
typedef struct {
    Opcode op;
    Operand inputs[2];
    bool is_constant;
} Side;

static Side constant_side(int64_t value) {
    return (Side){value < 0 ? t2MVNi : t2MOVi, {operand_immediate(value < 0 ? ~value : value)}, true};
}

static Side side_of(const Function *function, const Insn *choice, unsigned side) {
    Operand input = choice->operands[1 + side];
    Opcode op = side ? choice->op : t2CSEL;
    if (input.reg == ZR) return constant_side((op == t2CSINC) - (op == t2CSINV));
    if (op == t2CSINC) return (Side){ADD_IMMEDIATE, {input, operand_immediate(1)}, false};
    if (op == t2CSNEG) return (Side){t2RSBri, {input, operand_immediate(0)}, false};
    if (op == t2CSINV) return (Side){t2MVNr, {input}, false};
    const Insn *def = reg_def(function, input.reg);
    bool is_constant = (def->op == t2MOVi || def->op == t2MVNi || def->op == t2MOVi16) && !insn_guard(def);
    return is_constant ? (Side){def->op, {def->operands[1]}, true} : (Side){t2MOVr, {input}, false};
}

static Insn *create_side(Function *function, Side side, Operand result) {
    return target_insn(function, side.op, (Operand[]){result, side.inputs[0], side.inputs[1]},
                       opcode_info(function, side.op)->operand_count);
}

/* The best is a value that lies in a register already, and that nothing needs afterwards. */
static unsigned merit_as_kept(const Function *function, const uint32_t *uses, const Insn *choice, Side side) {
    return side.op == t2MOVr ? 2 * dies_at_choice(function, uses, choice, side.inputs) : side.is_constant;
}

/* Inside the IT block, a constant has a 16-bit form that leaves the flags alone. */
static Operand make_kept(Function *function, Insn *choice, Side side, unsigned condition) {
    if (side.op == t2MOVr) return side.inputs[0];
    Insn *made = create_side(function, side, operand_def(reg_create_in_class(function, CLASS_WORD)));
    insn_add_operand(function, made, operand_guard(FLAGS, condition));
    made->location = choice->location;
    insn_insert(choice->block, choice, made);
    return operand_use(insn_result(made));
}

static void expand_choice(Function *function, const uint32_t *uses, Insn *choice) {
    Side sides[] = {side_of(function, choice, 0), side_of(function, choice, 1)};
    unsigned condition = choice->operands[3].condition,
             kept = merit_as_kept(function, uses, choice, sides[1]) > merit_as_kept(function, uses, choice, sides[0]);
    replace_choice(function, choice, create_side(function, sides[!kept], choice->operands[0]),
                   make_kept(function, choice, sides[kept], condition ^ kept), operand_guard(FLAGS, condition ^ !kept));
}

void thumb_expand_choices(Function *function) {
    if (function->machine->features & FEATURE_V8_1) return;
    const uint32_t *uses = count_uses(function);
    EACH_FUNCTION_INSN (insn, function)
        if (is_choice(insn)) expand_choice(function, uses, insn);
    remove_dead_code(function);
}
