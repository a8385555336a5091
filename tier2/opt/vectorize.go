package opt

import "github.com/moka/moka/tier2/vector"

// vectorizeLoops puts loops on vectors in front of counted loops. Package vector describes how.
func (o *Optimizer) vectorizeLoops() (changed bool) { return vector.Run(o.f, o.options.Target) }
