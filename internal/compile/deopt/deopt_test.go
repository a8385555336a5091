package deopt

import (
	"math"
	"testing"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/layout"
)

type (
	locals = [maxLocals]layout.Value
	values = []layout.Value
)

func TestEachKindOfLocation(t *testing.T) {
	f := newFixture(t)
	object := f.NewObject(f.subject)
	ref, address := layout.RefValue(object), layout.Value(f.mem.Object(object))
	const junk = 0xdead << 32 // what may lie above a 32-bit value
	minusTwo, pi := layout.IntValue(-2), layout.DoubleValue(math.Pi)
	wide := func(l jit.Location) jit.Location {
		l.Wide = true
		return l
	}
	plus := func(l jit.Location, addend int32) jit.Location {
		l.Addend = addend
		return l
	}
	cases := []struct {
		name     string
		location func() jit.Location
		want     layout.Value
	}{
		{"dead", func() jit.Location { return jit.Location{} }, 0},
		{"an int in a register", func() jit.Location { return f.inRegister(3, layout.Int, junk|minusTwo) }, minusTwo},
		{"a long in a register", func() jit.Location { return f.inRegister(15, layout.Long, junk|7) }, junk | 7},
		{"a float in a register", func() jit.Location { return f.inRegister(3, layout.Float, junk|9) }, 9},
		{"a double in a register", func() jit.Location { return f.inRegister(31, layout.Double, pi) }, pi},
		{"an int in the frame", func() jit.Location { return f.inFrame(8, layout.Int, junk|5) }, 5},
		{"a double in the frame", func() jit.Location { return f.inFrame(48, layout.Double, pi) }, pi},
		{"a reference", func() jit.Location { return f.inFrame(0, layout.Reference, junk|ref) }, ref},
		{"an address", func() jit.Location { return wide(f.inRegister(1, layout.Reference, address)) }, ref},
		{"an addend", func() jit.Location { return plus(f.inFrame(16, layout.Int, 1), -3) }, minusTwo},
		{"an addend that wraps", func() jit.Location { return plus(f.inRegister(2, layout.Int, 1<<31-1), 1) }, 1 << 31},
		{"an immediate int", func() jit.Location { return immediate(layout.Int, -2) }, minusTwo},
		{"an immediate long", func() jit.Location { return immediate(layout.Long, -2) }, layout.LongValue(-2)},
		{"null", func() jit.Location { return immediate(layout.Reference, 0) }, 0},
		{"a constant", func() jit.Location { return f.inCell(object) }, ref},
	}
	for _, c := range cases {
		frames := f.rebuild(jit.Site{Scopes: f.scope(c.location())})
		if got := frames[0].locals[0]; got != c.want {
			t.Errorf("%s: got %#x, want %#x", c.name, got, c.want)
		}
	}
}

// The new frames lie over the old one and its saved registers, so a value that is read late would be wrong.
func TestInlinedScopesBecomeFramesOfTheirOwn(t *testing.T) {
	f := newFixture(t)
	slot := func(offset int64) jit.Location { return f.inFrame(offset, layout.Long, layout.Value(100+offset)) }
	register := func(n int64) jit.Location { return f.inRegister(n, layout.Int, layout.Value(n)) }
	type list = []jit.Location
	frames := f.rebuild(jit.Site{Scopes: []jit.Scope{
		{Method: f.method(callsInt), BCI: callBCI, Locals: list{slot(0), {}, register(1)}, Stack: list{register(2)}},
		{Method: f.method(callsLong), BCI: callBCI},
		{Method: f.method(callsVoid), BCI: popBCI, Locals: list{slot(48), {}, slot(40)}, Stack: list{slot(32), {}}},
	}})
	f.wantFrames(frames,
		activation{callsInt, callBCI, locals{100, 0, 1}, values{2}},
		activation{callsLong, callBCI, locals{}, nil},
		activation{callsVoid, popBCI, locals{148, 0, 140}, values{132, 0}})
}

func TestWaysToResume(t *testing.T) {
	const intResult, floatResult, operand = 1<<32 | 42, 43, 7
	for _, c := range []struct {
		name, method string
		bci          int
		how          jit.Resume
		inFlight     layout.Ref
		wantBCI      int
		wantOperands values
		wantThrown   layout.Ref
	}{
		{"again", callsInt, callBCI, jit.Reexecute, 0, callBCI, values{operand}, 0},
		{"after a void call", callsVoid, callBCI, jit.After, 0, afterCallBCI, values{operand}, 0},
		{"after an int call", callsInt, callBCI, jit.After, 0, afterCallBCI, values{operand, 42}, 0},
		{"after a long call", callsLong, callBCI, jit.After, 0, afterCallBCI, values{operand, intResult, 0}, 0},
		{"after a double call", callsDouble, callBCI, jit.After, 0, afterCallBCI, values{operand, floatResult, 0}, 0},
		{"after no call", callsInt, afterCallBCI, jit.After, 0, popBCI, values{operand}, 0},
		{"rethrowing", callsInt, callBCI, jit.Rethrow, 0, callBCI, nil, operand},
		{"with an exception in flight", callsInt, callBCI, jit.After, 99, callBCI, nil, 99},
	} {
		t.Run(c.name, func(t *testing.T) {
			f := newFixture(t)
			f.thread.Block.Exception = c.inFlight
			f.inRegister(layout.ResultReg, layout.Long, intResult)
			f.inRegister(layout.ResultReg, layout.Double, floatResult)
			operands := []jit.Location{f.inFrame(0, layout.Reference, operand)}
			scope := jit.Scope{Method: f.method(c.method), BCI: c.bci, Stack: operands}
			frames := f.rebuild(jit.Site{Scopes: []jit.Scope{scope}, Resume: c.how})
			f.wantFrames(frames, activation{c.method, c.wantBCI, locals{}, c.wantOperands})
			if got := f.thread.Block.Exception; got != c.wantThrown {
				t.Errorf("the pending exception is %d, want %d", got, c.wantThrown)
			}
		})
	}
}

func TestAMarkedFrameReturnsToTheStubUntilItIsUnmarked(t *testing.T) {
	f := newFixture(t)
	const stub, realPC = 0x1000, 0x2000
	f.mem.Globals().Stubs[layout.StubDeoptimized] = stub
	f.frame.PC = realPC
	returnAddress := (f.frame.Anchor.Addr() - 8).Addr()
	Mark(f.thread, f.frame)
	Mark(f.thread, f.frame) // as by two invalidations
	if *returnAddress != stub {
		t.Errorf("the marked frame returns to %#x", *returnAddress)
	}
	Unmark(f.thread)
	if *returnAddress != realPC {
		t.Errorf("the unmarked frame returns to %#x", *returnAddress)
	}
}

func TestFitsAddsUpTheScopesOfASite(t *testing.T) {
	f := newFixture(t)
	// With as many operands as locals, one frame takes two thirds of the room.
	large := f.define(subjectClass("Large", maxGrowth/3/slotSize)).Method(callsVoid, "()V")
	var sites jit.Maps
	sites.Add(&jit.Site{PC: 1, Scopes: []jit.Scope{{Method: large}}})
	sites.Add(&jit.Site{PC: 2, Scopes: []jit.Scope{{Method: f.method(callsVoid)}, {Method: large}}})
	if !Fits(&sites) {
		t.Error("sites with one large frame each do not fit")
	}
	sites.Add(&jit.Site{PC: 3, Scopes: []jit.Scope{{Method: large}, {Method: large}}})
	if Fits(&sites) {
		t.Error("a site with two large frames fits")
	}
}
