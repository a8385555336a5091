package tiering

import (
	"time"

	"github.com/moka/moka/internal/platform/host"
)

// Provisional code from the AOT cache suits runs like those that wrote it. It fills no profile, and at level 4
// it never asks for better code, so a run that has outgrown them drops it. Processor time is the measure,
// since a service may wait long for its first request.

// worked returns the processor time since the cache was opened.
func (e *Engine) worked() time.Duration { return host.ProcessorTime() - e.startTime }

// awaitOutgrowing has outgrow called when it is time.
func (e *Engine) awaitOutgrowing() {
	const least, shortestNap = 150 * time.Millisecond, 25 * time.Millisecond
	left := max(2*e.cache.LongestRun(), least) - e.worked()
	if left <= 0 {
		e.outgrow()
		return
	}
	e.vm.After(max(left/2, shortestNap), e.awaitOutgrowing)
}

// outgrow sends the calls of provisional code to the interpreter. The code stays in the cache.
func (e *Engine) outgrow() {
	e.mu.Lock()
	defer e.mu.Unlock()
	e.hasOutgrown.Store(true)
	for _, r := range e.methods {
		if r.kept == nil {
			continue
		}
		for _, code := range r.kept.inUse {
			if code.Provisional && e.retire(code.installed, "provisional") {
				e.forget(r)
			}
		}
	}
}
