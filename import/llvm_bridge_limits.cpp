#include "import/limits.h"

#include <llvm/ADT/DenseMap.h>
#include <llvm/ADT/DenseSet.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/Support/MathExtras.h>

using namespace llvm;

namespace {

// The sums saturate, where the data layout's would wrap. The bytes leave out padding.
struct Extent {
    unsigned depth = 0;
    uint64_t members = 1, bytes = 0;
};

class Surveyor {
    const DataLayout &layout;
    DenseMap<Type *, Extent> known;
    DenseSet<const Value *> checkedConstants;

    void limit(uint64_t amount, uint64_t most, const char *what) {
        if (amount > most && refusal.empty()) refusal = (Twine(what) + "; the limit is " + Twine(most)).str();
    }

    void checkBits(uint64_t bits) { limit(bits, MAX_INTEGER_BITS, "an integer has too many bits"); }

    uint64_t scalarOrVectorBytes(Type *type) {
        uint64_t bits = type->isPtrOrPtrVectorTy() ? 32 : type->getScalarSizeInBits();
        checkBits(bits);
        const auto *vector = dyn_cast<FixedVectorType>(type);
        if (!vector) return divideCeil(bits, 8);
        limit(vector->getNumElements(), MAX_LANES, "a vector has too many lanes");
        limit(vector->getNumElements() * bits, bits % 8 ? MAX_PACKED_BITS : MAX_VECTOR_BITS,
              "a vector has too many bits");
        return divideCeil(vector->getNumElements() * bits, 8);
    }

    Extent measure(Type *type, unsigned around) {
        if (!type->isAggregateType()) return {0, 1, scalarOrVectorBytes(type)};
        if (auto found = known.find(type); found != known.end()) return found->second;
        limit(around + 1, MAX_NESTING, "types are nested too deeply");
        Extent whole;
        uint64_t count = type->isArrayTy() ? type->getArrayNumElements() : 1;
        for (Type *member : type->subtypes()) {
            if (!refusal.empty()) return whole;
            Extent part = measure(member, around + 1);
            whole = {std::max(whole.depth, part.depth + 1), SaturatingMultiplyAdd(part.members, count, whole.members),
                     SaturatingMultiplyAdd(part.bytes, count, whole.bytes)};
        }
        limit(whole.depth, MAX_NESTING, "types are nested too deeply");
        return known[type] = whole;
    }

    void checkObject(Type *type) {
        uint64_t bytes = measure(type, 0).bytes;
        if (refusal.empty() && bytes <= MAX_OBJECT_BYTES && type->isSized() && !type->isScalableTy())
            bytes = layout.getTypeAllocSize(type);
        limit(bytes, MAX_OBJECT_BYTES, "an object has too many bytes");
    }

    void checkValue(Type *type) {
        if (const auto *integer = dyn_cast<IntegerType>(type)) checkBits(integer->getBitWidth());
        else if (type->isVectorTy() || type->isAggregateType())
            limit(measure(type, 0).members - 1, MAX_MEMBERS, "a value has too many members");
    }

    void checkPointees(AttributeList attributes) {
        for (AttributeSet set : attributes) {
            if (Type *type = set.getByValType()) checkObject(type);
            if (Type *type = set.getElementType()) measure(type, 0);
        }
    }

    // Of an instruction, or of a constant that lies `depth` constants inside one.
    void checkOperands(const User &user, unsigned depth) {
        limit(depth, MAX_NESTING, "constants are nested too deeply");
        if (const auto *address = dyn_cast<GEPOperator>(&user)) measure(address->getSourceElementType(), 0);
        for (const Value *operand : user.operand_values()) {
            checkValue(operand->getType());
            if (isa<ConstantExpr, ConstantAggregate>(operand) && refusal.empty() &&
                checkedConstants.insert(operand).second)
                checkOperands(*cast<User>(operand), depth + 1);
        }
    }

    void checkInstruction(const Instruction &instruction) {
        checkValue(instruction.getType());
        checkOperands(instruction, 0);
        if (const auto *alloca = dyn_cast<AllocaInst>(&instruction)) checkObject(alloca->getAllocatedType());
        if (const auto *call = dyn_cast<CallBase>(&instruction)) checkPointees(call->getAttributes());
    }

  public:
    std::string refusal;

    explicit Surveyor(const DataLayout &layout) : layout(layout) {}

    void check(const GlobalVariable &variable) {
        if (variable.isDeclaration()) measure(variable.getValueType(), 0);
        else checkObject(variable.getValueType());
    }

    void check(const Function &function) {
        for (Type *type : function.getFunctionType()->subtypes()) checkValue(type);
        checkPointees(function.getAttributes());
        for (const Instruction &instruction : instructions(function)) checkInstruction(instruction);
    }
};

char *located(const char *kind, const GlobalValue &global, const std::string &refusal) {
    return LLVMCreateMessage(
        (Twine("in ") + kind + " '" + global.getName().take_front(400) + "': " + refusal).str().c_str());
}

} // namespace

char *llvm_check_limits(LLVMModuleRef module) {
    Surveyor surveyor(unwrap(module)->getDataLayout());
    for (const GlobalVariable &variable : unwrap(module)->globals())
        if (surveyor.check(variable); !surveyor.refusal.empty()) return located("variable", variable, surveyor.refusal);
    for (const Function &function : *unwrap(module))
        if (surveyor.check(function); !surveyor.refusal.empty()) return located("function", function, surveyor.refusal);
    return nullptr;
}
