// Command skipped says which tests lack a program, since `go test` reports a skip only with -v.
package main

import (
	"fmt"

	"github.com/slipway/slipway/internal/fetch/fetchtest"
)

func main() {
	for _, need := range fetchtest.Needs() {
		if _, err := fetchtest.Find(need.Program); err != nil {
			fmt.Printf("Skipped the tests of %s: %v. .ci/install-programs installs it.\n", need.Tests, err)
		}
	}
}
