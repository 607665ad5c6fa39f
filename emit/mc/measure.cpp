// The size of inline assembly, from the fragments that MC makes of it.
#include "emit/mc/bridge.h"

#include <llvm/MC/MCObjectStreamer.h>
#include <llvm/Support/Casting.h>

// What follows a fragment's fixed bytes. Relaxing at most doubles an instruction or a packet.
static std::optional<uint64_t> mostInTail(const MCFragment &fragment) {
    constexpr uint64_t longestNumber = 10, tooMany = UINT32_MAX;
    int64_t count = 0;
    switch (fragment.getKind()) {
    case MCFragment::FT_Data: return 0;
    case MCFragment::FT_Relaxable: return 2 * fragment.getVarSize();
    case MCFragment::FT_Align: return fragment.getAlignment().value() - 1;
    case MCFragment::FT_LEB: return longestNumber;
    case MCFragment::FT_Fill:
        if (!cast<MCFillFragment>(fragment).getNumValues().evaluateAsAbsolute(count)) return std::nullopt;
        return std::min<uint64_t>(std::max<int64_t>(count, 0), tooMany) * cast<MCFillFragment>(fragment).getValueSize();
    default: return std::nullopt;
    }
}

static uint64_t mostAddedBy(function_ref<void()> write, MCObjectStreamer &streamer, bool &isKnown) {
    streamer.newFragment();
    const MCFragment *fragment = streamer.getCurrentFragment();
    write();
    isKnown &= streamer.getCurrentSectionOnly() == fragment->getParent();
    uint64_t bytes = 0;
    for (; fragment; fragment = fragment->getNext()) {
        std::optional<uint64_t> tail = mostInTail(*fragment);
        isKnown &= tail.has_value();
        bytes += fragment->getFixedSize() + tail.value_or(0);
    }
    return bytes;
}

McSize mc_measure_assembly(McEmitter *emitter, const McSubtarget *subtarget, const char *text) {
    auto &streamer = static_cast<MCObjectStreamer &>(*emitter->streamer);
    McSize size = {0, 0, true};
    size.bytes = mostAddedBy([&] { mc_assembly(emitter, subtarget, text, nullptr); }, streamer, size.is_known);
    size.literal_bytes = mostAddedBy([&] { mc_flush_literals(emitter); }, streamer, size.is_known);
    size.is_known &= !emitter->hasFailed();
    emitter->error = {};
    return size;
}
