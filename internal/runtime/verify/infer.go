package verify

import (
	"fmt"

	"github.com/moka/moka/classfile/bytecode"
)

// infer verifies a method that has no stack map, by forward dataflow (JVMS 4.10.2). The frames that meet at a block are
// joined, a String and an Integer into an Object for example, and the block is checked again until no frame changes.
func (v *verifier) infer() {
	code, marks, err := bytecode.InlineAndMark(v.code)
	if err != nil {
		v.failStructure(err)
		return
	}
	for bci := 0; bci < len(v.code.Bytes) && v.err == nil; bci = v.in.Next {
		v.in = bytecode.Decode(v.code.Bytes, bci)
		v.checkOperands()
	}
	v.checkCatchTypes()
	v.code, v.marks = code, marks
	graph, err := bytecode.NewGraph(code)
	if err != nil {
		v.failStructure(err)
	}
	if v.err == nil {
		_, v.err = bytecode.Solve(graph, &inference{verifier: v}, v.frame)
	}
}

// inference is the dataflow problem whose state is a frame.
type inference struct {
	*verifier
	merged int // slots, so far
}

// maxMerged ends a dataflow that iterates over its blocks thousands of times.
const maxMerged = 4 * bytecode.MaxCells

func (*inference) Copy(dst, src *frame) { dst.copyFrom(src) }

func (v *inference) Step(f *frame, in bytecode.Instruction) error {
	v.frame, v.in = f, in
	switch mark, ok := v.marks[in.BCI]; {
	case !ok:
		v.step()
	case in.Op == bytecode.AconstNull:
		v.push(returnAddress.indexed(mark.Call))
	case f.local(mark.Local) != returnAddress.indexed(mark.Call):
		v.fail(fault("Register %d does not contain return address").with(mark.Local), "")
	}
	return v.err
}

func (v *inference) Catch(f *frame, c bytecode.Catch) error {
	v.frame, f.stack = f, f.stack[:0]
	v.push(v.catchType(c.CatchType))
	return v.err
}

func (v *inference) Merge(entry, from *frame, _ *bytecode.Block) (changed bool, err error) {
	const overhead = 64
	v.merged += overhead + len(entry.locals) + len(entry.stack)
	if v.merged > maxMerged {
		v.fail(tooComplex, "")
		return false, v.err
	}
	if len(entry.stack) != len(from.stack) {
		v.fail(fault(fmt.Sprintf("Inconsistent stack height %d != %d", len(from.stack), len(entry.stack))), "")
		return false, v.err
	}
	for i, t := range entry.stack {
		entry.stack[i] = v.join(t, from.stack[i])
		if entry.stack[i] == top && t != from.stack[i] {
			v.fail("Mismatched stack types", "")
		}
		changed = changed || entry.stack[i] != t
	}
	for i, t := range entry.locals {
		entry.locals[i] = v.join(t, from.local(i))
		changed = changed || entry.locals[i] != t
	}
	if from.thisUninit && !entry.thisUninit {
		entry.thisUninit, changed = true, true
	}
	return changed, v.err
}
