package tiering

import (
	"slices"
	"sync"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/thread"
)

// dependencies are what one compilation has assumed without a check in its code.
type dependencies struct {
	classes     []classDependency
	callSites   []callSiteDependency
	heapHasRoom bool // see jit.View.HeapHasRoom
	epoch       int  // dependencyTable.epoch when the compilation began
}

func (d *dependencies) isEmpty() bool { return len(d.classes) == 0 && len(d.callSites) == 0 }

// A classDependency is a result of class hierarchy analysis (CHA). It says that all instances of the receiver
// agree with one concrete subtype, the witness: on which method a call runs or, if there is no call, on being
// that subtype. With List as the receiver and size as the call, for example, every List runs the witness's size.
type classDependency struct {
	receiver, witness *class.Class
	call              *class.Method
}

// allows reports whether the dependency holds for the instances of c, a subtype of the receiver.
func (d classDependency) allows(c *class.Class) bool {
	if c.IsAbstract() || c == d.witness {
		return true
	}
	return d.call != nil && selection(c, d.call) == selection(d.witness, d.call)
}

// selection returns the method that a call runs on an instance of c, or nil if it throws.
func selection(c *class.Class, call *class.Method) *class.Method {
	if target, err := c.Select(call); err == nil {
		return target
	}
	return nil
}

// check reports whether the dependency holds for every loaded subtype. If it has no witness, the first
// concrete subtype becomes that.
func (d *classDependency) check() bool {
	budget := 500 // classes; a wider hierarchy is not worth searching
	return d.checkSubtree(d.receiver, &budget) && d.witness != nil
}

func (d *classDependency) checkSubtree(c *class.Class, budget *int) bool {
	if d.witness == nil && !c.IsAbstract() {
		d.witness = c
	}
	*budget--
	if *budget < 0 || !d.allows(c) {
		return false
	}
	for sub := range c.Subclasses {
		if !d.checkSubtree(sub, budget) {
			return false
		}
	}
	return true
}

// A callSiteDependency says that a call site keeps its target.
type callSiteDependency struct {
	site, target layout.Cell
	field        uint32 // the offset of the target in the site
}

func (d callSiteDependency) holds(mem layout.Memory) bool {
	present := *mem.Field(*mem.Cell(d.site), d.field).Ref()
	return present == *mem.Cell(d.target)
}

// A dependencyTable finds the code that a change to the VM makes wrong. It holds the dependencies of all the code
// that may still run. A broken one stays until the safepoint that invalidates its code, so every thread that
// breaks it meanwhile finds the same code, and waits for that to go too.
//
// A compilation may race with a change. If it commits first, the change finds it in the table. If the change comes
// first, commit sees that and refuses. The table's lock orders the two.
type dependencyTable struct {
	mem layout.Memory

	mu         sync.Mutex
	onClass    map[*class.Class][]dependents[classDependency] // by receiver
	onCallSite map[int32][]dependents[callSiteDependency]     // by the site's identity hash
	onHeapRoom []*codecache.Code
	heapIsFull bool // it has been exhausted, and has not emptied since
	// epoch moves whenever the hierarchy may have changed, which tells commit to search it again.
	epoch int
}

// dependents are a dependency and all the code that has it.
type dependents[D comparable] struct {
	dependency D
	codes      []*codecache.Code
}

func newDependencyTable(mem layout.Memory) *dependencyTable {
	return &dependencyTable{
		mem:        mem,
		onClass:    map[*class.Class][]dependents[classDependency]{},
		onCallSite: map[int32][]dependents[callSiteDependency]{},
	}
}

// begin returns the empty dependencies of a compilation that starts now.
func (table *dependencyTable) begin() dependencies {
	table.mu.Lock()
	defer table.mu.Unlock()
	return dependencies{epoch: table.epoch}
}

// knownWitness returns the witness that other code has for the same question, or nil. It spares a search.
func (table *dependencyTable) knownWitness(receiver *class.Class, call *class.Method) *class.Class {
	table.mu.Lock()
	defer table.mu.Unlock()
	for _, known := range table.onClass[receiver] {
		if known.dependency.call == call {
			return known.dependency.witness
		}
	}
	return nil
}

