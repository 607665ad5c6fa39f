// Makes the three modules of a differential run from one, and lists its functions.
//
//   prepare INPUT TRIPLE LAYOUT pin|keep FOLDER [FUNCTION]...
//
// FOLDER gets subject.ll for the back ends, screen.ll, which is the same with checks, and harness.ll.
// The named functions become external. The output is the size of the globals, then a line for each
// function: "call" or "skip", its new name and its old one.
#include "harness.h"
#include "pin.h"
#include "screen.h"

#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/Verifier.h>
#include <llvm/IRReader/IRReader.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/SourceMgr.h>

namespace {

[[noreturn]] void fail(const Twine &message) {
    errs() << "error: " << message << "\n";
    exit(1);
}

void verify(Module &module, StringRef name) {
    std::string problems;
    raw_string_ostream stream(problems);
    if (verifyModule(module, &stream)) fail(name + " is invalid: " + problems);
}

std::unique_ptr<Module> read(StringRef path, StringRef triple, StringRef layout, LLVMContext &context) {
    SMDiagnostic problem;
    auto module =
        parseIRFile(path, problem, context, ParserCallbacks([&](StringRef, StringRef) { return layout.str(); }));
    if (!module) fail(problem.getMessage());
    module->setTargetTriple(Triple(triple));
    module->setModuleIdentifier("subject");
    StripDebugInfo(*module);
    verify(*module, "the input");
    return module;
}

void write(Module &module, StringRef folder, StringRef name) {
    verify(module, name);
    std::error_code error;
    raw_fd_ostream file((folder + "/" + name).str(), error);
    if (error) fail(name + ": " + error.message());
    module.print(file, nullptr);
}

// Leaves only plain functions and variables. There is one thread, and nothing runs constructors.
void simplifySymbols(Module &module) {
    for (GlobalAlias &alias : make_early_inc_range(module.aliases())) {
        alias.replaceAllUsesWith(alias.getAliasee());
        alias.eraseFromParent();
    }
    for (GlobalVariable &global : make_early_inc_range(module.globals())) {
        global.setThreadLocal(false);
        if (sizeOfGlobal(global) == 0) global.setInitializer(nullptr); // it may or may not take up a byte
        if (global.getName().starts_with("llvm.") && global.use_empty()) global.eraseFromParent();
    }
    for (Function &function : module)
        for (Instruction *instruction : instructionsOf(function)) {
            if (intrinsicOf(*instruction) != Intrinsic::threadlocal_address) continue;
            instruction->replaceAllUsesWith(instruction->getOperand(0));
            instruction->eraseFromParent();
        }
}

// The harness must reach every symbol, and none may be taken for the runtime's or the C library's.
void exportSymbol(GlobalObject &symbol, unsigned index) {
    std::string name = symbol.getName().take_front(40).str();
    for (char &letter : name) letter = isAlnum(letter) ? letter : '_';
    symbol.setName(formatv("s{0}_{1}", index, name).str());
    if (auto *function = dyn_cast<Function>(&symbol); function && function->hasLocalLinkage())
        function->setCallingConv(CallingConv::C); // a private convention is each back end's own affair
    symbol.setLinkage(GlobalValue::ExternalLinkage);
    symbol.setVisibility(GlobalValue::DefaultVisibility);
    symbol.setUnnamedAddr(GlobalValue::UnnamedAddr::None);
    symbol.setComdat(nullptr);
    symbol.setSection("");
}

} // namespace

int main(int argc, char **argv) {
    if (argc < 6) fail("usage: prepare INPUT TRIPLE LAYOUT pin|keep FOLDER [FUNCTION]...");
    LLVMContext context;
    std::unique_ptr<Module> subject = read(argv[1], argv[2], argv[3], context);
    simplifySymbols(*subject);
    pinChoices(*subject);
    if (StringRef(argv[4]) == "pin") UndefinedPinner(*subject).run();

    std::vector<std::pair<Function *, std::string>> functions;
    for (auto [index, symbol] : enumerate(subject->global_objects())) {
        auto *function = dyn_cast<Function>(&symbol);
        if (isDriverSymbol(symbol) || (function && function->isIntrinsic())) continue;
        if (function && !function->isDeclaration()) functions.emplace_back(function, symbol.getNameOrAsOperand());
        exportSymbol(symbol, index);
        if (function && is_contained(ArrayRef(argv + 6, argv + argc), symbol.getName())) function->deleteBody();
    }

    HarnessMaker maker(*subject);
    outs() << maker.placeGlobals() << "\n";
    maker.stubCalls();
    for (auto &[function, name] : functions) {
        bool isCalled = !function->isDeclaration() && HarnessMaker::canCall(*function);
        if (isCalled) maker.addCaller(*function);
        outs() << (isCalled ? "call " : "skip ") << function->getName() << " ";
        outs().write_escaped(name) << "\n";
    }
    write(*maker.finish(), argv[5], "harness.ll");
    write(*subject, argv[5], "subject.ll");
    Screener screener(*subject);
    for (auto &[function, name] : functions)
        if (!function->isDeclaration()) screener.run(*function);
    write(*subject, argv[5], "screen.ll");
}
