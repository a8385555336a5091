//go:build linux

package vm

import (
	"encoding/binary"
	"math/big"
	"reflect"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// A BigInteger has a sign, and a magnitude of 32-bit digits with the highest first.

func (w *worker) fromBigInt(n *big.Int) (layout.Value, error) {
	length := (n.BitLen() + 31) / 32
	magnitude := w.AllocateArray(w.VM.Classes.Primitive(layout.Int).ArrayClass(), length)
	if w.Failed() {
		return 0, errThrown
	}
	_, _ = binary.Decode(n.FillBytes(make([]byte, 4*length)), binary.BigEndian, w.Mem.Ints(magnitude)) // the sizes agree
	return w.made(w.New(binding.NewBigInteger, layout.RefValue(magnitude), layout.IntValue(int32(n.Sign()))))
}

func (w *worker) storeBigInt(object layout.Ref, to reflect.Value) {
	magnitude := w.Mem.Ints(*w.Field(object, binding.BigIntegerMag).Ref())
	digits, _ := binary.Append(nil, binary.BigEndian, magnitude) // which fails only on other types
	n := to.Addr().Interface().(*big.Int).SetBytes(digits)
	if *w.Field(object, binding.BigIntegerSignum).Int32() < 0 {
		n.Neg(n)
	}
}
