package bytecode

import (
	"encoding/binary"
	"math"

	"github.com/moka/moka/classfile"
)

// Old class files compile a finally block as a subroutine, which jsr calls and ret leaves. No tier knows
// those two. Instead each call gets its own copy of the subroutine, an expansion:
//
//	    jsr S              aconst_null; goto S1
//	A:  jsr S          A:  aconst_null; goto S2
//	B:  return         B:  return
//	S:  astore_1       S1: astore_1; ...; goto A
//	    ...; ret 1     S2: astore_1; ...; goto B
//
// Expansions are copied in the order in which their calls are met. The jumps are patched at the end.

// maxInlinedLength is the longest body that inlining may make, which is 16 times what a class file can hold.
const maxInlinedLength = 1 << 20

// InlineSubroutines returns code with no jsr or ret: each call gets its own copy of the subroutine,
// and null stands in for the return address. Code that has none is returned as it is. The result
// keeps handlers and line numbers but no attributes, since they speak of the old indices.
func InlineSubroutines(code *classfile.Code) (*classfile.Code, error) {
	code, _, err := InlineAndMark(code)
	return code, err
}

// A Mark says that an instruction of inlined code stands in for a jsr or a ret.
type Mark struct {
	Call  int // tells the copies of subroutines apart
	Local int // where a ret finds its return address
}

// InlineAndMark is InlineSubroutines for the verifier. It also returns, by bci, the aconst_null that
// replaces each jsr and the goto that replaces each ret.
func InlineAndMark(code *classfile.Code) (*classfile.Code, map[int]Mark, error) {
	g, err := NewGraph(code)
	if err != nil || !g.HasSubroutines {
		return code, nil, err
	}
	// The first attempt uses 16-bit branches, which nearly always reach.
	for _, far := range [...]bool{false, true} {
		x := expander{graph: g, far: far, bodies: map[*Block]Bits{}, marks: map[int]Mark{}}
		err = x.expand()
		if err != nil {
			return nil, nil, err
		}
		if x.patch() {
			return &x.out, x.marks, nil
		}
	}
	return nil, nil, &Error{0, "Branch out of range after inlining subroutines"}
}

// An expansion is one copy of the main body or of a subroutine.
type expansion struct {
	index    int // in the queue
	entry    *Block
	body     Bits // by block index
	caller   *expansion
	returnTo *Block         // in the caller; nil if the jsr ends the code
	starts   map[*Block]int // where each block's copy begins
}

// A place is a block as seen from an expansion.
type place struct {
	in    *expansion
	block *Block
}

// owner returns the outermost expansion that has the block: a subroutine may leave for its
// caller's code by a jump or an exception.
func (p place) owner() *expansion {
	owner := p.in
	for e := p.in.caller; e != nil; e = e.caller {
		if e.body.Has(p.block.Index) {
			owner = e
		}
	}
	return owner
}

func (p place) bci() int { return p.owner().starts[p.block] }

type jump struct {
	from, field int // the instruction, and its offset operand
	wide        bool
	to          place
}

type expander struct {
	graph    *Graph
	far      bool
	bodies   map[*Block]Bits
	queue    []*expansion
	out      classfile.Code
	marks    map[int]Mark
	jumps    []jump
	handlers []place // the target of each of out.Handlers
}

func (x *expander) expand() error {
	x.out.MaxStack, x.out.MaxLocals = x.graph.Code.MaxStack, x.graph.Code.MaxLocals
	x.instantiate(&x.graph.Blocks[0], nil, nil)
	for next := 0; next < len(x.queue); next++ {
		e := x.queue[next]
		for i := e.body.Next(0); i >= 0; i = e.body.Next(i + 1) {
			if p := (place{e, &x.graph.Blocks[i]}); p.owner() == e {
				if err := x.copyBlock(p); err != nil {
					return err
				}
			}
		}
	}
	return nil
}

func (x *expander) instantiate(entry *Block, caller *expansion, returnTo *Block) *expansion {
	if x.bodies[entry] == nil {
		x.bodies[entry] = x.bodyOf(entry)
	}
	e := &expansion{len(x.queue), entry, x.bodies[entry], caller, returnTo, map[*Block]int{}}
	x.queue = append(x.queue, e)
	return e
}

// bodyOf returns the blocks that entry reaches without entering a subroutine.
func (x *expander) bodyOf(entry *Block) Bits {
	body := NewBits(len(x.graph.Blocks))
	for work := []*Block{entry}; len(work) > 0; work = work[1:] {
		b := work[0]
		if body.Has(b.Index) {
			continue
		}
		body.Add(b.Index)
		if Decode(x.graph.Code.Bytes, b.Last).Op != Jsr {
			work = append(work, b.Succs...)
		} else if next := x.following(b); next != nil {
			work = append(work, next)
		}
		for _, c := range b.Catches {
			work = append(work, c.Block)
		}
	}
	return body
}

func (x *expander) following(b *Block) *Block {
	if b.Index+1 == len(x.graph.Blocks) {
		return nil
	}
	return &x.graph.Blocks[b.Index+1]
}

