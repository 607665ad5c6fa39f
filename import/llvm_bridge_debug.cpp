#include "import/llvm_bridge_debug.h"

#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using namespace llvm::dwarf;

static_assert(int(DEBUG_OP_FRAGMENT) == DW_OP_LLVM_fragment && int(DEBUG_OP_CONVERT) == DW_OP_LLVM_convert &&
              int(DEBUG_OP_ARGUMENT) == DW_OP_LLVM_arg);

namespace {

// The strings of metadata are the keys of a StringMap, which ends each in a zero.
const char *textOf(StringRef text) { return text.empty() ? "" : text.data(); }

// But for `add`, each method leaves out a fact that is absent, false or zero.
struct Describer {
    DebugDescription &out;

    DebugFact &add(dwarf::Attribute attribute, DebugFactKind kind, uint64_t number = 0) {
        return out.facts[out.fact_count++] = DebugFact{uint16_t(attribute), kind, {number}};
    }
    void flag(dwarf::Attribute attribute, bool holds) {
        if (holds) add(attribute, FACT_FLAG);
    }
    void number(dwarf::Attribute attribute, uint64_t value) {
        if (value) add(attribute, FACT_NUMBER, value);
    }
    void text(dwarf::Attribute attribute, StringRef value) {
        if (!value.empty()) add(attribute, FACT_TEXT).text = textOf(value);
    }
    void node(dwarf::Attribute attribute, const Metadata *value) {
        if (isa_and_nonnull<DINode>(value)) add(attribute, FACT_NODE).node = wrap(value);
    }
    void integer(const APInt &value, bool isUnsigned) {
        if (value.getBitWidth() > 64) return;
        add(DW_AT_const_value, isUnsigned ? FACT_NUMBER : FACT_SIGNED,
            isUnsigned ? value.getZExtValue() : value.getSExtValue());
    }
    void constant(const Metadata *value, const DIType *type);
    void bound(dwarf::Attribute attribute, const Metadata *value);
    void access(DINode::DIFlags flags);

    template <typename Node> void declared(const Node &declaration) {
        text(DW_AT_name, declaration.getName());
        out.scope = wrap(declaration.getScope());
        if (!declaration.getLine() || !declaration.getFile()) return;
        add(DW_AT_decl_file, FACT_FILE).node = wrap(declaration.getFile());
        number(DW_AT_decl_line, declaration.getLine());
    }

