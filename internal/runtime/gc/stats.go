package gc

import (
	"time"

	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/heap"
)

// Stats counts the collections of one kind.
type Stats struct {
	Count int
	Time  time.Duration
	Last  Record
}

// Record describes one collection.
type Record struct {
	Start         time.Time
	Pause         time.Duration
	Before, After heap.Usage
}

// End returns when the collection was over.
func (r Record) End() time.Time { return r.Start.Add(r.Pause) }

// A pauseKind says what a pause has collected.
type pauseKind uint8

const (
	youngPause  pauseKind = iota
	remarkPause           // a young collection that has also ended a cycle's marking
	fullPause
)

// endPause counts and logs a pause, and under the stress modes checks the heap.
func (c *Collector) endPause(kind pauseKind, cause string, start time.Time, before heap.Usage) {
	pause := time.Since(start)
	after := c.heap.Usage()
	stats := &c.Full
	if kind == youngPause {
		stats = &c.Young
	}
	stats.Count++
	stats.Time += pause
	stats.Last = Record{start, pause, before, after}
	c.Peak.Eden = max(c.Peak.Eden, before.Eden)
	c.Peak.Survivor = max(c.Peak.Survivor, before.Survivor)
	c.Peak.Old = max(c.Peak.Old, before.Old)
	if c.events.Wants(event.KindCollection) {
		c.events.Emit(event.Collection{
			ID:       c.Young.Count + c.Full.Count - 1,
			Full:     kind != youngPause,
			Remark:   kind == remarkPause,
			Cause:    cause,
			Before:   before.Used(),
			After:    after.Used(),
			Capacity: after.Capacity(),
			Pause:    pause,
		})
	}
	if c.verify {
		c.check()
	}
}
