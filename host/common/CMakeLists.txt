add_library(ptxrt_common STATIC blocking_write.cpp launcher.cpp format/digits.cpp format/field.cpp format/parsed_format.cpp
                                ptx/declaration.cpp ptx/lexer.cpp ptx/outline.cpp ptx/text.cpp)
target_include_directories(ptxrt_common PUBLIC . .. ../include)
target_link_libraries(ptxrt_common PUBLIC ptxrt_headers fmt::fmt Threads::Threads)
