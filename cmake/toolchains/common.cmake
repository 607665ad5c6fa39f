# What Lindy's toolchain files share. The file that includes this one sets LINDY_TARGET_FLAGS.
set(CMAKE_SYSTEM_NAME Generic)
# An executable needs start-up code and a memory map, which only the project has.
set(CMAKE_TRY_COMPILE_TARGET_TYPE STATIC_LIBRARY)

# The commands of this installation, or of this build tree.
get_filename_component(LINDY_COMMANDS "${CMAKE_CURRENT_LIST_DIR}/.." ABSOLUTE)
if(NOT EXISTS "${LINDY_COMMANDS}/lindy-cc")
  get_filename_component(LINDY_COMMANDS "${CMAKE_CURRENT_LIST_DIR}/@BIN_FROM_TOOLCHAIN@" ABSOLUTE)
endif()

# As part of the command, the flags survive a project that overwrites CMAKE_C_FLAGS.
set(CMAKE_C_COMPILER "${LINDY_COMMANDS}/lindy-cc" ${LINDY_TARGET_FLAGS})
set(CMAKE_CXX_COMPILER "${LINDY_COMMANDS}/lindy-c++" ${LINDY_TARGET_FLAGS})
set(CMAKE_ASM_COMPILER "${LINDY_COMMANDS}/lindy-cc" ${LINDY_TARGET_FLAGS})

foreach(tool ar nm objcopy objdump ranlib readelf size strip)
  string(TOUPPER ${tool} variable)
  find_program(CMAKE_${variable} NAMES llvm-${tool}-@LLVM_MAJOR@ llvm-${tool})
endforeach()

set(CMAKE_FIND_ROOT_PATH_MODE_PROGRAM NEVER)
set(CMAKE_FIND_ROOT_PATH_MODE_LIBRARY ONLY)
set(CMAKE_FIND_ROOT_PATH_MODE_INCLUDE ONLY)
