//go:build !purego

#include "go_asm.h"
#include "textflag.h"

// MARK sets ends and leads to a bit, as in V31, for each member among the next 16 bytes.
// V0 holds those, and V1 the next; V2 is the first byte of the line after each.
#define MARK(ends, leads) \
	VLD1  (R2), [V0.B16, V1.B16]      \
	ADD   $16, R2                     \
	VEXT  $1, V1.B16, V0.B16, V2.B16  \
	VCMEQ V16.B16, V2.B16, V3.B16     \
	VCMEQ V17.B16, V0.B16, V4.B16     \
	VAND  V4.B16, V3.B16, V3.B16      \
	VEOR  V4.B16, V3.B16, ends.B16    \
	VCMEQ V16.B16, V0.B16, V4.B16     \
	VORR  V4.B16, ends.B16, ends.B16  \
	VAND  V31.B16, ends.B16, ends.B16 \
	VAND  V18.B16, V2.B16, V3.B16     \
	VTBL  V3.B16, [V24.B16], V4.B16   \
	VTBL  V3.B16, [V25.B16], V3.B16   \
	VCMEQ V2.B16, V3.B16, V3.B16      \
	VORR  V20.B16, V2.B16, V2.B16     \
	VCMEQ V2.B16, V4.B16, V4.B16      \
	VORR  V4.B16, V3.B16, V5.B16      \
	VEXT  $13, V1.B16, V0.B16, V2.B16 \
	VAND  V18.B16, V2.B16, V3.B16     \
	VTBL  V3.B16, [V26.B16], V3.B16   \
	VSUB  V21.B16, V2.B16, V2.B16     \
	VUMIN V22.B16, V2.B16, V4.B16     \
	VCMEQ V2.B16, V4.B16, V4.B16      \
	VAND  V4.B16, V3.B16, V3.B16      \
	VEXT  $11, V1.B16, V0.B16, V2.B16 \
	VCMEQ V19.B16, V2.B16, V2.B16     \
	VAND  V2.B16, V3.B16, V3.B16      \
	VEXT  $12, V1.B16, V0.B16, V2.B16 \
	VCMEQ V20.B16, V2.B16, V2.B16     \
	VAND  V2.B16, V3.B16, V3.B16      \
	VORR  V3.B16, V5.B16, V5.B16      \
	VAND  ends.B16, V5.B16, V5.B16    \
	VEOR  ends.B16, V5.B16, leads.B16

// func markBlocksVector(blocks []block, text string, names *initials)
TEXT ·markBlocksVector(SB), NOSPLIT, $0-48
	MOVD  blocks_base+0(FP), R0
	MOVD  blocks_len+8(FP), R1
	MOVD  text_base+24(FP), R2
	MOVD  names+40(FP), R3
	VMOVI $0x0a, V16.B16
	VMOVI $0x0d, V17.B16
	VMOVI $0x0f, V18.B16
	VMOVI $':', V19.B16
	VMOVI $' ', V20.B16
	VMOVI $'!', V21.B16
	VMOVI $(0x7f-'!'), V22.B16
	VMOVI $0, V23.B16

	// These hold, each at its low nibble, the first bytes of lines that name nobody:
	// letters in lower case, and the rest. Their other bytes are not at theirs.
	VMOVQ $0x0000006473006101, $0, V24
	VMOVQ $0x0000000023000001, $0x00000d00000a0000, V25
	VLD1  (R3), [V26.B16]
	VCMEQ V23.B16, V26.B16, V26.B16 // the nibbles that start no name
	MOVD  $0x8040201008040201, R3
	VDUP  R3, V31.D2

block:
	MARK(V6, V10)
	MARK(V7, V11)
	MARK(V8, V12)
	MARK(V9, V13)
	VADDP  V7.B16, V6.B16, V6.B16
	VADDP  V9.B16, V8.B16, V8.B16
	VADDP  V11.B16, V10.B16, V10.B16
	VADDP  V13.B16, V12.B16, V12.B16
	VADDP  V8.B16, V6.B16, V6.B16
	VADDP  V12.B16, V10.B16, V10.B16
	VADDP  V10.B16, V6.B16, V6.B16 // ends, then leads
	VST1.P [V6.B16], 16(R0)
	SUBS   $1, R1
	BNE    block
	RET
