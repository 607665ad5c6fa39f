// Makes the copy of a module that screens trials: it gives a trial up, with a reason, as soon as the
// outcome is no longer defined or the function seems endless. The copy under test thus needs no checks,
// and keeps the shape of its loops.
#pragma once

#include "common.h"

#include <cmath>
#include <llvm/ADT/PostOrderIterator.h>
#include <llvm/ADT/StringMap.h>

class Screener {
  public:
    explicit Screener(Module &module) : layout(module.getDataLayout()), builder(module.getContext()) {}

    void run(Function &function) {
        ReversePostOrderTraversal<Function *> order(&function);
        SmallPtrSet<BasicBlock *, 32> seen;
        std::vector<Instruction *> originals;
        std::vector<Instruction *> ticks = {&*function.getEntryBlock().getFirstNonPHIOrDbgOrAlloca()};
        for (BasicBlock *block : order) {
            seen.insert(block);
            for (Instruction &instruction : *block) originals.push_back(&instruction);
            if (any_of(successors(block), [&](BasicBlock *next) { return seen.contains(next); }))
                ticks.push_back(block->getTerminator());
        }
        for (Instruction *place : ticks) {
            builder.SetInsertPoint(place);
            callDriver(builder, "tick");
        }
        for (Instruction *instruction : originals) screen(*instruction);
        for (Instruction *instruction : originals) avoidFaults(*instruction);
    }

  private:
    const DataLayout &layout;
    Builder builder;
    DenseMap<Value *, Value *> poisoned; // when a value, or any lane of it, is poison
    StringMap<Value *> reasons;

    Value *anyLane(Value *condition) {
        auto *type = dyn_cast<FixedVectorType>(condition->getType());
        if (!type) return condition;
        // llc's reductions of i1 vectors are not to be trusted.
        Value *bytes = builder.CreateZExt(condition, type->getWithNewBitWidth(8));
        return builder.CreateIsNotNull(builder.CreateOrReduce(bytes));
    }

    void forbid(Value *condition, StringRef reason) {
        if (condition == builder.getFalse()) return;
        Value *&text = reasons[reason];
        if (!text) text = builder.CreateGlobalString(reason);
        callDriver(builder, "forbid", {builder.CreateZExt(anyLane(condition), builder.getInt32Ty()), text});
    }

    Value *either(Value *first, Value *second) {
        return first == builder.getFalse()    ? second
               : second == builder.getFalse() ? first
                                              : builder.CreateOr(first, second);
    }

    Value *isPoison(Value *value) { return poisoned.lookup_or(value, builder.getFalse()); }
    void forbidPoison(Value *value) { forbid(isPoison(value), "uses poison, such as an over-wide shift"); }

    Value *isAtLeast(Value *value, uint64_t limit) {
        if (!isUIntN(value->getType()->getScalarSizeInBits(), limit)) return builder.getFalse();
        return builder.CreateICmpUGE(value, ConstantInt::get(value->getType(), limit));
    }

    Value *isLeast(Value *value) {
        Type *type = value->getType();
        return builder.CreateICmpEQ(value,
                                    ConstantInt::get(type, APInt::getSignedMinValue(type->getScalarSizeInBits())));
    }

    Value *doesNotFit(Instruction &conversion, bool isSigned) {
        Value *value = conversion.getOperand(0);
        Type *type = value->getType();
        double limit = std::ldexp(1.0, conversion.getType()->getScalarSizeInBits() - isSigned);
        Value *tooLow = isSigned ? builder.CreateFCmpULT(value, ConstantFP::get(type, -limit))
                                 : builder.CreateFCmpULE(value, ConstantFP::get(type, -1.0));
        if (isSigned)
            tooLow = builder.CreateOr(tooLow, builder.CreateFCmpOEQ(value, ConstantFP::getInfinity(type, true)));
        return builder.CreateOr(tooLow, builder.CreateFCmpUGE(value, ConstantFP::get(type, limit)));
    }

    Value *wraps(Instruction &operation, Instruction::CastOps extension) {
        Type *wide = operation.getType()->getWithNewBitWidth(2 * operation.getType()->getScalarSizeInBits());
        Value *exact = builder.CreateBinOp(cast<BinaryOperator>(operation).getOpcode(),
                                           builder.CreateCast(extension, operation.getOperand(0), wide),
                                           builder.CreateCast(extension, operation.getOperand(1), wide));
        return anyLane(builder.CreateICmpNE(exact, builder.CreateCast(extension, &operation, wide)));
    }

