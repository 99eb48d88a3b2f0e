; What simple front ends write, and a CPU takes: empty values, any names, weak references, odd
; integers and rough declarations. Each gave invalid PTX or a crash.
;
; RUN: %run %s --no-toolkit -O0 | FileCheck %s --match-full-lines
; RUN: %run %s --no-toolkit | FileCheck %s --match-full-lines

%unit = type { {}, [0 x i32] }
$"binary|" = comdat any

@format = private constant [10 x i8] c"%d %d %d\0A\00"
@"caf\C3\A9" = global i32 4
@table.1 = global i24 -2
@small = internal global i7 -1
@mask = global <4 x i1> <i1 true, i1 false, i1 true, i1 true>
@nothing = global %unit zeroinitializer
@absent = extern_weak global i32

declare extern_weak void @hook()
declare i32 @printf(ptr, ...)
declare i32 @strlen(ptr)
declare ptr @malloc(i32)
declare void @puts(ptr)

define linkonce_odr i32 @"binary|"(i32 %a) noinline comdat {
  ret i32 %a
}

define i32 @"binary&"(i32 %a) noinline {
  %negated = sub i32 0, %a
  ret i32 %negated
}

define %unit @module.show({} %first, ptr byval(%unit) %copied, i32 %a, i32 %b, i32 %c) noinline {
  call i32 (ptr, ...) @printf(ptr @format, i32 %a, i32 %b, i32 %c)
  %result = insertvalue %unit poison, {} %first, 0
  ret %unit %result
}

define i32 @main() {
  ; CHECK: 4 -4 9
  %four = load i32, ptr @"caf\C3\A9"
  %or = call i32 @"binary|"(i32 %four)
  %and = call i32 @"binary&"(i32 %four)
  %length = call i32 @strlen(ptr @format)
  %empty = call %unit @module.show({} poison, ptr byval(%unit) @nothing, i32 %or, i32 %and, i32 %length)
  store %unit %empty, ptr @nothing

  ; CHECK-NEXT: -2 127 0
  %odd = load volatile i24, ptr @table.1
  %signed = sext i24 %odd to i32
  %bits = load volatile i7, ptr @small
  %unsigned = zext i7 %bits to i32
  %has_hook = icmp ne ptr @hook, null
  %has_variable = icmp ne ptr @absent, null
  %has_any = or i1 %has_hook, %has_variable
  %any = zext i1 %has_any to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %signed, i32 %unsigned, i32 %any)

  ; CHECK-NEXT: 13 0 0
  %lanes = load volatile i4, ptr @mask
  %mask = zext i4 %lanes to i32
  call i32 (ptr, ...) @printf(ptr @format, i32 %mask, i32 0, i32 0)

  ; CHECK-NEXT: ok
  %text = call ptr @malloc(i32 3)
  store [3 x i8] c"ok\00", ptr %text
  call void @puts(ptr %text)
  br i1 %has_hook, label %hooked, label %done
hooked:
  call void @hook()
  br label %done
done:
  ret i32 0
}
