package event

import (
	"encoding/binary"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// startCPUProfile carries out -XX:CPUProfile.
func (l *Logs) startCPUProfile(s *Stream) error {
	if l.options.CPUProfile == "" {
		return nil
	}
	f, err := l.create(s, "-XX:CPUProfile", l.options.CPUProfile)
	if err == nil {
		s.Subscribe(KindSamples, func(uptime time.Duration, e Event) { f.Write(encodeProfile(e.(Samples), s.start, uptime)) })
	}
	return err
}

// A message is an encoded protocol buffer. The library that writes profiles compiles regular expressions
// as it is initialised, which every run of the command would pay for.
type message []byte

func (m message) number(field int, value int64) message {
	return binary.AppendUvarint(append(m, byte(field<<3)), uint64(value))
}

func (m message) bytes(field int, value []byte) message {
	return append(binary.AppendUvarint(append(m, byte(field<<3|2)), uint64(len(value))), value...)
}

// numbers returns a message whose fields are the values, from field 1 on.
func numbers(values ...int64) (m message) {
	for i, v := range values {
		m = m.number(i+1, v)
	}
	return m
}

// The fields of profile.proto that numbers does not reach.
const (
	profileSampleType = 1
	profileSample     = 2
	profileMapping    = 3
	profileLocation   = 4
	profileFunction   = 5
	profileString     = 6
	profileTime       = 9
	profileDuration   = 10
	profilePeriodType = 11
	profilePeriod     = 12

	sampleLocation = 1
	sampleValue    = 2
	sampleLabel    = 3
	locationLine   = 4
)

type profileEncoder struct {
	out                           message
	strings, functions, locations map[string]int64
}

func encodeProfile(samples Samples, start time.Time, duration time.Duration) []byte {
	p := &profileEncoder{strings: map[string]int64{}, functions: map[string]int64{}, locations: map[string]int64{}}
	p.text("") // the format wants it first
	count, cpu := numbers(p.text("samples"), p.text("count")), numbers(p.text("cpu"), p.text("nanoseconds"))
	// One mapping that has its functions, files, lines and inlined frames keeps pprof from looking for a binary.
	mapping := numbers(1, 0, 0, 0, p.text("moka"), 0, 1, 1, 1, 1)
	p.out = p.out.bytes(profileSampleType, count).bytes(profileSampleType, cpu).bytes(profileMapping, mapping).
		bytes(profilePeriodType, cpu).number(profilePeriod, int64(samples.Period)).
		number(profileTime, start.UnixNano()).number(profileDuration, int64(duration))
	for _, stack := range samples.Stacks {
		sample := p.stack(stack, samples.Frames).number(sampleValue, int64(stack.Count)).number(sampleValue, int64(stack.CPU))
		p.out = p.out.bytes(profileSample, sample)
	}
	return p.out
}

// stack returns a sample without its values. A location is a physical frame, with a line for each method in it.
func (p *profileEncoder) stack(stack Stack, frames []SampledFrame) (sample message) {
	var lines message
	if len(stack.Frames) == 0 {
		lines = lines.bytes(locationLine, numbers(p.function("["+stack.Activity+"]", "", "")))
		return sample.number(sampleLocation, p.location(lines))
	}
	for _, i := range stack.Frames {
		f := frames[i]
		name := Dotted(f.Method.Class) + "." + f.Method.Name
		function := p.function(fmt.Sprintf("%s [level %d]", name, f.Level), name+f.Method.Descriptor, f.Method.SourcePath())
		lines = lines.bytes(locationLine, numbers(function, int64(f.Line)))
		if !f.Inlined {
			sample, lines = sample.number(sampleLocation, p.location(lines)), nil
		}
	}
	return sample.bytes(sampleLabel, numbers(p.text("level"), p.text(strconv.Itoa(frames[stack.Frames[0]].Level))))
}

func (p *profileEncoder) text(s string) int64 {
	index, ok := p.strings[s]
	if !ok {
		index = int64(len(p.strings))
		p.strings[s], p.out = index, p.out.bytes(profileString, []byte(s))
	}
	return index
}

func (p *profileEncoder) function(name, systemName, file string) int64 {
	const nameField, systemNameField, fileField = 2, 3, 4
	fields := message{}.
		number(nameField, p.text(name)).
		number(systemNameField, p.text(systemName)).
		number(fileField, p.text(file))
	return p.intern(p.functions, profileFunction, fields)
}

func (p *profileEncoder) location(lines message) int64 {
	const mappingField = 2
	return p.intern(p.locations, profileLocation, lines.number(mappingField, 1))
}

// intern returns the id of the message that has those fields, and adds it if it is new.
func (p *profileEncoder) intern(ids map[string]int64, field int, fields message) int64 {
	id, ok := ids[string(fields)]
	if !ok {
		id = int64(len(ids) + 1)
		ids[string(fields)], p.out = id, p.out.bytes(field, slices.Concat(numbers(id), fields))
	}
	return id
}
