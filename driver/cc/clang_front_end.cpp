#include "driver/cc/clang_driver.h"

#include <clang/Basic/DiagnosticFrontend.h>
#include <clang/Basic/Stack.h>
#include <clang/CodeGen/CodeGenAction.h>
#include <clang/Frontend/CompilerInstance.h>
#include <clang/Lex/PreprocessorOptions.h>
#include <llvm/Bitcode/BitcodeWriter.h>
#include <llvm/IR/Module.h>
#include <llvm/Plugins/PassPlugin.h>
#include <llvm/Support/CommandLine.h>
#include <llvm/Support/Signals.h>
#include <llvm/Support/TargetSelect.h>
#include <sys/resource.h>
#include <unistd.h>

using namespace llvm;

// Debian's libraries expect Polly, which only its own options switch on. Those go to the command.
PassPluginLibraryInfo getPollyPluginInfo() {
    return {LLVM_PLUGIN_API_VERSION, "Polly", "", [](PassBuilder &) {}};
}

// The optimiser asks LLVM's own targets what things cost.
static void initialiseTargets() {
#define LLVM_TARGET(name)                                                                                              \
    LLVMInitialize##name##TargetInfo(), LLVMInitialize##name##Target(), LLVMInitialize##name##TargetMC(),              \
        LLVMInitialize##name##AsmParser();
#include "targets/in_llvm.def"
}

// Plug-ins link with the shared libraries, precompiled files suit only the very release that wrote them, and the
// command itself makes the reports on its run.
static bool needsCommand(const clang::CompilerInvocation &job) {
    const clang::FrontendOptions &front = job.getFrontendOpts();
    const clang::CodeGenOptions &code = job.getCodeGenOpts();
    bool hasPlugins = !front.Plugins.empty() || !code.PassPlugins.empty() || !front.AddPluginActions.empty();
    bool readsPrecompiled = !job.getPreprocessorOpts().ImplicitPCHInclude.empty() || job.getLangOpts().Modules ||
                            !front.ModuleFiles.empty() || !front.ASTMergeFiles.empty() ||
                            !job.getHeaderSearchOpts().PrebuiltModuleFiles.empty() ||
                            !job.getHeaderSearchOpts().PrebuiltModulePaths.empty() || !front.ModuleOutputPath.empty() ||
                            job.getHeaderSearchOpts().ModuleFormat != "raw";
    bool reports = !front.TimeTracePath.empty() || code.TimePasses || front.ShowStats || !front.StatsFile.empty() ||
                   front.ShowHelp || front.ShowVersion;
    bool wrapsAction = front.EmitSymbolGraph || front.FixAndRecompile;
    return hasPlugins || readsPrecompiled || reports || wrapsAction ||
           front.ProgramAction != clang::frontend::EmitLLVM || front.Inputs.size() != 1 ||
           front.Inputs[0].getKind().getFormat() != clang::InputKind::Source ||
           front.Inputs[0].getKind().getLanguage() == clang::Language::LLVM_IR;
}

// The command would ask for more.
static bool hasSmallStack() {
    rlimit limit;
    return getrlimit(RLIMIT_STACK, &limit) != 0 || limit.rlim_cur < clang::DesiredStackSize;
}

static void reportFatalError(void *diagnostics, const char *reason, bool isCrash) {
    enum { kCrashStatus = 70 };
    static_cast<clang::DiagnosticsEngine *>(diagnostics)->Report(clang::diag::err_fe_error_backend) << reason;
    sys::RunInterruptHandlers(); // they remove what is half written
    _exit(isCrash ? kCrashStatus : 1);
}

static bool takeOptions(const std::vector<std::string> &options) {
    SmallVector<const char *> words = {"clang"};
    for (const std::string &option : options) words.push_back(option.c_str());
    return cl::ParseCommandLineOptions(words.size(), words.data(), "", &nulls());
}

// With no symbol table: making one parses the module's assembly without the CPU's features.
static int writeBitcode(const Module &module, StringRef path) {
    Error error = writeToOutput(path, [&](raw_ostream &out) {
        BitcodeWriter writer(out);
        writer.writeModule(module);
        writer.writeStrtab();
        return Error::success();
    });
    if (!error) return 0;
    logAllUnhandledErrors(std::move(error), errs(), "lindy-cc: error: ");
    return 1;
}

int clang_write_module(char **words) {
    SmallVector<const char *> arguments;
    for (char **word = words + 1; *word; word++) arguments.push_back(*word);
    if (hasSmallStack()) return NEEDS_COMMAND;
    clang::noteBottomOfStack();
    initialiseTargets();
    clang::DiagnosticOptions options;
    clang::DiagnosticConsumer counter;
    clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), options, &counter, false);
    diagnostics.setEnableAllWarnings(true);
    auto job = std::make_shared<clang::CompilerInvocation>();
    if (!clang::CompilerInvocation::CreateFromArgs(*job, arguments, diagnostics, words[0]) ||
        counter.getNumWarnings() || needsCommand(*job) || !takeOptions(job->getFrontendOpts().LLVMArgs))
        return NEEDS_COMMAND;
    // None of these is freed, as the process ends soon.
    auto &compiler = *new clang::CompilerInstance(job);
    auto &action = *new clang::EmitLLVMOnlyAction;
    compiler.createVirtualFileSystem(vfs::getRealFileSystem(), &counter);
    if (counter.getNumErrors()) return NEEDS_COMMAND;
    compiler.createDiagnostics();
    install_fatal_error_handler(reportFatalError, &compiler.getDiagnostics());
    Module *module = compiler.ExecuteAction(action) ? action.takeModule().release() : nullptr;
    outs().flush();
    return module ? writeBitcode(*module, job->getFrontendOpts().OutputFile) : 1;
}
