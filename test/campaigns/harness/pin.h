// Rewrites a module so that it means one thing: two right back ends must then agree on it.
#pragma once

#include "common.h"

#include <llvm/IR/AttributeMask.h>

// Even a module with no undefined behaviour leaves these open: fast-math, fusing, and new stack slots.
inline void pinChoices(Instruction &instruction) {
    Builder builder(&instruction);
    if (isa<FPMathOperator>(instruction)) instruction.copyFastMathFlags(FastMathFlags());
    if (instruction.isLifetimeStartOrEnd()) {
        instruction.eraseFromParent();
    } else if (intrinsicOf(instruction) == Intrinsic::fmuladd) {
        Value *product = builder.CreateFMul(instruction.getOperand(0), instruction.getOperand(1));
        instruction.replaceAllUsesWith(builder.CreateFAdd(product, instruction.getOperand(2)));
        instruction.eraseFromParent();
    } else if (auto *alloca = dyn_cast<AllocaInst>(&instruction); alloca && !alloca->isSwiftError()) {
        builder.SetInsertPoint(alloca->getNextNode());
        builder.CreateMemSet(alloca, builder.getInt8(0), sizeOfAlloca(builder, *alloca), alloca->getAlign());
    }
}

inline void pinChoices(Module &module) {
    for (Function &function : module) {
        for (Attribute attribute : function.getAttributes().getFnAttrs())
            if (attribute.isStringAttribute() && attribute.getKindAsString().contains("-fp"))
                function.removeFnAttr(attribute.getKindAsString());
        for (Instruction *instruction : instructionsOf(function)) pinChoices(*instruction);
    }
}

// Gives undef and poison values, and drops the promises that random inputs would break.
class UndefinedPinner {
  public:
    explicit UndefinedPinner(Module &module) : module(module), context(module.getContext()) {}

    void run() {
        for (GlobalVariable &global : module.globals())
            if (global.hasInitializer()) global.setInitializer(pinned(global.getInitializer()));
        for (Function &function : module) {
            if (!function.isIntrinsic()) function.setAttributes(withoutPromises(function.getAttributes()));
            for (Instruction *instruction : instructionsOf(function)) pin(*instruction);
        }
    }

  private:
    Module &module;
    LLVMContext &context;
    unsigned counter = 0;

    Constant *somewhere() {
        Type *byte = Type::getInt8Ty(context);
        Constant *memory = module.getOrInsertGlobal("pinned.memory", ArrayType::get(byte, 4096));
        return ConstantExpr::getGetElementPtr(byte, memory, ConstantInt::get(Type::getInt32Ty(context), 1024));
    }

    Constant *someValue(Type *type) {
        unsigned small = 1 + counter++ % 7;
        if (type->isIntegerTy())
            return ConstantInt::get(context, APInt(32, small).zextOrTrunc(type->getIntegerBitWidth()));
        if (type->isFloatingPointTy()) return ConstantFP::get(type, small);
        return type == PointerType::get(context, 0) ? somewhere() : Constant::getNullValue(type);
    }

    Constant *pinned(Constant *constant) {
        if (isa<UndefValue>(constant)) return someValue(constant->getType());
        if (!isa<ConstantAggregate, ConstantExpr>(constant)) return constant;
        SmallVector<Constant *> parts;
        for (Value *part : constant->operands()) parts.push_back(pinned(cast<Constant>(part)));
        if (auto *expression = dyn_cast<ConstantExpr>(constant)) return expression->getWithOperands(parts);
        if (auto *type = dyn_cast<StructType>(constant->getType())) return ConstantStruct::get(type, parts);
        if (auto *type = dyn_cast<ArrayType>(constant->getType())) return ConstantArray::get(type, parts);
        return ConstantVector::get(parts);
    }

    // A constant condition would leave one side dead, or a loop endless.
    Value *tossCoin(Instruction &before) {
        Builder builder(&before);
        Value *place = module.getOrInsertGlobal("pinned.coin", builder.getInt32Ty());
        Value *next = builder.CreateMul(builder.CreateLoad(builder.getInt32Ty(), place), builder.getInt32(0x9e3779b1));
        next = builder.CreateAdd(next, builder.getInt32(0x7f4a7c15));
        builder.CreateStore(next, place);
        return builder.CreateIsNeg(next);
    }

    // Reduced tests write null or a number where any address would do.
    static bool isMadeUpAddress(const Use &use) {
        auto *expression = dyn_cast<ConstantExpr>(use);
        bool isNumber = expression && expression->getOpcode() == Instruction::IntToPtr;
        if (!isNumber && !isa<ConstantPointerNull>(use)) return false;
        if (use->getType()->getPointerAddressSpace()) return false;
        return getPointerOperand(use.getUser()) == use || isa<MemIntrinsic>(use.getUser());
    }

    AttributeList withoutPromises(AttributeList list) {
        AttributeMask promises;
        for (auto kind : {Attribute::NonNull, Attribute::NoUndef, Attribute::Range, Attribute::NoFPClass,
                          Attribute::Dereferenceable, Attribute::DereferenceableOrNull, Attribute::Returned,
                          Attribute::ReadNone, Attribute::ReadOnly, Attribute::WriteOnly, Attribute::Writable,
                          Attribute::Initializes, Attribute::Memory, Attribute::Speculatable})
            promises.addAttribute(kind);
        for (unsigned index : list.indexes()) list = list.removeAttributesAtIndex(context, index, promises);
        return list;
    }

    void pinOperands(Instruction &instruction) {
        auto *phi = dyn_cast<PHINode>(&instruction);
        for (Use &use : instruction.operands()) {
            auto *constant = dyn_cast<Constant>(use);
            if (!constant) continue;
            if (isa<BranchInst>(instruction) && isa<UndefValue>(constant)) use = tossCoin(instruction);
            else if (isMadeUpAddress(use)) use = somewhere();
            else if (phi) phi->setIncomingValueForBlock(phi->getIncomingBlock(use), pinned(constant));
            else use = pinned(constant);
        }
        if (auto *shuffle = dyn_cast<ShuffleVectorInst>(&instruction)) {
            SmallVector<int> mask(shuffle->getShuffleMask());
            for (int &lane : mask) lane = std::max(lane, 0);
            shuffle->setShuffleMask(mask);
        }
    }

    void pin(Instruction &instruction) {
        Intrinsic::ID intrinsic = intrinsicOf(instruction);
        if (intrinsic == Intrinsic::assume || intrinsic == Intrinsic::experimental_noalias_scope_decl) {
            instruction.eraseFromParent();
            return;
        }
        pinOperands(instruction);
        instruction.dropPoisonGeneratingFlags();
        instruction.dropUnknownNonDebugMetadata({LLVMContext::MD_loop, LLVMContext::MD_prof});
        if (auto *call = dyn_cast<CallBase>(&instruction)) call->setAttributes(withoutPromises(call->getAttributes()));
        if (isa<UnreachableInst>(instruction) || intrinsic == Intrinsic::trap) {
            Builder builder(&instruction);
            callDriver(builder, "stop");
        }
    }
};
