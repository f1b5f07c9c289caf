package main

import (
	"context"
	"errors"
	"fmt"
	"strings"
)

// Up to 1.5 an allocation has another id than its request. Up to 1.6 the core times only the cycles that allocate, so a
// full cluster would read as a stalled scheduler.
const (
	oldestMinorVersion = 7
	supportedVersions  = "the companion works with YuniKorn 1.7 and the later releases of version 1"
)

// errOldKeys is for a build that does not tell its version.
var errOldKeys = errors.New("it names allocations KEY-0, as version 1.5 does, and " + supportedVersions)

func (c *client) checkVersion(ctx context.Context) error {
	type clusterInfo struct {
		RMBuildInformation []struct{ BuildVersion string }
	}
	return unlessMissing(c.get(ctx, "clusters", func(s *stream) error {
		return decodeEach(s, func(cluster *clusterInfo) error {
			for _, shim := range cluster.RMBuildInformation {
				var major, minor int
				_, err := fmt.Sscanf(strings.TrimPrefix(shim.BuildVersion, "v"), "%d.%d", &major, &minor)
				if err == nil && (major != 1 || minor < oldestMinorVersion) {
					return fmt.Errorf("it is version %.40s, and %s", shim.BuildVersion, supportedVersions)
				}
			}
			return nil
		})
	}))
}

// noteRequests remembers which pods these events ask for, and refuses allocations under the ids of version 1.5.
func (u *update) noteRequests(events []event) error {
	known := func(key string) bool { return u.asked[key] || u.pods[key] != nil }
	for i := range events {
		e := &events[i]
		if e.isOfPod(appRequest) {
			u.asked[e.ReferenceID] = true
		}
		if request, cut := strings.CutSuffix(e.ReferenceID, "-0"); cut && e.isOfPod(appAllocation) && known(request) && !known(e.ReferenceID) {
			return errOldKeys
		}
	}
	return nil
}
