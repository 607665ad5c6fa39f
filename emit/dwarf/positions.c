/* Which point of the source each piece of the final code stands for, and the table of lines. */
#include "emit/dwarf/code.h"
#include "emit/passes.h"

#include <llvm-c/DebugInfo.h>

static bool takes_no_code(const Insn *insn) {
    return insn->op == OP_ENTRY || insn->op == OP_FALL || insn->op == OP_UNREACHABLE || insn->op == OP_RECEIVE ||
           insn->op == OP_UNDEFINED;
}

static const Insn *call_in(const Insn *first) {
    EACH_IN_PACKET (insn, first)
        if (insn_is(insn, IS_CALL)) return insn;
    return NULL;
}

/* A call's, for backtraces; or else the earliest, so that a stop at a line comes after all of the line before. */
static uint32_t point_of(const Insn *first) {
    const Insn *call = call_in(first);
    if (call && call->location) return call->location->point;
    uint32_t earliest = 0;
    EACH_IN_PACKET (insn, first)
        if (insn->location && (!earliest || insn->location->point < earliest)) earliest = insn->location->point;
    return earliest;
}

/* What has no point of its own goes with what is before it in its block, or else with what is after. */
static void spread_points(Position *first, const Position *end, bool is_entry) {
    uint32_t point = 0;
    for (const Position *each = first; each < end && !point && !is_entry; each++) point = each->point;
    for (Position *each = first; each < end; each++) point = each->point = each->point ? each->point : point;
}

static bool has_inside(const Function *function, const Insn *insn) {
    if (call_in(insn)) return true;
    if (insn_is_assembly(insn) || target_of(function)->issue.has_packets || takes_no_code(insn)) return false;
    Encoding encoding;
    encoding_clear(&encoding);
    target_of(function)->output.encode(function, insn, &encoding);
    return encoding.count > 1;
}

static void add_block(DebugCode *code, const Block *block, Holdings holdings, bool has_variables) {
    const Function *function = code->function;
    uint32_t start = code->positions.count;
    EACH_INSN (insn, block) {
        if (insn->flags & INSN_JOINS) continue;
        Holdings after = has_variables ? holdings_after(function, holdings, insn) : holdings;
        if (!takes_no_code(insn))
            PUSH(function->scratch, code->positions, (Position){insn, point_of(insn), holdings, NULL});
        if (has_variables && has_inside(function, insn))
            PUSH(function->scratch, code->positions,
                 (Position){NULL, 0, holdings_in_both(function, holdings, after), NULL});
        holdings = after;
    }
    if (start == code->positions.count) return;
    spread_points(code->positions.items + start, code->positions.items + code->positions.count, !block->order);
}

/* Parameters are stored to their variables by instructions of no line. */
static bool sets_up_frame(const Insn *first) {
    EACH_IN_PACKET (insn, first)
        if (!insn->location && insn_is(insn, WRITES_MEMORY) && !(insn->flags & INSN_SPILLS)) return true;
    return false;
}

static uint32_t find_prologue_end(const DebugCode *code) {
    EACH (position, code->positions)
        if (position.first && position.point && (!sets_up_frame(position.first) || call_in(position.first)))
            return position_at;
    return 0;
}

void find_positions(DebugCode *code) {
    const Function *function = code->function;
    const Holdings *entering = function->source->bindings.count ? find_holdings(function) : NULL;
    EACH (block, function->blocks) add_block(code, block, entering ? entering[block->id] : (Holdings){0}, entering);
    code->prologue_end = find_prologue_end(code);
    for (uint32_t at = 0; at < code->prologue_end; at++) code->positions.items[at].point = 0;
    PUSH(function->scratch, code->positions, (Position){0});
}

/* Whether a position is the inside of the one before it. */
static bool is_inside(const DebugCode *code, uint32_t index) {
    return !code->positions.items[index].first && index + 1 < code->positions.count;
}

static Address address_of(DebugCode *code, uint32_t index) {
    Position *position = &code->positions.items[index - is_inside(code, index)];
    if (!position->label) position->label = mc_temporary_symbol(code->unit->emitter, "place");
    return (Address){.symbol = position->label, .addend = is_inside(code, index)};
}

AddressRange addresses_of(DebugCode *code, Run run) {
    return (AddressRange){address_of(code, run.first), address_of(code, run.end)};
}

static void mark_opening(const DebugCode *code) {
    LLVMMetadataRef subprogram = code->function->source->subprogram;
    mc_debug_line(code->unit->emitter, (McLine){.file = file_number(code->unit, LLVMDIScopeGetFile(subprogram)),
                                                .line = llvm_debug_opening_line(subprogram),
                                                .is_statement = true});
}

static void mark_line(DebugCode *code, uint32_t point, bool ends_prologue) {
    LLVMMetadataRef location = code->function->source->points.items[point].location, last = code->last_marked;
    if (location == last) return;
    code->last_marked = location;
    McLine row = {.file =
                      file_number(code->unit, LLVMDIScopeGetFile(LLVMDILocationGetScope(location ? location : last)))};
    if (location) {
        row.line = LLVMDILocationGetLine(location);
        row.column = LLVMDILocationGetColumn(location);
        row.is_statement = !last || LLVMDILocationGetLine(last) != row.line;
        row.ends_prologue = ends_prologue;
    }
    mc_debug_line(code->unit->emitter, row);
}

void dwarf_mark(DebugCode *code, const Insn *first) {
    const Position *position = &code->positions.items[code->next_marked];
    if (position->first != first) return;
    if (position->label) mc_label(code->unit->emitter, position->label);
    if (first && !code->next_marked) mark_opening(code);
    if (first) mark_line(code, position->point, code->next_marked == code->prologue_end);
    if (first) code->next_marked += 1 + is_inside(code, code->next_marked + 1);
}
