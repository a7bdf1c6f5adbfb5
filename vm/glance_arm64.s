//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// GATHER sets out to a bit for each byte of a and then b, which are all ones or all zeros.
#define GATHER(a, b, out) \
	VAND  V31.B16, a.B16, a.B16 \
	VAND  V31.B16, b.B16, b.B16 \
	VADDP b.B16, a.B16, a.B16   \
	VADDP a.B16, a.B16, a.B16   \
	VADDP a.B16, a.B16, a.B16   \
	VMOV  a.S[0], out

// RAW sets R7 to those of the 32 bytes in a and b that are not in normal form. V29 holds
// '#', '%' and '*' at their low nibbles, and its other bytes are not at theirs.
#define RAW(a, b) \
	VAND  V30.B16, a.B16, V2.B16    \
	VAND  V30.B16, b.B16, V3.B16    \
	VTBL  V2.B16, [V29.B16], V2.B16 \
	VTBL  V3.B16, [V29.B16], V3.B16 \
	VCMEQ a.B16, V2.B16, V2.B16     \
	VCMEQ b.B16, V3.B16, V3.B16     \
	GATHER(V2, V3, R7)

// CANDIDATES sets first to those of 16 labels that are empty or agree with the text, which
// is V0 and V1, at their first byte and their probe. V16 is the text's first byte.
#define CANDIDATES(first, length, probe) \
	VUMAX V17.B16, length.B16, V8.B16      \
	VSUB  V17.B16, V8.B16, V8.B16          \
	VTBL  V8.B16, [V0.B16, V1.B16], V8.B16 \
	VCMEQ V8.B16, probe.B16, V8.B16        \
	VCMEQ V16.B16, first.B16, first.B16    \
	VAND  V8.B16, first.B16, first.B16     \
	VCMEQ V18.B16, length.B16, V8.B16      \
	VORR  V8.B16, first.B16, first.B16

// SHORT compares the two bytes at offset from the action at R12 with those of a short Accept.
#define SHORT(offset) \
	MOVHU offset(R12), R7 \
	AND   $~0x3f00, R7    \
	CMP   $'#', R7

// PRUNE adds to out the buckets that the bytes from k on in a and b rule out, by the tables low and high.
#define PRUNE(k, a, b, low, high, out) \
	VEXT  $k, b.B16, a.B16, V4.B16   \
	VUSHR $4, V4.B16, V5.B16         \
	VAND  V30.B16, V4.B16, V4.B16    \
	VTBL  V4.B16, [low.B16], V4.B16  \
	VTBL  V5.B16, [high.B16], V5.B16 \
	VORR  V4.B16, V5.B16, V4.B16     \
	VORR  V4.B16, out.B16, out.B16

// CLOSED sets out to those of the 16 positions in a that the Gate does not pass. b follows a.
#define CLOSED(a, b, out) \
	VMOVI $0, out.B16               \
	PRUNE(0, a, b, V16, V20, out)   \
	PRUNE(1, a, b, V17, V21, out)   \
	PRUNE(2, a, b, V18, V22, out)   \
	PRUNE(3, a, b, V19, V23, out)   \
	VCMEQ V24.B16, out.B16, out.B16

// func glance(code program.Code, state, loop int, text string, asWritten bool) (s sight)
//
// R0 is the code, R1 the text and R2 its length. The numbers that stand for the layout are
// those of program.State, program.Loop and program.AppendAccept.
TEXT ·glance(SB), NOSPLIT, $0-80
	MOVD text_base+32(FP), R1
	MOVD text_len+40(FP), R2
	AND  $4095, R1, R7
	MOVW ·lastOffset(SB), R8
	CMP  R8, R7
	BLE  vector
	CMP  $const_gateReach, R2
	BLT  portable

vector:
	MOVD  code_base+0(FP), R0
	MOVBU asWritten+48(FP), R5
	VLD1  (R1), [V0.B16, V1.B16]
	MOVD  $0x8040201008040201, R7
	VDUP  R7, V31.D2
	VMOVI $15, V30.B16
	VMOVQ $0x0000250023000001, $0x00000000002a0000, V29
	MOVD  $-1, R7
	LSL   R2, R7, R3
	CMP   $64, R2
	CSEL  LT, R3, ZR, R3 // the positions that are past the text
	MOVD  $0, R10        // others
	MOVD  $0, R11        // best
	CBZ   R5, normal
	RAW(V0, V1)
	BIC   R3, R7
	CBNZ  R7, giveUp

