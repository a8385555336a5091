package aotcache

import (
	"bytes"
	"crypto/sha256"
	"encoding/binary"
	"slices"
	"sort"

	"github.com/moka/moka/internal/persist/snapshot"
	"github.com/moka/moka/internal/runtime/class"
	"github.com/moka/moka/internal/runtime/layout"
)

// This file makes a Cache a class.Archive.
//
// A class is known by its identity. If two loaders define equal classes, those have one identity and a placement
// each, and in a later run the first to be defined gets the first placement.

// maxCopies bounds the placements that one run adds for equal class files, which a program may define without end.
const maxCopies = 256

// A placement is the file's record of a class.
type placement struct {
	identity
	meta, statics layout.Offset
	cells         layout.Cell
	cellsSize     uint32
	verification  uint32 // where the records list what the verifier consulted, or zero
	taken         bool   // by a class of this run
}

// An identity is all that a class's layout, and what a compiler or the verifier can see of it, follow from.
type identity struct {
	file    class.Digest
	context class.Digest // of its name, its supertypes and its loader's relation to theirs
}

func (id *identity) compare(other *identity) int {
	if order := bytes.Compare(id.file[:], other.file[:]); order != 0 {
		return order
	}
	return bytes.Compare(id.context[:], other.context[:])
}

// A classTable numbers the saved placements first, and then the added ones.
type classTable struct {
	saved    []placement // by identity, and equal ones in the order in which they were defined
	added    []placement
	copies   map[class.Digest]int      // how many of those each class file has
	verified map[int][]class.Consulted // in this run, by the placement's number
}

func newClassTable() classTable {
	return classTable{copies: map[class.Digest]int{}, verified: map[int][]class.Consulted{}}
}

// search returns the number of the first saved placement whose identity is not less than id.
// It reads only identities, so it needs no lock.
func (t *classTable) search(id *identity) int {
	return sort.Search(len(t.saved), func(i int) bool { return t.saved[i].compare(id) >= 0 })
}

func digestOf(data []byte) class.Digest {
	sum := sha256.Sum256(data)
	return class.Digest(sum[:len(class.Digest{})])
}

// Recognize implements class.Archive.
func (c *Cache) Recognize(file []byte, needsChecks bool) (d class.Digest, passed bool) {
	if position := c.Image.Position(file); position >= 0 {
		// The key names the JDK's image, so a place in that says as much as a hash.
		binary.LittleEndian.PutUint64(d[:], uint64(position))
		binary.LittleEndian.PutUint32(d[8:], uint32(len(file)))
	} else {
		d = digestOf(file)
	}
	// A file that was trusted has not passed the checks, so the last bit tells the two apart.
	last := len(d) - 1
	d[last] = d[last]&^1 | bit(needsChecks)

	saved := c.classes.saved
	i := c.classes.search(&identity{file: d})
	return d, i < len(saved) && saved[i].file == d
}

func bit(set bool) byte {
	if set {
		return 1
	}
	return 0
}

// contextOf digests what a class is besides its bytes. It reports false if that has no name in other runs.
func (c *Cache) contextOf(k *class.Class, hidden bool) (d class.Digest, stable bool) {
	text := make([]byte, 0, 256)
	text = append(text, bit(hidden), bit(k.Trusted), bit(k.IsUnloadable()))
	text = append(text, bit(k.Loader.IsBoot()), bit(k.Loader.IsPrivileged()))
	stable = true
	add := func(other *class.Class) {
		stable = stable && c.IsStable(other.Offset)
		text = binary.LittleEndian.AppendUint32(text, uint32(other.Offset))
		text = append(text, bit(other.Loader == k.Loader))
	}
	if k.IsArray() {
		add(k.Element)
		return digestOf(text), stable
	}
	for super := k.Super; super != nil; super = super.Super {
		add(super)
	}
	for _, super := range k.Interfaces {
		add(super)
	}
	return digestOf(append(text, k.Name...)), stable
}

