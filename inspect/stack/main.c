/* The lindy-stack command. */
#include "inspect/command.h"
#include "inspect/stack/bounds.h"
#include "inspect/stack/roots.h"
#include "report/facts.h"
#include "report/tables.h"
#include "support/sort.h"

#include <inttypes.h>

enum { FLAG_ROOT, FLAG_ANNOTATIONS, FLAG_LIMIT };
enum { MOST_VECTORS_NAMED = 4 };

static const CommandFlag flags[] = {
    [FLAG_ROOT] = {"root", "NAME", "start from this function, such as a task; may be repeated"},
    [FLAG_ANNOTATIONS] = {"annotations", "FILE", "what bounds recursion, indirect calls, dynamic frames and nesting"},
    [FLAG_LIMIT] = {"limit", "BYTES", "give status 1 unless each stack is shown to need no more"},
    {0}};

typedef struct {
    Arena *arena;
    Image *image;
    Annotations annotations;
    Roots roots;
    Routines routines;
    const Bound *bounds;
    Writer writer;
} Analysis;

/* What a whole stack needs. */
typedef struct {
    uint64_t bytes;
    bool is_lower;
} Need;

static const char *name_of(const Analysis *analysis, uint32_t routine) {
    uint32_t address = analysis->routines.items[routine]->address;
    const ImageFunction *function = image_function_at(analysis->image, address);
    return function && function->start == address ? image_title(analysis->image, function)
                                                  : image_place(analysis->image, address);
}

static const char *bytes_text(Arena *arena, uint64_t bytes, bool is_lower) {
    return arena_format(arena, "%s%" PRIu64, is_lower ? "at least " : "", bytes);
}

static bool lacks_context(const Analysis *analysis) {
    return analysis->roots.are_named && analysis->roots.switches_tasks && !analysis->annotations.has_context;
}

/* A handler runs on top of its own exception's frame. A task gets one such frame, and whatever its kernel saves. */
static Need need_of(const Analysis *analysis, Root root) {
    const Bound *bound = &analysis->bounds[root.routine];
    Need need = {bound->bytes, bound->is_lower || lacks_context(analysis)};
    if (analysis->roots.are_named) need.bytes += analysis->roots.exception_frame + analysis->annotations.context;
    else if (root.vectors.count) need.bytes += analysis->roots.exception_frame;
    return need;
}

static const char *kind_of(const Analysis *analysis, Root root) {
    Arena *arena = analysis->arena;
    if (!root.vectors.count)
        return analysis->roots.are_named ? "" : analysis->roots.has_vector_table ? "reset" : "entry point";
    const char *text = arena_format(arena, "vector%s", plural(root.vectors.count));
    EACH (number, root.vectors)
        if (number_at < MOST_VECTORS_NAMED) text = arena_format(arena, "%s%s %u", text, number_at ? "," : "", number);
    return root.vectors.count > MOST_VECTORS_NAMED
               ? arena_format(arena, "%s and %u more", text, root.vectors.count - MOST_VECTORS_NAMED)
               : text;
}

static Table root_table(const Analysis *analysis) {
    static const Column columns[] = {
        {"Root", COLUMN_CODE}, {"Bytes", COLUMN_FIGURE}, {"With an exception", COLUMN_FIGURE}, {"", COLUMN_WORDS}};
    Arena *arena = analysis->arena;
    Table table = TABLE("Roots", columns);
    EACH (root, analysis->roots.roots) {
        const Bound *bound = &analysis->bounds[root.routine];
        Need need = need_of(analysis, root);
        ADD_ROW(arena, table, name_of(analysis, root.routine), bytes_text(arena, bound->bytes, bound->is_lower),
                need.bytes > bound->bytes ? bytes_text(arena, need.bytes, need.is_lower) : "", kind_of(analysis, root));
    }
    return table;
}

