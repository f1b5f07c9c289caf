package main

import (
	"context"
	"errors"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"
)

// The parts of a cluster that can be out of the companion's sight.
const (
	partJobs       = "jobs"
	partAccounting = "accounting"
	partAccounts   = "accounts"
	partNodes      = "nodes"
)

var parts = []string{partJobs, partAccounting, partAccounts, partNodes}

// blindSpots gives the reason for each part that is out of sight.
type blindSpots map[string]string

// excuse notes an error that only hides a part, and gives back any other.
func (b blindSpots) excuse(part string, err error) error {
	if errors.As(err, &outOfSight{}) {
		b[part] = err.Error()
		return nil
	}
	return err
}

// settings are what changes seldom.
type settings struct {
	cluster, version string
	hasSlurmdbd      bool
	enforcesLimits   bool
	accountsForGPUs  bool
	sharesOutMemory  bool // or else each job reads as holding all of its nodes' memory
	tree             accountTree
	blind            blindSpots
}

// readSettings runs at most four of Slurm's commands.
func (c client) readSettings(ctx context.Context) (*settings, error) {
	config, err := c.showConfig(ctx, "scontrol")
	if err != nil {
		return nil, err
	}
	s := &settings{
		cluster: config["clustername"], version: config["slurm_version"],
		hasSlurmdbd:     strings.Contains(config["accountingstoragetype"], "slurmdbd"),
		enforcesLimits:  config.lists("accountingstorageenforce", "limits"),
		accountsForGPUs: config.lists("accountingstoragetres", "gres/gpu"),
		sharesOutMemory: strings.Contains(config["selecttypeparameters"], "memory"),
		blind:           blindSpots{},
	}
	if s.version == "" {
		return nil, errors.New("scontrol: its configuration has no SLURM_VERSION")
	}
	uid := os.Getuid()
	seesAll := uid == 0 || strings.HasSuffix(config["slurmuser"], "("+strconv.Itoa(uid)+")")
	if !s.hasSlurmdbd {
		s.blind[partAccounting], s.blind[partAccounts] = "the cluster has no slurmdbd", "the cluster has no slurmdbd"
	} else if seesAll, err = c.readSlurmdbd(ctx, s, config, seesAll); s.blind.excuse(partAccounts, err) != nil {
		return nil, err
	}
	if config.lists("privatedata", "jobs") && !seesAll {
		s.blind[partJobs] = "PrivateData hides other users' jobs" + askForOperator
	}
	return s, nil
}

const askForOperator = "; give the companion's user AdminLevel=Operator"

// readSlurmdbd fills in the accounts, and tells whether PrivateData spares this user.
func (c client) readSlurmdbd(ctx context.Context, s *settings, controllers config, seesAll bool) (bool, error) {
	own, err := c.showConfig(ctx, "sacctmgr")
	if err != nil {
		return seesAll, err
	}
	hidesRuns, hidesAccounts := own.lists("privatedata", "jobs"), own.lists("privatedata", "users")
	if !seesAll && (hidesRuns || hidesAccounts || controllers.lists("privatedata", "jobs")) {
		if seesAll, err = c.isOperator(ctx); err != nil {
			return false, err
		}
	}
	if hidesRuns && !seesAll {
		s.blind[partAccounting] = "slurmdbd's PrivateData hides other users' jobs" + askForOperator
	}
	tree, err := c.listAccounts(ctx, s)
	if err == nil && tree.accounts[rootAccount] == nil {
		err = outOfSight{errors.New("slurmdbd's PrivateData hides the accounts" + askForOperator)}
	}
	if err == nil {
		s.tree = tree
	}
	return seesAll, err
}

func (c client) isOperator(ctx context.Context) (is bool, err error) {
	// The static program cannot ask LDAP for its user's name.
	var name string
	err = c.run(ctx, []string{"id", "--user", "--name"}, func(output io.Reader) error {
		return readLines(output, func(line string) error { name = line; return nil })
	})
	if err != nil { // A user without a name is no operator.
		return false, nil
	}
	words := []string{"sacctmgr", "--noheader", "--parsable2", "--readonly", "show", "user", "name=" + name, "format=AdminLevel"}
	err = c.run(ctx, words, func(output io.Reader) error {
		return readLines(output, func(level string) error {
			is = level == "Operator" || level == "Administrator"
			return nil
		})
	})
	return is, err
}

// A config is in lower case. sacctmgr prints slurmdbd's own settings last, so those are the ones that are kept.
type config map[string]string

func (c client) showConfig(ctx context.Context, command string) (config, error) {
	shown := config{}
	return shown, c.run(ctx, []string{command, "show", "config"}, func(output io.Reader) error {
		return readLines(output, func(line string) error {
			key, value, _ := strings.Cut(strings.ToLower(line), "=")
			shown[strings.TrimSpace(key)] = strings.TrimSpace(value)
			return nil
		})
	})
}

func (c config) lists(key, item string) bool {
	return slices.Contains(strings.Split(c[key], ","), item)
}
