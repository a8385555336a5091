package intern

import (
	"fmt"
	"slices"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

const firstYoung = 1_000_000

// newTable returns a table whose strings are equal if their references agree in the last five digits.
func newTable() *Table {
	table := new(Table)
	table.Init(func(s layout.Ref) ([]byte, uint8) { return fmt.Append(nil, s%100_000), 0 },
		func() layout.Ref { return firstYoung })
	return table
}

func TestStringsSurviveGrowthAndDeaths(t *testing.T) {
	const count, twin = 3 * minSlots, 100_000
	table := newTable()
	for s := layout.Ref(1); s <= count; s++ {
		table.Intern(s)
	}
	table.UpdateWeak(false, func(s layout.Ref) layout.Ref { return s * (s % 2) }) // the even ones die
	for s := layout.Ref(1); s <= count; s++ {
		want := s
		if s%2 == 0 {
			want += twin
		}
		if got := table.Intern(s + twin); got != want {
			t.Fatalf("the twin of %d is interned as %d, want %d", s, got, want)
		}
	}
}

func TestYoungCollectionVisitsOnlyYoungStrings(t *testing.T) {
	table := newTable()
	table.Intern(1)
	table.Intern(firstYoung + 2)
	var visited []layout.Ref
	promote := func(s layout.Ref) layout.Ref {
		visited = append(visited, s)
		return s - firstYoung
	}
	table.UpdateWeak(true, promote)
	table.UpdateWeak(true, promote)
	if !slices.Equal(visited, []layout.Ref{firstYoung + 2}) || table.Intern(firstYoung+2) != 2 {
		t.Errorf("visited %v, and the string is now %d", visited, table.Intern(firstYoung+2))
	}
}
