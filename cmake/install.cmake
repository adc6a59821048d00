include(CMakePackageConfigHelpers)

set(polymul_package_dir ${CMAKE_INSTALL_DATADIR}/cmake/polymul)
configure_file(cmake/polymul-config.cmake.in polymul-config.cmake @ONLY)
write_basic_package_version_file(polymul-config-version.cmake COMPATIBILITY SameMajorVersion ARCH_INDEPENDENT)

install(DIRECTORY include/polymul TYPE INCLUDE)
install(TARGETS polymul EXPORT polymul)
install(EXPORT polymul FILE polymul-targets.cmake NAMESPACE polymul:: DESTINATION ${polymul_package_dir})
install(FILES ${PROJECT_BINARY_DIR}/polymul-config.cmake ${PROJECT_BINARY_DIR}/polymul-config-version.cmake
  DESTINATION ${polymul_package_dir})

# The headers are found from the file's own place, so that the prefix can move.
file(RELATIVE_PATH polymul_pc_includedir ${CMAKE_INSTALL_FULL_DATADIR}/pkgconfig ${CMAKE_INSTALL_FULL_INCLUDEDIR})
if(POLYMUL_XSIMD)
  set(polymul_pc_requires xsimd)
  set(polymul_pc_definitions -DPOLYMUL_XSIMD)
endif()
configure_file(cmake/polymul.pc.in polymul.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/polymul.pc DESTINATION ${CMAKE_INSTALL_DATADIR}/pkgconfig)

install(FILES LICENSE TYPE DOC)

if(PROJECT_IS_TOP_LEVEL)
  set(CPACK_GENERATOR TGZ ZIP)
  # The archive holds polymul_plan, so its name says what that runs on.
  set(CPACK_SYSTEM_NAME ${CMAKE_SYSTEM_NAME}-${CMAKE_SYSTEM_PROCESSOR})
  set(CPACK_SOURCE_IGNORE_FILES /[.]git/ ^${PROJECT_SOURCE_DIR}/build/)
  include(CPack)
endif()
