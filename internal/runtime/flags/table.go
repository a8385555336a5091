package flags

import (
	"cmp"
	_ "embed"
	"errors"
	"fmt"
	"io"
	"iter"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// noEffect lists the flags of HotSpot that are accepted and ignored, one "type name" to a line.
//
//go:embed noeffect.txt
var noEffect string

// A flag is one -XX option, bound to the variable that holds its value.
type flag struct {
	name    string
	initial string
	bounds  string
	value   any // *bool, *int, *uint64, *float64, *string or *[]string
}

// table yields the flags that have an effect, bound to the fields of o.
func (o *Options) table() iter.Seq[flag] {
	return func(yield func(flag) bool) {
		for field, value := range reflect.ValueOf(o).Elem().Fields() {
			initial, ok := field.Tag.Lookup("default")
			if !ok {
				continue
			}
			name := cmp.Or(field.Tag.Get("flag"), field.Name)
			if !yield(flag{name, initial, field.Tag.Get("range"), value.Addr().Interface()}) {
				return
			}
		}
	}
}

// known yields every flag. One with no effect is bound to a scratch variable,
// so that its syntax is checked like any other's.
func (o *Options) known() iter.Seq[flag] {
	return func(yield func(flag) bool) {
		for f := range o.table() {
			if !yield(f) {
				return
			}
		}
		scratch := map[string]any{
			"bool": new(bool), "int": new(int), "size": new(uint64), "double": new(float64), "string": new(string),
		}
		for line := range strings.Lines(noEffect) {
			kind, name, _ := strings.Cut(strings.TrimSpace(line), " ")
			if !yield(flag{name: name, value: scratch[kind]}) {
				return
			}
		}
	}
}

func find(flags iter.Seq[flag], name string) (flag, bool) {
	for f := range flags {
		if f.name == name {
			return f, true
		}
	}
	return flag{}, false
}

// Names returns the names of the flags that have an effect.
func (o *Options) Names() (names []string) {
	for f := range o.table() {
		names = append(names, f.name)
	}
	return names
}

// Value returns the text of a flag that has an effect.
func (o *Options) Value(name string) (string, bool) {
	f, ok := find(o.table(), name)
	return f.text(), ok
}

func (f flag) isBool() bool {
	_, ok := f.value.(*bool)
	return ok
}

var errSyntax = errors.New("malformed value")

// set parses and stores a value. Any error but errSyntax is worded for the user.
func (f flag) set(text string) error {
	switch p := f.value.(type) {
	case *bool:
		*p = text == "true"
	case *int:
		digits, negative := strings.CutPrefix(text, "-")
		n, ok := parseSize(digits)
		if !ok || n > math.MaxInt {
			return errSyntax
		}
		*p = int(n)
		if negative {
			*p = -*p
		}
		return f.checkRange(float64(*p))
	case *uint64:
		n, ok := parseSize(text)
		if !ok {
			return errSyntax
		}
		*p = n
	case *float64:
		x, err := strconv.ParseFloat(text, 64)
		if err != nil || math.IsNaN(x) || math.IsInf(x, 0) {
			return errSyntax
		}
		*p = x
		return f.checkRange(x)
	case *string:
		*p = text
	case *[]string:
		*p = slices.AppendSeq(*p, strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' }))
	}
	return nil
}

func (f flag) checkRange(x float64) error {
	low, high, bounded := strings.Cut(f.bounds, " ")
	if !bounded {
		return nil
	}
	least, _ := strconv.ParseFloat(low, 64)
	most, _ := strconv.ParseFloat(high, 64)
	if least <= x && x <= most {
		return nil
	}
	return fmt.Errorf("%s %s=%s is outside the allowed range [ %s ... %s ]", f.typeName(), f.name, f.text(), low, high)
}

func (f flag) typeName() string {
	switch f.value.(type) {
	case *bool:
		return "bool"
	case *int:
		return "intx"
	case *uint64:
		return "size_t"
	case *float64:
		return "double"
	}
	return "ccstrlist"
}

func (f flag) text() string {
	switch p := f.value.(type) {
	case *bool:
		return strconv.FormatBool(*p)
	case *int:
		return strconv.Itoa(*p)
	case *uint64:
		return strconv.FormatUint(*p, 10)
	case *float64:
		return strconv.FormatFloat(*p, 'f', 6, 64)
	case *string:
		return *p
	case *[]string:
		return strings.Join(*p, ",")
	}
	return ""
}

// parseSize reads a decimal or hexadecimal number with an optional k, m, g or t.
func parseSize(text string) (uint64, bool) {
	shift := 0
	if last := len(text) - 1; last > 0 {
		if i := strings.IndexByte("kKmMgGtT", text[last]); i >= 0 {
			text, shift = text[:last], 10*(i/2+1)
		}
	}
	base := 10
	if strings.HasPrefix(text, "0x") || strings.HasPrefix(text, "0X") {
		text, base = text[2:], 16
	}
	n, err := strconv.ParseUint(text, base, 64)
	return n << shift, err == nil && n<<shift>>shift == n
}

// nearest returns the flag whose name is most like name, if one is close.
func (o *Options) nearest(name string) (best flag, ok bool) {
	closest := 0.7
	for f := range o.known() {
		if s := similarity(f.name, name); s > closest {
			best, closest, ok = f, s, true
		}
	}
	return best, ok
}

// similarity is the share of letter pairs that a and b have in common, from 0 to 1.
func similarity(a, b string) float64 {
	if len(b) > 2*len(a) {
		return 0
	}
	shared := 0
	for i := range len(a) - 1 {
		if strings.Contains(b, a[i:i+2]) {
			shared++
		}
	}
	return 2 * float64(shared) / float64(len(a)+len(b))
}

// WriteGiven prints the flags that the user gave, as -XX:+PrintVMOptions does.
func (o *Options) WriteGiven(w io.Writer) {
	for _, arg := range o.arguments {
		if setting, ok := strings.CutPrefix(arg, "-XX:"); ok {
			fmt.Fprintf(w, "VM option '%s'\n", setting)
		}
	}
}

// WriteFinal prints the flags that have an effect, as -XX:+PrintFlagsFinal does.
func (o *Options) WriteFinal(w io.Writer) {
	defaults := newOptions()
	var out strings.Builder
	out.WriteString("[Global flags]\n")
	for _, f := range slices.SortedFunc(o.table(), func(a, b flag) int { return cmp.Compare(a.name, b.name) }) {
		origin := "{default}"
		if initial, _ := defaults.Value(f.name); o.IsSet(f.name) {
			origin = "{command line}"
		} else if f.text() != initial {
			origin = "{ergonomic}"
		}
		fmt.Fprintf(&out, "%9s %-40s = %-30s %20s %s\n", f.typeName(), f.name, f.text(), "{product}", origin)
	}
	io.WriteString(w, out.String())
}
