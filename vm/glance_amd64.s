//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA constants<>+0(SB)/4, $0x02020202
DATA constants<>+4(SB)/4, $0x0f0f0f0f
GLOBL constants<>(SB), RODATA|NOPTR, $8

// rawBytes holds '#', '%' and '*' at their low nibbles. Its other bytes are not at theirs.
DATA rawBytes<>+0(SB)/8, $0x0000250023000001
DATA rawBytes<>+8(SB)/8, $0x00000000002a0000
GLOBL rawBytes<>(SB), RODATA|NOPTR, $16

// RAW sets out to those of the 32 bytes in text that are not in normal form.
#define RAW(text, out) \
	VPSHUFB   text, Y13, Y4 \
	VPCMPEQB  text, Y4, Y4  \
	VPMOVMSKB Y4, out

// CANDIDATES sets out to those of 32 labels, from number k in the column at CX, that are empty or agree with
// the text at their first byte and their probe. Y1 and Y2 are the halves of the text,
// in both lanes, and Y3 is its first byte.
#define CANDIDATES(k, out) \
	VMOVDQU   k(CX)(R9*1), Y4     \
	VPSUBUSB  Y7, Y4, Y5          \
	VPSHUFB   Y5, Y1, Y9          \
	VPSHUFB   Y5, Y2, Y6          \
	VPSLLW    $3, Y5, Y5          \
	VPBLENDVB Y5, Y6, Y9, Y5      \
	VPCMPEQB  k(CX)(R9*2), Y5, Y5 \
	VPCMPEQB  k(CX), Y3, Y6       \
	VPCMPEQB  Y8, Y4, Y4          \
	VPAND     Y5, Y6, Y5          \
	VPOR      Y4, Y5, Y5          \
	VPMOVMSKB Y5, out

// SHORT compares the two bytes at offset from the action in BX with those of a short Accept.
#define SHORT(offset) \
	MOVWLZX offset(DI)(BX*1), R12 \
	ANDL    $0xc0ff, R12          \
	CMPL    R12, $'#'

// byDepth sorts the bytes of four entries by depth. With tableOrder, it helps to
// take the tables of a Gate apart.
DATA byDepth<>+0(SB)/8, $0x0d0905010c080400
DATA byDepth<>+8(SB)/8, $0x0f0b07030e0a0602
GLOBL byDepth<>(SB), RODATA|NOPTR, $16

DATA tableOrder<>+0(SB)/8, $0x0000000400000000
DATA tableOrder<>+8(SB)/8, $0x0000000500000001
DATA tableOrder<>+16(SB)/8, $0x0000000600000002
DATA tableOrder<>+24(SB)/8, $0x0000000700000003
GLOBL tableOrder<>(SB), RODATA|NOPTR, $32

// TABLES loads Low or High as a table for each depth, in both lanes.
#define TABLES(offset, d0, d1, d2, d3) \
	VMOVDQU    offset(DI), d0      \
	VMOVDQU    (offset+32)(DI), d2 \
	VPSHUFB    Y4, d0, d0          \
	VPSHUFB    Y4, d2, d2          \
	VPUNPCKLDQ d2, d0, d1          \
	VPUNPCKHDQ d2, d0, d3          \
	VPERMD     d1, Y5, d0          \
	VPERMD     d1, Y6, d1          \
	VPERMD     d3, Y5, d2          \
	VPERMD     d3, Y6, d3

// PRUNE sets out to the buckets that the 32 bytes at offset(SI) rule out, by the tables low and high.
#define PRUNE(offset, low, high, out) \
	VMOVDQU offset(SI), out \
	VPSRLW  $4, out, Y5     \
	VPAND   Y6, out, out    \
	VPAND   Y6, Y5, Y5      \
	VPSHUFB out, low, out   \
	VPSHUFB Y5, high, Y5    \
	VPOR    Y5, out, out

// CLOSED sets out to those of the 32 positions from offset(SI) that the Gate does not pass.
#define CLOSED(offset, out) \
	PRUNE(offset, Y1, Y9, Y0)      \
	PRUNE((offset+1), Y2, Y10, Y4) \
	VPOR      Y4, Y0, Y0           \
	PRUNE((offset+2), Y3, Y11, Y4) \
	VPOR      Y4, Y0, Y0           \
	PRUNE((offset+3), Y7, Y12, Y4) \
	VPOR      Y4, Y0, Y0           \
	VPCMPEQB  Y8, Y0, Y0           \
	VPMOVMSKB Y0, out

// func glance(code program.Code, state, loop int, text string, asWritten bool) (s sight)
//
// DI is the code, R8 the list, SI the text and DX its length, up to 64. The numbers that
// stand for the layout are those of program.State, program.Loop and program.AppendAccept.
TEXT ·glance(SB), NOSPLIT, $0-80
	MOVQ text_base+32(FP), SI
	MOVQ text_len+40(FP), DX
	MOVL SI, AX
	ANDL $4095, AX
	CMPL AX, ·lastOffset(SB)
	JGT  pageEnd

