// Package mutate damages class files, to test that no class can crash the VM.
//
// Most mutations know the structure of code and keep the shape of the operand stack, so that a good share of the
// mutants verify and go on to the interpreter and the compilers. Every mutation but a cut keeps the file's length.
package mutate

import (
	"bytes"
	"encoding/binary"
	"math/rand/v2"
	"slices"

	"github.com/moka/moka/classfile"
	bc "github.com/moka/moka/classfile/bytecode"
)

// A Mutant is a damaged class file.
type Mutant struct {
	Class  string // the name that the original has
	Method string // the name and descriptor of the method that most of the damage is in
	Bytes  []byte
}

// New returns a mutant of a well-formed class file, or false if that has no code to speak of.
func New(original []byte, r *rand.Rand) (Mutant, bool) {
	file, _ := classfile.Parse(original)
	m := mutator{Rand: r, pool: file.Pool, out: slices.Clone(original)}
	var member *classfile.Member
	for range 3 { // the longest of three, since most methods are trivial
		if len(file.Methods) == 0 {
			break
		}
		other := &file.Methods[r.IntN(len(file.Methods))]
		if code := other.Code(); code != nil && (member == nil || len(code.Bytes) > len(m.code.Bytes)) {
			member, m.code = other, code
		}
	}
	if member == nil {
		return Mutant{}, false
	}
	// Another method may have the same code, and is then as good.
	length := binary.BigEndian.AppendUint32(nil, uint32(len(m.code.Bytes)))
	m.start = 4 + bytes.Index(original, append(length, m.code.Bytes...))
	for bci := 0; bci < len(m.code.Bytes); bci = m.instructions[len(m.instructions)-1].Next {
		m.instructions = append(m.instructions, bc.Decode(m.code.Bytes, bci))
	}
	if r.IntN(2) == 0 && m.mayBeOld() { // the types are then inferred, so the flow of control is free of the stack maps
		m.put16(6, 49+r.IntN(2))
	}
	for done, wanted := 0, 1+r.IntN(3)*r.IntN(2); done < wanted; {
		if m.mutate() {
			done++
		}
	}
	if r.IntN(200) == 0 {
		m.out = m.out[:r.IntN(len(m.out))]
	}
	return Mutant{file.Name(), member.Name() + member.Descriptor(), m.out}, true
}

type mutator struct {
	*rand.Rand
	pool         *classfile.Pool
	code         *classfile.Code
	instructions []bc.Instruction
	start        int // of the code in the file
	out          []byte
}

func pick[T any](m *mutator, choices ...T) T { return choices[m.IntN(len(choices))] }

func (m *mutator) put16(at, value int) { binary.BigEndian.PutUint16(m.out[at:], uint16(value)) }

func (m *mutator) instruction() bc.Instruction { return pick(m, m.instructions...) }

// mayBeOld reports whether the file has nothing that versions before 51 lack.
func (m *mutator) mayBeOld() bool {
	for i := range m.pool.Len() {
		if m.pool.Tag(uint16(i)) >= classfile.TagMethodHandle {
			return false
		}
	}
	return true
}

// mutate tries one mutation, and reports whether it applied.
func (m *mutator) mutate() bool {
	in := m.instruction()
	switch roll := m.IntN(100); {
	case roll < 25:
		return m.changeOperation(in)
	case roll < 60:
		return m.changeOperand(in)
	case roll < 75:
		return m.replaceRun()
	case roll < 85:
		return m.changeHandler()
	case roll < 88:
		m.out[m.start+m.IntN(len(m.code.Bytes))] = byte(m.IntN(int(bc.NumOps) + 2))
	case roll < 90: // max_stack or max_locals
		m.put16(m.start-pick(m, 8, 6), pick(m, 0, 1, m.code.MaxStack-1, m.code.MaxLocals+1, 255, 256, 1025, 5000, 65535))
	case roll < 93: // the method's flags, if its code is its first attribute
		m.out[m.start-22+m.IntN(2)] ^= 1 << m.IntN(8)
	case roll < 96:
		m.out[m.IntN(len(m.out))] ^= 1 << m.IntN(8)
	default:
		m.put16(m.IntN(len(m.out)-1), pick(m, 0, 1, 0x7fff, 0xffff, m.pool.Len(), m.IntN(m.pool.Len())))
	}
	return true
}

// changeOperation gives an instruction another opcode with the same operands and much the same effect on the stack.
func (m *mutator) changeOperation(in bc.Instruction) bool {
	old := bc.Op(m.code.Bytes[in.BCI])
	oldPop, oldPush := old.Effect()
	var choices []bc.Op
	for i := range bc.NumOps {
		op := bc.Op(i)
		pop, push := op.Effect()
		alike := pop == oldPop && push == oldPush || push == "" && oldPush == "" && len(pop) == 1 && len(oldPop) == 1
		if op != old && op.Form() == old.Form() && op.IsVariable() == old.IsVariable() && alike {
			choices = append(choices, op)
		}
	}
	if len(choices) > 0 {
		m.out[m.start+in.BCI] = byte(pick(m, choices...))
	}
	return len(choices) > 0
}

