package rt

import (
	"time"

	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/gc"
	"github.com/moka/moka/internal/runtime/layout"
)

// savedState is the part of a VM that is plain numbers.
type savedState struct {
	known                          Known
	references                     gc.ReferenceFields
	pending, spareError, mainGroup layout.Cell
	mainThread                     layout.Cell
}

// Save adds a template VM to a snapshot. t is its only thread, and has no frames. The VM cannot run afterwards.
func Save(t *Thread, s *snapshot.State) {
	vm := t.VM
	main := vm.Heap.Cells.New(t.Block.Object)
	vm.ForgetCounts()
	for m := range vm.methods {
		b := m.Block()
		b.Native, b.Profile = 0, 0
		if b.Translated {
			vm.Signature(m)
		}
	}
	vm.Heap.Save(s)
	vm.Classes.Save(&s.Writer)
	snapshot.WriteSlice(&s.Writer, []savedState{{
		known: vm.Known, references: vm.GC.References, pending: vm.GC.Pending,
		spareError: vm.spareError, mainGroup: vm.MainGroup, mainThread: main,
	}})
	vm.interned.Save(&s.Writer)
	snapshot.WriteSlice(&s.Writer, vm.unstarted)
}

// ForgetCounts makes every method as cold as if it had never run.
func (vm *VM) ForgetCounts() {
	for m := range vm.methods {
		m.Block().Invocations, m.Block().BackEdges = 0, 0
	}
}

func (vm *VM) methods(yield func(*class.Method) bool) {
	for c := range vm.Classes.Classes {
		for i := range c.Methods {
			if !yield(&c.Methods[i]) {
				return
			}
		}
	}
}

// restore is the counterpart of Save, for a VM whose heap has been restored.
func (vm *VM) restore(in *snapshot.Reader) {
	vm.Classes.Restore(in)
	s := snapshot.ReadSlice[savedState](in)[0]
	vm.Known = s.known
	vm.GC.References = s.references
	vm.GC.Pending = s.pending
	vm.spareError = s.spareError
	vm.MainGroup = s.mainGroup
	vm.interned.Restore(vm.Snapshot)
	vm.unstarted = append([]layout.Cell{s.mainThread}, snapshot.ReadSlice[layout.Cell](in)...)
}

// Relocate mends the entries of a snapshot's methods: they move with the VM's addresses if it uses the
// snapshot's code, and otherwise go to its own stubs.
func (vm *VM) Relocate(savedStubs *layout.Stubs, hasSavedCode bool) {
	if vm.Snapshot == nil || hasSavedCode && vm.Mem == vm.Snapshot.Base {
		return
	}
	stubs := &vm.Mem.Globals().Stubs
	moved := layout.Addr(vm.Mem - vm.Snapshot.Base)
	if hasSavedCode {
		for i := range stubs {
			stubs[i] += moved
		}
	}
	for m := range vm.Classes.SavedMethods {
		entry := stubs[layout.StubNative]
		switch {
		case hasSavedCode:
			entry = m.Entry + moved
		case m.Level != 0:
			m.Level = 0
			fallthrough
		case m.Entry == savedStubs[layout.StubInterpret]:
			entry = stubs[layout.StubInterpret]
		}
		if m.Entry != entry { // a store would copy the page
			m.Entry = entry
		}
	}
}

// AdoptMain makes t the main thread of a restored VM.
func AdoptMain(t *Thread) { t.Adopt(takeUnstarted(t), false) }

// StartSaved starts the threads that the template had asked for. They serve the collector, so they can
// hold back until a short program is over.
func StartSaved(t *Thread) {
	const delay = 20 * time.Millisecond
	for len(t.VM.unstarted) > 0 && !t.Failed() {
		t.start(takeUnstarted(t), delay)
	}
}

func takeUnstarted(t *Thread) layout.Ref {
	vm := t.VM
	cell := vm.unstarted[0]
	vm.unstarted = vm.unstarted[1:]
	defer vm.Heap.Cells.Free(cell)
	return *t.Mem.Cell(cell)
}
