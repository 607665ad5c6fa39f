// Inline assembly, and what the assembler says of it.
#include "emit/mc/bridge.h"

#include <llvm/MC/MCParser/MCAsmParser.h>
#include <llvm/MC/MCParser/MCTargetAsmParser.h>
#include <llvm/Support/SourceMgr.h>

// A fault in a fix-up shows only when the object is finished.
static const void *originOf(const McEmitter &emitter, const SMDiagnostic &diagnostic) {
    const SourceMgr *sources = diagnostic.getSourceMgr();
    if (emitter.origin || !sources || !diagnostic.getLoc().isValid()) return emitter.origin;
    return emitter.origins.lookup(sources->FindBufferContainingLoc(diagnostic.getLoc()));
}

void noteMessage(McEmitter &emitter, const SMDiagnostic &diagnostic) {
    StringRef line = diagnostic.getLineContents().trim();
    std::string text = diagnostic.getMessage().str();
    if (diagnostic.getKind() == SourceMgr::DK_Note) {
        if (emitter.takesNotes) emitter.error.text += "\nnote: " + text;
        return;
    }
    Message message{text + (line.empty() ? "" : ", in inline assembly: " + line.str()), originOf(emitter, diagnostic)};
    emitter.takesNotes = diagnostic.getKind() == SourceMgr::DK_Error && !emitter.hasFailed();
    if (emitter.takesNotes) emitter.error = message;
    if (diagnostic.getKind() == SourceMgr::DK_Warning) emitter.warnings.push_back(message);
}

McMessage mc_error(const McEmitter *emitter) {
    return {emitter->hasFailed() ? emitter->error.text.c_str() : nullptr, emitter->error.origin};
}

McMessage mc_next_warning(McEmitter *emitter) {
    if (emitter->warningsGiven == emitter->warnings.size()) return {};
    const Message &warning = emitter->warnings[emitter->warningsGiven++];
    return {warning.text.c_str(), warning.origin};
}

static void parse(McEmitter &emitter, const McSubtarget &subtarget, SourceMgr &sources, unsigned buffer) {
    std::unique_ptr<MCAsmParser> parser(
        createMCAsmParser(sources, *emitter.context, *emitter.streamer, *emitter.asmInfo, buffer));
    std::unique_ptr<MCTargetAsmParser> targetParser(
        subtarget.target->createMCAsmParser(*subtarget.info, *parser, *emitter.instructions, emitter.options));
    parser->setTargetParser(*targetParser);
    if (parser->Run(true, true)) emitter.fail("invalid inline assembly");
    if (emitter.origin && emitter.streamer->hasRawTextSupport() &&
        targetParser->getSTI().getFeatureBits() != subtarget.info->getFeatureBits())
        subtarget.backend->restateCpu(emitter);
}

void mc_assembly(McEmitter *emitter, const McSubtarget *subtarget, const char *text, const void *origin) {
    static std::mutex settings; // a target's parser reads global ones
    if (!*text || emitter->hasFailed()) return;
    const McOptions &asked = emitter->asked;
    if (asked.leaves_assembly_unread && emitter->streamer->hasRawTextSupport())
        return emitter->streamer->emitRawText(text);
    emitter->context->initInlineSourceManager();
    SourceMgr &sources = *emitter->context->getInlineSourceManager();
    if (!sources.getNumBuffers())
        sources.setIncludeDirs(std::vector<std::string>(asked.folders, asked.folders + asked.folder_count));
    unsigned first = sources.AddNewSourceBuffer(
        MemoryBuffer::getMemBufferCopy(std::string(text) + "\n", "<inline assembly>"), SMLoc());
    emitter->origin = origin;
    emitter->parserLock = std::unique_lock<std::mutex>(settings);
    subtarget->backend->configureParser(asked);
    parse(*emitter, *subtarget, sources, first);
    emitter->parserLock = {};
    emitter->origin = nullptr;
    for (unsigned buffer = first; buffer <= sources.getNumBuffers(); buffer++) emitter->origins[buffer] = origin;
}

void mc_emitter_abandon(McEmitter *emitter) {
    if (emitter) emitter->parserLock = {};
}
