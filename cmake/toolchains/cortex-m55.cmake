# cortex-m.cmake, with a Cortex-M55 as the core unless LINDY_CPU names another.
set(LINDY_CPU cortex-m55 CACHE STRING "clang's -mcpu, such as cortex-m85 or cortex-m55+nomve")
set(LINDY_FLOAT_ABI hard CACHE STRING "hard, softfp or soft")
include("${CMAKE_CURRENT_LIST_DIR}/cortex-m.cmake")
