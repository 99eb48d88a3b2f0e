file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cpp)
add_library(ptxrt_common STATIC ${sources})
target_include_directories(ptxrt_common PUBLIC . .. ../include)
target_link_libraries(ptxrt_common PUBLIC ptxrt_headers fmt::fmt Threads::Threads
                                   PRIVATE ptxrt_compression)
