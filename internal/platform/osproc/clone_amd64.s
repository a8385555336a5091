#include "textflag.h"

#define SYS_getpid 39
#define SYS_clone 56
#define SYS_exit 60
#define SYS_kill 62
#define SYS_futex 202
#define SYS_exit_group 231

// The child gets the same stack pointer, and no thread-local storage of its own.
#define CLONE \
	MOVQ flags+0(FP), DI \
	XORL SI, SI          \
	XORL DX, DX          \
	XORL R10, R10        \
	XORL R8, R8          \
	MOVL $SYS_clone, AX  \
	SYSCALL

#define EXIT(call) \
	XORL DI, DI    \
	MOVL $call, AX \
	SYSCALL

TEXT ·startIdleThread(SB), NOSPLIT, $0-32
	MOVQ  word+8(FP), R12
	MOVL  value+16(FP), R13
	CLONE
	TESTQ AX, AX
	JZ    child
	MOVQ  AX, ret+24(FP)
	RET

child:
	MOVQ R12, DI
	XORL SI, SI         // FUTEX_WAIT, with no timeout in R10
	MOVL R13, DX
	MOVL $SYS_futex, AX
	SYSCALL
	CMPL R13, (R12)
	JEQ  child
	EXIT(SYS_exit)

TEXT ·startSignalledChild(SB), NOSPLIT, $0-24
	MOVQ  sig+8(FP), R12
	CLONE
	TESTQ AX, AX
	JZ    child
	MOVQ  AX, ret+16(FP)
	RET

child:
	MOVL $SYS_getpid, AX
	SYSCALL
	MOVQ AX, DI
	MOVQ R12, SI
	MOVL $SYS_kill, AX
	SYSCALL
	EXIT(SYS_exit_group)
