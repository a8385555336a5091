// Package tiering decides what is compiled and when, runs the compilers, and looks after their code.
//
// A method goes round this cycle, in which each step is one type with its own file:
//
//	scheduler     a counter of the method reports, and the policy picks a level
//	compileQueue  the task waits for a worker
//	driver        a compiler runs, and learns about the VM through a View
//	installer     the code's dependencies are checked, and calls go to it
//	trapHandler   a speculation on the profile fails, and the code is retired, or
//	invalidator   a dependency breaks, and the code is retired and its frames are deoptimized
//	sweeper       retired code that has no frames is freed
//
// Engine connects them, and an Archive may add code from earlier runs. Some terms:
//   - An entry is a way into a method: its start, written jit.NoOSR, or the bci of a loop header for
//     on-stack replacement (OSR).
//   - A counter reports when it reaches a multiple of its interval. Only then does this package run.
//   - A speculation is an assumption that the code checks. A dependency is one that the VM checks for it.
//   - To retire code is to make it not entrant: it takes no new calls, and its frames run on.
//
// The locks, in the order in which they are taken:
//  1. An Archive's. The engine calls its archive with no lock held, so the archive may call back.
//  2. methodTable.mu guards the records, and so which code each method runs. A function whose name
//     ends in Locked needs this one, whichever type it belongs to.
//  3. Those of compileQueue, compilerPool, dependencyTable, codeSpace and sharedExceptions guard the state
//     of their type. Only its own methods take one, and no two are held together.
//
// The invariants:
//   - No lock is held while a compiler runs, or while its holder enters or leaves the Java state. So a
//     safepoint may take any of them.
//   - Code is installed in the Java state, with no safepoint between the check of its dependencies and
//     the first call that can reach it.
//   - Code with a broken dependency is invalidated, and its frames are marked, within one safepoint. That
//     comes before the class or the call site target that breaks the dependency is used.
//   - A compiler's error or panic costs speed, never the program.
package tiering
