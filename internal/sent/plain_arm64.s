//go:build !purego

#include "textflag.h"

// From offset 16-n, these are n bytes of ones and then zeros.
DATA ones<>+0(SB)/8, $-1
DATA ones<>+8(SB)/8, $-1
DATA ones<>+16(SB)/8, $0
DATA ones<>+24(SB)/8, $0
GLOBL ones<>(SB), RODATA|NOPTR, $32

// func isCleanVector(s string) bool
//
// It reads 16 bytes at a time. V0 holds them, V1 the byte before each, and V2 the one before
// that, so each suspect is found at its last byte.
TEXT ·isCleanVector(SB), NOSPLIT, $0-17
	MOVD  s_base+0(FP), R0
	MOVD  s_len+8(FP), R1
	VMOVI $'#', V16.B16
	VMOVI $('z'+1-'#'), V17.B16
	VMOVI $0x1d, V18.B16
	VMOVI $0x1c, V19.B16
	VMOVI $0x1f, V20.B16
	VMOVI $'/', V21.B16
	VMOVI $'.', V22.B16
	VMOVI $'%', V23.B16
	VMOVI $'2', V24.B16
	VMOVI $'e', V25.B16
	VMOVI $0x20, V26.B16
	VMOVI $0, V27.B16
	VMOVI $0, V6.B16 // the last 16
	VMOVI $0, V7.B16 // all suspects so far

loop:
	VLD1.P 16(R0), [V0.B16]
	VEXT   $15, V0.B16, V6.B16, V1.B16
	VEXT   $14, V0.B16, V6.B16, V2.B16
	VMOV   V0.B16, V6.B16
	VSUB   V16.B16, V0.B16, V3.B16
	VUMAX  V17.B16, V3.B16, V4.B16
	VCMEQ  V3.B16, V4.B16, V3.B16
	VAND   V18.B16, V0.B16, V4.B16
	VCMEQ  V19.B16, V4.B16, V4.B16
	VORR   V4.B16, V3.B16, V3.B16
	VAND   V20.B16, V0.B16, V4.B16
	VCMEQ  V27.B16, V4.B16, V4.B16
	VORR   V4.B16, V3.B16, V3.B16
	VCMEQ  V21.B16, V1.B16, V4.B16
	VCMEQ  V22.B16, V0.B16, V5.B16
	VAND   V5.B16, V4.B16, V4.B16
	VORR   V4.B16, V3.B16, V3.B16
	VCMEQ  V23.B16, V2.B16, V2.B16
	VCMEQ  V24.B16, V1.B16, V1.B16
	VORR   V26.B16, V0.B16, V0.B16
	VCMEQ  V25.B16, V0.B16, V0.B16
	VAND   V2.B16, V1.B16, V1.B16
	VAND   V1.B16, V0.B16, V0.B16
	VORR   V0.B16, V3.B16, V3.B16
	SUBS   $16, R1
	BLE    last
	VORR   V3.B16, V7.B16, V7.B16
	B      loop

last: // -R1 of its bytes are past s
	MOVD $ones<>(SB), R2
	SUB  R1, R2
	VLD1 (R2), [V0.B16]
	VAND V0.B16, V3.B16, V3.B16
	VORR V3.B16, V7.B16, V7.B16
	VMOV V7.D[0], R0
	VMOV V7.D[1], R1
	ORR  R1, R0
	CMP  $0, R0
	CSET EQ, R0
	MOVB R0, ret+16(FP)
	RET
