package gc

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

const megabyte = 1 << 20

func (w *world) elements(array layout.Ref) []byte {
	return w.mem.Field(array, elements).Bytes(w.mem.Length(array))
}

// newBytes allocates as a thread does: it collects until the array fits, and returns null if it never will.
// It checks that the start and the end of the array are zero, and leaves the middle of a long one untouched.
func (w *world) newBytes(length int) layout.Ref {
	const checked, tries = 256 << 10, 3
	size := w.mem.Class(w.bytes).ArraySize(length)
	for range tries {
		r := w.heap.Allocate(&w.block, size)
		if r == 0 {
			if !w.gc.Collect(Young, "test", size) && !w.gc.Collect(LastDitch, "test", size) {
				return 0
			}
			continue
		}
		memory := w.mem.Object(r).Bytes(int(size))
		n := min(len(memory), checked)
		if bytes.Count(memory[:n], []byte{0})+bytes.Count(memory[len(memory)-n:], []byte{0}) != 2*n {
			w.t.Fatalf("the new array at %#x is not zero", r)
		}
		*w.mem.Field(r, layout.ClassOffset).Offset() = w.bytes
		*w.mem.Field(r, layout.LengthOffset).Int32() = int32(length)
		return r
	}
	w.t.Fatalf("%d collections have promised room for %d bytes, and there is none", tries, size)
	return 0
}

// A pin stands for native code that is using an array.
type pin struct {
	array   layout.Ref
	content []byte
}

// pin fills an array, and pins it.
func (w *world) pin(array layout.Ref) pin {
	if array == 0 {
		w.t.Fatal("the array to pin does not fit")
	}
	rand.NewChaCha8([32]byte{byte(array), byte(len(w.pins))}).Read(w.elements(array))
	w.pins = append(w.pins, array)
	return pin{array, bytes.Clone(w.elements(array))}
}

func (w *world) checkPins(pins ...pin) {
	w.t.Helper()
	for _, p := range pins {
		if w.mem.ClassOf(p.array) != w.bytes || !bytes.Equal(w.elements(p.array), p.content) {
			w.t.Fatalf("the pinned array at %#x has changed", p.array)
		}
	}
}

// churn fills eden with garbage that many times, and returns how many bytes that took.
func (w *world) churn(collections int) (allocated int) {
	const length = 3000
	for end := w.gc.Young.Count + collections; w.gc.Young.Count < end; allocated += length {
		r := w.newBytes(length)
		if r == 0 {
			w.t.Fatal("there is no room for garbage")
		}
		w.elements(r)[0] = 1
	}
	return allocated
}

// A modelArray is what an array should hold, and where it must be if it is pinned.
type modelArray struct {
	content []byte
	mark    uint32 // its hash and lock
	pins    int
	at      layout.Ref
}

// A pinModel is a program that pins arrays at random. Each array is the referent of a weak reference and of a weak
// root, and is held by a root or by a field of an object, or by its pins alone.
type pinModel struct {
	*world
	random                    *rand.Rand
	arrays                    []modelArray
	holders, references, held []layout.Ref // parts of the roots
	reference                 layout.Offset
}

func newPinModel(w *world, seed uint64) *pinModel {
	n := len(w.roots) / 3
	w.weak = make([]layout.Ref, n)
	return &pinModel{
		world: w, random: rand.New(rand.NewPCG(seed, 11)), arrays: make([]modelArray, n),
		holders: w.roots[:n], references: w.roots[n : 2*n], held: w.roots[2*n:],
		reference: w.class(layout.Class{Size: 24, Shape: layout.WeakInstance, RefMap: 0b1100}),
	}
}

