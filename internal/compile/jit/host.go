package jit

import (
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"

	"github.com/moka/moka/internal/runtime/layout"
)

// HostTarget returns the processor that the VM runs on, with no more than that level of AVX.
// A hypervisor can hide any feature, so none is inferred from another.
func HostTarget(maxAVX int) Target {
	if runtime.GOARCH == "arm64" {
		return Target{Arch: ARM64, LSE: cpu.ARM64.HasATOMICS, LoadsPassReleases: layout.LoadsPassReleases}
	}
	x := &cpu.X86
	if !x.HasSSSE3 || !x.HasSSE41 || !x.HasSSE42 || !x.HasPOPCNT {
		return Target{Arch: AMD64, OnlySSE2: true}
	}
	// The level is the number of rows before the first that fails.
	levels := [...]bool{
		x.HasAVX,
		x.HasAVX2 && x.HasFMA && x.HasBMI1 && x.HasBMI2 && x.HasLZCNT,
		x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL,
		false,
	}
	return Target{Arch: AMD64, AVX: min(slices.Index(levels[:], false), maxAVX)}
}