    void describe(const DIType &type);
    void describe(const DIDerivedType &type);
    void describe(const DICompositeType &type);
    void describe(const DISubprogram &function);
    void describe(const DIVariable &variable);
    void describe(const DICompileUnit &unit);
    void describeOther(const DINode &other);
};

void Describer::constant(const Metadata *value, const DIType *type) {
    enum { MOST_QUALIFIERS = 16 };
    for (int left = MOST_QUALIFIERS; left && isa_and_nonnull<DIDerivedType>(type); left--)
        type = cast<DIDerivedType>(type)->getBaseType();
    const auto *basic = dyn_cast_or_null<DIBasicType>(type);
    if (const auto *known = mdconst::dyn_extract_or_null<ConstantInt>(value))
        integer(known->getValue(), basic && basic->getSignedness() != DIBasicType::Signedness::Signed);
}

// A count of -1 stands for an array of unknown length.
void Describer::bound(dwarf::Attribute attribute, const Metadata *value) {
    const auto *known = mdconst::dyn_extract_or_null<ConstantInt>(value);
    if (!known) node(attribute, value);
    else if (attribute != DW_AT_count || !known->isMinusOne()) add(attribute, FACT_SIGNED, known->getSExtValue());
}

void Describer::access(DINode::DIFlags flags) {
    static const unsigned levels[] = {0, DW_ACCESS_private, DW_ACCESS_protected, DW_ACCESS_public};
    number(DW_AT_accessibility, levels[flags & DINode::FlagAccessibility]);
    flag(DW_AT_artificial, flags & DINode::FlagArtificial);
}

void Describer::describe(const DIDerivedType &type) {
    node(DW_AT_type, type.getBaseType());
    if (type.getTag() == DW_TAG_ptr_to_member_type) node(DW_AT_containing_type, type.getExtraData());
    if (type.isStaticMember()) {
        flag(DW_AT_external, true);
        flag(DW_AT_declaration, true);
        constant(type.getExtraData(), type.getBaseType());
    } else if (type.getTag() == DW_TAG_inheritance && type.isVirtual()) {
        add(DW_AT_data_member_location, FACT_VIRTUAL_BASE, type.getOffsetInBits());
        number(DW_AT_virtuality, DW_VIRTUALITY_virtual);
    } else if (type.isBitField()) {
        number(DW_AT_bit_size, type.getSizeInBits());
        add(DW_AT_data_bit_offset, FACT_NUMBER, type.getOffsetInBits());
    } else if (type.getTag() == DW_TAG_member || type.getTag() == DW_TAG_inheritance) {
        add(DW_AT_data_member_location, FACT_NUMBER, type.getOffsetInBits() / 8);
    }
}

void Describer::describe(const DICompositeType &type) {
    node(DW_AT_type, type.getBaseType());
    node(DW_AT_containing_type, type.getVTableHolder());
    flag(DW_AT_declaration, type.isForwardDecl());
    flag(DW_AT_enum_class, type.getFlags() & DINode::FlagEnumClass);
    flag(DW_AT_GNU_vector, type.isVector());
    if (!type.isForwardDecl() && type.getTag() != DW_TAG_array_type)
        add(DW_AT_byte_size, FACT_NUMBER, type.getSizeInBits() / 8);
    number(DW_AT_calling_convention, type.isTypePassByValue()       ? DW_CC_pass_by_value
                                     : type.isTypePassByReference() ? DW_CC_pass_by_reference
                                                                    : 0);
    out.lists[0] = wrap(type.getRawTemplateParams());
    out.lists[1] = wrap(type.getRawElements());
}

void Describer::describe(const DIType &type) {
    declared(type);
    access(type.getFlags());
    if (const auto *derived = dyn_cast<DIDerivedType>(&type)) return describe(*derived);
    if (const auto *composite = dyn_cast<DICompositeType>(&type)) return describe(*composite);
    if (const auto *basic = dyn_cast<DIBasicType>(&type)) number(DW_AT_encoding, basic->getEncoding());
    number(DW_AT_byte_size, (type.getSizeInBits() + 7) / 8);
    const auto *function = dyn_cast<DISubroutineType>(&type);
    if (!function) return;
    DITypeRefArray types = function->getTypeArray();
    if (types.size()) node(DW_AT_type, types[0]);
    flag(DW_AT_prototyped, types.size() != 2 || types[1]);
    out.signature = wrap(function->getRawTypeArray());
}

void Describer::describe(const DISubprogram &function) {
    text(DW_AT_linkage_name, function.getLinkageName());
    out.lists[0] = wrap(function.getRawTemplateParams());
    if (function.getDeclaration()) return node(DW_AT_specification, function.getDeclaration());
    declared(function);
    access(function.getFlags());
    if (function.getType() && function.getType()->getTypeArray().size())
        node(DW_AT_type, function.getType()->getTypeArray()[0]);
    flag(DW_AT_prototyped, function.isPrototyped());
    flag(DW_AT_external, !function.isLocalToUnit());
    flag(DW_AT_noreturn, function.isNoReturn());
    flag(DW_AT_declaration, !function.isDefinition());
    number(DW_AT_virtuality, function.getVirtuality());
    if (function.getVirtuality()) add(DW_AT_vtable_elem_location, FACT_TABLE_INDEX, function.getVirtualIndex());
    if (!function.isDefinition() && function.getType()) out.signature = wrap(function.getType()->getRawTypeArray());
}

void Describer::describe(const DIVariable &variable) {
    const auto *global = dyn_cast<DIGlobalVariable>(&variable);
    if (global) text(DW_AT_linkage_name, global->getLinkageName());
    if (global && global->getStaticDataMemberDeclaration())
        return node(DW_AT_specification, global->getStaticDataMemberDeclaration());
    declared(variable);
    node(DW_AT_type, variable.getType());
    flag(DW_AT_external, global && !global->isLocalToUnit());
    flag(DW_AT_declaration, global && !global->isDefinition());
    if (!global) access(cast<DILocalVariable>(variable).getFlags());
}

void Describer::describe(const DICompileUnit &unit) {
    text(DW_AT_producer, unit.getProducer());
    number(DW_AT_language, unit.getSourceLanguage().hasVersionedName() ? 0 : unit.getSourceLanguage().getName());
    text(DW_AT_name, unit.getFilename());
    text(DW_AT_comp_dir, unit.getDirectory());
    out.lists[0] = wrap(unit.getRawEnumTypes());
    out.lists[1] = wrap(unit.getRawRetainedTypes());
    out.lists[2] = wrap(unit.getRawImportedEntities());
}

void Describer::describeOther(const DINode &other) {
    if (const auto *range = dyn_cast<DISubrange>(&other)) {
        bound(DW_AT_count, range->getRawCountNode());
        bound(DW_AT_lower_bound, range->getRawLowerBound());
        bound(DW_AT_upper_bound, range->getRawUpperBound());
    } else if (const auto *enumerator = dyn_cast<DIEnumerator>(&other)) {
        text(DW_AT_name, enumerator->getName());
        integer(enumerator->getValue(), enumerator->isUnsigned());
    } else if (const auto *parameter = dyn_cast<DITemplateParameter>(&other)) {
        text(DW_AT_name, parameter->getName());
        node(DW_AT_type, parameter->getType());
        const auto *valued = dyn_cast<DITemplateValueParameter>(parameter);
        if (valued) constant(valued->getValue(), valued->getType());
        if (valued) out.lists[0] = wrap(dyn_cast_or_null<MDTuple>(valued->getValue()));
    } else if (const auto *import = dyn_cast<DIImportedEntity>(&other)) {
        declared(*import);
        node(DW_AT_import, import->getEntity());
    } else if (const auto *scope = dyn_cast<DIScope>(&other)) {
        text(DW_AT_name, scope->getName());
        out.scope = wrap(scope->getScope());
        flag(DW_AT_export_symbols, isa<DINamespace>(scope) && cast<DINamespace>(scope)->getExportSymbols());
    }
}

DebugExpression expressionOf(const DIExpression *expression) {
    if (!expression) return {};
    ArrayRef<uint64_t> words = expression->getElements();
    auto fragment = expression->getFragmentInfo();
    bool namesValues = any_of(expression->expr_ops(), [](auto each) { return each.getOp() == DW_OP_LLVM_arg; });
    if (!fragment) return {words.data(), unsigned(words.size()), 0, 0, namesValues};
    return {words.data(), unsigned(words.size() - 3), uint32_t(fragment->OffsetInBits), uint32_t(fragment->SizeInBits),
            namesValues};
}

DebugRecord recordOf(const DIGlobalVariableExpression &global) {
    return {wrap(global.getVariable()), nullptr, expressionOf(global.getExpression()), true, 0, {}};
}

// An assignment of no value to the start of a stack object is where a variable that stays in memory begins.
bool givesHome(const DbgVariableRecord &record) {
    return record.isDbgAssign() && isa_and_nonnull<AllocaInst>(record.getAddress()) && record.isKillLocation() &&
           !record.getAddressExpression()->getNumElements();
}

} // namespace

