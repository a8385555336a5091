// Package markup keeps text from being read as HTML, SVG or XML.
// The standard library's packages for those do work as they are initialised, which every run of the command would
// pay for.
package markup

import "strings"

// Escape returns s for use between tags or in a quoted attribute, on one line.
// What XML cannot hold becomes the replacement character.
func Escape(s string) string {
	var b strings.Builder
	for _, r := range s {
		if i := strings.IndexRune("<>&'\"\t\n\r", r); i >= 0 {
			b.WriteString([...]string{"&lt;", "&gt;", "&amp;", "&apos;", "&quot;", "&#9;", "&#10;", "&#13;"}[i])
		} else if r < ' ' || r == 0xfffe || r == 0xffff {
			b.WriteRune('\uFFFD')
		} else {
			b.WriteRune(r)
		}
	}
	return b.String()
}
