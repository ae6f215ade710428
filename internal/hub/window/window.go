// Package window says when a stage's windows and a tenant's Freezes let a cluster start. It is pure.
package window

import (
	"errors"
	"fmt"
	"slices"
	"time"
	_ "time/tzdata" // The image has only the program.

	"github.com/slipway/slipway/api/v1alpha1"
)

// Windows are those of one stage. A stage without any is always open.
type Windows []window

type window struct {
	days []v1alpha1.Weekday
	// from and to are readings of the zone's clocks, in minutes after midnight.
	from, to int
	zone     *time.Location
}

// Parse checks a stage's windows.
func Parse(specs []v1alpha1.Window) (Windows, error) {
	var windows Windows
	for _, spec := range specs {
		zone, err := time.LoadLocation(spec.TimeZone)
		if err != nil || zone == time.Local || spec.TimeZone == "" {
			return nil, fmt.Errorf("%q is not a time zone; write a name such as Europe/Berlin or UTC", spec.TimeZone)
		}
		from, fromErr := minutes(spec.From)
		to, toErr := minutes(spec.To)
		if err := errors.Join(fromErr, toErr); err != nil {
			return nil, err
		}
		if from == to {
			return nil, fmt.Errorf("the window from %s to %s never opens", spec.From, spec.To)
		}
		windows = append(windows, window{spec.Days, from, to, zone})
	}
	return windows, nil
}

func minutes(clock string) (int, error) {
	if clock == "24:00" {
		return 24 * 60, nil
	}
	t, err := time.Parse("15:04", clock)
	if err != nil {
		return 0, fmt.Errorf("%q is not a time of day such as 09:30", clock)
	}
	return t.Hour()*60 + t.Minute(), nil
}

// IsOpen reports whether any window is open at t.
func (w Windows) IsOpen(t time.Time) bool {
	return len(w) == 0 || slices.ContainsFunc(w, func(w window) bool { return w.isOpen(t) })
}

// isOpen compares readings of the clock. It builds no time from a reading, since daylight saving makes some readings occur twice, and others never.
func (w window) isOpen(t time.Time) bool {
	local := t.In(w.zone)
	hour, minute, _ := local.Clock()
	reading, today := hour*60+minute, local.Weekday()
	if w.from < w.to {
		return w.from <= reading && reading < w.to && w.opensOn(today)
	}
	return reading >= w.from && w.opensOn(today) || reading < w.to && w.opensOn((today+6)%7)
}

func (w window) opensOn(day time.Weekday) bool {
	return len(w.days) == 0 || slices.Contains(w.days, v1alpha1.Weekday(day.String()[:3]))
}

// longestWait is two weeks and a day, since daylight saving can remove one week's opening.
const longestWait = 15 * 24 * time.Hour

// NextOpen returns t if a window is open then, and otherwise when one next opens.
func (w Windows) NextOpen(t time.Time) time.Time {
	for end := t.Add(longestWait); t.Before(end) && !w.IsOpen(t); {
		t = t.Truncate(time.Minute).Add(time.Minute)
	}
	return t
}

// NextClose returns when the last of the windows that are open at t closes. It is zero if they never do.
func (w Windows) NextClose(t time.Time) time.Time {
	for end := t.Add(longestWait); len(w) > 0 && t.Before(end); t = t.Truncate(time.Minute).Add(time.Minute) {
		if !w.IsOpen(t) {
			return t
		}
	}
	return time.Time{}
}

// Describe writes a time for people, on the clocks of the first window's zone, or else in UTC.
func (w Windows) Describe(t time.Time) string {
	zone := time.UTC
	if len(w) > 0 {
		zone = w[0].zone
	}
	return t.In(zone).Format("Mon 2006-01-02 15:04 ") + zone.String()
}
