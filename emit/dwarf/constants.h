/* emit/dwarf/constants.h: DWARF's numbers, from LLVM's list. */
#ifndef LINDY_EMIT_DWARF_CONSTANTS_H
#define LINDY_EMIT_DWARF_CONSTANTS_H

enum {
#define HANDLE_DW_TAG(number, name, ...) DW_TAG_##name = (number),
#define HANDLE_DW_AT(number, name, ...) DW_AT_##name = (number),
#define HANDLE_DW_FORM(number, name, ...) DW_FORM_##name = (number),
#define HANDLE_DW_OP(number, name, ...) DW_OP_##name = (number),
#define HANDLE_DW_ATE(number, name, ...) DW_ATE_##name = (number),
#define HANDLE_DW_RLE(number, name) DW_RLE_##name = (number),
#define HANDLE_DW_LLE(number, name) DW_LLE_##name = (number),
#define HANDLE_DW_MACRO(number, name) DW_MACRO_##name = (number),
#define HANDLE_DW_UT(number, name) DW_UT_##name = (number),
#include <llvm/BinaryFormat/Dwarf.def>
    DW_INL_inlined = 1,
    ADDRESS_BYTES = 4,
};

#endif
