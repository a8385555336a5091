package thread

import "github.com/moka/moka/internal/runtime/layout"

// The assembly sees only this package's constants.
const (
	cardsStart   = layout.CardsStart
	globalsStart = layout.GlobalsStart
)
