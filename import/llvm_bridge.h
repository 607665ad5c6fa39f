/* import/llvm_bridge.h: LLVM's parser and verifier, and the few facts that its C API hides. */
#ifndef LINDY_IMPORT_LLVM_BRIDGE_H
#define LINDY_IMPORT_LLVM_BRIDGE_H

#include <llvm-c/Core.h>
#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Gives the data layout to read a module with, from the triple that it names. NULL keeps its own. */
typedef const char *(*LayoutChooser)(void *context, const char *triple);

/* Parses and verifies text or bitcode; a zero byte follows the `size` bytes. On failure returns NULL
 * and sets *error to a located message, to be freed with LLVMDisposeMessage(). */
LLVMModuleRef llvm_read_module(LLVMContextRef context, const char *name, const char *bytes, size_t size,
                               LayoutChooser choose_layout, void *chooser_context, char **error);

/* Converts text that starts with a byte-order mark, and sets *size. `out` has twice the room. False if it is invalid. */
bool llvm_utf16_to_utf8(const char *bytes, size_t *size, char *out);

/* LLVM calls the handler, which must not return, for its fatal errors and when it runs out of memory. */
void llvm_handle_fatal_errors(void (*handler)(const char *reason));
/* Makes a failed `new` anywhere in the process one of those. */
void llvm_report_failed_new(void);

/* The module's data layout. The C API has these only in a library that belongs to LLVM's code generator. */
uint64_t llvm_size_in_bits(LLVMModuleRef module, LLVMTypeRef type);
uint64_t llvm_allocation_size(LLVMModuleRef module, LLVMTypeRef type);
uint64_t llvm_field_offset(LLVMModuleRef module, LLVMTypeRef structure, unsigned field);
uint64_t llvm_type_alignment(LLVMModuleRef module, LLVMTypeRef type);
uint64_t llvm_variable_alignment(LLVMValueRef variable);

/* 64 bits of an integer constant of any width, which is sign-extended as far as it takes. */
uint64_t llvm_constant_word(LLVMValueRef constant, unsigned index);

/* Whether the block's address is taken. */
bool llvm_is_label(LLVMBasicBlockRef block);

/* Whether a global is known to lie in the image that refers to it, and whether that image is a position-independent executable. */
LLVMBool llvm_is_local(LLVMValueRef global);
LLVMBool llvm_is_executable(LLVMModuleRef module);
/* Of an alias too. */
LLVMThreadLocalMode llvm_thread_mode(LLVMValueRef global);
/* The global inside a `dso_local_equivalent` or a `no_cfi`; any other value itself. */
LLVMValueRef llvm_strip_wrapper(LLVMValueRef value);

/* What the source calls a value, going by debug information, or else its own name. Not ended by a zero. */
const char *llvm_source_name(LLVMValueRef value, size_t *length);

/* The name of a global's comdat, not ended by a zero, or NULL. */
const char *llvm_comdat_name(LLVMValueRef global, size_t *length);

/* An attribute of a function; or of a call, or else of its callee if that has the call's type. NULL if there is none. */
LLVMAttributeRef llvm_attribute(LLVMValueRef holder, LLVMAttributeIndex index, unsigned kind);

/* The value of a variable's string attribute, or NULL. */
const char *llvm_variable_attribute(LLVMValueRef variable, const char *key);
/* Whether a function or a variable has !exclude. */
bool llvm_is_excluded(LLVMValueRef object);

/* llvm_bridge_annotations.cpp. An operand of the metadata of this kind on a function or a variable, or NULL. */
LLVMValueRef llvm_object_metadata(LLVMValueRef object, const char *kind, unsigned index);
/* The line of a function's name, as a location; or NULL. */
LLVMMetadataRef llvm_function_location(LLVMValueRef function);

typedef enum { ON_DEFINITION, ON_CALL_OR_PARAMETER, AS_METADATA } AnnotationPlace;
/* `value` is "" unless it is a string attribute. */
typedef bool (*AnnotationTest)(AnnotationPlace place, const char *name, const char *value);
/* The name of the first attribute or kind of metadata in a function that passes the test, or NULL. */
const char *llvm_find_annotation(LLVMValueRef function, AnnotationTest test, AnnotationPlace *place);

/* "add", "invoke" and so on, for an instruction or a constant expression. */
const char *llvm_opcode_name(LLVMValueRef value);

#ifdef __cplusplus
}
#endif
#endif
