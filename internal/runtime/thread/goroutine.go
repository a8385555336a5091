package thread

import (
	"fmt"
	"runtime"
	"sync/atomic"

	"github.com/moka/moka/internal/runtime/layout"
)

// A Goroutine tells a goroutine from all others, past and future.
type Goroutine struct {
	g  layout.Addr
	id uint64
}

// Place is shared only with goroutines that ended before g began, or begin after it has ended.
func (g Goroutine) Place() uintptr { return uintptr(g.g) }

// Goroutines identifies goroutines. Until Prepare has succeeded, its answers equal no later one.
type Goroutines struct {
	idOffset atomic.Uintptr // in g
}

// Current returns the calling goroutine.
func (gs *Goroutines) Current() (g Goroutine) {
	g.g, g.id = currentGAndWord(gs.idOffset.Load())
	return g
}

// HasEnded is never true of a goroutine that is alive. Of one that has ended, it is true once Go has reused its g or
// freed its stack.
func (gs *Goroutines) HasEnded(g Goroutine) bool {
	return wordOfG(g.g, gs.idOffset.Load()) != g.id || wordOfG(g.g, gStackLo) == 0
}

// Prepare finds where g holds the id that stack traces show, unless that is known.
func (gs *Goroutines) Prepare() error {
	if gs.idOffset.Load() != 0 {
		return nil
	}
	// A new goroutine has a stack trace that is quick to print.
	found := make(chan uint64, 2)
	for range cap(found) {
		go func() { found <- wordsWithOwnID() }()
	}
	first, second := <-found, <-found
	candidates := first & second
	for word := range uintptr(wordsSearched) {
		if candidates == 1<<word {
			gs.idOffset.Store(8 * word)
			return nil
		}
	}
	return fmt.Errorf("moka cannot tell the goroutines of %s apart: build it with Go 1.26 or 1.27", runtime.Version())
}

const wordsSearched = 32

// wordsWithOwnID returns a bit for each word of the caller's g that equals its id.
func wordsWithOwnID() (words uint64) {
	var header [40]byte
	var id uint64
	if _, err := fmt.Sscanf(string(header[:runtime.Stack(header[:], false)]), "goroutine %d", &id); err != nil {
		return 0
	}
	for word := range uintptr(wordsSearched) {
		if wordOfG(currentG(), 8*word) == id {
			words |= 1 << word
		}
	}
	return words
}
