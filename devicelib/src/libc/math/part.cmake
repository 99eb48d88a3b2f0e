# <math.h> and <complex.h>. Most functions are libclc's, which were written for GPUs. Those that it
# gets wrong or makes much longer are newlib's. docs/internals/maths.md has the reasons.
ptxrt_notice(libclc ${PTXRT_LIBCLC_NOTICE})

# from_libclc(VARIABLE DIVISION NAME...) takes the float and double forms of these functions.
function(from_libclc output_variable division)
  set(output ${CMAKE_CURRENT_BINARY_DIR}/libclc_${division}.ll)
  set(adapt ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/adapt_libclc.cmake)
  list(JOIN ARGN "|" names)
  add_custom_command(
    OUTPUT ${output}
    COMMAND ${LLVM_TOOLS_BINARY_DIR}/llvm-extract --recursive "--rglob=.*"
            "--rfunc=^_Z[0-9]+(${names})[fd][fdiP]*$" -S ${PTXRT_LIBCLC} -o ${output}.raw
    COMMAND ${CMAKE_COMMAND} -Dinput=${output}.raw -Doutput=${output} -Dnames=${names}
            -Ddivision=${division} -P ${adapt}
    DEPENDS ${PTXRT_LIBCLC} ${adapt}
    VERBATIM)
  set(${output_variable} ${output} PARENT_SCOPE)
endfunction()

# These divide only by numbers of moderate size, or discard the quotient.
from_libclc(quick quick acos acosh asin asinh atan atanh cos cosh cospi erf erfc exp exp10 exp2 expm1
            log log10 log1p log2 pow sin sincos sinh sinpi tan tanh)
from_libclc(exact exact atan2 cbrt frexp hypot ilogb logb nextafter)

# newlib divides to make a NaN, a zero or an infinity, which costs a hundred instructions. A release
# that these replacements do not match is still right.
set(sources huge_angle.c)
foreach(name IN ITEMS common/exp.c common/exp_data.c common/log.c common/log_data.c common/pow.c
                      common/pow_log_data.c common/sincosf_data.c math/e_fmod.c math/ef_fmod.c math/er_lgamma.c
                      math/k_cos.c math/k_sin.c)
  file(READ ${newlib_dir}/libm/${name} text)
  string(REPLACE "(x*y)/(x*y)" "NAN" text "${text}")
  string(REPLACE "(1 / x2)" "(__nvvm_rcp_approx_ftz_d (x2))" text "${text}")
  set(copy ${CMAKE_CURRENT_BINARY_DIR}/libm/${name})
  file(CONFIGURE OUTPUT ${copy} CONTENT "@text@" @ONLY)
  list(APPEND sources ${copy})
endforeach()
compile_libc_sources(from_newlib NEWLIB_HEADERS SOURCES ${sources}
                     FLAGS -w -fwrapv -I${newlib_dir}/libm/common
                           -include ${CMAKE_CURRENT_LIST_DIR}/newlib_config.h)
compile_libc_sources(functions SOURCES functions.cpp FLAGS -std=c++20 -ffp-contract=off)
add_libc_part(math OBJECTS ${functions} ${from_newlib} ${quick} ${exact} EXPORTS exports.txt)

# A part of its own, or the optimiser would copy each function into its callers here.
compile_libc_sources(callers SOURCES c_names.cpp complex.cpp helpers.cpp FLAGS -std=c++20 -ffp-contract=off)
add_libc_part(math_callers OBJECTS ${callers} EXPORTS c_names.txt)
