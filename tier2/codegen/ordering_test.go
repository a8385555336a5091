package codegen

import (
	"regexp"
	"strings"
	"testing"

	"github.com/moka/moka/internal/compile/disasm"
)

// No run can show a missing barrier under emulation, so this reads them from the code.
func TestOrderingInstructions(t *testing.T) {
	ordering := regexp.MustCompile(`^(dmb \w+|ldar\w?|stlr\w?|ldaxr|stlxr|casal|ldaddal|swpal|lock \w+|xchg) `)
	for _, c := range []struct{ ir, amd64, arm64, exclusive string }{
		{ir: "v = Load int o field=P.a:I"},
		{ir: "Store o x field=P.a:I"},
		{ir: "v = Load int o field=P.a:B order=volatile", arm64: "ldarb"},
		{ir: "v = Load double o field=P.a:D order=acquire", arm64: "ldar"},
		{ir: "v = LoadStatic ref field=P.s:L order=volatile", arm64: "ldar"},
		{ir: "Store o x field=P.a:S order=release", arm64: "stlrh"},
		{ir: "Store o o field=P.a:L order=volatile", amd64: "lock add", arm64: "stlr"},
		{ir: "Fence order=acquire", arm64: "dmb ishld"},
		{ir: "Fence order=release", arm64: "dmb ish"},
		{ir: "Fence order=volatile", amd64: "lock add", arm64: "dmb ish"},
		{ir: "Publish o", arm64: "dmb ishst"},
		{ir: "v = New ref class=P state=s\n StoreStatic v field=P.s:L", arm64: "dmb ishst"},
		{
			ir: "v = New ref class=P state=s\n w = New ref class=P state=s\n" +
				" Store v w field=P.a:L\n Publish v\n Store o v field=P.a:L",
			arm64: "dmb ishst",
		},
		{ir: "v = NewArray ref x class:[I class=[I kind=I state=s\n StoreStatic v field=P.s:L", arm64: "dmb ishst"},
		{"v = CompareAndSet int o 8L x 1 kind=I order=volatile", "lock cmpxchg", "casal", "ldaxr, stlxr, dmb ish"},
		{"v = GetAndAdd int o 8L x kind=I order=volatile", "lock xadd", "ldaddal", "ldaxr, stlxr, dmb ish"},
		{"v = GetAndSet int o 8L x kind=I order=volatile", "xchg", "swpal", "ldaxr, stlxr, dmb ish"},
		{"Lock o state=s", "lock bts", "casal", "ldaxr, stlxr, dmb ish"},
		{"Unlock o", "lock xadd", "ldaddal", "ldaxr, stlxr, dmb ish"},
	} {
		if c.exclusive == "" {
			c.exclusive = c.arm64
		}
		text := "entry:\n o = Param ref\n x = Param int\n goto start\nstart:\n s = State\n " + c.ir + "\n Return\n"
		for name, want := range map[string]string{"amd64": c.amd64, "arm64": c.arm64, "arm64 8.0": c.exclusive} {
			target, _ := targetNamed(name)
			var found []string
			for _, in := range disasm.Decode(target.Arch, generate(t, text, target).Bytes) {
				if match := ordering.FindStringSubmatch(in.Text + " "); match != nil {
					found = append(found, match[1])
				}
			}
			if got := strings.Join(found, ", "); got != want {
				t.Errorf("%s on %s: got %q, want %q", c.ir, name, got, want)
			}
		}
	}
}