func (m *pinModel) replace(i int) {
	r := m.newBytes(m.random.IntN(1 << m.random.IntN(22)))
	if r == 0 {
		m.t.Fatal("out of memory")
	}
	m.arrays[i] = modelArray{
		content: make([]byte, m.mem.Length(r)),
		mark:    m.random.Uint32() &^ layout.MarkAgeMask,
	}
	*m.mem.Field(r, layout.MarkOffset).Uint32() = m.arrays[i].mark
	m.weak[i] = r
	m.references[i] = m.allocate(m.reference, i)
	m.mem.StoreRef(m.field(m.references[i]), r)
	m.write(i)
	m.hold(i)
}

// slot returns the last field or element of a holder.
func (m *pinModel) slot(i int) layout.Addr {
	slots := m.slots(m.holders[i])
	return slots[len(slots)-1]
}

// hold chooses anew what keeps an array alive.
func (m *pinModel) hold(i int) {
	m.holders[i], m.held[i] = 0, 0
	switch choice := m.random.IntN(5); {
	case choice == 0 && m.arrays[i].pins > 0:
	case choice <= 1:
		m.held[i] = m.weak[i]
	default:
		m.holders[i] = m.allocate([]layout.Offset{m.small, m.large, m.array}[choice-2], 1+m.random.IntN(2000))
		m.mem.StoreRef(m.slot(i), m.weak[i])
	}
}

// write changes both ends of an array.
func (m *pinModel) write(i int) {
	content := m.arrays[i].content
	for k := range min(len(content), 64) {
		for _, at := range []int{k, len(content) - 1 - k} {
			content[at] = byte(m.random.Uint32())
			m.elements(m.weak[i])[at] = content[at]
		}
	}
}

func (m *pinModel) setPins(i, pins int) {
	a := &m.arrays[i]
	a.pins, a.at = pins, m.weak[i]
	m.pins = slices.DeleteFunc(m.pins, func(r layout.Ref) bool { return r == a.at })
	m.pins = append(m.pins, slices.Repeat([]layout.Ref{a.at}, pins)...)
	if pins == 0 && m.holders[i] == 0 {
		m.held[i] = a.at
	}
}

// collectWhileWriting counts up the middle byte of each pinned array throughout a pause. A lost store would show.
func (m *pinModel) collectWhileWriting(depth Depth) {
	var stop atomic.Bool
	started, stopped := make(chan struct{}), make(chan struct{})
	var middles [][2]*byte
	for _, a := range m.arrays {
		if middle := len(a.content) / 2; a.pins > 0 && len(a.content) > 0 {
			middles = append(middles, [2]*byte{&a.content[middle], &m.elements(a.at)[middle]})
		}
	}
	go func() {
		defer close(stopped)
		for close(started); !stop.Load(); {
			for _, middle := range middles {
				*middle[0]++
				*middle[1]++
			}
		}
	}()
	<-started
	m.collect(depth)
	stop.Store(true)
	<-stopped
}

func (m *pinModel) verify() {
	var young uint64
	for i, a := range m.arrays {
		r := m.weak[i]
		switch {
		case r == 0, *m.field(m.references[i]).Ref() != r:
			m.t.Fatalf("array %d is at %#x, and its weak reference disagrees or is cleared", i, r)
		case m.holders[i] != 0 && *m.slot(i).Ref() != r, m.held[i] != 0 && m.held[i] != r:
			m.t.Fatalf("array %d is at %#x, and what holds it disagrees", i, r)
		case a.pins > 0 && r != a.at:
			m.t.Fatalf("the pinned array %d has moved from %#x to %#x", i, a.at, r)
		case a.pins == 0 && r >= m.heap.FirstYoung() && !m.heap.Survivors[0].Holds(m.mem.Object(r)):
			m.t.Fatalf("array %d is not pinned, and has been left at %#x", i, r)
		case *m.mem.Field(r, layout.MarkOffset).Uint32()&^layout.MarkAgeMask != a.mark:
			m.t.Fatalf("array %d has lost its hash or its lock", i)
		case !bytes.Equal(m.elements(r), a.content):
			m.t.Fatalf("array %d at %#x has changed", i, r)
		case r >= m.heap.FirstYoung():
			young += m.mem.SizeOf(r)
		}
	}
	if u := m.heap.Usage(); u.Eden != 0 || u.Survivor < young || u.Old > u.OldCapacity {
		m.t.Fatalf("the usage is %+v after a collection that left %d young bytes", u, young)
	}
}

