package tiering

import (
	"github.com/moka/moka/classfile/bytecode"
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/compile/jit"
	"github.com/moka/moka/internal/runtime/class"
)

// The levels at which a method can run, numbered as HotSpot numbers them.
const (
	LevelInterpreted = iota
	LevelSimple      // tier 1 code that records nothing, and is final
	LevelCounted     // tier 1 code that counts calls and back edges
	LevelProfiled    // tier 1 code that also fills a profile
	LevelOptimized   // tier 2 code
)

// Outranks reports whether code of one level should replace code of another.
func Outranks(level, other int) bool {
	rank := [...]int{LevelInterpreted: 0, LevelCounted: 1, LevelProfiled: 2, LevelSimple: 3, LevelOptimized: 4}
	return rank[level] > rank[other]
}

func isOptimized(code *codecache.Code) bool { return code.Level == LevelOptimized }

// A tier is one of the compilers.
type tier int

const (
	quickTier tier = iota
	optimizingTier
	numTiers
)

func tierOf(level int) tier {
	if level == LevelOptimized {
		return optimizingTier
	}
	return quickTier
}

// A unit is what a compilation is of.
type unit int

const (
	wholeMethod unit = iota
	oneLoop
	numUnits
)

func unitOf(osr int) unit {
	if osr == jit.NoOSR {
		return wholeMethod
	}
	return oneLoop
}

// UnprofiledLevel returns the level of tier 1 code for m that needs no profile, and so can serve another run.
func UnprofiledLevel(m *class.Method) int {
	if isTrivial(m) {
		return LevelSimple
	}
	return LevelCounted
}

// isTrivial reports whether m only returns its receiver, a field of it, a constant or nothing.
func isTrivial(m *class.Method) bool {
	const longest = 5 // aload_0, getfield, return
	code := m.Code().Bytes
	if len(code) > longest || m.IsSynchronized() {
		return false
	}
	in := bytecode.Decode(code, 0)
	loadsReceiver := in.Op == bytecode.Aload && in.Operand == 0 && !m.IsStatic()
	pushesConstant := in.Op > bytecode.Nop && in.Op <= bytecode.Ldc2W
	if loadsReceiver || pushesConstant {
		in = bytecode.Decode(code, in.Next)
	}
	if loadsReceiver && in.Op == bytecode.Getfield {
		in = bytecode.Decode(code, in.Next)
	}
	return in.Op.IsReturn()
}
