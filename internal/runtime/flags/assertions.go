package flags

import (
	"slices"
	"strings"
)

// Assertions holds the -ea, -da, -esa and -dsa options. Rules are in the order given.
type Assertions struct {
	User, System      bool // the defaults for other loaders' classes and for the boot loader's
	Classes, Packages []AssertionRule
}

// An AssertionRule switches assertions in a class, or in a package and those below it.
type AssertionRule struct {
	Name    string // with dots; empty for the unnamed package
	Enabled bool
}

// parse applies arg if it is an assertion option, and reports whether it is.
func (a *Assertions) parse(arg string) bool {
	option, scope, _ := strings.Cut(arg, ":")
	enabled := strings.HasPrefix(option, "-e")
	switch option {
	case "-esa", "-enablesystemassertions", "-dsa", "-disablesystemassertions":
		a.System = enabled
		return arg == option
	case "-ea", "-enableassertions", "-da", "-disableassertions":
		if pkg, ok := strings.CutSuffix(scope, "..."); ok {
			a.Packages = append(a.Packages, AssertionRule{pkg, enabled})
		} else if scope != "" {
			a.Classes = append(a.Classes, AssertionRule{scope, enabled})
		} else {
			a.User = enabled
		}
		return true
	}
	return false
}

// Enabled reports whether a class has assertions on. Its name may use dots or slashes.
// The rule for the class wins, then the one for its nearest package, then the default.
func (a *Assertions) Enabled(class string, system bool) bool {
	name := strings.ReplaceAll(class, "/", ".")
	if enabled, ok := lastRule(a.Classes, name); ok {
		return enabled
	}
	for {
		name = name[:max(strings.LastIndexByte(name, '.'), 0)]
		if enabled, ok := lastRule(a.Packages, name); ok {
			return enabled
		}
		if !strings.Contains(name, ".") {
			break
		}
	}
	if system {
		return a.System
	}
	return a.User
}

func lastRule(rules []AssertionRule, name string) (enabled, found bool) {
	for _, rule := range slices.Backward(rules) {
		if rule.Name == name {
			return rule.Enabled, true
		}
	}
	return false, false
}
