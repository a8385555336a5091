package tiering

import (
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
)

// An invalidator stops code that has become wrong from running any further.
//
// Say that Square is the only Shape, and total has inlined Square.area. A thread is about to link Circle:
//
//  1. It asks the dependency table, which names total's code. Usually it names none, and that is all.
//  2. It stops the world and asks again, since more such code may have been installed meanwhile.
//  3. The code is retired and its frames are marked, so each is deoptimized before it runs on.
//  4. The world goes on, and only then can there be a Circle.
type invalidator struct {
	vm           *rt.VM
	methods      *methodTable
	dependencies *dependencyTable
	queue        *compileQueue
	compilers    *compilerPool
	sweeper      *sweeper
	reporter     *reporter
	archive      Archive
}

func (v *invalidator) linking(t *thread.Thread, c *class.Class) {
	v.invalidate(t, func() []*codecache.Code { return v.dependencies.noteClass(c) })
}

func (v *invalidator) callSiteChanged(t *thread.Thread, site layout.Ref) {
	hash := t.IdentityHash(site) // the site itself may move before the world has stopped
	v.invalidate(t, func() []*codecache.Code { return v.dependencies.noteCallSite(hash) })
}

func (v *invalidator) heapExhausted(t *thread.Thread) { v.invalidate(t, v.dependencies.noteFullHeap) }

func (v *invalidator) invalidate(t *thread.Thread, findBroken func() []*codecache.Code) {
	if len(findBroken()) == 0 {
		return
	}
	t.StopWorld(func() {
		broken := findBroken()
		v.sweeper.invalidate(broken, event.BrokenAssumption)
		for _, code := range broken {
			v.archive.Invalidated(code)
		}
	})
}

// unloading drops all that names a dead class. The world is stopped.
func (v *invalidator) unloading() {
	isCleared := func(mirror layout.Cell) bool { return *v.vm.Mem.Cell(mirror) == 0 }
	var dead []*codecache.Code
	for code := range v.vm.Code.All {
		if slices.ContainsFunc(code.Uses, isCleared) {
			dead = append(dead, code)
		}
	}
	v.sweeper.invalidate(dead, "unloading")
	v.reporter.profiles((*class.Class).IsDead)
	v.archive.Unloading()
	v.methods.dropDead()
	v.queue.dropDead()
	v.compilers.clear() // a compiler keeps what it has learnt about methods
}
