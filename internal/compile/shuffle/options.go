package shuffle

import (
	"slices"

	"github.com/moka/moka/internal/runtime/flags"
	"github.com/moka/moka/tier2/opt"
)

// shuffledOptions returns a copy of o with other limits on inlining and fewer passes.
// A limit that the user has set stays, and leaves the other choices as they were.
func shuffledOptions(o *flags.Options, d dice) *flags.Options {
	shuffled := *o
	vary := func(flag string, limit *int, others ...int) {
		other, varies := pick(d, others...), d.chance(0.4)
		if varies && !o.IsSet(flag) {
			*limit = other
		}
	}
	vary("MaxInlineSize", &shuffled.MaxInlineSize, 0, 15, 70, 120)
	vary("FreqInlineSize", &shuffled.FreqInlineSize, 0, 60, 150, 700)
	vary("MaxTrivialSize", &shuffled.MaxTrivialSize, 0, 12)
	vary("MaxInlineLevel", &shuffled.MaxInlineLevel, 0, 1, 2, 4, 25)
	vary("MaxRecursiveInlineLevel", &shuffled.MaxRecursiveInlineLevel, 0, 2)
	vary("InlineSmallCode", &shuffled.InlineSmallCode, 0, 500, 10_000)
	vary("TypeProfileMajorReceiverPercent", &shuffled.TypeProfileMajorReceiverPercent, 0, 50, 100)
	vary("C1MaxInlineSize", &shuffled.C1MaxInlineSize, 0, 15, 70)
	vary("C1MaxTrivialSize", &shuffled.C1MaxTrivialSize, 0, 12)
	vary("C1MaxInlineLevel", &shuffled.C1MaxInlineLevel, 0, 1, 3)

	skipOdds := pick(d, 0, 0, 0.05, 0.15, 0.5)
	skipped := slices.DeleteFunc(opt.OptionalPasses(), func(string) bool { return !d.chance(skipOdds) })
	shuffled.DisablePasses = append(skipped, o.DisablePasses...)
	return &shuffled
}
