// Package vector is the loop vectoriser. It puts loops on vectors in front of a counted loop, and gives each lane of
// a vector one iteration. The scalar loop stays, and runs whatever iterations are left.
//
// Take this loop, on a processor whose vectors hold eight ints:
//
//	for (int i = 0; i < n; i++) {
//		if (a[i] == key) return i;
//		if (a[i] > 0) { b[i] = a[i]; sum += a[i]; }
//	}
//
// # Analysis
//
// The files analysis*.go describe one iteration as a body, or refuse the loop with one of the reasons in refusal.go.
// If-conversion first replaces the branches by predicates, which leaves a graph of expressions (expr*.go):
//
//	check    a[i] != key                          must hold in every lane, or the vector loop is left
//	bounds   i < a.length, i < b.length           limit the number of iterations that vectors may do
//	store    b[i] = a[i]  where a[i] > 0
//	carried  sum = a[i] > 0 ? sum + a[i] : sum
//
// Each carried value must then be of a kind whose iterations can run together. This one is a reduction, with the term
// a[i] > 0 ? a[i] : 0. Last, the analysis finds how many bits of each expression matter, so that lanes can be narrow.
//
// # Plan
//
// plan.go chooses the size of the narrowest lanes, and with it the vectorisation factor (VF): the iterations that
// such lanes hold in one register. Here the lanes have 4 bytes, so VF is 8. It emits a trial loop, to learn whether
// the processor can do everything and what that costs. Then it chooses how far to unroll the main loop, as far as the
// dependences between the loads and the stores allow. A dependence that only the running program can rule out, as
// when two arrays may be the same, becomes a test in front of the loops.
//
// # Emission
//
// The files emit*.go build a pre loop, a main loop and a post loop, as the plan needs them. Package simd supplies
// the instructions. One vector loop looks like this, apart from its safepoint poll:
//
//	sums = [0 0 0 0 0 0 0 0]
//	for ; i+8 <= end; i += 8 {
//		x = a[i:i+8]
//		if any(x == key) { break }                 the side exit
//		sums += x & (x > 0)
//		b[i:i+8] = x  where x > 0
//	}
//	sum += reduce(sums)
//
// # Invariants
//
//   - A vector loop makes all its checks before its first store. If any lane would leave the loop or fail a guard, it
//     takes the side exit, and the scalar loop redoes those iterations. So a vector loop never traps, and exceptions
//     and exits happen at the right iteration.
//   - A vector loop may load what the scalar loop would not, but only within the array, and stores nothing more.
//   - Results are Java's, bit for bit, apart from the payload of a NaN. So no sum of floats is reordered.
//   - No vector is live at a safepoint.
//   - Until a plan is emitted, the graph gains only dead values and unreachable blocks, which ssa.Func.Clean removes.
package vector
