// Package aotcache holds what a program's runs have worked out, in the file that -XX:AOTCache names: which classes
// are well formed and verified, the methods' profiles, and compiled code. Package aotcode puts the code to use.
//
// Saved code is never relocated. Two things make that possible:
//   - A class that was met before gets its old placement: the same offsets for its blocks, its mirror and its
//     static fields. See classes.go.
//   - Code comes with the questions that its compiler asked, which must get the same answers before it runs.
//     See question.go.
//
// The invariants:
//   - An offset is stable if it lies in a placement, or below them among the classes that every run starts with.
//     The file names nothing by any other offset.
//   - A placement goes only to a class with the same bytes, the same stable supertypes and the same relation
//     to their loaders, and to one class in a run. So does a cell to one piece of code.
//   - A file is used only if its key is equal. Package store sees to the rest of its safety.
//   - Cache.mu guards what a run adds, and comes after the locks of the cache's users. What came from the
//     file never changes, but for placement.taken, and is read without the lock.
package aotcache

import (
	"fmt"
	"sync"
	"time"

	"github.com/moka/moka/internal/jdk/jimage"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// The limits. Past them a cache takes nothing more, and the run goes on as if there were none.
const (
	maxMeta    = 96 << 20
	maxStatics = 2 << 20
	maxCells   = 2 << 20 // bytes; every young collection visits these
	// maxGenerations is how often a file is written before it starts afresh, which rids it of classes that are gone.
	maxGenerations = 32
)

// Config is what a cache belongs to.
type Config struct {
	Path string
	// Key differs between VMs whose programs, processors, options or first classes differ.
	Key   string
	Heap  *heap.Heap
	Image *jimage.Image
}

// Cache is the contents of a cache file and what one run adds to them. Any goroutine may use it.
type Cache struct {
	Config
	generation int // zero if there was no usable file
	longestRun time.Duration
	text       []byte
	records    snapshot.Reader // what the tables point into
	firstCell  layout.Cell

	mu            sync.Mutex
	meta, statics arena
	spareCells    []layout.Cell // ours, and named by nothing
	classes       classTable
	methods       methodTable
	hasNewClasses bool
}

// An arena is a range of offsets that is handed out from its start. Only its top changes.
type arena struct{ start, top, end layout.Offset }

func newArena(start layout.Offset, size int) arena {
	return arena{start: start, top: start, end: start + layout.Offset(size)}
}

func (a *arena) used() int { return int(a.top - a.start) }

func (a *arena) fits(size, align int) bool {
	return int(layout.AlignUp(a.top, layout.Offset(align)))+size <= int(a.end)
}

func (a *arena) take(size, align int) layout.Offset {
	at := layout.AlignUp(a.top, layout.Offset(align))
	a.top = at + layout.Offset(size)
	return at
}

// Open reads the file, if it is a cache that fits this VM, which has run no Java code yet. A file that is
// missing, stale or damaged gives an empty cache. An error says that the path must be left alone.
func Open(config Config) (*Cache, error) {
	contents, err := readFile(config.Path)
	if err != nil {
		return nil, err
	}
	if !config.Heap.Meta.CanSetAside(maxMeta) {
		return nil, addrspace.Refusal("its classes")
	}
	c := &Cache{Config: config, classes: newClassTable(), methods: newMethodTable()}
	metaStart, staticsStart := c.Heap.Meta.SetAside(maxMeta, maxStatics)
	c.meta = newArena(metaStart, maxMeta)
	c.statics = newArena(staticsStart, maxStatics)
	c.firstCell = c.cellsEnd()
	c.Key += fmt.Sprintln(metaStart, staticsStart, c.firstCell)
	if contents != nil && c.decode(snapshot.NewReader(contents)) {
		c.prepareHeap()
	}
	return c, nil
}

// prepareHeap follows the reading of a usable file.
func (c *Cache) prepareHeap() {
	preferHugePages(c.Heap.Mem.At(c.meta.start), c.meta.used())
	// Other metadata starts elsewhere than in the run that compiled the code, and the cells that are not named
	// are used in the other order. An offset that had escaped the record would then fail at once, not by chance.
	c.Heap.Meta.SetAside(c.generation<<20, 0)
	c.reportAtFirstCall(0, c.meta.start)
}

// Generation returns how many runs have written the file.
func (c *Cache) Generation() int { return c.generation }

// LongestRun returns the most processor time that one of them has taken.
func (c *Cache) LongestRun() time.Duration { return c.longestRun }

// HasNewClasses reports whether this run has met classes of the program that the file lacks, other than generated ones.
func (c *Cache) HasNewClasses() bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.hasNewClasses
}

// Text returns the machine code of all that the file holds.
func (c *Cache) Text() []byte { return c.text }

// IsStable reports whether the class or method block at an offset is the same one in every run.
func (c *Cache) IsStable(block layout.Offset) bool { return block < c.meta.end }
