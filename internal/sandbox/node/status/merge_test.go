package status

import (
	"testing"

	corev1 "k8s.io/api/core/v1"

	"github.com/slipway/slipway/internal/sandbox/node/lifecycle"
)

type edit = func(*corev1.PodStatus)

func with(kind corev1.PodConditionType, status corev1.ConditionStatus, reason string) edit {
	return func(s *corev1.PodStatus) {
		lifecycle.SetCondition(s, corev1.PodCondition{Type: kind, Status: status, Reason: reason})
	}
}

func in(phase corev1.PodPhase, reason, message string) edit {
	return func(s *corev1.PodStatus) { s.Phase, s.Reason, s.Message = phase, reason, message }
}

func base(edits []edit) *corev1.PodStatus {
	status := saying("base", is(corev1.PodReady, yes), is(corev1.PodScheduled, yes))
	for _, edit := range edits {
		edit(&status)
	}
	return &status
}

func TestMerge(t *testing.T) {
	var (
		failed, succeeded = in(corev1.PodFailed, "", "base"), in(corev1.PodSucceeded, "", "base")
		unknown, evicted  = in(corev1.PodRunning, "Unknown", "base"), in(corev1.PodFailed, "Evicted", "new")
		localDT, theirDT  = with(corev1.DisruptionTarget, yes, "TerminationByKubelet"), with(corev1.DisruptionTarget, yes, "EvictedByEvictionAPI")
		notReady, theirs  = with(corev1.PodReady, no, ""), with(gate, yes, "")
		resizing          = with(corev1.PodResizePending, yes, "")
	)
	unready := func(reason string) edit {
		return func(s *corev1.PodStatus) {
			with(corev1.PodReady, no, reason)(s)
			with(corev1.ContainersReady, no, reason)(s)
		}
	}
	claim := func(name string) edit {
		return func(s *corev1.PodStatus) { s.ResourceClaimStatuses = []corev1.PodResourceClaimStatus{{Name: name}} }
	}
	for name, tc := range map[string]struct {
		server, local, want []edit
		busy                bool
	}{
		"76":         {},
		"77 S10 S12": {local: []edit{failed, localDT}, want: []edit{failed, localDT, unready("PodFailed")}},
		"78 S11":     {local: []edit{failed, localDT}, busy: true},
		"79 80":      {server: []edit{theirDT}, want: []edit{theirDT}},
		"81":         {server: []edit{theirDT}, local: []edit{failed, localDT}, want: []edit{failed, localDT, unready("PodFailed")}},
		"82 S10":     {server: []edit{theirDT}, local: []edit{localDT}, want: []edit{theirDT}},
		"83":         {server: []edit{theirDT}, local: []edit{failed, localDT}, busy: true, want: []edit{theirDT}},
		"84":         {local: []edit{notReady}, want: []edit{notReady}},
		"85":         {server: []edit{theirs}, want: []edit{theirs}},
		"86":         {server: []edit{theirs}, local: []edit{notReady}, want: []edit{theirs, notReady}},
		"87":         {server: []edit{theirs}, local: []edit{with(gate, no, "")}, want: []edit{theirs}},
		"88":         {server: []edit{unknown}, local: []edit{evicted}, want: []edit{evicted, unready("PodFailed")}},
		"89 S11":     {server: []edit{unknown}, local: []edit{evicted}, busy: true, want: []edit{unknown}},

		"S9 an owned condition that the node drops goes": {server: []edit{resizing}},
		"S10 not after the phase is terminal": {
			server: []edit{failed, theirDT}, local: []edit{failed, localDT}, want: []edit{failed, theirDT, unready("PodFailed")},
		},
		"S12 success":             {local: []edit{succeeded}, want: []edit{succeeded, unready("PodCompleted")}},
		"claims are the server's": {server: []edit{claim("theirs")}, local: []edit{claim("stale")}, want: []edit{claim("theirs")}},
	} {
		t.Run(name, func(t *testing.T) {
			server, local, want := base(tc.server), base(tc.local), base(tc.want)
			got := merge(server, local, tc.busy, second(1))
			expect(t, summarise(*got), summarise(*want))
			got.Conditions, want.Conditions = nil, nil
			expect(t, got, want)
			expect(t, []*corev1.PodStatus{server, local}, []*corev1.PodStatus{base(tc.server), base(tc.local)})
		})
	}
}

func TestS12WithdrawnReadinessHasOneTransitionTime(t *testing.T) {
	local := base([]edit{in(corev1.PodFailed, "", "")})
	first := merge(base(nil), local, false, second(1))
	expect(t, transitionTime(*first, corev1.PodReady), second(1))
	expect(t, merge(first, local, false, second(2)), first)
}
