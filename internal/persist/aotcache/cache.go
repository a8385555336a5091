// Package aotcache keeps, in the file that -XX:AOTCache names, what a program's runs have worked out:
// which classes are well formed and verified, the methods' profiles, and compiled code.
//
// Kept code is never relocated. A class that was met before gets its old plot, and so its old offsets, and
// code comes with the questions that its compiler asked, which must get the same answers before it runs.
// The invariants:
//   - An offset is stable if it lies in a plot, or below them among the classes that every run starts with.
//     The file names nothing by any other offset.
//   - A plot goes only to a class with the same bytes, the same stable supertypes and the same standing
//     towards their loaders, and to one class in a run. So does a cell to one piece of code.
//   - A file is used only if its key is equal, its checksum is right, and no other user could have written it.
//   - A file appears whole, by a rename, and never takes the place of one that is not a cache.
package aotcache

import (
	"fmt"
	"sync"
	"time"

	"github.com/moka/moka/internal/jdk/jimage"
	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/platform/addrspace"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// The limits. Past them a cache takes nothing more, and the run goes on as if there were none.
const (
	metaRoom    = 96 << 20
	staticsRoom = 2 << 20
	cellsRoom   = 2 << 20 // every young collection visits these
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
	records    snapshot.Reader

	mu            sync.Mutex
	meta, statics room
	firstCell     layout.Cell
	spareCells    []layout.Cell // ours, and named by nothing
	classTable    classTable
	methodTable   methodTable
	hasNewClasses bool
}

// A room is a range of offsets that is handed out from its start.
type room struct{ start, top, end layout.Offset }

func newRoom(start layout.Offset, size int) room {
	return room{start, start, start + layout.Offset(size)}
}

func (r *room) fits(size, align int) bool {
	return int(layout.AlignUp(r.top, layout.Offset(align)))+size <= int(r.end)
}

func (r *room) take(size, align int) layout.Offset {
	at := layout.AlignUp(r.top, layout.Offset(align))
	r.top = at + layout.Offset(size)
	return at
}

// Open reads the file, if it is a cache that fits this VM, which has run no Java code yet. A file that is
// missing, stale or damaged gives an empty cache. An error says that the path must be left alone.
func Open(config Config) (*Cache, error) {
	contents, err := readFile(config.Path)
	if err != nil {
		return nil, err
	}
	if !config.Heap.Meta.CanSetAside(metaRoom) {
		return nil, addrspace.Refusal("its classes")
	}
	c := &Cache{Config: config}
	meta, statics := c.Heap.Meta.SetAside(metaRoom, staticsRoom)
	c.meta, c.statics, c.firstCell = newRoom(meta, metaRoom), newRoom(statics, staticsRoom), c.Heap.Cells.Extend(0)
	c.Key += fmt.Sprintln(meta, statics, c.firstCell)
	c.classTable.twins, c.classTable.verified = map[class.Digest]int{}, map[int][]class.Consulted{}
	c.methodTable.addedWords, c.methodTable.opened = map[layout.Offset]layout.Offset{}, map[layout.Offset]*Method{}
	if contents != nil {
		c.load(snapshot.NewReader(contents))
	}
	return c, nil
}

func (c *Cache) load(in *snapshot.Reader) {
	if in.String() != c.Key {
		return
	}
	c.generation = in.Int() % maxGenerations
	if c.generation == 0 {
		return
	}
	c.longestRun = time.Duration(in.Uint64())
	c.meta.top, c.statics.top = layout.Offset(in.Uint32()), layout.Offset(in.Uint32())
	c.Heap.Cells.Extend(in.Int())
	c.Heap.Cells.Donate(snapshot.ReadSlice[layout.Cell](in))
	c.classTable.saved = snapshot.ReadSlice[plot](in)
	c.methodTable.words, c.methodTable.index = snapshot.ReadSlice[pair](in), snapshot.ReadSlice[pair](in)
	c.records, c.text = in.Nested(), in.Bytes()
	preferHugePages(c.Heap.Mem.At(c.meta.start), int(c.meta.top-c.meta.start))
	// Other metadata starts elsewhere than in the run that compiled the code, and the cells that are not named
	// are used in the other order. An offset that had escaped the record would then fail at once, not by chance.
	c.Heap.Meta.SetAside(c.generation<<20, 0)
	c.announce(0, c.meta.start)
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

// Text returns the machine code of all that the file holds. Each piece starts a multiple of 64 bytes into it.
func (c *Cache) Text() []byte { return c.text }

// IsStable reports whether the class or method block at an offset is the same one in every run.
func (c *Cache) IsStable(block layout.Offset) bool { return block < c.meta.end }

// hasCells reports whether more cells may be taken. The caller holds the lock.
func (c *Cache) hasCells() bool { return c.Heap.Cells.Extend(0)-c.firstCell < cellsRoom }
