//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA bytes<>+0(SB)/4, $"&&&&" // the least that stands for itself
DATA bytes<>+4(SB)/4, $"****"
GLOBL bytes<>(SB), RODATA|NOPTR, $8

DATA disallow<>(SB)/8, $"disallow"
GLOBL disallow<>(SB), RODATA|NOPTR, $8
DATA allow<>(SB)/8, $"\x00\x00\x00allow"
GLOBL allow<>(SB), RODATA|NOPTR, $8

// COPY copies 32 bytes of the line to the code, and sets out to those that are not literal.
#define COPY(offset, out) \
	VMOVDQU   offset(SI)(R13*1), Y0 \
	VMOVDQU   Y0, offset(DI)(R13*1) \
	VPCMPGTB  Y0, Y2, Y1            \
	VPCMPEQB  Y0, Y3, Y0            \
	VPOR      Y0, Y1, Y0            \
	VPMOVMSKB Y0, out

// STOPS does so for the 64 bytes from R13, into AX.
#define STOPS \
	COPY(0, AX)  \
	COPY(32, CX) \
	SHLQ $32, CX \
	ORQ  CX, AX

// PUSH appends the key in AX to the slice at R12, or gives up the line if that is full.
#define PUSH \
	MOVQ 8(R12), BX      \
	CMPQ BX, 16(R12)     \
	JEQ  done            \
	INCQ 8(R12)          \
	MOVQ (R12), R12      \
	MOVQ AX, (R12)(BX*8)

// func storeUsual(u *usual)
//
// SI is the line, R9 its number, and DI where it goes. From their starts, DX is the value,
// R10 the first star and CX the end. R11 counts stars, and R12 is 1 for an Allow.
TEXT ·storeUsual(SB), NOSPLIT, $24-8
	MOVQ         u+0(FP), R8
	MOVQ         usual_text(R8), SI
	MOVQ         usual_end(R8), AX
	ADDQ         SI, AX
	MOVQ         AX, end-8(SP)
	ADDQ         usual_pos(R8), SI
	MOVQ         usual_line(R8), R9
	MOVQ         usual_code(R8), AX
	MOVQ         (AX), DI
	MOVQ         16(AX), BX
	LEAQ         -const_usualRoom(DI)(BX*1), BX
	MOVQ         BX, last-16(SP)
	MOVQ         DI, code-24(SP)
	ADDQ         8(AX), DI
	VPBROADCASTD bytes<>+0(SB), Y2
	VPBROADCASTD bytes<>+4(SB), Y3

line:
	INCQ  R9
	CMPQ  R9, $0xffff
	JHI   done
	CMPQ  DI, last-16(SP)
	JGT   done
	MOVQ  $0x2020202020202020, AX // folds letters
	ORQ   (SI), AX
	MOVQ  AX, CX
	SHLQ  $24, CX
	XORL  R12, R12
	CMPQ  CX, allow<>(SB)
	SETEQ R12
	CMPQ  AX, disallow<>(SB)
	SETEQ DX
	ORB   R12, DX
	JEQ   empty
	LEAL  (R12)(R12*2), AX
	MOVL  $9, DX
	SUBL  AX, DX                  // past the colon
	CMPB  -1(SI)(DX*1), $':'
	JNE   done
	CMPB  (SI)(DX*1), $' '
	JNE   value
	INCL  DX

value:
	MOVBLZX (SI)(DX*1), AX
	CMPB    AX, $'/'
	JEQ     rule
	CMPB    AX, usual_start(R8)
	JNE     done

rule:
	XORL  R13, R13
	XORL  R11, R11
	MOVL  $const_usualLine, R10
	STOPS
	SHRXQ DX, AX, AX
	SHLXQ DX, AX, AX

stop:
	TZCNTQ  AX, CX
	JCS     longer
	ADDL    R13, CX
	CMPL    CX, R10
	CMOVLCS CX, R10
	MOVBLZX (SI)(CX*1), BX
	MOVL    CX, R14
	SUBL    DX, R14 // the specificity, once stars are taken off
	CMPB    BX, $'\r'
	JHI     mark

lineEnd: // or else the line is not usual, at CX or after spaces there
	MOVL CX, R13

space:
	MOVWLZX (SI)(R13*1), BX
	INCL    R13
	CMPB    BX, $'\n'
	JEQ     accept
	CMPB    BX, $' '
	JEQ     space
	INCL    R13
	CMPL    BX, $0x0a0d
	JNE     done

accept: // as AppendAccept has it
	SUBL R11, R14
	LEAL 2(R12)(R14*2), AX
	SHLL $8, AX
	LEAL -1(CX), BX
	SUBL R14, BX
	CMPL BX, $31
	JHI  done
	ORL  BX, AX
	XORL R12, R12
	CMPL R9, $0xff
	JLS  near
	ORL  $0x20, AX
	INCL R12

near:
	SHLL $8, AX
	MOVB $'#', AX
	MOVL AX, (DI)(CX*1)
	MOVW R9, 3(DI)(CX*1)
	LEAL 4(CX)(R12*1), CX // the bytes that the rule takes

	MOVQ    DI, BX
	SUBQ    code-24(SP), BX
	LEAL    (BX)(R10*1), AX
	SHLQ    $32, AX
	LEAL    1(BX)(DX*1), BX
	ORQ     BX, AX          // the key
	SUBL    DX, R10
	CMPL    R10, R14
	JNE     special
	CMPL    R10, $2
	JCS     special
	MOVQ    usual_keys(R8), R12
	PUSH
	MOVBLZX 1(SI)(DX*1), AX // as Exclude does
	MOVQ    usual_settled(R8), R12
	MOVL    AX, BX
	SHRL    $6, BX
	MOVQ    (R12)(BX*8), DX
	BTRQ    AX, DX
	MOVQ    DX, (R12)(BX*8)

stored:
	ADDQ CX, DI
	ADDQ R13, SI
	JMP  line

special:
	MOVQ usual_special(R8), R12
	PUSH
	SUBL R10, R14
	JEQ  stored
	ADDQ R11, usual_runCount(R8)
	ADDQ R14, usual_runBytes(R8)
	JMP  stored

mark:
	CMPB  BX, $'$'
	JEQ   anchor
	CMPB  BX, $'*'
	JNE   lineEnd
	INCL  R11
	BLSRQ AX, AX
	JMP   stop

anchor:
	INCL CX
	JMP  lineEnd

longer:
	TESTL R13, R13
	JNE   done
	MOVL  $64, R13
	STOPS
	JMP   stop

empty:
	CMPQ    SI, end-8(SP)
	JCC     done
	MOVWLZX (SI), AX
	CMPB    AX, $'\n'
	JEQ     pass
	CMPL    AX, $0x0a0d
	JNE     done
	INCQ    SI

pass:
	INCQ SI
	JMP  line

done:
	DECQ R9
	MOVQ R9, usual_line(R8)
	SUBQ usual_text(R8), SI
	MOVQ SI, usual_pos(R8)
	SUBQ code-24(SP), DI
	MOVQ usual_code(R8), AX
	MOVQ DI, 8(AX)
	VZEROUPPER
	RET
