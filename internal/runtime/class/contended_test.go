package class

import (
	"fmt"
	"strings"
	"testing"

	"github.com/moka/moka/internal/runtime/classgen"
	"github.com/moka/moka/internal/runtime/flags"
)

// contendedIn encodes @Deprecated and @Contended, with the name of a group unless that is "-".
func contendedIn(c *classgen.Class, group string) []byte {
	elements := classgen.Table()
	if group != "-" {
		elements = classgen.Table(classgen.Join(c.UTF8("value"), []byte{'s'}, c.UTF8(group)))
	}
	other := classgen.Join(c.UTF8("Ljava/lang/Deprecated;"), classgen.Table())
	return c.Attribute("RuntimeVisibleAnnotations", classgen.Table(other, classgen.Join(c.UTF8(contended), elements)))
}

// padded starts a class with int fields such as "a", "b@-" and "c@group". The field "@" stands for the class.
func padded(header string, fields ...string) *classgen.Class {
	c := write(header)
	for _, field := range fields {
		switch name, group, isContended := strings.Cut(field, "@"); {
		case name == "":
			c.Attributes = append(c.Attributes, contendedIn(c, "-"))
		case isContended:
			c.Field(0, name, "I", contendedIn(c, group))
		default:
			c.Field(0, name, "I")
		}
	}
	return c
}

func TestContended(t *testing.T) {
	const open = "-XX:-RestrictContended"
	for _, c := range []struct{ options, fields, want string }{
		{"", "@ a b@-", "a@8 b@12, then z@16"},
		{open, "a b", "a@8 b@12, then z@16"},
		{open, "@ a b", "a@136 b@140, then z@272"},
		{open, "@", ", then z@264"},
		{open, "a@- b c@-", "a@140 b@8 c@272, then z@404"},
		{open, "a@ b@", "a@136 b@268, then z@400"},
		{open, "a@x b@y c@x", "a@136 b@272 c@140, then z@404"},
		{open, "@ a@x b", "a@268 b@136, then z@400"},
		{open + " -XX:ContendedPaddingWidth=16", "a@- b", "a@28 b@8, then z@48"},
		{open + " -XX:ContendedPaddingWidth=0", "@ a@- b", "a@8 b@12, then z@16"},
		{open + " -XX:-EnableContended", "@ a@- b", "a@8 b@12, then z@16"},
	} {
		vm := newTestVM(t)
		options, err := flags.Parse(strings.Fields(c.options))
		vm.succeeds(err)
		vm.registry.options = options
		base := vm.load(vm.app, padded("class Base", strings.Fields(c.fields)...))
		sub := vm.define("class Sub extends Base", "z I")
		if got := offsets(base) + ", then " + offsets(sub); got != c.want {
			t.Errorf("%q with %q: got %s, want %s", c.fields, c.options, got, c.want)
		}
	}
}

func TestTheLibraryIsPaddedByDefault(t *testing.T) {
	_, load := newRegistry(t)
	cell := load("java/util/concurrent/ConcurrentHashMap$CounterCell")
	if got := offsets(cell); got != "value@136" || cell.Block.Size != 272 {
		t.Errorf("a counter has %s in %d bytes", got, cell.Block.Size)
	}
}

func TestPaddingIsBounded(t *testing.T) {
	vm := newTestVM(t)
	vm.registry.options.RestrictContended = false
	vm.registry.options.ContendedPaddingWidth = 8192
	var fields []string
	for i := range 10_000 {
		fields = append(fields, fmt.Sprint("f", i, "@-"))
	}
	if size := vm.load(vm.app, padded("class Wide", fields...)).Block.Size; size < maxPadded || size > maxPadded+1<<16 {
		t.Errorf("an instance takes %d bytes", size)
	}
}
