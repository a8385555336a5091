// Package bulk runs inner loops of the JDK's number crunching in Go, where 64-bit carries, conditional
// moves and the processor's cryptographic instructions make them several times faster than their bytecode can be.
// The table of bindings marks these methods as replaced, which makes them native.
package bulk

import (
	"sync"

	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/rt"
)

type library struct {
	numbers sync.Pool                // of *numbers
	sorts   sync.Pool                // of *radixSpace
	digests [numAlgorithms]sync.Pool // of *compressor
}

// New returns the routines of one VM.
func New() rt.Library { return new(library) }

func (l *library) Native(_ *rt.Thread, method binding.Method, m *class.Method) rt.Native {
	switch method {
	case binding.BigModPow:
		return modularPower(m.Class)
	case binding.BigMultiply:
		return l.multiplication(false)
	case binding.BigSquare:
		return l.multiplication(true)
	case binding.BigDivideByInt:
		return divideByInt(m.Class)
	case binding.CBCEncrypt:
		return blockMode(m.Class, true, true)
	case binding.CBCDecrypt:
		return blockMode(m.Class, true, false)
	case binding.ECBEncrypt:
		return blockMode(m.Class, false, true)
	case binding.ECBDecrypt:
		return blockMode(m.Class, false, false)
	case binding.CounterModeCrypt:
		return counterMode(m.Class)
	case binding.GHASHProcessBlocks:
		return ghash
	case binding.DigestBlock:
		return l.compressOne(m.Class)
	case binding.DigestBlocks:
		return l.compressMany(m.Class)
	case binding.QuicksortInts:
		return l.sortInts(m.Class)
	case binding.QuicksortSmall:
		return quicksortStep(false)
	case binding.QuicksortPartition:
		return quicksortStep(true)
	case binding.CRC32CUpdateBytes:
		return castagnoli(false)
	case binding.CRC32CUpdateBuffer:
		return castagnoli(true)
	}
	return nil
}
