package plan

import (
	"testing"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/verify"
)

// Once it has ended, pods are counted from the ReplicaSets' statuses again.
func TestARestartEndsOnlyOnceItsEvictionsAreCounted(t *testing.T) {
	for counted, ends := range []bool{true, false} {
		s := stateFor(1, v1alpha1.CanaryStrategy{})
		s.restartAt, s.stable.set.Status.AvailableReplicas = &metav1.Time{Time: s.now}, 1
		s.latest.size, s.latest.set.Status.AvailableReplicas = 1, int32(counted)
		restartedAt, _ := restart(&v1alpha1.Rollout{}, s, change{sizes: currentSizes(s.versions)})
		verify.Equal(t, "whether it ends", restartedAt != nil, ends)
	}
}
