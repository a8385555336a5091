package verify

import (
	"errors"
	"io/fs"
	"slices"
	"testing"

	"github.com/moka/moka/classfile"
)

// FuzzClass requires any bytes to pass, to be refused with a Java error, or to name a missing class.
func FuzzClass(f *testing.F) {
	w := newWorld(f)
	for _, name := range []string{
		"java/util/Stack", "java/util/OptionalInt", "java/lang/Thread$State", "java/io/PushbackReader",
		"java/util/function/Predicate",
	} {
		data := slices.Clone(w.read(name))
		f.Add(slices.Clone(data))
		data[7] = classfile.Java6 - 1 // verified by inference
		f.Add(data)
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		err := w.verifyBytes(data)
		_, refused := errors.AsType[*classfile.Error](err)
		if err != nil && !refused && !errors.Is(err, fs.ErrNotExist) {
			t.Fatalf("not a Java error: %v", err)
		}
	})
}
