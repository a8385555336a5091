#include "textflag.h"

// Signal handlers belong to the process, and so do the ones that ours has replaced.
GLOBL previous<>(SB), NOPTR, $256

// The kernel calls this with the signal in R0, its details in R1 and the context in R2, and restores every register after.
TEXT handler<>(SB), NOSPLIT|TOPFRAME, $56-0
	MOVD  R0, 40(RSP)
	STP   (R1, R2), 48(RSP)
	STP   (R1, R2), 8(RSP)
	MOVD  g, 24(RSP)
	CALL  ·takeFault(SB)
	MOVBU 32(RSP), R0
	CBZ   R0, other
	RET

other:
	MOVWU 40(RSP), R0
	LDP   48(RSP), (R1, R2)
	RET   passOn<>(SB)

TEXT passOn<>(SB), NOSPLIT|NOFRAME, $0
	MOVD $previous<>(SB), R3
	MOVD (R3)(R0<<3), R3
	JMP  (R3)

TEXT ·faultHandler(SB), NOSPLIT, $0-16
	MOVD $handler<>(SB), R0
	MOVD R0, handler+0(FP)
	MOVD $previous<>(SB), R0
	MOVD R0, previous+8(FP)
	RET
