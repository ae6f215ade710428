package lifecycle

import (
	"time"

	corev1 "k8s.io/api/core/v1"
)

// GracePeriod is how long a pod's containers get to end by themselves.
func GracePeriod(pod *corev1.PodSpec) time.Duration {
	if seconds := pod.TerminationGracePeriodSeconds; seconds != nil {
		return Seconds(*seconds)
	}
	return corev1.DefaultTerminationGracePeriodSeconds * time.Second
}

// Seconds converts a period from a manifest, which may be too long for a Duration.
func Seconds(seconds int64) time.Duration {
	const century = 100 * 365 * 24 * 60 * 60
	return time.Duration(min(seconds, century)) * time.Second
}
