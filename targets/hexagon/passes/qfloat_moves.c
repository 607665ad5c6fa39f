/* Converts each qfloat that is copied, selected or kept in the frame, if it may then be read as a qfloat.
 *
 * A cell is what one register or slot holds between two writes, within one block. Links follow the moves and the edges. How a
 * cell may have been made flows along them, and how it may be read flows against them. */
#include "ir/builder.h"
#include "ir/cfg.h"
#include "regalloc/moves.h"
#include "targets/hexagon/qfloats.h"

typedef struct Cell {
    uint32_t place; /* a V register's number, or above those a vector of a slot */
    uint8_t made, read;
    uint8_t stored; /* in a slot: what its loads want. If that is one kind of qfloat, it lies there in IEEE's format */
    bool leaves_block;
    const Insn *last_reader;
    Block *entered; /* if it is there when its block starts */
    VECTOR(struct Cell *) sources, readers;
} Cell;
typedef VECTOR(Cell *) CellVector;

typedef struct {
    Insn *insn;
    Cell *result;
} Mover;

typedef struct {
    Function *function;
    bool *is_followed; /* by slot: it holds only whole vectors, and has no address */
    Map places, cells; /* by slot and offset; and the latest by block and place */
    CellVector all;
    VECTOR(Mover) moves;
    uint32_t spare_slots[2]; /* one for each input of a selection */
} Graph;

/* ---- Slots ---- */

static bool is_whole_access(const Function *function, const Insn *insn) {
    return (insn->op == V6_vL32b_ai || insn->op == V6_vS32b_ai) &&
           insn->operands[insn->info->base].kind == OPERAND_SLOT &&
           (insn->operands[insn->info->base].value + insn->operands[insn->info->offset].value) %
                   vector_bytes(function) ==
               0;
}

/* Unoptimised code keeps its variables in locals. */
static bool *find_followed_slots(const Function *function) {
    bool *is_followed = NEW_ARRAY(function->scratch, bool, function->frame.slots.count);
    for (uint32_t at = 0; at < function->frame.slots.count; at++)
        is_followed[at] =
            function->frame.slots.items[at].kind == SLOT_SPILL || function->frame.slots.items[at].kind == SLOT_LOCAL;
    EACH_FUNCTION_INSN (insn, function)
        EACH_WHERE (slot, insn, slot->kind == OPERAND_SLOT) is_followed[slot->index] &= is_whole_access(function, insn);
    return is_followed;
}

/* 0 if it is no access of a followed slot. */
static uint32_t place_in_frame(Graph *graph, const Insn *insn) {
    if (!is_whole_access(graph->function, insn)) return 0;
    const Operand *slot = &insn->operands[insn->info->base];
    if (!graph->is_followed[slot->index]) return 0;
    uint64_t *place = map_at(graph->function->scratch, &graph->places,
                             key_of_pair(slot->index + 1, slot->value + insn->operands[insn->info->offset].value));
    return *place = *place ? *place : VECTOR_REGISTERS + graph->places.count;
}

/* ---- The graph ---- */

static Cell *write_cell(Graph *graph, const Block *block, uint32_t place) {
    Cell *cell = NEW(graph->function->scratch, Cell);
    cell->place = place;
    *map_at(graph->function->scratch, &graph->cells, key_of_pair(block->id + 1, place)) = (uintptr_t)cell;
    PUSH(graph->function->scratch, graph->all, cell);
    return cell;
}

static Cell *read_cell(Graph *graph, Block *block, uint32_t place, const Insn *reader) {
    Cell *cell = (Cell *)(uintptr_t)map_get(&graph->cells, key_of_pair(block->id + 1, place));
    if (!cell) (cell = write_cell(graph, block, place))->entered = block;
    if (reader) cell->last_reader = reader;
    else cell->leaves_block = true;
    return cell;
}

static void link_cells(Graph *graph, Cell *from, Cell *to) {
    PUSH(graph->function->scratch, from->readers, to);
    PUSH(graph->function->scratch, to->sources, from);
}

