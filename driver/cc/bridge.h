/* driver/cc/bridge.h: what lindy-cc asks of LLVM's libraries: response files, and a look inside the linker's inputs. */
#ifndef LINDY_DRIVER_CC_BRIDGE_H
#define LINDY_DRIVER_CC_BRIDGE_H

#include <stdbool.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The text lasts only for the call. */
typedef void TakeText(void *context, const char *text);

/* Gives each word in turn, with those of each @FILE in its place, as clang reads them. Or gives an error, and returns false. */
bool llvm_expand_response_files(int count, char **words, TakeText *take, void *context);

typedef enum { HOLDS_NO_BITCODE, IS_BITCODE, HOLDS_BITCODE } BitcodeContent;
/* The last is an archive. */
BitcodeContent llvm_bitcode_content(const char *path);
/* Gives the names of the secure entry functions in a file of bitcode, or in this member of an archive. */
void llvm_list_secure_entries(const char *path, const char *member, TakeText *take, void *context);
/* Writes the members of such an archive, which may be thin, to a whole one. Or gives an error, and returns false. */
bool llvm_copy_archive(const char *from, const char *to, bool with_bitcode, TakeText *take, void *context);

enum { HAS_SMALL_ENUMS = 1, HAS_WORD_ENUMS = 2 };
/* What the build attributes of an Arm object, or of an archive's members, say. 0 for any other file. */
unsigned llvm_enum_sizes(const char *path);

#ifdef __cplusplus
}
#endif
#endif