func (x *expander) copyBlock(p place) error {
	code, b, start := x.graph.Code, p.block, len(x.out.Bytes)
	p.in.starts[b] = start
	for bci := b.Start; bci < b.End; {
		in := Decode(code.Bytes, bci)
		x.startLine(code.LineAt(bci))
		if err := x.copyInstruction(p, in); err != nil {
			return err
		}
		bci = in.Next
	}
	if op := Decode(code.Bytes, b.Last).Op; op.FallsThrough() && op != Jsr {
		if next := (place{p.in, x.following(b)}); next.owner() != p.in {
			x.branch(Goto, next)
		}
	}
	for _, c := range b.Catches {
		handler := classfile.Handler{Start: start, End: len(x.out.Bytes), CatchType: c.CatchType}
		x.out.Handlers = append(x.out.Handlers, handler)
		x.handlers = append(x.handlers, place{p.in, c.Block})
	}
	if len(x.out.Bytes) > maxInlinedLength {
		return &Error{b.Start, "Method is too large after inlining subroutines"}
	}
	return nil
}

// startLine notes the source line of the next instruction, which is negative if it has none.
func (x *expander) startLine(line int) {
	lines := x.out.Lines
	continues := len(lines) > 0 && lines[len(lines)-1].Number == line
	if line >= 0 && !continues {
		x.out.Lines = append(lines, classfile.Line{Start: len(x.out.Bytes), Number: line})
	}
}

func (x *expander) copyInstruction(p place, in Instruction) error {
	code := x.graph.Code.Bytes
	switch {
	case in.Op == Jsr:
		entry := x.graph.BlockAt(in.Operand)
		for e := p.in; e.caller != nil; e = e.caller {
			if e.entry == entry {
				return &Error{in.BCI, "Recursive call to jsr entry"}
			}
		}
		x.marks[len(x.out.Bytes)] = Mark{Call: len(x.queue)}
		x.out.Bytes = append(x.out.Bytes, byte(AconstNull))
		x.branch(Goto, place{x.instantiate(entry, p.in, x.following(p.block)), entry})
	case in.Op == Ret:
		e := x.returningFrom(p.in, in.Operand)
		if e.returnTo == nil {
			return &Error{in.BCI, "Illegal return from subroutine"}
		}
		x.marks[len(x.out.Bytes)] = Mark{Call: e.index, Local: in.Operand}
		x.branch(Goto, place{e.caller, e.returnTo})
	case in.Op.IsBranch():
		x.branch(in.Op, place{p.in, x.graph.BlockAt(in.Operand)})
	case in.Op.IsSwitch():
		x.copySwitch(p.in, in)
	default:
		x.out.Bytes = append(x.out.Bytes, code[in.BCI:in.Next]...)
	}
	return nil
}

// returningFrom returns the subroutine whose return address is in a local. A ret may leave several
// subroutines at once.
func (x *expander) returningFrom(current *expansion, local int) *expansion {
	for e := current; e.caller != nil; e = e.caller {
		if first := Decode(x.graph.Code.Bytes, e.entry.Start); first.Op == Astore && first.Operand == local {
			return e
		}
	}
	return current
}

func (x *expander) branch(op Op, to place) {
	if x.far {
		if op != Goto {
			x.out.Bytes = append(x.out.Bytes, byte(op.Negate()), 0, byte(op.Len()+GotoW.Len()))
		}
		op = GotoW
	}
	from := len(x.out.Bytes)
	x.out.Bytes = append(x.out.Bytes, byte(op))
	x.offset(from, x.far, to)
}

// offset appends a branch offset, for patch to fill in.
func (x *expander) offset(from int, wide bool, to place) {
	x.jumps = append(x.jumps, jump{from, len(x.out.Bytes), wide, to})
	x.out.Bytes = append(x.out.Bytes, 0, 0)
	if wide {
		x.out.Bytes = append(x.out.Bytes, 0, 0)
	}
}

func (x *expander) copySwitch(e *expansion, in Instruction) {
	code, from := x.graph.Code.Bytes, len(x.out.Bytes)
	x.out.Bytes = append(x.out.Bytes, byte(in.Op), 0, 0, 0)[:switchTable(from)]
	x.offset(from, true, place{e, x.graph.BlockAt(in.Operand)})
	bounds := code[switchTable(in.BCI)+4:]
	if in.Op == Tableswitch {
		x.out.Bytes = append(x.out.Bytes, bounds[:8]...)
	} else {
		x.out.Bytes = append(x.out.Bytes, bounds[:4]...)
	}
	for i := range in.Extra {
		key, target := in.Case(code, i)
		if in.Op == Lookupswitch {
			x.out.Bytes = binary.BigEndian.AppendUint32(x.out.Bytes, uint32(key))
		}
		x.offset(from, true, place{e, x.graph.BlockAt(target)})
	}
}

// patch fills in the targets of jumps and handlers, and reports whether every jump reaches.
func (x *expander) patch() bool {
	for _, j := range x.jumps {
		switch offset := j.to.bci() - j.from; {
		case j.wide:
			binary.BigEndian.PutUint32(x.out.Bytes[j.field:], uint32(offset))
		case offset < math.MinInt16 || offset > math.MaxInt16:
			return false
		default:
			binary.BigEndian.PutUint16(x.out.Bytes[j.field:], uint16(offset))
		}
	}
	for i, target := range x.handlers {
		x.out.Handlers[i].Target = target.bci()
	}
	return true
}
