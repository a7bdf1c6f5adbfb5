//go:build !purego

#include "go_asm.h"
#include "textflag.h"

DATA bytes<>+0(SB)/4, $"\n\n\n\n"
DATA bytes<>+4(SB)/4, $"\r\r\r\r"
DATA bytes<>+8(SB)/4, $"::::"
DATA bytes<>+12(SB)/4, $"    "
GLOBL bytes<>(SB), RODATA|NOPTR, $16

// These hold, each at its low nibble, the first bytes of lines that name nobody:
// letters in lower case, and the rest. Their other bytes are not at theirs.
DATA letters<>+0(SB)/8, $0x0000006473006101
DATA letters<>+8(SB)/8, $0
GLOBL letters<>(SB), RODATA|NOPTR, $16
DATA others<>+0(SB)/8, $0x0000000023000001
DATA others<>+8(SB)/8, $0x00000d00000a0000
GLOBL others<>(SB), RODATA|NOPTR, $16

// MARK writes one half of each set of the block at DI, for 32 bytes of text.
#define MARK(text, half) \
	VMOVDQU   text(SI), Y0               \
	VMOVDQU   (text+1)(SI), Y1           \
	VPCMPEQB  Y1, Y5, Y2                 \
	VPCMPEQB  Y0, Y6, Y3                 \
	VPCMPEQB  Y0, Y5, Y0                 \
	VPANDN    Y3, Y2, Y2                 \
	VPOR      Y2, Y0, Y0                 \
	VPMOVMSKB Y0, AX                     \
	MOVL      AX, (block_ends+half)(DI)  \
	VPOR      Y1, Y10, Y2                \
	VPSHUFB   Y2, Y11, Y3                \
	VPCMPEQB  Y2, Y3, Y2                 \
	VPSHUFB   Y1, Y12, Y3                \
	VPCMPEQB  Y1, Y3, Y1                 \
	VPOR      Y1, Y2, Y1                 \
	VMOVDQU   (text+13)(SI), Y2          \
	VPSHUFB   Y2, Y13, Y3                \
	VPCMPGTB  Y10, Y2, Y2                \
	VPAND     Y2, Y3, Y2                 \
	VPCMPEQB  (text+11)(SI), Y9, Y3      \
	VPCMPEQB  (text+12)(SI), Y10, Y4     \
	VPAND     Y3, Y4, Y3                 \
	VPAND     Y2, Y3, Y2                 \
	VPOR      Y1, Y2, Y1                 \
	VPANDN    Y0, Y1, Y0                 \
	VPMOVMSKB Y0, AX                     \
	MOVL      AX, (block_leads+half)(DI)

// func markBlocksVector(blocks []block, text string, names *initials)
TEXT ·markBlocksVector(SB), NOSPLIT, $0-48
	MOVQ           blocks_base+0(FP), DI
	MOVQ           blocks_len+8(FP), CX
	MOVQ           text_base+24(FP), SI
	MOVQ           names+40(FP), AX
	VPBROADCASTD   bytes<>+0(SB), Y5
	VPBROADCASTD   bytes<>+4(SB), Y6
	VPBROADCASTD   bytes<>+8(SB), Y9
	VPBROADCASTD   bytes<>+12(SB), Y10
	VBROADCASTI128 letters<>(SB), Y11
	VBROADCASTI128 others<>(SB), Y12
	VBROADCASTI128 (AX), Y13
	VPXOR          Y0, Y0, Y0
	VPCMPEQB       Y0, Y13, Y13 // the nibbles that start no name

block:
	MARK(0, 0)
	MARK(32, 4)
	ADDQ $const_blockSize, SI
	ADDQ $block__size, DI
	DECQ CX
	JNE  block
	VZEROUPPER
	RET
