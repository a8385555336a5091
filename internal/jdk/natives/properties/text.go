package properties

import (
	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/natives/oscall"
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
	decode := oscall.Func(func(c oscall.Call) (layout.Value, error) { return c.Decode(s) })
	return decode.Native(New(t.VM.Host).Encoding())(t, 0).Ref()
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
