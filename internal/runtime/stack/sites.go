package stack

import (
	"github.com/moka/moka/codecache"
	"github.com/moka/moka/internal/runtime/layout"
)

// A frozenSite is what all frames that are stopped at one place have in common.
type frozenSite struct {
	pc         layout.Addr
	refs, wide []int32     // the slots with references, by their distance from the frame's anchor
	mirror     layout.Cell // of an interpreted method's class, if that can be unloaded

	// These are for a compiled frame.
	invalidated bool
	frameSize   layout.Addr
	elements    int // that it takes in the Object[]: its references, and then its lease
	lease       *lease
	code        *codecache.Code
}

// A siteCache holds the sites that one thread has met. They last for one generation of the leases.
type siteCache struct {
	walker     Walker // its own, for the sake of the reference maps
	leases     *Leases
	generation uint32
	all        map[layout.Addr]*frozenSite // by return address or instruction word
	recent     [256]*frozenSite            // a direct-mapped cache of those
}

// refresh drops what is known by address, if code or bytecode may have been invalidated or freed.
func (c *siteCache) refresh() {
	if c.generation != c.leases.generation {
		c.forget()
	}
}

func (c *siteCache) forget() {
	c.generation = c.leases.generation
	c.walker.refMaps = nil
	clear(c.recent[:])
	clear(c.all)
}

func recentIndex(pc layout.Addr) uint8 { return uint8(pc ^ pc>>8) }

// recentAt returns the site at pc if it is at hand, or nil. It never finds a stub's address, or a marked one.
func (c *siteCache) recentAt(pc layout.Addr) *frozenSite {
	if site := c.recent[recentIndex(pc)]; site != nil && site.pc == pc {
		return site
	}
	return nil
}

// compiled returns the site of the compiled frame at anchor, whose real return address is pc.
func (c *siteCache) compiled(anchor layout.Anchor, pc layout.Addr) *frozenSite {
	site := c.all[pc]
	if site == nil {
		site = c.newCompiled(c.walker.compiledAt(anchor, pc))
		c.all[pc] = site
	}
	c.recent[recentIndex(pc)] = site
	return site
}

// interpreted returns the site of an interpreted frame.
func (c *siteCache) interpreted(f *layout.Frame) *frozenSite {
	site := c.recentAt(f.PC)
	if site != nil {
		return site
	}
	site = c.all[f.PC]
	if site == nil {
		site = c.newInterpreted(f)
		c.all[f.PC] = site
	}
	c.recent[recentIndex(f.PC)] = site
	return site
}

func (c *siteCache) newCompiled(p Physical) *frozenSite {
	site := &frozenSite{
		pc:          p.PC,
		frameSize:   layout.Addr(p.Code.FrameSize),
		lease:       c.leases.of(p.Code),
		invalidated: p.Code.State() == codecache.Invalidated,
		code:        p.Code,
	}
	for at := range p.Site().Refs {
		distance := int32(p.Place(at) - p.Anchor.Addr())
		if at.Wide {
			site.wide = append(site.wide, distance)
		} else {
			site.refs = append(site.refs, distance)
		}
	}
	site.elements = len(site.refs) + len(site.wide) + 1
	return site
}

func (c *siteCache) newInterpreted(f *layout.Frame) *frozenSite {
	site := &frozenSite{pc: f.PC}
	c.walker.visitInterpreted(f, 0, func(slot *layout.Ref) {
		site.refs = append(site.refs, int32(layout.AddrOf(slot)-layout.AddrOf(f)))
	})
	mem := c.walker.Mem
	if class := mem.Class(mem.Method(f.Method).Class); class.Flags&layout.ClassUnloadable != 0 {
		site.mirror = class.Mirror
	}
	return site
}
