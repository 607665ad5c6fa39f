// Generates the harness of a module: a caller for each function, a stub for each external one, and the
// external globals. Also gives everything whose address can be seen the same place in every build.
#pragma once

#include "exchange.h"

#include <llvm/Support/FormatVariadic.h>
#include <map>

class HarnessMaker {
  public:
    explicit HarnessMaker(Module &subject)
        : subject(subject), context(subject.getContext()), harness(std::make_unique<Module>("harness", context)) {
        harness->setTargetTriple(subject.getTargetTriple());
        harness->setDataLayout(subject.getDataLayout());
    }

    // Returns the bytes that the globals take.
    uint64_t placeGlobals() {
        Exchange always(define("differential_fill_globals", FunctionType::get(voidType(), {wordType()}, false)));
        Exchange sometimes(define("fill_initialised", FunctionType::get(voidType(), false)));
        uint64_t total = 0;
        for (auto [index, global] : enumerate(subject.globals())) {
            GlobalVariable *twin = placeGlobal(global, formatv(".fixed.data.{0:d6}", index).str());
            total += sizeOfGlobal(global);
            if (global.isDeclaration()) always.fillBytes(twin, sizeOfGlobal(global));
            if (global.getValueType()->isSized() && (global.isDeclaration() || !global.isConstant()))
                (global.isDeclaration() ? always : sometimes).fillMemory(twin, global.getValueType());
        }
        sometimes.builder.CreateRetVoid();
        callIf(always.builder, *harness->getFunction("fill_initialised"));
        return total;
    }

    void stubCalls() {
        std::vector<Function *> functions;
        for (Function &function : subject)
            if (!function.isIntrinsic() && !isDriverSymbol(function)) functions.push_back(&function);
        for (Function *function : functions)
            for (Instruction *instruction : instructionsOf(*function))
                if (auto *call = dyn_cast<CallBase>(instruction)) stubCall(*call);
        for (Function *function : functions) fixAddress(*function);
    }

    static bool canCall(Function &function) {
        return all_of(function.getFunctionType()->subtypes(), Exchange::canHandle);
    }

    void addCaller(Function &function) {
        Function &caller = define("call." + function.getName(), FunctionType::get(voidType(), false), &function);
        Exchange exchange(caller);
        if (any_of(instructions(function), [](Instruction &each) { return each.mayReadOrWriteMemory(); }))
            callDriver(exchange.builder, "use_memory");
        SmallVector<Value *> arguments;
        for (Argument &argument : function.args()) arguments.push_back(drawArgument(exchange, argument));
        for (int word = 0; function.isVarArg() && word < 96; word++)
            arguments.push_back(arguments.size() < 16 ? exchange.draw(wordType())
                                                      : exchange.builder.getInt32(0x01030507 * word));
        CallInst *call = exchange.builder.CreateCall(
            harness->getOrInsertFunction(function.getName(), function.getFunctionType()), arguments);
        call->setCallingConv(function.getCallingConv());
        call->setAttributes(conventionOf({function.getAttributes()}, function.arg_size()));
        cast<Function>(call->getCalledOperand())->setCallingConv(function.getCallingConv());
        exchange.observe(call, call->getRetAttributes());
        exchange.builder.CreateRetVoid();
        callers.push_back(&caller);
    }

    std::unique_ptr<Module> finish() {
        auto *table = ConstantArray::get(ArrayType::get(PointerType::get(context, 0), callers.size()), callers);
        addConstant("differential_callers", table);
        addConstant("differential_caller_count", ConstantInt::get(wordType(), callers.size()));
        return std::move(harness);
    }

  private:
    // How a call passes its values.
    struct Signature {
        FunctionType *type;
        std::vector<Type *> arguments; // with the variable ones
        AttributeList attributes;
        CallingConv::ID convention;
        bool returns;
    };

    Module &subject;
    LLVMContext &context;
    std::unique_ptr<Module> harness;
    std::vector<Constant *> callers;
    std::map<std::tuple<Value *, Type *, std::vector<Type *>, void *, unsigned, bool>, Function *> stubs;

    Type *voidType() { return Type::getVoidTy(context); }
    Type *wordType() { return Type::getInt32Ty(context); }
    bool isHexagon() { return subject.getTargetTriple().getArch() == Triple::hexagon; }

    void addConstant(StringRef name, Constant *value) {
        new GlobalVariable(*harness, value->getType(), true, GlobalValue::ExternalLinkage, value, name);
    }

    // A function's features decide how vectors and floats are passed, so `model` lends its own.
    Function &define(const Twine &name, FunctionType *type, Function *model = nullptr) {
        Function *function = Function::Create(type, GlobalValue::ExternalLinkage, name, *harness);
        function->addFnAttr(Attribute::NoUnwind);
        for (StringRef key : {"target-cpu", "target-features", "use-soft-float"})
            if (model && model->hasFnAttribute(key)) function->addFnAttr(model->getFnAttribute(key));
        return *function;
    }

