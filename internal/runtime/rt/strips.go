package rt

import (
	"iter"

	"github.com/moka/moka/internal/runtime/heap"
	"github.com/moka/moka/internal/runtime/layout"
)

// A safepoint waits for every thread in the Java state, so work whose length the program chooses is strip-mined:
//
//	for start, end := range t.Strips(count, rt.StripBytes) {
//		sum = update(sum, t.Mem.Bytes(a.Ref(0))[start:end])
//	}
//
// Objects move between the strips, so each strip reads its references again and takes new views of the arrays.
//
// Such a loop belongs in a named function if short calls matter. In a closure whose maker has been inlined, Go does not
// inline the iterator, and allocates the loop's body.

// StripBytes is how much of an array to pass over between safepoints: about a millisecond's work at the most.
const StripBytes = 256 << 10

// Writing leastPrefaulted bytes takes much longer than a system call.
const leastPrefaulted = StripBytes / 4

// Strips yields the start and the end of each run of up to size in count, and lets a safepoint happen between them.
func (t *Thread) Strips(count, size int) iter.Seq2[int, int] {
	return t.StripsEitherWay(count, size, false)
}

// StripsEitherWay is Strips, or starts at the end, as a copy must if its destination starts within its source.
func (t *Thread) StripsEitherWay(count, size int, backwards bool) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for done := 0; done < count; done += size {
			if done > 0 {
				t.Safepoint()
			}
			start, end := done, min(done+size, count)
			if backwards {
				start, end = count-end, count-start
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// Prefault precedes the writing of a strip of an array's elements. The first write to a huge page takes milliseconds,
// and on a virtual machine may take tens of them, so a long call takes that fault outside the Java state.
// Objects may move.
func (t *Thread) Prefault(array layout.Ref, k layout.Kind, first, count int) {
	if size := count << k.Shift(); size >= leastPrefaulted {
		if page, ok := heap.HugePageIn(t.Mem.Element(array, k, first), size); ok {
			t.Blocking(page.Populate)
		}
	}
}

// BlockingIf runs f, which does not touch the heap, outside the Java state if it may take long.
func (t *Thread) BlockingIf(long bool, f func()) {
	if long {
		t.Blocking(f)
	} else {
		f()
	}
}

// PollInStub lets a safepoint happen in the stub of a library method, which has stored its arguments as for a call.
func (t *Thread) PollInStub() {
	t.Enter()
	t.Safepoint()
	t.Block.Helper = layout.HelperPoll // the arguments are roots no longer
}

// visitStubArguments visits those of a thread that is in PollInStub, or on its way there.
func (vm *VM) visitStubArguments(b *layout.Thread, visit func(*layout.Ref)) {
	if b.Helper != layout.HelperPollInStub {
		return
	}
	cursor := ArgumentCursor{Block: b}
	for _, k := range vm.Signature(vm.Classes.MethodAt(b.Callee)).Params() {
		if place := cursor.Next(k); k == layout.Reference {
			visit(layout.AddrOf(place).Ref())
		}
	}
}
