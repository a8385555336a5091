package aotcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"

	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// This file makes a Cache a class.Archive.

// maxTwins bounds the plots that one run adds for equal class files, which a program may define without end.
const maxTwins = 256

// A plot is the record of a class.
type plot struct {
	identity
	meta, statics layout.Offset
	cells         layout.Cell
	cellsSize     uint32
	verified      uint32 // where the records list what the verifier consulted, or zero
	taken         bool   // in this run
}

// identity is all that a class's layout, and what a compiler or the verifier can see of it, follow from.
type identity struct{ digest, setting class.Digest }

func (id *identity) compare(other *identity) int {
	if order := bytes.Compare(id.digest[:], other.digest[:]); order != 0 {
		return order
	}
	return bytes.Compare(id.setting[:], other.setting[:])
}

// classTable numbers the saved plots first, and then the added ones.
type classTable struct {
	saved    []plot // by identity, and twins in the order in which they were defined
	added    []plot
	twins    map[class.Digest]int
	verified map[int][]class.Consulted // in this run
}

// from returns the number of the first saved plot whose identity is not less than id.
func (t *classTable) from(id *identity) int {
	low, high := 0, len(t.saved)
	for low < high {
		if middle := (low + high) / 2; t.saved[middle].compare(id) < 0 {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

func digestOf(data []byte) class.Digest {
	sum := sha256.Sum256(data)
	return class.Digest(sum[:len(class.Digest{})])
}

// Recognize implements class.Archive.
func (c *Cache) Recognize(file []byte, needsChecks bool) (d class.Digest, passed bool) {
	if position := c.Image.Position(file); position >= 0 { // the key names the image
		binary.LittleEndian.PutUint64(d[:], uint64(position))
		binary.LittleEndian.PutUint32(d[8:], uint32(len(file)))
	} else {
		d = digestOf(file)
	}
	last := &d[len(d)-1]
	*last = *last&^1 | bit(needsChecks)
	saved := c.classTable.saved
	i := c.classTable.from(&identity{digest: d})
	return d, i < len(saved) && saved[i].digest == d
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// settingOf digests what a class is besides its bytes. It reports false if that has no name in other runs.
func (c *Cache) settingOf(k *class.Class, hidden bool) (d class.Digest, ok bool) {
	text := append(make([]byte, 0, 256), bit(hidden), bit(k.Trusted), bit(k.Loader.IsBoot()), bit(k.Loader.IsPrivileged()), bit(k.IsUnloadable()))
	ok = true
	add := func(other *class.Class) {
		ok = ok && c.IsStable(other.Offset)
		text = append(binary.LittleEndian.AppendUint32(text, uint32(other.Offset)), bit(other.Loader == k.Loader))
	}
	if k.IsArray() {
		add(k.Element)
		return digestOf(text), ok
	}
	for super := k.Super; super != nil; super = super.Super {
		add(super)
	}
	for _, i := range k.Interfaces {
		add(i)
	}
	return digestOf(append(text, k.Name...)), ok
}

// Place implements class.Archive.
func (c *Cache) Place(k *class.Class, d class.Digest, hidden bool, size class.PlotSize) class.Plot {
	setting, ok := c.settingOf(k, hidden)
	if !ok {
		return class.Plot{}
	}
	id, t := identity{d, setting}, &c.classTable
	c.mu.Lock()
	defer c.mu.Unlock()
	for i := t.from(&id); i < len(t.saved) && t.saved[i].identity == id; i++ {
		if p := &t.saved[i]; !p.taken {
			p.taken = true
			c.announce(p.meta, p.meta+layout.Offset(size.Meta))
			return p.describe(i)
		}
	}
	// A plot is not given back, so classes that come and go get only the first quarter.
	crowded := k.IsUnloadable() && c.meta.top-c.meta.start > metaRoom/4
	if crowded || t.twins[d] >= maxTwins || !c.meta.fits(size.Meta, layout.BlockAlign) || !c.statics.fits(size.Statics, 8) || !c.hasCells() {
		return class.Plot{}
	}
	if !k.IsArray() {
		t.twins[d]++
	}
	c.hasNewClasses = c.hasNewClasses || !hidden && !k.IsArray() && !k.IsUnloadable() && !c.Image.Holds(k.File.Bytes)
	t.added = append(t.added, plot{identity: id, meta: c.meta.take(size.Meta, layout.BlockAlign), statics: c.statics.take(size.Statics, 8),
		cells: c.Heap.Cells.Extend(size.Cells), cellsSize: uint32(size.Cells)})
	return t.added[len(t.added)-1].describe(len(t.saved) + len(t.added) - 1)
}

func (p *plot) describe(number int) class.Plot {
	return class.Plot{Number: number, Meta: p.meta, Statics: p.statics, Cells: p.cells}
}

// Consulted implements class.Archive. It knows only what earlier runs have verified.
func (c *Cache) Consulted(number int) (classes []class.Consulted, verified bool) {
	saved := c.classTable.saved
	if number >= len(saved) || saved[number].verified == 0 {
		return nil, false
	}
	in := c.records.At(int(saved[number].verified))
	classes = make([]class.Consulted, in.Int())
	for i := range classes {
		classes[i] = class.Consulted{Name: in.String(), Class: layout.Offset(in.Uint32())}
	}
	return classes, true
}

// Verified implements class.Archive.
func (c *Cache) Verified(number int, classes []class.Consulted) {
	if slices.ContainsFunc(classes, func(k class.Consulted) bool { return !c.IsStable(k.Class) }) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.classTable.verified[number] = classes
}

// saveClasses returns the table of plots, and writes what it refers to among the records.
func (c *Cache) saveClasses(records *snapshot.Writer, cells cellSet) []plot {
	plots := slices.Concat(c.classTable.saved, c.classTable.added)
	for i := range plots {
		p := &plots[i]
		cells.add(p.cells, int(p.cellsSize))
		classes, verified := c.classTable.verified[i]
		if !verified {
			classes, verified = c.Consulted(i)
		}
		p.taken = false
		if verified {
			p.verified = uint32(records.Len())
			records.Int(len(classes))
			for _, k := range classes {
				records.String(k.Name)
				records.Uint32(uint32(k.Class))
			}
		}
	}
	slices.SortStableFunc(plots, func(a, b plot) int { return a.compare(&b.identity) })
	return plots
}
