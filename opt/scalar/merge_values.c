/* Value numbering of a whole function. */
#include "analysis/values.h"
#include "opt/passes.h"

void merge_values(Function *function) {
    Map seen = {0};
    map_reserve(function->scratch, &seen, function->registers.count / 4);
    EACH_FUNCTION_INSN (insn, function) {
        read_through_copies(function, insn);
        number_value(function, &seen, insn);
    }
    EACH (block, function->blocks)
        EACH_PHI (phi, block) read_through_copies(function, phi);
    remove_dead_code(function);
}
