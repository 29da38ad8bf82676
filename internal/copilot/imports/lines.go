package imports

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"copsh/internal/plaintext"
)

// maxEntryBytes is the size of the longest command that is read.
const maxEntryBytes = 16 << 20

func tooLong(number int) error {
	return fmt.Errorf("the command at line %d is longer than 16 MiB", number)
}

// readLines passes each line of a file to use, with its number, until that returns false.
func readLines(path string, use func(number int, line string) bool) error {
	file, err := os.Open(path)
	if err != nil {
		return withoutPath(err)
	}
	defer file.Close()
	const sampleBytes = 64 << 10
	reader := bufio.NewReaderSize(file, sampleBytes)
	sample, _ := reader.Peek(sampleBytes) // the scanner meets any failure again
	scanner := bufio.NewScanner(reader)
	if plaintext.EndsLinesWithCR(sample) {
		scanner.Split(scanLinesWithCR)
	}
	scanner.Buffer(nil, maxEntryBytes)
	number := 1
	for ; scanner.Scan(); number++ {
		line := scanner.Text()
		if number == 1 {
			line = strings.TrimPrefix(line, "\ufeff")
		}
		// A crash leaves a run of NULs before the next line that is added. No shell writes one anywhere else.
		line = strings.Trim(line, "\x00")
		if strings.Contains(line, "\x00\x00") {
			line = line[strings.LastIndex(line, "\x00\x00")+2:]
		}
		if strings.Contains(line, "\x00") {
			return fmt.Errorf("line %d has a NUL byte, so the file is damaged or is not UTF-8 text", number)
		}
		if !use(number, line) {
			return nil
		}
	}
	if errors.Is(scanner.Err(), bufio.ErrTooLong) {
		return tooLong(number)
	}
	return withoutPath(scanner.Err())
}

// scanLinesWithCR is [bufio.ScanLines] for lines that end with a CR, or with an LF if a shell has added them since.
func scanLinesWithCR(data []byte, atEOF bool) (advance int, line []byte, err error) {
	if end := bytes.IndexAny(data, "\r\n"); end >= 0 {
		return end + 1, data[:end], nil
	}
	return bufio.ScanLines(data, atEOF)
}

// withoutPath returns the bare cause of a file's error, since the caller names the file.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
