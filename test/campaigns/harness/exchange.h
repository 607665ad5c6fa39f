// Generates the code that draws a value of any type from the driver, or shows one to it.
#pragma once

#include "common.h"

class Exchange {
  public:
    explicit Exchange(Function &function)
        : builder(BasicBlock::Create(function.getContext(), "", &function)), layout(function.getDataLayout()) {}

    Builder builder;

    static bool canHandle(Type *type) {
        if (isa<StructType, ArrayType>(type))
            return type->isSized() && partCount(type) <= 256 && all_of(type->subtypes(), canHandle);
        if (isa<FixedVectorType>(type)) type = type->getScalarType();
        return type->isVoidTy() || type->isIntOrPtrTy() || type->isIEEELikeFPTy();
    }

    Value *draw(Type *type) {
        if (!type->isAggregateType()) return drawLanes(type, kindOf(type), detailOf(type));
        Value *whole = PoisonValue::get(type);
        for (unsigned index = 0; index < partCount(type); index++)
            whole = builder.CreateInsertValue(whole, draw(ExtractValueInst::getIndexedType(type, index)), index);
        return whole;
    }

    Value *drawLanes(Type *type, Kind kind, unsigned detail) {
        Type *stored = storedType(type);
        Value *slot = builder.CreateAlloca(stored);
        talk("fill", slot, kind, detail, stored->getScalarSizeInBits() / 8, laneCount(type));
        Value *value = builder.CreateLoad(stored, slot);
        return type->isPtrOrPtrVectorTy() ? builder.CreateIntToPtr(value, type)
                                          : builder.CreateTruncOrBitCast(value, type);
    }

    // llc leaves out the extension where an attribute promises it, so a broken promise shows. With no
    // promise the driver masks the value, since llc does not always.
    void observe(Value *value, AttributeSet attributes = {}) {
        Type *type = value->getType();
        if (type->isAggregateType()) {
            for (unsigned index = 0; index < partCount(type); index++)
                observe(builder.CreateExtractValue(value, index));
        } else if (!type->isVoidTy()) {
            Type *stored = storedType(type);
            Value *slot = builder.CreateAlloca(stored);
            bool isSignExtended = attributes.hasAttribute(Attribute::SExt);
            bool isExtended = isSignExtended || attributes.hasAttribute(Attribute::ZExt);
            if (type->isPtrOrPtrVectorTy()) value = builder.CreatePtrToInt(value, stored);
            builder.CreateStore(isSignExtended ? builder.CreateSExtOrBitCast(value, stored)
                                               : builder.CreateZExtOrBitCast(value, stored),
                                slot);
            talk("observe", slot, kindOf(type), detailOf(isExtended ? stored : type), stored->getScalarSizeInBits() / 8,
                 laneCount(type));
        }
    }

    void observeMemory(Value *pointer, Type *type) { talk("observe", pointer, KIND_MEMORY, 0, sizeOf(type), 1); }
    void fillBytes(Value *pointer, uint64_t size) { talk("fill", pointer, KIND_MEMORY, 0, size, 1); }

    // Gives each field a value of its type, as far as that is cheap.
    void fillMemory(Value *pointer, Type *type) {
        uint64_t count = 1;
        for (; type->isArrayTy(); type = type->getArrayElementType()) count *= type->getArrayNumElements();
        if (auto *vector = dyn_cast<FixedVectorType>(type);
            vector && layout.getTypeSizeInBits(type) == 8 * laneCount(type) * sizeOf(type->getScalarType()) &&
            count == 1) {
            count = vector->getNumElements();
            type = vector->getElementType();
        } else if (vector) {
            type = builder.getIntNTy(layout.getTypeSizeInBits(type));
            if (sizeOf(type) != sizeOf(vector) && count > 1) return fillBytes(pointer, count * sizeOf(vector));
            return talk("fill", pointer, KIND_INTEGER, detailOf(type), layout.getTypeStoreSize(type), count);
        }
        if (auto *structure = dyn_cast<StructType>(type); structure && count <= 4 && partCount(type) <= 64) {
            for (uint64_t index = 0; index < count; index++)
                for (unsigned field = 0; field < partCount(type); field++)
                    fillMemory(builder.CreateConstGEP2_32(type, pointer, index, field),
                               structure->getElementType(field));
        } else if (type->isStructTy() || !canHandle(type) || count > (type->isPointerTy() ? 1024 : 128)) {
            fillBytes(pointer, count * sizeOf(type));
        } else {
            talk("fill", pointer, kindOf(type), detailOf(type), sizeOf(type), count);
        }
    }

    uint64_t sizeOf(Type *type) { return layout.getTypeAllocSize(type); }

  private:
    const DataLayout &layout;

    static uint64_t partCount(Type *type) {
        return type->isArrayTy() ? type->getArrayNumElements() : type->getStructNumElements();
    }

    static unsigned laneCount(Type *type) {
        return type->isVectorTy() ? cast<FixedVectorType>(type)->getNumElements() : 1;
    }

    static Kind kindOf(Type *type) {
        return type->isPtrOrPtrVectorTy() ? KIND_POINTER : type->isFPOrFPVectorTy() ? KIND_FLOAT : KIND_INTEGER;
    }

    static unsigned detailOf(Type *type) {
        unsigned bits = type->getScalarSizeInBits();
        if (!type->isFPOrFPVectorTy()) return bits;
        return bits - APFloat::semanticsPrecision(type->getScalarType()->getFltSemantics());
    }

    // Lanes of whole bytes, so that no spare bits reach memory.
    Type *storedType(Type *type) {
        uint64_t bits = layout.getTypeSizeInBits(type->getScalarType());
        return type->getWithNewType(
            builder.getIntNTy(std::max<uint64_t>(PowerOf2Ceil(bits), type->isIntegerTy() ? 32 : 8)));
    }

    void talk(StringRef verb, Value *pointer, Kind kind, unsigned detail, unsigned size, unsigned count) {
        callDriver(builder, verb,
                   {pointer, builder.getInt32(kind), builder.getInt32(detail), builder.getInt32(size),
                    builder.getInt32(count)});
    }
};
