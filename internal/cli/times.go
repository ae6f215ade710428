package cli

import (
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"
)

var (
	// spanPattern is a length of time, whose weeks and days come first.
	spanPattern = regexp.MustCompile(`^\+?(?:(\d{1,3})w)?(?:(\d{1,4})d)?((?:\d+[hms])*)$`)
	// joinedPattern is a date and a time of day with a T between them.
	joinedPattern = regexp.MustCompile(`^(\d{4}-\d\d-\d\d)T`)
)

// parseTime reads a time as people type it. A length of time, a weekday and a time of day count from
// after, and "today" and "tomorrow" from now. Without a zone it is read on the clocks of now.
func parseTime(text string, now, after time.Time) (time.Time, error) {
	text = strings.TrimSpace(text)
	for _, layout := range []string{time.RFC3339, "2006-01-02T15:04Z07:00", "2006-01-02 15:04Z07:00", "2006-01-02 15:04:05Z07:00"} {
		if t, err := time.Parse(layout, text); err == nil {
			return t, nil
		}
	}
	if parts := spanPattern.FindStringSubmatch(text); parts != nil && strings.Trim(text, "+") != "" {
		weeks, _ := strconv.Atoi(parts[1]) // A part that is left out is 0.
		days, _ := strconv.Atoi(parts[2])
		rest, err := time.ParseDuration("0s" + parts[3])
		return after.In(now.Location()).AddDate(0, 0, 7*weeks+days).Add(rest), err
	}
	if text == "now" {
		return now, nil
	}
	typed, err := readWords(strings.Fields(joinedPattern.ReplaceAllString(text, "$1 ")), now.Location())
	if err != nil {
		return time.Time{}, err
	}
	return typed.resolve(now, after)
}

// typedTime is the parts of a time that were given.
type typedTime struct {
	date, clock *time.Time
	weekday     *time.Weekday
	// daysAhead is 0 for today, and 1 for tomorrow.
	daysAhead *int
	zone      *time.Location
}

// readWords reads [WEEKDAY] [DATE | today | tomorrow] [HH:MM] [ZONE].
func readWords(words []string, zone *time.Location) (typedTime, error) {
	typed := typedTime{zone: zone}
	next := func(layouts ...string) *time.Time {
		for _, layout := range layouts {
			if len(words) > 0 {
				if t, err := time.Parse(layout, words[0]); err == nil {
					words = words[1:]
					return &t
				}
			}
		}
		return nil
	}
	nextIs := func(names ...string) bool {
		for _, name := range names {
			if len(words) > 0 && strings.EqualFold(words[0], name) {
				words = words[1:]
				return true
			}
		}
		return false
	}
	for day := time.Sunday; day <= time.Saturday && typed.weekday == nil; day++ {
		if nextIs(day.String(), day.String()[:3]) {
			typed.weekday = new(day)
		}
	}
	switch {
	case nextIs("today"):
		typed.daysAhead = new(0)
	case nextIs("tomorrow"):
		typed.daysAhead = new(1)
	default:
		typed.date = next(time.DateOnly)
	}
	typed.clock = next("15:04", time.TimeOnly)
	if typed == (typedTime{zone: zone}) || len(words) > 1 {
		return typed, fmt.Errorf("write a length of time such as 2h or 3d, or a time such as 18:00, %q, %q or 2027-01-04T08:00:00Z", "Mon 08:00", "2027-01-04 08:00 Europe/Berlin")
	}
	if len(words) == 1 {
		var err error
		if typed.zone, err = time.LoadLocation(words[0]); err != nil {
			return typed, fmt.Errorf("%q is not a time of day such as 08:00, or a time zone such as Europe/Berlin or UTC", words[0])
		}
	}
	return typed, nil
}

func (typed typedTime) resolve(now, after time.Time) (time.Time, error) {
	var hour, minute, second int
	if typed.clock != nil {
		hour, minute, second = typed.clock.Clock()
	}
	on := func(day time.Time, later int) time.Time {
		return time.Date(day.Year(), day.Month(), day.Day()+later, hour, minute, second, 0, typed.zone)
	}
	var t time.Time
	switch {
	case typed.date != nil:
		t = on(*typed.date, 0)
	case typed.daysAhead != nil:
		t = on(now.In(typed.zone), *typed.daysAhead)
	default:
		for later := 0; !t.After(after) || typed.weekday != nil && t.Weekday() != *typed.weekday; later++ {
			t = on(after.In(typed.zone), later)
		}
	}
	switch {
	case typed.weekday != nil && t.Weekday() != *typed.weekday:
		return t, fmt.Errorf("%s is a %s", t.Format(time.DateOnly), t.Weekday())
	case typed.clock != nil && (t.Hour() != hour || t.Minute() != minute):
		return t, fmt.Errorf("the clocks of %s skip %02d:%02d on %s", typed.zone, hour, minute, t.Format(time.DateOnly))
	}
	return t, nil
}
