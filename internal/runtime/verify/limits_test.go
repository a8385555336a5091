package verify

import (
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/classfile"
	. "github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/internal/runtime/classgen"
)

func TestLimits(t *testing.T) {
	w, join := newWorld(t), classgen.Join
	stores := func(n int) []byte { return join(slices.Repeat(join(Iload0, Istore0), n), Return) }
	// handled has handlers, each over a part of so many stores.
	handled := func(n, handlers, length int) func(subject) []byte {
		return func(c subject) []byte {
			code, table := stores(n), make([][]byte, handlers)
			for i := range table {
				start := i % (2*n - length + 1)
				table[i] = join(uint16(start), uint16(start+length), uint16(len(code)), uint16(0))
			}
			frame := join(oneItemExtendedFrame, uint16(len(code)), 7, c.Class.Class("java/lang/Throwable"))
			return c.Code(join(code, Athrow), table, c.Attribute("StackMapTable", classgen.Table(frame)))
		}
	}
	jumps := func(n int) func(subject) []byte {
		return func(c subject) []byte {
			frames := append([][]byte{{3}}, slices.Repeat([][]byte{{2}}, n-1)...)
			return c.Code(join(slices.Repeat(join(Goto, 0, 3), n), Return), nil, c.stackMap(frames...))
		}
	}
	for _, test := range []struct {
		name    string
		slots   uint16 // of locals, and again of operands
		code    func(subject) []byte
		refused bool
	}{
		{"most slots", 65535, func(c subject) []byte { return c.Code(stores(32000), nil) }, false},
		{"most blocks", 1500, jumps(21000), false},
		{"most slots and blocks", 65535, jumps(21000), true},
		{"most handlers", 4, handled(32000, 65535, 2), false},
		{"deep handlers", 4, handled(32000, 60, 64000), false},
		{"most deep handlers", 4, handled(32000, 65535, 64000), true},
	} {
		for _, major := range []uint16{classfile.Java5, classfile.Java25} {
			c := subject{classgen.New("Subject", major)}
			c.Slots = test.slots
			c.Method(classfile.Static, "m", "(I)V", test.code(c))
			err := w.verifyBytes(c.Bytes())
			if (err != nil) != test.refused || err != nil && !strings.Contains(err.Error(), string(tooComplex)) {
				t.Errorf("%s, version %d: got %.200v", test.name, major, err)
			}
		}
	}
}
