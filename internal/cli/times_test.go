package cli

import (
	"strings"
	"testing"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/slipway/slipway/internal/placement"
	"github.com/slipway/slipway/internal/verify"
)

// fridayNoon is two days before Berlin's clocks go forward.
func fridayNoon(t *testing.T) time.Time {
	t.Helper()
	berlin, err := time.LoadLocation("Europe/Berlin")
	verify.NoError(t, err)
	return time.Date(2027, 3, 26, 12, 0, 0, 0, berlin)
}

func TestTimesAreReadAsPeopleTypeThem(t *testing.T) {
	now := fridayNoon(t)
	for text, want := range map[string]string{
		"now":                              "2027-03-26T11:00:00Z",
		"90m":                              "2027-03-26T12:30:00Z",
		"+1h30m":                           "2027-03-26T12:30:00Z",
		"3d":                               "2027-03-29T10:00:00Z",
		"1w1d2h":                           "2027-04-03T12:00:00Z",
		"18:00":                            "2027-03-26T17:00:00Z",
		"8:00":                             "2027-03-27T07:00:00Z",
		"12:00":                            "2027-03-27T11:00:00Z",
		"11:30 UTC":                        "2027-03-26T11:30:00Z",
		"mon":                              "2027-03-28T22:00:00Z",
		"Monday 08:00":                     "2027-03-29T06:00:00Z",
		"Fri 18:00":                        "2027-03-26T17:00:00Z",
		"Fri 09:00":                        "2027-04-02T07:00:00Z",
		"today 23:00":                      "2027-03-26T22:00:00Z",
		"tomorrow":                         "2027-03-26T23:00:00Z",
		"2027-04-01":                       "2027-03-31T22:00:00Z",
		"2027-04-01 08:00":                 "2027-04-01T06:00:00Z",
		"2027-04-01T08:00":                 "2027-04-01T06:00:00Z",
		"2027-04-01T08:00Z":                "2027-04-01T08:00:00Z",
		"2027-04-01T08:00:00-05:00":        "2027-04-01T13:00:00Z",
		"Thu 2027-04-01 08:00 Asia/Tokyo":  "2027-03-31T23:00:00Z",
		"2027-04-01 08:00:30 Europe/Paris": "2027-04-01T06:00:30Z",
	} {
		if got, err := parseTime(text, now, now); err != nil || got.UTC().Format(time.RFC3339) != want {
			t.Errorf("%q is %s (%v), want %s", text, got.UTC().Format(time.RFC3339), err, want)
		}
	}
	for text, want := range map[string]string{
		"":                     "write a length of time",
		"soon":                 "write a length of time",
		"2":                    "write a length of time",
		"-2h":                  "write a length of time",
		"2027-02-30":           "write a length of time",
		"99999999999999h":      "invalid duration",
		"Mon 25:00":            `"25:00" is not a time of day`,
		"18:00 Mars/Olympus":   "or a time zone",
		"Mon 2027-04-01":       "2027-04-01 is a Thursday",
		"2027-03-28 02:30":     "skip 02:30",
		"Mon 08:00 UTC please": "write a length of time",
	} {
		if _, err := parseTime(text, now, now); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want an error with %q", text, err, want)
		}
	}
}

func TestAFreezeEndsAfterItBegins(t *testing.T) {
	now := fridayNoon(t)
	flags := freezeFlags{from: "Tue 18:00", until: "Mon 08:00"}
	flags.spec.Reason = "a move"
	verify.NoError(t, flags.parse(now))
	verify.Equal(t, "the end", flags.spec.Until.UTC().Format(time.RFC3339), "2027-04-05T06:00:00Z")

	for until, want := range map[string]string{"2027-03-01": "has passed", "2027-03-29": "is not after --from"} {
		if flags.until = until; !strings.Contains(flags.parse(now).Error(), want) {
			t.Errorf("--until %s gives %v, want %q", until, flags.parse(now), want)
		}
	}
}

func TestASelectorIsReadAsKubectlDoes(t *testing.T) {
	for text, want := range map[string]string{
		"env=prod":                  "env=prod",
		"env!=dev,region in (a, b)": "env notin (dev),region in (a,b)",
		"!canary,tier":              "!canary,tier",
		"env=a,env=b":               "env=a,env in (b)",
	} {
		selector, err := placement.ParseSelector(text)
		verify.NoError(t, err)
		verify.Equal(t, text, metav1.FormatLabelSelector(selector), want)
	}
}
