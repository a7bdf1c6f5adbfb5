//go:build !purego

#include "textflag.h"

DATA constants<>+0(SB)/4, $0x0f0f0f0f
DATA constants<>+4(SB)/4, $0x25252525 // '%'
DATA constants<>+8(SB)/4, $0x23232323 // '#'
GLOBL constants<>(SB), RODATA|NOPTR, $12

// SIEVE clears from alive the buckets that the 32 bytes at offset(SI) rule out,
// by the tables in Y2 and Y3.
#define SIEVE(offset, alive) \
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
	SIEVE(k, Y0)                     \
	SIEVE((32+k), Y1)

// MASK gathers the high bits of the bytes of Y0 and Y1 in AX.
#define MASK \
	VPMOVMSKB Y0, AX \
	VPMOVMSKB Y1, BX \
	SHLQ      $32, BX \
	ORQ       BX, AX

// func scanAVX2(f *compile.Filter, buckets byte, text *byte) (starts, escapes uint64)
TEXT ·scanAVX2(SB), NOSPLIT, $0-40
	MOVQ         f+0(FP), DI
	MOVBLZX      buckets+8(FP), AX
	MOVQ         text+16(FP), SI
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
	MOVQ         AX, starts+24(FP)

	VPBROADCASTD constants<>+4(SB), Y2
	VPBROADCASTD constants<>+8(SB), Y3
	VPCMPEQB     (SI), Y2, Y0
	VPCMPEQB     (SI), Y3, Y4
	VPOR         Y4, Y0, Y0
	VPCMPEQB     32(SI), Y2, Y1
	VPCMPEQB     32(SI), Y3, Y4
	VPOR         Y4, Y1, Y1
	MASK
	MOVQ         AX, escapes+32(FP)
	VZEROUPPER
	RET

// func hasAVX2() bool
TEXT ·hasAVX2(SB), NOSPLIT, $0-1
	MOVB $0, ret+0(FP)
	XORL AX, AX
	CPUID
	CMPL AX, $7 // the highest leaf
	JB   done
	MOVL $1, AX
	CPUID
	NOTL CX
	TESTL $(3<<27), CX // OSXSAVE and AVX
	JNE  done
	XORL CX, CX
	XGETBV
	NOTL AX
	TESTL $6, AX // XMM and YMM state
	JNE  done
	MOVL $7, AX
	XORL CX, CX
	CPUID
	BTL  $5, BX // AVX2
	SETCS ret+0(FP)

done:
	RET
