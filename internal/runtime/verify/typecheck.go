package verify

import (
	"fmt"
	"slices"
	"sort"
	"strings"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/classfile/bytecode"
)

// Type checking verifies a method against its stack map, in one pass over the code (JVMS 4.10.1). The map declares a
// frame of types at each branch target and handler. The pass carries a current frame, and at each instruction:
//
//  1. If the map has a frame there, the current one must be assignable to it, and is replaced by it.
//  2. The current locals must be assignable to the frame of each handler that covers the instruction.
//  3. The instruction is applied to the current frame.
//  4. The result must be assignable to the frame at each target of a branch.
//
// So every edge into a declared frame is checked once, and nothing is iterated. For example, if one path brings a
// String in local 1 and another an Integer, the map must declare Object, an interface, or top there.

// typeCheck verifies a method against its stack map, in one pass over the code (JVMS 4.10.1).
func (v *verifier) typeCheck() {
	starts := v.instructionStarts()
	if v.err != nil {
		return
	}
	v.checkRanges(starts)
	v.checkCatchTypes()
	if err := bytecode.CheckLimits(v.code); err != nil {
		v.failStructure(err)
	}
	if v.err == nil {
		v.checkInstructions(v.readStackMap(starts))
	}
}

func (v *verifier) checkInstructions(frames []mapFrame) {
	handlers := newCover(v.code.Handlers)
	ahead := frames
	reached := true // by falling through from the previous instruction
	// Handlers see only the locals, so they are checked again only when those may have changed.
	localsChanged := true
	for bci := 0; bci < len(v.code.Bytes) && v.err == nil; bci = v.in.Next {
		v.in = bytecode.Decode(v.code.Bytes, bci)
		v.depth = len(v.frame.stack)
		if len(ahead) > 0 && ahead[0].bci == bci {
			v.adopt(&ahead[0], reached)
			ahead = ahead[1:]
			localsChanged = true
		} else if !reached {
			v.frame = nil
			v.fail("Expecting a stack map frame", expectedFrame)
			return
		}
		if v.code.Handlers != nil {
			handlers.moveTo(bci)
			v.checkHandlers(frames, handlers.active, localsChanged)
		}
		v.checkOperands()
		if v.err != nil {
			return
		}
		v.step()
		op := v.in.Op
		localsChanged = op.WritesLocal() || op == bytecode.New
		if op == bytecode.Invokespecial { // a constructor may throw after it has initialised the object
			v.checkHandlers(frames, handlers.active, true)
		}
		for i := range v.in.NumTargets() {
			v.checkJump(frames, v.in.Target(v.code.Bytes, i))
		}
		reached = op.FallsThrough()
	}
	if reached && v.err == nil {
		v.in.BCI = len(v.code.Bytes)
		v.fail(fallsOffEnd, "")
	}
}

const expectedFrame = "Expected stackmap frame at this location."

// adopt makes a declared frame the current one.
func (v *verifier) adopt(declared *mapFrame, reached bool) {
	if reached {
		v.match(v.frame, declared, "Instruction type does not match stack map")
	}
	v.frame.copyFrom(&declared.frame)
	v.depth = len(v.frame.stack)
}

// instructionStarts returns where instructions start, and where the last one ends.
func (v *verifier) instructionStarts() bytecode.Bits {
	code := v.code.Bytes
	starts := bytecode.NewBits(len(code) + 1)
	for bci := 0; bci < len(code); {
		starts.Add(bci)
		op := bytecode.Op(code[bci])
		if n := op.Len(); n > 0 && op < bytecode.NumOps && bci+n <= len(code) {
			bci += n
		} else if in, err := bytecode.DecodeChecked(code, bci); err == nil {
			bci = in.Next
		} else {
			v.failStructure(err)
			return nil
		}
	}
	starts.Add(len(code))
	return starts
}

