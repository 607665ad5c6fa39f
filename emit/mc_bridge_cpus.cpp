// CPUs and their features.
#include "emit/mc_bridge.h"

#include <mutex>

McSubtarget *mc_subtarget_create(const McBackend *backend, const char *triple, const char *cpu, const char *features) {
    static std::mutex registry; // LLVM's list of targets is global
    std::lock_guard<std::mutex> lock(registry);
    backend->initialise();
    Triple parsed(Triple::normalize(triple));
    std::string error;
    const Target *target = TargetRegistry::lookupTarget(parsed, error);
    if (!target || !parsed.isOSBinFormatELF()) return nullptr;
    // MC only warns of an unknown CPU, so a generic subtarget is asked first.
    std::unique_ptr<MCSubtargetInfo> info(target->createMCSubtargetInfo(parsed, "", ""));
    if (*cpu && !info->isCPUStringValid(cpu)) return nullptr;
    info.reset(target->createMCSubtargetInfo(parsed, cpu, features));
    return info ? new McSubtarget{backend, target, std::move(info)} : nullptr;
}

void mc_subtarget_destroy(McSubtarget *subtarget) { delete subtarget; }

static const SubtargetFeatureKV *findFeature(const McSubtarget *subtarget, StringRef name) {
    for (const SubtargetFeatureKV &feature : subtarget->info->getAllProcessorFeatures())
        if (name == feature.Key) return &feature;
    return nullptr;
}

bool mc_subtarget_has(const McSubtarget *subtarget, const char *name) {
    const SubtargetFeatureKV *feature = findFeature(subtarget, name);
    return feature && subtarget->info->hasFeature(feature->Value);
}

bool mc_subtarget_knows(const McSubtarget *subtarget, const char *feature, size_t length) {
    return findFeature(subtarget, StringRef(feature, length));
}

const char *mc_cpu_name(const McSubtarget *subtarget, size_t index) {
    ArrayRef<SubtargetSubTypeKV> cpus = subtarget->info->getAllProcessorDescriptions();
    return index < cpus.size() ? cpus[index].Key : nullptr;
}

const char *mc_feature_description(const McSubtarget *subtarget, const char *name) {
    const SubtargetFeatureKV *feature = findFeature(subtarget, name);
    return feature ? feature->Desc : "";
}