static void add_move(Graph *graph, Insn *insn, uint32_t slot) {
    CellVector sources = {0};
    if (slot && insn->result_count) PUSH(graph->function->scratch, sources, read_cell(graph, insn->block, slot, insn));
    EACH_USE (use, insn) EACH_VECTOR_NUMBER(number, use)
    PUSH(graph->function->scratch, sources, read_cell(graph, insn->block, number, insn));
    Cell *result = write_cell(graph, insn->block, insn->result_count ? insn_result(insn) - V0 : slot);
    EACH (source, sources) link_cells(graph, source, result);
    PUSH(graph->function->scratch, graph->moves, (Mover){insn, result});
}

static void add_insn(Graph *graph, Insn *insn) {
    uint32_t slot = place_in_frame(graph, insn);
    if (slot || hexagon_moves_lanes(insn)) {
        add_move(graph, insn, slot);
        return;
    }
    EACH_USE (use, insn) EACH_VECTOR_NUMBER(number, use)
    read_cell(graph, insn->block, number, insn)->read |= hexagon_operand_kind(insn, use);
    EACH_DEF (def, insn)
        EACH_VECTOR_NUMBER(number, def) write_cell(graph, insn->block, number)->made = hexagon_operand_kind(insn, def);
}

/* The list grows as a cell is followed back through blocks that leave it alone. */
static void link_blocks(Graph *graph) {
    for (uint32_t at = 0; at < graph->all.count; at++) {
        Cell *cell = graph->all.items[at];
        if (cell->entered)
            EACH (before, cell->entered->predecessors)
                link_cells(graph, read_cell(graph, before, cell->place, NULL), cell);
    }
}

static bool is_in_frame(const Cell *cell) { return cell->place >= VECTOR_REGISTERS; }

/* All the stores that may reach one load agree on the format. */
static void spread_over(const Graph *graph, Cell *from, Cell *to, CellVector *work) {
    bool is_stored_alike = !is_in_frame(from) || !is_in_frame(to) || from->stored == to->stored;
    if (!(from->made & ~to->made) && !(to->read & ~from->read) && is_stored_alike) return;
    to->made |= from->made, from->read |= to->read;
    if (!is_stored_alike) from->stored = to->stored |= from->stored;
    PUSH(graph->function->scratch, *work, from);
    PUSH(graph->function->scratch, *work, to);
}

static void spread(const Graph *graph) {
    CellVector work = {0};
    EACH (cell, graph->all) PUSH(graph->function->scratch, work, cell);
    while (work.count) {
        Cell *cell = POP(work);
        EACH (reader, cell->readers) spread_over(graph, cell, reader, &work);
        EACH (source, cell->sources) spread_over(graph, source, cell, &work);
    }
}

static bool is_one_qfloat(unsigned kind) { return kind == AS_QF32 || kind == AS_QF16; }

/* Of what a move gives; 0 if its extended bits do not matter. One side is believed if the other is unknown. */
static unsigned kind_to_keep(const Cell *cell) {
    if (is_one_qfloat(cell->made) && cell->read & AS_UNKNOWN) return cell->made;
    return is_one_qfloat(cell->read) && cell->made & AS_UNKNOWN ? cell->read : cell->made & cell->read & AS_QFLOAT;
}

/* On some path it is neither made nor read as a qfloat. */
static bool needs_its_bits(const Cell *cell) { return cell->made & AS_OTHER && cell->read & AS_OTHER; }

static unsigned wants_of(const Cell *cell) { return kind_to_keep(cell) | (needs_its_bits(cell) ? AS_PLAIN : 0); }

/* A store that converts reads a qfloat, and such a load makes one, so other moves may have to convert too. Returns whether it
 * has learnt anything. */
static bool choose_formats(const Graph *graph) {
    bool has_news = false;
    EACH (move, graph->moves)
        if (is_in_frame(move.result->sources.items[0])) move.result->sources.items[0]->stored |= wants_of(move.result);
    spread(graph);
    EACH (cell, graph->all)
        if (is_one_qfloat(cell->stored) && cell->stored & ~(cell->read & cell->made))
            cell->read |= cell->stored, cell->made |= cell->stored, has_news = true;
    spread(graph);
    return has_news;
}