    // Whether the operands break what the instruction's flags promise. The builder stands after it.
    Value *breaksFlags(Instruction &instruction) {
        Value *broken = builder.getFalse();
        if (isa<GetElementPtrInst>(instruction) || !instruction.hasPoisonGeneratingFlags()) return broken;
        Value *first = instruction.getOperand(0), *last = instruction.getOperand(instruction.getNumOperands() - 1);
        if (isa<TruncInst, OverflowingBinaryOperator>(instruction)) {
            for (auto extension : {Instruction::SExt, Instruction::ZExt}) {
                if (extension == Instruction::SExt ? !instruction.hasNoSignedWrap() : !instruction.hasNoUnsignedWrap())
                    continue;
                if (!isa<TruncInst>(instruction)) broken = either(broken, wraps(instruction, extension));
                else
                    broken = either(broken, anyLane(builder.CreateICmpNE(
                                                first, builder.CreateCast(extension, &instruction, first->getType()))));
            }
            return broken;
        }
        if (isa<PossiblyDisjointInst>(instruction)) return builder.CreateIsNotNull(builder.CreateAnd(first, last));
        if (isa<PossiblyNonNegInst>(instruction)) return builder.CreateIsNeg(first);
        if (isa<ICmpInst>(instruction))
            return first->getType()->isIntOrIntVectorTy() ? builder.CreateIsNeg(builder.CreateXor(first, last))
                                                          : broken;
        auto undo = instruction.isShift() ? Instruction::Shl : Instruction::Mul; // what is left is `exact`
        return builder.CreateICmpNE(first, builder.CreateBinOp(undo, &instruction, last));
    }

    // minnum and maxnum may give either zero, and treat a signalling NaN in two ways.
    Value *isOpenExtreme(Value *first, Value *second) {
        Value *zero = Constant::getNullValue(first->getType());
        Value *zeros = builder.CreateAnd(builder.CreateFCmpOEQ(first, zero), builder.CreateFCmpOEQ(second, zero));
        return builder.CreateOr({zeros, maySignal(first), maySignal(second)});
    }

    // llc crashes on llvm.is.fpclass of a bfloat.
    Value *maySignal(Value *value) {
        if (value->getType()->getScalarType()->isBFloatTy()) return builder.CreateFCmpUNO(value, value);
        return builder.createIsFPClass(value, fcSNan);
    }

    Value *makesPoison(Instruction &instruction) {
        auto operand = [&](unsigned index) { return instruction.getOperand(index); };
        if (instruction.isShift()) return isAtLeast(operand(1), instruction.getType()->getScalarSizeInBits());
        if (isa<FPToSIInst, FPToUIInst>(instruction)) return doesNotFit(instruction, isa<FPToSIInst>(instruction));
        if (isa<ExtractElementInst, InsertElementInst>(instruction))
            return isAtLeast(operand(instruction.getNumOperands() - 1),
                             cast<FixedVectorType>(operand(0)->getType())->getNumElements());
        switch (intrinsicOf(instruction)) {
        case Intrinsic::experimental_constrained_fptosi: return doesNotFit(instruction, true);
        case Intrinsic::experimental_constrained_fptoui: return doesNotFit(instruction, false);
        case Intrinsic::ctlz:
        case Intrinsic::cttz: return builder.CreateAnd(anyLane(builder.CreateIsNull(operand(0))), operand(1));
        case Intrinsic::abs: return builder.CreateAnd(anyLane(isLeast(operand(0))), operand(1));
        case Intrinsic::sshl_sat:
        case Intrinsic::ushl_sat: return isAtLeast(operand(1), instruction.getType()->getScalarSizeInBits());
        case Intrinsic::minnum:
        case Intrinsic::maxnum: return isOpenExtreme(operand(0), operand(1));
        default: return builder.getFalse();
        }
    }

    // Poison is harmless until it is used: a select often discards it.
    Value *inheritsPoison(Instruction &instruction) {
        Value *inherited = builder.getFalse();
        if (auto *select = dyn_cast<SelectInst>(&instruction); select && !select->getType()->isVectorTy()) {
            Value *yes = isPoison(select->getTrueValue()), *no = isPoison(select->getFalseValue());
            return either(isPoison(select->getCondition()),
                          yes == no ? yes : builder.CreateSelect(select->getCondition(), yes, no));
        }
        bool passesOn = isSafeToSpeculativelyExecute(&instruction) && !isa<LoadInst, FreezeInst>(instruction);
        for (Value *operand : instruction.operands()) {
            if (passesOn) inherited = either(inherited, isPoison(operand));
            else forbidPoison(operand);
        }
        return inherited;
    }

