package main

import (
	"context"
	"fmt"
	"io"
	"strconv"
	"strings"
)

const rootAccount = "root"

// An association is an account, or a user in one.
type association struct {
	parent  *association
	account string
	path    string // of an account's queue
	user    string
	limits  tres // GrpTRES, and GrpJobs as jobCount
	// It has GrpTRESMins, GrpTRESRunMins or GrpWall. What is used of those is not known.
	limitsTime bool

	weight, childrensWeight float64
	sharesParents           bool // its share is "parent", so its children are weighed among its siblings

	// Of the running jobs within it, if it has limits.
	held   sum
	heldIn map[string]sum // by partition
}

type userKey struct{ account, user, partition string }

// An accountTree has the accounts, and the users who have limits of their own. The zero tree is empty.
type accountTree struct {
	accounts map[string]*association
	users    map[userKey]*association
	limited  []*association
}

func (c client) listAccounts(ctx context.Context, s *settings) (tree accountTree, err error) {
	words := []string{"sacctmgr", "--noheader", "--parsable2", "--readonly", "show", "associations", "cluster=" + s.cluster,
		"format=Account,User,Partition,ParentName,Share,GrpTRES,GrpJobs,GrpTRESMins,GrpTRESRunMins,GrpWall"}
	err = c.run(ctx, words, func(output io.Reader) (err error) {
		tree, err = readAccounts(output, s.enforcesLimits)
		return err
	})
	return tree, err
}

// readAccounts relies on sacctmgr's order, in which a parent comes before its children.
func readAccounts(output io.Reader, withLimits bool) (accountTree, error) {
	tree := accountTree{accounts: map[string]*association{}, users: map[userKey]*association{}}
	return tree, readLines(output, func(line string) error {
		fields := strings.Split(line, "|")
		if len(fields) != 10 {
			return fmt.Errorf("%q is no association", line)
		}
		key, parent, share := userKey{fields[0], fields[1], fields[2]}, fields[3], fields[4]
		a := &association{account: key.account, user: key.user, sharesParents: share == "parent"}
		a.weight, _ = strconv.ParseFloat(share, 64)
		if withLimits {
			var err error
			if a.limits, err = parseTRES(fields[5]); err != nil {
				return err
			}
			if most, err := strconv.ParseFloat(fields[6], 64); err == nil {
				a.limits = append(a.limits, quantity{jobCount, most})
			}
			a.limitsTime = strings.Join(fields[7:], "") != ""
		}
		tree.add(a, key, parent)
		return nil
	})
}

func (t *accountTree) add(a *association, key userKey, parent string) {
	if key.user == "" {
		a.parent, a.path = t.accounts[parent], t.path(key.account)
		if a.parent != nil {
			a.path = a.parent.path + "." + segment(key.account)
		}
		t.accounts[key.account] = a
	} else if a.parent = t.accounts[key.account]; a.limits != nil || a.limitsTime {
		t.users[key] = a
	}
	// Every cluster has the user root in the account root, whose weight is no one's decision.
	if among := a.weighedIn(); among != nil && key != (userKey{rootAccount, "root", ""}) {
		among.childrensWeight += a.weight
	}
}

// path puts an account that the tree lacks under root.
func (t *accountTree) path(account string) string {
	switch a := t.accounts[account]; {
	case a != nil:
		return a.path
	case account == "" || account == rootAccount:
		return rootAccount
	}
	return rootAccount + "." + segment(account)
}

// segment keeps a dot in an account's name from making a level of the tree.
var segment = strings.NewReplacer("%", "%25", ".", "%2E").Replace

func (a *association) weighedIn() *association {
	parent := a.parent
	for parent != nil && parent.sharesParents && parent.parent != nil {
		parent = parent.parent
	}
	return parent
}

// share is the account's part of the cluster.
func (a *association) share() float64 {
	among := a.weighedIn()
	switch {
	case among == nil:
		return 1
	case among.childrensWeight == 0:
		return 0
	}
	return among.share() * a.weight / among.childrensWeight
}

// lowest gives the first association whose limits hold for a job, or nil.
func (t *accountTree) lowest(j *job) *association {
	partition, _, _ := strings.Cut(j.partition, ",")
	for _, key := range []userKey{{j.account, j.user, partition}, {j.account, j.user, ""}} {
		if user := t.users[key]; user != nil {
			return user
		}
	}
	return t.accounts[j.account]
}

// countHeld sums the running jobs under each limit.
func (t *accountTree) countHeld(jobs []*job) {
	for _, a := range t.limited {
		a.held, a.heldIn = nil, nil
	}
	t.limited = t.limited[:0]
	for _, j := range jobs {
		if j.start == 0 || j.end != 0 || j.state == "SUSPENDED" {
			continue
		}
		for a := t.lowest(j); a != nil; a = a.parent {
			if a.limits == nil {
				continue
			}
			if a.held == nil {
				a.held, a.heldIn, t.limited = sum{}, map[string]sum{}, append(t.limited, a)
			}
			if a.heldIn[j.partition] == nil {
				a.heldIn[j.partition] = sum{}
			}
			a.held[jobCount]++
			a.held.add(j.resources)
			a.heldIn[j.partition].add(j.resources)
		}
	}
}

// maxIn gives what the account may hold in a partition. A limit spans all of them, so what the others have is taken off.
func (a *association) maxIn(partition string) tres {
	left := make(tres, len(a.limits))
	for i, limit := range a.limits {
		elsewhere := a.held[limit.name] - a.heldIn[partition][limit.name]
		left[i] = quantity{limit.name, max(limit.amount-elsewhere, 0)}
	}
	return left
}

// explain gives a waiting job's cause and note. Slurm has the same reason for a user's limit, an account's and an
// ancestor's, so the tree is asked which of them has no room.
func (t *accountTree) explain(j *job, cause string) (string, string) {
	if j.reason == "None" {
		return cause, ""
	}
	if !strings.HasPrefix(j.reason, "AssocGrp") {
		return cause, j.reason
	}
	if strings.Contains(j.reason, "Minutes") || strings.Contains(j.reason, "Wall") {
		// An account that has such a limit too may be the cause, but a user's is the likelier.
		if a := t.lowest(j); a != nil && a.user != "" && a.limitsTime {
			cause = userLimit
		}
		return cause, j.reason
	}
	for a := t.lowest(j); a != nil; a = a.parent {
		for _, limit := range a.limits {
			asked := j.resources.of(limit.name)
			if limit.name == jobCount {
				asked = 1
			}
			if asked == 0 || a.held[limit.name]+asked <= limit.amount {
				continue
			}
			whose := a.path
			if a.user != "" {
				cause, whose = userLimit, a.user
			}
			scale, unit := 1.0, limit.name
			if isInBytes(limit.name) {
				scale, unit = 1<<30, "GiB of "+limit.name
			}
			return cause, fmt.Sprintf("%s: %s holds %.6g of its limit of %.6g %s, over all partitions",
				j.reason, whose, a.held[limit.name]/scale, limit.amount/scale, unit)
		}
	}
	return cause, j.reason
}
