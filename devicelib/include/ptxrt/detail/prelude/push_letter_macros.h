// Undefines macros of one letter, such as -DN=1024, until PTXRT_POP_LETTER_MACROS. The headers that
// are read before a user's file have parameters of those names. This file may be included again.

#define PTXRT_PRAGMA(text) _Pragma(#text)
// clang-format off
#define PTXRT_EACH_LETTER(action) \
  PTXRT_PRAGMA(action("A")) PTXRT_PRAGMA(action("B")) PTXRT_PRAGMA(action("C")) \
  PTXRT_PRAGMA(action("D")) PTXRT_PRAGMA(action("E")) PTXRT_PRAGMA(action("F")) \
  PTXRT_PRAGMA(action("G")) PTXRT_PRAGMA(action("H")) PTXRT_PRAGMA(action("I")) \
  PTXRT_PRAGMA(action("J")) PTXRT_PRAGMA(action("K")) PTXRT_PRAGMA(action("L")) \
  PTXRT_PRAGMA(action("M")) PTXRT_PRAGMA(action("N")) PTXRT_PRAGMA(action("O")) \
  PTXRT_PRAGMA(action("P")) PTXRT_PRAGMA(action("Q")) PTXRT_PRAGMA(action("R")) \
  PTXRT_PRAGMA(action("S")) PTXRT_PRAGMA(action("T")) PTXRT_PRAGMA(action("U")) \
  PTXRT_PRAGMA(action("V")) PTXRT_PRAGMA(action("W")) PTXRT_PRAGMA(action("X")) \
  PTXRT_PRAGMA(action("Y")) PTXRT_PRAGMA(action("Z")) PTXRT_PRAGMA(action("a")) \
  PTXRT_PRAGMA(action("b")) PTXRT_PRAGMA(action("c")) PTXRT_PRAGMA(action("d")) \
  PTXRT_PRAGMA(action("e")) PTXRT_PRAGMA(action("f")) PTXRT_PRAGMA(action("g")) \
  PTXRT_PRAGMA(action("h")) PTXRT_PRAGMA(action("i")) PTXRT_PRAGMA(action("j")) \
  PTXRT_PRAGMA(action("k")) PTXRT_PRAGMA(action("l")) PTXRT_PRAGMA(action("m")) \
  PTXRT_PRAGMA(action("n")) PTXRT_PRAGMA(action("o")) PTXRT_PRAGMA(action("p")) \
  PTXRT_PRAGMA(action("q")) PTXRT_PRAGMA(action("r")) PTXRT_PRAGMA(action("s")) \
  PTXRT_PRAGMA(action("t")) PTXRT_PRAGMA(action("u")) PTXRT_PRAGMA(action("v")) \
  PTXRT_PRAGMA(action("w")) PTXRT_PRAGMA(action("x")) PTXRT_PRAGMA(action("y")) \
  PTXRT_PRAGMA(action("z"))
// clang-format on
#define PTXRT_POP_LETTER_MACROS PTXRT_EACH_LETTER(pop_macro)

PTXRT_EACH_LETTER(push_macro)
#undef A
#undef B
#undef C
#undef D
#undef E
#undef F
#undef G
#undef H
#undef I
#undef J
#undef K
#undef L
#undef M
#undef N
#undef O
#undef P
#undef Q
#undef R
#undef S
#undef T
#undef U
#undef V
#undef W
#undef X
#undef Y
#undef Z
#undef a
#undef b
#undef c
#undef d
#undef e
#undef f
#undef g
#undef h
#undef i
#undef j
#undef k
#undef l
#undef m
#undef n
#undef o
#undef p
#undef q
#undef r
#undef s
#undef t
#undef u
#undef v
#undef w
#undef x
#undef y
#undef z