// heapHasRoom reports whether code may depend on that, given whether the heap is far from full now.
func (table *dependencyTable) heapHasRoom(hasEmptied bool) bool {
	table.mu.Lock()
	defer table.mu.Unlock()
	if hasEmptied {
		table.heapIsFull = false
	}
	return !table.heapIsFull
}

// commit checks the dependencies of code, has it added to the cache, and enters it in the table, all in one step.
// The thread is in the Java state.
func (table *dependencyTable) commit(t *thread.Thread, code *codecache.Code, d *dependencies, add func() error) error {
	table.mu.Lock()
	defer table.mu.Unlock()
	if err := table.recheck(d); err != nil {
		return err
	}
	if err := add(); err != nil {
		return err
	}
	for _, on := range d.classes {
		table.onClass[on.receiver] = addDependent(table.onClass[on.receiver], on, code)
	}
	for _, on := range d.callSites {
		hash := t.IdentityHash(*table.mem.Cell(on.site))
		table.onCallSite[hash] = addDependent(table.onCallSite[hash], on, code)
	}
	if d.heapHasRoom {
		table.onHeapRoom = append(table.onHeapRoom, code)
	}
	return nil
}

// recheck finds a dependency that has broken while the compiler ran. The caller holds the table's lock.
func (table *dependencyTable) recheck(d *dependencies) error {
	for _, on := range d.classes {
		if d.epoch != table.epoch && !on.check() {
			return transientError("concurrent class loading")
		}
	}
	for _, on := range d.callSites {
		if !on.holds(table.mem) {
			return transientError("call site target change")
		}
	}
	if d.heapHasRoom && table.heapIsFull {
		return transientError("the heap is full")
	}
	return nil
}

// The next three note a change, and return the code that it makes wrong.

// noteClass moves the epoch each time, and so again in the safepoint. That matters: a compilation that began
// between the two calls may have taken a known witness from a dependency that was already broken.
func (table *dependencyTable) noteClass(c *class.Class) (broken []*codecache.Code) {
	table.mu.Lock()
	defer table.mu.Unlock()
	table.epoch++
	holds := func(d classDependency) bool { return d.allows(c) }
	for super := c.Super; super != nil; super = super.Super {
		broken = appendBroken(broken, table.onClass[super], holds)
	}
	for _, super := range c.AllInterfaces {
		broken = appendBroken(broken, table.onClass[super], holds)
	}
	return broken
}

func (table *dependencyTable) noteCallSite(hash int32) []*codecache.Code {
	table.mu.Lock()
	defer table.mu.Unlock()
	holds := func(d callSiteDependency) bool { return d.holds(table.mem) }
	return appendBroken(nil, table.onCallSite[hash], holds)
}

func (table *dependencyTable) noteFullHeap() []*codecache.Code {
	table.mu.Lock()
	defer table.mu.Unlock()
	table.heapIsFull = true
	return slices.Clone(table.onHeapRoom)
}

// prune forgets the dependencies of code that will not run again.
func (table *dependencyTable) prune() {
	table.mu.Lock()
	defer table.mu.Unlock()
	pruneDependents(table.onClass)
	pruneDependents(table.onCallSite)
	table.onHeapRoom = slices.DeleteFunc(table.onHeapRoom, isInvalidated)
}

func isInvalidated(code *codecache.Code) bool { return code.State() >= codecache.Invalidated }

func addDependent[D comparable](list []dependents[D], dependency D, code *codecache.Code) []dependents[D] {
	for i := range list {
		if list[i].dependency == dependency {
			list[i].codes = append(list[i].codes, code)
			return list
		}
	}
	return append(list, dependents[D]{dependency, []*codecache.Code{code}})
}

func appendBroken[D comparable](broken []*codecache.Code, list []dependents[D], holds func(D) bool) []*codecache.Code {
	for _, entry := range list {
		if !holds(entry.dependency) {
			broken = append(broken, entry.codes...)
		}
	}
	return broken
}

func pruneDependents[Key, D comparable](table map[Key][]dependents[D]) {
	for key, list := range table {
		for i := range list {
			list[i].codes = slices.DeleteFunc(list[i].codes, isInvalidated)
		}
		list = slices.DeleteFunc(list, func(entry dependents[D]) bool { return len(entry.codes) == 0 })
		if len(list) == 0 {
			delete(table, key)
		} else {
			table[key] = list
		}
	}
}
