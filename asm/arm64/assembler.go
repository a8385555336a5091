// Package arm64 encodes A64 instructions.
//
// Operands are in the order of the Arm manual, destination first. An Assembler that is
// reset and used again allocates nothing, and code never moves once it is emitted.
//
// Asking for an instruction that has no encoding is a bug in the caller, and panics.
// The Fits functions say beforehand whether an immediate or an address has one.
package arm64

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

// A field is the part of a word that holds the distance to a label.
type field uint8

const (
	field26   field = iota // b, bl
	field19                // b.cond, cbz, a load of a literal
	field14                // tbz
	fieldADR               // 21 bits that count bytes
	fieldWord              // data
)

// A fixup is a field that waits for its label.
type fixup struct {
	at, from int32 // the word, and the offset that the distance counts from
	label    Label
	field    field
}

// Reset empties the assembler and keeps its memory.
func (a *Assembler) Reset() {
	a.Table.Reset()
	a.code, a.fixups = a.code[:0], a.fixups[:0]
}

// Len returns the offset of the next instruction.
func (a *Assembler) Len() int { return len(a.code) }

// Retract takes back the last instruction, which names no label and follows the last that was bound.
func (a *Assembler) Retract() { a.code = a.code[:len(a.code)-4] }

// MayHaveWritten reports false only if no instruction from that offset on can change one of the registers.
func (a *Assembler) MayHaveWritten(from int, regs ...Reg) bool {
	for code := a.code[from:]; len(code) > 0; code = code[4:] {
		if instruction(binary.LittleEndian.Uint32(code)).mayWrite(regs) {
			return true
		}
	}
	return false
}

// instruction is an encoded instruction. Its methods follow the classes of the Arm manual's index of encodings.
type instruction uint32

func (in instruction) matches(mask, bits uint32) bool { return uint32(in)&mask == bits }

// isCall reports whether in is bl, or a branch to a register.
func (in instruction) isCall() bool {
	return in.matches(0xfc000000, 0x94000000) || in.matches(0xfe000000, 0xd6000000)
}

func (in instruction) isLoadOrStore() bool { return in.matches(0x0a000000, 0x08000000) }

func (in instruction) isLiteralLoad() bool { return in.matches(0x3b000000, 0x18000000) }

// isSingleAccess reports whether in loads or stores one register, and leaves its base as it is.
func (in instruction) isSingleAccess() bool {
	const scaledOffset, addressing = 1 << 24, 1<<21 | 3<<10
	const unscaledOffset, registerOffset = 0, 1<<21 | 2<<10
	return in.matches(0x3a000000, 0x38000000) &&
		(in&scaledOffset != 0 || in.matches(addressing, unscaledOffset) || in.matches(addressing, registerOffset))
}

func (in instruction) mayWrite(regs []Reg) bool {
	const direction = 3 << 22
	switch {
	case in.isCall():
		return true
	case in.isSingleAccess():
		if in.matches(direction, store) {
			return false
		}
	case in.isLoadOrStore() && !in.isLiteralLoad(): // a pair, an atomic, or one that writes its base
		return true
	}
	return slices.ContainsFunc(regs, func(r Reg) bool { return in.matches(31, rd(r)) })
}

// Bind places l at the next instruction.
func (a *Assembler) Bind(l Label) { a.BindAt(l, len(a.code)) }

// Finish fills in the references to labels and returns the code, which is valid until Reset.
func (a *Assembler) Finish() ([]byte, error) {
	for _, f := range a.fixups {
		target, bound := a.Offset(f.label)
		if !bound {
			return nil, fmt.Errorf("arm64: label %d, used at offset %d, is not bound", f.label, f.at)
		}
		bits, ok := f.field.encode(int32(target) - f.from)
		if !ok {
			return nil, fmt.Errorf("arm64: the instruction at offset %d cannot reach %d bytes", f.at, int32(target)-f.from)
		}
		word := a.code[f.at:]
		binary.LittleEndian.PutUint32(word, binary.LittleEndian.Uint32(word)|bits)
	}
	return a.code, nil
}

func (f field) encode(distance int32) (bits uint32, ok bool) {
	d := uint32(distance)
	switch f {
	case field26:
		return d >> 2 & (1<<26 - 1), fitsSigned(distance, 28)
	case field19:
		return d >> 2 & (1<<19 - 1) << 5, fitsSigned(distance, 21)
	case field14:
		return d >> 2 & (1<<14 - 1) << 5, fitsSigned(distance, 16)
	case fieldADR:
		return d&3<<29 | d>>2&(1<<19-1)<<5, fitsSigned(distance, 21)
	}
	return d, true
}

func fitsSigned(v int32, bits uint) bool { return v<<(32-bits)>>(32-bits) == v }

// Data32 emits a 32-bit constant.
func (a *Assembler) Data32(v uint32) { a.code = binary.LittleEndian.AppendUint32(a.code, v) }

// Data64 emits a 64-bit constant.
func (a *Assembler) Data64(v uint64) { a.code = binary.LittleEndian.AppendUint64(a.code, v) }

// Distance emits the 32-bit distance from the offset origin to l, as a jump table holds it.
func (a *Assembler) Distance(l Label, origin int) { a.refer(0, fieldWord, l, origin) }

// relative emits an instruction that holds the distance from itself to l.
func (a *Assembler) relative(word uint32, f field, l Label) { a.refer(word, f, l, len(a.code)) }

func (a *Assembler) refer(word uint32, f field, l Label, origin int) {
	a.fixups = append(a.fixups, fixup{at: int32(len(a.code)), from: int32(origin), label: l, field: f})
	a.Data32(word)
}

// Align pads with no-operations up to a multiple of n, a power of two.
func (a *Assembler) Align(n int) {
	for len(a.code)&(n-1) != 0 {
		a.Plain(Nop)
	}
}

func unencodable(what string, value any) {
	panic(fmt.Sprintf("arm64: %s %v has no encoding", what, value))
}