static Table path_table(const Analysis *analysis, uint32_t index) {
    static const Column columns[] = {{"Bytes", COLUMN_FIGURE}, {"Function", COLUMN_CODE}, {"", COLUMN_WORDS}};
    Arena *arena = analysis->arena;
    Table table = TABLE(
        escape_for_terminal(arena, arena_format(arena, "Deepest path from %s", name_of(analysis, index))), columns);
    for (Map seen = {0}; !(*map_at(arena, &seen, index))++; index = analysis->bounds[index].deepest->callee) {
        const Bound *bound = &analysis->bounds[index];
        uint32_t own = bound->deepest ? bound->deepest->depth : analysis->routines.items[index]->frame;
        uint64_t shown = own + (bound->deepest ? analysis->bounds[bound->deepest->callee].bytes : 0);
        ADD_ROW(arena, table, bytes_text(arena, own, false), name_of(analysis, index),
                bound->by_recursion && bound->bytes > shown
                    ? arena_format(arena, "and %" PRIu64 " for its recursion", bound->bytes - shown)
                    : "");
        if (!bound->deepest) break;
    }
    return table;
}

static uint32_t count_doubts(const Routine *routine, DoubtKind kind) {
    uint32_t count = 0;
    EACH (doubt, routine->doubts) count += doubt.kind == kind;
    return count;
}

static Table doubt_table(const Analysis *analysis) {
    static const Column columns[] = {
        {"What", COLUMN_WORDS}, {"Where", COLUMN_CODE}, {"The annotation that bounds it", COLUMN_CODE}};
    static const struct {
        const char *what, *keyword, *value;
    } kinds[DOUBT_KINDS] = {[DOUBT_INDIRECT] = {"indirect call", "calls", "TARGET..."},
                            [DOUBT_DYNAMIC] = {"dynamic frame", "frame", "BYTES"},
                            [DOUBT_UNREADABLE] = {"no code in this file", NULL, NULL},
                            [DOUBT_RECURSION] = {"recursion", "recursion", "N"}};
    Arena *arena = analysis->arena;
    Table table = TABLE("Not bounded", columns);
    Map listed = {0};
    EACH (routine, analysis->routines)
        EACH (doubt, routine->doubts) {
            const ImageFunction *function =
                image_function_at(analysis->image, doubt.kind == DOUBT_DYNAMIC ? routine->address : doubt.address);
            if ((*map_at(arena, &listed, key_of_pair(doubt.kind, function ? function->start : doubt.address)))++)
                continue;
            uint32_t others = doubt.kind == DOUBT_INDIRECT ? count_doubts(routine, doubt.kind) - 1 : 0;
            ADD_ROW(arena, table, kinds[doubt.kind].what,
                    arena_format(arena, "%s%s", image_place(analysis->image, doubt.address),
                                 others ? arena_format(arena, " and %u more", others) : ""),
                    function && kinds[doubt.kind].keyword ? arena_format(arena, "%s %s %s", kinds[doubt.kind].keyword,
                                                                         function->name, kinds[doubt.kind].value)
                                                          : "");
        }
    if (lacks_context(analysis)) ADD_ROW(arena, table, "what a switch of tasks saves", "", "context BYTES");
    return table;
}

static uint64_t greatest_first(const void *need) { return ~((const Need *)need)->bytes; }

/* Priorities are set at run time, so unless an annotation says otherwise, every handler may interrupt every other. */
static Need put_main_stack(Analysis *analysis) {
    const Annotations *annotations = &analysis->annotations;
    Root start = analysis->roots.roots.items[0];
    VECTOR(Need) handlers = {0};
    EACH (root, analysis->roots.roots)
        for (uint32_t at = 0; at < root.vectors.count; at++) PUSH(analysis->arena, handlers, need_of(analysis, root));
    SORT_BY_KEY(analysis->arena, handlers, greatest_first);
    uint32_t nested = annotations->has_nesting ? MIN(annotations->nesting, handlers.count) : handlers.count;
    Need total = {analysis->bounds[start.routine].bytes, analysis->bounds[start.routine].is_lower};
    EACH (handler, handlers)
        total.bytes += handler_at < nested ? handler.bytes : 0, total.is_lower |= nested && handler.is_lower;
    put(&analysis->writer, "\nThe stack needs %s%s bytes", total.is_lower ? "" : "at most ",
        bytes_text(analysis->arena, total.bytes, total.is_lower));
    if (nested)
        put(&analysis->writer, ", with %u handler%s active at once%s", nested, plural(nested),
            annotations->has_nesting || nested == 1 ? "" : ". The annotation 'nesting N' allows fewer");
    put(&analysis->writer, ".%s\n",
        analysis->image->elf.is_hexagon || analysis->roots.has_vector_table
            ? ""
            : " No vector table was found, so no handler is counted.");
    return total;
}

