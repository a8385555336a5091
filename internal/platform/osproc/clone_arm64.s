#include "textflag.h"

#define SYS_exit 93
#define SYS_exit_group 94
#define SYS_futex 98
#define SYS_kill 129
#define SYS_getpid 172
#define SYS_clone 220

// The child gets the same stack pointer, and no thread-local storage of its own.
#define CLONE \
	MOVD flags+0(FP), R0 \
	MOVD ZR, R1          \
	MOVD ZR, R2          \
	MOVD ZR, R3          \
	MOVD ZR, R4          \
	MOVD $SYS_clone, R8  \
	SVC

#define EXIT(call) \
	MOVD ZR, R0    \
	MOVD $call, R8 \
	SVC

TEXT ·startIdleThread(SB), NOSPLIT, $0-32
	MOVD  word+8(FP), R12
	MOVWU value+16(FP), R13
	CLONE
	CBZ   R0, child
	MOVD  R0, ret+24(FP)
	RET

child:
	MOVD  R12, R0
	MOVD  ZR, R1         // FUTEX_WAIT, with no timeout in R3
	MOVD  R13, R2
	MOVD  $SYS_futex, R8
	SVC
	LDARW (R12), R0
	CMPW  R0, R13
	BEQ   child
	EXIT(SYS_exit)

TEXT ·startSignalledChild(SB), NOSPLIT, $0-24
	MOVD sig+8(FP), R12
	CLONE
	CBZ  R0, child
	MOVD R0, ret+16(FP)
	RET

child:
	MOVD $SYS_getpid, R8
	SVC
	MOVD R12, R1
	MOVD $SYS_kill, R8
	SVC
	EXIT(SYS_exit_group) // for a plain exit, qemu takes a lock that its parent may have held
