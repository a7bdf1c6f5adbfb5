//go:build !purego

#include "textflag.h"

DATA bytes<>+0(SB)/8, $"%%%%%%%%"
DATA bytes<>+8(SB)/8, $"%%%%%%%%"
DATA bytes<>+16(SB)/8, $"########"
DATA bytes<>+24(SB)/8, $"########"
GLOBL bytes<>(SB), RODATA|NOPTR, $32

// COPY copies the 16 bytes at offset(SI), and sets out to those that may need decoding.
#define COPY(offset, out) \
	MOVOU    offset(SI), X3 \
	MOVOU    X3, offset(DI) \
	MOVO     X3, X4         \
	MOVO     X3, X5         \
	PCMPEQB  X0, X3         \
	PCMPEQB  X1, X4         \
	PCMPEQB  X2, X5         \
	POR      X4, X3         \
	POR      X5, X3         \
	PMOVMSKB X3, out

// func decode(dst []byte, text string, star byte) (n int)
TEXT ·decode(SB), NOSPLIT, $0-56
	MOVQ    text_base+24(FP), SI
	MOVQ    text_len+32(FP), DX
	ADDQ    SI, DX // the end of text
	LEAL    -1(DX), AX
	ANDL    $4095, AX
	CMPL    AX, $(4096-32)
	JHI     portable
	MOVQ    dst_base+0(FP), DI
	MOVBLZX star+40(FP), AX
	IMULL   $0x01010101, AX
	MOVD    AX, X2
	PSHUFD  $0, X2, X2
	MOVOU   bytes<>+0(SB), X0
	MOVOU   bytes<>+16(SB), X1
	LEAQ    ·hexValue(SB), R8
	LEAQ    ·paired(SB), R9
	JMP     more

copy:
	COPY(0, AX)
	COPY(16, BX)
	SHLL    $16, BX
	ORL     BX, AX
	BTSQ    $32, AX
	TZCNTQ  AX, AX // BSF where there is no TZCNT, which is the same here
	ADDQ    AX, SI
	ADDQ    AX, DI
	CMPQ    SI, DX
	JCC     end
	CMPL    AX, $32
	JEQ     copy
	MOVBLZX (SI), AX
	CMPB    AX, $'%'
	JEQ     percent
	CMPB    AX, $'#'
	JEQ     done

single:
	INCQ SI
	JMP  put

percent:
	LEAQ    3(SI), R10
	CMPQ    R10, DX
	JHI     single
	MOVBLZX 1(SI), BX
	MOVBLZX 2(SI), CX
	MOVBLZX (R8)(BX*1), BX
	MOVBLZX (R8)(CX*1), CX
	SHLL    $4, BX
	MOVBLSX CX, CX
	ORL     CX, BX
	CMPL    BX, $0xff
	JHI     single // one is no digit
	MOVL    BX, AX
	MOVQ    R10, SI

put: // the octet in AX, as one byte or two
	MOVBLZX (R9)(AX*1), BX
	MOVL    AX, CX
	SHLL    $8, CX
	ORL     $0x8023, CX
	TESTL   BX, BX
	CMOVLNE CX, AX
	MOVW    AX, (DI)
	LEAQ    1(DI)(BX*1), DI

more:
	CMPQ    SI, DX
	JCC     done
	MOVBLZX (SI), AX
	CMPB    AX, $'%'
	JEQ     percent
	JMP     copy

end: // take back what was copied past the end
	SUBQ DX, SI
	SUBQ SI, DI

done:
	SUBQ dst_base+0(FP), DI
	MOVQ DI, n+48(FP)
	RET

portable:
	JMP ·decodePortable(SB)
