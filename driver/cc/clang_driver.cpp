#include "driver/cc/clang_driver.h"

#include <clang/Basic/DiagnosticOptions.h>
#include <clang/Driver/Compilation.h>
#include <clang/Driver/Driver.h>
#include <clang/Frontend/CompilerInvocation.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Program.h>
#include <llvm/Support/VirtualFileSystem.h>
#include <llvm/TargetParser/Host.h>

using namespace llvm;

int clang_list_jobs(char **words) {
    SmallVector<const char *> arguments;
    for (; *words; words++) arguments.push_back(*words);
    // The command's own main() acts on these.
    for (StringRef word : arguments)
        if (word == "-no-canonical-prefixes" || word == "-fdriver-only") return NEEDS_COMMAND;
    SmallString<128> path;
    auto found = sys::findProgramByName(arguments[0]);
    if (!found || sys::fs::real_path(*found, path)) return NEEDS_COMMAND;
    errs().SetBuffered(); // or each character of a job would be a call of the system
    auto options = clang::CreateAndPopulateDiagOpts(arguments); // colours go from here to the jobs
    clang::DiagnosticConsumer counter;
    clang::DiagnosticsEngine diagnostics(clang::DiagnosticIDs::create(), *options, &counter, false);
    diagnostics.setEnableAllWarnings(true); // a flag may switch any on
    clang::driver::Driver driver(path, sys::getDefaultTargetTriple(), diagnostics);
    std::unique_ptr<clang::driver::Compilation> compilation(driver.BuildCompilation(arguments));
    if (!compilation || compilation->containsError() || compilation->getJobs().empty() || counter.getNumWarnings() ||
        counter.getNumErrors())
        return NEEDS_COMMAND;
    compilation->getJobs().Print(errs(), "\n", true);
    errs().flush();
    return 0;
}
