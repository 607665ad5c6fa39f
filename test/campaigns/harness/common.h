// What the steps of prepare.cpp share.
#pragma once

#include "protocol.h"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/IRBuilder.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

using namespace llvm;
using Builder = IRBuilder<>;

// A copy, so that the caller may add and remove instructions.
inline std::vector<Instruction *> instructionsOf(Function &function) {
    std::vector<Instruction *> all;
    for (Instruction &instruction : instructions(function)) all.push_back(&instruction);
    return all;
}

inline Module &moduleOf(Builder &builder) { return *builder.GetInsertBlock()->getModule(); }

// Calls differential_<name>, which returns nothing.
inline void callDriver(Builder &builder, StringRef name, ArrayRef<Value *> arguments = {}) {
    SmallVector<Type *> types;
    for (Value *argument : arguments) types.push_back(argument->getType());
    auto *type = FunctionType::get(builder.getVoidTy(), types, false);
    builder.CreateCall(moduleOf(builder).getOrInsertFunction(("differential_" + name).str(), type), arguments);
}

inline Value *bytesFrom(Builder &builder, Value *start, Value *pointer) {
    Type *word = builder.getInt32Ty();
    return builder.CreateSub(builder.CreatePtrToInt(pointer, word), builder.CreatePtrToInt(start, word));
}

inline bool isDriverSymbol(const Value &value) { return value.getName().starts_with("differential_"); }

inline Intrinsic::ID intrinsicOf(const Instruction &instruction) {
    auto *call = dyn_cast<CallBase>(&instruction);
    return call ? call->getIntrinsicID() : Intrinsic::not_intrinsic;
}

// A declaration often understates its object, as in [0 x i32], so the harness gives it room.
inline uint64_t sizeOfGlobal(const GlobalVariable &global) {
    Type *type = global.getValueType();
    uint64_t size = type->isSized() ? global.getDataLayout().getTypeAllocSize(type).getFixedValue() : 0;
    return global.isDeclaration() ? std::max<uint64_t>(size, size ? 256 : 4096) : size;
}

inline Value *sizeOfAlloca(Builder &builder, AllocaInst &alloca) {
    uint64_t each = alloca.getDataLayout().getTypeAllocSize(alloca.getAllocatedType());
    Value *count = builder.CreateZExtOrTrunc(alloca.getArraySize(), builder.getInt32Ty());
    return builder.CreateMul(count, builder.getInt32(each));
}

// The one object that a pointer can point into, or null.
inline Value *objectOf(Value *pointer) {
    SmallVector<const Value *> objects;
    getUnderlyingObjects(pointer, objects, nullptr, 32);
    return objects.size() == 1 ? const_cast<Value *>(objects[0]) : nullptr;
}
