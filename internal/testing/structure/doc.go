// Package structure has only tests. They hold the rules that the project's layout and documents keep.
package structure
