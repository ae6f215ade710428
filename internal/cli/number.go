package cli

import (
	"errors"
	"strconv"

	"github.com/spf13/cobra"
)

// releaseNumber is the value of a flag that names a release. It is 0 only if the flag is absent.
type releaseNumber int64

func (n *releaseNumber) String() string { return strconv.FormatInt(int64(*n), 10) }

func (n *releaseNumber) Type() string { return "N" }

func (n *releaseNumber) Set(value string) error {
	number, err := strconv.ParseInt(value, 10, 64)
	if err != nil || number < 1 {
		return errors.New("must be the number of a release, which counts from 1")
	}
	*n = releaseNumber(number)
	return nil
}

func addReleaseFlag(cmd *cobra.Command, number *int64) {
	cmd.Flags().Var((*releaseNumber)(number), "release", "act only if this is still the latest release")
}
