// Package amd64 encodes x86-64 instructions.
//
// Operands are in Intel order, destination first. An Assembler that is reset and
// used again allocates nothing. Code never moves once it is emitted, so Len is the
// final offset of the next instruction: a backward jump is short when it can be, and
// a forward jump is short only when the caller asks.
//
// Asking for an instruction that has no encoding is a bug in the caller, and panics.
package amd64

import (
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/moka/moka/asm/internal/label"
)

// Assembler collects machine code. The zero value is ready to use.
type Assembler struct {
	label.Table
	code   []byte
	fixups []fixup
}

// Label names an offset in the code. The zero Label is never handed out.
type Label = label.Label

// A fixup is a displacement that waits for its label.
type fixup struct {
	at    int32 // where the displacement is
	from  int32 // the offset that it counts from
	label Label
	short bool
}

// Reset empties the assembler and keeps its memory.
func (a *Assembler) Reset() {
	a.Table.Reset()
	a.code, a.fixups = a.code[:0], a.fixups[:0]
}

// Reserve makes room for n more bytes of code.
func (a *Assembler) Reserve(n int) { a.code = slices.Grow(a.code, n) }

// Len returns the offset of the next instruction.
func (a *Assembler) Len() int { return len(a.code) }

// Bind places l at the next instruction.
func (a *Assembler) Bind(l Label) { a.BindAt(l, len(a.code)) }

// Finish fills in the references to labels and returns the code, which is valid until Reset.
func (a *Assembler) Finish() ([]byte, error) {
	for _, f := range a.fixups {
		target, bound := a.Offset(f.label)
		switch distance := int32(target) - f.from; {
		case !bound:
			return nil, fmt.Errorf("amd64: label %d, used at offset %d, is not bound", f.label, f.at)
		case !f.short:
			binary.LittleEndian.PutUint32(a.code[f.at:], uint32(distance))
		case fitsInt8(distance):
			a.code[f.at] = byte(distance)
		default:
			return nil, fmt.Errorf("amd64: the short jump at offset %d spans %d bytes", f.at-1, distance)
		}
	}
	return a.code, nil
}

// Data32 emits a 32-bit constant.
func (a *Assembler) Data32(v uint32) { a.code = binary.LittleEndian.AppendUint32(a.code, v) }

// Data64 emits a 64-bit constant.
func (a *Assembler) Data64(v uint64) { a.code = binary.LittleEndian.AppendUint64(a.code, v) }

// Distance emits the 32-bit distance from the offset origin to l, as a jump table holds it.
func (a *Assembler) Distance(l Label, origin int) {
	a.fixups = append(a.fixups, fixup{at: int32(len(a.code)), from: int32(origin), label: l})
	a.Data32(0)
}

// relative emits the displacement of l in an instruction that has trailing more bytes.
func (a *Assembler) relative(l Label, trailing int) { a.Distance(l, len(a.code)+4+trailing) }

// The no-operation instructions that Intel and AMD recommend, by length.
var nops = [...]string{
	"",
	"\x90",
	"\x66\x90",
	"\x0f\x1f\x00",
	"\x0f\x1f\x40\x00",
	"\x0f\x1f\x44\x00\x00",
	"\x66\x0f\x1f\x44\x00\x00",
	"\x0f\x1f\x80\x00\x00\x00\x00",
	"\x0f\x1f\x84\x00\x00\x00\x00\x00",
	"\x66\x0f\x1f\x84\x00\x00\x00\x00\x00",
}

// Nop emits n bytes that do nothing, in as few instructions as it can.
func (a *Assembler) Nop(n int) {
	for n > 0 {
		step := min(n, len(nops)-1)
		a.code = append(a.code, nops[step]...)
		n -= step
	}
}

// NopDistanceOffset is where the instruction of NopWithDistance has its 32 bits.
const NopDistanceOffset = 3

// NopWithDistance emits a no-operation that holds the distance from its own start to l.
func (a *Assembler) NopWithDistance(l Label) {
	start := len(a.code)
	a.code = append(a.code, nops[NopDistanceOffset+4][:NopDistanceOffset]...)
	a.Distance(l, start)
}

// Align pads with no-operations up to a multiple of n, a power of two.
func (a *Assembler) Align(n int) { a.Nop(-len(a.code) & (n - 1)) }
