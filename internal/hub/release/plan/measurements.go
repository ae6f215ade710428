package plan

import (
	"slices"

	"k8s.io/apimachinery/pkg/api/equality"

	"github.com/slipway/slipway/api/v1alpha1"
)

// maxPerCluster is how many of one cluster's analyses a Release keeps.
const maxPerCluster = 2

// keepMeasurements copies readings into the Release, since a Work drops them once its canary has passed or rolled back.
// It follows the cluster that failed, and in each stage the first that measures anything. So its writes do not grow with the fleet.
func keepMeasurements(f fleet, a attempt) attempt {
	status := a.release.Status
	var failed string
	if status.Rejection != nil {
		failed = status.Rejection.Cluster
	} else if status.Phase != v1alpha1.PhaseProgressing {
		return a
	}
	kept := slices.Clone(status.Measurements)
	for _, s := range a.stages.Stages {
		for _, cluster := range s.Clusters {
			work := f.observedWorks[cluster.Name]
			if work == nil || work.Spec.Mode != v1alpha1.ModeForward || work.Status.Release != a.release.Reference() {
				continue
			}
			for _, measured := range measurementsIn(work.Status) {
				measured.Stage, measured.Cluster = s.Name, cluster.Name
				kept = withMeasurements(kept, measured, cluster.Name == failed)
			}
		}
	}
	if equality.Semantic.DeepEqual(kept, status.Measurements) {
		return a
	}
	status.Measurements = kept
	return a.withStatus(status)
}

// measurementsIn lists first what has failed.
func measurementsIn(status v1alpha1.WorkStatus) (all []v1alpha1.KeptMeasurements) {
	add := func(measured v1alpha1.KeptMeasurements, hasFailed bool) {
		switch {
		case len(measured.Readings) == 0:
		case hasFailed:
			all = slices.Insert(all, 0, measured)
		default:
			all = append(all, measured)
		}
	}
	for _, rollout := range status.Rollouts {
		add(v1alpha1.KeptMeasurements{Namespace: rollout.Namespace, Rollout: rollout.Name, Readings: rollout.Readings}, rollout.Phase == v1alpha1.RolloutDegraded)
	}
	if analysis := status.Analysis; analysis != nil {
		add(v1alpha1.KeptMeasurements{Namespace: analysis.Namespace, Readings: analysis.Readings}, analysis.Phase.Rejects())
	}
	return all[:min(len(all), maxPerCluster)]
}

// withMeasurements updates an entry, or adds one if there is room. Those of the failed cluster take the room of the last others.
func withMeasurements(kept []v1alpha1.KeptMeasurements, measured v1alpha1.KeptMeasurements, hasFailed bool) []v1alpha1.KeptMeasurements {
	own, isStageTaken := 0, false
	for i, known := range kept {
		switch {
		case known.Cluster != measured.Cluster:
			isStageTaken = isStageTaken || known.Stage == measured.Stage
		case known.Namespace == measured.Namespace && known.Rollout == measured.Rollout:
			kept[i].Readings = measured.Readings
			return kept
		default:
			own++
		}
	}
	switch {
	case hasFailed && own < v1alpha1.MaxKeptMeasurements:
		if len(kept) == v1alpha1.MaxKeptMeasurements {
			other := len(kept) - 1
			for kept[other].Cluster == measured.Cluster {
				other--
			}
			kept = slices.Delete(kept, other, other+1)
		}
		return slices.Insert(kept, 0, measured)
	case isStageTaken, own >= maxPerCluster, len(kept) == v1alpha1.MaxKeptMeasurements:
		return kept
	}
	return append(kept, measured)
}
