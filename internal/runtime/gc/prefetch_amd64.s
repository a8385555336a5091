#include "textflag.h"

TEXT ·prefetchRange(SB), NOSPLIT, $0-16
	MOVQ start+0(FP), AX
	MOVQ end+8(FP), BX

line:
	PREFETCHT0 (AX)
	ADDQ $64, AX
	CMPQ AX, BX
	JB   line
	RET

TEXT ·prefetchObjects(SB), NOSPLIT, $0-32
	MOVQ mem+0(FP), AX
	MOVQ marks+8(FP), BX
	MOVQ objects+16(FP), SI
	MOVQ n+24(FP), CX

object:
	MOVL (SI), DX
	PREFETCHT0 (AX)(DX*8)
	PREFETCHT0 24(AX)(DX*8)
	SHRL $6, DX
	PREFETCHT0 (BX)(DX*8)
	ADDQ $4, SI
	DECQ CX
	JNZ  object
	RET

TEXT ·prefetchReferents(SB), NOSPLIT, $0-32
	MOVQ mem+0(FP), AX
	MOVQ object+8(FP), SI
	MOVQ refs+16(FP), BX
	MOVL from+24(FP), R8
	MOVL span+28(FP), R9
	LEAQ (AX)(R8*8), AX

field:
	BSFQ BX, CX
	MOVL 8(SI)(CX*4), DX
	SUBL R8, DX
	LEAQ (AX)(DX*8), DI
	CMPL DX, R9
	CMOVQCC SI, DI
	PREFETCHT0 (DI)
	LEAQ -1(BX), CX
	ANDQ CX, BX
	JNZ  field
	RET