func (m *pinModel) run(steps int) {
	for i := range m.arrays {
		m.replace(i)
	}
	for range steps {
		i := m.random.IntN(len(m.arrays))
		switch choice := m.random.IntN(100); {
		case choice < 35 && m.arrays[i].pins == 0:
			m.replace(i)
			if choice < 8 {
				m.setPins(i, 1)
			}
		case choice < 45:
			m.hold(i)
		case choice < 60:
			m.write(i)
		case choice < 70:
			m.setPins(i, 1+m.random.IntN(3))
		case choice < 95:
			m.setPins(i, 0)
		default:
			m.pause()
		}
	}
}

func (m *pinModel) pause() {
	depth := Young
	switch choice := m.random.IntN(40); {
	case choice <= int(LastDitch):
		depth = Depth(choice)
	case choice < 10:
		m.gc.sizes.eden = firstEden / 4 << m.random.IntN(5)
	case choice < 25:
		m.gc.background.workers.Wait()
	}
	m.collectWhileWriting(depth)
	m.verify()
}

func TestPinnedArraysStayThroughEveryPause(t *testing.T) {
	for seed := range uint64(3) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			if seed%3 == 2 {
				newPinModel(newCrowdedWorld(t, 3*100, "128m"), seed).run(2000)
			} else {
				newPinModel(newWorldWith(t, 3*40, "-Xmx48m", "-XX:ParallelGCThreads=1"), seed).run(2000)
			}
		})
	}
}

// Dead objects and live ones lie between the pins of a long old space, and helpers slide its stripes.
func TestHelpersSlideAroundPins(t *testing.T) {
	random := rand.New(rand.NewPCG(12, 13))
	w := newCrowdedWorld(t, 12_000, "128m")
	var pins []pin
	for i := range w.roots {
		length := 1 + random.IntN(1<<random.IntN(14))
		w.roots[i] = w.heap.AllocateOld(w.mem.Class(w.array).ArraySize(length))
		*w.mem.Field(w.roots[i], layout.ClassOffset).Offset() = w.array
		*w.mem.Field(w.roots[i], layout.LengthOffset).Int32() = int32(length)
		w.mem.Refs(w.roots[i])[length-1] = w.roots[i]
		for random.IntN(3+i%500) == 0 { // some are neighbours
			r := w.heap.AllocateOld(32)
			*w.mem.Field(r, layout.ClassOffset).Offset() = w.bytes
			*w.mem.Field(r, layout.LengthOffset).Int32() = 20
			pins = append(pins, w.pin(r))
		}
	}
	for range 3 {
		for i := range w.roots {
			if random.IntN(4) == 0 {
				w.roots[i] = 0
			}
		}
		w.collect(Full)
		w.checkPins(pins...)
		for i, r := range w.roots {
			if r != 0 && w.mem.Refs(r)[w.mem.Length(r)-1] != r {
				t.Fatalf("array %d has changed", i)
			}
		}
		w.pins, pins = w.pins[len(pins)/2:], pins[len(pins)/2:]
	}
	w.pins = nil
	if w.collect(Full); w.heap.Old.Used() != w.heap.Occupied {
		t.Errorf("without pins %d bytes are spread over %d", w.heap.Occupied, w.heap.Old.Used())
	}
}

// fill keeps arrays of some length until the heap is full, and returns their size in megabytes.
func (w *world) fill(length int) int {
	for i := range w.roots {
		if w.roots[i] = w.newBytes(length); w.roots[i] == 0 {
			clear(w.roots)
			return i * length / megabyte
		}
	}
	w.t.Fatal("the heap has no limit")
	return 0
}

