package class

import "github.com/moka/moka/internal/runtime/layout"

// A call through an interface that only inherits its method must still check the receiver against that interface.
// So that this costs nothing, the call names an alias: the same method with a block of the inheriting interface's,
// and thus with a look-up key of its own. The blocks of aliases follow those of the declared methods.

// maxAliases bounds the room that an interface sets aside. Past it, a call tests its receiver first.
const maxAliases = 1024

// numBlocks returns the number of c's method blocks, or a few more.
func (c *Class) numBlocks() int {
	aliases := 0
	for i := 0; c.IsInterface() && i < len(c.Interfaces) && aliases < maxAliases; i++ {
		aliases += len(c.Interfaces[i].Methods)
		for _, further := range c.Interfaces[i].AllInterfaces {
			aliases += len(further.Methods)
		}
	}
	return len(c.File.Methods) + min(aliases, maxAliases)
}

func (c *Class) aliasBlock(number int) layout.Offset {
	return methodBlock(c.Block.Methods, len(c.Methods)+number)
}

// declareAliases fills in the blocks of an interface's aliases, which cached code may name before any call is linked.
func (c *Class) declareAliases() {
	number := 0
	for _, super := range c.AllInterfaces {
		for i := range super.Methods {
			if number == maxAliases {
				return
			}
			b := c.registry.mem.Method(c.aliasBlock(number))
			b.Class = c.Offset
			b.Dispatch = layout.DispatchLookup
			b.ArgSlots = super.Methods[i].Block().ArgSlots
			number++
		}
	}
}

// alias returns what stands for m in a call through the interface c.
func (c *Class) alias(m *Method) *Method {
	number := int(m.Index)
	for _, i := range c.AllInterfaces {
		if i == m.Class && number < maxAliases {
			return c.aliasAt(number)
		}
		number += len(i.Methods)
	}
	return m
}

// MethodAt returns the method, or the alias, of one of c's blocks.
func (c *Class) MethodAt(block layout.Offset) *Method {
	i := int(block-c.Block.Methods) >> layout.BlockShift
	if i < len(c.Methods) {
		return &c.Methods[i]
	}
	return c.aliasAt(i - len(c.Methods))
}

func (c *Class) aliasAt(number int) *Method {
	if known, ok := c.aliases.Load(number); ok {
		return known.(*Method)
	}
	supers, index := c.AllInterfaces, number
	for index >= len(supers[0].Methods) {
		index -= len(supers[0].Methods)
		supers = supers[1:]
	}
	m := &supers[0].Methods[index]
	alias := &Method{
		Class: m.Class, Name: m.Name, Descriptor: m.Descriptor, Access: m.Access, Index: m.Index,
		Offset: c.aliasBlock(number),
	}
	known, _ := c.aliases.LoadOrStore(number, alias)
	return known.(*Method)
}
