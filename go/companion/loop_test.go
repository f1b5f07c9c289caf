package companion

import (
	"errors"
	"testing"
	"time"
)

func TestThePauseGrowsWithWhatAPollTook(t *testing.T) {
	failed := errors.New("away")
	for _, c := range []struct {
		took        time.Duration
		err         error
		pacesItself bool
		want        time.Duration
	}{
		{time.Millisecond, nil, false, time.Second},
		{5 * time.Second, nil, false, 50 * time.Second},
		{5 * time.Second, nil, true, time.Second},
		{2 * time.Second, failed, true, 20 * time.Second},
		{30 * time.Second, failed, false, 30 * time.Second},
	} {
		l := loop{Session: Session{PollInterval: time.Second, Timeout: 30 * time.Second}, pacesItself: c.pacesItself}
		if got := l.pause(c.took, c.err); got != c.want {
			t.Errorf("%+v: the pause is %v", c, got)
		}
	}
}
