package bytecode

import (
	"slices"
	"testing"

	"github.com/moka/moka/classfile"
)

// lockAndHold is what javac writes to lock the object in one local and keep it in another.
func lockAndHold(from, holder Op) []Op { return []Op{Aload, from, Dup, Astore, holder, Monitorenter} }

func unlock(holder Op) []Op { return []Op{Aload, holder, Monitorexit} }

// pairingOf analyses a method of the parts and a return. An exception leads to an endless loop, so that
// no case needs handlers that unlock.
func pairingOf(t *testing.T, parts ...[]Op) Pairing {
	var ops []Op
	var handlers []classfile.Handler
	for _, part := range parts {
		ops = append(ops, part...)
	}
	ops = append(ops, Return)
	for bci, op := range ops {
		if op == Monitorenter {
			end := bci + 1
			start := end - len(lockAndHold(0, 0))
			handlers = append(handlers, classfile.Handler{Start: start, End: end, Target: len(ops) + 3*len(handlers)})
		}
	}
	code := body(6, append(ops, slices.Repeat([]Op{Goto, 0, 0}, len(handlers))...)...)
	code.Handlers = handlers
	g, err := NewGraph(code)
	if err != nil {
		t.Fatal(err)
	}
	return AnalyzeLocks(g, pool).Pairing
}

func TestLockPairing(t *testing.T) {
	lockA, lockB, lockAAgain := lockAndHold(0, 2), lockAndHold(1, 3), lockAndHold(0, 4)
	skip := func(parts ...[]Op) []Op {
		skipped := slices.Concat(parts...)
		return append([]Op{Iload, 5, Ifeq, 0, Op(3 + len(skipped))}, skipped...)
	}
	for _, c := range []struct {
		name  string
		parts [][]Op
		want  Pairing
	}{
		{"one statement", [][]Op{lockA, unlock(2)}, Nested},
		{"two statements", [][]Op{lockA, lockB, unlock(3), unlock(2)}, Nested},
		{"an outer lock taken again", [][]Op{lockA, lockB, skip(lockAAgain, unlock(4)), unlock(3), unlock(2)}, Nested},
		{"exits in the order of entry", [][]Op{lockA, lockB, unlock(2), unlock(3)}, Paired},
		{"exit through another local", [][]Op{lockA, unlock(0)}, Paired},
		{"holder overwritten", [][]Op{lockA, {Aload0, Astore2}, unlock(2)}, Paired},
		{"no exit", [][]Op{lockA}, Unpaired},
		{"no entry", [][]Op{unlock(0)}, Unpaired},
		{"exit of another object", [][]Op{lockA, unlock(1)}, Unpaired},
		{"exit on one path", [][]Op{lockA, skip(unlock(2))}, Unpaired},
		{"holder changed on one path", [][]Op{lockA, skip([]Op{Aload1, Astore2}), unlock(2)}, Unpaired},
		{"exception while locked", [][]Op{lockA, {Aload1, Arraylength, Pop}, unlock(2)}, Unpaired},
	} {
		if got := pairingOf(t, c.parts...); got != c.want {
			t.Errorf("%s: pairing is %d, want %d", c.name, got, c.want)
		}
	}
}