// checkRanges checks that handlers and local variable tables name whole instructions.
func (v *verifier) checkRanges(starts bytecode.Bits) {
	check := func(bci int, what string, shown int) {
		if !starts.Has(bci) {
			method := classfile.SourceMethod(v.name, v.method.Name(), v.method.Descriptor())
			v.failFormat(fmt.Sprintf("Illegal %s %d in method '%s'", what, shown, method))
		}
	}
	for _, h := range v.code.Handlers {
		check(h.Start, "exception table start_pc", h.Start)
		check(h.End, "exception table end_pc", h.End)
		check(h.Target, "exception table handler_pc", h.Target)
	}
	for l := range v.code.EachLocal {
		check(l.Start, "local variable table start_pc", l.Start)
		check(l.End, "local variable table length", l.End-l.Start)
	}
}

func frameAt(frames []mapFrame, bci int) *mapFrame {
	i := sort.Search(len(frames), func(i int) bool { return frames[i].bci >= bci })
	if i < len(frames) && frames[i].bci == bci {
		return &frames[i]
	}
	return nil
}

func (v *verifier) checkJump(frames []mapFrame, target int) {
	if f := frameAt(frames, target); f != nil {
		v.match(v.frame, f, "Inconsistent stackmap frames at branch target %d")
	} else {
		v.failNoFrame(target)
	}
}

func (v *verifier) failNoFrame(target int) {
	v.fail(fault("Expecting a stackmap frame at branch target %d").with(target), expectedFrame)
}

// A cover follows which handlers cover the instructions, one after another.
type cover struct{ active, ahead []classfile.Handler }

func newCover(handlers []classfile.Handler) cover {
	ahead := slices.Clone(handlers)
	slices.SortStableFunc(ahead, func(a, b classfile.Handler) int { return a.Start - b.Start })
	return cover{active: ahead[:0], ahead: ahead} // active never catches up with ahead
}

func (c *cover) moveTo(bci int) {
	c.active = slices.DeleteFunc(c.active, func(h classfile.Handler) bool { return h.End <= bci })
	for len(c.ahead) > 0 && c.ahead[0].Start <= bci {
		c.active = append(c.active, c.ahead[0])
		c.ahead = c.ahead[1:]
	}
}

// checkHandlers checks the handlers of the current instruction: all, or only those whose range starts at it.
func (v *verifier) checkHandlers(frames []mapFrame, handlers []classfile.Handler, all bool) {
	for _, h := range handlers {
		if h.Start != v.in.BCI && !all {
			continue
		}
		if f := frameAt(frames, h.Target); f != nil {
			thrown := frame{v.frame.locals, []vtype{v.catchType(h.CatchType)}, v.frame.thisUninit}
			v.match(&thrown, f, "Stack map does not match the one at exception handler %d")
		} else {
			v.failNoFrame(h.Target)
		}
	}
}

// match checks that control may pass from a frame to a declared one. The headline may take its bci.
func (v *verifier) match(from *frame, to *mapFrame, headline fault) {
	reason := v.mismatch(from, &to.frame)
	if reason == "" {
		return
	}
	if strings.HasSuffix(string(headline), "%d") {
		headline = headline.with(to.bci)
	}
	v.failAgainst(headline, reason, to)
}

func (v *verifier) mismatch(from, to *frame) string {
	differ := func(a, b vtype, area string, i int) string {
		slot := fmt.Sprintf("%s[%d]", area, i)
		return v.notAssignable(a, "current frame, "+slot, b) + " (stack map, " + slot + ")"
	}
	if len(from.stack) != len(to.stack) {
		return "Current frame's stack size doesn't match stackmap."
	}
	for i, want := range to.locals {
		if t := from.local(i); t != want && !v.assignable(t, want) {
			return differ(t, want, "locals", i)
		}
	}
	for i, want := range to.stack {
		if t := from.stack[i]; !v.assignable(t, want) {
			return differ(t, want, "stack", i)
		}
	}
	if from.thisUninit && !to.thisUninit {
		return "Current frame's flags are not assignable to stack map frame's."
	}
	return ""
}
