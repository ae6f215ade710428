//go:build staging

// Package slipway holds no code. These imports keep `go mod tidy` from dropping
// the k8s.io modules that k8s.io/kubernetes requires at v0.0.0 and that nothing
// here links; without a real version for each, `go list -m all` and editors fail.
package slipway

import (
	_ "k8s.io/code-generator"
	_ "k8s.io/cri-streaming/pkg/streaming"
	_ "k8s.io/sample-apiserver/pkg/apis/wardle"
)
