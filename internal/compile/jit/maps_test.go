package jit

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

func randomSites(random *rand.Rand, count int) []*Site {
	methods, classes := make([]class.Method, 4), make([]class.Class, 3)
	for i := range methods {
		methods[i].Index = uint16(i)
	}
	for i := range classes {
		classes[i].Offset = layout.Offset(i)
	}
	location := func() Location {
		where := Where(random.IntN(int(Removed) + 1))
		if where == Dead {
			return Location{}
		}
		kind := layout.Kind(locationKinds[random.IntN(len(locationKinds))])
		l := Location{Where: where, Kind: kind, At: int64(random.Uint64()) >> random.IntN(64)}
		l.Wide = l.Kind == layout.Reference && random.IntN(4) == 0
		if l.Kind == layout.Int {
			l.Addend = random.Int32N(5) - 2
		}
		return l
	}
	locations := func() (list []Location) {
		for range random.IntN(4) {
			list = append(list, location())
		}
		return list
	}
	var sites []*Site
	var scopes []Scope
	for _, pc := range random.Perm(count) {
		scopes = slices.Clone(scopes[:random.IntN(len(scopes)+1)])
		for range 1 + random.IntN(2) {
			scopes = append(scopes, Scope{&methods[random.IntN(4)], random.IntN(300), locations(), locations()})
		}
		s := &Site{PC: 5 * pc, Refs: locations(), Scopes: scopes, Resume: Resume(random.IntN(3)),
			Trap: Trap{Reason(random.IntN(int(NumReasons))), Action(random.IntN(4))}}
		for range random.IntN(3) {
			s.Locks = append(s.Locks, Lock{location(), random.IntN(2) == 0})
			s.Objects = append(s.Objects, Object{&classes[random.IntN(3)], random.IntN(200), random.IntN(2) == 0,
				[]ObjectField{{random.Uint32(), layout.Char, location()}}})
		}
		sites = append(sites, s)
	}
	return sites
}

func TestMapsRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	var builder Maps
	for range 20 {
		builder.Reset()
		sites := randomSites(random, 100)
		for _, s := range sites {
			builder.Add(s)
		}
		maps := builder.Clone()
		for _, want := range sites {
			found, ok := maps.Find(want.PC)
			if !ok {
				t.Fatalf("no site at %d", want.PC)
			}
			if got := found.Decode(); !reflect.DeepEqual(got, want) {
				t.Fatalf("got %+v, want %+v", got, want)
			}
			if got := slices.Collect(found.Refs); !slices.Equal(got, want.Refs) {
				t.Fatalf("references %v, want %v", got, want.Refs)
			}
			depth := len(want.Scopes)
			for m, bci := range found.Frames {
				depth--
				if m != want.Scopes[depth].Method || bci != want.Scopes[depth].BCI {
					t.Fatalf("wrong frame at depth %d of %+v", depth, want)
				}
			}
			if _, ok := maps.Find(want.PC + 1); ok || depth != 0 {
				t.Fatalf("a site at %d, or %d frames missing", want.PC+1, depth)
			}
		}
	}
}

func TestWalkingDoesNotAllocate(t *testing.T) {
	var maps Maps
	maps.Add(randomSites(rand.New(rand.NewPCG(1, 1)), 1)[0])
	if n := testing.AllocsPerRun(10, func() {
		site, _ := maps.Find(0)
		for range site.Refs {
		}
		for range site.Frames {
		}
	}); n != 0 {
		t.Errorf("%v allocations", n)
	}
}

func TestNeighboursShareRecords(t *testing.T) {
	var maps Maps
	site := Site{Refs: make([]Location, 50), Scopes: []Scope{{Locals: make([]Location, 100)}, {}}}
	for site.PC = range 100 {
		site.Scopes[1].BCI = site.PC
		maps.Add(&site)
	}
	if size := len(maps.data); size > 150+100*16 {
		t.Errorf("100 sites take %d bytes", size)
	}
}
