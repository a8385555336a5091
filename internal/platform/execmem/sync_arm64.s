#include "textflag.h"

// func syncInstructions(start layout.Addr, n int)
TEXT ·syncInstructions(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD n+8(FP), R1
	ADD  R0, R1
	WORD $0xd53b0022 // MRS CTR_EL0, R2: the logarithms of the line sizes, in words
	MOVD $4, R3

	UBFX $16, R2, $4, R4
	LSL  R4, R3, R4
	NEG  R4, R5
	AND  R0, R5

clean:
	WORD $0xd50b7b25 // DC CVAU, R5
	ADD  R4, R5
	CMP  R1, R5
	BLO  clean
	DSB  $0xb        // ISH

	AND $15, R2, R4
	LSL R4, R3, R4
	NEG R4, R5
	AND R0, R5

invalidate:
	WORD $0xd50b7525 // IC IVAU, R5
	ADD  R4, R5
	CMP  R1, R5
	BLO  invalidate
	DSB  $0xb
	ISB  $15
	RET
