#include "textflag.h"

TEXT ·PublishFence(SB), NOSPLIT|NOFRAME, $0
	DMB $0xa // ISHST
	RET

TEXT ·FullFence(SB), NOSPLIT|NOFRAME, $0
	DMB $0xb // ISH
	RET
