package opt

import "slices"

// A pass is a row of the table. To add one, write its function in a file of its name and give it a row. The flags
// that print, check and disable passes, the golden tests and the random tests all go by the table.
type pass struct {
	name string // in -XX:DisablePasses, in -XX:+PrintIR and at the top of a golden test
	run  func(*Optimizer) (changed bool)
	when schedule
	// required marks a pass that cannot be disabled, because the code would be wrong without it.
	required bool
}

// schedule says when a pass is worth its time.
type schedule uint8

const (
	always            schedule = iota
	ifPreviousChanged          // only if the row above it has changed the graph
	ifStale                    // only if the graph has changed since the last pass with this schedule
)

// passes says of each pass what it is, and why it stands there.
var passes = [...]pass{
	// Simplify the graph, and straighten the control flow that inlining has left.

	// Folding, GVN, load elimination and check elimination. It comes first, since it removes every OpRefine.
	{name: "propagate", run: (*Optimizer).propagate, when: ifStale, required: true},
	// Jump threading, while the merges of inlined returns are still there.
	{name: "thread", run: (*Optimizer).threadJumps},
	// Again, since a block is copied only once in a run, and a threaded path may decide the next test too.
	{name: "thread", run: (*Optimizer).threadJumps, when: ifPreviousChanged},
	// Jump threading through the loop of a switch on patterns, before a loop pass takes it for a real loop.
	{name: "restarts", run: (*Optimizer).threadRestarts},
	// Full unrolling of short loops, which gives escape analysis constant indices.
	{name: "flatten", run: (*Optimizer).flattenLoops},
	// Tail duplication of a latch for its rare predecessors, which prepares for the next row.
	{name: "splitlatch", run: (*Optimizer).splitLatches},
	// Moves rare back edges to an outer loop, so that all later passes find more invariant in the inner one.
	{name: "separate", run: (*Optimizer).separateLoops},
	// Folds the copies that those have made.
	{name: "propagate", run: (*Optimizer).propagate, when: ifStale},

	// Remove allocations. This turns fields into values, which the loop passes can then reason about.

	// Tail duplication and peeling, which keep new objects from merging with old ones.
	{name: "unmerge", run: (*Optimizer).unmergeObjects},
	// Partial escape analysis and scalar replacement.
	{name: "escape", run: (*Optimizer).replaceScalars},
	// Finds what follows from the values that were in those objects.
	{name: "propagate", run: (*Optimizer).propagate, when: ifStale},
	// The phis of their fields may decide tests.
	{name: "thread", run: (*Optimizer).threadJumps, when: ifPreviousChanged},
	// If-conversion. It would hide branches from threading, and it leaves loops of one block for the loop passes.
	{name: "select", run: (*Optimizer).convertBranches},

	// Optimise loops.

	// Loop peeling, in place of LICM where a hoisted guard has failed before.
	{name: "peel", run: (*Optimizer).peelLoops},
	// Loop rotation, so that LICM hoists only from a body that runs, and the exit test is at the bottom.
	{name: "rotate", run: (*Optimizer).rotateLoops},
	// The old header is now an ordinary merge, whose test a predecessor may decide.
	{name: "thread", run: (*Optimizer).threadJumps, when: ifPreviousChanged},
	// LICM of arithmetic, loads and guards, and register promotion of fields.
	{name: "hoist", run: (*Optimizer).hoistInvariants},
	// Loop unswitching, once LICM has put invariant conditions outside.
	{name: "unswitch", run: (*Optimizer).unswitchLoops},
	// Each of the two loops has fewer paths, and so more invariants.
	{name: "hoist", run: (*Optimizer).hoistInvariants, when: ifPreviousChanged},
	// Merges what was hoisted, and removes the range checks that need no speculation.
	{name: "propagate", run: (*Optimizer).propagate, when: ifStale},
	// Linear function test replacement, which makes counted loops for the passes below.
	{name: "count", run: (*Optimizer).countLoops},
	// Range check elimination by loop predication. It needs the lengths hoisted.
	{name: "predicate", run: (*Optimizer).predicateRangeChecks},
	// Those checks no longer hold back what lay below them.
	{name: "hoist", run: (*Optimizer).hoistInvariants, when: ifPreviousChanged},
	// Loop deletion, now that the checks are gone.
	{name: "emptyloops", run: (*Optimizer).removeEmptyLoops},
	// Loop vectorisation. It needs bodies without checks, and the frame states of the headers' polls.
	{name: "vectorize", run: (*Optimizer).vectorizeLoops},
	// Safepoint removal and strip mining. No guard can be hoisted from a loop without its poll.
	{name: "polls", run: (*Optimizer).thinPolls},
	// Store sinking, out of the loops that are left without a safepoint.
	{name: "sinkstores", run: (*Optimizer).sinkStores},

	// Prepare for the back end.

	// Lowers the boxes that remain. Their branches would have been in the way of the loop passes.
	{name: "boxes", run: (*Optimizer).expandBoxes, required: true},
	// Range check smearing, for the checks that predication has left.
	{name: "mergechecks", run: (*Optimizer).mergeRangeChecks},
	// Loop unrolling, which goes by the final size of a body.
	{name: "unroll", run: (*Optimizer).unrollLoops},
	// The last propagation. It also moves constants from indices into addresses, which earlier passes do not expect.
	{name: "finish", run: (*Optimizer).propagateLast, when: ifStale},
	// Chooses between the method's polls at entry and at return, once it is known which allocations were moved.
	{name: "methodpolls", run: (*Optimizer).chooseMethodPolls, required: true},
	// Lock coarsening. A guard or a poll would prevent it, and now the fewest are left.
	{name: "coarsen", run: (*Optimizer).coarsenLocks},
	// Elimination of dead stores and write barriers, which is valid only while no safepoint is added or moved.
	{name: "stores", run: (*Optimizer).trimStores},
	// Keeps a comparison of references from being repeated after a safepoint, by the rows below or by the back end.
	{name: "answers", run: (*Optimizer).keepAnswers, required: true},
	// Code sinking. It comes after the last GVN and LICM, which would undo it.
	{name: "sink", run: (*Optimizer).sinkValues},
	// Code sinking into traps, which turns guards into branches that other passes would understand less.
	{name: "traps", run: (*Optimizer).sinkIntoTraps},
	// Under stress, run-time tests of the proofs. It is last, so that no pass uses a proof to remove its test.
	{name: "assert", run: (*Optimizer).assertProofs, required: true},
}

// OptionalPasses returns the names that Options.Disabled may hold.
func OptionalPasses() (names []string) {
	for _, p := range passes {
		if !p.required && p.when != ifStale && !slices.Contains(names, p.name) {
			names = append(names, p.name)
		}
	}
	return names
}
