// Package shuffle is -XX:+StressCompilers. It varies what the compilers are told, so that an ordinary program
// meets many more of their paths: thresholds, inlining, profiles and optional passes.
//
// Each choice has a key, a hash of the seed and of what the choice is about, which seeds its own random numbers.
// Under one seed, say, the first level 4 compilation of a method is always told that the branch at bci 7 is never
// taken, whatever else has been compiled.
//
// The invariants:
//   - It changes only what guides speed, so a wrong result under any seed is a fault of the VM.
//   - A choice follows from the seed and from the names of what it is about, and not from the order of compilations.
//   - Only a method's first compilations are misled into speculations that must fail, so recompilation converges.
package shuffle

import (
	"fmt"
	"hash/fnv"
	"math"
	"math/rand/v2"
	"strings"

	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
)

// ThresholdScaling returns the factor, from 1/8 to 8, of a method's thresholds.
func ThresholdScaling(seed int, m *class.Method) float64 {
	d := key(seed).method(m).dice()
	return math.Exp2(6*d.Float64() - 3)
}

// Task gives a task other options and another view. Its method has lost its code to traps so many times.
func Task(task *jit.Task, recompiles int) {
	k := key(task.Options.StressSeed).method(task.Method).with(task.Level, task.OSR, recompiles)
	task.Options = shuffledOptions(task.Options, k.with("options").dice())
	task.View = newView(task.View, k, recompiles)
}

// A key names one choice, or a group of them.
type key uint64

// with returns the key of a part of k.
func (k key) with(names ...any) key {
	hash := fnv.New64a()
	fmt.Fprintln(hash, k, names)
	return key(hash.Sum64())
}

func (k key) method(m *class.Method) key {
	className := m.Class.Name
	if m.Class.IsHidden() {
		className, _, _ = strings.Cut(className, "+") // its number differs from run to run
	}
	return k.with(className, m.Name, m.Descriptor)
}

// dice make the choices of one key.
type dice struct{ *rand.Rand }

func (k key) dice() dice { return dice{rand.New(rand.NewPCG(uint64(k), 0))} }

func (d dice) chance(odds float64) bool { return d.Float64() < odds }

func pick[T any](d dice, choices ...T) T { return choices[d.IntN(len(choices))] }
