#include "textflag.h"

TEXT ·prefetchRange(SB), NOSPLIT, $0-16
	MOVD start+0(FP), R0
	MOVD end+8(FP), R1

line:
	PRFM (R0), PLDL1KEEP
	ADD  $64, R0
	CMP  R1, R0
	BLO  line
	RET

TEXT ·prefetchObjects(SB), NOSPLIT, $0-32
	MOVD mem+0(FP), R0
	MOVD marks+8(FP), R1
	MOVD objects+16(FP), R2
	MOVD n+24(FP), R3

object:
	MOVWU.P 4(R2), R4
	ADD  R4<<3, R0, R5
	PRFM (R5), PLDL1KEEP
	PRFM 24(R5), PLDL1KEEP
	LSR  $6, R4
	ADD  R4<<3, R1, R5
	PRFM (R5), PLDL1KEEP
	SUB  $1, R3
	CBNZ R3, object
	RET

TEXT ·prefetchReferents(SB), NOSPLIT, $0-32
	MOVD  mem+0(FP), R0
	MOVD  object+8(FP), R1
	MOVD  refs+16(FP), R2
	MOVWU from+24(FP), R3
	MOVWU span+28(FP), R4
	ADD   R3<<3, R0
	ADD   $8, R1

field:
	RBIT  R2, R5
	CLZ   R5, R5
	MOVWU (R1)(R5<<2), R5
	SUBW  R3, R5
	ADD   R5<<3, R0, R6
	CMPW  R4, R5
	CSEL  HS, R1, R6, R6
	PRFM  (R6), PLDL1KEEP
	SUB   $1, R2, R5
	AND   R5, R2
	CBNZ  R2, field
	RET
