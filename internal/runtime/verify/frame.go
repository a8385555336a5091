package verify

import "fmt"

// A frame holds the types at one point of a method. A long or double takes two slots, which the
// operations below keep together.
type frame struct {
	locals     []vtype // those past the end are top
	stack      []vtype
	thisUninit bool // in a constructor, before it has called another
}

func (f *frame) copyFrom(src *frame) {
	f.locals = append(f.locals[:0], src.locals...)
	f.stack = append(f.stack[:0], src.stack...)
	f.thisUninit = src.thisUninit
}

func (f *frame) local(i int) vtype {
	if i >= len(f.locals) {
		return top
	}
	return f.locals[i]
}

// peek returns the type of the top slot of the stack, or the type top if the stack is empty.
func (f *frame) peek() vtype {
	if len(f.stack) == 0 {
		return top
	}
	return f.stack[len(f.stack)-1]
}

// replace changes every occurrence of a type.
func (f *frame) replace(old, with vtype) {
	for _, slots := range [...][]vtype{f.locals, f.stack} {
		for i, t := range slots {
			if t == old {
				slots[i] = with
			}
		}
	}
}

func (v *verifier) push(t vtype) {
	f := v.frame
	f.stack = appendValue(f.stack, t)
	if len(f.stack) > v.code.MaxStack {
		v.fail(stackOverflow, "Exceeded max stack size.")
	}
}

// pop removes a value that must be assignable to want, and returns its own type.
func (v *verifier) pop(want vtype) vtype {
	if want.isWide() {
		v.popSlot(want.high())
	}
	return v.popSlot(want)
}

func (v *verifier) popSlot(want vtype) vtype {
	f := v.frame
	n := len(f.stack) - 1
	if n < 0 {
		v.fail(stackUnderflow, "Attempt to pop empty stack.")
		return top
	}
	t := f.stack[n]
	f.stack = f.stack[:n]
	if t != want && !v.assignable(t, want) {
		v.fail(v.badOperand(t, want), v.notAssignable(t, v.stackSlot(), want))
	}
	return t
}

// stackSlot names the slot that was popped last.
func (v *verifier) stackSlot() string {
	return fmt.Sprintf("current frame, stack[%d]", len(v.frame.stack))
}

// local returns the type of a local that must be assignable to want.
func (v *verifier) local(i int, want vtype) vtype {
	t := v.frame.local(i)
	if !v.assignable(t, want) {
		v.fail(badLocal(i, t, want), v.notAssignable(t, fmt.Sprintf("current frame, locals[%d]", i), want))
	}
	return t
}

func (v *verifier) setLocal(i int, t vtype) {
	v.frame.setSlot(i, t)
	if t.isWide() {
		v.frame.setSlot(i+1, t.high())
	}
}

// setSlot stores to one local, and spoils the other half of a long or double that was there.
func (f *frame) setSlot(i int, t vtype) {
	for len(f.locals) <= i {
		f.locals = append(f.locals, top)
	}
	if old := f.locals[i]; old.isWide() {
		f.locals[i+1] = top
	} else if old.isHigh() {
		f.locals[i-1] = top
	}
	f.locals[i] = t
}
