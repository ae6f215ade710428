// Package lifecycle holds Kubernetes' rules for the life of a pod: when a container
// restarts, which phase and conditions follow from the containers, and how a
// static pod relates to its mirror. It is pure.
package lifecycle
