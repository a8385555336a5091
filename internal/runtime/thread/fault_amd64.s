#include "textflag.h"

// Signal handlers belong to the process, and so do the ones that ours has replaced.
GLOBL previous<>(SB), NOPTR, $256

// The kernel calls this with the signal in DI, its details in SI and the context in DX, and restores every register after.
TEXT handler<>(SB), NOSPLIT|TOPFRAME, $56-0
	MOVQ DI, 32(SP)
	MOVQ SI, 40(SP)
	MOVQ DX, 48(SP)
	MOVQ SI, 0(SP)
	MOVQ DX, 8(SP)
	MOVQ (TLS), AX
	MOVQ AX, 16(SP)
	CALL ·takeFault(SB)
	CMPB 24(SP), $0
	JEQ  other
	RET

other:
	MOVQ 32(SP), DI
	MOVQ 40(SP), SI
	MOVQ 48(SP), DX
	RET  passOn<>(SB)

TEXT passOn<>(SB), NOSPLIT|NOFRAME, $0
	LEAQ previous<>(SB), AX
	MOVL DI, DI
	MOVQ (AX)(DI*8), AX
	JMP  AX

TEXT ·faultHandler(SB), NOSPLIT, $0-16
	LEAQ handler<>(SB), AX
	MOVQ AX, handler+0(FP)
	LEAQ previous<>(SB), AX
	MOVQ AX, previous+8(FP)
	RET
