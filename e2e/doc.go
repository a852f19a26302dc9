// Package e2e tests the built program as agents and users meet it: with the real
// models, through real PortAudio, in the virtual room.
package e2e
