# ptxrt_add_kernels, which docs/reference/cmake.md describes. It knows the build's files and their
# dependencies, and leaves clang's flags to lib/ptxrt/ptxrt-clang, which has the same recipe as the
# ptxrt program. This file works from lib/cmake/ptxrt/ of a build tree or an installation.
cmake_policy(VERSION 3.25)

# Sets the cache variable PTXRT_CLANG. Another release could not read the bitcode, or write it.
function(_ptxrt_find_clang)
  # The hint gets past a wrapper on PATH, such as ccache's, which has no LLVM around it.
  find_program(PTXRT_CLANG NAMES $ENV{PTXRT_CLANG} clang-22 HINTS /usr/lib/llvm-22/bin
               DOC "clang 22, which compiles kernels")
  if(NOT PTXRT_CLANG)
    message(FATAL_ERROR "ptxrt: cannot find clang-22; install it, or set PTXRT_CLANG to its path")
  endif()
  execute_process(COMMAND ${PTXRT_CLANG} -dumpversion OUTPUT_VARIABLE version ERROR_QUIET)
  if(NOT version MATCHES "^22\\.")
    message(FATAL_ERROR "ptxrt: ${PTXRT_CLANG} is not clang 22; set PTXRT_CLANG to one that is")
  endif()
endfunction()

# The helpers below read the variables of ptxrt_add_kernels: name, library_dir and arg_*.

function(_ptxrt_refuse problem)
  message(FATAL_ERROR "ptxrt_add_kernels(${name}): ${problem}")
endfunction()

function(_ptxrt_check_arguments)
  if(arg_UNPARSED_ARGUMENTS)
    list(GET arg_UNPARSED_ARGUMENTS 0 word)
    _ptxrt_refuse("'${word}' is not a keyword; the form is ptxrt_add_kernels(NAME SOURCES FILE...)")
  elseif(NOT arg_SOURCES)
    _ptxrt_refuse("it needs SOURCES, with at least one file")
  elseif(arg_EMBED AND NOT name MATCHES "^[A-Za-z_][A-Za-z0-9_]*$")
    _ptxrt_refuse("with EMBED the name must be a C identifier, as it declares ${name}_ptx")
  elseif(NOT arg_RUNTIME MATCHES "^(ptxrt|driver)$")
    _ptxrt_refuse("RUNTIME is ptxrt or driver, not '${arg_RUNTIME}'")
  elseif(DEFINED arg_TOOLKIT AND NOT EXISTS "${arg_TOOLKIT}/include/cuda.h")
    _ptxrt_refuse("TOOLKIT '${arg_TOOLKIT}' has no include/cuda.h")
  elseif(arg_EMBED AND NOT CMAKE_C_COMPILER_LOADED AND NOT CMAKE_CXX_COMPILER_LOADED)
    _ptxrt_refuse("EMBED needs a project whose languages include C or CXX")
  endif()
  foreach(keyword IN ITEMS ARCH RUNTIME TOOLKIT)
    if(keyword IN_LIST arg_KEYWORDS_MISSING_VALUES)
      _ptxrt_refuse("${keyword} needs a value")
    endif()
  endforeach()
  foreach(source IN LISTS arg_SOURCES)
    get_source_file_property(is_generated ${source} GENERATED)
    if(source MATCHES "/([A-Z_]+)$")
      _ptxrt_refuse("'${CMAKE_MATCH_1}' is not a keyword, nor a file to compile")
    elseif(NOT source MATCHES "\\.(cu|c|cpp|cc|cxx|ll|bc)$")
      _ptxrt_refuse("the name of ${source} must end in .cu, .c, .cpp, .ll or .bc")
    elseif(NOT is_generated AND NOT EXISTS ${source})
      _ptxrt_refuse("${source} does not exist, and no earlier command generates it")
    endif()
  endforeach()
  file(READ ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/architectures.def table)
  string(REGEX MATCHALL "\\([0-9, ]+\\)" known "${table}")
  list(TRANSFORM known REPLACE "^.([0-9]+),.* 0.$" "sm_\\1")
  list(TRANSFORM known REPLACE "^.([0-9]+),.*" "sm_\\1, sm_\\1a")
  list(JOIN known ", " known)
  foreach(arch IN LISTS arg_ARCH)
    string(FIND " ${known}," " ${arch}," position)
    if(position EQUAL -1)
      _ptxrt_refuse("ARCH '${arch}' is not one of ${known}")
    endif()
  endforeach()
endfunction()

# A generator expression for the items of one of the target's properties, each after `flag`.
function(_ptxrt_property_flags result property flag)
  set(items "$<TARGET_GENEX_EVAL:${name},$<TARGET_PROPERTY:${name},${property}>>")
  set(${result} "$<$<NOT:$<STREQUAL:$<JOIN:${items},>,>>:${flag}$<JOIN:${items},$<SEMICOLON>${flag}>>"
      PARENT_SCOPE)
endfunction()

