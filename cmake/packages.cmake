# What CPack makes: a tarball and a .deb.
set(CPACK_GENERATOR TGZ DEB)
set(CPACK_SOURCE_GENERATOR "")
set(CPACK_VERBATIM_VARIABLES ON)
set(CPACK_STRIP_FILES ON)
set(CPACK_PACKAGE_DIRECTORY ${PROJECT_BINARY_DIR}/packages)
set(CPACK_PACKAGE_FILE_NAME ptxrt-${PROJECT_VERSION}-linux-${CMAKE_SYSTEM_PROCESSOR})
set(CPACK_PACKAGE_CONTACT "The ptxrt project" CACHE STRING "The Maintainer field of the .deb")
# Not the builder's umask.
set(CPACK_INSTALL_DEFAULT_DIRECTORY_PERMISSIONS OWNER_READ OWNER_WRITE OWNER_EXECUTE
                                                GROUP_READ GROUP_EXECUTE WORLD_READ WORLD_EXECUTE)

set(CPACK_DEBIAN_FILE_NAME DEB-DEFAULT)
set(CPACK_DEBIAN_PACKAGE_DESCRIPTION
    "printf that loses nothing, assert and a warp-wide malloc for kernels in CUDA
C++, C and LLVM IR, with a host library that loads and launches them.")
set(CPACK_DEBIAN_PACKAGE_SHLIBDEPS ON)
set(CPACK_DEBIAN_PACKAGE_DEPENDS clang-22)
# lit, FileCheck and llvm-link, for the lit helper.
set(CPACK_DEBIAN_PACKAGE_RECOMMENDS "llvm-22, llvm-22-tools")
set(CPACK_DEBIAN_PACKAGE_SUGGESTS "cmake (>= 3.25), pkgconf")

# CPack's own shlibs file would name every library, and so offer ours as NVIDIA's libcuda and
# libcudart.
set(shlibs ${PROJECT_BINARY_DIR}/debian/shlibs)
get_target_property(soversion ptxrt_api SOVERSION)
file(CONFIGURE OUTPUT ${shlibs} CONTENT "libptxrt ${soversion} ptxrt (>= ${PROJECT_VERSION})\n")
set(CPACK_DEBIAN_PACKAGE_CONTROL_EXTRA ${shlibs})
set(CPACK_DEBIAN_PACKAGE_CONTROL_STRICT_PERMISSION ON)

include(CPack)
