//go:build linux

package vm

import (
	"slices"
	"sync"
	"time"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// peers are the Go values that Java objects stand for: the functions behind an interface, or the error behind an
// exception. roots.go says how the two collectors work together.
type peers struct {
	mu     sync.RWMutex
	byHash map[int32][]peer
	// A hash for each peer: of those that a collection has yet to see, and of the others.
	young, old []int32
	oldLimit   int // the length at which to look for dead ones

	checked   time.Time // when Go's heap was last looked at
	allocated uint64    // by Go, when Java last collected for it
	floor     uint64    // the least that has survived Go's collections, since Java last collected in full for them
}

type peer struct {
	reference layout.Cell // a WeakReference to the Java object
	value     any
}

func (p peer) object(w *worker) layout.Ref {
	return *w.Mem.Field(*w.Mem.Cell(p.reference), w.VM.GC.References.Referent).Ref()
}

// setPeer keeps value for as long as Java keeps object, in the place of any earlier one. Objects may move.
func (w *worker) setPeer(object layout.Ref, value any) {
	hash := w.IdentityHash(object)
	reference := w.New(binding.NewWeakReference, layout.RefValue(object))
	if reference == 0 {
		return
	}
	p := &w.vm.peers
	p.add(hash, peer{w.VM.Heap.Cells.New(reference), value})
	const cause = "Go Heap Growth"
	switch p.collectionDue(w.VM.Heap.Usage().Old) {
	case youngCollection:
		w.Mutator.CollectYoung(cause)
		p.prune(w, false)
	case fullCollection:
		w.Mutator.Collect(cause)
		p.prune(w, true)
	}
}

func (p *peers) add(hash int32, entry peer) {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.byHash == nil {
		p.byHash = map[int32][]peer{}
	}
	p.byHash[hash] = append(p.byHash[hash], entry)
	p.young = append(p.young, hash)
}

type collection int

const (
	noCollection collection = iota
	youngCollection
	fullCollection
)

// collectionDue says whether Java must collect, so that Go's heap does not fill up with the peers of dead objects.
func (p *peers) collectionDue(javaOld uint64) collection {
	const checkInterval = 200 * time.Microsecond
	p.mu.Lock()
	defer p.mu.Unlock()
	if time.Since(p.checked) < checkInterval {
		return noCollection
	}
	isFirst := p.checked.IsZero()
	p.checked = time.Now()
	heap := readGoHeap()
	if isFirst {
		p.allocated, p.floor = heap.allocated, heap.live
	}
	p.floor = min(p.floor, heap.live)
	switch {
	case len(p.old) > 0 && heap.live-p.floor > max(p.floor, javaOld, 4*leastGrowth):
		p.allocated, p.floor = heap.allocated, heap.live
		return fullCollection
	case heap.allocated-p.allocated > max(heap.live/4, leastGrowth):
		p.allocated = heap.allocated
		return youngCollection
	}
	return noCollection
}

// prune follows a collection, and drops the peers of the objects that have died.
func (p *peers) prune(w *worker, wasFull bool) {
	p.mu.Lock()
	defer p.mu.Unlock()
	dropIfDead := func(hash int32) bool {
		list := p.byHash[hash]
		i := slices.IndexFunc(list, func(entry peer) bool { return entry.object(w) == 0 })
		if i < 0 {
			return false
		}
		w.VM.Heap.Cells.Free(list[i].reference)
		if len(list) == 1 {
			delete(p.byHash, hash)
		} else {
			p.byHash[hash] = slices.Delete(list, i, i+1)
		}
		return true
	}
	p.old = append(p.old, slices.DeleteFunc(p.young, dropIfDead)...)
	p.young = p.young[:0]
	if wasFull || len(p.old) > p.oldLimit {
		p.old = slices.DeleteFunc(p.old, dropIfDead)
		p.oldLimit = 2*len(p.old) + 64
	}
}

// peerOf returns the Go value of a Java object, or nil.
func (w *worker) peerOf(object layout.Ref) any {
	p, hash := &w.vm.peers, w.IdentityHash(object)
	p.mu.RLock()
	defer p.mu.RUnlock()
	for _, entry := range slices.Backward(p.byHash[hash]) {
		if entry.object(w) == object {
			return entry.value
		}
	}
	return nil
}
