package properties

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/rt"
)

// The command's options and arguments are bytes in the locale's encoding. Those of a Go program are text.

func isRaw(t *rt.Thread, s string) bool { return t.VM.Host.IsCommand() && !classfile.IsASCII(s) }

// Argument returns an option, a path or an argument that the VM was given as a Java string, or throws.
// Objects may move.
func Argument(t *rt.Thread, s string) layout.Ref {
	if !isRaw(t, s) {
		return t.NewString(s)
	}
	return New(t.VM.Host).Decode(t, s)
}

// Arguments is Argument for an array.
func Arguments(t *rt.Thread, list []string) layout.Ref {
	array := t.Handle(t.NewStrings(list))
	for i, s := range list {
		if isRaw(t, s) && !t.Failed() {
			text := Argument(t, s)
			t.SetElement(array.Ref(), i, text)
		}
	}
	return array.Release()
}
