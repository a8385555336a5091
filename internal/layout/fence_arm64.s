#include "textflag.h"

TEXT ·PublishFence(SB), NOSPLIT|NOFRAME, $0
	DMB $0xa // ISHST
	RET

TEXT ·AcquireFence(SB), NOSPLIT|NOFRAME, $0
	DMB $0x9 // ISHLD
	RET