func (m *mutator) changeOperand(in bc.Instruction) bool {
	at, edge := m.start+in.BCI+1, pick(m, 0, 1, -1, 2, 31, 32, 63, 64, 127, -128, 32767, -32768)
	switch bc.Op(m.code.Bytes[in.BCI]).Form() {
	case bc.FormByte:
		m.out[at] = byte(edge)
	case bc.FormShort:
		m.put16(at, edge)
	case bc.FormLocal:
		m.out[at] = byte(m.IntN(m.code.MaxLocals + 1))
	case bc.FormIncrement:
		m.out[at+1] = byte(edge)
	case bc.FormPoolByte:
		m.out[at] = byte(m.constantLike(in))
	case bc.FormPoolIndex, bc.FormPoolCall, bc.FormPoolDims:
		m.put16(at, m.constantLike(in))
	case bc.FormBranch:
		m.put16(at, m.target()-in.BCI)
	case bc.FormTable, bc.FormLookup: // the default, which is first, or the last case
		at = m.start + pick(m, (in.BCI+4)&^3, in.Next-4)
		binary.BigEndian.PutUint32(m.out[at:], uint32(m.target()-in.BCI))
	default:
		return false
	}
	return true
}

// target returns a place to jump to: most often one that has a stack map.
func (m *mutator) target() int {
	for range 20 {
		if in := m.instruction(); in.Op.IsBranch() {
			return in.Operand
		}
	}
	return m.instruction().BCI
}

// constantLike returns a constant of the kind that an instruction names: for a member, most often one of the same type.
func (m *mutator) constantLike(in bc.Instruction) int {
	old, found := in.PoolIndex(), in.Operand
	isMember := in.Op >= bc.Getstatic && in.Op <= bc.Invokeinterface
	for range 4 * m.pool.Len() {
		i := uint16(m.IntN(m.pool.Len()))
		if i == old || m.pool.Tag(i) != m.pool.Tag(old) {
			continue
		}
		found = int(i)
		if !isMember {
			break
		}
		_, _, descriptor := m.pool.Member(i)
		if _, _, wanted := m.pool.Member(old); descriptor == wanted {
			break
		}
	}
	return found
}

// replaceRun puts pops and a constant in the place of a few instructions, or a jump if they have no effect on the
// stack.
func (m *mutator) replaceRun() bool {
	first := m.IntN(len(m.instructions))
	run := m.instructions[first:min(len(m.instructions), first+1+m.IntN(6))]
	depth, lowest, last := 0, 0, ""
	for _, in := range run {
		popped, push := in.StackEffect(m.pool)
		lowest, depth, last = min(lowest, depth-popped), depth-popped+bc.Slots(push), push
	}
	with := bytes.Repeat([]byte{byte(bc.Pop)}, -lowest)
	if depth-lowest > bc.Slots(last) || len(last) > 1 {
		return false
	}
	constants := map[string]bc.Op{
		"I": bc.IconstM1 + bc.Op(m.IntN(3)),
		"J": bc.Lconst0,
		"F": bc.Fconst0,
		"D": bc.Dconst1,
		"A": bc.AconstNull,
	}
	if op, ok := constants[last]; ok {
		with = append(with, byte(op))
	}
	place := m.out[m.start+run[0].BCI : m.start+run[len(run)-1].Next]
	if len(with) == 0 && m.IntN(2) == 0 {
		offset := m.target() - run[0].BCI
		with = pick(m, []byte{byte(pick(m, bc.Goto, bc.Goto, bc.Jsr)), byte(offset >> 8), byte(offset)},
			[]byte{byte(bc.Aload0), byte(pick(m, bc.Monitorenter, bc.Monitorexit))},
			[]byte{byte(bc.AconstNull), byte(bc.Athrow)})
	}
	if len(with) <= len(place) {
		clear(place) // to nop
		copy(place, with)
	}
	return len(with) <= len(place)
}

func (m *mutator) changeHandler() bool {
	if len(m.code.Handlers) == 0 {
		return false
	}
	at := m.start + len(m.code.Bytes) + 2 + 8*m.IntN(len(m.code.Handlers))
	other := pick(m, m.code.Handlers...)
	field := m.IntN(4)
	values := [...]int{
		m.instruction().BCI,
		m.instruction().Next,
		pick(m, other.Target, m.target()),
		pick(m, 0, int(other.CatchType)),
	}
	m.put16(at+2*field, values[field])
	return true
}
