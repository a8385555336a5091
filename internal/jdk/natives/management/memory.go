package management

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The pools and their managers have the names of HotSpot's serial collector, which works the same way
// and which monitoring libraries know.
type pool int

const (
	eden pool = iota
	survivor
	old
	metaspace
	codeCache
	pools
)

var poolNames = [pools]string{"Eden Space", "Survivor Space", "Tenured Gen", "Metaspace", "CodeCache"}

func (p pool) isHeap() bool { return p <= old }

const youngCollector, fullCollector, collectors = 0, 1, 2

// A manager looks after a range of pools. The collectors come first.
var managers = [...]struct {
	name        string
	first, last pool
}{
	{"Copy", eden, survivor},
	{"MarkSweepCompact", eden, old},
	{"Metaspace Manager", metaspace, metaspace},
	{"CodeCacheManager", codeCache, codeCache},
}

// memory holds the beans of the pools and of the managers, each made once.
type memory struct {
	pools    [pools]atomic.Uint32 // cells
	managers [len(managers)]atomic.Uint32

	mu        sync.Mutex
	peaks     [pools]usage // those seen by the beans themselves
	peakReset [pools]bool
	notifier  sync.Once
}

// usage is a java.lang.management.MemoryUsage. A max of -1 is none.
type usage struct{ used, committed, max int64 }

func (u usage) construct(t *rt.Thread) rt.Handle {
	committed, limit := max(u.committed, u.used), u.max
	if limit >= 0 {
		limit = max(limit, u.used)
		committed = min(committed, limit)
	}
	return construct(t, binding.NewMemoryUsage,
		layout.LongValue(-1), layout.LongValue(u.used), layout.LongValue(committed), layout.LongValue(limit))
}

// in returns the pool's usage when the heap's was h.
func (p pool) in(vm *rt.VM, h heap.Usage) usage {
	switch p {
	case eden:
		return usage{int64(h.Eden), int64(h.EdenCapacity), -1}
	case survivor:
		return usage{int64(h.Survivor), int64(h.SurvivorCapacity), -1}
	case old:
		return usage{int64(h.Old), int64(h.OldCapacity), int64(vm.Heap.Max)}
	case metaspace:
		return usage{used: int64(vm.Heap.Meta.InUse()), max: cmp.Or(int64(vm.Options.MaxMetaspaceSize), -1)}
	}
	code := vm.Code.Usage()
	return usage{int64(code.Used), int64(code.Top - code.Low), int64(code.Size)}
}

func (mem *memory) native(method binding.Method) rt.Native {
	switch method {
	case binding.MemoryBeanSetVerboseGC:
		return setVerbose("gc", 1)
	case binding.MemoryBeanGetMemoryUsage:
		return totalUsage
	case binding.MemoryBeanGetAllPools:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return mem.poolBeans(t, eden, codeCache) }
	case binding.MemoryBeanGetPoolsOfManager:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			manager := managers[managerOf(t, a.Ref(0))]
			return mem.poolBeans(t, manager.first, manager.last)
		}
	case binding.MemoryBeanGetAllManagers:
		return func(t *rt.Thread, _ rt.Args) layout.Value { return mem.managerBeans(t, eden, codeCache) }
	case binding.MemoryBeanGetManagersOfPool:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			p := poolOf(t, a.Ref(0))
			return mem.managerBeans(t, p, p)
		}
	case binding.MemoryBeanGetUsage:
		return poolUsage(mem.present)
	case binding.MemoryBeanGetPeakUsage:
		return poolUsage(mem.peak)
	case binding.MemoryBeanGetCollectionUsage:
		return collectionUsage
	case binding.MemoryBeanResetPeakUsage:
		return func(t *rt.Thread, a rt.Args) layout.Value {
			p := poolOf(t, a.Ref(0))
			mem.mu.Lock()
			defer mem.mu.Unlock()
			mem.peaks[p], mem.peakReset[p] = usage{}, true
			return 0
		}
	}
	return nil
}

func nameOf(t *rt.Thread, bean layout.Ref) string {
	return t.GoString(*t.Field(bean, binding.MemoryBeanName).Ref())
}

func poolOf(t *rt.Thread, bean layout.Ref) pool {
	return pool(slices.Index(poolNames[:], nameOf(t, bean)))
}

