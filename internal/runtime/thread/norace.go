//go:build !race

package thread

func (w *World) raceRelease() {}
func (w *World) raceAcquire() {}

func (w *World) raceOrdered(h Helper) Helper { return h }
