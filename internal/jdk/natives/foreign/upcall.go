package foreign

import (
	"slices"
	"sync"
	"sync/atomic"
	"unsafe"

	"github.com/moka/moka/internal/compile/cstub"
	"github.com/moka/moka/internal/compile/emit"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/jdk/natives/ccall"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// An upcall needs no code of its own. Its C function is one of many thunks that differ only in their numbers, and its
// arguments come from the registers that the thunk's entry has saved. Generated code moves them if it can.
type upcall struct {
	handle layout.Addr // a global reference to the MethodHandle
	params []layout.Kind
	args   []source
	// buffered has the registers of a result that Java leaves in a buffer, and is nil for any other result.
	buffered []bufferedResult
}

// A source is where an argument lies in a call's layout.CFrame.
type source struct {
	kind  storageKind
	index int32 // into Ints or Floats, or the offset from Stack
}

type bufferedResult struct {
	to     source // in IntResults or FloatResults
	offset int32
}

// An upcallTable holds the upcalls by number.
type upcallTable struct {
	mu      sync.Mutex
	numbers map[layout.Addr]int // of the thunks
	free    []layout.Addr
	slots   atomic.Pointer[[]*upcallSlot]
}

type upcallSlot struct {
	atomic.Pointer[upcall]
	block *layout.Upcall
}

// makeUpcall is makeUpcallStub(handle, abi, registers, hasResultBuffer, bufferSize).
func (l *library) makeUpcall(t *rt.Thread, a rt.Args) layout.Value {
	if err := l.c.Start(t); err != nil {
		return t.Throw(binding.UnsupportedOperationException, err.Error())
	}
	convention := cstub.ConventionOf(l.c.Target().Arch)
	intArgs := append(convention.IntArgs, convention.IndirectResult)
	sourceOf := func(s storage, ints []emit.Reg) source {
		if s.kind == inIntReg {
			return source{inIntReg, int32(slices.Index(ints, s.place().Reg))}
		}
		return source(s)
	}
	u := new(upcall)
	u.params, _ = kindsOf(t, *t.Field(a.Ref(0), binding.MethodHandleType).Ref())
	for _, s := range storagesOf(t, *t.Field(a.Ref(2), binding.CallRegsArguments).Ref()) {
		u.args = append(u.args, sourceOf(s, intArgs))
	}
	if a.Bool(3) {
		results := storagesOf(t, *t.Field(a.Ref(2), binding.CallRegsResults).Ref())
		for i, place := range inBuffer(results) {
			u.buffered = append(u.buffered, bufferedResult{sourceOf(results[i], convention.IntResults[:]), place.Offset})
		}
	}
	u.handle = l.c.Globals.New(a.Ref(0))
	if u.handle == 0 {
		return 0
	}
	thunk := l.upcalls.add(l.c, u)
	if thunk == 0 {
		l.c.Globals.Delete(u.handle)
	}
	return layout.Value(thunk)
}

// add returns the upcall's C function, or zero if the code cache is full.
func (table *upcallTable) add(c *ccall.Runtime, u *upcall) layout.Addr {
	table.mu.Lock()
	defer table.mu.Unlock()
	if len(table.free) == 0 && !table.grow(c) {
		return 0
	}
	thunk := table.free[0] // the one that has been free for longest, so that a stale pointer is likely to be caught
	table.free = table.free[1:]
	slot := table.slot(table.numbers[thunk])
	slot.Store(u)
	u.describeIn(slot.block)
	return thunk
}

// describeIn lets generated code make the call, if all that it passes is in registers on both sides.
func (u *upcall) describeIn(block *layout.Upcall) {
	var from layout.CFrame
	var to layout.Thread
	clear(block.Moves[:])
	ints, floats := 1, 0 // the handle comes first
	for i, arg := range u.args {
		move := layout.UpcallMove{Mask: (^layout.Value(0)).Narrow(u.params[i])}
		switch isFloat := u.params[i].IsFloat(); {
		case arg.kind == inIntReg && !isFloat && ints < layout.IntArgRegs:
			move.From, move.To = slotAt(unsafe.Offsetof(from.Ints), int(arg.index)), slotAt(unsafe.Offsetof(to.IntArgs), ints)
			ints++
		case arg.kind == inFloatReg && isFloat && floats < layout.FloatArgRegs:
			move.From = slotAt(unsafe.Offsetof(from.Floats), int(arg.index))
			move.To = slotAt(unsafe.Offsetof(to.FloatArgs), floats)
			floats++
		default:
			return
		}
		if u.params[i].Widened() != u.params[i] {
			return
		}
		block.Moves[i] = move
	}
	block.Handle = u.handle
}

func slotAt(array uintptr, i int) uint16 { return uint16(int(array) + layout.SlotSize*i) }

func (table *upcallTable) slot(number int) *upcallSlot {
	return (*table.slots.Load())[number]
}

func (table *upcallTable) grow(c *ccall.Runtime) bool {
	const count = 64
	var slots []*upcallSlot
	if table.numbers == nil {
		table.numbers = map[layout.Addr]int{}
	} else {
		slots = *table.slots.Load()
	}
	thunks, blocks, err := c.Thunks(layout.CFirstUpcall+layout.CFunction(len(slots)), count)
	for i := 0; i < count && err == nil; i++ {
		thunk := thunks + layout.Addr(i*cstub.ThunkSize)
		table.numbers[thunk], table.free = len(slots), append(table.free, thunk)
		slots = append(slots, &upcallSlot{block: &blocks[i]})
	}
	table.slots.Store(&slots)
	return err == nil
}

// freeUpcall is freeUpcallStub0(function).
func (l *library) freeUpcall(_ *rt.Thread, a rt.Args) layout.Value {
	table, thunk := &l.upcalls, layout.Addr(a.Long(0))
	table.mu.Lock()
	defer table.mu.Unlock()
	number, isThunk := table.numbers[thunk]
	if !isThunk {
		return layout.BoolValue(false)
	}
	table.slot(number).block.Handle = 0
	u := table.slot(number).Swap(nil)
	if u != nil {
		l.c.Globals.Delete(u.handle)
		table.free = append(table.free, thunk)
	}
	return layout.BoolValue(u != nil)
}

func (l *library) serveUpcall(e *ccall.Env, f *layout.CFrame) {
	if f.Function == layout.CUpcallThrew {
		failUpcall(e)
	}
	u := l.upcalls.slot(int(f.Function - layout.CFirstUpcall)).Load()
	if u == nil {
		e.Fatal(ccall.FatalPrefix + "an upcall stub was called after its arena had been closed")
	}
	pending := e.Handle(e.Catch()) // of a JNI method that makes the call
	var buffer layout.Addr
	if u.buffered != nil {
		buffer = layout.AddrOf(&f.Buffer)
	}
	if e.HasStack() {
		f.SetResult(u.call(e, f, buffer))
	}
	if e.Failed() {
		failUpcall(e)
	}
	for _, result := range u.buffered {
		registers := f.IntResults[:]
		if result.to.kind == inFloatReg {
			registers = f.FloatResults[:]
		}
		registers[result.to.index] = *(buffer + layout.Addr(result.offset)).Value()
	}
	e.ThrowObject(pending.Ref())
}

// failUpcall ends the VM. The JDK catches all that the target throws, so this is an error of the VM's or an abort.
func failUpcall(e *ccall.Env) {
	e.Fatal("Unrecoverable uncaught exception in an upcall: " + e.Describe(e.Catch()))
}

// call does what invokeBasic does.
func (u *upcall) call(e *ccall.Env, f *layout.CFrame, buffer layout.Addr) layout.Value {
	handle := ccall.Resolve(u.handle)
	args := append(e.Arguments[:0], layout.RefValue(handle))
	for i, from := range u.args {
		var v layout.Value
		switch from.kind {
		case inIntReg:
			v = f.Ints[from.index]
		case inFloatReg:
			v = f.Floats[from.index]
		case onStack:
			v = *(f.Stack + layout.Addr(from.index)).Value()
		case placeholder:
			v = layout.Value(buffer)
		}
		args = append(args, v.Narrow(u.params[i]))
	}
	e.Arguments = args
	fields := &e.Mem.Globals().Fields
	form := *e.Mem.Field(handle, fields.HandleForm).Ref()
	entry := *e.Mem.Field(form, fields.FormEntry).Ref()
	return e.Call(e.VM.Classes.MethodAt(*e.Mem.Field(entry, class.InjectedOffset).Offset()), args...)
}