    void screenBounds(Value *pointer, Value *size, Value *object, Value *objectSize) {
        Value *offset = bytesFrom(builder, object, pointer);
        Value *outside = builder.CreateOr(builder.CreateICmpUGT(size, objectSize),
                                          builder.CreateICmpUGT(offset, builder.CreateSub(objectSize, size)));
        forbid(outside, "accesses memory out of bounds");
    }

    void screenAccess(Value *pointer, Value *size, MaybeAlign alignment, bool writes) {
        size = builder.CreateZExtOrTrunc(size, builder.getInt32Ty());
        Value *address = builder.CreatePtrToInt(pointer, builder.getInt32Ty());
        callDriver(builder, "access", {address, size, builder.getInt32(alignment.valueOrOne().value())});
        Value *object = objectOf(pointer);
        if (auto *global = dyn_cast_or_null<GlobalVariable>(object)) {
            forbid(builder.getInt1(writes && global->isConstant()), "writes to a constant");
            screenBounds(pointer, size, global, builder.getInt32(sizeOfGlobal(*global)));
        } else if (auto *alloca = dyn_cast_or_null<AllocaInst>(object); alloca && alloca->isStaticAlloca()) {
            screenBounds(pointer, size, alloca, sizeOfAlloca(builder, *alloca));
        } else if (auto *argument = dyn_cast_or_null<Argument>(object); argument && argument->hasByValAttr()) {
            screenBounds(pointer, size, argument, builder.getInt32(argument->getPassPointeeByValueCopySize(layout)));
        }
    }

    void screenAccess(Value *pointer, Type *type, Align alignment, bool writes) {
        screenAccess(pointer, builder.getInt32(layout.getTypeStoreSize(type)), alignment, writes);
    }

    // A load of a type like i1 is defined only on what a store of that type left.
    void screenSpareBits(LoadInst &load) {
        uint64_t bits = layout.getTypeSizeInBits(load.getType());
        if (bits % 8 == 0) return;
        Value *last = builder.CreateConstGEP1_32(builder.getInt8Ty(), load.getPointerOperand(), bits / 8);
        forbid(isAtLeast(builder.CreateLoad(builder.getInt8Ty(), last), 1 << bits % 8),
               "loads spare bits that are set");
    }

    void screenMemory(Instruction &instruction) {
        if (auto *load = dyn_cast<LoadInst>(&instruction)) {
            screenAccess(load->getPointerOperand(), load->getType(), load->getAlign(), false);
            screenSpareBits(*load);
        } else if (auto *store = dyn_cast<StoreInst>(&instruction)) {
            screenAccess(store->getPointerOperand(), store->getValueOperand()->getType(), store->getAlign(), true);
        } else if (auto *update = dyn_cast<AtomicRMWInst>(&instruction)) {
            screenAccess(update->getPointerOperand(), update->getType(), update->getAlign(), true);
        } else if (auto *swap = dyn_cast<AtomicCmpXchgInst>(&instruction)) {
            screenAccess(swap->getPointerOperand(), swap->getNewValOperand()->getType(), swap->getAlign(), true);
        } else if (auto *block = dyn_cast<MemIntrinsic>(&instruction)) {
            screenBlock(*block);
        } else if (auto *call = dyn_cast<CallBase>(&instruction)) {
            screenPointerArguments(*call);
            screenLaneAlignment(*call);
        } else if (auto *alloca = dyn_cast<AllocaInst>(&instruction); alloca && !alloca->isStaticAlloca()) {
            forbid(either(isAtLeast(alloca->getArraySize(), MAX_ALLOCA_BYTES),
                          isAtLeast(sizeOfAlloca(builder, *alloca), MAX_ALLOCA_BYTES)),
                   "overflows the stack");
        }
    }

    void screenBlock(MemIntrinsic &block) {
        screenAccess(block.getRawDest(), block.getLength(), block.getDestAlign(), true);
        auto *transfer = dyn_cast<MemTransferInst>(&block);
        if (!transfer) return;
        screenAccess(transfer->getRawSource(), block.getLength(), transfer->getSourceAlign(), false);
        if (isa<MemMoveInst>(block)) return;
        Value *gap = bytesFrom(builder, transfer->getRawSource(), block.getRawDest());
        Value *distance = builder.CreateBinaryIntrinsic(Intrinsic::abs, gap, builder.getFalse());
        Value *length = builder.CreateZExtOrTrunc(block.getLength(), distance->getType());
        forbid(builder.CreateAnd(builder.CreateIsNotNull(gap), builder.CreateICmpULT(distance, length)),
               "copies between overlapping blocks");
    }

