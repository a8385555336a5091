package aotcode

import (
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/platform/clock"
)

// Provisional code suits runs like those that wrote it. At level 2 it fills no profile, and at level 4 it was
// compiled on a young one and never asks for better. So it expires once this run has gone on much longer than
// they did, and what is still hot then goes through the tiers as usual. Processor time is the measure, since
// a service may wait long for its first request.
const (
	lifetimeFactor = 2 // times the longest run that wrote the file
	leastLifetime  = 150 * time.Millisecond
	shortestWait   = 25 * time.Millisecond // between two looks at the processor time
)

// processorTime returns what the process has used since the session began.
func (s *Session) processorTime() time.Duration { return clock.ProcessTime() - s.startTime }

// expireWhenDue expires the provisional code if it is time, and otherwise has itself called again.
func (s *Session) expireWhenDue() {
	lifetime := max(lifetimeFactor*s.cache.LongestRun(), leastLifetime)
	left := lifetime - s.processorTime()
	if left > 0 {
		s.vm.After(max(left/2, shortestWait), s.expireWhenDue)
		return
	}
	s.expire()
}

// expire sends the calls of provisional code to the interpreter. The code stays in the file.
func (s *Session) expire() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.expired.Store(true)
	for _, state := range s.methods {
		if state == nil {
			continue
		}
		for _, code := range state.installed {
			s.evictIfExpiredLocked(code)
		}
	}
}

// noteInstalledLocked says that code is in use. It may have expired while it was being checked or compiled.
func (s *Session) noteInstalledLocked(state *method, code *savedCode, record *codecache.Code) {
	code.record = record
	state.installed = append(state.installed, code)
	s.evictIfExpiredLocked(code)
}

func (s *Session) evictIfExpiredLocked(code *savedCode) {
	if code.Provisional && s.expired.Load() {
		s.engine.Evict(code.record, "provisional")
	}
}
