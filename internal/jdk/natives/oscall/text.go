package oscall

import (
	"strings"
	"unicode/utf8"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/jdk/binding"
	"github.com/moka/moka/internal/runtime/layout"
)

// Text returns a Java string as Go text.
func (c Call) Text(s layout.Ref) string { return c.Thread.GoString(s) }

// NewText returns Go text as a Java string.
func (c Call) NewText(s string) layout.Value { return layout.RefValue(c.Thread.NewString(s)) }

// plain reports whether s has the same bytes in Go and in the system's encoding.
// Other text goes through the library's charsets, so Encode and Decode may run Java code.
func (c Call) plain(s string) bool {
	return classfile.IsASCII(s) || c.encoding == "UTF-8" && !strings.ContainsRune(s, utf8.RuneError)
}

// charset returns the system's encoding, or UTF-8 if the library does not know that.
func (c Call) charset() layout.Value {
	if c.Initialize(binding.UTF_8) != nil {
		return 0
	}
	fallback := layout.RefValue(*c.Thread.Static(binding.UTF_8Instance).Ref())
	return c.Thread.CallStatic(binding.CharsetForName, c.NewText(c.encoding), fallback)
}

// Encode returns a Java string in the system's encoding.
func (c Call) Encode(s layout.Ref) (string, error) {
	if s == 0 {
		return "", Exception{Class: binding.NullPointerException}
	}
	if text := c.Text(s); c.plain(text) {
		return text, nil
	}
	t := c.Thread
	text := t.Handle(s)
	charset := c.charset()
	if t.Failed() {
		return "", t.Err()
	}
	encoded := t.CallMethod(binding.StringGetBytes, layout.RefValue(text.Release()), charset)
	if t.Failed() {
		return "", t.Err()
	}
	return string(t.Mem.Bytes(encoded.Ref())), nil
}

// Decode returns a Java string for bytes in the system's encoding.
func (c Call) Decode(s string) (layout.Value, error) {
	if c.plain(s) {
		return c.NewText(s), nil
	}
	charset := c.charset()
	if c.Thread.Failed() {
		return 0, c.Thread.Err()
	}
	decoded := c.Thread.New(binding.NewString, c.NewBytes(s), charset)
	return layout.RefValue(decoded), c.Thread.Err()
}

// DecodeAll is Decode for an array.
func (c Call) DecodeAll(texts []string) (layout.Value, error) {
	t := c.Thread
	array := t.Handle(t.NewArray(t.VM.Classes.String.ArrayClass(), len(texts)))
	for i, s := range texts {
		decoded, err := c.Decode(s)
		if err != nil {
			return 0, err
		}
		t.SetElement(array.Ref(), i, decoded.Ref())
	}
	return layout.RefValue(array.Ref()), nil
}
