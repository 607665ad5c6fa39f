// CPUs and their features.
#include "emit/mc/bridge.h"

#include <llvm/ADT/StringExtras.h>
#include <mutex>

static const SubtargetFeatureKV *findFeature(const McSubtarget *subtarget, StringRef name) {
    ArrayRef<SubtargetFeatureKV> sorted = subtarget->info->getAllProcessorFeatures();
    const SubtargetFeatureKV *feature = lower_bound(sorted, name);
    return feature != sorted.end() && name == feature->Key ? feature : nullptr;
}

static bool hasFeature(const McSubtarget *subtarget, StringRef name) {
    const SubtargetFeatureKV *feature = findFeature(subtarget, name);
    return feature && subtarget->info->hasFeature(feature->Value);
}

// The list's additions, and those of its removals that `keepsRemoval` takes.
static std::string keepFeatures(StringRef list, function_ref<bool(StringRef)> keepsRemoval) {
    SmallVector<StringRef> kept;
    for (StringRef feature : split(list, ','))
        if (!feature.starts_with("-") || keepsRemoval(feature.drop_front())) kept.push_back(feature);
    return join(kept, ",");
}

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
    auto create = [&](const std::string &list) {
        info.reset(target->createMCSubtargetInfo(parsed, cpu, list));
        return info ? new McSubtarget{backend, target, std::move(info)} : nullptr;
    };
    // Clang turns off scores of features that were never on, and MC is slow over each. So those are left out.
    std::string additions = keepFeatures(features, [](StringRef) { return false; });
    std::unique_ptr<McSubtarget> fullest(create(additions));
    if (!fullest) return nullptr;
    std::string needed = keepFeatures(features, [&](StringRef name) { return hasFeature(fullest.get(), name); });
    return needed == additions ? fullest.release() : create(needed);
}

void mc_subtarget_destroy(McSubtarget *subtarget) { delete subtarget; }

bool mc_subtarget_has(const McSubtarget *subtarget, const char *name) { return hasFeature(subtarget, name); }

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
