package main

import (
	"fmt"
	"math"
	"os/exec"
	"strings"
	"syscall"
	"time"
)

// A result is one run of a program.
type result struct {
	stdout, stderr string
	elapsed        time.Duration
	residentKB     int64
	processes      int // the VMs that an application has started
}

// execute runs a command, and keeps its output.
func execute(command ...string) (result, error) {
	return capture(exec.Command(command[0], command[1:]...))
}

func capture(cmd *exec.Cmd) (result, error) {
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	r, err := measure(cmd)
	if err != nil {
		return result{}, fmt.Errorf("%s: %w\n%s", cmd.Args[0], err, stderr.String())
	}
	r.stdout, r.stderr = stdout.String(), stderr.String()
	return r, nil
}

// measure runs a command, and returns its time and memory even if its exit status is not zero.
func measure(cmd *exec.Cmd) (result, error) {
	start := time.Now()
	err := cmd.Run()
	if cmd.ProcessState == nil {
		return result{}, err
	}
	usage := cmd.ProcessState.SysUsage().(*syscall.Rusage)
	return result{elapsed: time.Since(start), residentKB: usage.Maxrss}, err
}

// alternate runs a program n times on each VM in turn, and requires the same output of both.
func alternate(n int, run func(side int) (result, error)) (runs pair[[]result], err error) {
	for i := range n {
		for side := range runs {
			r, err := run(side)
			if err != nil {
				return runs, err
			}
			runs[side] = append(runs[side], r)
		}
		if ours, theirs := runs[moka][i].stdout, runs[hotSpot][i].stdout; ours != theirs {
			return runs, fmt.Errorf("moka printed %q, and HotSpot %q", ours, theirs)
		}
	}
	return runs, nil
}

func best(runs pair[[]result], figure func(result) float64) pair[float64] {
	least := pair[float64]{math.Inf(1), math.Inf(1)}
	for side := range runs {
		for _, r := range runs[side] {
			least[side] = min(least[side], figure(r))
		}
	}
	return least
}

func (r result) wall() float64   { return r.elapsed.Seconds() * 1e3 }
func (r result) memory() float64 { return float64(r.residentKB) / 1024 }

// peak is the mean time of the last half of the iterations. A median would hide the collections.
func (r result) peak() (ms float64) {
	var times []float64
	for line := range strings.Lines(r.stderr) {
		var iteration, nanos float64
		if _, err := fmt.Sscanf(line, "iter %f %f", &iteration, &nanos); err == nil {
			times = append(times, nanos/1e6)
		}
	}
	times = times[len(times)/2:]
	for _, t := range times {
		ms += t / float64(len(times))
	}
	return ms
}
