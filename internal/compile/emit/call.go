package emit

import (
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// Each call here expects the arguments in their places and a receiver that is not null, and returns
// its site's PC. An exception goes to pad; zero means UnwindPad.

// CallDirect calls m itself, or the stub that stands in for it.
func (e *Emitter) CallDirect(m *class.Method, pad Label) (pc int) {
	e.Move(I32, R(e.Method), Imm(m.Offset))
	if stub, ok := StubFor(m); ok {
		e.CallTo(e.stub(stub))
	} else {
		e.CallTo(e.entryOf(e.Method))
	}
	return e.endCall(pad)
}

// CallSelf calls the entry of the code that is being emitted. That is sound even once the code is not entrant:
// if a fact that it relies on has changed, its frames do not go on.
func (e *Emitter) CallSelf(entry, pad Label) (pc int) {
	e.Call(entry)
	return e.endCall(pad)
}

// CallDispatched calls the method that the receiver's class has for m.
func (e *Emitter) CallDispatched(m *class.Method, pad Label) (pc int) {
	switch dispatch := m.Block().Dispatch; dispatch {
	case layout.DispatchDirect:
		return e.CallDirect(m, pad)
	case layout.DispatchLookup:
		e.Move(I32, R(e.Method), e.ClassWord(e.IntArgs[0]))
		return e.CallInClass(m, pad)
	default:
		e.Move(I32, R(e.Method), Mem(e.inClassOf(e.IntArgs[0], int32(dispatch), e.Method)))
		return e.CallBlock(false, pad)
	}
}

// CallInClass is CallDispatched with the receiver's class in the Method register, for an m that is not DispatchDirect.
func (e *Emitter) CallInClass(m *class.Method, pad Label) (pc int) {
	dispatch := m.Block().Dispatch
	if dispatch == layout.DispatchLookup {
		return e.callInterface(m.Offset, pad)
	}
	e.Move(I32, R(e.Method), Mem(e.Meta(e.Method, int32(dispatch))))
	return e.CallBlock(false, pad)
}

// inClassOf returns the address disp bytes into the class block of an object, through temp.
func (e *Emitter) inClassOf(object Reg, disp int32, temp Reg) Addr {
	if _, ok := e.Machine.(LoadStoreMachine); ok {
		// Only a load of the whole header can decode the reference by itself.
		e.Move(I64, R(temp), Mem(e.Field(object, 0)))
		e.BinaryShifted(Add, I64, temp, e.Base, temp, Shr, 8*layout.ClassOffset)
		return At(temp, disp)
	}
	e.Move(I32, R(temp), e.ClassWord(object))
	return e.Meta(temp, disp)
}

// CallBlock calls the method whose block is in the Method register, obeying its Dispatch if dispatch is set.
func (e *Emitter) CallBlock(dispatch bool, pad Label) (pc int) {
	if dispatch {
		e.CallTo(e.stub(stubDispatch))
	} else {
		e.CallTo(e.entryOf(e.Method))
	}
	return e.endCall(pad)
}

func (e *Emitter) entryOf(method Reg) Operand { return Mem(e.Meta(method, methodEntry)) }

// callInterface makes the first probe of the look-up table, and leaves the rest to a stub.
func (e *Emitter) callInterface(method layout.Offset, pad Label) (pc int) {
	class, target := e.Method, e.CallTemps[0]
	call := e.NewLabel()
	miss := e.Later(func() {
		e.Move(I32, R(e.Method), Imm(method))
		e.Move(I64, R(target), e.stub(stubLookup))
		e.Jump(call)
	})
	value := e.tryProbe(0, target, class, method, miss)
	e.Move(I32, R(e.Method), value)
	e.Move(I64, R(target), e.entryOf(e.Method))
	e.Bind(call)
	e.CallTo(R(target))
	return e.endCall(pad)
}

// tryProbe returns the value for key if probe number n finds it, and otherwise jumps to miss.
// The result is addressed through slot.
func (e *Emitter) tryProbe(n int32, slot, class Reg, key layout.Offset, miss Label) Operand {
	// Tables only grow, so a mask that is read first is safe for whichever table is read next.
	e.Load(I32, slot, e.Meta(class, classLookupMask), Ordered)
	e.Binary(And, I32, slot, slot, Imm(int32(layout.LookupHash(key))+n*lookupSize))
	e.Binary(Add, I32, slot, slot, Mem(e.Meta(class, classLookupTable)))
	e.Branch(If(I32, Mem(e.Meta(slot, 0)), NotEqual, Imm(key)), miss)
	e.Fence(AcquireFence)
	return Mem(e.Meta(slot, lookupValue))
}

// probe looks key up in the table of class, by linear probing. It leaves the value in class, or jumps to absent.
func (e *Emitter) probe(class, key, at Reg, absent Label) {
	e.Binary(Shr, I32, at, key, Imm(layout.BlockShift-3)) // as layout.LookupHash
	e.Binary(Sub, I32, at, at, Imm(lookupSize))
	next := e.Here()
	e.Binary(Add, I32, at, at, Imm(lookupSize))
	e.Load(I32, e.Scratch, e.Meta(class, classLookupMask), Ordered)
	e.Binary(And, I32, e.Scratch, e.Scratch, R(at))
	e.Binary(Add, I32, e.Scratch, e.Scratch, Mem(e.Meta(class, classLookupTable)))
	e.Load(I64, e.Scratch, e.Meta(e.Scratch, 0), Ordered)
	e.Branch(IsZero(R(e.Scratch)), absent)
	e.Branch(If(I32, R(e.Scratch), NotEqual, R(key)), next)
	e.Binary(Shr, I64, class, e.Scratch, Imm(32))
}
