// Package whispercpp runs Whisper on whisper.cpp. It needs the build tag whispercpp.
package whispercpp
