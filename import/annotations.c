#include "import/importer.h"

static const char *const attribute_names[ATTRIBUTE_KIND_COUNT] = {
    [ATTRIBUTE_ALIGN] = "align",
    [ATTRIBUTE_ALIGNSTACK] = "alignstack",
    [ATTRIBUTE_BYVAL] = "byval",
    [ATTRIBUTE_SRET] = "sret",
    [ATTRIBUTE_COLD] = "cold",
    [ATTRIBUTE_ELEMENTTYPE] = "elementtype",
    [ATTRIBUTE_HOT] = "hot",
    [ATTRIBUTE_MEMORY] = "memory",
    [ATTRIBUTE_MINSIZE] = "minsize",
    [ATTRIBUTE_NOIMPLICITFLOAT] = "noimplicitfloat",
    [ATTRIBUTE_NAKED] = "naked",
    [ATTRIBUTE_NOALIAS] = "noalias",
    [ATTRIBUTE_NOBUILTIN] = "nobuiltin",
    [ATTRIBUTE_NOMERGE] = "nomerge",
    [ATTRIBUTE_NOOUTLINE] = "nooutline",
    [ATTRIBUTE_NOUNWIND] = "nounwind",
    [ATTRIBUTE_OPTSIZE] = "optsize",
    [ATTRIBUTE_RETURNS_TWICE] = "returns_twice",
    [ATTRIBUTE_SIGNEXT] = "signext",
    [ATTRIBUTE_SSP] = "ssp",
    [ATTRIBUTE_SSPREQ] = "sspreq",
    [ATTRIBUTE_SSPSTRONG] = "sspstrong",
    [ATTRIBUTE_UWTABLE] = "uwtable",
    [ATTRIBUTE_ZEROEXT] = "zeroext",
};

static const char *const metadata_names[METADATA_KIND_COUNT] = {
    [METADATA_ACCESS_GROUP] = "llvm.access.group",
    [METADATA_ALIAS_SCOPE] = "alias.scope",
    [METADATA_INVARIANT_LOAD] = "invariant.load",
    [METADATA_NONTEMPORAL] = "nontemporal",
    [METADATA_LOOP] = "llvm.loop",
    [METADATA_NOALIAS] = "noalias",
    [METADATA_PROFILE] = "prof",
    [METADATA_TBAA] = "tbaa",
};

KindNumbers import_kind_numbers(LLVMContextRef context) {
    KindNumbers numbers;
    for (AttributeKind kind = 0; kind < ATTRIBUTE_KIND_COUNT; kind++)
        numbers.attributes[kind] =
            LLVMGetEnumAttributeKindForName(attribute_names[kind], strlen(attribute_names[kind]));
    for (MetadataKind kind = 0; kind < METADATA_KIND_COUNT; kind++)
        numbers.metadata[kind] = LLVMGetMDKindIDInContext(context, metadata_names[kind], strlen(metadata_names[kind]));
    return numbers;
}

LLVMAttributeRef import_attribute(const Importer *importer, LLVMValueRef holder, LLVMAttributeIndex index,
                                  AttributeKind kind) {
    return llvm_attribute(holder, index, importer->kinds.attributes[kind]);
}

uint64_t import_attribute_value(const Importer *importer, LLVMValueRef holder, LLVMAttributeIndex index,
                                AttributeKind kind) {
    LLVMAttributeRef attribute = import_attribute(importer, holder, index, kind);
    return attribute ? LLVMGetEnumAttributeValue(attribute) : 0;
}

const char *import_string_attribute(Arena *arena, LLVMValueRef source, const char *key) {
    LLVMAttributeRef attribute = LLVMGetStringAttributeAtIndex(source, LLVMAttributeFunctionIndex, key, strlen(key));
    if (!attribute) return NULL;
    unsigned length;
    const char *value = LLVMGetStringAttributeValue(attribute, &length);
    return import_string(arena, value, length);
}

LLVMValueRef import_metadata_node(const Importer *importer, LLVMValueRef instruction, MetadataKind kind) {
    return LLVMGetMetadata(instruction, importer->kinds.metadata[kind]);
}

ValueVector import_node_operands(Importer *importer, LLVMValueRef node) {
    ValueVector operands = {0};
    if (!node || !LLVMIsAMDNode(node)) return operands;
    RESERVE(importer->function->scratch, operands, LLVMGetMDNodeNumOperands(node));
    operands.count = LLVMGetMDNodeNumOperands(node);
    LLVMGetMDNodeOperands(node, operands.items);
    return operands;
}

ValueVector import_metadata(Importer *importer, LLVMValueRef instruction, MetadataKind kind) {
    return import_node_operands(importer, import_metadata_node(importer, instruction, kind));
}
