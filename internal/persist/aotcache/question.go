package aotcache

// A question is something that a compiler has asked its view. A Recorder writes it down with its answer, and
// a later run asks it again. There are two lists:
//   - A fact stays true once it is. Each is checked until it holds, and never again.
//   - A step concerns objects or dependencies. All steps are taken, in order, at each attempt to install the
//     code. That finds its constants in this run's heap, and gives the view its dependencies.
//
// An entry is a run of words. The low byte of the first is the question, and the rest of it an operand: a bci, an
// index or a state. In the others, classes and methods are their offsets, and constants are numbered from 1 as they
// appear. Code for "return Config.DEFAULT.name()", which has folded the static final field, might come with
//
//	facts  isSubject m; resolvesTo(#7) Config; hasReached(Initialized) Config; selects Config name Config.name
//	steps  hasField(0) null Config constant1; hasClass constant1 Config
type question uint8

// The facts. The comments give the operand, if there is one, and after a semicolon the other words.
const (
	isSubject      question = iota // method, whose class is linked: the next facts are about it
	sharesLoader                   // class
	linksTo                        // bci; class or zero
	linksLazilyTo                  // bci; class, which need not be initialised
	resolvesTo                     // index; class
	hasWordsAt                     // offset
	hasReached                     // state; class
	isFoundBy                      // class, the class that asks or zero
	isArrayOf                      // class, element
	selects                        // receiver, method, target
	hasKnownFields                 // the four offsets
)

// The steps.
const (
	isAlive           question = iota // class, which may be unloaded
	loadsValue                        // bci; method, two words
	loadsObject                       // bci; method, constant
	callsWithAppendix                 // bci; method, callee, constant
	hasUniqueTarget                   // receiver, method, target
	hasUniqueSubtype                  // class, subtype
	hasClass                          // constant, class
	hasMirror                         // class, constant
	mirrors                           // constant, class
	hasLength                         // constant, length
	hasField                          // index; constant, class, and two words or a constant
	hasElement                        // constant, index, and two words or a constant
	memberCalls                       // constant, method
	handleCalls                       // constant, method
	heapHasRoom
)

// maxEntryWords is the length of the longest entry.
const maxEntryWords = 5

const operandShift = 8

// with returns the first word of an entry that has an operand.
func (q question) with(operand int) uint32 { return uint32(q) | uint32(operand)<<operandShift }

func splitQuestion(word uint32) (q question, operand int) {
	return question(word), int(word >> operandShift)
}
