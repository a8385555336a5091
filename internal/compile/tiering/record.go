package tiering

import (
	"maps"
	"math"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/compile/profile"
	"github.com/moka/moka/internal/compile/shuffle"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// A methodTable holds what is known of the methods that have been warm: their records and their profiles,
// and the policy that reads them.
type methodTable struct {
	vm       *rt.VM
	policy   policy
	profiles profile.Store

	mu      sync.Mutex
	records map[*class.Method]*record
}

// A record is the state of a method whose counters have reported.
type record struct {
	// These never change.
	method     *class.Method
	scaling    float64 // of its thresholds
	compilable bool    // unless a compiler refuses it
	trivial    bool
	excluded   bool // by a compile command, which is reported when the method first gets hot

	// origin is the reading of its counters that stands for none. The queue reads it without the table's lock.
	origin atomicCounts

	// The table's lock guards the rest.
	code          *codecache.Code   // what calls go to, unless it is asleep
	asleep        bool              // see sweeper
	osrCode       []*codecache.Code // at most one for each loop header
	notCompilable [numUnits][numTiers]bool
	traps         trapHistory
	// oldFrameReports counts the reports from loops in older frames since its code was installed.
	oldFrameReports int32
}

type atomicCounts struct{ packed atomic.Uint64 }

func (a *atomicCounts) load() profile.Counts {
	packed := a.packed.Load()
	return profile.Counts{Calls: uint32(packed), Loops: uint32(packed >> 32)}
}

func (a *atomicCounts) store(c profile.Counts) { a.packed.Store(uint64(c.Loops)<<32 | uint64(c.Calls)) }

func newMethodTable(vm *rt.VM) *methodTable {
	return &methodTable{
		vm:       vm,
		policy:   newPolicy(vm.Options),
		profiles: profile.Store{Mem: vm.Mem},
		records:  map[*class.Method]*record{},
	}
}

// record returns m's record, which it makes if there is none.
func (table *methodTable) record(m *class.Method) *record {
	table.mu.Lock()
	defer table.mu.Unlock()
	return table.recordLocked(m)
}

func (table *methodTable) recordLocked(m *class.Method) *record {
	r := table.records[m]
	if r == nil {
		r = newRecord(m, table.vm.Options)
		table.records[m] = r
	}
	return r
}

func newRecord(m *class.Method, o *flags.Options) *record {
	directives := o.Commands.For(m.Class.Name, m.Name, m.Descriptor)
	r := &record{method: m, scaling: directives.ThresholdScaling, excluded: directives.Exclude}
	if o.StressCompilers {
		r.scaling *= shuffle.ThresholdScaling(o.StressSeed, m)
	}
	r.compilable = !directives.NotSelected && r.scaling != 0 && hasCompilableBytecode(m, o)
	if !r.compilable {
		r.neverCompile(wholeMethod)
		r.neverCompile(oneLoop)
		return r
	}
	if !o.UseOnStackReplacement || m.Code().MaxLocals > layout.SpillSlots {
		r.neverCompile(oneLoop)
	}
	r.trivial = isTrivial(m)
	return r
}

func hasCompilableBytecode(m *class.Method, o *flags.Options) bool {
	mostBytes := math.MaxUint16 // which only a method with inlined subroutines can exceed
	if o.DontCompileHugeMethods {
		mostBytes = flags.HugeMethod
	}
	code := m.Code()
	return code != nil && len(code.Bytes) <= mostBytes && m.LocksPair() && !m.CatchesInaccessible()
}

// candidateLocked describes a unit of the method to the policy, as if it were interpreted.
func (table *methodTable) candidateLocked(r *record, u unit) candidate {
	c := candidate{
		loop:          u == oneLoop,
		all:           r.counts(),
		trivial:       r.trivial,
		notCompilable: r.notCompilable[u],
		scaling:       r.scaling,
	}
	if p := table.profiles.Of(r.method); p != nil {
		c.profiled = p.Fresh(r.method)
	}
	return c
}

// profileRules returns how compilers and reports read a profile, given how they find its classes.
func (table *methodTable) profileRules(classAt func(layout.Offset) *class.Class) profile.Rules {
	return profile.Rules{
		ClassAt:   classAt,
		Mature:    table.policy.isMature,
		TrapLimit: table.vm.Options.PerMethodTrapLimit,
	}
}

// makeDueLocked makes the next count of each counter report under its mask. What that skips does not count as run.
func (table *methodTable) makeDueLocked(r *record, masks profile.Counts) {
	skipped := table.profiles.MakeDue(r.method, masks)
	r.origin.store(r.origin.load().Plus(skipped))
}

// resetCountsLocked makes a method as cold as one that has never run. What its profile has learnt stays.
func (table *methodTable) resetCountsLocked(r *record) {
	r.origin.store(profile.CountsOf(r.method))
	if p := table.profiles.Of(r.method); p != nil {
		p.Restart(r.method)
	}
}

// installedCode returns the code for an entry of m, or nil.
func (table *methodTable) installedCode(m *class.Method, osr int) *codecache.Code {
	table.mu.Lock()
	defer table.mu.Unlock()
	if r := table.records[m]; r != nil {
		return r.codeAt(osr)
	}
	return nil
}

// methodsOf returns the methods that have records, among those of the selected classes.
func (table *methodTable) methodsOf(selected func(*class.Class) bool) (list []*class.Method) {
	table.mu.Lock()
	defer table.mu.Unlock()
	for m := range table.records {
		if selected(m.Class) {
			list = append(list, m)
		}
	}
	return list
}

// dropDead forgets the methods of the classes that are being unloaded.
func (table *methodTable) dropDead() {
	table.mu.Lock()
	defer table.mu.Unlock()
	maps.DeleteFunc(table.records, func(m *class.Method, _ *record) bool { return m.Class.IsDead() })
}

// counts returns how much the method has run. It alone of a record's methods needs no lock.
func (r *record) counts() profile.Counts { return profile.CountsOf(r.method).Since(r.origin.load()) }

func (r *record) neverCompile(u unit) { r.notCompilable[u] = [numTiers]bool{true, true} }

// level returns that of the method's code. Code from the boot snapshot is known only to the method's block.
func (r *record) level() int {
	if r.code != nil {
		return r.code.Level
	}
	return int(r.method.Block().Level)
}

// codeAt returns the installed code for an entry, or nil.
func (r *record) codeAt(osr int) *codecache.Code {
	if osr == jit.NoOSR {
		return r.code
	}
	for _, code := range r.osrCode {
		if code.OSR == osr {
			return code
		}
	}
	return nil
}
