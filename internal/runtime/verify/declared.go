package verify

import "github.com/moka/moka/classfile"

// DeclaredLocals returns the class or the array descriptor that a method's stack map gives each local variable
// at bci, or "" where it gives none. The map need not have been checked, so this is a hint and no promise.
func DeclaredLocals(file *classfile.File, method *classfile.Member, bci int) []string {
	v := &verifier{file: file, pool: file.Pool, name: file.Name(), method: method, code: method.Code()}
	v.startMethod()
	starts := v.instructionStarts()
	if v.err != nil {
		return nil
	}
	for _, f := range v.readStackMap(starts) {
		if f.bci != bci || v.err != nil {
			continue
		}
		names := make([]string, len(f.locals))
		for i, t := range f.locals {
			names[i] = v.nameOf(t)
		}
		return names
	}
	return nil
}
