package bytecode

import "github.com/moka/moka/classfile"

// RefMap tells which slots of a frame hold references before one instruction.
type RefMap struct {
	Locals Bits   // the locals that hold references, whether or not the method reads them again
	Stack  []bool // one entry per operand slot, the bottom first; its length is the stack's depth
}

// RefMaps answers for every instruction of one method.
type RefMaps struct {
	Graph    *Graph
	Liveness *Liveness
	solution *Solution[RefMap]
}

// NewRefMaps analyses m. A local that holds a reference on only some paths counts as none: verified
// code cannot read it.
func NewRefMaps(m Method) (*RefMaps, error) {
	g, err := NewGraph(m.Code)
	if err != nil {
		return nil, err
	}
	entry := RefMap{Locals: NewBits(m.Code.MaxLocals)}
	slot := 0
	parameter := func(kind string) {
		if kind == "A" && slot < m.Code.MaxLocals {
			entry.Locals.Add(slot)
		}
		slot += Slots(kind)
	}
	if !m.Static {
		parameter("A")
	}
	for p := range classfile.Params(m.Descriptor) {
		parameter(stackKind(p))
	}
	solution, err := Solve(g, refProblem{m}, &entry)
	if err != nil {
		return nil, err
	}
	return &RefMaps{g, NewLiveness(g), solution}, nil
}

// At returns the map before the instruction at bci, so a call's arguments are still on the stack.
// It reports false if the instruction is unreachable.
//
// Dead locals are included because programs count on them, as when main keeps a file lock in a variable
// that it never reads. A compiled frame drops them, so in a deoptimized one they are null.
func (r *RefMaps) At(bci int) (m RefMap, reachable bool) {
	if !r.solution.Before(bci, &m) {
		return RefMap{}, false
	}
	return m, true
}

type refProblem struct{ Method }

func (refProblem) Copy(dst, src *RefMap) {
	dst.Locals = append(dst.Locals[:0], src.Locals...)
	dst.Stack = append(dst.Stack[:0], src.Stack...)
}

func (p refProblem) Step(s *RefMap, in Instruction) error {
	popped, push := in.StackEffect(p.Pool)
	if err := checkDepth(p.Code, in, len(s.Stack), popped, push); err != nil {
		return err
	}
	if in.Op.Shuffles() {
		s.Stack = Shuffle(in.Op, s.Stack)
		return nil
	}
	s.Stack = s.Stack[:len(s.Stack)-popped]
	for range Slots(push) {
		s.Stack = append(s.Stack, push == "A")
	}
	if in.Op.WritesLocal() {
		for i := range in.Op.LocalSlots() {
			s.Locals.Set(in.Operand+i, in.Op == Astore)
		}
	}
	return nil
}

func (refProblem) Catch(s *RefMap, _ Catch) error {
	s.Stack = append(s.Stack[:0], true)
	return nil
}

func (refProblem) Merge(entry, from *RefMap, b *Block) (bool, error) {
	if len(entry.Stack) != len(from.Stack) {
		return false, &Error{b.Start, "Inconsistent stack height"}
	}
	changed := entry.Locals.Intersect(from.Locals)
	for i, isRef := range from.Stack {
		if entry.Stack[i] && !isRef {
			entry.Stack[i], changed = false, true
		}
	}
	return changed, nil
}
