package phrase

import "regexp"

// fullHash matches the end of a Source's revision, such as "main@sha1:HASH".
var fullHash = regexp.MustCompile(`\b(sha(?:1|256):[0-9a-f]{8})[0-9a-f]{32,56}\b`)

// Revision shortens the hashes in a revision.
func Revision(revision string) string { return fullHash.ReplaceAllString(revision, "$1") }
