/* Imports the intrinsics for blocks of memory, the stack, registers, exceptions and loops, and those that are only hints. */
#include "import/intrinsics.h"
#include "machine/references.h"
#include "machine/target.h"

#include <ctype.h>

enum { LONGEST_UNROLLED_BLOCK = 64, MOST_FRAMES_WALKED = 1 << 10 };

static const MemoryFacts word_facts = {.size = 4, .align = 4};

static Reg nothing(Use *use) { return !use->type ? 0 : reg_constant(use->builder->function, use->type, 0); }
static Reg truth(Use *use) { return reg_constant(use->builder->function, use->type, 1); }
static Reg first_input(Use *use) { return use->inputs[0]; }

static Reg unknown_size(Use *use) {
    return reg_constant(use->builder->function, use->type, constant_input(use, 1) ? 0 : -1);
}

static Reg effect(Use *use) {
    use->builder->function->frame.is_dynamic |= use->intrinsic->op == OP_STACK_RESTORE;
    build_insn(use->builder, use->intrinsic->op, &(Operand){.reg = use->inputs[0]}, use->intrinsic->input_count);
    return 0;
}

const char *import_trap_handler(Importer *importer, LLVMValueRef call) {
    static const char key[] = "trap-func-name";
    LLVMAttributeRef handler = LLVMGetCallSiteStringAttribute(call, LLVMAttributeFunctionIndex, key, sizeof key - 1);
    unsigned length = 0;
    const char *name = handler ? LLVMGetStringAttributeValue(handler, &length) : NULL;
    return length ? import_string(importer->function->scratch, name, length) : NULL;
}

/* A handler takes the instruction's place, and is told which of UBSan's checks has failed. */
static Reg trap(Use *use) {
    Builder *builder = use->builder;
    const char *handler = import_trap_handler(use->importer, use->call);
    unsigned count = use->intrinsic->input_count;
    Reg check = count && handler ? build_resize(builder, EXTEND_ZERO, TYPE_I32, use->inputs[0]) : 0;
    Insn *insn = handler ? build_library_call(builder, handler, TYPE_NONE, &check, count, CONVENTION_DEFAULT)
                         : build_insn(builder, OP_TRAP, NULL, 0);
    if (!import_attribute(use->importer, use->call, LLVMAttributeFunctionIndex, ATTRIBUTE_NOMERGE)) return 0;
    if (handler) ((Signature *)insn->signature)->is_unmergeable = true;
    else insn->flags |= INSN_ANCHORED;
    return 0;
}

/* ---- Blocks of memory ---- */

static MemoryFacts pointer_facts(Use *use, unsigned index) {
    uint32_t align = import_attribute_value(use->importer, use->call, index + 1, ATTRIBUTE_ALIGN);
    MemoryFacts facts = import_memory_facts(use->importer, use->call, LLVMGetOperand(use->call, index), 0, align);
    facts.is_volatile = constant_input(use, 3);
    facts.is_invariant &= index && !facts.is_volatile;
    return facts;
}

static void build_block_operation(Use *use, uint32_t offset, Reg size) {
    Builder *builder = use->builder;
    bool sets = use->intrinsic->op == OP_MEMSET;
    MemoryFacts *facts = NEW_ARRAY(builder->function->arena, MemoryFacts, 2);
    for (unsigned at = 0; at < (sets ? 1 : 2); at++) {
        MemoryFacts whole = pointer_facts(use, at);
        facts[at] = memory_piece(&whole, offset, 0);
    }
    Reg to = build_with(builder, OP_ADD, use->inputs[0], offset);
    Reg from =
        build_with(builder, OP_ADD, build_resize(builder, EXTEND_ZERO, TYPE_I32, use->inputs[1]), sets ? 0 : offset);
    build_insn(builder, use->intrinsic->op, OPERANDS(operand_use(to), operand_use(from), operand_use(size)))->memory =
        facts;
}

