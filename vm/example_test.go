package vm_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"strings"
	"time"

	"github.com/moka/moka/vm"
)

func newVM(ctx context.Context) *vm.VM {
	m, err := vm.New(ctx, vm.Config{MaxHeap: 64 << 20})
	if err != nil {
		log.Fatal(err)
	}
	return m
}

func Example() {
	ctx := context.Background()
	m, err := vm.New(ctx, vm.Config{MaxHeap: 64 << 20})
	if err != nil {
		log.Fatal(err)
	}
	defer m.Close()

	date, err := m.CallStatic(ctx, "java.time.LocalDate", "of", 2024, 2, 29)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(date.(*vm.Object).Call(ctx, "getDayOfYear"))
	// Output: 60 <nil>
}

func ExampleException() {
	ctx := context.Background()
	m := newVM(ctx)
	defer m.Close()

	_, err := m.CallStatic(ctx, "java.lang.Integer", "parseInt", "ten")
	if thrown, ok := errors.AsType[*vm.Exception](err); ok {
		fmt.Println(thrown.Class)
		fmt.Println(thrown.Message)
	}
	// Output:
	// java.lang.NumberFormatException
	// For input string: "ten"
}

func ExampleFunc2() {
	ctx := context.Background()
	m := newVM(ctx)
	defer m.Close()

	floorMod, err := vm.Func2[int64, int64, int64](ctx, m, "java.lang.Math", "floorMod")
	if err != nil {
		log.Fatal(err) // the types are checked here, once
	}
	fmt.Println(floorMod(ctx, -7, 3))
	// Output: 2 <nil>
}

// A Go function stands for an interface with one method.
func ExampleVM_NewObject() {
	ctx := context.Background()
	m := newVM(ctx)
	defer m.Close()

	byLength := func(a, b string) int { return len(a) - len(b) }
	set, err := m.NewObject(ctx, "java.util.TreeSet", byLength)
	if err != nil {
		log.Fatal(err)
	}
	for word := range strings.FieldsSeq("espresso tea mocha") {
		set.Call(ctx, "add", word)
	}
	fmt.Println(set.Call(ctx, "toArray"))
	// Output: [tea mocha espresso] <nil>
}

// The end of the context stops Java code, and the VM goes on working.
func ExampleVM_CallStatic_timeout() {
	ctx := context.Background()
	m := newVM(ctx)
	defer m.Close()

	short, cancel := context.WithTimeout(ctx, 50*time.Millisecond)
	defer cancel()
	_, err := m.CallStatic(short, "java.util.regex.Pattern", "matches", "(.*a){30}b", strings.Repeat("a", 100))
	fmt.Println(err)
	fmt.Println(m.CallStatic(ctx, "java.util.regex.Pattern", "matches", "a+", "aaa"))
	// Output:
	// context deadline exceeded
	// true <nil>
}
