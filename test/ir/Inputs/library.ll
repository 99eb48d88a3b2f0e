; A little of each part of the library, in IR that LLVM 16 reads, behind the alias of a kernel.
;
; CHECK: 496 lanes, 2.5e+00 has 7 letters, erf 0.999593
target triple = "nvptx64-nvidia-cuda"

@number = private constant [4 x i8] c"2.5\00"
@exponent = private constant [5 x i8] c"%.1e\00"
@line = private constant [40 x i8] c"%u lanes, %s has %zu letters, erf %.6f\0A\00"
@exported = alias void (), ptr @unit.kernel

declare i32 @ptxrt_thread_idx_x()
declare i32 @ptxrt_warp_reduce_add_u32(i32, i32) convergent
declare double @strtod(ptr, ptr)
declare i32 @snprintf(ptr, i64, ptr, ...)
declare i64 @strlen(ptr)
declare double @erf(double)
declare i32 @printf(ptr, ...)

declare void @llvm.va_start(ptr)

define internal double @second(i32 %unused, ...) noinline {
  %list = alloca ptr
  call void @llvm.va_start(ptr %list)
  %first = va_arg ptr %list, i32
  %second = va_arg ptr %list, double
  ret double %second
}

define private ptx_kernel void @unit.kernel() {
  %text = alloca [16 x i8]
  %thread = call i32 @ptxrt_thread_idx_x()
  %sum = call i32 @ptxrt_warp_reduce_add_u32(i32 -1, i32 %thread)
  %is_first = icmp eq i32 %thread, 0
  br i1 %is_first, label %print, label %done
print:
  %x = call double @strtod(ptr @number, ptr null)
  call i32 (ptr, i64, ptr, ...) @snprintf(ptr %text, i64 16, ptr @exponent, double %x)
  %length = call i64 @strlen(ptr %text)
  %same = call double (i32, ...) @second(i32 0, i32 1, double %x)
  %y = call double @erf(double %same)
  call i32 (ptr, ...) @printf(ptr @line, i32 %sum, ptr %text, i64 %length, double %y)
  br label %done
done:
  ret void
}
