//go:build !static

package main

import _ "github.com/moka/moka/vm/native" // the tag static leaves it out, for systems without glibc
