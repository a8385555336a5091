package thread

import (
	"runtime"
	"testing"
)

func TestGoroutinesDifferAndEnd(t *testing.T) {
	var all Goroutines
	if err := all.Prepare(); err != nil {
		t.Fatal(err)
	}
	self, seen := all.Current(), map[Goroutine]bool{}
	for range 1000 {
		other := make(chan Goroutine)
		go func() { other <- all.Current() }()
		seen[<-other] = true
	}
	runtime.GC()
	ended := 0
	for g := range seen {
		if all.HasEnded(g) {
			ended++
		}
	}
	if len(seen) != 1000 || seen[self] || ended == 0 {
		t.Errorf("of 1000 goroutines, %d differ and %d have ended", len(seen), ended)
	}
	if all.Current() != self || all.HasEnded(self) {
		t.Error("the test's own goroutine has changed")
	}
}