# Adds the command that compiles one source to bitcode, merges bitcode files, or makes PTX of them.
function(_ptxrt_add_step step arch inputs output comment)
  set(toolkit none)
  if(DEFINED arg_TOOLKIT)
    set(toolkit ${arg_TOOLKIT})
  endif()
  _ptxrt_property_flags(folders PTXRT_INCLUDE_DIRECTORIES -I)
  _ptxrt_property_flags(definitions PTXRT_DEFINITIONS -D)
  _ptxrt_property_flags(options PTXRT_OPTIONS "")
  set(depfile "")
  if(inputs MATCHES "\\.(cu|c|cpp|cc|cxx)$")
    list(APPEND options -MD -MF ${output}.d)
    set(depfile DEPFILE ${output}.d)
  endif()
  set(finish "")
  if(step STREQUAL "link")
    set(finish COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${library_dir}/ptxrt-clang finish ${output})
  endif()
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${CMAKE_CROSSCOMPILING_EMULATOR} ${library_dir}/ptxrt-clang ${step} ${PTXRT_CLANG} ${arch}
            ${arg_RUNTIME} ${toolkit} ${output} ${inputs} -- ${folders} ${definitions} ${options}
    ${finish}
    DEPENDS ${library_dir}/ptxrt-clang ${inputs} ${ARGN}
    ${depfile}
    COMMENT ${comment}
    COMMAND_EXPAND_LISTS VERBATIM)
endfunction()

function(_ptxrt_add_embedding_library folder ptx_files)
  list(LENGTH ptx_files count)
  list(JOIN arg_ARCH ", " architectures)
  configure_file(${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embedded.h.in ${folder}/include/${name}.h @ONLY)
  set(source ${folder}/${name}.c)
  if(CMAKE_CXX_COMPILER_LOADED)
    set(source ${folder}/${name}.cpp)
  endif()
  set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/embed.cmake)
  add_custom_command(
    OUTPUT ${source}
    COMMAND ${CMAKE_COMMAND} -Dname=${name} "-Dinputs=${ptx_files}" -Doutput=${source} -P ${script}
    DEPENDS ${ptx_files} ${script}
    COMMENT "Embedding the PTX of ${name}"
    VERBATIM)
  add_library(${name} STATIC ${source})
  target_include_directories(${name} PUBLIC $<BUILD_INTERFACE:${folder}/include>)
  set_target_properties(${name} PROPERTIES POSITION_INDEPENDENT_CODE ON)
endfunction()

# Makes the paths in a list absolute, but for those that a generator expression gives.
function(_ptxrt_make_absolute variable)
  set(paths "")
  foreach(path IN LISTS ${variable})
    if(NOT path MATCHES "^\\$<")
      cmake_path(ABSOLUTE_PATH path NORMALIZE)
    endif()
    list(APPEND paths ${path})
  endforeach()
  list(REMOVE_DUPLICATES paths)
  set(${variable} ${paths} PARENT_SCOPE)
endfunction()

function(ptxrt_add_kernels name)
  cmake_parse_arguments(arg "EMBED" "RUNTIME;TOOLKIT"
                        "SOURCES;ARCH;INCLUDE_DIRECTORIES;DEFINITIONS;OPTIONS;DEPENDS" ${ARGN})
  cmake_path(SET library_dir NORMALIZE ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../../ptxrt)
  if(NOT DEFINED arg_ARCH)
    set(arg_ARCH sm_75)
  endif()
  if(NOT DEFINED arg_RUNTIME)
    set(arg_RUNTIME ptxrt)
  endif()
  list(TRANSFORM arg_ARCH PREPEND sm_ REGEX "^[0-9]+a?$")
  list(REMOVE_DUPLICATES arg_ARCH)
  list(SORT arg_ARCH COMPARE NATURAL)
  foreach(paths IN ITEMS arg_SOURCES arg_INCLUDE_DIRECTORIES arg_TOOLKIT)
    _ptxrt_make_absolute(${paths})
  endforeach()
  _ptxrt_check_arguments()
  _ptxrt_find_clang()

  set(folder ${CMAKE_CURRENT_BINARY_DIR}/${name}.ptxrt)
  file(MAKE_DIRECTORY ${folder})
  set(libraries ${library_dir}/ptxrt.bc ${library_dir}/ptxrt-driver.bc)
  if(DEFINED arg_TOOLKIT)
    list(APPEND libraries ${arg_TOOLKIT}/nvvm/libdevice/libdevice.10.bc)
  endif()
  set(ptx_files "")
  foreach(arch IN LISTS arg_ARCH)
    set(objects "")
    foreach(source IN LISTS arg_SOURCES)
      # Numbered, as sources in different folders may share a name.
      list(LENGTH objects number)
      list(APPEND objects ${folder}/${arch}.${number}.bc)
      cmake_path(GET source FILENAME shown)
      _ptxrt_add_step(compile ${arch} ${source} ${folder}/${arch}.${number}.bc
                      "Compiling ${shown} for ${arch}" ${arg_DEPENDS})
    endforeach()
    list(APPEND ptx_files ${CMAKE_CURRENT_BINARY_DIR}/${name}.${arch}.ptx)
    _ptxrt_add_step(merge ${arch} "${objects}" ${folder}/${arch}.ll "Merging ${name} for ${arch}")
    _ptxrt_add_step(link ${arch} ${folder}/${arch}.ll ${CMAKE_CURRENT_BINARY_DIR}/${name}.${arch}.ptx
                    "Linking ${name}.${arch}.ptx" ${libraries})
  endforeach()

  if(arg_EMBED)
    _ptxrt_add_embedding_library(${folder} "${ptx_files}")
  else()
    add_custom_target(${name} ALL DEPENDS ${ptx_files})
  endif()
  set_property(TARGET ${name} PROPERTY PTXRT_PTX_FILES ${ptx_files})
  foreach(keyword IN ITEMS INCLUDE_DIRECTORIES DEFINITIONS OPTIONS)
    set_property(TARGET ${name} PROPERTY PTXRT_${keyword} ${arg_${keyword}})
  endforeach()
  # ptxrt is part of this build, so its bitcode and ptxrt-clang must be made first.
  if(TARGET ptxrt_devicelib)
    add_dependencies(${name} ptxrt_devicelib ptxrt_clang)
  endif()
endfunction()
