//go:build !purego

#include "textflag.h"

DATA constants<>+0(SB)/4, $0x0f0f0f0f
DATA constants<>+4(SB)/4, $0x25252525 // '%'
DATA constants<>+8(SB)/4, $0x23232323 // '#'
GLOBL constants<>(SB), RODATA|NOPTR, $12

// PRUNE clears from alive the buckets that the 32 bytes at offset(SI) rule out,
// by the tables in Y2 and Y3.
#define PRUNE(offset, alive) \
	VMOVDQU offset(SI), Y4   \
	VPSRLW  $4, Y4, Y5       \
	VPAND   Y6, Y4, Y4       \
	VPAND   Y6, Y5, Y5       \
	VPSHUFB Y4, Y2, Y4       \
	VPSHUFB Y5, Y3, Y5       \
	VPAND   Y4, Y5, Y4       \
	VPAND   Y4, alive, alive

// DEPTH applies the tables for byte k of a run to all 64 positions.
#define DEPTH(k) \
	VBROADCASTI128 (32*k)(DI), Y2    \
	VBROADCASTI128 (32*k+16)(DI), Y3 \
	PRUNE(k, Y0)                     \
	PRUNE((32+k), Y1)

// MASK gathers the high bits of the bytes of Y0 and Y1 in AX.
#define MASK \
	VPMOVMSKB Y0, AX \
	VPMOVMSKB Y1, BX \
	SHLQ      $32, BX \
	ORQ       BX, AX

// func passGateVector(gate *program.Gate, buckets byte, text string) (starts, escapes uint64)
TEXT ·passGateVector(SB), NOSPLIT, $0-48
	MOVQ         gate+0(FP), DI
	MOVBLZX      buckets+8(FP), AX
	MOVQ         text_base+16(FP), SI
	VMOVD        AX, X0
	VPBROADCASTB X0, Y0
	VMOVDQA      Y0, Y1
	VPBROADCASTD constants<>+0(SB), Y6
	DEPTH(0)
	DEPTH(1)
	DEPTH(2)
	DEPTH(3)
	VPXOR        Y2, Y2, Y2
	VPCMPEQB     Y2, Y0, Y0
	VPCMPEQB     Y2, Y1, Y1
	MASK
	NOTQ         AX
	MOVQ         AX, starts+32(FP)

	VPBROADCASTD constants<>+4(SB), Y2
	VPBROADCASTD constants<>+8(SB), Y3
	VPCMPEQB     (SI), Y2, Y0
	VPCMPEQB     (SI), Y3, Y4
	VPOR         Y4, Y0, Y0
	VPCMPEQB     32(SI), Y2, Y1
	VPCMPEQB     32(SI), Y3, Y4
	VPOR         Y4, Y1, Y1
	MASK
	MOVQ         AX, escapes+40(FP)
	VZEROUPPER
	RET
