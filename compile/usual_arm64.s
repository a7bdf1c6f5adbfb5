//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// NOT_LITERAL sets each byte of v to its bit in V19 if it is not literal, and otherwise to 0.
#define NOT_LITERAL(v) \
	VCMEQ V18.B16, v.B16, V4.B16 \
	VSUB  V16.B16, v.B16, v.B16  \
	VUMAX V17.B16, v.B16, V5.B16 \
	VCMEQ V5.B16, v.B16, v.B16   \
	VORR  V4.B16, v.B16, v.B16   \
	VAND  V19.B16, v.B16, v.B16

// STOPS copies the 64 bytes of the line from R13 to the code, and sets R7 to those that are not literal.
#define STOPS \
	ADD   R13, R1, R7                            \
	VLD1  (R7), [V0.B16, V1.B16, V2.B16, V3.B16] \
	ADD   R13, R2, R7                            \
	VST1  [V0.B16, V1.B16, V2.B16, V3.B16], (R7) \
	NOT_LITERAL(V0)                              \
	NOT_LITERAL(V1)                              \
	NOT_LITERAL(V2)                              \
	NOT_LITERAL(V3)                              \
	VADDP V1.B16, V0.B16, V0.B16                 \
	VADDP V3.B16, V2.B16, V2.B16                 \
	VADDP V2.B16, V0.B16, V0.B16                 \
	VADDP V0.B16, V0.B16, V0.B16                 \
	VMOV  V0.D[0], R7

// PUSH appends the key in R7 to the slice at R12, or gives up the line if that is full.
#define PUSH \
	LDP  8(R12), (R8, R15) \
	CMP  R15, R8           \
	BEQ  done              \
	MOVD (R12), R15        \
	MOVD R7, (R15)(R8<<3)  \
	ADD  $1, R8            \
	MOVD R8, 8(R12)

// func storeUsual(u *usual)
//
// R1 is the line, R9 its number, and R2 where it goes. From their starts, R3 is the value,
// R10 the first star and R4 the end. R11 counts stars, and R12 is 1 for an Allow.
TEXT ·storeUsual(SB), NOSPLIT, $0-8
	MOVD  u+0(FP), R0
	MOVD  usual_text(R0), R19
	MOVD  usual_end(R0), R20
	ADD   R19, R20
	MOVD  usual_pos(R0), R1
	ADD   R19, R1
	MOVD  usual_line(R0), R9
	MOVD  usual_code(R0), R21
	LDP   (R21), (R5, R2)
	MOVD  16(R21), R6
	ADD   R5, R2
	ADD   R5, R6
	SUB   $const_usualRoom, R6     // the last place for a line
	MOVBU usual_start(R0), R22
	MOVD  $0x776f6c6c61736964, R23 // disallow
	MOVD  $0x776f6c6c61000000, R24 // allow
	VMOVI $'&', V16.B16            // the least that stands for itself
	VMOVI $(0x80-'&'), V17.B16
	VMOVI $'*', V18.B16
	MOVD  $0x8040201008040201, R7
	VDUP  R7, V19.D2

line:
	ADD  $1, R9
	LSR  $16, R9, R7
	CBNZ R7, done
	CMP  R6, R2
	BGT  done
	MOVD (R1), R7
	ORR  $0x2020202020202020, R7 // folds letters
	MOVD $8, R3
	MOVD $0, R12
	CMP  R23, R7
	BEQ  colon
	CMP  R7<<24, R24
	BNE  empty
	MOVD $5, R3
	MOVD $1, R12

colon:
	MOVBU (R1)(R3), R7
	CMP   $':', R7
	BNE   done
	ADD   $1, R3
	MOVBU (R1)(R3), R7
	CMP   $' ', R7
	CINC  EQ, R3, R3
	MOVBU (R1)(R3), R7
	CMP   $'/', R7
	CCMP  NE, R22, R7, $4
	BNE   done

	MOVD $0, R13
	MOVD $0, R11
	MOVD $const_usualLine, R10
	STOPS
	LSR  R3, R7
	LSL  R3, R7

stop:
	CBZ   R7, longer
	RBIT  R7, R4
	CLZ   R4, R4
	ADD   R13, R4
	CMP   R10, R4
	CSEL  LO, R4, R10, R10
	SUB   R3, R4, R14 // the specificity, once stars are taken off
	MOVBU (R1)(R4), R8
	CMP   $'*', R8
	BEQ   star
	CMP   $'$', R8
	CINC  EQ, R4, R4

	// The line ends at R4 or after spaces there, or else is not usual.
	MOVD R4, R13

space:
	MOVHU (R1)(R13), R8
	AND   $0xff, R8, R7
	ADD   $1, R13
	CMP   $0x0a, R7
	BEQ   accept
	CMP   $' ', R7
	BEQ   space
	ADD   $1, R13
	CMP   $0x0a0d, R8
	BNE   done

accept: // as AppendAccept has it
	SUB  R11, R14
	ADD  $1, R14, R7
	SUB  R7, R4, R8
	CMP  $31, R8
	BHI  done
	ADD  R7<<1, R12, R7
	MOVD $'#', R15
	CMP  $0xff, R9
	CSET HI, R12
	ORR  R12<<13, R15
	ORR  R8<<8, R15
	ORR  R7<<16, R15
	ORR  R9<<24, R15
	MOVD R15, (R2)(R4)
	ADD  R12, R4

	SUB   R5, R2, R8
	ADD   R8, R3, R7
	ADD   $1, R7
	ADD   R10, R8
	ORR   R8<<32, R7 // the key
	SUB   R3, R10
	CMP   R10, R14
	BNE   special
	CMP   $2, R10
	BLO   special
	MOVD  usual_keys(R0), R12
	PUSH
	ADD   $1, R3     // as Exclude does
	MOVBU (R1)(R3), R7
	MOVD  usual_settled(R0), R12
	LSR   $6, R7, R8
	MOVD  $1, R15
	LSL   R7, R15
	MOVD  (R12)(R8<<3), R7
	BIC   R15, R7
	MOVD  R7, (R12)(R8<<3)

stored:
	ADD $4, R4
	ADD R4, R2
	ADD R13, R1
	B   line

special:
	MOVD usual_special(R0), R12
	PUSH
	SUBS R10, R14
	BEQ  stored
	LDP  usual_runCount(R0), (R7, R8) // and runBytes
	ADD  R11, R7
	ADD  R14, R8
	STP  (R7, R8), usual_runCount(R0)
	B    stored

star:
	ADD $1, R11
	SUB $1, R7, R8
	AND R8, R7
	B   stop

longer:
	CBNZ R13, done
	MOVD $64, R13
	STOPS
	B    stop

empty:
	CMP   R20, R1
	BHS   done
	MOVHU (R1), R8
	AND   $0xff, R8, R7
	CMP   $0x0a, R7
	BEQ   pass
	CMP   $0x0a0d, R8
	BNE   done
	ADD   $1, R1

pass:
	ADD $1, R1
	B   line

done:
	SUB  $1, R9
	MOVD R9, usual_line(R0)
	SUB  R19, R1
	MOVD R1, usual_pos(R0)
	SUB  R5, R2
	MOVD R2, 8(R21)
	RET
