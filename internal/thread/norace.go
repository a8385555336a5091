//go:build !race

package thread

func (w *World) raceRelease() {}
func (w *World) raceAcquire() {}
