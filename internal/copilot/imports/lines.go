package imports

import (
	"bufio"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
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
	scanner := bufio.NewScanner(file)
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

// withoutPath returns the bare cause of a file's error, since the caller names the file.
func withoutPath(err error) error {
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return failure.Err
	}
	return err
}