normal:
	MOVD  state+16(FP), R4
	CBZ   R4, listed
	ADD   R0, R4
	MOVBU (R4), R6
	TBNZ  $7, R6, fork
	MOVBU 1(R4), R9    // the number of labels
	ADD   $2, R4       // their first column
	ADD   R9, R4, R19  // their lengths
	ADD   R9, R19, R20 // their probes
	ADD   R9, R20, R21 // their offsets
	MOVD  $0, R14      // those that are done
	VDUP  V0.B[0], V16.B16
	VMOVI $2, V17.B16
	VMOVI $0, V18.B16

thirtyTwo:
	VLD1.P 32(R4), [V2.B16, V3.B16]
	ADD    R14, R19, R7
	VLD1   (R7), [V4.B16, V5.B16]
	VLD1.P 32(R20), [V6.B16, V7.B16]
	CANDIDATES(V2, V4, V6)
	CANDIDATES(V3, V5, V7)
	GATHER(V2, V3, R15)

candidate:
	CBZ   R15, next
	RBIT  R15, R8
	CLZ   R8, R8
	SUB   $1, R15, R7
	AND   R7, R15
	ADD   R14, R8
	CMP   R9, R8
	BHS   listed
	MOVBU (R19)(R8), R13    // its length
	MOVHU (R21)(R8<<1), R12 // its label
	TBZ   $1, R6, compare   // HasFarLabels
	MOVWU (R21)(R8<<2), R12

compare:
	ADD   R0, R12
	VLD1  (R12), [V2.B16, V3.B16]
	VCMEQ V0.B16, V2.B16, V2.B16
	VCMEQ V1.B16, V3.B16, V3.B16
	GATHER(V2, V3, R7)
	ORN   R7, R3, R7
	RBIT  R7, R7
	CLZ   R7, R7   // where it differs from the text
	CMP   R13, R7
	BLO   candidate
	ADD   R13, R12 // its action
	SHORT(0)
	BNE   other

accept:
	MOVBU 2(R12), R7
	SUB   R0, R12
	MVNW  R12, R12
	ORR   R7<<32, R12
	CMP   R11, R12
	CSEL  HI, R12, R11, R11
	B     candidate

other: // a final '*' or '$' may stand before the Accept, if the byte after the label was seen
	CMP     $32, R13
	BEQ     listOther
	SHORT(1)
	BNE     listOther
	MOVBU.P 1(R12), R7
	CMP     $'*', R7
	BEQ     accept
	CMP     $'$', R7
	BNE     listOther
	CMP     R13, R2
	BEQ     accept
	B       candidate

listOther:
	ADD $1, R8
	ORR R10<<8, R8, R10
	B   candidate

next:
	ADD $32, R14
	CMP R9, R14
	BLO thirtyTwo

listed:
	MOVD loop+24(FP), R4
	CBZ  R4, done
	ADD  R0, R4
	ADD  $6, R4 // the Gate

	VLD4.P 64(R4), [V16.B16, V17.B16, V18.B16, V19.B16]
	VLD4   (R4), [V20.B16, V21.B16, V22.B16, V23.B16]
	VMOVI  $255, V24.B16
	ADD    $32, R1, R7
	VLD1   (R7), [V8.B16, V9.B16]
	CLOSED(V0, V1, V6)
	CLOSED(V1, V8, V7)
	GATHER(V6, V7, R4)
	CMP    $32, R2
	BLE    gated
	CBZ    R5, secondHalf
	RAW(V8, V9)
	BIC    R3>>32, R7
	CBNZ   R7, giveUp

secondHalf:
	MOVWU 63(R1), R7 // no further than gateReach
	LSR   $8, R7
	VDUP  R7, V10.D2
	CLOSED(V8, V9, V6)
	CLOSED(V9, V10, V7)
	GATHER(V6, V7, R7)
	ORR   R7<<32, R4

gated:
	ORR R3, R4
	MVN R4, R4

done:
	MOVD R11, s_best+56(FP)
	MOVD R10, s_others+64(FP)
	MOVD R4, s_starts+72(FP)
	RET

giveUp:
	MOVD $0, R11
	MOVD $0, R4
	MOVD $const_notNormal, R10
	B    done

fork:
	MOVD $const_atFork, R10
	B    listed

portable:
	B ·glancePortable(SB)
