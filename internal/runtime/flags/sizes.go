package flags

import (
	"cmp"
	"runtime"
	"strconv"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/platform/machine"
	"github.com/moka/moka/internal/platform/processors"
)

// HeapLimit is the largest heap: 32-bit references reach 32 GiB, which code and metadata share.
const HeapLimit = 28 << 30

const (
	heapAlignment    = 2 << 20
	smallHeap        = 126 << 20 // what a machine with little memory still gets
	defaultStackSize = 1 << 20
	minStackSize     = 136 << 10
	maxStackSize     = 1 << 30
	minCodeCache     = 2496 << 10
	maxCodeCache     = 2 << 30
)

func (p *parser) maxHeap(text string) *Error {
	n, ok := parseSize(text)
	if !ok || n == 0 {
		return refuse("Invalid maximum heap size: -Xmx%s", text)
	}
	p.MaxHeap, p.given["MaxHeapSize"] = n, true
	return nil
}

func (p *parser) initialHeap(text string) *Error {
	n, ok := parseSize(text)
	if !ok {
		return refuse("Invalid initial heap size: -Xms%s", text)
	}
	p.InitialHeap, p.given["InitialHeapSize"] = n, true
	return nil
}

func (p *parser) newSize(text string) *Error {
	n, ok := parseSize(text)
	if !ok || n == 0 {
		return refuse("Invalid initial young generation size: -Xmn%s", text)
	}
	p.NewSize, p.given["NewSize"] = n, true
	return nil
}

func (p *parser) stackSize(text string) *Error {
	n, ok := parseSize(text)
	if !ok {
		return refuse("Invalid thread stack size: -Xss%s", text)
	}
	if n > maxStackSize {
		return refuse("Invalid thread stack size: -Xss%s\nThe specified size exceeds the maximum representable size.", text)
	}
	p.ThreadStackSize, p.given["ThreadStackSize"] = int((n+1023)>>10), true
	return nil
}

// finish checks the options against each other, once all are read.
func (p *parser) finish() *Error {
	if p.MaxHeap != 0 && p.MaxHeap < heapAlignment {
		return cannotInitialize("Too small maximum heap")
	}
	if p.MaxHeap != 0 && p.InitialHeap > p.MaxHeap {
		return cannotInitialize("Initial heap size set to a larger value than the maximum heap size")
	}
	if p.patchesOf("java.base") > 1 { // the JDK checks the other modules
		return cannotInitialize("Cannot specify java.base more than once to --patch-module")
	}
	if max(p.MaxHeap, p.InitialHeap) > HeapLimit {
		p.warn("The heap is limited to %dg", HeapLimit>>30)
	}
	if p.StressCompilers {
		if err := p.prepareStress(); err != nil {
			return err
		}
	}
	p.deriveDefaults()
	switch {
	case p.StackSize < minStackSize:
		return &Error{stdout: "\nThe Java thread stack size specified is too small. Specify at least 136k\n"}
	case p.ContendedPaddingWidth%8 != 0:
		return refuse("ContendedPaddingWidth (%d) must be a multiple of 8", p.ContendedPaddingWidth)
	case p.ReservedCodeCacheSize < minCodeCache:
		return refuse("Invalid ReservedCodeCacheSize: %dK. Must be at least InitialCodeCacheSize=%dK.",
			p.ReservedCodeCacheSize>>10, minCodeCache>>10)
	case p.ReservedCodeCacheSize > maxCodeCache:
		return refuse("Invalid ReservedCodeCacheSize=%dM. Must be at most %dM.",
			p.ReservedCodeCacheSize>>20, maxCodeCache>>20)
	}
	return nil
}

// deriveDefaults fills in what follows from the machine and from other options.
func (o *Options) deriveDefaults() {
	if o.MaxHeap == 0 {
		o.MaxHeap = max(min(o.defaultMaxHeap(), addressableHeap()), o.InitialHeap)
	}
	o.MaxHeap = (min(o.MaxHeap, HeapLimit) + heapAlignment - 1) &^ (heapAlignment - 1)
	o.InitialHeap = min(o.InitialHeap, o.MaxHeap)
	o.StackSize = uint64(o.ThreadStackSize) << 10
	if o.StackSize == 0 {
		o.StackSize = defaultStackSize
	}
	if o.ActiveProcessorCount <= 0 {
		o.ActiveProcessorCount = processors.Available(o.UseContainerSupport)
		o.ProcessorsVary = true
	}
	o.ParallelGCThreads = cmp.Or(o.ParallelGCThreads, defaultParallelGCThreads(o.ActiveProcessorCount))
	o.ConcGCThreads = cmp.Or(o.ConcGCThreads, defaultConcGCThreads(o.ParallelGCThreads))
	if o.TieredStopAtLevel == 0 || o.CompileThresholdScaling == 0 {
		o.Mode = Interpreted
	}
	if o.Mode == Compiled {
		o.BackgroundCompilation = false
	}
	if o.IsSet("MaxDirectMemorySize") {
		o.SetProperty("sun.nio.MaxDirectMemorySize", strconv.FormatUint(o.MaxDirectMemorySize, 10))
	}
}

// Parallelism returns how many of the VM's own goroutines can make progress at once.
func (o *Options) Parallelism() int { return min(o.ActiveProcessorCount, runtime.GOMAXPROCS(0)) }

// The collector's defaults are HotSpot's. Beyond a few processors, memory holds its workers back.
func defaultParallelGCThreads(processors int) int {
	const few = 8
	return min(processors, few) + max(processors-few, 0)*5/8
}

func defaultConcGCThreads(parallel int) int { return max((parallel+2)/4, 1) }

// GCWorkers returns how many goroutines may share a pause of the collector, and how many its work between pauses.
// A default is lowered to what Go can run at once.
func (o *Options) GCWorkers() (parallel, concurrent int) {
	const most = 1024 // the old space's reservation has room for so many promotion buffers
	parallel, concurrent = o.ParallelGCThreads, o.ConcGCThreads
	if !o.IsSet("ParallelGCThreads") {
		parallel = min(parallel, o.Parallelism())
	}
	if !o.IsSet("ConcGCThreads") {
		concurrent = defaultConcGCThreads(parallel)
	}
	return min(parallel, most), min(concurrent, most)
}

func (o *Options) defaultMaxHeap() uint64 {
	memory := o.MaxRAM
	if !o.IsSet("MaxRAM") {
		memory = min(memory, o.PhysicalMemory())
	}
	if small := uint64(float64(memory) * o.MinRAMPercentage / 100); small < smallHeap {
		return max(small, heapAlignment)
	}
	return max(uint64(float64(memory)*o.MaxRAMPercentage/100), smallHeap)
}

// addressableHeap returns the heap that leaves about half of the addresses which the process may have to spare.
func addressableHeap() uint64 {
	const fixed = 7 << 29 // what Go's runtime, the C library and the smallest VM reserve
	limit, _ := addrspace.Limit()
	return max((max(limit, fixed)-fixed)/4, smallHeap/2)
}

// PhysicalMemory returns the machine's memory, or the container's limit if that is lower.
func (o *Options) PhysicalMemory() uint64 {
	memory := machine.ReadMemory().Total
	if o.UseContainerSupport {
		if limit, err := memlimit.FromCgroup(); err == nil {
			memory = min(memory, limit)
		}
	}
	return memory
}