// Place implements class.Archive.
func (c *Cache) Place(k *class.Class, file class.Digest, hidden bool, size class.PlacementSize) class.Placement {
	context, stable := c.contextOf(k, hidden)
	if !stable {
		return class.Placement{}
	}
	id := identity{file, context}
	c.mu.Lock()
	defer c.mu.Unlock()
	if p, found := c.takeSaved(&id); found {
		c.reportAtFirstCall(p.Meta, p.Meta+layout.Offset(size.Meta))
		return p
	}
	if !c.hasRoomFor(k, file, size) {
		return class.Placement{}
	}
	if !k.IsArray() {
		c.classes.copies[file]++
	}
	isGenerated := hidden || k.IsArray() || k.IsUnloadable()
	if !isGenerated && !c.Image.Holds(k.File.Bytes) {
		c.hasNewClasses = true
	}
	return c.addPlacement(id, size)
}

// The next three need the lock.

func (c *Cache) takeSaved(id *identity) (class.Placement, bool) {
	saved := c.classes.saved
	for i := c.classes.search(id); i < len(saved) && saved[i].identity == *id; i++ {
		if !saved[i].taken {
			saved[i].taken = true
			return saved[i].numbered(i), true
		}
	}
	return class.Placement{}, false
}

func (c *Cache) hasRoomFor(k *class.Class, file class.Digest, size class.PlacementSize) bool {
	// A placement is never given back, so classes that come and go get only the first quarter.
	if k.IsUnloadable() && c.meta.used() > maxMeta/4 {
		return false
	}
	fits := c.meta.fits(size.Meta, layout.BlockAlign) && c.statics.fits(size.Statics, staticAlign)
	return fits && c.hasCellsLeft() && c.classes.copies[file] < maxCopies
}

const staticAlign = 8

func (c *Cache) addPlacement(id identity, size class.PlacementSize) class.Placement {
	p := placement{
		identity:  id,
		meta:      c.meta.take(size.Meta, layout.BlockAlign),
		statics:   c.statics.take(size.Statics, staticAlign),
		cells:     c.Heap.Cells.Extend(size.Cells),
		cellsSize: uint32(size.Cells),
	}
	number := len(c.classes.saved) + len(c.classes.added)
	c.classes.added = append(c.classes.added, p)
	return p.numbered(number)
}

func (p *placement) numbered(number int) class.Placement {
	return class.Placement{Number: number, Meta: p.meta, Statics: p.statics, Cells: p.cells}
}

// Consulted implements class.Archive. It knows only what earlier runs have verified.
func (c *Cache) Consulted(number int) (classes []class.Consulted, verified bool) {
	saved := c.classes.saved
	if number >= len(saved) || saved[number].verification == 0 {
		return nil, false
	}
	in := c.records.At(int(saved[number].verification))
	classes = make([]class.Consulted, in.Int())
	for i := range classes {
		classes[i].Name = in.String()
		classes[i].Class = layout.Offset(in.Uint32())
	}
	return classes, true
}

func writeConsulted(records *snapshot.Writer, classes []class.Consulted) {
	records.Int(len(classes))
	for _, k := range classes {
		records.String(k.Name)
		records.Uint32(uint32(k.Class))
	}
}

// Verified implements class.Archive.
func (c *Cache) Verified(number int, classes []class.Consulted) {
	if slices.ContainsFunc(classes, func(k class.Consulted) bool { return !c.IsStable(k.Class) }) {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.classes.verified[number] = classes
}

// saveClasses returns the table of placements, and writes what it refers to among the records.
func (c *Cache) saveClasses(records *snapshot.Writer, cells cellSet) []placement {
	placements := slices.Concat(c.classes.saved, c.classes.added)
	for i := range placements {
		p := &placements[i]
		p.taken = false
		cells.add(p.cells, int(p.cellsSize))
		classes, verified := c.classes.verified[i]
		if !verified {
			classes, verified = c.Consulted(i)
		}
		if verified {
			p.verification = uint32(records.Len())
			writeConsulted(records, classes)
		}
	}
	slices.SortStableFunc(placements, func(a, b placement) int { return a.compare(&b.identity) })
	return placements
}