    // Ends a function with a call of `callee` if its argument is not 0.
    void callIf(Builder &builder, Function &callee) {
        Function *function = builder.GetInsertBlock()->getParent();
        BasicBlock *yes = BasicBlock::Create(context, "", function), *end = BasicBlock::Create(context, "", function);
        builder.CreateCondBr(builder.CreateIsNotNull(function->getArg(0)), yes, end);
        builder.SetInsertPoint(yes);
        builder.CreateCall(&callee);
        builder.CreateBr(end);
        ReturnInst::Create(context, end);
    }

    // Definitions stay in the module, so that the back end's data is tested too. Returns the harness's name for it.
    GlobalVariable *placeGlobal(GlobalVariable &global, StringRef section) {
        Type *bytes = ArrayType::get(Type::getInt8Ty(context), sizeOfGlobal(global));
        auto *twin =
            new GlobalVariable(*harness, bytes, false, GlobalValue::ExternalLinkage, nullptr, global.getName());
        if (global.isDeclaration()) {
            twin->setInitializer(Constant::getNullValue(bytes));
            twin->setAlignment(std::max(global.getAlign().valueOrOne(), Align(128)));
            twin->setSection(section);
            global.setSection("");
        } else {
            global.setAlignment(global.getAlign().value_or(subject.getDataLayout().getPreferredAlign(&global)));
            global.setSection(section);
        }
        return twin;
    }

    Value *drawArgument(Exchange &exchange, Argument &argument) {
        if (!argument.getType()->isPointerTy()) return exchange.draw(argument.getType());
        uint64_t alignment = argument.getParamAlign().valueOrOne().value();
        if (argument.hasByValAttr() || argument.hasStructRetAttr()) alignment = std::max<uint64_t>(alignment, 128);
        bool isUnshared = argument.hasNoAliasAttr() || argument.hasStructRetAttr();
        return exchange.drawLanes(argument.getType(), isUnshared ? KIND_UNSHARED : KIND_BUFFER, alignment);
    }

    // Those attributes of any of the lists that bear on how values are passed.
    AttributeList conventionOf(ArrayRef<AttributeList> lists, unsigned argumentCount) {
        AttributeList result;
        for (AttributeList list : lists)
            for (unsigned index = AttributeList::ReturnIndex; index <= argumentCount; index++)
                for (Attribute attribute : list.getAttributes(index))
                    if (isConventional(attribute, list.hasAttributeAtIndex(index, Attribute::ByVal)))
                        result = result.addAttributeAtIndex(context, index, attribute);
        return result;
    }

    static bool isConventional(Attribute attribute, bool isByValue) {
        if (attribute.isStringAttribute()) return false;
        if (attribute.hasAttribute(Attribute::Alignment)) return isByValue;
        return is_contained({Attribute::SExt, Attribute::ZExt, Attribute::InReg, Attribute::ByVal, Attribute::StructRet,
                             Attribute::StackAlignment, Attribute::Nest, Attribute::SwiftSelf},
                            attribute.getKindAsEnum());
    }

    Signature signatureOf(CallBase &call) {
        Function *callee = call.getCalledFunction();
        AttributeList attributes =
            conventionOf({callee ? callee->getAttributes() : AttributeList(), call.getAttributes()}, call.arg_size());
        Signature signature = {call.getFunctionType(), {}, attributes, call.getCallingConv(), !call.doesNotReturn()};
        for (Value *argument : call.args()) signature.arguments.push_back(argument->getType());
        return signature;
    }

    // Hexagon's variable arguments lie on the stack. Only the types that C passes there are read.
    void observeVariableArguments(Exchange &exchange, const Signature &signature) {
        Builder &builder = exchange.builder;
        Value *list = builder.CreateAlloca(builder.getPtrTy());
        builder.CreateIntrinsic(Intrinsic::vastart, {list->getType()}, {list});
        Value *next = builder.CreateLoad(builder.getPtrTy(), list);
        for (unsigned index = signature.type->getNumParams(); index < signature.arguments.size(); index++) {
            Type *copied = signature.attributes.getParamByValType(index);
            Type *type = copied ? copied : signature.arguments[index];
            uint64_t size = exchange.sizeOf(type);
            bool isPlain =
                type->isIntOrPtrTy() ? size <= 8 : type->getScalarSizeInBits() >= 8 && (size == 4 || size == 8);
            if (!copied && !isPlain) return;
            int alignment = copied ? signature.attributes.getParamAlignment(index).valueOrOne().value() : size;
            if (alignment > 8) return;
            if (alignment == 8)
                next = builder.CreateIntrinsic(
                    Intrinsic::ptrmask, {next->getType(), wordType()},
                    {builder.CreateConstGEP1_32(builder.getInt8Ty(), next, 7), builder.getInt32(-8)});
            if (copied) exchange.observeMemory(next, type);
            else exchange.observe(builder.CreateLoad(type, next));
            next = builder.CreateConstGEP1_32(builder.getInt8Ty(), next, alignTo(size, 4));
        }
    }

