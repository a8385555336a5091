package rt

import (
	"runtime"

	"github.com/moka/moka/internal/runtime/gc"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/stack"
)

// CellGroups has a group for each lifetime of classes. It adds one for the constants of each piece of code, which must
// not keep alive the classes that it uses.
func (r roots) CellGroups() []heap.CellGroup {
	groups := r.vm.Classes.CellGroups(nil)
	if len(groups) == 0 {
		return nil
	}
	for code := range r.vm.Code.All {
		if len(code.Uses) > 0 {
			groups = append(groups, heap.CellGroup{Needs: code.Uses, Cells: code.Constants})
		}
	}
	return groups
}

func (r roots) VisitRunning(v gc.RootVisitor) {
	mem, threads := r.vm.Mem, r.vm.World.Threads()
	v.ShareThreads(len(threads), func(_ int, visit gc.Visit) func(int) {
		visitFrame := func(p stack.Physical) bool {
			if p.Code != nil {
				for _, cell := range p.Code.Uses {
					visit(mem.Cell(cell))
				}
			} else if f := p.Interpreted(); f != nil {
				visit(mem.Cell(mem.Class(mem.Method(f.Method).Class).Mirror))
			}
			return true
		}
		return func(i int) { r.vm.Walker.Physical(threads[i], visitFrame) }
	})
}

func (r roots) Unload() {
	vm := r.vm
	if vm.Classes.AnyDead() {
		vm.Compiler.Unloading()
		vm.Walker.ForgetMaps()
		vm.Classes.Unload()
	}
	vm.metadataLimit.Store(2 * vm.Classes.UnloadableSize())
}

// MakeRoomForClass collects the heap if unloadable classes have piled up, which the heap's own growth
// does not show. It throws OutOfMemoryError if they are then past -XX:MaxMetaspaceSize, or nearly fill their
// regions. Objects may move.
func (m *Mutator) MakeRoomForClass() {
	const least, step = 8 << 20, 1 << 20
	vm := m.t.VM
	full := func() bool {
		limit := vm.Options.MaxMetaspaceSize
		return limit != 0 && vm.Heap.Meta.InUse() > limit || vm.Heap.NearlyFull()
	}
	const cause = "Metadata GC Threshold"
	if limit := vm.metadataLimit.Load(); full() {
		m.Collect(cause)
	} else if vm.Classes.UnloadableSize() > least+limit && vm.metadataLimit.CompareAndSwap(limit, limit+step) {
		m.collect(0, gc.Unloading, cause, 0) // in a large heap it takes several
	}
	if full() {
		m.collect(0, gc.LastDitch, "Metadata GC Clear Soft References", 0)
		if full() {
			m.t.Blocking(runtime.GC) // so that recovering can use Go's garbage, and needs no more of the system
			m.t.ThrowOutOfMemory("Metaspace")
		}
	}
}
