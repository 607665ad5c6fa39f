/* Remarks in the YAML that LLVM's tools read. */
#include "report/remarks.h"
#include "report/writer.h"

/* LLVM's reader does not undo the escapes of its writer, so controls are spelt as for a terminal first. */
static void put_remark(Writer *writer, const Remark *remark) {
    Arena *arena = writer->arena;
    SourceLocation location = remark->loop->start;
    EACH_POINTER (argument, remark->arguments) argument->value = escape_for_terminal(arena, argument->value);
    llvm_write_remark(writer_sink(writer),
                      &(StoredRemark){remark->kind, remark_pass_name(remark->pass), remark->name,
                                      escape_for_terminal(arena, remark->loop->function),
                                      location.file ? escape_for_terminal(arena, location.file) : NULL, location.line,
                                      location.column, remark->arguments.items, remark->arguments.count});
}

Text remarks_as_yaml(Arena *arena, LoopRecordVector loops, RemarkPassSet passes) {
    Writer writer = {.arena = arena};
    EACH (loop, loops) {
        RemarkVector remarks = remarks_of_loop(arena, loop);
        EACH_POINTER (remark, remarks)
            if (passes.has[remark->pass]) put_remark(&writer, remark);
    }
    return writer.text;
}
