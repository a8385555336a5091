package class

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/moka/moka/internal/runtime/layout"
)

func offsets(c *Class) string {
	var list []string
	for _, f := range c.Fields {
		list = append(list, fmt.Sprint(f.Name, "@", f.Offset))
	}
	return strings.Join(list, " ")
}

func TestFieldsFillGaps(t *testing.T) {
	vm := newTestVM(t)
	base := vm.define("class Base", "b B", "r Ljava/lang/Object;", "j J")
	sub := vm.define("class Sub extends Base", "j J", "s S", "z Z", "r [I")
	if got, want := offsets(base), "b@20 r@16 j@8"; got != want || base.Block.Size != 24 {
		t.Errorf("Base has %s in %d bytes, want %s", got, base.Block.Size, want)
	}
	// The small fields use the end of the superclass.
	if got, want := offsets(sub), "j@24 s@22 z@21 r@32"; got != want || sub.Block.Size != 40 {
		t.Errorf("Sub has %s in %d bytes, want %s", got, sub.Block.Size, want)
	}
	if want := uint64(1<<((16-layout.HeaderSize)/4) | 1<<((32-layout.HeaderSize)/4)); sub.Block.RefMap != want {
		t.Errorf("the reference map is %#b, want %#b", sub.Block.RefMap, want)
	}
}

func TestStaticFieldsLieOutsideInstances(t *testing.T) {
	c := newTestVM(t).define("class C", "static r Ljava/lang/Object;", "static j J")
	reference, primitive := c.Fields[0].Offset, c.Fields[1].Offset
	if reference < layout.CellsStart || reference >= layout.StaticsStart {
		t.Errorf("the reference at %#x is in no cell", reference)
	}
	if primitive < layout.StaticsStart || primitive >= layout.CardsStart || c.Block.Size != layout.HeaderSize {
		t.Errorf("the long is at %#x, and an instance takes %d bytes", primitive, c.Block.Size)
	}
}

func TestReferencesBeyondTheMapAreListed(t *testing.T) {
	vm := newTestVM(t)
	var fields []string
	for i := range 66 {
		fields = append(fields, fmt.Sprintf("f%d Ljava/lang/Object;", i))
	}
	c := vm.define("class Wide", fields...)
	listed := layout.Slice[uint32](vm.registry.mem.At(c.Block.MoreRefs), 3)
	if want := []uint32{c.Fields[64].Offset, c.Fields[65].Offset, 0}; !slices.Equal(listed, want) {
		t.Errorf("the list is %v, want %v", listed, want)
	}
	if c.Block.RefMap != math.MaxUint64 {
		t.Errorf("the reference map is %#x", c.Block.RefMap)
	}
}

func TestBadSupertypes(t *testing.T) {
	vm := newTestVM(t)
	vm.define("final class Final")
	vm.define("interface Face")
	vm.define("package class p/Private")
	vm.offer(vm.app, write("class Egg extends Hen"))
	for header, want := range map[string]string{
		"class A extends Final":       "IncompatibleClassChangeError",
		"class B extends Face":        "IncompatibleClassChangeError",
		"class C implements Final":    "IncompatibleClassChangeError",
		"class q/D extends p/Private": "IllegalAccessError",
		"class p/E extends p/Private": "ok",
		"class F extends Missing":     "NoClassDefFoundError",
		"class Hen extends Egg":       "ClassCircularityError",
	} {
		_, err := vm.app.Load(vm, vm.offer(vm.app, write(header)))
		vm.expect(header, err, want)
	}
}
