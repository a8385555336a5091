package class

import (
	"slices"

	"github.com/moka/moka/classfile"
	"github.com/moka/moka/internal/runtime/layout"
	"github.com/moka/moka/internal/runtime/verify"
)

// Archive remembers classes from one run to the next, and puts a class that it meets again where it
// was before. In all the runs that share it, an offset in a plot therefore names one and the same class.
type Archive interface {
	// Recognize returns the digest of a class file that needs the format checks or does not, and
	// whether the file has passed as such before.
	Recognize(file []byte, needsChecks bool) (d Digest, passed bool)
	// Place returns the plot of a class whose supertypes are loaded, or a zero one. An array has a zero digest.
	Place(c *Class, d Digest, hidden bool, size PlotSize) Plot
	// Words returns the place of m's instruction words, or zero to leave that to the caller.
	Words(m *Method, size int) layout.Offset
	// Consulted returns the classes that the verifier loaded for a plot's class, if it has accepted that class.
	Consulted(plot int) (classes []Consulted, verified bool)
	// Verified says that it has now.
	Verified(plot int, classes []Consulted)
}

// Digest identifies the bytes of a class file.
type Digest [16]byte

// A Plot is the room for all that code may name of a class: its blocks, its mirror and its static fields.
// The offsets move on as the class is built.
type Plot struct {
	Number        int
	Meta, Statics layout.Offset
	Cells         layout.Cell
	metaEnd       layout.Offset
}

// PlotSize is the bytes that each part of a plot takes.
type PlotSize struct{ Meta, Statics, Cells int }

// Consulted is a class that a name meant.
type Consulted struct {
	Name  string
	Class layout.Offset
}

const (
	cellSize   = 4
	staticSize = 8
)

// takePlot asks the archive, if there is one, for c's plot.
func (c *Class) takePlot(d Digest, hidden bool) {
	archive := c.registry.Archive
	if archive == nil || c.Super == nil || c.File != nil && c.File.Mended { // a file with a plot is not checked again
		return
	}
	size, methods, blocks := PlotSize{Cells: cellSize}, 0, 0
	if c.File != nil {
		methods, blocks = len(c.File.Methods), c.numBlocks()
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
	mostSlots := len(c.Super.VTable) + methods
	size.Meta = blocks*layout.BlockAlign + layout.AlignUp(int(layout.VTableOffset)+4*mostSlots, layout.BlockAlign)
	c.plot = archive.Place(c, d, hidden, size)
	c.plot.metaEnd = c.plot.Meta + layout.Offset(size.Meta)
}

func (c *Class) hasPlot() bool { return c.plot.Meta != 0 }

// newBlocks returns the room for c's method blocks, or for its class block.
func (c *Class) newBlocks(size int) layout.Offset {
	if !c.hasPlot() {
		return c.Alloc(size, layout.BlockAlign)
	}
	start := c.plot.Meta
	c.plot.Meta += layout.Offset(layout.AlignUp(size, layout.BlockAlign))
	if c.plot.Meta > c.plot.metaEnd {
		panic("class: " + c.Name + " has outgrown its plot")
	}
	return start
}

// newOwnCell returns the cell of c's mirror, or of one of its static fields.
func (c *Class) newOwnCell() layout.Cell {
	if !c.hasPlot() {
		return c.NewCell(0)
	}
	cell := c.plot.Cells
	c.plot.Cells += cellSize
	return c.life.own(cell)
}

// newOwnStatic returns the slot of a static field of primitive type.
func (c *Class) newOwnStatic() layout.Offset {
	if !c.hasPlot() {
		return c.NewStatic()
	}
	c.plot.Statics += staticSize
	return c.plot.Statics - staticSize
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
	if !c.hasPlot() {
		return verify.Verify(verifiable{class: c, ctx: ctx})
	}
	archive := c.registry.Archive
	if before, verified := archive.Consulted(c.plot.Number); verified {
		if same, err := c.findsSame(ctx, before); same || err != nil {
			return err
		}
	}
	var log consultations
	err := verify.Verify(verifiable{c, ctx, &log})
	if err == nil {
		archive.Verified(c.plot.Number, log)
	}
	return err
}

func (c *Class) findsSame(ctx Context, classes []Consulted) (bool, error) {
	for _, before := range classes {
		if now, err := c.Loader.Load(ctx, before.Name); err != nil || now.Offset != before.Class {
			return false, err
		}
	}
	return true, nil
}

// consultations lists what the verifier has loaded. A nil list ignores it.
type consultations []Consulted

func (log *consultations) add(name string, c *Class) {
	if log != nil && c != nil && !slices.ContainsFunc(*log, func(old Consulted) bool { return old.Class == c.Offset }) {
		*log = append(*log, Consulted{name, c.Offset})
	}
}