vector:
	VMOVDQU        (SI), Y0
	VBROADCASTI128 rawBytes<>(SB), Y13
	MOVL           $64, CX
	CMPQ           DX, CX
	CMOVQHI        CX, DX
	XORL           R10, R10 // others
	XORL           R11, R11 // best
	RAW(Y0, AX)
	BZHIL          DX, AX, AX
	JNE            raw

normal:
	MOVQ       code_base+0(FP), DI
	MOVQ       loop+24(FP), AX
	PREFETCHT0 (DI)(AX*1) // the Gate, or else the first rules
	PREFETCHT0 64(DI)(AX*1)
	PREFETCHT0 128(DI)(AX*1)
	MOVQ       state+16(FP), R8
	TESTQ      R8, R8
	JEQ        listed

	ADDQ           DI, R8
	TESTB          $0x80, (R8)
	JNE            fork
	MOVBLZX        1(R8), R9 // the number of labels
	XORL           R14, R14  // those that are done
	PREFETCHT0     64(R8)
	PREFETCHT0     128(R8)
	VBROADCASTI128 (SI), Y1
	VBROADCASTI128 16(SI), Y2
	VPBROADCASTB   X0, Y3
	VPBROADCASTD   constants<>+0(SB), Y7
	VPXOR          Y8, Y8, Y8
	MOVL           R9, R13

sixtyFour: // of the R13 labels that are left
	LEAQ 2(R8)(R14*1), CX
	CANDIDATES(0, AX)
	CMPL R13, $32
	JLS  tested
	CANDIDATES(32, BX)
	SHLQ $32, BX
	ORQ  BX, AX

tested:
	BZHIQ R13, AX, AX
	JEQ   next

candidate:
	TZCNTQ  AX, CX
	ADDL    R14, CX
	LEAQ    2(R8)(R9*1), BX
	MOVBLZX (BX)(CX*1), R13 // its length
	LEAQ    (BX)(R9*2), R12
	MOVWLZX (R12)(CX*2), BX // its label
	TESTB   $2, (R8)        // HasFarLabels
	JNE     far

compare:
	VPCMPEQB  (DI)(BX*1), Y0, Y4
	VPMOVMSKB Y4, R12
	BZHIL     DX, R12, R12
	NOTL      R12
	BZHIL     R13, R12, R12
	JNE       tried
	ADDL      R13, BX // its action
	SHORT(0)
	JNE       other

accept:
	MOVBLZX 2(DI)(BX*1), R12
	SHLQ    $32, R12
	NOTL    BX
	ORQ     BX, R12
	CMPQ    R12, R11
	CMOVQHI R12, R11

tried:
	BLSRQ AX, AX
	JNE   candidate

next:
	ADDL $64, R14
	MOVL R9, R13
	SUBL R14, R13
	JGT  sixtyFour

listed:
	MOVQ  loop+24(FP), AX
	TESTQ AX, AX
	JEQ   done

	LEAQ           6(DI)(AX*1), DI // the Gate
	VBROADCASTI128 byDepth<>(SB), Y4
	VBROADCASTI128 tableOrder<>+0(SB), Y5
	VBROADCASTI128 tableOrder<>+16(SB), Y6
	TABLES(0, Y1, Y2, Y3, Y7)
	TABLES(64, Y9, Y10, Y11, Y12)
	VPBROADCASTD   constants<>+4(SB), Y6
	VPCMPEQB       Y8, Y8, Y8
	CLOSED(0, AX)
	CMPL           DX, $32
	JLS            gated
	VMOVDQU        32(SI), Y0
	RAW(Y0, BX)
	SHLQ           $32, BX
	BZHIQ          DX, BX, BX
	JEQ            secondHalf
	CMPB           asWritten+48(FP), $0
	JNE            giveUp

secondHalf:
	CLOSED(32, BX)
	SHLQ $32, BX
	ORQ  BX, AX

gated:
	NOTQ  AX
	BZHIQ DX, AX, AX

done:
	MOVQ R11, s_best+56(FP)
	MOVQ R10, s_others+64(FP)
	MOVQ AX, s_starts+72(FP)
	VZEROUPPER
	RET

raw:
	CMPB asWritten+48(FP), $0
	JEQ  normal

giveUp:
	XORL R11, R11
	XORL AX, AX
	MOVQ $const_notNormal, R10
	JMP  done

far:
	MOVL (R12)(CX*4), BX
	JMP  compare

other: // a final '*' or '$' may stand before the Accept, if the byte after the label was seen
	CMPL R13, $32
	JEQ  listOther
	SHORT(1)
	JNE  listOther
	INCL BX
	CMPB -1(DI)(BX*1), $'*'
	JEQ  accept
	CMPB -1(DI)(BX*1), $'$'
	JNE  listOther
	CMPL R13, DX
	JEQ  accept
	JMP  tried

listOther:
	SHLQ $8, R10
	LEAQ 1(R10)(CX*1), R10
	JMP  tried

fork:
	MOVQ $const_atFork, R10
	JMP  listed

pageEnd:
	CMPQ DX, $const_gateReach
	JLT  portable
	CMPL ·lastOffset(SB), $0
	JGT  vector

portable:
	JMP ·glancePortable(SB)
