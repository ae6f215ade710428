package window_test

import (
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/hub/window"
	"github.com/slipway/slipway/internal/verify"
)

func at(t *testing.T, text string) time.Time {
	t.Helper()
	parsed, err := time.Parse(time.RFC3339, text)
	verify.NoError(t, err)
	return parsed.UTC()
}

func TestNextOpen(t *testing.T) {
	days := func(days ...v1alpha1.Weekday) []v1alpha1.Weekday { return days }
	night := []v1alpha1.Window{{From: "02:30", To: "04:00", TimeZone: "Europe/Berlin"}}
	friday := []v1alpha1.Window{{Days: days("Fri"), From: "22:00", To: "02:00", TimeZone: "UTC"}}
	for name, c := range map[string]struct {
		windows   []v1alpha1.Window
		now, want string
	}{
		"none":                            {nil, "2027-01-01T10:00:07Z", "2027-01-01T10:00:07Z"},
		"a start that is skipped":         {night, "2027-03-28T01:00:30+01:00", "2027-03-28T03:00:00+02:00"},
		"the first 02:45":                 {night, "2027-10-31T02:45:00+02:00", "2027-10-31T02:45:00+02:00"},
		"the second 02:15":                {night, "2027-10-31T02:15:00+01:00", "2027-10-31T02:30:00+01:00"},
		"the second 02:45":                {night, "2027-10-31T02:45:00+01:00", "2027-10-31T02:45:00+01:00"},
		"the end is outside":              {night, "2027-01-01T04:00:00+01:00", "2027-01-02T02:30:00+01:00"},
		"past midnight":                   {friday, "2027-01-02T01:00:00Z", "2027-01-02T01:00:00Z"},
		"not the morning of the same day": {friday, "2027-01-01T01:00:00Z", "2027-01-01T22:00:00Z"},
		"not the next evening":            {friday, "2027-01-02T22:30:00Z", "2027-01-08T22:00:00Z"},
		"the second of two":               {append(friday, night...), "2027-01-04T03:00:00+01:00", "2027-01-04T03:00:00+01:00"},
		"a whole day":                     {[]v1alpha1.Window{{Days: days("Mon"), From: "0:00", To: "24:00", TimeZone: "Asia/Kathmandu"}}, "2027-01-01T00:00:00Z", "2027-01-04T00:00:00+05:45"},
		"a week without the window":       {[]v1alpha1.Window{{Days: days("Sun"), From: "02:00", To: "02:30", TimeZone: "Europe/Berlin"}}, "2027-03-21T02:30:00+01:00", "2027-04-04T02:00:00+02:00"},
	} {
		t.Run(name, func(t *testing.T) {
			windows, err := window.Parse(c.windows)
			verify.NoError(t, err)
			verify.Equal(t, "the next opening", windows.NextOpen(at(t, c.now)), at(t, c.want))
		})
	}
}

func TestAnUnknownZoneIsAnError(t *testing.T) {
	for _, zone := range []string{"Europe/Berlim", "Local", "", "+01:00", "../UTC"} {
		_, err := window.Parse([]v1alpha1.Window{{From: "09:00", To: "16:00", TimeZone: zone}})
		verify.Error(t, zone, err, "is not a time zone")
	}
}

func TestNextStartFollowsFreezesAndWindows(t *testing.T) {
	freeze := func(name, from, until string, selector *metav1.LabelSelector) v1alpha1.Freeze {
		return v1alpha1.Freeze{ObjectMeta: metav1.ObjectMeta{Name: name}, Spec: v1alpha1.FreezeSpec{From: &metav1.Time{Time: at(t, from)}, Until: metav1.Time{Time: at(t, until)}, ClusterSelector: selector}}
	}
	now := at(t, "2027-01-01T20:00:00Z")
	freezes := window.FreezesAt([]v1alpha1.Freeze{
		freeze("ended", "2026-01-01T00:00:00Z", "2027-01-01T20:00:00Z", nil),
		freeze("prod", "2027-01-02T00:00:00Z", "2027-01-02T17:00:00Z", &metav1.LabelSelector{MatchLabels: map[string]string{"env": "prod"}}),
		freeze("invalid", "2027-01-03T08:00:00Z", "2027-01-03T10:30:00Z", &metav1.LabelSelector{MatchLabels: map[string]string{"not a key": "x"}}),
	}, now)
	windows, err := window.Parse([]v1alpha1.Window{{From: "09:00", To: "16:00", TimeZone: "UTC"}})
	verify.NoError(t, err)
	for env, want := range map[string]string{"staging": "2027-01-02T09:00:00Z", "prod": "2027-01-03T10:30:00Z"} {
		cluster := &v1alpha1.MemberCluster{ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"env": env}}}
		verify.Equal(t, env, window.NextStart(windows, freezes.Of(cluster), now), at(t, want))
	}
}
