// Package bulk runs inner loops of the JDK's number crunching in Go, where 64-bit carries, conditional
// moves and the processor's cryptographic instructions make them several times faster than their bytecode can be.
// Package class makes these methods native.
package bulk

import (
	"strings"
	"sync"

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

func (l *library) Native(_ *rt.Thread, m *class.Method) rt.Native {
	switch m.Class.Name {
	case "java/math/BigInteger":
		if m.Name == "oddModPow" {
			return modularPower(m.Class)
		}
		return l.multiplication(m.Name == "implSquareToLen")
	case "java/math/MutableBigInteger":
		return divideByInt(m.Class)
	case "com/sun/crypto/provider/CipherBlockChaining":
		return blockMode(m.Class, true, m.Name == "implEncrypt")
	case "com/sun/crypto/provider/ElectronicCodeBook":
		return blockMode(m.Class, false, m.Name == "implECBEncrypt")
	case "sun/security/provider/SHA", "sun/security/provider/SHA2", "sun/security/provider/SHA5":
		return l.compressOne(m.Class)
	case "java/util/DualPivotQuicksort":
		if strings.Contains(m.Descriptor, "$Sorter;") {
			return l.sortInts(m.Class)
		}
		return quicksortStep(m.Name == "partition")
	case "com/sun/crypto/provider/CounterMode":
		return counterMode(m.Class)
	case "com/sun/crypto/provider/GHASH":
		return ghash
	case "java/util/zip/CRC32C":
		return castagnoli(m.Name == "updateDirectByteBuffer")
	case "sun/security/provider/DigestBase":
		return l.compressMany(m.Class)
	}
	return nil
}
