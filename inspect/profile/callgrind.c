/* Valgrind's callgrind format, which KCachegrind and its like read. */
#include "inspect/profile/views.h"

#include <inttypes.h>

/* A number goes before each name, so that none can be taken for one. */
static void put_name(Writer *writer, const char *kind, Map *numbers, uint64_t key, const char *name) {
    uint64_t *number = map_at(writer->arena, numbers, key + 1);
    bool is_new = !*number;
    if (is_new) *number = numbers->count;
    put(writer, "%s=(%" PRIu64 ")%s%s\n", kind, *number, is_new ? " " : "",
        is_new ? escape_for_terminal(writer->arena, name) : "");
}

static void put_cost(Writer *writer, Cost cost) {
    put(writer, " %" PRIu64 " %" PRIu64, cost.cycles, cost.instructions);
    for (Stall cause = 0; cause < STALL_KINDS; cause++) put(writer, " %" PRIu64, cost.stalls[cause]);
    put(writer, "\n");
}

typedef struct {
    Writer writer;
    const Profile *profile;
    Map files, functions;
} Printer;

static void put_file(Printer *printer, const char *kind, const char *file) {
    put_name(&printer->writer, kind, &printer->files, (uintptr_t)file, file ? file : "???");
}

/* Returns its first line. */
static uint32_t put_function(Printer *printer, const char *file_kind, const char *kind, uint32_t index) {
    uint32_t line;
    put_file(printer, file_kind, llvm_line_at(printer->profile->functions.items[index].address, &line));
    put_name(&printer->writer, kind, &printer->functions, index, printer->profile->functions.items[index].title);
    return line;
}

/* A call stands at the start of its caller. */
static void put_call(Printer *printer, ProfileCall call) {
    const Profile *profile = printer->profile;
    uint32_t caller = profile->calls.items[call.parent].function, from = put_function(printer, "fl", "fn", caller),
             to = put_function(printer, "cfi", "cfn", call.function);
    put(&printer->writer, "calls=%" PRIu64 " 0x%x %u\n0x%x %u %" PRIu64 "\n", MAX(call.calls, 1),
        profile->functions.items[call.function].address, to, profile->functions.items[caller].address, from,
        call.total_cycles);
}

Text profile_as_callgrind(const Measurement *measurement) {
    Printer printer = {.writer = {.arena = measurement->image->arena}, .profile = &measurement->profile};
    Writer *writer = &printer.writer;
    put(writer,
        "# callgrind format\nversion: 1\ncreator: lindy-profile\ncmd: %s\npositions: instr line\nevent: Cycles : "
        "Modelled cycles\n"
        "events: Cycles Issued Input Unit Long Branch Memory\nsummary:",
        escape_for_terminal(writer->arena, printer.profile->program));
    put_cost(writer, printer.profile->cost);
    EACH_POINTER (site, measurement->sites) {
        bool starts = site == measurement->sites.items || site[-1].function != site->function;
        if (starts) put_function(&printer, "fl", "fn", site->function);
        if (site->file && (starts || site[-1].file != site->file)) put_file(&printer, "fi", site->file);
        put(writer, "0x%x %u", site->address, site->line);
        put_cost(writer, site->cost);
    }
    EACH (call, printer.profile->calls)
        if (call.parent) put_call(&printer, call);
    return writer->text;
}
