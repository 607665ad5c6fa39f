#include "import/llvm_bridge.h"

#include "import/constraint_syntax.h"
#include "import/limits.h"

#include <llvm-c/ErrorHandling.h>
#include <llvm/AsmParser/LLParser.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/InlineAsm.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Module.h>
#include <llvm/IR/Operator.h>
#include <llvm/IR/Verifier.h>
#include <llvm/Support/ConvertUTF.h>
#include <llvm/Support/SourceMgr.h>

using namespace llvm;

namespace {

// The parser's own upgrade of debug information aborts on an invalid module, so it is left out.
std::unique_ptr<Module> parseText(MemoryBufferRef input, LLVMContext &context, DataLayoutCallbackTy layout,
                                  raw_ostream &errors) {
    auto module = std::make_unique<Module>(input.getBufferIdentifier(), context);
    SourceMgr sources;
    sources.AddNewSourceBuffer(MemoryBuffer::getMemBuffer(input), SMLoc());
    SMDiagnostic diagnostic;
    if (!LLParser(input.getBuffer(), sources, diagnostic, module.get(), nullptr, context).Run(false, layout))
        return module;
    diagnostic.print(nullptr, errors, false);
    return nullptr;
}

// What is wrong with the constraints of an instruction that is inline assembly, or "".
std::string constraintFault(const Instruction &instruction) {
    const auto *call = dyn_cast<CallBase>(&instruction);
    if (!call || !call->isInlineAsm()) return "";
    std::string list(cast<InlineAsm>(call->getCalledOperand())->getConstraintString());
    if (!constraints_are_whole(list.c_str(), list.size())) return "a code is cut short";
    return toString(InlineAsm::verify(call->getFunctionType(), list));
}

// The parser of text checks these, but neither the reader of bitcode nor the verifier does.
bool hasSoundConstraints(const Module &module, StringRef name, raw_ostream &errors) {
    for (const Function &function : module)
        for (const Instruction &instruction : instructions(function))
            if (std::string fault = constraintFault(instruction); !fault.empty()) {
                errors << name << ": error: in function '" << function.getName().take_front(400)
                       << "': malformed constraints in inline assembly: " << fault;
                return false;
            }
    return true;
}

std::unique_ptr<Module> parseBitcode(MemoryBufferRef input, LLVMContext &context,
                                     const DataLayoutCallbackFuncTy &layout, raw_ostream &errors) {
    auto module = parseBitcodeFile(input, context, ParserCallbacks(layout));
    if (module)
        return hasSoundConstraints(**module, input.getBufferIdentifier(), errors) ? std::move(*module) : nullptr;
    errors << input.getBufferIdentifier() << ": error: invalid bitcode: " << toString(module.takeError());
    return nullptr;
}

bool verify(Module &module, StringRef name, raw_ostream &errors) {
    if (char *refusal = llvm_check_limits(wrap(&module))) {
        errors << name << ": error: " << refusal;
        LLVMDisposeMessage(refusal);
        return false;
    }
    std::string report;
    raw_string_ostream stream(report);
    bool brokenDebugInfo = false;
    if (verifyModule(module, &stream, &brokenDebugInfo)) {
        errors << name << ": error: invalid IR: " << report;
        return false;
    }
    if (brokenDebugInfo) StripDebugInfo(module);
    return true;
}

} // namespace

LLVMModuleRef llvm_read_module(LLVMContextRef context, const char *name, const char *bytes, size_t size,
                               LayoutChooser choose_layout, void *chooser_context, char **error) {
    auto layout = [=](StringRef triple, StringRef) -> std::optional<std::string> {
        const char *chosen = choose_layout(chooser_context, triple.str().c_str());
        return chosen ? std::optional<std::string>(chosen) : std::nullopt;
    };
    std::string message;
    raw_string_ostream errors(message);
    MemoryBufferRef input(StringRef(bytes, size), name);
    const auto *start = reinterpret_cast<const unsigned char *>(bytes);
    auto module = size >= 4 && isBitcode(start, start + size) ? parseBitcode(input, *unwrap(context), layout, errors)
                                                              : parseText(input, *unwrap(context), layout, errors);
    if (module && verify(*module, name, errors)) return wrap(module.release());
    *error = LLVMCreateMessage(StringRef(message).rtrim().str().c_str());
    return nullptr;
}

bool llvm_utf16_to_utf8(const char *bytes, size_t *size, char *out) {
    std::string text;
    bool isValid = convertUTF16ToUTF8String(ArrayRef(bytes, *size), text);
    *size = text.copy(out, text.size());
    return isValid;
}

