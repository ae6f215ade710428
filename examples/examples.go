// Package examples embeds the files beside it, so that the demo releases the
// very manifests that a reader finds here.
package examples

import "embed"

// Files holds the folder shop.
//
//go:embed shop
var Files embed.FS
