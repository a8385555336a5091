#include "go_asm.h"
#include "funcdata.h"
#include "textflag.h"

// Generated code keeps the card table in R24, the base in R25, the thread block in R26 and the globals in R29.
// It never writes R28, where a signal handler expects g.
// See transition_amd64.s for why these functions have no frame.
//
// Generated code publishes an object with a plain store. Both ways into it therefore fence what the interpreter
// and the natives have written: headers, the contents of strings and arrays, and a constructor's final fields.

#define SAVE_GO \
	MOVD RSP, R2                      \
	STP  (R2, R29), block_GoSP(R26)   \
	MOVD R30, block_GoLR(R26)         \
	MOVD block_Base(R26), R25         \
	ADD  $const_globalsStart, R25, R29 \
	ADD  $const_cardsStart, R25, R24

#define RESTORE_GO \
	LDP  block_GoSP(R26), (R2, R29)   \
	MOVD block_GoLR(R26), R30         \
	MOVD R2, RSP

// Each stub sets R22 and R23 to their constants. Go seldom uses them, so a stub that forgot would seldom fail,
// were they not cleared here.
TEXT ·enter(SB), NOSPLIT|NOFRAME, $0-24
	MOVD ZR, R22
	MOVD ZR, R23
	MOVD block+8(FP), R26
	MOVD pc+16(FP), R1
	MOVD g, block_G(R26)
	SAVE_GO
	MOVD block_JavaSP(R26), R2
	MOVD R2, RSP
	DMB  $0xa // ISHST
	JMP  (R1)

TEXT leave<>(SB), NOSPLIT|NOFRAME, $0
	RESTORE_GO
	MOVD block_Env(R26), R2
	CBNZ R2, detached
	RET

detached:
	JMP ·attachToLeave(SB)

// The return address waits on the Java stack, and the Java stack pointer in enter's last argument,
// since a helper may call Java in turn.
TEXT toGo<>(SB), NOSPLIT|NOFRAME, $0
	MOVD R30, -8(RSP)
	MOVD RSP, R1
	RESTORE_GO
	MOVD R1, 24(RSP)
	MOVD block_Env(R26), R2
	CBNZ R2, detached
	JMP  ·callGo(SB)

detached:
	JMP ·attachToCall(SB)

// This takes the place of toGo in a thread that is diverted.
TEXT suspend<>(SB), NOSPLIT|NOFRAME, $0
	MOVD R30, -8(RSP)
	MOVD RSP, R1
	MOVD R1, block_JavaSP(R26)
	MOVD $1, R1
	MOVB R1, block_Suspended(R26)
	JMP  leave<>(SB)

TEXT ·callGo(SB), NOSPLIT, $8-24
	NO_LOCAL_POINTERS
	MOVD R26, R0
	MOVD h+0(FP), R26
	MOVD (R26), R1
	CALL (R1)
	MOVD block+8(FP), R26
	MOVD block_NextEnv(R26), R1
	CBNZ R1, forC
	RET  ·fromGo(SB)

forC:
	RET ·detach(SB)

TEXT ·detach(SB), NOSPLIT, $8-24
	NO_LOCAL_POINTERS
	CALL  runtime·entersyscall(SB)
	MOVD  block+8(FP), R26
	MOVD  block_NextEnv(R26), R1
	MOVD  R1, block_Env(R26)
	MOVD  ZR, block_NextEnv(R26)
	MOVWU block_Poked(R26), R1
	NEG   R1, R1
	MOVD  R1, const_gStackGuard(g)
	RET   ·fromGo(SB)

TEXT ·attachToLeave(SB), NOSPLIT, $8-24
	NO_LOCAL_POINTERS
	MOVD ZR, block_Env(R26)
	CALL runtime·exitsyscall(SB)
	RET

TEXT ·attachToCall(SB), NOSPLIT, $8-24
	NO_LOCAL_POINTERS
	MOVD ZR, block_Env(R26)
	CALL runtime·exitsyscall(SB)
	MOVD block+8(FP), R26
	RET  ·callGo(SB)

// The goroutine's stack may have moved.
TEXT ·fromGo(SB), NOSPLIT|NOFRAME, $0-24
	MOVD block+8(FP), R26
	MOVD pc+16(FP), R1
	SAVE_GO
	MOVD R1, RSP
	MOVD -8(R1), R30
	DMB  $0xa // ISHST
	RET

TEXT ·transitions(SB), NOSPLIT, $0-24
	MOVD $leave<>(SB), R0
	MOVD R0, leave+0(FP)
	MOVD $toGo<>(SB), R0
	MOVD R0, toGo+8(FP)
	MOVD $suspend<>(SB), R0
	MOVD R0, suspend+16(FP)
	RET

// load_g changes R0 and R27, and g unless the program is linked with no C library.
TEXT goroutineFromC<>(SB), NOSPLIT|NOFRAME, $0
	MOVD R30, R9
	MOVD R27, R10
	MOVD g, R11
	CALL runtime·load_g(SB)
	MOVD g, R0
	MOVD R11, g
	MOVD R10, R27
	MOVD R9, R30
	RET

TEXT ·GoroutineFromC(SB), NOSPLIT, $0-8
	MOVD $goroutineFromC<>(SB), R0
	MOVD R0, ret+0(FP)
	RET

// The store releases, so that whoever trips on the guard also sees why.
TEXT ·storeGuard(SB), NOSPLIT, $0-16
	MOVD gp+0(FP), R0
	MOVD value+8(FP), R1
	ADD  $const_gStackGuard, R0
	STLR R1, (R0)
	RET

TEXT ·stackBounds(SB), NOSPLIT, $0-32
	MOVD RSP, R0
	MOVD R0, sp+0(FP)
	MOVD const_gStackLo(g), R0
	MOVD R0, lo+8(FP)
	MOVD const_gStackHi(g), R0
	MOVD R0, hi+16(FP)
	MOVD const_gStackGuard(g), R0
	MOVD R0, guard+24(FP)
	RET

TEXT ·currentG(SB), NOSPLIT, $0-8
	MOVD g, ret+0(FP)
	RET

TEXT ·wordOfG(SB), NOSPLIT, $0-24
	MOVD gp+0(FP), R0
	MOVD offset+8(FP), R1
	MOVD (R0)(R1), R0
	MOVD R0, ret+16(FP)
	RET

TEXT ·currentGAndWord(SB), NOSPLIT, $0-24
	MOVD g, gp+8(FP)
	MOVD offset+0(FP), R1
	MOVD (g)(R1), R0
	MOVD R0, word+16(FP)
	RET
