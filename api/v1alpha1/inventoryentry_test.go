package v1alpha1_test

import (
	"encoding/json"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/slipway/slipway/api/v1alpha1"
)

// These lines are format 1, which every later version must read.
func TestAnEntryIsStoredAsOneLine(t *testing.T) {
	for stored, entry := range map[string]v1alpha1.InventoryEntry{
		`"/Namespace//shop version=v1 pending=true"`: {ObjectReference: v1alpha1.ObjectReference{Kind: "Namespace", Name: "shop"}, Version: "v1", Pending: true},
		`"rbac.authorization.k8s.io/Role/shop/a:b%20left=true%20%22%C3%A9%22%0A%5C"`: {
			ObjectReference: v1alpha1.ObjectReference{Group: "rbac.authorization.k8s.io", Kind: "Role", Namespace: "shop", Name: "a:b left=true \"é\"\n\\"},
		},
		`"batch/Job/shop/migrate version=v1 uid=u resourceVersion=7 manifest=m fields=f adoptedAt=1 outcome=Failed outcomeAt=2 hookAt=3 abortedAttempt=4 abortedAt=5 left=true"`: {
			ObjectReference: v1alpha1.ObjectReference{Group: "batch", Kind: "Job", Namespace: "shop", Name: "migrate"},
			Version:         "v1", UID: "u", ResourceVersion: "7", Manifest: "m", Fields: "f", AdoptedAt: 1,
			Outcome: v1alpha1.JobFailed, OutcomeAt: 2, HookAt: 3, AbortedAttempt: 4, AbortedAt: 5, Left: true,
		},
	} {
		if written, err := json.Marshal(entry); err != nil || string(written) != stored {
			t.Errorf("got %s (%v), want %s", written, err, stored)
		}
		if diff := cmp.Diff(entry, read(t, stored)); diff != "" {
			t.Error(diff)
		}
	}
}

func TestAnEntryThatDoesNotParseIsKeptAsItIs(t *testing.T) {
	for _, stored := range []string{`""`, `"Job/shop/migrate"`, `"/Job/shop/"`, `"/Job/shop/%zz"`, `"/Job/shop/a hookAt=soon"`, `"/Job/shop/a left"`, `{"kind":"Job"}`} {
		entry := read(t, stored)
		if written, err := json.Marshal(entry); entry != (v1alpha1.InventoryEntry{Unreadable: stored}) || err != nil || string(written) != stored {
			t.Errorf("%s was read as %+v, and written as %s (%v)", stored, entry, written, err)
		}
	}
	if entry := read(t, `"/Job/shop/a later=1 hookAt=3"`); entry.HookAt != 3 {
		t.Errorf("an unknown fact made it %+v", entry)
	}
}

func read(t *testing.T, stored string) (entry v1alpha1.InventoryEntry) {
	t.Helper()
	if err := json.Unmarshal([]byte(stored), &entry); err != nil {
		t.Fatal(err)
	}
	return entry
}
