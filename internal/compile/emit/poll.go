package emit

import "github.com/moka/moka/internal/runtime/layout"

// A library stub that may run long polls in its loop. It has no frame and no map, so it relies on these:
//   - Its caller is stopped at a call, which has a site.
//   - The Method register is intact, and the method's descriptor says which argument registers hold references.
//   - Each of those holds a reference or a view, and no other register refers to an object.
//   - The poll runs no Java code, so the arguments in Spill outlast it.
//
// When the poll is due, the views become references again, stubPoll saves every register and calls Go, and the views
// are made anew from where the objects then are.

// A view is the address of an object's bytes, in the register of the argument that was its reference.
// It lies offset + first<<shift bytes into the object. For a null object, that sum is the address.
type view struct {
	address Reg
	offset  int32
	first   Operand // a register that the stub keeps, or zero
	shift   uint8
}

// poll lets a safepoint happen if one is due. It keeps every register but the scratch ones.
func (g *stubGenerator) poll(views ...view) {
	done := g.NewLabel()
	g.Branch(g.PollDue(), g.Later(func() {
		for _, v := range views {
			g.moveView(Sub, v)
			g.unlessNull(v.address, func() {
				g.Binary(Sub, I64, v.address, v.address, R(g.Base))
				g.Binary(Shr, I64, v.address, v.address, Imm(layout.RefShift))
			})
		}
		g.EnterFrame(callFrame)
		g.CallTo(g.stub(stubPoll))
		g.LeaveFrame(callFrame)
		for _, v := range views {
			g.unlessNull(v.address, func() { g.Lea(I64, v.address, g.Field(v.address, 0)) })
			g.moveView(Add, v)
		}
		g.Jump(done)
	}))
	g.Bind(done)
}

// moveView adds or subtracts the distance of a view from the start of its object.
func (g *stubGenerator) moveView(op Op, v view) {
	g.Binary(op, I64, v.address, v.address, Imm(v.offset))
	if v.first.IsReg() {
		g.BinaryShifted(op, I64, v.address, v.address, v.first.Reg(), Shl, v.shift)
	}
}

func (g *stubGenerator) unlessNull(r Reg, emit func()) {
	null := g.NewLabel()
	g.Branch(If(I64, R(r), Equal, Imm(0)), null)
	emit()
	g.Bind(null)
}

// pollStub emits stubPoll, which is called from within a callFrame.
func (g *stubGenerator) pollStub() {
	size := int32(g.VectorSize())
	frame := int32(FrameSize(g.Ints.Len()*8 + g.Floats.Len()*int(size)))
	eachVector := func(do func(r Reg, slot Operand)) {
		at := At(g.SP, 8*int32(g.Ints.Len()))
		for r := range g.Floats.All {
			do(r, Mem(at))
			at = at.Plus(size)
		}
	}
	eachInt := func(do func(r Reg, slot Operand)) {
		at := At(g.SP, 0)
		for r := range g.Ints.All {
			do(r, Mem(at))
			at = at.Plus(8)
		}
	}
	g.EnterFrame(frame)
	eachInt(g.store)
	eachVector(func(r Reg, slot Operand) { g.VectorMove(int(size), slot, R(r)) })
	g.eachArgument(g.store)
	g.publish(frame+callFrame, layout.AnchorCall)
	g.Move(I32, g.inThread(threadHelper), Imm(layout.HelperPollInStub))
	g.Store(I32, g.inThread(threadState).Addr(), Imm(layout.StateOutside), Ordered) // as for any poll
	g.callGo()
	eachInt(g.load)
	g.eachArgument(g.load)
	eachVector(func(r Reg, slot Operand) { g.VectorMove(int(size), R(r), slot) })
	g.LeaveFrame(frame)
	g.Return()
}
