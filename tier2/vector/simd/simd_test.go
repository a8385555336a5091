package simd

import (
	"math"
	"testing"

	"github.com/moka/moka/tier2/ssa"
)

func TestShortReciprocalsAreExact(t *testing.T) {
	found := 0
	for _, greatest := range []int64{255, 765, 65025, math.MaxUint16} {
		for _, n := range []int64{2, 3, 5, 7, 10, 26, 255, 1000, math.MaxUint16} {
			r, ok := FindShortReciprocal(ssa.Between(0, greatest), ssa.Exactly(n))
			if !ok {
				continue
			}
			found++
			for x := range greatest + 1 {
				if got := x * r.factor >> 16 >> r.shift; got != x/n {
					t.Fatalf("%d / %d gives %d with %+v", x, n, got, r)
				}
			}
		}
	}
	if found == 0 {
		t.Error("no divisor has a reciprocal")
	}
}

func TestSomeDivisionsHaveNoShortReciprocal(t *testing.T) {
	for name, c := range map[string]struct{ dividend, divisor ssa.Interval }{
		"a dividend that may be negative": {ssa.Between(-1, 100), ssa.Exactly(3)},
		"a divisor that is not constant":  {ssa.Between(0, 100), ssa.Between(3, 4)},
		"a factor that needs 17 bits":     {ssa.Between(0, math.MaxUint16), ssa.Exactly(7)},
	} {
		if r, ok := FindShortReciprocal(c.dividend, c.divisor); ok {
			t.Errorf("%s has the reciprocal %+v", name, r)
		}
	}
}

func TestTryReturnsOnlyRefusals(t *testing.T) {
	if err := Try(func() {}); err != nil {
		t.Errorf("without a refusal, Try returns %v", err)
	}
	if err := Try(func() { panic(ErrNoInstruction) }); err != ErrNoInstruction {
		t.Errorf("after a refusal, Try returns %v", err)
	}
	defer func() {
		if cause := recover(); cause != "a bug" {
			t.Errorf("another panic comes out as %v", cause)
		}
	}()
	t.Errorf("Try hides another panic, and returns %v", Try(func() { panic("a bug") }))
}