static Reg element_count(Use *use) { return build_resize(use->builder, EXTEND_ZERO, TYPE_I32, use->inputs[2]); }

static Reg block_operation(Use *use) {
    build_block_operation(use, 0, element_count(use));
    return 0;
}

/* Stores the second input in each element, or copies bytes from there. */
static Reg store_in_loop(Use *use) {
    Builder *builder = use->builder;
    Function *function = builder->function;
    bool copies = use->intrinsic->op == OP_MEMCPY;
    uint32_t step = copies ? 1 : llvm_allocation_size(use->importer->source, LLVMTypeOf(LLVMGetOperand(use->call, 1)));
    Block *before = builder->block, *body = block_create(function), *after = block_create(function);
    Reg size = build_with(builder, OP_MUL, element_count(use), step), offset = reg_create(function, TYPE_I32);
    build_branch(builder, build_with(builder, OP_NE, size, 0), body, after);
    builder->block = body;
    Insn *phi = phi_create(function, body, offset);
    MemoryFacts facts = {.size = copies ? 1 : type_bytes(built_type(builder, use->inputs[1])),
                         .align = align_at(pointer_facts(use, 0).align, step),
                         .is_volatile = constant_input(use, 3)};
    Reg value = copies ? build_load(builder, OP_LOAD, type_integer(8),
                                    build_binary(builder, OP_ADD, use->inputs[1], offset), facts)
                       : use->inputs[1];
    build_store(builder, OP_STORE, value, build_binary(builder, OP_ADD, use->inputs[0], offset), facts);
    Reg next = build_with(builder, OP_ADD, offset, step);
    build_branch(builder, build_binary(builder, OP_NE, next, size), body, after);
    phi_add(function, phi, build_word(builder, 0), before);
    phi_add(function, phi, next, body);
    builder->block = after;
    return 0;
}

/* It may call nothing, so it goes in pieces that are always expanded. */
static Reg inline_block_operation(Use *use) {
    int64_t size;
    if (!reg_is_constant(use->builder->function, use->inputs[2], &size) || (uint64_t)size > LONGEST_UNROLLED_BLOCK)
        return store_in_loop(use);
    for (uint32_t offset = 0; offset < size; offset += 4)
        build_block_operation(use, offset, build_word(use->builder, MIN(size - offset, 4)));
    return 0;
}

static Reg load_relative(Use *use) {
    Builder *builder = use->builder;
    Reg place =
        build_binary(builder, OP_ADD, use->inputs[0], build_resize(builder, EXTEND_SIGN, TYPE_I32, use->inputs[1]));
    return build_binary(builder, OP_ADD, use->inputs[0], build_load(builder, OP_LOAD, TYPE_I32, place, word_facts));
}

static Reg clear_cache(Use *use) {
    build_library_call(use->builder, "__clear_cache", TYPE_NONE, use->inputs, 2, CONVENTION_DEFAULT);
    return 0;
}

/* ---- The stack. A frame record is the caller's frame pointer and then the return address. ---- */

static Reg copy_argument_list(Use *use) {
    Builder *builder = use->builder;
    for (uint32_t offset = 0; offset < (builder->function->machine->variadics == VARIADICS_TWO_AREAS ? 12 : 4);
         offset += 4) {
        Reg word =
            build_load(builder, OP_LOAD, TYPE_I32, build_with(builder, OP_ADD, use->inputs[1], offset), word_facts);
        build_store(builder, OP_STORE, word, build_with(builder, OP_ADD, use->inputs[0], offset), word_facts);
    }
    return 0;
}

static Reg frame_address(Use *use) {
    uint32_t depth = use->intrinsic->input_count ? constant_input(use, 0) : 0;
    if (depth > MOST_FRAMES_WALKED) fail(use->importer->diagnostics, "unsupported frame address %u calls up", depth);
    use->builder->function->frame.has_record = true;
    Reg frame = build_typed(use->builder, OP_FRAME_POINTER, TYPE_I32, 0, 0, 0);
    while (depth--) frame = build_load(use->builder, OP_LOAD, TYPE_I32, frame, word_facts);
    return frame;
}

