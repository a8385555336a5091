package thread

import (
	"cmp"
	"errors"
	"slices"

	"github.com/moka/moka/internal/platform/addrspace"
)

const (
	// WarmStacks is how many spare stacks keep their pages.
	WarmStacks = 64
	// maxWarmSize keeps out the stacks of threads that asked for much, and are likely to have filled it.
	maxWarmSize = 4 << 20

	// maxSplitStacks bounds the stacks in use while spare ones are uncommitted. Each may then need two entries
	// in the kernel's map of the process, which by default has 65,530.
	maxSplitStacks = 8 << 10
)

// A stackPool keeps the stacks of threads that have ended. World.mu guards it.
//
// A stack stays readable until the pool is closed, since a safepoint may still look at the state of its last thread.
type stackPool struct {
	warm     []addrspace.Region             // with their pages, the newest last
	cold     []addrspace.Region             // without, but committed
	reserved map[uintptr][]addrspace.Region // not committed, by size
	inUse    int
}

// take returns a stack of size bytes.
func (p *stackPool) take(size uintptr, headroom addrspace.Headroom) (addrspace.Region, error) {
	stack, found := takeOfSize(&p.warm, size)
	if !found {
		stack, found = takeOfSize(&p.cold, size)
	}
	if !found {
		stack, found = p.commit(size, headroom)
		if !found {
			return stack, addrspace.Refusal("a thread's stack")
		}
		stack.Advise(addrspace.SmallPages)
	}
	p.inUse++
	return stack, nil
}

// takeOfSize looks only among the newest stacks of a list, so that the cost does not grow with it.
func takeOfSize(list *[]addrspace.Region, size uintptr) (stack addrspace.Region, found bool) {
	for i := len(*list) - 1; i >= max(0, len(*list)-WarmStacks); i-- {
		stack = (*list)[i]
		if stack.Size == size {
			*list = slices.Delete(*list, i, i+1)
			return stack, true
		}
	}
	return addrspace.Region{}, false
}

func (p *stackPool) commit(size uintptr, headroom addrspace.Headroom) (stack addrspace.Region, granted bool) {
	reserved := p.reserved[size]
	if len(reserved) == 0 {
		stack, err := addrspace.Map(size, headroom)
		return stack, err == nil
	}
	stack = reserved[len(reserved)-1]
	if !stack.Commit(headroom) {
		return addrspace.Region{}, false
	}
	p.reserved[size] = reserved[:len(reserved)-1]
	return stack, true
}

// give takes back a stack. The cold ones are uncommitted together, once they outnumber those in use.
func (p *stackPool) give(stack addrspace.Region) {
	p.inUse--
	if len(p.warm) < WarmStacks && stack.Size <= maxWarmSize {
		p.warm = append(p.warm, stack)
		return
	}
	_ = stack.Evict() // if that fails, the pages only stay
	p.cold = append(p.cold, stack)
	if p.inUse <= maxSplitStacks && (len(p.cold) > p.inUse || stack.Size > maxWarmSize) {
		p.uncommitCold()
	}
}

func (p *stackPool) trim() {
	if p.inUse <= maxSplitStacks {
		p.cold = append(p.cold, p.warm...)
		p.warm = nil
		p.uncommitCold()
	}
}

func (p *stackPool) uncommitCold() {
	eachRun(p.cold, func(run addrspace.Region) {
		run.Uncommit() // if that fails, committing them again does no harm
	})
	if p.reserved == nil {
		p.reserved = map[uintptr][]addrspace.Region{}
	}
	for _, stack := range p.cold {
		p.reserved[stack.Size] = append(p.reserved[stack.Size], stack)
	}
	p.cold = p.cold[:0]
}

// eachRun sorts stacks, and passes each run of neighbours to do as one region.
func eachRun(stacks []addrspace.Region, do func(addrspace.Region)) {
	slices.SortFunc(stacks, func(a, b addrspace.Region) int { return cmp.Compare(a.Start, b.Start) })
	for len(stacks) > 0 {
		run := stacks[0]
		stacks = stacks[1:]
		for len(stacks) > 0 && stacks[0].Start == run.End() {
			run.Size += stacks[0].Size
			stacks = stacks[1:]
		}
		do(run)
	}
}

// close unmaps every spare stack.
func (p *stackPool) close() (err error) {
	all := slices.Concat(p.warm, p.cold)
	for _, stacks := range p.reserved {
		all = append(all, stacks...)
	}
	eachRun(all, func(run addrspace.Region) { err = errors.Join(err, run.Unmap()) })
	*p = stackPool{}
	return err
}
