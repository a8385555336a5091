package class

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/verify"
)

// Archive remembers classes from one run to the next, and puts a class that it meets again where it
// was before. In all the runs that share it, an offset in a placement therefore names one and the same class.
//
// Defining a class calls Recognize before the file is parsed and Place before the class is built. Linking it calls
// Consulted, and Verified if the verifier had to run. Any thread may call these.
type Archive interface {
	// Recognize returns the digest of a class file that needs the format checks or does not, and
	// whether the file has passed as such before.
	Recognize(file []byte, needsChecks bool) (d Digest, passed bool)
	// Place returns the placement of a class whose supertypes are loaded, or a zero one. An array has a zero digest.
	Place(c *Class, d Digest, hidden bool, size PlacementSize) Placement
	// Words returns the place of m's instruction words, or zero to leave that to the caller.
	Words(m *Method, size int) layout.Offset
	// Consulted returns the classes that the verifier loaded for a placed class, if it has accepted that class.
	Consulted(placement int) (classes []Consulted, verified bool)
	// Verified says that it has now.
	Verified(placement int, classes []Consulted)
}

// Digest identifies the bytes of a class file.
type Digest [16]byte

// A Placement is the room for all that code may name of a class: its blocks, its mirror and its static fields.
// The offsets move on as the class is built.
type Placement struct {
	Number        int
	Meta, Statics layout.Offset
	Cells         layout.Cell
	metaEnd       layout.Offset
}

// PlacementSize is the bytes that each part of a placement takes.
type PlacementSize struct{ Meta, Statics, Cells int }

// Consulted is a class that a name meant.
type Consulted struct {
	Name  string
	Class layout.Offset
}

const (
	cellSize   = 4
	staticSize = 8
)

// takePlacement asks the archive, if there is one, for c's placement.
func (c *Class) takePlacement(d Digest, hidden bool) {
	archive := c.registry.Archive
	if archive == nil || c.Super == nil {
		return
	}
	if c.File != nil && c.File.Mended { // a file with a placement is not checked again, and so would not be mended
		return
	}
	size := c.placementSize()
	c.placement = archive.Place(c, d, hidden, size)
	c.placement.metaEnd = c.placement.Meta + layout.Offset(size.Meta)
}

// placementSize returns enough for c, which has not been built yet.
func (c *Class) placementSize() PlacementSize {
	const vtableSlotSize = 4
	size := PlacementSize{Cells: cellSize} // for its mirror
	mostSlots := len(c.Super.VTable)
	if c.File != nil {
		mostSlots += len(c.File.Methods)
		size.Meta = c.numBlocks() * layout.BlockAlign
		for i := range c.File.Fields {
			switch f := &c.File.Fields[i]; {
			case !f.Access.Has(classfile.Static):
			case classfile.IsReference(f.Descriptor()):
				size.Cells += cellSize
			default:
				size.Statics += staticSize
			}
		}
	}
	classBlock := int(layout.VTableOffset) + vtableSlotSize*mostSlots
	size.Meta += layout.AlignUp(classBlock, layout.BlockAlign)
	return size
}

func (c *Class) isPlaced() bool { return c.placement.Meta != 0 }

// newBlocks returns the room for c's method blocks, or for its class block.
func (c *Class) newBlocks(size int) layout.Offset {
	if !c.isPlaced() {
		return c.Alloc(size, layout.BlockAlign)
	}
	start := c.placement.Meta
	c.placement.Meta += layout.Offset(layout.AlignUp(size, layout.BlockAlign))
	if c.placement.Meta > c.placement.metaEnd {
		panic("class: " + c.Name + " does not fit its placement")
	}
	return start
}

// newOwnCell returns the cell of c's mirror, or of one of its static fields.
func (c *Class) newOwnCell() layout.Cell {
	if !c.isPlaced() {
		return c.NewCell(0)
	}
	cell := c.placement.Cells
	c.placement.Cells += cellSize
	return c.life.own(cell)
}

// newOwnStatic returns the slot of a static field of primitive type.
func (c *Class) newOwnStatic() layout.Offset {
	if !c.isPlaced() {
		return c.NewStatic()
	}
	slot := c.placement.Statics
	c.placement.Statics += staticSize
	return slot
}

func (m *Method) newWords(size int) layout.Offset {
	if archive := m.Class.registry.Archive; archive != nil {
		if words := archive.Words(m, size); words != 0 {
			return words
		}
	}
	return m.Class.Alloc(size, 4)
}

// verify runs the verifier, unless it has accepted c before and would be given the same classes now.
// Those are loaded in the order in which it would load them, so the program sees no difference.
func (c *Class) verify(ctx Context) error {
	if !c.isPlaced() {
		return verify.Verify(verifiable{class: c, ctx: ctx})
	}
	archive := c.registry.Archive
	if before, verified := archive.Consulted(c.placement.Number); verified {
		same, err := c.loadsSameClasses(ctx, before)
		if same || err != nil {
			return err
		}
	}
	var log consultations
	err := verify.Verify(verifiable{c, ctx, &log})
	if err == nil {
		archive.Verified(c.placement.Number, log)
	}
	return err
}

func (c *Class) loadsSameClasses(ctx Context, classes []Consulted) (bool, error) {
	for _, before := range classes {
		now, err := c.Loader.Load(ctx, before.Name)
		if err != nil || now.Offset != before.Class {
			return false, err
		}
	}
	return true, nil
}

// consultations lists what the verifier has loaded. A nil list ignores it.
type consultations []Consulted

func (log *consultations) add(name string, c *Class) {
	if log == nil || c == nil {
		return
	}
	if !slices.ContainsFunc(*log, func(old Consulted) bool { return old.Class == c.Offset }) {
		*log = append(*log, Consulted{name, c.Offset})
	}
}
