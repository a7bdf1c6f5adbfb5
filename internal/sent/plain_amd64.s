//go:build !purego

#include "textflag.h"

DATA masks<>+0(SB)/4, $0x5d5d5d5d  // moves '#' to the least signed byte
DATA masks<>+4(SB)/4, $0xd7d7d7d7  // where that moves 'z'
DATA masks<>+8(SB)/4, $0x1d1d1d1d
DATA masks<>+12(SB)/4, $0x1c1c1c1c
DATA masks<>+16(SB)/4, $0x1f1f1f1f
DATA masks<>+20(SB)/4, $"////"
DATA masks<>+24(SB)/4, $"...."
DATA masks<>+28(SB)/4, $"%%%%"
DATA masks<>+32(SB)/4, $"2222"
DATA masks<>+36(SB)/4, $"eeee"
DATA masks<>+40(SB)/4, $"    "
GLOBL masks<>(SB), RODATA|NOPTR, $44

// SUSPECTS is suspects for the 32 bytes at off(SI). It sets bit i of one, two or
// three if byte i starts a suspect of that many bytes.
#define SUSPECTS(off, one, two, three) \
	VMOVDQU   off(SI), Y0          \
	VPADDB    Y0, Y3, Y1           \
	VPCMPGTB  Y4, Y1, Y1           \
	VPAND     Y0, Y5, Y2           \
	VPCMPEQB  Y2, Y6, Y2           \
	VPOR      Y2, Y1, Y1           \
	VPAND     Y0, Y7, Y2           \
	VPCMPEQB  Y2, Y14, Y2          \
	VPOR      Y2, Y1, Y1           \
	VPMOVMSKB Y1, one              \
	VPCMPEQB  Y0, Y8, Y1           \
	VPCMPEQB  (off+1)(SI), Y9, Y2  \
	VPAND     Y2, Y1, Y1           \
	VPMOVMSKB Y1, two              \
	VPCMPEQB  Y0, Y10, Y1          \
	VPCMPEQB  (off+1)(SI), Y11, Y2 \
	VPAND     Y2, Y1, Y1           \
	VPOR      (off+2)(SI), Y13, Y2 \
	VPCMPEQB  Y2, Y12, Y2          \
	VPAND     Y2, Y1, Y1           \
	VPMOVMSKB Y1, three

// func isCleanVector(s string) bool
//
// It reads 64 bytes at a time, so that most paths take no branch on their length.
// A turn that is not the last moves on by 62, so that it can drop the suspects that
// end past its 64 bytes just as the last drops those that end past s.
TEXT ·isCleanVector(SB), NOSPLIT, $0-17
	MOVQ         s_base+0(FP), SI
	MOVQ         s_len+8(FP), CX
	VPBROADCASTD masks<>+0(SB), Y3
	VPBROADCASTD masks<>+4(SB), Y4
	VPBROADCASTD masks<>+8(SB), Y5
	VPBROADCASTD masks<>+12(SB), Y6
	VPBROADCASTD masks<>+16(SB), Y7
	VPBROADCASTD masks<>+20(SB), Y8
	VPBROADCASTD masks<>+24(SB), Y9
	VPBROADCASTD masks<>+28(SB), Y10
	VPBROADCASTD masks<>+32(SB), Y11
	VPBROADCASTD masks<>+36(SB), Y12
	VPBROADCASTD masks<>+40(SB), Y13
	VPXOR        Y14, Y14, Y14
	XORL         DI, DI               // all suspects so far

loop:
	SUSPECTS(0, AX, BX, DX)
	SUSPECTS(32, R8, R9, R10)
	LEAQ (AX)(BX*2), AX // by the byte at which they end; no two end at the same
	LEAQ (AX)(DX*4), AX
	LEAQ (R8)(R9*2), R8
	LEAQ (R8)(R10*4), R8
	SHLQ $32, R8
	ORQ  R8, AX
	CMPQ CX, $64
	JLE  last
	ORQ  AX, DI
	ADDQ $62, SI
	SUBQ $62, CX
	JMP  loop

last:
	NEGQ  CX
	SHLQ  CX, AX // by 64-CX
	ORQ   AX, DI
	SETEQ ret+16(FP)
	VZEROUPPER
	RET
