package main

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
)

// latency prints how soon threads wake while others compute: in the command, in an embedded VM, and in its host.
func (b *bench) latency() error {
	if _, err := b.compile("latency"); err != nil {
		return err
	}
	gohost := filepath.Join(b.scratch, "gohost")
	if _, err := execute("go", "build", "-o", gohost, b.folder("gohost")); err != nil {
		return err
	}
	few := strconv.Itoa(2 * runtime.NumCPU())
	cases := [][]string{
		{"socket", "arithmetic", few},
		{"selector", "arithmetic", few},
		{"timer", "arithmetic", few},
		{"executor", "arithmetic", few},
		{"monitor", "arithmetic", few},
		{"socket", "arithmetic", "64"},
		{"timer", "arithmetic", "64"},
		{"socket", "allocation", few},
		{"timer", "allocation", few},
		{"socket", "clock", few},
	}
	fmt.Println("| Wakes from | Others do | Their number | HotSpot, µs | moka | Embedded | A ping in the host |")
	fmt.Println("|" + strings.Repeat("---|", 7))
	for _, c := range cases {
		if !slices.ContainsFunc(c, b.only.MatchString) {
			continue
		}
		fmt.Printf("| %s |", strings.Join(c, " | "))
		for _, column := range [...]struct {
			command []string
			label   string
		}{
			{b.vms[hotSpot], "median"},
			{b.vms[moka], "median"},
			{[]string{gohost}, "median"},
			{[]string{gohost, "-ping"}, "ping"},
		} {
			micros, err := leastFigure(column.label, slices.Concat(column.command, []string{"-cp", b.classPath, "Latency"}, c))
			if err != nil {
				return err
			}
			fmt.Printf(" %.0f |", micros)
		}
		fmt.Println()
	}
	return nil
}

// leastFigure runs a command in each round, and returns the least number that follows a label on its standard error.
func leastFigure(label string, command []string) (float64, error) {
	figures := make([]float64, *rounds)
	for i := range figures {
		r, err := execute(command...)
		if err != nil {
			return 0, err
		}
		_, rest, _ := strings.Cut(r.stderr, label)
		if _, err := fmt.Sscan(rest, &figures[i]); err != nil {
			return 0, fmt.Errorf("%s printed no %s: %q", command[0], label, r.stderr)
		}
	}
	return slices.Min(figures), nil
}