    // How far an intrinsic or inline assembly reaches is not known, but where it starts is.
    void screenPointerArguments(CallBase &call) {
        bool isOpaque = call.isInlineAsm() || (isa<IntrinsicInst>(call) && call.mayReadOrWriteMemory() &&
                                               call.getIntrinsicID() != Intrinsic::stackrestore);
        for (unsigned index = 0; index < call.arg_size(); index++) {
            Value *argument = call.getArgOperand(index);
            if (call.isByValArgument(index))
                screenAccess(argument, call.getParamByValType(index), call.getParamAlign(index).valueOrOne(), false);
            else if (isOpaque && argument->getType()->isPointerTy())
                screenAccess(argument, builder.getInt32(1), call.getParamAlign(index), false);
        }
    }

    // The meter cannot tell where llc accesses each lane apart, as scalar code may be misaligned.
    void screenLaneAlignment(CallBase &call) {
        bool scatters = call.getIntrinsicID() == Intrinsic::masked_scatter;
        if (!scatters && call.getIntrinsicID() != Intrinsic::masked_gather) return;
        Value *pointers = call.getArgOperand(scatters), *mask = call.getArgOperand(scatters + 1);
        Type *lane = (scatters ? call.getArgOperand(0) : &call)->getType()->getScalarType();
        Align alignment = std::min(call.getParamAlign(scatters).valueOrOne(), layout.getABITypeAlign(lane));
        if (alignment == 1) return;
        Value *addresses = builder.CreatePtrToInt(pointers, layout.getIntPtrType(pointers->getType()));
        Value *active = builder.CreateAnd(addresses, builder.CreateSExt(mask, addresses->getType()));
        forbid(builder.CreateIsNotNull(builder.CreateAnd(active, alignment.value() - 1)), "makes a misaligned access");
    }

    // Arithmetic may give any NaN, so its bits must not escape.
    void screenNaN(Instruction &instruction) {
        bool showsBits = isa<StoreInst, BitCastInst>(instruction) ||
                         is_contained({Intrinsic::masked_store, Intrinsic::masked_scatter}, intrinsicOf(instruction));
        if (!showsBits && intrinsicOf(instruction) != Intrinsic::copysign) return;
        Value *value = instruction.getOperand(showsBits ? 0 : 1);
        // A 16-bit argument may have been passed as a float.
        bool isExact = isa<LoadInst, Constant, BitCastInst>(value) ||
                       (isa<Argument>(value) && value->getType()->getScalarSizeInBits() > 16);
        if (value->getType()->isFPOrFPVectorTy() && !isExact)
            forbid(builder.CreateFCmpUNO(value, value), "shows the bits of a NaN");
    }

    // MVE flushes denormal floats and scalar code does not, and a back end may use either. No product of two
    // floats from 2^-61 up is denormal.
    void screenFlushing(Instruction &instruction) {
        auto *call = dyn_cast<IntrinsicInst>(&instruction);
        bool isGeneric = call && call->doesNotAccessMemory() && !call->getCalledFunction()->isTargetIntrinsic();
        if (isHexagon(instruction) || !(isGeneric || isa<BinaryOperator, FCmpInst>(instruction))) return;
        for (Value *operand : instruction.operands()) {
            auto *type = dyn_cast<FixedVectorType>(operand->getType());
            if (!type || !type->getElementType()->isFloatTy()) continue;
            Type *words = VectorType::getInteger(type);
            Value *size = builder.CreateAnd(builder.CreateBitCast(operand, words), 0x7fffffff);
            Value *belowSize = builder.CreateSub(size, ConstantInt::get(words, 1));
            forbid(builder.CreateICmpULT(belowSize, ConstantInt::get(words, 0x21000000)), "may flush a denormal");
        }
    }

    // llc's MVE turns "splat > x" into "x < splat", which also holds for a NaN.
    void avoidComparisonWithSplat(Instruction &instruction) {
        if (isHexagon(instruction) || !isa<FCmpInst>(instruction) || !instruction.getType()->isVectorTy()) return;
        if (none_of(instruction.operand_values(), IsaPred<Constant, ShuffleVectorInst>)) return;
        for (Value *operand : instruction.operands())
            forbid(builder.CreateFCmpUNO(operand, operand), "llc compares NaNs with splats wrongly");
    }

