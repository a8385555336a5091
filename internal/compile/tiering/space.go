package tiering

import (
	"sync"
	"time"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/observe/event"
)

const (
	leastGarbage = 256 << 10 // bytes of retired code that are worth a safepoint
	garbageShare = 8         // and they must be one part in so many of all code
	crowded      = 0.7       // the share of the cache at which methods are first put to sleep
	overfull     = 0.8       // and at which those that are still asleep are evicted
	// leastSleep is the time that a method gets to show that it is in use.
	leastSleep   = 20 * time.Millisecond
	firstPause   = 10 * time.Millisecond
	longestPause = 5 * time.Second
	// With flushing, the first few pauses end in an eviction and are no news.
	warnAtPause = 8
)

// A codeSpace keeps the accounts of the code cache. It tells the sweeper when to act, and the scheduler
// when to hold back. When nothing can be evicted the compilers pause, each time for twice as long.
type codeSpace struct {
	cache    *codecache.Cache
	flushing bool // cold code may be evicted

	mu      sync.Mutex
	retired []*codecache.Code // and not freed yet
	garbage uint64            // bytes retired since the last sweep
	used    uint64
	filled  float64
	agedAt  time.Time // when methods were last put to sleep, or zero

	pausedUntil     time.Time // or zero
	pauseLength     time.Duration
	pauses, resumes int
}

// measure follows each change to the cache's contents.
func (s *codeSpace) measure() {
	s.mu.Lock()
	defer s.mu.Unlock()
	u := s.cache.Usage()
	s.used = u.Used
	s.filled = float64(u.Used) / float64(u.Size)
}

func (s *codeSpace) filledShare() float64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.filled
}

func (s *codeSpace) addRetired(code *codecache.Code) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.retired = append(s.retired, code)
	s.garbage += uint64(code.Size)
}

// takeRetired returns the retired code that has no frames, which the caller must free.
func (s *codeSpace) takeRetired(hasFrames map[*codecache.Code]bool) (unused []*codecache.Code) {
	s.mu.Lock()
	defer s.mu.Unlock()
	var running []*codecache.Code
	for _, code := range s.retired {
		if hasFrames[code] {
			running = append(running, code)
		} else {
			unused = append(unused, code)
		}
	}
	s.retired = running
	s.garbage = 0
	return unused
}

func (s *codeSpace) hasRetired() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return len(s.retired) > 0
}

func (s *codeSpace) needsSweep() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.garbage > max(leastGarbage, s.used/garbageShare)
}

func (s *codeSpace) needsAgeing() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	firstCrowded := s.filled > crowded && s.agedAt.IsZero()
	return (firstCrowded || s.filled > overfull) && s.mayAge()
}

// startAgeing reports whether an ageing pass is allowed now, and if so notes that there is one.
func (s *codeSpace) startAgeing() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.mayAge() {
		return false
	}
	s.agedAt = time.Now()
	return true
}

// pause pauses the compilers, unless they are paused, and reports whether the user should now be warned.
func (s *codeSpace) pause() (deservesWarning bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stillPaused() {
		return false
	}
	s.pauseLength = min(max(firstPause, 2*s.pauseLength), longestPause)
	s.pausedUntil = time.Now().Add(s.pauseLength)
	s.pauses++
	if s.flushing {
		return s.pauses == warnAtPause
	}
	return s.pauses == 1
}

func (s *codeSpace) isPaused() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stillPaused()
}

func (s *codeSpace) usage() event.CodeCacheUsage {
	s.mu.Lock()
	defer s.mu.Unlock()
	u := s.cache.Usage()
	paused := s.stillPaused()
	return event.CodeCacheUsage{
		Size: u.Size, Used: u.Used, MaxUsed: u.MaxUsed,
		Low: uintptr(u.Low), Top: uintptr(u.Top), High: uintptr(u.High),
		Blobs: u.Stubs + u.Methods, Methods: u.Methods,
		FullCount: s.pauses, Disabled: paused, Stopped: s.pauses, Restarted: s.resumes,
	}
}

// The remaining methods need the lock.

func (s *codeSpace) mayAge() bool { return s.flushing && time.Since(s.agedAt) >= leastSleep }

// stillPaused also ends a pause whose time is up.
func (s *codeSpace) stillPaused() bool {
	if !s.pausedUntil.IsZero() && time.Now().After(s.pausedUntil) {
		s.pausedUntil = time.Time{}
		s.resumes++
	}
	return !s.pausedUntil.IsZero()
}
