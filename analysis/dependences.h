/* analysis/dependences.h: the dependences among a run of selected instructions in one block.
 *
 * Ensures: every dependence of distance 0 goes forwards, so the instructions' own order satisfies
 * the graph. Before allocation it also has the anti-dependences that let tied values, and a phi and
 * its next value, share a register; breaking one of those costs a copy but is not wrong. */
#ifndef LINDY_ANALYSIS_DEPENDENCES_H
#define LINDY_ANALYSIS_DEPENDENCES_H

#include "machine/target.h"

/* Longer runs are scheduled in pieces, which bounds the quadratic steps. */
enum { MAX_GRAPH_NODES = 320 };
/* No schedule has as many stages as this, so a greater distance may as well count as this one. */
enum { FARTHEST_DISTANCE = 4096 };

typedef enum { DEP_DATA, DEP_MEMORY, DEP_REUSE } DepKind;

typedef struct {
    uint16_t node;     /* the other end */
    uint16_t latency;  /* cycles; 0 lets both ends share a packet */
    uint16_t distance; /* loop iterations crossed */
    uint8_t kind;
    bool is_physical;          /* through a physical register */
    bool is_new_value;         /* in one packet, the reader takes the form that stores a new value */
    bool hides_old_value;      /* in one packet, every reader gets the new value, even one that comes first */
    bool is_renamable;         /* it holds only while each iteration uses the same register */
    bool is_uncertain;         /* the two accesses may overlap only for all that is known of their objects */
    uint8_t forwarded_latency; /* out of a copy: what would be left of it if the reader read the copy's source */
} Dep;
typedef VECTOR(Dep) DepVector;

typedef struct {
    Insn *insn;
    Usage usage;
    DepVector successors, predecessors;
    /* If not 0: the access may read any trip's value of this stepping base, with its offset corrected. */
    Reg stepping_base;
    int32_t step;
    bool is_forwarded; /* a copy that is never made: its readers read its source */
} Node;

typedef struct {
    Function *function;
    Node *nodes;
    uint32_t count;
    bool is_loop; /* else every distance is 0 */
    Map numbers;  /* before allocation: 1 + the index of each node, by its instruction's id */
} DepGraph;

typedef enum {
    GRAPH_STRAIGHT,
    GRAPH_LOOP,      /* the run is the body of a one-block loop: add dependences between iterations */
    GRAPH_PIPELINED, /* and let accesses move freely past the step of their base */
} GraphKind;

/* The instructions from `first` up to `end`. Lives in the scratch arena. */
DepGraph graph_build(Function *function, Insn *first, const Insn *end, GraphKind kind);

/* Only the nodes, with no usage and no dependences. */
DepGraph graph_of_nodes(Function *function, Insn *first, const Insn *end);

/* Before allocation: the index of an instruction's node, or NO_NODE. */
#define NO_NODE UINT32_MAX
static inline uint32_t graph_index(const DepGraph *graph, const Insn *insn) {
    return (uint32_t)map_get(&graph->numbers, insn->id) - 1;
}

/* The same nodes, with just the dependences that `keeps` takes. */
typedef bool (*DepFilter)(const void *context, const DepGraph *graph, uint32_t from, Dep dep);
DepGraph graph_filter(const DepGraph *graph, DepFilter keeps, const void *context);

/* The graph of a loop whose kernel may be unrolled, so that each iteration has its own registers and needs no copies. */
DepGraph graph_renamed(const DepGraph *graph);

/* Whether no memory access may pass it. */
bool is_barrier(const Function *function, const Insn *insn);

/* For a phi of this one-block loop, the value that the iteration before made; any other register itself. */
static inline Reg carried_value(const Function *function, const Block *block, Reg reg) {
    const Insn *phi = reg_def_if(function, reg, OP_PHI);
    return phi && phi->block == block ? phi_input(phi, block)->reg : reg;
}

/* ---- Between dependences.c and memory_dependences.c ---- */
void graph_add(DepGraph *graph, uint32_t from, uint32_t to, Dep dep);
void graph_add_memory(DepGraph *graph, GraphKind kind);
/* If `reg` is another register plus a constant, gives that operand and adds the constant to *offset. */
const Operand *stepped_from(const Function *function, Reg reg, int64_t *offset);

/* The input whose register a virtual result takes over, or NULL. */
const Operand *tied_input(const Insn *insn, Reg result);

#endif
