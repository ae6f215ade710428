package plan_test

import (
	"fmt"
	"testing"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/announce/plan"
	"github.com/slipway/slipway/internal/verify"
)

func TestAClustersRepairsShareOneEvent(t *testing.T) {
	now := time.Unix(0, 0)
	work := &v1alpha1.Work{ObjectMeta: metav1.ObjectMeta{Namespace: v1alpha1.MemberNamespace("prod"), Name: "team.shop"}}
	observed := plan.Repairs{Work: work}
	repair := func(text string) {
		added := verify.YAML[v1alpha1.Repair](t, text)
		added.Time = metav1.NewTime(now)
		work.Status.Repairs = append([]v1alpha1.Repair{added}, work.Status.Repairs...)
	}
	write := func() (written string) {
		for _, step := range plan.ReportRepairs(observed, now).Steps {
			observed.Event = step[0].Object.(*corev1.Event)
			written += fmt.Sprintf("%s %s/%s x%d: %s", step[0].Verb, observed.Event.Namespace, observed.Event.Name, observed.Event.Count, observed.Event.Message)
		}
		return written
	}
	verify.Equal(t, "without repairs", write(), "")
	repair(`{kind: ConfigMap, name: a, deleted: true}`)
	verify.Equal(t, "the first", write(), "create team/shop.prod.repaired x1: Repaired drift on prod. ConfigMap a: it was deleted")
	verify.Equal(t, "at rest", write(), "")
	repair(`{kind: ConfigMap, name: b, path: /data/x, manager: kubectl}`)
	verify.Equal(t, "the second", write(), "patch team/shop.prod.repaired x2: Repaired drift on prod. ConfigMap b: kubectl changed /data/x; ConfigMap a: it was deleted")
	now, observed.Event = now.Add(time.Hour), nil
	verify.Equal(t, "once the Event has expired", write(), "")
	repair(`{kind: ConfigMap, name: c}`)
	verify.Equal(t, "a later one", write(), "create team/shop.prod.repaired x1: Repaired drift on prod. ConfigMap c: something changed it")
}
