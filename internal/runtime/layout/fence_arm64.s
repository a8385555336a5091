#include "textflag.h"

TEXT ·PublishFence(SB), NOSPLIT|NOFRAME, $0
	DMB $0xa // ISHST
	RET

TEXT ·FullFence(SB), NOSPLIT|NOFRAME, $0
	DMB $0xb // ISH
	RET

TEXT ·mainID(SB), NOSPLIT|NOFRAME, $0-8
	MRS  MIDR_EL1, R0
	MOVD R0, ret+0(FP)
	RET
