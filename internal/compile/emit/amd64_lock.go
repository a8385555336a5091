package emit

import x86 "github.com/moka/moka/asm/amd64"

func (m *amd64) setBit(a Addr, bit uint8, wasSet Label) {
	m.asm.Lock()
	m.asm.Bts(x86.Dword, memory(a), bit)
	m.asm.Jcc(x86.Below, x86.Label(wasSet))
}
