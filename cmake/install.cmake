include(CMakePackageConfigHelpers)

set(polymul_package_dir ${CMAKE_INSTALL_DATADIR}/cmake/polymul)
configure_file(cmake/polymul-config.cmake.in polymul-config.cmake @ONLY)
write_basic_package_version_file(polymul-config-version.cmake COMPATIBILITY AnyNewerVersion ARCH_INDEPENDENT)

install(DIRECTORY include/polymul TYPE INCLUDE)
install(TARGETS polymul EXPORT polymul)
install(EXPORT polymul FILE polymul-targets.cmake NAMESPACE polymul:: DESTINATION ${polymul_package_dir})
install(FILES ${PROJECT_BINARY_DIR}/polymul-config.cmake ${PROJECT_BINARY_DIR}/polymul-config-version.cmake
  DESTINATION ${polymul_package_dir})
install(FILES LICENSE TYPE DOC)
