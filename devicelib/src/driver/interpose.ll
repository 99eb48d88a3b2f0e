; Redirects a module's calls of NVIDIA's heap to block_sizes.cu, and tells whether the module has a
; realloc. It is IR because C can express neither.
target triple = "nvptx64-nvidia-cuda"

; These are inlined and never emitted, so in PTX each name still means NVIDIA's system call.
define available_externally ptr @malloc(i64 %size) alwaysinline {
  %block = call ptr @malloc_ptxrt(i64 %size)
  ret ptr %block
}

define available_externally ptr @__cuda_syscall_aligned_malloc(i64 %size, i64 %alignment) alwaysinline {
  %block = call ptr @__cuda_syscall_aligned_malloc_ptxrt(i64 %size, i64 %alignment)
  ret ptr %block
}

define available_externally void @free(ptr %block) alwaysinline {
  call void @free_ptxrt(ptr %block)
  ret void
}

declare ptr @malloc_ptxrt(i64)
declare ptr @__cuda_syscall_aligned_malloc_ptxrt(i64, i64)
declare void @free_ptxrt(ptr)

; LLVM drops such a definition from the library unless something there names it.
@ptxrt_interposed = addrspace(1) constant [3 x ptr] [ptr @malloc, ptr @__cuda_syscall_aligned_malloc, ptr @free]

; Only realloc lets this variable's address escape. So the optimiser knows its value in just those
; modules that have no realloc, and there the table of sizes folds away and NVIDIA's calls are bare.
@ptxrt_realloc_witness = internal addrspace(1) global i8 0

define zeroext i1 @ptxrt_may_realloc() alwaysinline {
  %value = load i8, ptr addrspace(1) @ptxrt_realloc_witness
  %is_known = call i1 @llvm.is.constant.i8(i8 %value)
  %may = xor i1 %is_known, true
  ret i1 %may
}

define void @ptxrt_announce_realloc() alwaysinline {
  call void asm sideeffect "", "l"(ptr addrspace(1) @ptxrt_realloc_witness)
  ret void
}
