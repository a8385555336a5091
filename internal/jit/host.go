package jit

import (
	"runtime"
	"slices"

	"golang.org/x/sys/cpu"
)

// HostTarget returns the processor that the VM runs on, with no more than that level of AVX.
func HostTarget(maxAVX int) Target {
	if runtime.GOARCH == "arm64" {
		return Target{Arch: ARM64, LSE: cpu.ARM64.HasATOMICS}
	}
	x := &cpu.X86
	levels := [...]bool{x.HasAVX, x.HasAVX2 && x.HasFMA && x.HasBMI1 && x.HasBMI2,
		x.HasAVX512F && x.HasAVX512BW && x.HasAVX512DQ && x.HasAVX512VL, false}
	return Target{Arch: AMD64, AVX: min(slices.Index(levels[:], false), maxAVX)}
}