static Reg return_address_place(Use *use) { return build_with(use->builder, OP_ADD, frame_address(use), 4); }

/* The link register may have to stand in for the vector unit's scratch register. */
static Reg return_address(Use *use) {
    const VectorUnit *unit = use->builder->function->machine->vectors;
    bool is_in_frame = constant_input(use, 0) || (unit && unit->scratch);
    return is_in_frame ? build_load(use->builder, OP_LOAD, TYPE_I32, return_address_place(use), word_facts)
                       : build_typed(use->builder, OP_RETURN_ADDRESS, TYPE_I32, 0, 0, 0);
}

static Reg entry_stack_pointer(Use *use) {
    Function *function = use->builder->function;
    Reg address = reg_address(function, OPERAND_SLOT, slot_create(function, SLOT_INCOMING, 0, 1));
    return use->intrinsic->input_count ? build_binary(use->builder, OP_ADD, address, use->inputs[0]) : address;
}

/* ---- Registers, threads and exceptions ---- */

/* The assembler decides whether there is such a register. */
static Reg access_register(Use *use) {
    Function *function = use->builder->function;
    unsigned length;
    const char *given =
        LLVMGetMDString(import_node_operands(use->importer, LLVMGetOperand(use->call, 0)).items[0], &length);
    char *name = arena_format(function->scratch, "%.*s", given ? (int)length : 0, given ? given : "");
    for (char *letter = name; *letter; letter++) *letter = (char)tolower((unsigned char)*letter);
    if (!*name || name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789_:")])
        fail(function->diagnostics, "invalid register name '%s'", name);
    const char *text = target_of(function)->assembly->register_access(function->scratch, name, !use->type);
    RegVector results = import_statement(use->importer, use->call, text, use->type ? "=r" : "r", 1);
    return results.count ? results.items[0] : 0;
}

static Reg thread_pointer(Use *use) {
    return target_of(use->builder->function)->addressing.build_reference(use->builder, REFERENCE_THREAD_POINTER, 0);
}

static Reg type_number(Use *use) {
    return build_word(use->builder, import_exception_type(use->importer, LLVMGetOperand(use->call, 0)));
}

/* ---- Loops. A count that the input has already made is an ordinary counter, which is then found again. ---- */

static void note_pending(Use *use, PendingVector *list, Reg counter) {
    PUSH(use->builder->function->scratch, *list,
         (Pending){
             .source = use->call, .block = use->builder->block, .counter = reg_def(use->builder->function, counter)});
}

static Reg declare_scopes(Use *use) {
    note_pending(use, &use->importer->scope_declarations, 0);
    return 0;
}

static Reg set_count(Use *use) {
    note_pending(use, &use->importer->counter_starts, build_unary(use->builder, OP_COPY, use->inputs[0]));
    return use->type ? build_with(use->builder, OP_NE, use->inputs[0], 0) : 0;
}

static Reg test_count(Use *use) {
    use->flag = build_with(use->builder, OP_NE, use->inputs[0], 0);
    return use->inputs[0];
}

/* The language says that it does not wrap. */
static Reg decremented(Builder *builder, Reg counter, Reg step) {
    int64_t constant;
    if (!reg_is_constant(builder->function, step, &constant)) return build_binary(builder, OP_SUB, counter, step);
    Reg next = build_binary(builder, OP_ADD, counter, build_constant_like(builder, step, (int64_t)-(uint64_t)constant));
    reg_def(builder->function, next)->flags = constant == 1 ? INSN_COUNTS_TRIPS : 0;
    return next;
}

static Reg step_counter(Use *use) { return decremented(use->builder, use->inputs[0], use->inputs[1]); }

static Reg step_hidden_counter(Use *use) {
    Reg next = decremented(use->builder, build_constant_like(use->builder, use->inputs[0], 0), use->inputs[0]);
    note_pending(use, &use->importer->counter_steps, next);
    return build_with(use->builder, OP_NE, next, 0);
}

// clang-format off
const Intrinsic system_intrinsics[] = {
    SPECIAL("lifetime.start", nothing, 0), SPECIAL("lifetime.end", nothing, 0), SPECIAL("assume", nothing, 0),
    SPECIAL("experimental.noalias.scope.decl", declare_scopes, 0), SPECIAL("donothing", nothing, 0),
    SPECIAL("sideeffect", nothing, 0), SPECIAL("prefetch", nothing, 0), SPECIAL("var.annotation", nothing, 0),
    SPECIAL("invariant.start", nothing, 0), SPECIAL("invariant.end", nothing, 0), SPECIAL("is.constant", nothing, 0),
    SPECIAL("fake.use", nothing, 0), SPECIAL("pseudoprobe", nothing, 0), SPECIAL("get.dynamic.area.offset", nothing, 0),
    SPECIAL("readcyclecounter", nothing, 0), SPECIAL("readsteadycounter", nothing, 0),
    SPECIAL("allow.runtime.check", truth, 0), SPECIAL("allow.ubsan.check", truth, 0), SPECIAL("objectsize", unknown_size, 2),
    SPECIAL("expect", first_input, 1), SPECIAL("expect.with.probability", first_input, 1),
    SPECIAL("annotation", first_input, 1), SPECIAL("ptr.annotation", first_input, 1),
    SPECIAL("launder.invariant.group", first_input, 1), SPECIAL("strip.invariant.group", first_input, 1),

    ROW("memcpy", block_operation, 4, .op = OP_MEMCPY), ROW("memcpy.inline", inline_block_operation, 4, .op = OP_MEMCPY),
    ROW("memset", block_operation, 4, .op = OP_MEMSET), ROW("memset.inline", inline_block_operation, 4, .op = OP_MEMSET),
    ROW("memmove", block_operation, 4, .op = OP_MEMMOVE), SPECIAL("experimental.memset.pattern", store_in_loop, 4),
    SPECIAL("load.relative", load_relative, 2), SPECIAL("clear_cache", clear_cache, 2),

    ROW("va_start", effect, 1, .op = OP_VA_START), SPECIAL("va_copy", copy_argument_list, 2), SPECIAL("va_end", nothing, 0),
    OPERATION("stacksave", 0, STACK_SAVE), ROW("stackrestore", effect, 1, .op = OP_STACK_RESTORE),
    SPECIAL("frameaddress", frame_address, 1), SPECIAL("returnaddress", return_address, 1),
    SPECIAL("addressofreturnaddress", return_address_place, 0), SPECIAL("sponentry", entry_stack_pointer, 0),
    SPECIAL("eh.dwarf.cfa", entry_stack_pointer, 1), OPERATION("stackaddress", 0, STACK_POINTER),
    SPECIAL("trap", trap, 0), SPECIAL("debugtrap", trap, 0), SPECIAL("ubsantrap", trap, 1),

    SPECIAL("set.loop.iterations", set_count, 1), SPECIAL("test.set.loop.iterations", set_count, 1),
    SPECIAL("start.loop.iterations", first_input, 1), SPECIAL("test.start.loop.iterations", test_count, 1),
    SPECIAL("loop.decrement", step_hidden_counter, 1), SPECIAL("loop.decrement.reg", step_counter, 2),

    SPECIAL("read_register", access_register, 0), SPECIAL("read_volatile_register", access_register, 0),
    SPECIAL("write_register", access_register, 0), SPECIAL("thread.pointer", thread_pointer, 0),
    SPECIAL("threadlocal.address", first_input, 1), SPECIAL("eh.typeid.for", type_number, 0), {.name = NULL},
};
// clang-format on