func managerOf(t *rt.Thread, bean layout.Ref) int {
	i, name := 0, nameOf(t, bean)
	for managers[i].name != name {
		i++
	}
	return i
}

func totalUsage(t *rt.Thread, a rt.Args) layout.Value {
	h := t.VM.Heap.Usage()
	total := usage{int64(h.Used()), int64(h.Capacity()), int64(t.VM.Heap.Max)}
	if !a.Bool(1) {
		meta, code := metaspace.in(t.VM, h), codeCache.in(t.VM, h)
		total = usage{meta.used + code.used, meta.used + code.committed, -1}
	}
	return layout.RefValue(total.construct(t).Ref())
}

func poolUsage(of func(*rt.VM, pool) usage) rt.Native {
	return func(t *rt.Thread, a rt.Args) layout.Value {
		return layout.RefValue(of(t.VM, poolOf(t, a.Ref(0))).construct(t).Ref())
	}
}

func (mem *memory) present(vm *rt.VM, p pool) usage { return mem.sample(vm, p, vm.Heap.Usage()) }

// sample returns the pool's part of h, and counts it towards the peak.
func (mem *memory) sample(vm *rt.VM, p pool, h heap.Usage) usage {
	u := p.in(vm, h)
	mem.mu.Lock()
	defer mem.mu.Unlock()
	if u.used >= mem.peaks[p].used {
		mem.peaks[p] = u
	}
	return u
}

// peak returns the most that the pool has held at the start of a collection or when asked.
// After a reset, only the latter counts.
func (mem *memory) peak(vm *rt.VM, p pool) usage {
	mem.present(vm, p)
	mem.mu.Lock()
	defer mem.mu.Unlock()
	if collected := p.in(vm, vm.GC.Peak); !mem.peakReset[p] && collected.used > mem.peaks[p].used {
		return collected
	}
	return mem.peaks[p]
}

func collectionUsage(t *rt.Thread, a rt.Args) layout.Value {
	p, last := poolOf(t, a.Ref(0)), t.VM.GC.Full.Last
	if !p.isHeap() {
		return 0
	}
	if young := t.VM.GC.Young.Last; p != old && young.Start.After(last.Start) {
		last = young
	}
	return layout.RefValue(p.in(t.VM, last.After).construct(t).Ref())
}

// bean returns the object in a slot, which create fills if no thread has.
func bean(t *rt.Thread, slot *atomic.Uint32, create func() rt.Handle) rt.Handle {
	if slot.Load() == 0 {
		made := create()
		if t.Failed() {
			return made
		}
		if cell := t.VM.Heap.Cells.New(made.Ref()); !slot.CompareAndSwap(0, uint32(cell)) {
			t.VM.Heap.Cells.Free(cell)
		}
	}
	return t.Handle(*t.Mem.Cell(layout.Cell(slot.Load())))
}

func (mem *memory) poolBeans(t *rt.Thread, first, last pool) layout.Value {
	var beans []rt.Handle
	for p := first; p <= last; p++ {
		beans = append(beans, bean(t, &mem.pools[p], func() rt.Handle {
			noThreshold := layout.LongValue(-1)
			return construct(t, binding.NewMemoryPoolImpl,
				layout.RefValue(t.NewString(poolNames[p])), layout.BoolValue(p.isHeap()), noThreshold, noThreshold)
		}))
	}
	return array(t, binding.MemoryPoolMXBean, beans)
}

// managerBeans returns the managers of any pool from first to last.
func (mem *memory) managerBeans(t *rt.Thread, first, last pool) layout.Value {
	var beans []rt.Handle
	for i, manager := range managers {
		if manager.first <= last && first <= manager.last {
			beans = append(beans, mem.managerBean(t, i))
		}
	}
	return array(t, binding.MemoryManagerMXBean, beans)
}

func (mem *memory) managerBean(t *rt.Thread, i int) rt.Handle {
	return bean(t, &mem.managers[i], func() rt.Handle {
		constructor := binding.NewMemoryManagerImpl
		if i < collectors {
			constructor = binding.NewGarbageCollectorExtImpl
			extended, _ := t.VM.Classes.Boot.TryLoad(t, binding.GarbageCollectorExtImpl)
			if extended == nil { // a runtime without jdk.management
				constructor = binding.NewGarbageCollectorImpl
			}
		}
		return construct(t, constructor, layout.RefValue(t.NewString(managers[i].name)))
	})
}