void llvm_debug_describe(LLVMMetadataRef node, DebugDescription *out) {
    *out = {};
    out->tag = llvm_debug_tag(node);
    Describer describer{*out};
    const auto *subject = unwrap<DINode>(node);
    if (const auto *type = dyn_cast<DIType>(subject)) describer.describe(*type);
    else if (const auto *function = dyn_cast<DISubprogram>(subject)) describer.describe(*function);
    else if (const auto *variable = dyn_cast<DIVariable>(subject)) describer.describe(*variable);
    else if (const auto *unit = dyn_cast<DICompileUnit>(subject)) describer.describe(*unit);
    else describer.describeOther(*subject);
    if (out->scope && isa<DIFile, DICompileUnit>(unwrap(out->scope))) out->scope = nullptr;
}

unsigned llvm_debug_tag(LLVMMetadataRef node) {
    return llvm_debug_parameter_number(node) > 0 ? DW_TAG_formal_parameter : unwrap<DINode>(node)->getTag();
}

unsigned llvm_debug_count(LLVMMetadataRef list) { return list ? unwrap<MDNode>(list)->getNumOperands() : 0; }
LLVMMetadataRef llvm_debug_item(LLVMMetadataRef list, unsigned index) {
    return wrap(dyn_cast_or_null<DINode>(unwrap<MDNode>(list)->getOperand(index).get()));
}

LLVMMetadataRef llvm_debug_unit(LLVMModuleRef module, unsigned index) {
    for (const DICompileUnit *unit : unwrap(module)->debug_compile_units())
        if (!index--) return wrap(unit);
    return nullptr;
}

