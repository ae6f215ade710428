package static

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

// steps lead from the pods and mirrors that there are to those that the files ask for.
type steps struct {
	stop, createMirrorFor, deleteMirror []*corev1.Pod
	start                               []mirrored
}

type mirrored struct{ pod, mirror *corev1.Pod }

// plan is pure. A mirror goes only after its pod has, and a pod starts only once
// it has a mirror, so two versions of one pod never run together.
func plan(wanted, running, mirrors []*corev1.Pod) steps {
	var s steps
	for _, pod := range running {
		if !has(wanted, pod) {
			s.stop = append(s.stop, pod)
		}
	}
	for _, mirror := range mirrors {
		grace := mirror.DeletionGracePeriodSeconds
		switch {
		case grace != nil && *grace == 0 && len(mirror.Finalizers) > 0:
		case mirror.DeletionTimestamp != nil, !has(wanted, mirror) && !has(running, mirror):
			s.deleteMirror = append(s.deleteMirror, mirror)
		}
	}
	for _, pod := range wanted {
		switch mirror := named(mirrors, pod); {
		case mirror == nil:
			s.createMirrorFor = append(s.createMirrorFor, pod)
		case lifecycle.NodeUID(mirror) == pod.UID && named(running, pod) == nil:
			s.start = append(s.start, mirrored{accepted(pod, mirror), mirror})
		}
	}
	return s
}

// has reports whether a list has the static pod that the given one is, or mirrors.
func has(pods []*corev1.Pod, pod *corev1.Pod) bool {
	found := named(pods, pod)
	return found != nil && found.UID == lifecycle.NodeUID(pod)
}

// named returns the pod of a list that has the given one's name, or nil.
func named(pods []*corev1.Pod, pod *corev1.Pod) *corev1.Pod {
	if i := slices.IndexFunc(pods, func(p *corev1.Pod) bool { return p.Namespace == pod.Namespace && p.Name == pod.Name }); i >= 0 {
		return pods[i]
	}
	return nil
}
