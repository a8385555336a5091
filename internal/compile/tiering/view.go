package tiering

import (
	"slices"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A viewSource holds what the views of one VM share.
type viewSource struct {
	vm           *rt.VM
	methods      *methodTable
	dependencies *dependencyTable
	exceptions   sharedExceptions
}

// View is the jit.View of one compilation. Most of what it answers holds for good; the rest it records as
// dependencies. Until it is closed, it keeps alive the objects and the classes that it has handed out.
//
// Its thread is outside the Java state when it calls an exported method, unless that says otherwise. The method
// enters the Java state if it has to touch the heap, so the compiler never delays a safepoint for long.
type View struct {
	*viewSource
	t      *rt.Thread
	mem    layout.Memory
	method *class.Method
	level  int

	constants []layout.Cell // one for each object
	owned     []layout.Cell // the cells that it must free, as opposed to those that a class keeps
	pinned    []layout.Cell // the mirrors of the unloadable classes that it has handed out
	rules     profile.Rules
	frozen    map[*class.Method]*profile.Snapshot
	assumed   dependencies
}

// open returns a view for a compilation of m. The thread is in the Java state.
func (s *viewSource) open(t *rt.Thread, m *class.Method, level int) *View {
	v := &View{viewSource: s, t: t, mem: t.Mem, method: m, level: level, assumed: s.dependencies.begin()}
	v.rules = s.methods.profileRules(v.profiledClass)
	v.pin(m.Class)
	return v
}

// Thread returns the thread that the view was opened for.
func (v *View) Thread() *rt.Thread { return v.t }

// Close ends a view whose code is not installed. The thread is in the Java state.
func (v *View) Close() { v.close(nil) }

// close frees the view's cells, but for those that now belong to its code.
func (v *View) close(kept []layout.Cell) {
	for _, cell := range v.owned {
		if !slices.Contains(kept, cell) {
			v.vm.Heap.Cells.Free(cell)
		}
	}
}

// cellsNeededBy returns the view's own cells that code with those constants needs, for itself or its dependencies.
func (v *View) cellsNeededBy(constants []jit.Constant) (needed []layout.Cell) {
	for _, cell := range v.owned {
		namesCell := func(d callSiteDependency) bool { return d.site == cell || d.target == cell }
		if slices.Contains(constants, cell) || slices.ContainsFunc(v.assumed.callSites, namesCell) {
			needed = append(needed, cell)
		}
	}
	return needed
}

// pin records that the code may name c, and keeps c from being unloaded until the view is closed. It returns c.
// What c links to lives as long as c, so only a class that the view finds in some other way needs this.
// The thread is in the Java state.
func (v *View) pin(c *class.Class) *class.Class {
	if c != nil && c.IsUnloadable() && !slices.Contains(v.pinned, c.Block.Mirror) {
		v.pinned = append(v.pinned, c.Block.Mirror)
		v.owned = append(v.owned, v.vm.Heap.Cells.New(c.Mirror()))
	}
	return c
}

// Class implements jit.Blocks.
func (v *View) Class(block layout.Offset) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	if c := v.vm.Classes.LiveClassAt(block); c != nil && c.Mirror() != 0 {
		return v.pin(c)
	}
	return nil
}

// Method implements jit.Blocks.
func (v *View) Method(block layout.Offset) *class.Method {
	holder := v.mem.Method(block).Class
	if holder == 0 {
		return nil
	}
	if c := v.Class(holder); c != nil {
		return c.MethodAt(block)
	}
	return nil
}

func (v *View) Profile(m *class.Method) jit.Profile {
	if v.frozen == nil {
		v.frozen = map[*class.Method]*profile.Snapshot{}
	}
	frozen := v.frozen[m]
	if frozen == nil {
		frozen = v.methods.profiles.Freeze(m, &v.rules)
		v.frozen[m] = frozen
	}
	return frozen
}

// profiledClass returns a class that a profile has seen, or nil if that has been unloaded since.
// Another class may have its block by now, and is of no use unless it can have instances.
func (v *View) profiledClass(block layout.Offset) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	c := v.vm.Classes.LiveClassAt(block)
	if c == nil || c.State() == layout.Loaded || c.IsAbstract() && !c.IsArray() {
		return nil
	}
	return v.pin(c)
}

func (v *View) Counters(m *class.Method) layout.Offset {
	v.methods.profiles.Start(m)
	return m.Block().Profile
}

func (v *View) CounterOffset(m *class.Method, bci int) layout.Offset {
	v.methods.profiles.Start(m)
	return v.methods.profiles.CounterOffset(m, bci)
}

func (v *View) ReportMasks() (invocations, backEdges uint32) {
	level := min(v.level, LevelProfiled)
	return v.methods.policy.callMask[level], v.methods.policy.loopMask[level]
}

func (v *View) Directives(m *class.Method) flags.Directives {
	return v.vm.Options.Commands.For(m.Class.Name, m.Name, m.Descriptor)
}

func (v *View) CodeSize(m *class.Method) int {
	if code := v.methods.installedCode(m, jit.NoOSR); code != nil && isOptimized(code) {
		return code.Size
	}
	return 0
}
