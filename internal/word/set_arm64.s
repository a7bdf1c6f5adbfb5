//go:build !purego

#include "textflag.h"

// MEMBERS sets each byte of v to its bit in V3 if it is in V0, V1 or V2, and otherwise to 0.
#define MEMBERS(v) \
	VCMEQ V0.B16, v.B16, V6.B16  \
	VCMEQ V1.B16, v.B16, V7.B16  \
	VCMEQ V2.B16, v.B16, v.B16   \
	VORR  V6.B16, V7.B16, V6.B16 \
	VORR  V6.B16, v.B16, v.B16   \
	VAND  V3.B16, v.B16, v.B16

// func indexVector(set *Set, s string) int
//
// It reads aligned pieces of 32 bytes, and so may load bytes next to s, but only from
// a page that s lies in.
TEXT ·indexVector(SB), NOSPLIT, $0-32
	MOVD set+0(FP), R0
	MOVD s_base+8(FP), R1
	MOVD s_len+16(FP), R2
	CBZ  R2, none
	VLD1 (R0), [V0.B16, V1.B16, V2.B16]
	MOVD $0x8040201008040201, R3
	VDUP R3, V3.D2
	AND  $31, R1, R5 // the bytes of the piece that are before s
	SUB  R5, R1, R1
	NEG  R5, R4      // the index of the piece
	MOVD $-1, R6
	LSL  R5, R6, R6

loop:
	VLD1.P 32(R1), [V4.B16, V5.B16]
	MEMBERS(V4)
	MEMBERS(V5)
	VADDP  V5.B16, V4.B16, V4.B16
	VADDP  V4.B16, V4.B16, V4.B16
	VADDP  V4.B16, V4.B16, V4.B16
	VMOV   V4.S[0], R3
	AND    R6, R3, R3
	CBNZ   R3, found
	MOVD   $-1, R6
	ADD    $32, R4
	CMP    R2, R4
	BLT    loop
	B      none

found:
	RBIT R3, R3
	CLZ  R3, R3
	ADD  R4, R3
	CMP  R2, R3
	CSEL LT, R3, R2, R2

none:
	MOVD R2, ret+24(FP)
	RET
