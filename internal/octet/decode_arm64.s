//go:build !purego

#include "textflag.h"

// func decode(dst []byte, text string, star byte) (n int)
//
// R1 is the next byte of text, R2 its end, and R0 where the next byte goes.
TEXT ·decode(SB), NOSPLIT, $0-56
	MOVD  text_base+24(FP), R1
	MOVD  text_len+32(FP), R2
	ADD   R1, R2
	SUB   $1, R2, R3
	AND   $4095, R3
	CMP   $(4096-16), R3
	BHI   portable
	MOVD  dst_base+0(FP), R0
	MOVBU star+40(FP), R3
	VDUP  R3, V0.B16
	VMOVI $'%', V1.B16
	VMOVI $'#', V2.B16
	MOVD  $·hexValue(SB), R8
	MOVD  $·paired(SB), R9
	B     more

copy:
	VLD1  (R1), [V3.B16]
	VST1  [V3.B16], (R0)
	VCMEQ V0.B16, V3.B16, V4.B16
	VCMEQ V1.B16, V3.B16, V5.B16
	VCMEQ V2.B16, V3.B16, V3.B16
	VORR  V4.B16, V5.B16, V4.B16
	VORR  V4.B16, V3.B16, V3.B16
	VMOV  V3.D[0], R3
	VMOV  V3.D[1], R4
	RBIT  R3, R5
	RBIT  R4, R4
	CLZ   R5, R5
	CLZ   R4, R4
	ADD   R5, R4
	CMP   $0, R3
	CSEL  NE, R5, R4, R3
	LSR   $3, R3 // the bytes that need no decoding
	ADD   R3, R1
	ADD   R3, R0
	CMP   R2, R1
	BHS   end
	CMP   $16, R3
	BEQ   copy
	MOVBU (R1), R3
	CMP   $'%', R3
	BEQ   percent
	CMP   $'#', R3
	BEQ   done

single:
	ADD $1, R1
	B   put

percent:
	ADD   $3, R1, R6
	CMP   R2, R6
	BHI   single
	MOVBU 1(R1), R4
	MOVBU 2(R1), R5
	MOVBU (R8)(R4), R4
	MOVBU (R8)(R5), R5
	ORR   R4, R5, R7
	TBNZ  $7, R7, single // one is no digit
	ORR   R4<<4, R5, R3
	MOVD  R6, R1

put: // the octet in R3, as one byte or two
	MOVBU (R9)(R3), R4
	MOVD  $0x8023, R5
	ORR   R3<<8, R5
	CMP   $0, R4
	CSEL  NE, R5, R3, R3
	MOVH  R3, (R0)
	ADD   $1, R4
	ADD   R4, R0

more:
	CMP   R2, R1
	BHS   done
	MOVBU (R1), R3
	CMP   $'%', R3
	BEQ   percent
	B     copy

end: // take back what was copied past the end
	SUB R2, R1
	SUB R1, R0

done:
	MOVD dst_base+0(FP), R1
	SUB  R1, R0
	MOVD R0, n+48(FP)
	RET

portable:
	B ·decodePortable(SB)
