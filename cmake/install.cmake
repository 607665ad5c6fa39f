# What is installed, and the packages that hold it. Every part finds the others by a relative path.
include(CMakePackageConfigHelpers)

install(TARGETS lindy lindy-cc lindy-profile lindy-report lindy-stack)
install(TARGETS lindy-meter DESTINATION ${RUNTIME_DESTINATION})
install(FILES ${PROJECT_BINARY_DIR}/lindy-c++ TYPE BIN)
install(DIRECTORY ${GENERATED}/gcc/ DESTINATION ${GCC_DESTINATION})
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ DESTINATION ${RUNTIME_DESTINATION} FILES_MATCHING PATTERN liblindy-rt.a)
install(DIRECTORY ${PROJECT_BINARY_DIR}/toolchains/ DESTINATION ${TOOLCHAIN_DESTINATION})

set(PACKAGE_DESTINATION ${CMAKE_INSTALL_LIBDIR}/cmake/lindy)
install(TARGETS lindy_library EXPORT lindy INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(DIRECTORY include/lindy TYPE INCLUDE)
install(EXPORT lindy NAMESPACE lindy:: FILE lindyConfig.cmake DESTINATION ${PACKAGE_DESTINATION})
write_basic_package_version_file(${GENERATED}/lindyConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(FILES ${GENERATED}/lindyConfigVersion.cmake DESTINATION ${PACKAGE_DESTINATION})

file(RELATIVE_PATH PREFIX_FROM_PKGCONFIG ${CMAKE_INSTALL_FULL_LIBDIR}/pkgconfig ${CMAKE_INSTALL_PREFIX})
string(REGEX REPLACE "/$" "" PREFIX_FROM_PKGCONFIG ${PREFIX_FROM_PKGCONFIG})
configure_file(cmake/lindy.pc.in ${GENERATED}/lindy.pc @ONLY)
install(FILES ${GENERATED}/lindy.pc DESTINATION ${CMAKE_INSTALL_LIBDIR}/pkgconfig)

install(DIRECTORY man/ DESTINATION ${CMAKE_INSTALL_MANDIR}/man1)
install(FILES README.md CHANGELOG.md LICENSE TYPE DOC)
install(FILES import/inputs.def DESTINATION ${CMAKE_INSTALL_DOCDIR}/ir) # two pages link to it
install(DIRECTORY docs TYPE DOC)
install(FILES bench/README.md DESTINATION ${CMAKE_INSTALL_DOCDIR}/bench) # the other pages link to it
install(DIRECTORY examples/firmware examples/hexagon examples/levels examples/library examples/trustzone
        DESTINATION ${CMAKE_INSTALL_DOCDIR}/examples)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR DEB TGZ)
  set(CPACK_PACKAGE_CONTACT "The Lindy developers")
  set(CPACK_PACKAGE_DESCRIPTION "Compiles LLVM IR to assembly or ELF objects. Includes a compiler driver and a C library.")
  set(CPACK_PACKAGE_FILE_NAME lindy-${PROJECT_VERSION}-${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_STRIP_FILES ON)
  set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
  set(CPACK_DEBIAN_PACKAGE_SECTION devel)
  set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
  set(CPACK_DEBIAN_PACKAGE_GENERATE_SHLIBS ON)
  set(CPACK_DEBIAN_PACKAGE_DEPENDS "clang-${LLVM_MAJOR}, lld-${LLVM_MAJOR}, llvm-${LLVM_MAJOR}")
  set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "picolibc-arm-none-eabi, gcc-arm-none-eabi")
  set(CPACK_DEBIAN_PACKAGE_SUGGESTS "libstdc++-arm-none-eabi-picolibc, qemu-system-arm, qemu-user")
  include(CPack)
endif()
