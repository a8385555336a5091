package tiering

import (
	"slices"

	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/observe/event"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
	"github.com/moka/moka/internal/runtime/thread"
)

// A classBet says that the instances of a class all agree with one of its subtypes:
// on which method a call runs or, if there is no call, on being that subtype.
type classBet struct {
	receiver, witness *class.Class
	call              *class.Method
}

// allows reports whether instances of c, a subtype of the receiver, keep the bet.
func (b classBet) allows(c *class.Class) bool {
	if c.IsAbstract() || c == b.witness {
		return true
	}
	return b.call != nil && selection(c, b.call) == selection(b.witness, b.call)
}

// selection returns the method that a call runs on an instance of c, or nil if it throws.
func selection(c *class.Class, call *class.Method) *class.Method {
	if target, err := c.Select(call); err == nil {
		return target
	}
	return nil
}

// settle checks the bet against every loaded subtype. If it has no witness, the first concrete one becomes that.
func (b *classBet) settle() bool {
	budget := 500 // classes; a wider hierarchy is not worth searching
	var holds func(c *class.Class) bool
	holds = func(c *class.Class) bool {
		if b.witness == nil && !c.IsAbstract() {
			b.witness = c
		}
		budget--
		if budget < 0 || !b.allows(c) {
			return false
		}
		for sub := range c.Subclasses {
			if !holds(sub) {
				return false
			}
		}
		return true
	}
	return holds(b.receiver) && b.witness != nil
}

// A siteBet says that a call site keeps its target.
type siteBet struct {
	site, target layout.Cell
	field        uint32
}

func (b siteBet) holds(mem layout.Memory) bool {
	return *mem.Field(*mem.Cell(b.site), b.field).Ref() == *mem.Cell(b.target)
}

// A wager is a bet and all the code that has made it.
type wager[Bet comparable] struct {
	bet   Bet
	codes []*codecache.Code
}

func addWager[Bet comparable](wagers []wager[Bet], bet Bet, code *codecache.Code) []wager[Bet] {
	i := slices.IndexFunc(wagers, func(w wager[Bet]) bool { return w.bet == bet })
	if i < 0 {
		return append(wagers, wager[Bet]{bet, []*codecache.Code{code}})
	}
	wagers[i].codes = append(wagers[i].codes, code)
	return wagers
}

func isInvalid(code *codecache.Code) bool { return code.State() >= codecache.Invalidated }

// betTable holds the bets of the code that may still run. One that is lost leaves it in the safepoint
// that invalidates its code. The engine's lock guards it.
type betTable struct {
	onClasses map[*class.Class][]wager[classBet]
	onSites   map[int32][]wager[siteBet] // by identity hash
	onRoom    []*codecache.Code          // see jit.View.HeapHasRoom
	exhausted bool                       // the heap has been full, and has not emptied since
	linked    int                        // counts the classes linked so far
}

func (table *betTable) add(t *rt.Thread, code *codecache.Code, v *view) {
	if table.onClasses == nil {
		table.onClasses, table.onSites = map[*class.Class][]wager[classBet]{}, map[int32][]wager[siteBet]{}
	}
	for _, b := range v.classBets {
		table.onClasses[b.receiver] = addWager(table.onClasses[b.receiver], b, code)
	}
	if v.betsOnRoom {
		table.onRoom = append(table.onRoom, code)
	}
	for _, b := range v.siteBets {
		hash := t.IdentityHash(*t.Mem.Cell(b.site))
		table.onSites[hash] = addWager(table.onSites[hash], b, code)
	}
}

// witness returns that of a bet which other code has made and not lost, or nil. It spares a walk of the hierarchy.
func (e *Engine) witness(b classBet) *class.Class {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, w := range e.bets.onClasses[b.receiver] {
		if w.bet.call == b.call {
			return w.bet.witness
		}
	}
	return nil
}

// prune forgets the bets of code that will not run again.
func (table *betTable) prune() {
	pruneWagers(table.onClasses)
	pruneWagers(table.onSites)
	table.onRoom = slices.DeleteFunc(table.onRoom, isInvalid)
}

func pruneWagers[Key, Bet comparable](table map[Key][]wager[Bet]) {
	for key, wagers := range table {
		for i := range wagers {
			wagers[i].codes = slices.DeleteFunc(wagers[i].codes, isInvalid)
		}
		wagers = slices.DeleteFunc(wagers, func(w wager[Bet]) bool { return len(w.codes) == 0 })
		table[key] = wagers
		if len(wagers) == 0 {
			delete(table, key)
		}
	}
}

func appendLosers[Bet comparable](losers []*codecache.Code, wagers []wager[Bet], holds func(Bet) bool) []*codecache.Code {
	for _, w := range wagers {
		if !holds(w.bet) {
			losers = append(losers, w.codes...)
		}
	}
	return losers
}

// checkBets finds the bets that were lost while the compiler ran.
func (e *Engine) checkBets(v *view) error {
	if v.linked != e.bets.linked && slices.ContainsFunc(v.classBets, func(b classBet) bool { return !b.settle() }) {
		return setback("concurrent class loading")
	}
	if slices.ContainsFunc(v.siteBets, func(b siteBet) bool { return !b.holds(e.vm.Mem) }) {
		return setback("call site target change")
	}
	if v.betsOnRoom && e.bets.exhausted {
		return setback("the heap is full")
	}
	return nil
}

// Linking says that c is about to be usable, so that code which bets against it must go.
func (e *Engine) Linking(t *thread.Thread, c *class.Class) {
	allowed := func(b classBet) bool { return b.allows(c) }
	e.invalidate(t, func() (losers []*codecache.Code) {
		e.bets.linked++
		for super := c.Super; super != nil; super = super.Super {
			losers = appendLosers(losers, e.bets.onClasses[super], allowed)
		}
		for _, super := range c.AllInterfaces {
			losers = appendLosers(losers, e.bets.onClasses[super], allowed)
		}
		return losers
	})
}

// CallSiteChanged says that a call site has a new target.
func (e *Engine) CallSiteChanged(t *thread.Thread, site layout.Ref) {
	hash := t.IdentityHash(site)
	e.invalidate(t, func() []*codecache.Code {
		return appendLosers(nil, e.bets.onSites[hash], func(b siteBet) bool { return b.holds(t.Mem) })
	})
}

// HeapExhausted says that a collection has left no room, so that code whose allocations cannot fail must go.
func (e *Engine) HeapExhausted(t *thread.Thread) {
	e.invalidate(t, func() []*codecache.Code {
		e.bets.exhausted = true
		return e.bets.onRoom
	})
}

// invalidate sees to it that the code which losers returns runs no further. It asks again once the
// world is stopped: until then other threads must find the same code, and wait for it to go as well.
func (e *Engine) invalidate(t *thread.Thread, losers func() []*codecache.Code) {
	e.mu.Lock()
	some := len(losers()) > 0
	e.mu.Unlock()
	if !some {
		return
	}
	e.atSafepoint(t, func() {
		for _, code := range losers() {
			e.retire(code, event.BrokenAssumption)
			code.Advance(codecache.Invalidated)
			e.discard(code)
		}
	})
}
