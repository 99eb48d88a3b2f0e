# The install tree is the build tree's bin/, include/ and lib/. Its parts find each other by relative
# paths, so the names of these folders are fixed.
install(DIRECTORY devicelib/include/ host/include/ DESTINATION include)
install(TARGETS ptxrt_api ptxrt_public_headers EXPORT ptxrt LIBRARY DESTINATION lib)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ptxrt DESTINATION lib
        FILES_MATCHING PATTERN *.bc PATTERN *.ptx PATTERN cpu EXCLUDE PATTERN cudart EXCLUDE
        PATTERN include EXCLUDE)
# Like the CPU device, it has the name of a library of NVIDIA's, and stays off the linker's path.
install(TARGETS ptxrt_cudart EXPORT ptxrt LIBRARY DESTINATION lib/ptxrt/cudart)
install(TARGETS ptxrt_clang RUNTIME DESTINATION lib/ptxrt)
install(DIRECTORY ${PROJECT_BINARY_DIR}/lib/ptxrt/include DESTINATION lib/ptxrt)

if(PTXRT_BUILD_CPU_DEVICE)
  # An LLVM outside the linker's path must still be found.
  set_target_properties(ptxrt_cpu PROPERTIES INSTALL_RPATH_USE_LINK_PATH ON)
  install(TARGETS ptxrt_cpu LIBRARY DESTINATION lib/ptxrt/cpu)
endif()
if(PTXRT_BUILD_PROGRAM)
  install(TARGETS ptxrt EXPORT ptxrt RUNTIME DESTINATION bin)
  install(FILES utils/lit_helper/ptxrt_lit.py DESTINATION lib/ptxrt)
endif()

include(CMakePackageConfigHelpers)
write_basic_package_version_file(${package_dir}/ptxrt-config-version.cmake
                                 COMPATIBILITY SameMinorVersion)
export(EXPORT ptxrt NAMESPACE ptxrt:: FILE ${package_dir}/ptxrt-targets.cmake)
install(EXPORT ptxrt NAMESPACE ptxrt:: FILE ptxrt-targets.cmake DESTINATION lib/cmake/ptxrt)
install(FILES ${package_files} DESTINATION lib/cmake/ptxrt)
install(FILES ${package_dir}/ptxrt-config-version.cmake DESTINATION lib/cmake/ptxrt)

configure_file(cmake/ptxrt.pc.in lib/pkgconfig/ptxrt.pc @ONLY)
install(FILES ${PROJECT_BINARY_DIR}/lib/pkgconfig/ptxrt.pc DESTINATION lib/pkgconfig)

install(FILES README.md CHANGELOG.md DESTINATION share/doc/ptxrt)
install(DIRECTORY ${PROJECT_BINARY_DIR}/share/doc/ptxrt/notices DESTINATION share/doc/ptxrt)
install(DIRECTORY docs examples DESTINATION share/doc/ptxrt USE_SOURCE_PERMISSIONS
        PATTERN build EXCLUDE)
