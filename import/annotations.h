/* import/annotations.h: reads the attributes and metadata that LLVM hangs on functions and instructions.
 *
 * Private to the importer. LLVM's number for each kind is looked up by name once, and not at every use. */
#ifndef LINDY_IMPORT_ANNOTATIONS_H
#define LINDY_IMPORT_ANNOTATIONS_H

#include "import/import.h"

typedef enum {
    ATTRIBUTE_ALIGN,
    ATTRIBUTE_ALIGNSTACK,
    ATTRIBUTE_BYVAL,
    ATTRIBUTE_SRET,
    ATTRIBUTE_COLD,
    ATTRIBUTE_ELEMENTTYPE,
    ATTRIBUTE_HOT,
    ATTRIBUTE_MEMORY,
    ATTRIBUTE_MINSIZE,
    ATTRIBUTE_NOIMPLICITFLOAT,
    ATTRIBUTE_NAKED,
    ATTRIBUTE_NOALIAS,
    ATTRIBUTE_NOBUILTIN,
    ATTRIBUTE_NOMERGE,
    ATTRIBUTE_NOOUTLINE,
    ATTRIBUTE_NOUNWIND,
    ATTRIBUTE_OPTSIZE,
    ATTRIBUTE_RETURNS_TWICE,
    ATTRIBUTE_SIGNEXT,
    ATTRIBUTE_SSP,
    ATTRIBUTE_SSPREQ,
    ATTRIBUTE_SSPSTRONG,
    ATTRIBUTE_UWTABLE,
    ATTRIBUTE_ZEROEXT,
    ATTRIBUTE_KIND_COUNT
} AttributeKind;

typedef enum {
    METADATA_ACCESS_GROUP,
    METADATA_ALIAS_SCOPE,
    METADATA_INVARIANT_LOAD,
    METADATA_NONTEMPORAL,
    METADATA_LOOP,
    METADATA_NOALIAS,
    METADATA_PROFILE,
    METADATA_TBAA,
    METADATA_KIND_COUNT
} MetadataKind;

typedef struct {
    unsigned attributes[ATTRIBUTE_KIND_COUNT], metadata[METADATA_KIND_COUNT];
} KindNumbers;

KindNumbers import_kind_numbers(LLVMContextRef context);

/* `holder` is a function, or a call, which has its callee's attributes too. An index is as in LLVM's C API. */
LLVMAttributeRef import_attribute(const Importer *importer, LLVMValueRef holder, LLVMAttributeIndex index,
                                  AttributeKind kind);
/* The value of an attribute that has one, or 0 if it is absent. */
uint64_t import_attribute_value(const Importer *importer, LLVMValueRef holder, LLVMAttributeIndex index,
                                AttributeKind kind);

typedef VECTOR(LLVMValueRef) ValueVector;

/* NULL if the instruction has no such metadata. */
LLVMValueRef import_metadata_node(const Importer *importer, LLVMValueRef instruction, MetadataKind kind);
/* None if `node` is NULL or no node. They live in the function's scratch arena. */
ValueVector import_node_operands(Importer *importer, LLVMValueRef node);
/* The operands of the instruction's node of that kind. */
ValueVector import_metadata(Importer *importer, LLVMValueRef instruction, MetadataKind kind);

#endif