    // llc's MVE turns "splat >= <0, 1, 2, ...>" into a vctp, which stands for ">". The maximum hides the steps.
    void avoidComparisonWithSteps(Instruction &instruction) {
        auto *compare = dyn_cast<ICmpInst>(&instruction);
        if (!compare || isHexagon(instruction) || compare->getPredicate() != ICmpInst::ICMP_UGE) return;
        Value *first = compare->getOperand(0), *second = compare->getOperand(1);
        if (!isa<ConstantDataVector>(second)) return;
        compare->setOperand(1, builder.CreateBinaryIntrinsic(Intrinsic::umax, first, second));
    }

    static bool isHexagon(Instruction &instruction) {
        return instruction.getModule()->getTargetTriple().getArch() == Triple::hexagon;
    }

    void screenUndefined(Instruction &instruction) {
        if (instruction.isIntDivRem()) {
            Value *divisor = instruction.getOperand(1);
            forbid(builder.CreateIsNull(divisor), "divides by zero");
            if (instruction.getOpcode() == Instruction::SDiv || instruction.getOpcode() == Instruction::SRem)
                forbid(builder.CreateAnd(isLeast(instruction.getOperand(0)),
                                         builder.CreateIsNull(builder.CreateNot(divisor))),
                       "overflows in a division");
        }
        if (isa<UnreachableInst>(instruction)) forbid(builder.getTrue(), "reaches unreachable");
        switch (intrinsicOf(instruction)) {
        case Intrinsic::assume: return forbid(builder.CreateNot(instruction.getOperand(0)), "breaks an assumption");
        case Intrinsic::trap:
        case Intrinsic::debugtrap:
        case Intrinsic::ubsantrap: return forbid(builder.getTrue(), "traps");
        case Intrinsic::returnaddress:
        case Intrinsic::frameaddress:
        case Intrinsic::eh_return_i32:
        case Intrinsic::readcyclecounter:
        case Intrinsic::readsteadycounter: return forbid(builder.getTrue(), "depends on its frame or the clock");
        default: return;
        }
    }

    // llc has faults that -O0 and -O2 share. Here they are avoided, so that the two builds disagree.
    void avoidFaults(Instruction &instruction) {
        builder.SetInsertPoint(&instruction);
        avoidComparisonWithSplat(instruction);
        avoidComparisonWithSteps(instruction);
        Type *type = isa<LoadInst, StoreInst>(instruction) ? getLoadStoreType(&instruction) : instruction.getType();
        if (isHexagon(instruction) && isa<LoadInst, StoreInst>(instruction) && type->isVectorTy() &&
            type->isIntOrIntVectorTy(1))
            forbid(builder.getInt1(layout.getTypeSizeInBits(type) < 8), "llc lays out short vectors of i1 wrongly");
        bool isFunnel = is_contained({Intrinsic::fshl, Intrinsic::fshr}, intrinsicOf(instruction));
        if (isFunnel) // llc's Hexagon omits the modulo
            instruction.setOperand(
                2, builder.CreateURem(instruction.getOperand(2), ConstantInt::get(type, type->getScalarSizeInBits())));
        // No selection pattern reaches across blocks.
        if ((isFunnel || isa<BinaryOperator, SelectInst, CmpInst, CastInst>(instruction)) && !type->isVectorTy() &&
            !isBeforeAlloca(instruction))
            instruction.getParent()->splitBasicBlock(&instruction);
    }

    static bool isBeforeAlloca(Instruction &instruction) {
        BasicBlock &block = *instruction.getParent();
        return block.isEntryBlock() && std::any_of(instruction.getIterator(), block.end(), IsaPred<AllocaInst>);
    }

    void screen(Instruction &instruction) {
        if (isa<PHINode>(instruction) || instruction.isEHPad()) return;
        builder.SetInsertPoint(&instruction);
        Value *poison = inheritsPoison(instruction);
        screenUndefined(instruction);
        screenMemory(instruction);
        screenNaN(instruction);
        screenFlushing(instruction);
        if (instruction.isTerminator()) {
            for (BasicBlock *next : successors(&instruction))
                for (PHINode &phi : next->phis()) forbidPoison(phi.getIncomingValueForBlock(instruction.getParent()));
            return;
        }
        poison = either(poison, anyLane(makesPoison(instruction)));
        builder.SetInsertPoint(instruction.getNextNode());
        poisoned[&instruction] = either(poison, anyLane(breaksFlags(instruction)));
        instruction.dropPoisonGeneratingFlags();
    }
};
