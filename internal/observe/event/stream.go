package event

import (
	"io"
	"sync"
	"sync/atomic"
	"time"

	"github.com/moka/moka/internal/platform/clock"
)

// A Listener receives an event and the time since the stream began.
type Listener func(uptime time.Duration, e Event)

// A Stream carries the events of one VM. Any goroutine may use it. A nil Stream has no listeners.
type Stream struct {
	start  time.Time
	origin int64 // the system's monotonic clock at the start
	wanted atomic.Uint32

	mu            sync.Mutex
	subscriptions []subscription
}

type subscription struct {
	kinds  Kind
	listen Listener
}

// NewStream returns a stream whose clock starts now.
func NewStream() *Stream {
	origin := clock.Monotonic()
	return &Stream{start: time.Now(), origin: int64(origin)}
}

// NanoTime is System.nanoTime. It shares the events' clock, so that a program's timings can be set against them
// exactly.
func (s *Stream) NanoTime() int64 { return s.origin + int64(time.Since(s.start)) }

// Start returns the time at which the stream, and so its VM, began.
func (s *Stream) Start() time.Time { return s.start }

// Subscribe sends all later events of those kinds to listen.
func (s *Stream) Subscribe(kinds Kind, listen Listener) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.subscriptions = append(s.subscriptions, subscription{kinds, listen})
	s.wanted.Or(uint32(kinds))
}

// Wants reports whether anyone listens to one of those kinds.
func (s *Stream) Wants(kinds Kind) bool { return s != nil && Kind(s.wanted.Load())&kinds != 0 }

// Emit hands an event to its listeners, and returns when they have seen it.
func (s *Stream) Emit(e Event) {
	kind := e.Kind()
	if !s.Wants(kind) {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	uptime := time.Since(s.start)
	for _, sub := range s.subscriptions {
		if sub.kinds&kind != 0 {
			sub.listen(uptime, e)
		}
	}
}

// Tap returns a writer that reports as Output what it passes on to w, or w itself if nobody listens.
func (s *Stream) Tap(w io.Writer) io.Writer {
	if !s.Wants(KindOutput) {
		return w
	}
	return tap{w, s}
}

type tap struct {
	w      io.Writer
	stream *Stream
}

func (t tap) Write(p []byte) (int, error) {
	t.stream.Emit(Output{string(p)})
	return t.w.Write(p)
}
