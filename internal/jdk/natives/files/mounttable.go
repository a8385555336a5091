package files

import (
	"strings"
)

// A mountTable reads a file in the format of fstab(5).
type mountTable struct {
	lines []string
	next  int
}

// A mount holds the device, directory, type and options of a file system.
type mount [4]string

func newMountTable(text string) *mountTable {
	t := new(mountTable)
	for line := range strings.Lines(text) {
		t.lines = append(t.lines, line)
	}
	return t
}

func (t *mountTable) line() (string, bool) {
	if t.next == len(t.lines) {
		return "", false
	}
	t.next++
	return t.lines[t.next-1], true
}

func (t *mountTable) mount() (m mount, ok bool) {
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\012`, "\n", `\134`, `\`, `\\`, `\`)
	for {
		line, ok := t.line()
		if !ok {
			return m, false
		}
		fields := strings.FieldsFunc(line, func(c rune) bool { return c == ' ' || c == '\t' || c == '\n' })
		if len(fields) == 0 || fields[0][0] == '#' {
			continue
		}
		for i := range min(len(fields), len(m)) {
			m[i] = unescape.Replace(fields[i])
		}
		return m, true
	}
}