LLVMMetadataRef llvm_debug_macros(LLVMMetadataRef unit) { return wrap(unwrap<DICompileUnit>(unit)->getRawMacros()); }

DebugMacro llvm_debug_macro(LLVMMetadataRef list, unsigned index) {
    const Metadata *item = unwrap<MDNode>(list)->getOperand(index);
    auto text = [](StringRef given) { return given.empty() ? "" : given.data(); };
    if (const auto *macro = dyn_cast<DIMacro>(item))
        return {macro->getMacinfoType(), macro->getLine(), text(macro->getName()),
                text(macro->getValue()), nullptr,          nullptr};
    const auto *file = cast<DIMacroFile>(item);
    return {DW_MACINFO_start_file, file->getLine(), "", "", wrap(file->getRawFile()), wrap(file->getRawElements())};
}

static DICompileUnit::DebugEmissionKind emissionOf(LLVMMetadataRef subprogram) {
    const DICompileUnit *unit = unwrap<DISubprogram>(subprogram)->getUnit();
    return unit ? unit->getEmissionKind() : DICompileUnit::NoDebug;
}
bool llvm_debug_is_wanted(LLVMMetadataRef subprogram) { return emissionOf(subprogram) != DICompileUnit::NoDebug; }
bool llvm_debug_is_full(LLVMMetadataRef subprogram) { return emissionOf(subprogram) == DICompileUnit::FullDebug; }

const char *llvm_debug_file_name(LLVMMetadataRef file) { return textOf(unwrap<DIFile>(file)->getFilename()); }
const char *llvm_debug_directory(LLVMMetadataRef file) { return textOf(unwrap<DIFile>(file)->getDirectory()); }

LLVMMetadataRef llvm_debug_block(LLVMMetadataRef scope) {
    return wrap(unwrap<DILocalScope>(scope)->getNonLexicalBlockFileScope());
}
LLVMMetadataRef llvm_debug_outer_block(LLVMMetadataRef block) {
    const auto *inner = dyn_cast<DILexicalBlockBase>(unwrap(block));
    return inner ? llvm_debug_block(wrap(inner->getScope())) : nullptr;
}

unsigned llvm_debug_opening_line(LLVMMetadataRef subprogram) {
    const auto *function = unwrap<DISubprogram>(subprogram);
    return function->getScopeLine() ? function->getScopeLine() : function->getLine();
}

LLVMMetadataRef llvm_debug_retained(LLVMMetadataRef subprogram) {
    return wrap(unwrap<DISubprogram>(subprogram)->getRawRetainedNodes());
}

LLVMMetadataRef llvm_debug_variable_block(LLVMMetadataRef variable) {
    return llvm_debug_block(wrap(unwrap<DILocalVariable>(variable)->getScope()));
}

uint64_t llvm_debug_variable_bits(LLVMMetadataRef variable) {
    return unwrap<DIVariable>(variable)->getSizeInBits().value_or(0);
}

int llvm_debug_parameter_number(LLVMMetadataRef node) {
    const auto *variable = dyn_cast<DILocalVariable>(unwrap(node));
    return variable ? int(variable->getArg()) : -1;
}

bool llvm_debug_record(LLVMDbgRecordRef record, DebugRecord *out) {
    const auto *known = dyn_cast<DbgVariableRecord>(unwrap(record));
    if (!known) return false;
    *out = {wrap(known->getVariable()),
            wrap(known->getDebugLoc().getInlinedAt()),
            expressionOf(known->getExpression()),
            known->isDbgDeclare() || givesHome(*known),
            0,
            {}};
    if (givesHome(*known)) out->values[out->value_count++] = wrap(known->getAddress());
    else if (!known->isKillLocation() && known->getNumVariableLocationOps() <= MAX_DEBUG_VALUES)
        for (Value *value : known->location_ops()) out->values[out->value_count++] = wrap(value);
    return true;
}

bool llvm_debug_global(LLVMValueRef global, unsigned index, DebugRecord *out) {
    SmallVector<DIGlobalVariableExpression *> all;
    unwrap<GlobalVariable>(global)->getDebugInfo(all);
    if (index < all.size()) *out = recordOf(*all[index]);
    return index < all.size();
}

bool llvm_debug_unit_global(LLVMMetadataRef unit, unsigned index, DebugRecord *out) {
    auto all = unwrap<DICompileUnit>(unit)->getGlobalVariables();
    if (index < all.size()) *out = recordOf(*all[index]);
    return index < all.size();
}
