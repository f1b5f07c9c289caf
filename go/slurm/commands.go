package main

import (
	"bufio"
	"bytes"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"time"
)

// An array's indices are the longest field.
const longestField = 32 << 20

var (
	errCutShort = errors.New("its output was cut short")

	// What a command says where the companion may not, or cannot, see a part of the cluster.
	denied     = regexp.MustCompile(`Access/permission denied`)
	noSlurmdbd = regexp.MustCompile(`Problem talking to the database|failed to open persistent connection`)

	// These would filter or reshape what the commands print.
	usersSettings = regexp.MustCompile(`^(SQUEUE_|SACCT_|SCONTROL_|SLURM_CLUSTERS=)`)
)

// An outOfSight error leaves a part of the cluster out of a poll, and does not fail it.
type outOfSight struct{ error }

// A client runs Slurm's commands, from PATH.
type client struct {
	timeout time.Duration // of each command
}

// run gives a command's output to read, as it comes.
func (c client) run(ctx context.Context, words []string, read func(io.Reader) error, env ...string) error {
	ctx, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env = slices.Concat(slices.DeleteFunc(os.Environ(), usersSettings.MatchString), env,
		[]string{"SLURM_TIME_FORMAT=%s", "SLURM_BITSTR_LEN=0", "TZ=UTC0", "LC_ALL=C"})
	// Sites wrap the commands in scripts, whose children must end at the deadline too.
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGKILL) }
	command.WaitDelay = time.Second
	var complaints bytes.Buffer
	command.Stderr = &complaints
	output, err := command.StdoutPipe()
	if err == nil {
		err = command.Start()
	}
	if err != nil {
		return err
	}
	defer context.AfterFunc(ctx, func() { output.Close() })()
	readErr := read(output)
	_, _ = io.Copy(io.Discard, output) // If this fails, so does the command.
	err = command.Wait()

	said := strings.Join(strings.Fields(complaints.String()), " ")
	switch {
	case errors.Is(ctx.Err(), context.DeadlineExceeded):
		return fmt.Errorf("%s took over %v", words[0], c.timeout)
	case (err != nil || readErr != nil) && (denied.MatchString(said) || noSlurmdbd.MatchString(said)):
		return outOfSight{errors.New(said)}
	case err != nil:
		return fmt.Errorf("%s: %w: %s", words[0], err, said)
	case readErr != nil:
		return fmt.Errorf("%s: %w", words[0], readErr)
	}
	return nil
}

// newSeparator gives a text that no user can know in time to put it in a job's name. squeue would read a digit at
// its start as a width.
func newSeparator() string { return "|" + rand.Text()[:12] }

// readRows reads rows in which each field ends with the separator, and a line break follows the last.
func readRows(input io.Reader, separator string, width int, each func(fields []string) error) error {
	fieldEnd := []byte(separator)
	scanner := bufio.NewScanner(input)
	scanner.Buffer(make([]byte, 256<<10), longestField)
	scanner.Split(func(data []byte, atEOF bool) (int, []byte, error) {
		// The fields are counted, since one that starts with a line break looks like the end of a row.
		at := 0
		for range width {
			length := bytes.Index(data[at:], fieldEnd)
			if length < 0 {
				at = len(data)
				break
			}
			at += length + len(separator)
		}
		switch {
		case at < len(data) && data[at] == '\n':
			return at + 1, data[:at-len(separator)], nil
		case at < len(data) || atEOF && len(data) > 0:
			return 0, nil, errCutShort
		}
		return 0, nil, nil
	})
	fields := make([]string, 0, width)
	for scanner.Scan() {
		if err := each(slices.AppendSeq(fields, strings.SplitSeq(scanner.Text(), separator))); err != nil {
			return err
		}
	}
	return scanner.Err()
}

// readLines is for output whose every line must be whole.
func readLines(input io.Reader, each func(line string) error) error {
	lines := bufio.NewReaderSize(input, 256<<10)
	for {
		line, err := lines.ReadString('\n')
		switch {
		case err == io.EOF && line == "":
			return nil
		case err == io.EOF:
			return errCutShort
		case err == nil:
			err = each(line[:len(line)-1])
		}
		if err != nil {
			return err
		}
	}
}
