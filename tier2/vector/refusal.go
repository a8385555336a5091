package vector

import "github.com/moka/moka/tier2/vector/simd"

// The reasons why a loop stays scalar. simd.ErrNoInstruction is one more.
const (
	// The shape of the loop.

	errNotCounted    simd.Refusal = "the loop is not counted"
	errFewIterations simd.Refusal = "the loop has few iterations"
	errTooLarge      simd.Refusal = "the loop is too large"
	errTooDeep       simd.Refusal = "inner loops nest too deeply"
	errEffect        simd.Refusal = "the loop does more than compute, test, load and store primitives"
	errNoEntryState  simd.Refusal = "there is no state to poll with"

	// Its values.

	errOperation    simd.Refusal = "an operation has no vector form"
	errReference    simd.Refusal = "lanes would hold references"
	errUnevenSearch simd.Refusal = "an inner loop divides, and its lanes finish at different times"

	// Its loads and stores.

	errNotAnElement     simd.Refusal = "an access is not to an element of an array"
	errArrayUnproven    simd.Refusal = "an array is not known to be there on every path"
	errStringIndex      simd.Refusal = "the chars of a string are not accessed at a small constant stride"
	errFieldStore       simd.Refusal = "a store to a field cannot wait until after the loop"
	errInnerStore       simd.Refusal = "an inner loop does not always store to the same element"
	errScatter          simd.Refusal = "a store has no vector form, and the loop is not sparse"
	errStoreWithGaps    simd.Refusal = "strided stores do not write every element"
	errDependence       simd.Refusal = "an iteration may depend on a recent one through memory"
	errNeverInBounds    simd.Refusal = "a check fails in every iteration"
	errLanesTooNarrow   simd.Refusal = "a value is needed in narrower lanes than the plan has"
	errInterleavedLanes simd.Refusal = "interleaved stores do not fill whole registers"

	// What it carries from one iteration to the next.

	errCycle          simd.Refusal = "a value depends on itself, and is not a reduction"
	errFloatSum       simd.Refusal = "a sum of floats must keep its order, and its terms are cheap"
	errPartialResult  simd.Refusal = "the loop uses a partial result that no scan can give"
	errScanInNest     simd.Refusal = "a loop with inner loops has a recurrence or a scan"
	errTruncatedSum   simd.Refusal = "a loop with a side exit has a truncated sum"
	errSelectionSizes simd.Refusal = "a float is selected together with a value of 8 bytes"

	// Its cost.

	errUnprofitable simd.Refusal = "the vector loop would not be faster"
)