/* ---- Rewriting ---- */

static uint32_t conversion_flags(uint32_t way, unsigned kind) { return way | (kind == AS_QF16 ? INSN_ON_HALVES : 0); }

static void convert(Builder *builder, uint32_t way, unsigned kind, Reg to, Reg from) {
    build_insn(builder, OP_COPY, OPERANDS(operand_def(to), operand_use(from)))->flags = conversion_flags(way, kind);
}

static void use_spare_slot(uint32_t *slot, Builder *builder, bool stores, Reg reg) {
    if (!*slot) *slot = spill_slot_create(builder->function, CLASS_VECTOR);
    Insn *access = target_slot_access(builder->function, stores, reg, *slot, 0);
    access->flags |= INSN_SPILLS | INSN_STAYS_PLAIN;
    insn_insert(builder->block, builder->position, access);
}

/* It is converted where it lies, and put back if it is needed again. What was not made as a qfloat must get its very bits. */
static void convert_input(Graph *graph, Mover move, const Cell *input, unsigned kind, Builder *after) {
    Builder before = builder_before(graph->function, move.insn);
    Reg reg = V0 + input->place;
    bool is_needed = input->place != move.result->place && (input->leaves_block || input->last_reader != move.insn);
    bool is_qfloat = input->made & (kind | AS_UNKNOWN) && !(wants_of(input) & ~kind);
    uint32_t *slot = &graph->spare_slots[input != move.result->sources.items[0]];
    if (is_needed && !is_qfloat) use_spare_slot(slot, &before, true, reg), use_spare_slot(slot, after, false, reg);
    convert(&before, INSN_NARROWS, kind, reg, reg);
    if (is_needed && is_qfloat) convert(after, INSN_WIDENS, kind, reg, reg);
}

static void rewrite(Graph *graph, Mover move) {
    const Cell *result = move.result, *first = result->sources.items[0], *last = LAST(result->sources);
    unsigned kind = is_in_frame(result) ? result->stored : is_in_frame(first) ? first->stored : wants_of(result);
    if (is_in_frame(first) || is_in_frame(result)) move.insn->flags |= INSN_MOVES_IN_FRAME;
    if (!(kind & AS_QFLOAT)) return;
    if (kind_to_keep(result) == AS_QFLOAT)
        fail_at(graph->function->diagnostics, move.insn->location,
                "a vector that must be moved may be a qf16 or a qf32, so its extended bits cannot be kept");
    if (!is_one_qfloat(kind)) {
        move.insn->flags |= INSN_STAYS_PLAIN;
        return;
    }
    Builder after = builder_before(graph->function, move.insn->next);
    if (!is_in_frame(result)) convert(&after, INSN_WIDENS, kind, V0 + result->place, V0 + result->place);
    if (move.insn->op == OP_COPY) move.insn->flags |= conversion_flags(INSN_NARROWS, kind);
    else if (!is_in_frame(first)) convert_input(graph, move, first, kind, &after);
    if (last != first) convert_input(graph, move, last, kind, &after);
}

/* A pair takes two units anyway. */
static void split_pair_copy(Function *function, Insn *copy) {
    Builder builder = builder_before(function, copy);
    for (unsigned half = 0; half < 2; half++)
        build_insn(&builder, OP_COPY,
                   OPERANDS(operand_def(hexagon_registers[insn_result(copy)].halves[half]),
                            operand_use(hexagon_registers[insn_input(copy, 0)].halves[half])));
    insn_remove(copy);
}

void hexagon_convert_qfloat_moves(Function *function) {
    if (!hexagon_has_extended_bits(function)) return;
    cfg_link(function);
    EACH_FUNCTION_INSN (insn, function)
        if (hexagon_moves_lanes(insn) && insn_result(insn) >= W0) split_pair_copy(function, insn);
    Graph graph = {function, .is_followed = find_followed_slots(function)};
    EACH_FUNCTION_INSN (insn, function) add_insn(&graph, insn);
    link_blocks(&graph);
    spread(&graph);
    while (choose_formats(&graph)) continue;
    EACH (move, graph.moves) rewrite(&graph, move);
}
