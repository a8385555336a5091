// Package moka holds the source of the VM, which identifies it. The API is package [github.com/moka/moka/vm].
package moka

import "embed"

// Source is every file that can decide what a boot snapshot holds, or how it is read. Two programs can share a snapshot
// if they agree on it. Nothing else in a Go program tells: a module that is replaced or in development has no checksum,
// and the machine code differs with each link. Only the compiler's hashes of the files are ever read.
//
//go:embed asm/*/*.go asm/internal/*/*.go classfile/*.go classfile/*/*.go codecache/*.go interp/*.go vm/*.go
//go:embed tier1/*.go tier2/*.go tier2/*/*.go tier2/*/*/*.go
//go:embed internal/compile/*/*.go internal/observe/*/*.go internal/persist/*/*.go
//go:embed internal/jdk/*.go internal/jdk/*/*.go internal/jdk/natives/*/*.go internal/jdk/warmup/classes
//go:embed internal/platform/*/*.go internal/platform/*/*.s
//go:embed internal/runtime/*/*.go internal/runtime/*/*.s internal/runtime/flags/*.txt
var Source embed.FS
