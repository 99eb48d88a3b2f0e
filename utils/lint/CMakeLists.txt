# `utils/dev lint` builds this with the clang++ that lies beside clang-tidy.
cmake_minimum_required(VERSION 3.25)
project(ptxrt_lint LANGUAGES CXX)

cmake_path(GET CMAKE_CXX_COMPILER PARENT_PATH llvm_bin)
add_library(own_code_only MODULE own_code_only.cpp)
target_include_directories(own_code_only SYSTEM PRIVATE ${llvm_bin}/../include)
# The plugin is linted too, and clang's headers take ten seconds to read.
target_precompile_headers(own_code_only PRIVATE <clang/Frontend/FrontendPluginRegistry.h>)
