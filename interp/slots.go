package interp

import (
	"math"

	"github.com/moka/moka/internal/runtime/layout"
)

// slot is the address of a local or an operand. The accessors are tiny, so that even the
// inner loop, which is past the size at which Go grows reluctant, inlines them all.
//
// A slot is always written whole, because reading more than was just written stalls the processor.
// The high half of a 32-bit value means nothing.
type slot = layout.Addr

func get(s slot) uint64      { return *s.Uint64() }
func set(s slot, v uint64)   { *s.Uint64() = v }
func int32At(s slot) int32   { return *s.Int32() }
func uint32At(s slot) uint32 { return *s.Uint32() }
func longAt(s slot) int64    { return *s.Int64() }
func floatAt(s slot) float32 { return *s.Float32() }

func doubleAt(s slot) float64     { return *s.Float64() }
func setInt(s slot, v int32)      { *s.Uint64() = uint64(uint32(v)) }
func setLong(s slot, v int64)     { *s.Int64() = v }
func setFloat(s slot, v float32)  { *s.Uint64() = uint64(math.Float32bits(v)) }
func setDouble(s slot, v float64) { *s.Float64() = v }

// refAt returns the distance from the base to the object that s refers to, which is zero for null.
func refAt(s slot) layout.Addr { return layout.Addr(*s.Uint32()) << layout.RefShift }

// offsetAt returns the layout.Offset at a.
func offsetAt(a layout.Addr) layout.Addr { return layout.Addr(*a.Uint32()) }

// The forms of a word's operand.

func signed(w uint32) layout.Addr   { return layout.Addr(int32(w) >> 8) }
func unsigned(w uint32) layout.Addr { return layout.Addr(w >> 8) }
func blockIn(w uint32) layout.Addr  { return layout.Addr(w>>8) << layout.BlockShift }

// byteLocal returns the distance below local 0 of the local whose index is the low byte of bits.
func byteLocal(bits uint32) layout.Addr { return layout.Addr(uint8(bits)) << 3 }

// dropOperands empties the operand stack of a frame that is about to throw.
func dropOperands(f *layout.Frame) { f.SP = layout.AddrOf(f) }

func push(f *layout.Frame, k layout.Kind, v layout.Value) {
	if k != layout.Void {
		*(f.SP - 8).Value() = v
		f.SP -= 8 * layout.Addr(k.Slots())
	}
}

func pop(f *layout.Frame, k layout.Kind) layout.Value {
	f.SP += 8 * layout.Addr(k.Slots())
	return (f.SP - 8).Value().Narrow(k.Widened())
}
