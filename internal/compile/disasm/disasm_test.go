package disasm

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/moka/moka/asm/amd64"
	"github.com/moka/moka/asm/arm64"
	"github.com/moka/moka/internal/compile/jit"
)

func expect(t *testing.T, arch jit.Arch, finish func() ([]byte, error), want ...string) {
	t.Helper()
	code, err := finish()
	if err != nil {
		t.Fatal(err)
	}
	var got []string
	for _, in := range Decode(arch, code) {
		got = append(got, in.Text)
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAMD64(t *testing.T) {
	var a amd64.Assembler
	a.Plain(amd64.VZeroUpper)
	top := a.NewLabel()
	a.Bind(top)
	a.ShiftX(amd64.Sar, amd64.Qword, amd64.R9, amd64.At(amd64.RSP, 8), amd64.R10)
	a.RorX(amd64.Dword, amd64.RAX, amd64.R(amd64.R12), 7)
	a.Jcc(amd64.Less, top)
	expect(t, jit.AMD64, a.Finish, "vzeroupper", "sarx r9, qword [rsp+0x8], r10", "rorx eax, r12d, 0x7", "jl 3")
}

func TestARM64(t *testing.T) {
	var a arm64.Assembler
	a.Plain(arm64.DmbIshst)
	top := a.NewLabel()
	a.Bind(top)
	a.Atomic(arm64.Casal, arm64.Word, 16, 2, 17)
	a.Atomic(arm64.Swpal, arm64.Dword, 1, 2, 3)
	a.Cbnz(arm64.Word, 3, top)
	expect(t, jit.ARM64, a.Finish, "dmb ishst", "casal w16, w2, [x17]", "swpal x1, x2, [x3]", "cbnz w3, 4")
}
