package rt

import (
	"time"

	"github.com/moka/moka/internal/runtime/gc"
)

// stress collects, under -XX:+ScavengeALot and -XX:+FullGCALot, at as many slow paths as lets the
// thread do its own work for a fifth of the time.
func (t *Thread) stress() {
	options := t.VM.Options
	if !options.ScavengeALot && !options.FullGCALot {
		return
	}
	start := time.Now()
	if start.Before(t.nextStress) {
		return
	}
	if options.FullGCALot {
		t.Collect("Full GC Alot")
	} else {
		t.collect(t.VM.collections.Load(), gc.Young, "Scavenge ALot", 0)
	}
	t.nextStress = time.Now().Add(time.Since(start) / 4)
}
