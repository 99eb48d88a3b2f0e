; The functions on 128-bit integers that compilers call by name, as libgcc and compiler-rt have them.
; The build lowers this file like any other IR, which gives each instruction its algorithm.
target triple = "nvptx64-nvidia-cuda"

define weak i128 @__divti3(i128 %a, i128 %b) nounwind {
  %result = sdiv i128 %a, %b
  ret i128 %result
}

define weak i128 @__udivti3(i128 %a, i128 %b) nounwind {
  %result = udiv i128 %a, %b
  ret i128 %result
}

define weak i128 @__modti3(i128 %a, i128 %b) nounwind {
  %result = srem i128 %a, %b
  ret i128 %result
}

define weak i128 @__umodti3(i128 %a, i128 %b) nounwind {
  %result = urem i128 %a, %b
  ret i128 %result
}

define weak i128 @__divmodti4(i128 %a, i128 %b, ptr %remainder) nounwind {
  %quotient = sdiv i128 %a, %b
  %taken = mul i128 %quotient, %b
  %rest = sub i128 %a, %taken
  store i128 %rest, ptr %remainder, align 8
  ret i128 %quotient
}

; %remainder may be null.
define weak i128 @__udivmodti4(i128 %a, i128 %b, ptr %remainder) nounwind {
  %quotient = udiv i128 %a, %b
  %is_wanted = icmp ne ptr %remainder, null
  br i1 %is_wanted, label %store, label %done
store:
  %taken = mul i128 %quotient, %b
  %rest = sub i128 %a, %taken
  store i128 %rest, ptr %remainder, align 8
  br label %done
done:
  ret i128 %quotient
}

define weak i128 @__multi3(i128 %a, i128 %b) nounwind {
  %result = mul i128 %a, %b
  ret i128 %result
}

define weak i128 @__muloti4(i128 %a, i128 %b, ptr %overflow) nounwind {
  %both = call { i128, i1 } @llvm.smul.with.overflow.i128(i128 %a, i128 %b)
  %flag = extractvalue { i128, i1 } %both, 1
  %word = zext i1 %flag to i32
  store i32 %word, ptr %overflow
  %product = extractvalue { i128, i1 } %both, 0
  ret i128 %product
}

declare { i128, i1 } @llvm.smul.with.overflow.i128(i128, i128)

define weak i128 @__ashlti3(i128 %a, i32 %bits) nounwind {
  %count = zext i32 %bits to i128
  %result = shl i128 %a, %count
  ret i128 %result
}

define weak i128 @__ashrti3(i128 %a, i32 %bits) nounwind {
  %count = zext i32 %bits to i128
  %result = ashr i128 %a, %count
  ret i128 %result
}

define weak i128 @__lshrti3(i128 %a, i32 %bits) nounwind {
  %count = zext i32 %bits to i128
  %result = lshr i128 %a, %count
  ret i128 %result
}

define weak i128 @__fixsfti(float %a) nounwind {
  %result = fptosi float %a to i128
  ret i128 %result
}

define weak i128 @__fixdfti(double %a) nounwind {
  %result = fptosi double %a to i128
  ret i128 %result
}

define weak i128 @__fixunssfti(float %a) nounwind {
  %result = fptoui float %a to i128
  ret i128 %result
}

define weak i128 @__fixunsdfti(double %a) nounwind {
  %result = fptoui double %a to i128
  ret i128 %result
}

define weak float @__floattisf(i128 %a) nounwind {
  %result = sitofp i128 %a to float
  ret float %result
}

define weak double @__floattidf(i128 %a) nounwind {
  %result = sitofp i128 %a to double
  ret double %result
}

define weak float @__floatuntisf(i128 %a) nounwind {
  %result = uitofp i128 %a to float
  ret float %result
}

define weak double @__floatuntidf(i128 %a) nounwind {
  %result = uitofp i128 %a to double
  ret double %result
}