    void writeStub(Function &stub, const Signature &signature) {
        Exchange exchange(stub);
        callDriver(exchange.builder, "called", {exchange.builder.getInt32(stubs.size())});
        for (Argument &argument : stub.args()) {
            if (argument.hasByValAttr()) exchange.observeMemory(&argument, argument.getParamByValType());
            else if (argument.hasStructRetAttr()) exchange.fillMemory(&argument, argument.getParamStructRetType());
            else if (Exchange::canHandle(argument.getType())) exchange.observe(&argument, argument.getAttributes());
        }
        if (stub.arg_size() < signature.arguments.size()) observeVariableArguments(exchange, signature);
        if (!signature.returns) callDriver(exchange.builder, "stop");
        Type *type = stub.getReturnType();
        Value *result = type->isVoidTy()            ? nullptr
                        : Exchange::canHandle(type) ? exchange.draw(type)
                                                    : Constant::getNullValue(type);
        callDriver(exchange.builder, "clobber");
        result ? exchange.builder.CreateRet(result) : exchange.builder.CreateRetVoid();
    }

    AttributeList namedOnly(AttributeList attributes, FunctionType *type) {
        return conventionOf({attributes}, type->getNumParams());
    }

    // The module's declaration of the stub that stands for `callee` when it is called in this way.
    Function *stubFor(Value *callee, const Signature &signature, Function *caller) {
        auto &[type, arguments, attributes, convention, returns] = signature;
        Function *&declared = stubs[{callee, type, arguments, attributes.getRawPointer(), convention, returns}];
        if (declared) return declared;
        std::string name = formatv("stub{0}.{1}", stubs.size(), callee ? callee->getName() : "indirect");
        declared = Function::Create(type, GlobalValue::ExternalLinkage, name, subject);
        declared->setAttributes(namedOnly(attributes, type));
        declared->setCallingConv(convention);
        // AAPCS passes a variadic function's named and variable arguments alike.
        FunctionType *own = isHexagon() ? type : FunctionType::get(type->getReturnType(), arguments, type->isVarArg());
        Function &stub = define(name, own, caller);
        stub.setAttributes(namedOnly(attributes, own)
                               .addFnAttributes(context, AttrBuilder(context, stub.getAttributes().getFnAttrs())));
        stub.setCallingConv(convention);
        stub.setSection(".fixed.text");
        writeStub(stub, signature);
        return declared;
    }

    // A stub sees no more of a stack address than that it is one, so the caller shows what lies there.
    void showLocals(CallBase &call) {
        Builder builder(&call);
        for (Use &argument : call.args()) {
            auto *local =
                argument->getType()->isPointerTy() ? dyn_cast_or_null<AllocaInst>(objectOf(argument)) : nullptr;
            if (local && local->isStaticAlloca() && !call.isByValArgument(argument.getOperandNo()))
                callDriver(builder, "observe",
                           {local, builder.getInt32(KIND_MEMORY), builder.getInt32(0), sizeOfAlloca(builder, *local),
                            builder.getInt32(1)});
        }
    }

    void stubCall(CallBase &call) {
        Value *target = call.getCalledOperand();
        auto *callee = dyn_cast<Function>(target);
        if (call.isInlineAsm() || isDriverSymbol(*target) || (callee && callee->isIntrinsic())) return;
        if (callee && !callee->isDeclaration() && callee->getFunctionType() == call.getFunctionType()) {
            call.setCallingConv(callee->getCallingConv());
            return;
        }
        Value *stub = stubFor(callee, signatureOf(call), call.getFunction());
        showLocals(call);
        if (!isa<Constant>(target)) { // a random pointer leads to the stub; a function's address is kept
            Builder builder(&call);
            Value *text = subject.getOrInsertGlobal("differential_text", builder.getInt8Ty());
            Value *offset = bytesFrom(builder, text, target);
            stub =
                builder.CreateSelect(builder.CreateICmpULT(offset, builder.getInt32(FIXED_TEXT_BYTES)), target, stub);
        }
        call.setCalledOperand(stub);
    }

    Function *thunkFor(Function &function) {
        std::string name = ("address." + function.getName()).str();
        harness->appendModuleInlineAsm(formatv(".section .fixed.text,\"ax\",%progbits\n.p2align 2\n.globl {0}\n.type "
                                               "{0},%function\n{0}: {1} {2}\n.text",
                                               name, isHexagon() ? "jump" : "b.w", function.getName())
                                           .str());
        return Function::Create(function.getFunctionType(), GlobalValue::ExternalLinkage, name, subject);
    }

    // Code differs in size between builds, so a function's address becomes that of a stub or a jump to it.
    void fixAddress(Function &function) {
        auto takesAddress = [](Use &use) {
            auto *call = dyn_cast<CallBase>(use.getUser());
            return !call || !call->isCallee(&use);
        };
        if (none_of(function.uses(), takesAddress)) return;
        FunctionType *type = function.getFunctionType();
        Signature signature = {type, type->params(), conventionOf({function.getAttributes()}, function.arg_size()),
                               function.getCallingConv(), true};
        function.replaceUsesWithIf(
            function.isDeclaration() ? stubFor(&function, signature, nullptr) : thunkFor(function), takesAddress);
    }
};