func TestOldPinLeavesTheWholeHeapUsable(t *testing.T) {
	for _, depth := range []int{32, 60} {
		w := newWorldWith(t, 4000, "-Xmx64m")
		w.roots[0] = w.newBytes(depth * megabyte)
		w.roots[1] = w.newBytes(100)
		w.collect(Full)
		p := w.pin(w.roots[1])
		clear(w.roots)
		for _, length := range []int{62 * megabyte, 20_000, megabyte, 20 * megabyte} {
			if got := w.fill(length); got < 60 || got > 64 {
				t.Errorf("with a pin at %d MB, arrays of %d bytes fill %d MB of 64", depth, length, got)
			}
			w.checkPins(p)
		}
		w.collect(Idle)
		if u := w.heap.Usage(); u.Used() > megabyte || u.Capacity() > 32*megabyte {
			t.Errorf("with a pin at %d MB, the empty heap has the usage %+v", depth, u)
		}
		w.gc.cyclesALot = false
		full := w.gc.Full.Count
		if allocated := w.churn(5); allocated < 5*firstEden*9/10 || w.gc.Full.Count != full {
			t.Errorf("5 edens took %d bytes and %d full collections", allocated, w.gc.Full.Count-full)
		}
	}
}

func TestEdenKeepsItsSizeBesideIslands(t *testing.T) {
	w := newWorldWith(t, 1, "-Xmx64m", "-Xmn6m")
	var pins []pin
	for range 100 {
		pins = append(pins, w.pin(w.newBytes(30_000)))
		w.newBytes(10_000)
	}
	w.collect(Young)
	if allocated := w.churn(4); allocated < 4*firstEden*9/10 {
		t.Errorf("4 edens of %d bytes took %d", firstEden, allocated)
	}
	w.checkPins(pins...)
}

// Once islands have all of eden's addresses, objects start in the old space, and may be filled in with no barrier.
func TestIslandsFillEden(t *testing.T) {
	w := newWorldWith(t, 4000, "-Xmx24m")
	var pins []pin
	for _, length := range []int{100_000, 1000, 4} {
		for {
			r := w.newBytes(length)
			if r < w.heap.FirstYoung() {
				break
			}
			pins = append(pins, w.pin(r))
		}
	}
	w.roots[0] = w.allocate(w.small, 1)
	if w.roots[0] >= w.heap.FirstYoung() || w.heap.Overdue() {
		t.Fatal("a small object is young, or has overdrawn the heap")
	}
	*w.field(w.roots[0]).Ref() = pins[0].array
	w.collect(Young)
	if got := w.fill(20_000) + int(w.heap.IslandBytes()/megabyte); got < 22 || got > 24 {
		t.Errorf("the heap of 24 MB took %d", got)
	}
	w.checkPins(pins...)
	w.pins = nil
	if w.collect(Young); w.newBytes(1000) < w.heap.FirstYoung() {
		t.Error("eden stays unused once the pins are gone")
	}
}

func TestIdleCollectionShrinksEdenBelowAnIsland(t *testing.T) {
	w := newWorldWith(t, 1, "-Xmx256m")
	w.gc.sizes.eden = 32 * megabyte
	w.collect(Full)
	garbage := w.newBytes(7 * megabyte)
	for range 3 {
		garbage = w.newBytes(7 * megabyte)
		w.elements(garbage)[megabyte] = 1
	}
	touched := &w.elements(garbage)[megabyte]
	p := w.pin(w.newBytes(10_000))
	w.collect(Idle)
	if w.heap.EdenLimit > w.mem.Object(p.array) || *touched != 0 {
		t.Error("eden has not shrunk, or has kept the pages beneath its island")
	}
	w.churn(2)
	w.gc.sizes.eden = 64 * megabyte
	w.churn(3)
	w.checkPins(p)
}

