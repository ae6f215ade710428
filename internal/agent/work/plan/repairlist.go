package plan

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/slipway/slipway/api/v1alpha1"
	"github.com/slipway/slipway/internal/phrase"
)

const (
	// repeatsAfter is how long after a listed repair the same repair is not listed again.
	repeatsAfter = time.Minute
	// repairsKeptFor is the age at which a new release drops a repair from the status.
	repairsKeptFor   = 24 * time.Hour
	maxManagerLength = 128
)

// LastRepair describes the latest of an item's Repairs, as a Work's status lists it.
func (i *Item) LastRepair() v1alpha1.Repair {
	last := i.Repairs
	repair := v1alpha1.Repair{
		ObjectReference: i.ObjectReference, Time: v1alpha1.Timestamp(last.At), Deleted: last.Path == "", Manager: phrase.Shorten(last.Manager, maxManagerLength),
	}
	if strings.HasPrefix(last.Path, "/") {
		repair.Path = last.Path
	}
	return repair
}

// WithRepairs returns a list that also has the added repairs. It has one for each object, newest first, and at most MaxRepairs.
func WithRepairs(listed []v1alpha1.Repair, added ...v1alpha1.Repair) []v1alpha1.Repair {
	listed = slices.Clone(listed)
	for _, repair := range added {
		i := slices.IndexFunc(listed, func(other v1alpha1.Repair) bool { return other.ObjectReference == repair.ObjectReference })
		if i < 0 {
			listed = append(listed, repair)
		} else if old := listed[i]; old.Deleted != repair.Deleted || old.Path != repair.Path || repair.Time.Sub(old.Time.Time).Abs() >= repeatsAfter {
			listed[i] = repair
		}
	}
	slices.SortFunc(listed, func(a, b v1alpha1.Repair) int {
		return cmp.Or(b.Time.Compare(a.Time.Time), a.Compare(b.ObjectReference))
	})
	return listed[:min(len(listed), v1alpha1.MaxRepairs)]
}

// reportRepairs lists the repairs in a conclusion's status. While the hub is away they wait, since
// a write that hangs would delay the next repair. Time alone drops none, so nothing is written at rest.
func (p *planner) reportRepairs(conclusion *Conclusion) *Conclusion {
	listed := p.Work.Status.Repairs
	if p.Work.Status.Release != p.Work.Spec.Release {
		listed = slices.DeleteFunc(slices.Clone(listed), func(repair v1alpha1.Repair) bool { return p.now.Sub(repair.Time.Time) >= repairsKeptFor })
	}
	if retry := p.now.Add(maxRetry); len(p.Unreported) > 0 && p.ContactSince.IsZero() {
		conclusion.Unreported = p.Unreported
		if conclusion.Wake.IsZero() || retry.Before(conclusion.Wake) {
			conclusion.Wake = retry
		}
	} else {
		listed = WithRepairs(listed, p.Unreported...)
	}
	conclusion.Status.Repairs = listed
	return conclusion
}
