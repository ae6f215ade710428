package plan

import "time"

// PostponedError says that a Moment was not sent, because the receiver has asked for a pause.
type PostponedError struct{ Until time.Time }

func (e *PostponedError) Error() string {
	return "the call is postponed until " + e.Until.Format(time.RFC3339)
}
