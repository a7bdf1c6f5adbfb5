//go:build !purego

#include "textflag.h"

// MEMBERS sets bit i of out if byte i of the 16 at addr is in X0, X1 or X2.
#define MEMBERS(addr, out) \
	MOVOU    addr, X3 \
	MOVO     X3, X4   \
	MOVO     X3, X5   \
	PCMPEQB  X0, X3   \
	PCMPEQB  X1, X4   \
	PCMPEQB  X2, X5   \
	POR      X4, X3   \
	POR      X5, X3   \
	PMOVMSKB X3, out

// func indexVector(set *Set, s string) int
//
// It reads 32 bytes at a time, so that few lines and hardly any host names take
// a second turn. Like the runtime's IndexByte, it may load bytes next to s, but
// only from a page that s lies in.
TEXT ·indexVector(SB), NOSPLIT, $0-32
	MOVQ  set+0(FP), DI
	MOVQ  s_base+8(FP), SI
	MOVQ  s_len+16(FP), DX
	MOVOU (DI), X0
	MOVOU 16(DI), X1
	MOVOU 32(DI), X2
	XORL  R8, R8 // the index of the next byte

loop:
	CMPQ R8, DX
	JAE  none
	LEAQ (SI)(R8*1), DI
	MOVL DI, CX
	ANDL $4095, CX
	CMPL CX, $(4096-32)
	JA   pageEnd
	MEMBERS((DI), AX)
	MEMBERS(16(DI), BX)
	SHLL $16, BX
	ORL  BX, AX
	JNE  found
	ADDQ $32, R8
	JMP  loop

pageEnd: // load the page's last 32 bytes, and drop those before the next byte
	ANDL  $31, CX
	SUBQ  CX, DI
	MEMBERS((DI), AX)
	MEMBERS(16(DI), BX)
	SHLL  $16, BX
	ORL   BX, AX
	SHRL  CX, AX
	TESTL AX, AX
	JNE   found
	SUBQ  CX, R8
	ADDQ  $32, R8
	JMP   loop

found:
	TZCNTL  AX, AX // BSF where there is no TZCNT, which is the same here
	ADDQ    R8, AX
	CMPQ    AX, DX
	CMOVQCS AX, DX

none:
	MOVQ DX, ret+24(FP)
	RET