// Eden grows wide past an island, and must then give its addresses back to an old space that fills the whole heap. That
// has none to spare, like the largest. The last island is old afterwards, or lies just where the boundary usually is.
// The long arrays are never touched, and so take no memory.
func TestBoundaryMovesPastIslands(t *testing.T) {
	const arrays, length = 15, 256 * megabyte
	for _, below := range []layout.Addr{400 * megabyte, 1000} {
		w := newWorldWith(t, arrays, "-Xmx4g", "-Xms4g")
		w.heap.Spare = 0
		holder := w.heap.Cells.New(w.allocate(w.array, 3))
		var pins []pin
		pinNew := func() {
			p := w.pin(w.newBytes(10_000))
			w.mem.StoreRef(w.mem.Element(*w.mem.Cell(holder), layout.Reference, len(pins)), p.array)
			pins = append(pins, p)
		}
		pinNew()
		usual := w.heap.Old.End
		w.gc.sizes.fixed = 1 << 30
		if w.collect(Young); w.heap.Old.End >= usual {
			t.Fatal("eden has not grown")
		}
		pinNew()
		w.heap.Eden.Top = usual - below
		pinNew()

		w.gc.cyclesALot, w.gc.sizes.compacts = false, true // a compaction would touch the arrays
		w.gc.sizes.goal = w.heap.OldReach
		for i := range arrays {
			size := w.mem.Class(w.bytes).ArraySize(length)
			if !w.gc.Collect(Young, "test", size) {
				t.Fatalf("array %d does not fit", i)
			}
			w.roots[i], _ = w.heap.AllocateUncleared(&w.block, size)
			*w.mem.Object(w.roots[i]).Uint64() = uint64(w.bytes) << classShift
			*w.mem.Field(w.roots[i], layout.LengthOffset).Int32() = length
		}
		if w.heap.Old.End < usual || pins[2].array >= w.heap.FirstYoung() {
			t.Error("the boundary has not passed the islands")
		}
		clear(w.roots)
		w.gc.cyclesALot, w.gc.sizes.fixed = true, megabyte
		w.startCycle()
		w.endCycle()
		w.churn(2)
		w.checkPins(pins...)

		w.pins = nil
		w.collect(Full)
		for i, p := range pins {
			w.checkPins(pin{w.mem.Refs(*w.mem.Cell(holder))[i], p.content})
		}
		if w.heap.Old.Used() > megabyte || w.heap.Old.End != usual {
			t.Errorf("without pins the old space has %d bytes, and ends at %#x", w.heap.Old.Used(), w.heap.Old.End)
		}
	}
}

// The markers have passed over the island, and it becomes old and is released before the remark.
func TestCycleMarksAnIslandThatTheBoundaryPasses(t *testing.T) {
	w := newWorldWith(t, 1, "-Xmx4g", "-Xmn1536m")
	w.heap.Spare = 0
	w.roots[0] = w.allocate(w.small, 1)
	p := w.pin(w.newBytes(1000))
	w.mem.StoreRef(w.field(w.roots[0]), p.array)
	w.startCycle()
	w.gc.cycle.drained = false // so that the next pause is no remark
	if !w.gc.Collect(Young, "test", 2<<30) || p.array >= w.heap.FirstYoung() {
		t.Fatal("the boundary has not passed the island")
	}
	w.pins, w.weak = nil, []layout.Ref{p.array}
	w.gc.sizes.fixed = megabyte
	w.startCycle()
	if w.endCycle(); w.weak[0] != p.array {
		t.Error("the array has been taken for dead")
	}
	w.checkPins(p)
}

func TestSurvivorSpaceShrinksBelowAnIsland(t *testing.T) {
	w := newWorldWith(t, 7, "-Xmx256m")
	w.gc.sizes.eden = 32 * megabyte
	w.collect(Full)
	for i := range w.roots {
		w.roots[i] = w.newBytes(megabyte)
	}
	w.collect(Young)
	p := w.pin(slices.Max(w.roots))
	if !w.heap.Survivors[0].Holds(w.mem.Object(p.array)) {
		t.Fatal("the array is no survivor")
	}
	w.gc.sizes.resetEden()
	w.churn(4)
	w.checkPins(p)
}
