package main

import (
	"fmt"
	"slices"
	"sync"
)

// scope stands in for a test: it collects clean-ups, and a failure ends its work.
type scope struct {
	mu       sync.Mutex
	cleanups []func()
}

type failure struct{ error }

func (*scope) Helper() {}

func (*scope) Fatalf(format string, args ...any) { panic(failure{fmt.Errorf(format, args...)}) }

func (s *scope) Cleanup(cleanup func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.cleanups = append(s.cleanups, cleanup)
}

func (s *scope) check(err error) {
	if err != nil {
		s.Fatalf("%v", err)
	}
}

// attempt does the work, cleans up, and returns the failure that ended it.
func (s *scope) attempt(work func()) (err error) {
	defer s.close()
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// close runs the clean-ups so far, last first. The scope can then be used again.
func (s *scope) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, cleanup := range slices.Backward(s.cleanups) {
		cleanup()
	}
	s.cleanups = nil
}
