package tiering

import (
	"maps"
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// uses records that the code may name c, and keeps c from being unloaded until the compilation ends.
// What c links to lives as long as c, so only a class that the view finds in some other way needs this.
// The thread is in the Java state.
func (v *view) uses(c *class.Class) *class.Class {
	if c != nil && c.IsUnloadable() && !slices.Contains(v.used, c.Block.Mirror) {
		v.used, v.owned = append(v.used, c.Block.Mirror), append(v.owned, v.e.vm.Heap.Cells.New(c.Mirror()))
	}
	return c
}

// profiled returns a class that a profile has seen, or nil if that has been unloaded since.
func (v *view) profiled(block layout.Offset) *class.Class {
	v.t.Enter()
	defer v.t.Leave()
	if c := v.e.vm.Classes.LiveClassAt(block); c != nil && c.State() != layout.Loaded && (c.IsArray() || !c.IsAbstract()) {
		return v.uses(c)
	}
	return nil
}

// Unloading drops all that names a dead class. The world is stopped, and no frame runs such code.
func (e *Engine) Unloading() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for code := range e.vm.Code.All {
		if slices.ContainsFunc(code.Uses, func(mirror layout.Cell) bool { return *e.vm.Mem.Cell(mirror) == 0 }) {
			e.retire(code, "unloading")
			code.Advance(codecache.Invalidated)
		}
	}
	e.sweep()
	e.reportProfiles((*class.Class).IsDead)
	maps.DeleteFunc(e.methods, func(m *class.Method, _ *record) bool { return m.Class.IsDead() })
	for i := range e.queues {
		q := &e.queues[i]
		q.tasks = slices.DeleteFunc(q.tasks, func(job *task) bool { return job.record.method.Class.IsDead() })
		q.spare = nil // a compiler keeps what it has learnt about methods
	}
}