static Need put_all(Analysis *analysis) {
    Writer *writer = &analysis->writer;
    Need most = {0};
    put(writer, "Worst-case stack of %s\n", escape_for_terminal(analysis->arena, analysis->image->path));
    put_text_table(writer, root_table(analysis));
    EACH (root, analysis->roots.roots) {
        Need need = need_of(analysis, root);
        most = (Need){MAX(most.bytes, need.bytes), most.is_lower || need.is_lower};
        if (analysis->bounds[root.routine].bytes) put_text_table(writer, path_table(analysis, root.routine));
    }
    put_text_table(writer, doubt_table(analysis));
    return analysis->roots.are_named ? most : put_main_stack(analysis);
}

/* Searches outwards from reset, along the calls that may come before the unit is on. */
static void warn_of_early_floats(const Analysis *analysis) {
    Arena *arena = analysis->arena;
    IndexVector reached = {0};
    const char **paths = NEW_ARRAY(arena, const char *, analysis->routines.count);
    PUSH(arena, reached, 0);
    paths[0] = "";
    EACH (index, reached) {
        const Routine *routine = analysis->routines.items[index];
        if (routine->uses_unit_first) {
            const char *path =
                arena_format(arena, "%s%s", paths[index], image_place(analysis->image, routine->first_use));
            fprintf(stderr,
                    "lindy-stack: warning: reset can reach floating-point or MVE code before it writes CPACR to switch "
                    "the unit on: %s\n",
                    escape_for_terminal(arena, path));
            return;
        }
        EACH (call, routine->calls) {
            if (!call.precedes_unit || paths[call.callee]) continue;
            paths[call.callee] = arena_format(arena, "%s%s > ", paths[index], name_of(analysis, index));
            PUSH(arena, reached, call.callee);
        }
    }
}

static int analyse(const Invocation *invocation) {
    Arena *arena = invocation->arena;
    uint64_t limit = flag_number(invocation, FLAG_LIMIT, 0);
    if (invocation->files.count > 1)
        fail(arena->diagnostics, "more than one input: '%s' and '%s'", invocation->files.items[0],
             invocation->files.items[1]);
    Image image = image_open(arena, invocation->files.items[0]);
    Analysis analysis = {arena, &image, no_annotations(&image), find_roots(&image, invocation->values[FLAG_ROOT]),
                         .writer = {.arena = arena}};
    EACH (path, invocation->values[FLAG_ANNOTATIONS]) read_annotations(&image, path, &analysis.annotations);
    analysis.routines = find_routines(&image, &analysis.annotations, analysis.roots.entries);
    analysis.bounds = find_bounds(&image, &analysis.annotations, analysis.routines);
    Need need = put_all(&analysis);
    print_text(arena, analysis.writer.text);
    if (analysis.roots.has_vector_table && !analysis.roots.are_named) warn_of_early_floats(&analysis);
    if (!flag_text(invocation, FLAG_LIMIT)) return 0;
    if (need.bytes > limit)
        fail(arena->diagnostics, "%s bytes are needed, and the limit is %" PRIu64,
             bytes_text(arena, need.bytes, need.is_lower), limit);
    if (need.is_lower)
        fail(arena->diagnostics,
             "the limit of %" PRIu64 " bytes cannot be shown to hold until annotations bound what is listed", limit);
    return 0;
}

int main(int count, char **arguments) {
    static const char usage[] =
        "PROGRAM.elf\n\nFinds the most stack that a program for Hexagon or Cortex-M can need, from its machine code.";
    return run_command(&(Command){"lindy-stack", usage, flags, analyse, false}, count, arguments);
}