void llvm_handle_fatal_errors(void (*handler)(const char *reason)) {
    LLVMInstallFatalErrorHandler(handler);
    install_bad_alloc_error_handler(
        [](void *given, const char *, bool) { reinterpret_cast<LLVMFatalErrorHandler>(given)("out of memory"); },
        reinterpret_cast<void *>(handler));
}

void llvm_report_failed_new(void) { install_out_of_memory_new_handler(); }

uint64_t llvm_size_in_bits(LLVMModuleRef module, LLVMTypeRef type) {
    return unwrap(module)->getDataLayout().getTypeSizeInBits(unwrap(type)).getKnownMinValue();
}

uint64_t llvm_allocation_size(LLVMModuleRef module, LLVMTypeRef type) {
    return unwrap(module)->getDataLayout().getTypeAllocSize(unwrap(type)).getKnownMinValue();
}

uint64_t llvm_field_offset(LLVMModuleRef module, LLVMTypeRef structure, unsigned field) {
    return unwrap(module)
        ->getDataLayout()
        .getStructLayout(unwrap<StructType>(structure))
        ->getElementOffset(field)
        .getKnownMinValue();
}

uint64_t llvm_type_alignment(LLVMModuleRef module, LLVMTypeRef type) {
    return unwrap(module)->getDataLayout().getABITypeAlign(unwrap(type)).value();
}

uint64_t llvm_variable_alignment(LLVMValueRef variable) {
    const auto *global = unwrap<GlobalVariable>(variable);
    return global->getDataLayout().getPreferredAlign(global).value();
}

uint64_t llvm_constant_word(LLVMValueRef constant, unsigned index) {
    return unwrap<ConstantInt>(constant)
        ->getValue()
        .sextOrTrunc(64 * (index + 1))
        .extractBitsAsZExtValue(64, 64 * index);
}

bool llvm_is_label(LLVMBasicBlockRef block) { return unwrap(block)->hasAddressTaken(); }

LLVMBool llvm_is_local(LLVMValueRef global) { return unwrap<GlobalValue>(global)->isDSOLocal(); }
LLVMBool llvm_is_executable(LLVMModuleRef module) { return unwrap(module)->getPIELevel() != PIELevel::Default; }
LLVMThreadLocalMode llvm_thread_mode(LLVMValueRef global) {
    return static_cast<LLVMThreadLocalMode>(unwrap<GlobalValue>(global)->getThreadLocalMode());
}

LLVMValueRef llvm_strip_wrapper(LLVMValueRef value) {
    return isa<DSOLocalEquivalent, NoCFIValue>(unwrap(value)) ? LLVMGetOperand(value, 0) : value;
}

const char *llvm_source_name(LLVMValueRef value, size_t *length) {
    SmallVector<DbgVariableRecord *> records;
    if (!isa<Constant>(unwrap(value))) findDbgUsers(unwrap(value), records);
    StringRef name = unwrap(value)->getName();
    for (const DbgVariableRecord *record : reverse(records))
        if (!record->getDebugLoc().getInlinedAt() &&
            (record->getVariable()->isParameter() || !isa<Argument>(unwrap(value))))
            name = record->getVariable()->getName();
    *length = name.size();
    return name.data();
}

const char *llvm_comdat_name(LLVMValueRef global, size_t *length) {
    const auto *object = dyn_cast<GlobalObject>(unwrap(global));
    if (!object || !object->hasComdat()) return nullptr;
    *length = object->getComdat()->getName().size();
    return object->getComdat()->getName().data();
}

LLVMAttributeRef llvm_attribute(LLVMValueRef holder, LLVMAttributeIndex index, unsigned kind) {
    auto among = [=](AttributeList list) { return list.getAttributeAtIndex(index, Attribute::AttrKind(kind)); };
    const auto *call = dyn_cast<CallBase>(unwrap(holder));
    Attribute own = call ? among(call->getAttributes()) : Attribute();
    const Function *function = call ? call->getCalledFunction() : unwrap<Function>(holder);
    return wrap(own.isValid() || !function ? own : among(function->getAttributes()));
}

const char *llvm_variable_attribute(LLVMValueRef variable, const char *key) {
    const auto *global = unwrap<GlobalVariable>(variable);
    return global->hasAttribute(key) ? global->getAttribute(key).getValueAsString().data() : nullptr;
}

const char *llvm_opcode_name(LLVMValueRef value) {
    return Instruction::getOpcodeName(Operator::getOpcode(unwrap(value)));
}

bool llvm_is_excluded(LLVMValueRef object) {
    return unwrap<GlobalObject>(object)->hasMetadata(LLVMContext::MD_exclude);
}
