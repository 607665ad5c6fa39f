#include "driver/cc/bridge.h"

#include <llvm/BinaryFormat/Magic.h>
#include <llvm/Bitcode/BitcodeReader.h>
#include <llvm/IR/Module.h>
#include <llvm/Object/ArchiveWriter.h>
#include <llvm/Object/ELFObjectFile.h>
#include <llvm/Support/ARMAttributeParser.h>
#include <llvm/Support/ARMBuildAttributes.h>
#include <llvm/Support/CommandLine.h>

using namespace llvm;

static bool succeeds(Error error, TakeText *take, void *context) {
    if (!error) return true;
    take(context, toString(std::move(error)).c_str());
    return false;
}

bool llvm_expand_response_files(int count, char **words, TakeText *take, void *context) {
    BumpPtrAllocator allocator;
    SmallVector<const char *> all(words, words + count);
    if (!succeeds(cl::ExpansionContext(allocator, cl::TokenizeGNUCommandLine).expandResponseFiles(all), take, context))
        return false;
    for (const char *word : all) take(context, word);
    return true;
}

// The file itself, or each member if it is an archive. The linker reports what cannot be read.
static void forEachObject(const char *path, function_ref<void(MemoryBufferRef, bool isMember)> visit) {
    auto file = MemoryBuffer::getFile(path, false, false);
    if (!file) return;
    if (identify_magic((*file)->getBuffer()) != file_magic::archive) return visit(**file, false);
    Error error = Error::success();
    object::Archive archive(**file, error);
    if (!error)
        for (const object::Archive::Child &child : archive.children(error))
            if (auto member = expectedToOptional(child.getMemoryBufferRef())) visit(*member, true);
    consumeError(std::move(error));
}

static bool isBitcode(MemoryBufferRef object) { return identify_magic(object.getBuffer()) == file_magic::bitcode; }

BitcodeContent llvm_bitcode_content(const char *path) {
    BitcodeContent content = HOLDS_NO_BITCODE;
    forEachObject(path, [&](MemoryBufferRef object, bool isMember) {
        if (isBitcode(object)) content = isMember ? HOLDS_BITCODE : IS_BITCODE;
    });
    return content;
}

void llvm_list_secure_entries(const char *path, const char *member, TakeText *take, void *context) {
    forEachObject(path, [&](MemoryBufferRef object, bool) {
        if (!isBitcode(object) || (member && object.getBufferIdentifier() != member)) return;
        LLVMContext owner;
        auto module = expectedToOptional(getLazyBitcodeModule(object, owner, true));
        if (!module) return;
        for (const Function &function : **module)
            if (function.hasFnAttribute("cmse_nonsecure_entry") && !function.isDeclaration() &&
                !function.hasLocalLinkage())
                take(context, GlobalValue::dropLLVMManglingEscape(function.getName()).str().c_str());
    });
}

bool llvm_copy_archive(const char *from, const char *to, bool withBitcode, TakeText *take, void *context) {
    std::vector<NewArchiveMember> members;
    forEachObject(from, [&](MemoryBufferRef object, bool) {
        if (isBitcode(object) && !withBitcode) return;
        NewArchiveMember &member = members.emplace_back();
        member.Buf = MemoryBuffer::getMemBufferCopy(object.getBuffer(), object.getBufferIdentifier());
        member.MemberName = member.Buf->getBufferIdentifier();
    });
    return succeeds(writeArchive(to, members, SymtabWritingMode::NormalSymtab, object::Archive::K_GNU, true, false),
                    take, context);
}

unsigned llvm_enum_sizes(const char *path) {
    unsigned sizes = 0;
    forEachObject(path, [&](MemoryBufferRef contents, bool) {
        if (identify_magic(contents.getBuffer()) != file_magic::elf_relocatable) return;
        auto file = expectedToOptional(object::ObjectFile::createELFObjectFile(contents));
        if (!file || (*file)->getArch() != Triple::arm) return;
        ARMAttributeParser attributes;
        for (object::ELFSectionRef section : (*file)->sections())
            if (auto bytes = section.getType() == ELF::SHT_ARM_ATTRIBUTES ? expectedToOptional(section.getContents())
                                                                          : std::nullopt)
                consumeError(attributes.parse(arrayRefFromStringRef(*bytes), endianness::little));
        unsigned size = attributes.getAttributeValue("", ARMBuildAttrs::ABI_enum_size).value_or(0);
        sizes |= size == ARMBuildAttrs::EnumSmallest ? HAS_SMALL_ENUMS
                 : size == ARMBuildAttrs::Enum32Bit  ? HAS_WORD_ENUMS
                                                     : 0;
    });
    return sizes;
}
