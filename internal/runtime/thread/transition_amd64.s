#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// Generated code uses Go's frame pointer as an ordinary register.
#define GO_FP BP

// Generated code keeps the base in R12, g in R14 and the thread block in R15.
//
// Go cannot unwind through a function that writes SP. Those here have no frame, and none is on
// the goroutine's stack while Go code runs: callGo, an ordinary function, takes the place of enter.

TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ block+8(FP), R15
	MOVQ pc+16(FP), AX
	MOVQ (TLS), R14
	MOVQ R14, block_G(R15)
	MOVQ block_Base(R15), R12
	MOVQ SP, block_GoSP(R15)
	MOVQ BP, block_GoFP(R15)
	MOVQ block_JavaSP(R15), SP
	JMP  AX

TEXT leave<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ block_GoSP(R15), SP
	MOVQ block_GoFP(R15), GO_FP
	CMPQ block_Env(R15), $0
	JNE  detached
	RET

detached:
	JMP ·attachToLeave(SB)

// The Java stack pointer waits in enter's last argument, since a helper may call Java in turn.
TEXT toGo<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ SP, AX
	MOVQ block_GoSP(R15), SP
	MOVQ block_GoFP(R15), GO_FP
	MOVQ AX, 24(SP)
	CMPQ block_Env(R15), $0
	JNE  detached
	JMP  ·callGo(SB)

detached:
	JMP ·attachToCall(SB)

// This takes the place of toGo in a thread that is diverted.
TEXT suspend<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ SP, block_JavaSP(R15)
	MOVB $1, block_Suspended(R15)
	JMP  leave<>(SB)

// The frame is where the helper may spill its argument.
TEXT ·callGo(SB), NOSPLIT, $8-24
	NO_LOCAL_POINTERS
	MOVQ  h+0(FP), DX
	MOVQ  R15, AX
	XORPS X15, X15
	MOVQ  (DX), CX
	CALL  CX
	MOVQ  block+8(FP), R15
	CMPQ  block_NextEnv(R15), $0
	JNE   forC
	RET   ·fromGo(SB)

forC:
	RET ·detach(SB)

// Go has set the guard to catch a stack check, which would trip every poll. Only a thread that is poked must poll.
TEXT ·detach(SB), NOSPLIT, $8-24
	NO_LOCAL_POINTERS
	CALL runtime·entersyscall(SB)
	MOVQ block+8(FP), R15
	MOVQ block_NextEnv(R15), AX
	MOVQ AX, block_Env(R15)
	MOVQ $0, block_NextEnv(R15)
	MOVQ (TLS), R14
	MOVL block_Poked(R15), AX
	NEGQ AX
	MOVQ AX, const_gStackGuard(R14)
	RET  ·fromGo(SB)

TEXT ·attachToLeave(SB), NOSPLIT, $8-24
	NO_LOCAL_POINTERS
	MOVQ $0, block_Env(R15)
	CALL runtime·exitsyscall(SB)
	RET

TEXT ·attachToCall(SB), NOSPLIT, $8-24
	NO_LOCAL_POINTERS
	MOVQ $0, block_Env(R15)
	CALL runtime·exitsyscall(SB)
	MOVQ block+8(FP), R15
	MOVQ (TLS), R14
	RET  ·callGo(SB)

// The goroutine's stack may have moved.
TEXT ·fromGo(SB), NOSPLIT|NOFRAME, $0-24
	MOVQ block+8(FP), R15
	MOVQ pc+16(FP), AX
	MOVQ (TLS), R14
	MOVQ block_Base(R15), R12
	MOVQ SP, block_GoSP(R15)
	MOVQ BP, block_GoFP(R15)
	MOVQ AX, SP
	RET

TEXT ·transitions(SB), NOSPLIT, $0-24
	LEAQ leave<>(SB), AX
	MOVQ AX, leave+0(FP)
	LEAQ toGo<>(SB), AX
	MOVQ AX, toGo+8(FP)
	LEAQ suspend<>(SB), AX
	MOVQ AX, suspend+16(FP)
	RET

TEXT goroutineFromC<>(SB), NOSPLIT|NOFRAME, $0
	MOVQ (TLS), AX
	RET

TEXT ·GoroutineFromC(SB), NOSPLIT, $0-8
	LEAQ goroutineFromC<>(SB), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·storeGuard(SB), NOSPLIT, $0-16
	MOVQ gp+0(FP), AX
	MOVQ value+8(FP), BX
	MOVQ BX, const_gStackGuard(AX)
	RET

TEXT ·stackBounds(SB), NOSPLIT, $0-32
	LEAQ sp+0(FP), AX
	MOVQ AX, sp+0(FP)
	MOVQ (TLS), BX
	MOVQ const_gStackLo(BX), AX
	MOVQ AX, lo+8(FP)
	MOVQ const_gStackHi(BX), AX
	MOVQ AX, hi+16(FP)
	MOVQ const_gStackGuard(BX), AX
	MOVQ AX, guard+24(FP)
	RET

TEXT ·currentG(SB), NOSPLIT, $0-8
	MOVQ (TLS), AX
	MOVQ AX, ret+0(FP)
	RET

TEXT ·wordOfG(SB), NOSPLIT, $0-24
	MOVQ gp+0(FP), AX
	ADDQ offset+8(FP), AX
	MOVQ (AX), AX
	MOVQ AX, ret+16(FP)
	RET

TEXT ·currentGAndWord(SB), NOSPLIT, $0-24
	MOVQ (TLS), AX
	MOVQ AX, gp+8(FP)
	ADDQ offset+0(FP), AX
	MOVQ (AX), AX
	MOVQ AX, word+16(FP)
	RET
