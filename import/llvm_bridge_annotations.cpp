// Attributes and metadata, which LLVM's C API gives only one at a time or not at all.
#include "import/llvm_bridge.h"

#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/InstrTypes.h>
#include <llvm/IR/Module.h>

using namespace llvm;

namespace {

struct Search {
    const Function &function;
    AnnotationTest test;
    const char *found = nullptr;
    AnnotationPlace place = ON_DEFINITION;
    SmallPtrSet<const void *, 16> seenLists{};
    SmallDenseSet<unsigned, 16> seenKinds{};

    // LLVM ends the names and values of attributes with a zero.
    void consider(AnnotationPlace where, StringRef name, StringRef value) {
        if (!found && test(where, name.begin(), value.begin())) found = name.begin(), place = where;
    }

    void inSet(AnnotationPlace where, AttributeSet set) {
        for (Attribute each : set) {
            if (each.isStringAttribute()) consider(where, each.getKindAsString(), each.getValueAsString());
            else consider(where, Attribute::getNameFromAttrKind(each.getKindAsEnum()), "");
        }
    }

    void inParameters(AttributeList list) {
        if (!seenLists.insert(list.getRawPointer()).second) return;
        for (unsigned index : list.indexes())
            if (index != AttributeList::FunctionIndex) inSet(ON_CALL_OR_PARAMETER, list.getAttributes(index));
    }

    void inCall(const CallBase &call) {
        if (!seenLists.contains(call.getAttributes().getRawPointer()))
            inSet(ON_CALL_OR_PARAMETER, call.getAttributes().getFnAttrs());
        inParameters(call.getAttributes());
        if (const Function *callee = call.getCalledFunction()) inParameters(callee->getAttributes());
    }

    void inMetadata(ArrayRef<std::pair<unsigned, MDNode *>> attached) {
        for (auto [kind, node] : attached) {
            if (!seenKinds.insert(kind).second) continue;
            SmallVector<StringRef, 64> names;
            function.getContext().getMDKindNames(names);
            consider(AS_METADATA, names[kind], "");
        }
    }
};

} // namespace

const char *llvm_find_annotation(LLVMValueRef function, AnnotationTest test, AnnotationPlace *place) {
    Search search{*unwrap<Function>(function), test};
    SmallVector<std::pair<unsigned, MDNode *>> attached;
    search.inSet(ON_DEFINITION, search.function.getAttributes().getFnAttrs());
    search.function.getAllMetadata(attached);
    search.inMetadata(attached);
    for (const Instruction &instruction : instructions(search.function)) {
        if (const auto *call = dyn_cast<CallBase>(&instruction)) search.inCall(*call);
        if (!instruction.hasMetadataOtherThanDebugLoc()) continue;
        attached.clear();
        instruction.getAllMetadataOtherThanDebugLoc(attached);
        search.inMetadata(attached);
    }
    search.inParameters(search.function.getAttributes());
    *place = search.place;
    return search.found;
}

LLVMValueRef llvm_object_metadata(LLVMValueRef object, const char *kind, unsigned index) {
    const MDNode *node = unwrap<GlobalObject>(object)->getMetadata(kind);
    Metadata *operand = node && index < node->getNumOperands() ? node->getOperand(index).get() : nullptr;
    if (const auto *value = dyn_cast_or_null<ValueAsMetadata>(operand)) return wrap(value->getValue());
    return operand ? wrap(MetadataAsValue::get(node->getContext(), operand)) : nullptr;
}

LLVMMetadataRef llvm_function_location(LLVMValueRef function) {
    DISubprogram *subprogram = unwrap<Function>(function)->getSubprogram();
    return subprogram ? wrap(DILocation::get(subprogram->getContext(), subprogram->getLine(), 0, subprogram)) : nullptr;
}
