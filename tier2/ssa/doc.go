// Package ssa is the optimising compiler's intermediate representation: values in static single assignment form,
// in the blocks of a control-flow graph. Package build makes a Func, package opt rewrites it, and package codegen
// turns it into machine code.
//
// # An example
//
// This method, compiled on the assumption that its checks pass,
//
//	static int first(int[] a) { return a[0] + 1; }
//
// is the following in the text form:
//
//	b0:
//	  v0 = Param ref kind=L facts=[I,exact
//	  goto b1
//	b1:
//	  v1 = Cmp int v0 null cond=ne
//	  v2 = State _ v0 0 at=Main.first@2 stack=2
//	  Guard v1 trap=null_check state=v2
//	  v3 = Proof v0 facts=[I,exact,nonnull
//	  v4 = Length int v0 proof=v3
//	  v5 = Cmp int v4 0 cond=ugt
//	  Guard v5 trap=range_check state=v2
//	  v6 = Proof v0 0 facts=[I,exact,nonnull
//	  v7 = LoadElem int v0 0 kind=I proof=v6
//	  v8 = Add int v7 1
//	  Return v8
//
// A line has a value's name, operation, type and arguments, and then each field that is set. Constants appear where
// they are used, and _ is a dead slot. Func.String prints this form, as -XX:+PrintIR does, and package ssatest
// parses it.
//
// # Values and blocks
//
// A Value is an operation and its result; op.go defines each operation. A Block holds phis, then values that run in
// order, and then an ending that chooses a successor. Each edge has a probability from the profile, its Odds, and each
// block a frequency, Freq. Values and blocks have dense ids, so that a pass can keep its tables in slices.
//
// Block.Emit and its short forms, such as Block.Binary, simplify a value as they add it. Block.Add does not.
//
// There are no def-use lists. Value.ReplaceWith turns a value into an OpCopy of its replacement, and Func.Clean, which
// runs after each pass, removes copies and dead code and counts uses. Until then an argument may be a copy, which
// Value.Resolved sees through. After a change to the edges, Func.Analyze recomputes order, dominators and loops.
//
// # Effects and memory
//
// Memory is not a value, and there are no effect edges: the order of the values in their blocks is all that sequences
// effects. Memory is divided into alias classes, one for each field and each kind of array element, and a write
// changes only its own Alias. Value.Clobbers says which that is.
//
// An operation is pure if it may go wherever its arguments are available. It is pinned if its result too depends only
// on its arguments, but it is safe only below some test, as a division is.
//
// # Frame states and guards
//
// The code speculates, and deoptimizes to the interpreter when it is wrong. An OpState is a frame state: the locals,
// operand stack and locks of a method at one bytecode. If the method was inlined, the state names its caller's. An
// object that has been scalar-replaced appears in a state as an OpVirtual, which lists its fields. Every value that
// may trap or reach a safepoint names a state, and that keeps the state's arguments alive up to there.
//
// An OpGuard traps to its state if its condition is zero. It does not end its block, so a method with many checks
// still has few blocks.
//
// # Facts and proofs
//
// Facts is the static type of a reference: a class, whether that is exact, and whether the reference may be null.
// A value's Facts hold wherever it is defined. What a test adds holds only below the test; the builder says so with
// an OpRefine, which other compilers call a pi node.
//
// No operation checks its operands, so a load must not move above the tests that make it safe. Each access to an
// object therefore names an OpProof, which says from where on its object is not null and has the class, and its index
// is in bounds. A proof emits no code and never moves. It is a control dependence in the form of a use, which no pass
// can overlook. To move an access higher, a pass asks a Prover whether the same holds there, and makes a new proof.
//
// # Invariants
//
// Check and CheckNullTests test these:
//   - A definition dominates its uses. A phi uses an argument at the end of its predecessor.
//   - Constants and parameters lie in the entry block, and at most one edge joins two blocks.
//   - An access names a proof above it, which states all that the access needs of its very operands.
//   - Where a reference is stated or taken not to be null, that follows from the tests on every path there.
//
// A Func is reused: Reset makes all its values and blocks invalid.
package ssa
